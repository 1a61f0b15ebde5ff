"""The cells of any partition of the line or the plane, as shapes within a window."""

from typing import NamedTuple

import numpy as np

from partcons.arrays import Floats, Ints
from partcons.partitions.base import Box, Partition
from partcons.partitions.polytopes import Polytopes

# Cells that can only be located, or are too many to tell apart, are sampled on a grid.
_MOST_CELLS = 20_000
_PIXELS = 256  # along each side of the plane
_COLUMNS = 2000  # along the line


class Outlines(NamedTuple):
    """Polygons that cover the cells, the cell of each, and the lines between cells.

    Both shapes are (points, 2) arrays in which a row of NaN ends each piece.
    """

    polygons: Floats
    cell: Ints
    walls: Floats


def joined(pieces: list[Floats]) -> Floats:
    """Runs of points as one array, with a row of NaN after each."""
    gap = np.full((1, 2), np.nan)
    return np.concatenate([gap[:0], *(part for piece in pieces for part in (piece, gap))])


def rectangles(lo: Floats, hi: Floats) -> Floats:
    """The closed outlines of the boxes with these corners, joined."""
    (x0, y0), (x1, y1), gap = lo.T, hi.T, np.full(len(lo), np.nan)
    return np.array([[x0, x1, x1, x0, x0, gap], [y0, y0, y1, y1, y0, gap]]).T.reshape(-1, 2)


def _visible_boxes(partition: Partition, window: Box) -> tuple[Floats, Floats, Ints] | None:
    """The corners and cell of each box that shows in `window`; None if cells are not boxes."""
    if (found := partition.as_boxes()) is None:
        return None
    boxes, cell = found
    lo, hi = boxes.clipped(window)
    shown = np.flatnonzero((lo < hi).all(axis=1))
    return lo[shown], hi[shown], shown if cell is None else cell[shown]


def intervals(partition: Partition, window: Box) -> tuple[Floats, Floats, Ints]:
    """The ends and the cell of each interval of the line that shows in `window`."""
    if (boxes := _visible_boxes(partition, window)) and len(boxes[2]) <= _COLUMNS:
        return boxes
    edges = np.linspace(*window, _COLUMNS + 1)
    return edges[:-1], edges[1:], partition.locate((edges[:-1] + edges[1:]) / 2)


def outlines(partition: Partition, window: Box) -> Outlines:
    """Exact outlines for boxes and polytopes, and those of a fine raster for anything else."""
    if (boxes := _visible_boxes(partition, window)) and len(boxes[2]) <= _MOST_CELLS:
        polygons = rectangles(*boxes[:2])
        return Outlines(polygons, boxes[2], polygons)
    if isinstance(partition, Polytopes) and len(partition) <= _MOST_CELLS:
        frame = rectangles(window.lo[None], window.hi[None])[:-1]
        parts = [_clipped(frame, *partition.halfspaces(i)) for i in range(len(partition))]
        polygons = joined([part for part in parts if len(part)])
        return Outlines(polygons, np.flatnonzero([len(part) for part in parts]), polygons)
    return _rastered(partition, window)


def _clipped(ring: Floats, A: Floats, b: Floats) -> Floats:
    """The part of a closed convex ring where A·x ≤ b (Sutherland and Hodgman)."""
    while len(b):
        excess = ring @ A.T - b
        worst = excess.max(axis=0)
        if worst.max() <= 0:
            break
        cut = worst.argmax()
        e, kept = excess[:, cut], []
        for i in range(len(ring) - 1):
            if e[i] <= 0:
                kept.append(ring[i])
            if (e[i] <= 0) != (e[i + 1] <= 0):
                kept.append(ring[i] + (ring[i + 1] - ring[i]) * e[i] / (e[i] - e[i + 1]))
        if not kept:
            return ring[:0]
        ring = np.array([*kept, kept[0]])
        pending = (worst > 0) & (np.arange(len(b)) != cut)
        A, b = A[pending], b[pending]
    return ring


def _rastered(partition: Partition, window: Box) -> Outlines:
    step = (window.hi - window.lo) / _PIXELS

    def corner(row: Ints, column: Ints) -> Floats:
        return window.lo + np.column_stack([column, row]) * step

    centres = corner(*np.indices((_PIXELS, _PIXELS)).reshape(2, -1)) + step / 2
    cell = partition.locate(centres).reshape(_PIXELS, _PIXELS)
    row, first = np.nonzero(np.diff(cell, prepend=-2))
    last = np.nonzero(np.diff(cell, append=-2))[1]
    runs = rectangles(corner(row, first), corner(row + 1, last + 1))

    (r, c), (s, t) = np.nonzero(np.diff(cell)), np.nonzero(np.diff(cell, axis=0))
    starts = np.concatenate([corner(r, c + 1), corner(s + 1, t)])
    ends = np.concatenate([corner(r + 1, c + 1), corner(s + 1, t + 1)])
    walls = np.stack([starts, ends, np.full_like(starts, np.nan)], axis=1).reshape(-1, 2)
    return Outlines(runs, cell[row, first], walls)

"""Partitions into axis-parallel boxes and unions of them."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from partcons.arrays import Floats, Ints, sums_by
from partcons.errors import InputError
from partcons.partitions.base import Box, Partition


class Boxes(Partition):
    """The cells (lo[i], hi[i]], from two (cells, d) arrays whose entries may be infinite.

    The lowest face on each axis is closed. Subclasses know their structure and locate faster.
    """

    memo: tuple[Any, Floats] | None = None  # the latest law, and its mass in each box

    def __init__(self, lo: ArrayLike, hi: ArrayLike) -> None:
        self.corners = Box(np.asarray(lo, dtype=float), np.asarray(hi, dtype=float))
        if self.lo.ndim != 2 or self.lo.shape != self.hi.shape or not np.all(self.lo <= self.hi):
            raise InputError("boxes need two arrays of shape (cells, d), with lo <= hi.")
        self.d = self.lo.shape[1]

    @property
    def lo(self) -> Floats:
        return self.corners.lo

    @property
    def hi(self) -> Floats:
        return self.corners.hi

    def __len__(self) -> int:
        return len(self.lo)

    def locate(self, x: Floats) -> Ints:
        from partcons.partitions.kernels import scan_boxes

        lowest = (self.lo == self.lo.min(axis=0, initial=np.inf)) & (self.lo < self.hi)
        lo = np.where(lowest, np.nextafter(self.lo, -np.inf), self.lo)
        order = np.argsort(x[:, 0])
        cell = np.empty(len(x), np.int64)
        cell[order] = scan_boxes(x[order], lo, np.ascontiguousarray(self.hi))
        if cell.min(initial=0) < -1:
            raise InputError(f"the boxes overlap at {x[cell.argmin()]}. Make them disjoint.")
        return cell

    def clipped(self, box: Box) -> Box:
        """The corners of each cell's part in `box`. An empty part has no width."""
        return self.corners.within(box)

    def volumes(self, box: Box) -> Floats:
        return reduce(np.multiply, self._sides(box))

    def diameters(self, box: Box) -> Floats:
        return reduce(np.hypot, self._sides(box))

    def _sides(self, box: Box) -> Floats:
        """One row of side lengths for each axis; all 0 for a cell that misses `box`."""
        lo, hi = self.clipped(box)
        sides = (hi - lo).T
        return np.where(reduce(np.minimum, sides) > 0, sides, 0)

    def as_boxes(self) -> tuple["Boxes", None]:
        return self, None


class Intervals(Boxes):
    """The line cut at increasing points: (-∞, c1], (c1, c2], …, (cm, ∞)."""

    def __init__(self, cuts: ArrayLike) -> None:
        self.cuts = np.asarray(cuts, dtype=float)
        if (
            self.cuts.ndim != 1
            or np.isnan(self.cuts).any()
            or np.any(self.cuts[1:] < self.cuts[:-1])
        ):
            raise InputError("the cuts must be a flat list of numbers, in increasing order.")
        super().__init__(np.r_[-np.inf, self.cuts][:, None], np.r_[self.cuts, np.inf][:, None])

    def locate(self, x: Floats) -> Ints:
        return np.searchsorted(self.cuts, x[:, 0])


class Slabs(Boxes):
    """Space cut along the first axis, each slab cut along the second, and so on.

    Level j holds the cuts on axis j, slab after slab, and the offset of each slab's first cut.
    """

    def __init__(self, lo: Floats, hi: Floats, levels: Sequence[tuple[Floats, Ints]]) -> None:
        super().__init__(lo, hi)
        self.levels = levels

    def locate(self, x: Floats) -> Ints:
        from partcons.partitions.kernels import descend

        cell = np.zeros(len(x), np.int64)
        for axis, (cuts, first) in enumerate(self.levels):
            descend(x, axis, cuts, first, cell)
        return cell


class Unions(Partition):
    """Cells that are unions of boxes: box i belongs to cell `cell[i]`."""

    def __init__(self, boxes: Boxes, cell: ArrayLike) -> None:
        self.boxes = boxes
        self.cell: Ints = np.asarray(cell, dtype=np.int64)
        self.d = boxes.d
        self.fills_space = boxes.fills_space

    def __len__(self) -> int:
        return int(self.cell.max()) + 1

    def locate(self, x: Floats) -> Ints:
        return np.append(self.cell, -1)[self.boxes.locate(x)]

    def volumes(self, box: Box) -> Floats:
        return sums_by(self.cell, self.boxes.volumes(box))

    def diameters(self, box: Box) -> Floats:
        """The diameter of each cell's bounding box: exact on the line, and within √d elsewhere."""
        inside = self.boxes.volumes(box) > 0
        return hull_diameters(
            Box(*(c[inside] for c in self.boxes.clipped(box))), self.cell[inside], len(self)
        )

    def as_boxes(self) -> tuple[Boxes, Ints]:
        return self.boxes, self.cell


def midpoints(lower: Floats, upper: Floats) -> Floats:
    """Cuts halfway between the values, with lower <= cut < upper even for neighbouring floats."""
    return np.clip(lower / 2 + upper / 2, lower, np.nextafter(upper, -np.inf))


def hull_diameters(parts: Box, cell: Ints, cells: int) -> Floats:
    """The diameter of the box around all the `parts` of each cell; 0 for a cell with none."""
    squares = np.zeros(cells)
    for starts, ends in zip(parts.lo.T, parts.hi.T, strict=True):
        lo, hi = np.full(cells, np.inf), np.full(cells, -np.inf)
        np.minimum.at(lo, cell, starts)
        np.maximum.at(hi, cell, ends)
        squares += np.maximum(hi - lo, 0) ** 2
    return np.sqrt(squares)

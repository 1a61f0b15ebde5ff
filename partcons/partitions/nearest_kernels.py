"""Compiled loops that find each point's nearest centre.

All of them decide as the plain scan does: by Σ (x_j − c_j)² in double precision, summed in the
order of the axes, with ties to the least index. Shortcuts only rule out centres that surely lose.

Running minima alternate between two buffers: in place, they compile to masked stores that are five
times slower.
"""

import numpy as np

from partcons.arrays import Floats, Ints
from partcons.jit import kernel

START, END, CHILD, DEPTH = range(4)  # a tile's points, its first child (0 for none), its depth
LO, HI, SUM = range(3)  # the corners of the box round a tile's points, and their sum about LO
BANKS = 4  # copies of the totals, so that one addition need not wait for the last

_ROUNDING = 1e-14
_RUN = 256  # points of a leaf that are compared at once


@kernel
def _enclose(columns: Floats, start: int, end: int, tile: Floats) -> None:
    for axis in range(len(columns)):
        values = columns[axis, start:end]
        lo, hi, total = values[0], values[0], 0.0
        for i in range(len(values)):
            lo, hi, total = min(lo, values[i]), max(hi, values[i]), total + (values[i] - values[0])
        tile[LO, axis], tile[HI, axis] = lo, hi
        tile[SUM, axis] = total + len(values) * (values[0] - lo)


@kernel
def _pull(tiles: Ints, boxes: Floats, tile: int, axis: int, origin: float) -> float:
    """Σ (x − origin) over a tile's points, on one axis."""
    size = tiles[tile, END] - tiles[tile, START]
    return boxes[tile, SUM, axis] + size * (boxes[tile, LO, axis] - origin)


@kernel
def _halve(
    columns: Floats, order: Ints, start: int, end: int, axis: int, cut: float, spare: Ints
) -> int:
    """Move a tile's points at or below `cut` to its front, and return where the rest start."""
    values = columns[axis, start:end]
    below = 0
    for i in range(len(values)):
        below += values[i] <= cut
    # List the points on the wrong side without branching; unsigned indices need no wrap-around.
    strays = np.uint64(0)
    for i in range(below):
        spare[strays] = i
        strays += np.uint64(values[i] > cut)
    pairs = np.int64(strays)
    above = values[below:]
    for i in range(len(above)):
        spare[strays] = below + i
        strays += np.uint64(above[i] <= cut)
    left, right, rows = spare[:pairs], spare[pairs : 2 * pairs], order[start:end]
    for i in range(pairs):
        rows[left[i]], rows[right[i]] = rows[right[i]], rows[left[i]]
    for j in range(len(columns)):
        values = columns[j, start:end]
        for i in range(pairs):
            values[left[i]], values[right[i]] = values[right[i]], values[left[i]]
    return start + below


@kernel
def split_tiles(
    columns: Floats, order: Ints, leaf: int, tiles: Ints, boxes: Floats, spare: Ints
) -> int:
    """Halve tiles across their longest side down to `leaf` points, and return their number.

    This permutes the points in `columns` and `order`. `tiles` starts as zeros.
    """
    d, n = columns.shape
    tiles[0, END] = n
    _enclose(columns, 0, n, boxes[0])
    stack = np.empty(len(tiles), np.int64)
    stack[0], top, count = 0, 1, 1
    while top:
        top -= 1
        tile = stack[top]
        start, end, box = tiles[tile, START], tiles[tile, END], boxes[tile]
        axis = 0
        for j in range(d):
            if box[HI, j] - box[LO, j] > box[HI, axis] - box[LO, axis]:
                axis = j
        cut = box[LO, axis] / 2 + box[HI, axis] / 2
        if end - start <= leaf or count + 2 > len(tiles) or not box[LO, axis] < cut < box[HI, axis]:
            _enclose(columns, start, end, box)
            continue
        middle = _halve(columns, order, start, end, axis, cut, spare)
        if not start < middle < end:  # the inherited box was loose
            _enclose(columns, start, end, box)
            top += 1
            continue
        tiles[tile, CHILD] = count
        for side in range(2):
            tiles[count, START], tiles[count, END] = (middle, end) if side else (start, middle)
            tiles[count, DEPTH] = tiles[tile, DEPTH] + 1
            for j in range(d):
                boxes[count, LO, j], boxes[count, HI, j] = box[LO, j], box[HI, j]
            boxes[count, LO if side else HI, axis] = cut
            stack[top], top, count = count, top + 1, count + 1
    for tile in range(count - 1, -1, -1):
        child = tiles[tile, CHILD]
        for j in range(d if child else 0):
            boxes[tile, LO, j] = min(boxes[child, LO, j], boxes[child + 1, LO, j])
            boxes[tile, HI, j] = max(boxes[child, HI, j], boxes[child + 1, HI, j])
            boxes[tile, SUM, j] = _pull(tiles, boxes, child, j, boxes[tile, LO, j])
            boxes[tile, SUM, j] += _pull(tiles, boxes, child + 1, j, boxes[tile, LO, j])
    return count


@kernel
def filter_tiles(
    columns: Floats,
    tiles: Ints,
    boxes: Floats,
    centres: Floats,
    axes: tuple[int, ...],
    rivals: Ints,
    totals: Floats,
    cell: Ints,
) -> None:
    """Add x − c and a 1 to the `totals` of each point's nearest centre c, or name c in `cell`.

    A tile passes on only the centres that may be nearest somewhere in its box (Kanungo et al.).
    Row h of `rivals` holds those left at depth h, after their number; row 0 has them all.
    The length of `axes` is d, which the compiler thus knows.
    """
    d = len(axes)
    stack = np.empty(len(rivals) + 1, np.int64)
    least, nearest = np.empty((2, _RUN)), np.empty((2, _RUN), np.int64)
    stack[0], top = 0, 1
    while top:
        top -= 1
        tile = stack[top]
        start, end, h = tiles[tile, START], tiles[tile, END], tiles[tile, DEPTH]
        best, closest = rivals[h, 1], np.inf
        for r in range(1, rivals[h, 0] + 1):
            c, furthest = rivals[h, r], 0.0
            for j in range(d):
                furthest += (
                    max(centres[c, j] - boxes[tile, LO, j], boxes[tile, HI, j] - centres[c, j]) ** 2
                )
            best, closest = (c if furthest < closest else best), min(furthest, closest)
        left = 0
        for r in range(1, rivals[h, 0] + 1):
            c, lead = rivals[h, r], 0.0
            for j in range(d):  # at the corner that favours c most
                corner = boxes[tile, HI if centres[c, j] > centres[best, j] else LO, j]
                lead += (corner - centres[c, j]) ** 2 - (corner - centres[best, j]) ** 2
            rivals[h + 1, left + 1] = c
            left += not lead > _ROUNDING * closest
        rivals[h + 1, 0] = left

        if left == 1:
            if len(cell):
                cell[start:end] = best
            for j in range(d):
                totals[0, best, j] += _pull(tiles, boxes, tile, j, centres[best, j])
            totals[0, best, d] += end - start
        elif tiles[tile, CHILD]:
            stack[top], stack[top + 1], top = tiles[tile, CHILD], tiles[tile, CHILD] + 1, top + 2
        else:
            for first in range(start, end, _RUN):
                size, base = min(_RUN, end - first), np.uint64(first)
                for r in range(1, left + 1):
                    c, old, new = rivals[h + 1, r], ~r & 1, r & 1
                    for i in range(size):
                        square, low, holder = 0.0, least[old, i], nearest[old, i]
                        for j in range(d):
                            square += (columns[j, base + np.uint64(i)] - centres[c, j]) ** 2
                        wins = (square < low) | (r == 1)
                        least[new, i], nearest[new, i] = (square, c) if wins else (low, holder)
                for i in range(size):
                    c, point = np.uint64(nearest[left & 1, i]), base + np.uint64(i)
                    if len(cell):
                        cell[point] = c
                        continue
                    for j in range(d):
                        totals[i % BANKS, c, j] += columns[j, point] - centres[c, j]
                    totals[i % BANKS, c, d] += 1


@kernel
def shrink(x: Floats, rows: Ints, origin: Floats, unit: float, z: Floats) -> None:
    """Put (x − origin) / unit, for the given rows, in the first d columns of `z`."""
    scale = 1 / unit
    for i in range(len(rows)):
        point = np.uint64(rows[i])
        for j in range(len(origin)):
            z[i, j] = (x[point, j] - origin[j]) * scale


@kernel
def settle(
    x: Floats,
    rows: Ints,
    centres: Floats,
    z: Floats,
    scores: Floats,
    rounding: float,
    unit: float,
    cell: Ints,
    lead: Floats,
) -> None:
    """Find the nearest centre of the given rows, and a lower bound on its lead over the next.

    In the units of z, scores[c, i] + ‖z_i‖² is the squared distance s, to within
    rounding·(‖z_i‖² + s).
    """
    size, d = len(rows), x.shape[1]
    leaders = np.empty((2, 3, size), np.float32)  # the least score, the next, and whose it is
    for i in range(size):
        leaders[0, 0, i], leaders[0, 1, i], leaders[0, 2, i] = np.inf, np.inf, 0
    for c in range(len(centres)):
        old, new, index = leaders[c & 1], leaders[~c & 1], np.float32(c)
        for i in range(size):
            score, low, next_low, holder = scores[c, i], old[0, i], old[1, i], old[2, i]
            new[0, i], new[1, i] = min(low, score), min(next_low, max(low, score))
            new[2, i] = index if score < low else holder
    final = leaders[len(centres) & 1]

    norms, ceilings, gaps = np.zeros(size), np.empty(size), np.empty(size)
    for j in range(d):
        for i in range(size):
            norms[i] += z[i, j] * z[i, j]
    for i in range(size):
        slack = rounding * (4 * norms[i] + 2 * final[0, i] + 1e-30)
        ceilings[i] = final[0, i] + 2 * slack  # no higher score can win
        runner_up = (final[1, i] + norms[i] * (1 - rounding)) * (1 - rounding)
        gaps[i] = unit * (np.sqrt(runner_up) - np.sqrt(final[0, i] + norms[i] + slack))
    for i in range(size):
        best, point = int(final[2, i]), np.uint64(rows[i])
        lead[point] = gaps[i]
        if not lead[point] > 0:
            lead[point], least = 0.0, np.inf
            for c in range(len(centres)):
                if not scores[c, i] > ceilings[i]:
                    square = 0.0
                    for j in range(d):
                        square += (x[point, j] - centres[c, j]) ** 2
                    if square < least:
                        best, least = c, square
        cell[point] = best


@kernel
def add_up(x: Floats, centres: Floats, cell: Ints) -> Floats:
    """For each centre c, Σ (x − c) over the points of its cell and then their number."""
    k, d = centres.shape
    totals = np.zeros((k, d + 1))
    for i in range(len(x)):
        c = np.uint64(cell[i])
        for j in range(d):
            totals[c, j] += x[i, j] - centres[c, j]
        totals[c, d] += 1
    return totals


@kernel
def squared_distances(x: Floats, centres: Floats, cell: Ints) -> Floats:
    """From each point to the centre of its cell."""
    squares = np.empty(len(x))
    for i in range(len(x)):
        square = 0.0
        for j in range(x.shape[1]):
            square += (x[i, j] - centres[cell[i], j]) ** 2
        squares[i] = square
    return squares

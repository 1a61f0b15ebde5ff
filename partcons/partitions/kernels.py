"""Compiled loops that place points in boxes, slabs and lattices."""

import numpy as np

from partcons.arrays import Floats, Ints
from partcons.jit import kernel


@kernel
def _below(values: Floats, start: int, size: int, x: float) -> int:
    """`start` plus the number of values[start:start+size] below x, without branching on data."""
    while size > 1:
        half = size >> 1
        start += half * (values[start + half - 1] < x)
        size -= half
    return start + (size == 1 and values[start] < x)


@kernel
def descend(x: Floats, axis: int, cuts: Floats, first: Ints, cell: Ints) -> None:
    """Move each point from its slab to the part of it that the slab's cuts on `axis` give."""
    for i in range(len(cell)):
        slab = cell[i]
        cell[i] = slab + _below(cuts, first[slab], first[slab + 1] - first[slab], x[i, axis])


@kernel
def gather(x: Floats, axis: int, cell: Ints, starts: Ints) -> Floats:
    """One coordinate of all the points, cell after cell."""
    values = np.empty(len(cell))
    free = starts.copy()
    for i in range(len(cell)):
        values[free[cell[i]]] = x[i, axis]
        free[cell[i]] += 1
    return values


@kernel
def scan_boxes(x: Floats, lo: Floats, hi: Floats) -> Ints:
    """The box (lo, hi] of each point, for points sorted on the first axis."""
    cell = np.full(len(x), -1, np.int64)
    leading = x[:, 0].copy()
    for box in range(len(lo)):
        i = _below(leading, 0, len(leading), lo[box, 0])
        while i < len(x) and leading[i] <= hi[box, 0]:
            axis = 0
            while axis < x.shape[1] and lo[box, axis] < x[i, axis] <= hi[box, axis]:
                axis += 1
            if axis == x.shape[1]:
                cell[i] = box
            i += 1
    return cell


@kernel
def _step(x: float, offset: float, step: float, divisor: float, inverse: float) -> float:
    """The i with edge(i) < x <= edge(i + 1), where edge(i) = (offset + i·step) / divisor."""
    position = (x * divisor - offset) * inverse
    i = np.floor(position)
    if abs(position - i - 0.5) > 0.499:  # rounding can matter only next to an edge
        i += (x > (offset + (i + 1) * step) / divisor) - (x <= (offset + i * step) / divisor)
    return i + 0.0


@kernel
def lattice_steps(x: Floats, offset: Floats, step: Floats, divisor: Floats) -> Floats:
    """The position of each point's cube on each axis of an endless lattice."""
    steps = np.empty(x.shape)
    for axis in range(x.shape[1]):
        inverse = 1 / step[axis]
        for i in range(len(x)):
            steps[i, axis] = _step(x[i, axis], offset[axis], step[axis], divisor[axis], inverse)
    return steps


@kernel
def lattice_keys(
    x: Floats, offset: Floats, step: Floats, divisor: Floats, bins: int, lo: Floats, hi: Floats
) -> Ints:
    """The row-major number of each point's cube among bins^d, or -1 outside [lo, hi]."""
    keys = np.zeros(len(x), np.int64)
    for axis in range(x.shape[1]):
        a, b, c, low, high = offset[axis], step[axis], divisor[axis], lo[axis], hi[axis]
        inverse = 1 / b
        for i in range(len(x)):
            position = min(max(_step(x[i, axis], a, b, c, inverse), 0.0), bins - 1.0)
            inside = (keys[i] >= 0) & (low <= x[i, axis]) & (x[i, axis] <= high)
            keys[i] = keys[i] * bins + np.int64(position) if inside else -1
    return keys

"""Compiled loops that place points in boxes, slabs and lattices."""

import numpy as np

from partcons.arrays import Floats, Ints
from partcons.jit import kernel

_BLOCK = 512


@kernel
def descend(x: Floats, axis: int, cuts: Floats, first: Ints, cell: Ints) -> None:
    """Move each point from its slab to the part of it that the slab's cuts on `axis` give.

    A block of points takes each step of its binary searches together, which leaves the processor
    no branch to mispredict.
    """
    most = 0
    for slab in range(len(first) - 1):
        most = max(most, first[slab + 1] - first[slab])
    widest = 1
    while 2 * widest <= most:
        widest *= 2
    passed, end, value = np.empty(_BLOCK, np.int64), np.empty(_BLOCK, np.int64), np.empty(_BLOCK)
    probe, gap = np.empty(_BLOCK, np.int64), np.empty(_BLOCK)
    sign = gap.view(np.int64)  # the compiler would turn a comparison back into a branch
    before = np.zeros(len(cuts) + 1)
    for i in range(len(cuts)):
        before[i + 1] = cuts[i]
    for start in range(0, len(cell), _BLOCK):
        block, points = cell[start : start + _BLOCK], x[start : start + _BLOCK]
        for i in range(len(block)):
            own = np.uint64(block[i])
            passed[i], end[i], value[i] = first[own], first[1:][own], points[i, axis]
        step = widest if most else 0
        while step:
            for i in range(len(block)):
                probe[i] = min(passed[i] + step, end[i])
            for i in range(len(block)):
                gap[i] = before[np.uint64(probe[i])] - value[i] + 0.0
            for i in range(len(block)):
                passed[i] += (probe[i] - passed[i]) & (sign[i] >> 63)
            step >>= 1
        for i in range(len(block)):
            block[i] += passed[i]


@kernel
def scan_boxes(x: Floats, lo: Floats, hi: Floats) -> Ints:
    """The box (lo, hi] of each point, sorted on the first axis; -1 for none, -2 for several."""
    cell = np.full(len(x), -1, np.int64)
    leading = x[:, 0].copy()
    for box in range(len(lo)):
        i = np.searchsorted(leading, lo[box, 0])
        while i < len(x) and leading[i] <= hi[box, 0]:
            axis = 0
            while axis < x.shape[1] and lo[box, axis] < x[i, axis] <= hi[box, axis]:
                axis += 1
            if axis == x.shape[1]:
                cell[i] = box if cell[i] == -1 else -2
            i += 1
    return cell


@kernel
def _step(x: float, offset: float, step: float, divisor: float) -> float:
    """The i with edge(i) < x <= edge(i + 1), where edge(i) = (offset + i·step) / divisor."""
    i = np.floor((x * divisor - offset) / step)
    return i + ((x > (offset + (i + 1) * step) / divisor) - (x <= (offset + i * step) / divisor))


@kernel
def lattice_steps(x: Floats, offset: Floats, step: Floats, divisor: Floats) -> Floats:
    """The position of each point's cube on each axis of an endless lattice."""
    steps = np.empty(x.shape)
    for axis in range(x.shape[1]):
        for i in range(len(x)):
            steps[i, axis] = _step(x[i, axis], offset[axis], step[axis], divisor[axis])
    return steps


@kernel
def lattice_keys(
    x: Floats, offset: Floats, step: Floats, divisor: Floats, bins: int, lo: Floats, hi: Floats
) -> Ints:
    """The row-major number of each point's cube among bins^d, or -1 outside [lo, hi]."""
    keys, whole = np.zeros(len(x), np.int64), np.empty(_BLOCK)
    for start in range(0, len(x), _BLOCK):
        block, points = keys[start : start + _BLOCK], x[start : start + _BLOCK]
        outside = 0
        for axis in range(x.shape[1]):
            a, b, c = offset[axis], step[axis], divisor[axis]
            scale, shift = c / b, a / b
            safe = 0.5 - 1e-14 * (abs(shift) + bins)
            doubtful = 0  # points beyond the range, or so near an edge that rounding may matter
            for i in range(len(block)):
                position = points[i, axis] * scale - shift
                whole[i] = np.floor(min(max(position, 0.0), bins - 1.0))
                doubtful += not abs(position - whole[i] - 0.5) < safe
            for i in range(len(block) if doubtful else 0):
                whole[i] = min(max(_step(points[i, axis], a, b, c), 0.0), bins - 1.0)
            for i in range(len(block)):
                block[i] = block[i] * bins + np.int64(whole[i])
            outside += doubtful
        for i in range(len(block) if outside else 0):
            for axis in range(x.shape[1]):
                if not lo[axis] <= points[i, axis] <= hi[axis]:
                    block[i] = -1
    return keys

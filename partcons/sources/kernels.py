"""Compiled passes over all the points of a sample."""

import numpy as np

from partcons.arrays import Floats, Ints, Mask
from partcons.jit import kernel


@kernel
def count(cell: Ints, y: Ints, cells: int, classes: int) -> Ints:
    """The number of points of each class in each cell; `y` is empty if there are no labels."""
    counts = np.zeros((cells + 1) * classes, np.int64)
    for i in range(len(cell)):
        if not -1 <= cell[i] < cells:
            raise IndexError("`locate` gave a cell that the partition does not have")
        counts[np.uint64((cell[i] + 1) * classes + (y[i] if len(y) else 0))] += 1
    return counts[classes:].reshape(cells, classes)


@kernel
def bucket(
    x: Floats, axis: int, slab: Ints, slabs: int, lo: float, scale: float, width: int
) -> tuple[Ints, Ints]:
    """Put each point in one of its slab's `width` ordered buckets, and count the buckets."""
    key = np.empty(len(x), np.uint32)
    sizes = np.zeros(slabs * width, np.int64)
    for i in range(len(x)):
        place = np.uint32(min(max((x[i, axis] - lo) * scale, 0.0), width - 1.0))
        key[i] = (slab[i] * width if slabs > 1 else 0) + place
        sizes[key[i]] += 1
    return key, sizes


@kernel
def collect(x: Floats, axis: int, key: Ints, wanted: Mask, starts: Ints) -> Floats:
    """One coordinate of the points in the wanted buckets, bucket after bucket."""
    values = np.empty(starts[-1])
    free = starts.copy()
    for i in range(len(key)):
        if wanted[key[i]]:
            values[np.uint64(free[key[i]])] = x[i, axis]
            free[key[i]] += 1
    return values

"""Compiled clipping of polygons."""

import numpy as np

from partcons.arrays import Floats
from partcons.jit import kernel


@kernel
def polygon(a: Floats, b: Floats) -> Floats:
    """The edges (x0, y0, x1, y1), anticlockwise, of the part of the unit square with a·x <= b."""
    old, new = np.zeros((len(b) + 8, 4)), np.zeros((len(b) + 8, 4))
    old[1, 0] = old[2, 0] = old[2, 1] = old[3, 1] = 1.0
    size = 4
    for face in range(len(b)):
        kept = 0
        for i in range(size):
            j = i + 1 if i + 1 < size else 0
            here = a[face, 0] * old[i, 0] + a[face, 1] * old[i, 1] - b[face]
            there = a[face, 0] * old[j, 0] + a[face, 1] * old[j, 1] - b[face]
            if here <= 0 and kept < len(new):
                new[kept, 0], new[kept, 1] = old[i, 0], old[i, 1]
                kept += 1
            if (here < 0 < there or there < 0 < here) and kept < len(new):
                for axis in range(2):
                    step = (old[j, axis] - old[i, axis]) * here / (here - there)
                    new[kept, axis] = min(max(old[i, axis] + step, 0.0), 1.0)
                kept += 1
        old, new, size = new, old, kept
    for i in range(size):
        j = i + 1 if i + 1 < size else 0
        old[i, 2], old[i, 3] = old[j, 0], old[j, 1]
    return old[:size].copy()

"""Compiled look-ups in tables over equal parts of [0, 1]."""

import numpy as np

from partcons.arrays import Floats, Ints
from partcons.jit import kernel


@kernel
def polynomial_values(u: Floats, scale: int, table: Floats) -> Floats:
    """Row i of `table` holds the quintic, highest power first, for u·scale in [i, i + 1)."""
    x = np.empty(len(u))
    for i in range(len(u)):
        position = u[i] * scale
        row = np.uint32(position)
        t = position - row
        value = table[row, 0]
        for power in range(1, 6):
            value = value * t + table[row, power]
        x[i] = value
    return x


@kernel
def sides(x: Floats, axis: int, low: Floats, high: Floats) -> Ints:
    """0 where the last coordinate is below a band over `axis`, 2 above it, and 1 within it."""
    side = np.empty(len(x), np.int8)
    last = x.shape[1] - 1
    for i in range(len(x)):
        part = np.uint32(min(max(x[i, axis] * len(low), 0.0), len(low) - 1.0))
        side[i] = (x[i, last] >= low[part]) + (x[i, last] > high[part])
    return side

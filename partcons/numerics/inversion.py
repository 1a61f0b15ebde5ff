"""Quantiles of a distribution that has only a CDF."""

from collections.abc import Callable

import numpy as np

from partcons.arrays import Floats
from partcons.numerics.roots import solve


class Inverse:
    """The inverse of a CDF, or of a survival function, whose density is `f` at the nodes `x`.

    The nodes are ordered so that `function` increases along them.
    """

    def __init__(self, function: Callable[[Floats], Floats], x: Floats, f: Floats) -> None:
        self._function, self._x = function, x
        self._p = np.maximum.accumulate(function(x))
        self._mass, self._width = np.diff(self._p), np.diff(x)
        # The cubic Hermite interpolant of x against p, on the unit square of each interval.
        with np.errstate(all="ignore"):
            mean = self._mass / np.abs(self._width)
            s0, s1 = np.fmin(mean / f[:-1], 3), np.fmin(mean / f[1:], 3)
        self._cubic = s0, 3 - 2 * s0 - s1, s0 + s1 - 2

    def __call__(self, p: Floats) -> Floats:
        p = np.clip(p, self._p[0], self._p[-1])
        i = np.searchsorted(self._p[1:-1], p)
        mass, width = self._mass[i], self._width[i]
        c1, c2, c3 = (c[i] for c in self._cubic)
        with np.errstate(all="ignore"):
            t = np.fmin((p - self._p[i]) / mass, 1)
            x = self._x[i] + width * t * (c1 + t * (c2 + t * c3))
            miss = (self._function(x) - p) / mass
            # One Newton step along the interpolant squares a small miss; the rest are solved.
            x -= miss * width * (c1 + t * (2 * c2 + 3 * t * c3))
        rough = np.flatnonzero(~(np.abs(miss) < 1e-7))
        i, p = i[rough], p[rough]
        tolerance = np.maximum(1e-11 * mass[rough], 4e-16 * p)
        x[rough] = solve(
            lambda t, j: self._function(t) - p[j],
            (self._x[i], self._x[i + 1]),
            (self._p[i] - p - 5e-324, self._p[i + 1] - p),
            lambda residual, _, j: residual <= tolerance[j],
        )
        return x

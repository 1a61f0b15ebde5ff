"""Quantiles of a distribution that has only a CDF."""

from functools import cached_property

import numpy as np
from numpy.polynomial import chebyshev

from partcons.arrays import Floats, Ints
from partcons.numerics.profile import Curve
from partcons.numerics.roots import solve

_PARTS = 4096
_FINER = 32


class Inverse:
    """The inverse of a CDF, or of a survival function, whose density is `f` at the nodes `x`.

    The nodes are ordered so that `function` increases along them.
    """

    def __init__(self, function: Curve, x: Floats, f: Floats) -> None:
        self._function, self._x = function, x
        self._p = np.fmax.accumulate(np.fmax(function(x), 0))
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


class QuantileTable:
    """A quantile function as a quintic on each of many equal parts of (0, 1), for fast sampling.

    A part is used only if its quintic inverts the CDF to 1e-13 at several other points. The rest,
    such as the tails, get a finer table of their own, and in the end the exact function.
    """

    def __init__(
        self, quantile: Curve, cdf: Curve, parts: Ints | None = None, per_unit: int = _PARTS
    ) -> None:
        from partcons.numerics.kernels import polynomial_values

        self._quantile, self._cdf, self._evaluate = quantile, cdf, polynomial_values
        self._parts, self._per_unit = np.arange(per_unit) if parts is None else parts, per_unit
        t = (1 + chebyshev.chebpts1(6)) / 2
        x = quantile(((self._parts[:, None] + t) / per_unit).ravel()).reshape(-1, 6)
        self._table = np.ascontiguousarray((x - x[:, :1]) @ np.linalg.inv(np.vander(t)).T)
        self._table[:, -1] += x[:, 0]
        u = ((self._parts[:, None] + [1e-6, 0.27, 0.5, 0.73, 1 - 1e-6]) / per_unit).ravel()
        sound = (np.abs(cdf(self._tabulated(u)) - u) <= 1e-13).reshape(-1, 5).all(axis=1)
        # In the two end parts, a point could stray past an end of the support.
        self._rough = ~sound | (self._parts == 0) | (self._parts == per_unit - 1)
        self._table[self._rough] = np.nan

    def _tabulated(self, u: Floats) -> Floats:
        if self._per_unit == _PARTS:
            return self._evaluate(u, _PARTS, self._table)
        t, part = np.modf(u * self._per_unit)
        return self._evaluate(np.searchsorted(self._parts, part) + t, 1, self._table)

    @cached_property
    def _finer(self) -> Curve:
        parts = (self._parts[self._rough, None] * _FINER + np.arange(_FINER)).ravel()
        if len(parts) > 8 * _PARTS or self._per_unit >= _PARTS * _FINER**3:
            return self._quantile
        return QuantileTable(self._quantile, self._cdf, parts, self._per_unit * _FINER)

    def __call__(self, u: Floats) -> Floats:
        x = self._tabulated(u)
        if len(rest := np.flatnonzero(np.isnan(x))):
            x[rest] = self._finer(u[rest])
        return x

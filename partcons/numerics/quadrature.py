"""Adaptive integration by piecewise Chebyshev interpolation.

The interpolation points include the ends of each interval, so a jump or a kink anywhere in it
shows in the last coefficients, and the interval is halved until that no longer matters.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev

from partcons.arrays import Approx, Floats, Ints

_DEGREE = 8
_POINTS = chebyshev.chebpts2(_DEGREE + 1)
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(_POINTS, _DEGREE))
# From a Chebyshev series on [-1, 1] to the powers of t in its integral from -1 to t.
_TO_PRIMITIVE = np.array(
    [
        np.pad(
            powers := chebyshev.cheb2poly(chebyshev.chebint(row, lbnd=-1)), (0, 10 - len(powers))
        )
        for row in np.eye(_DEGREE + 1)
    ]
).T
_MAX_INTERVALS = 1 << 19


class _Pieces(NamedTuple):
    lo: Floats
    hi: Floats
    owner: Ints
    primitive: Floats  # (powers, pieces)
    error: Floats


def _subdivide(
    function: Callable[[Floats, Ints], Floats], lo: Floats, hi: Floats, owner: Ints, tol: float
) -> _Pieces:
    done: list[_Pieces] = []
    budget = _MAX_INTERVALS + 64 * int(owner[-1])
    while len(lo):
        half = hi / 2 - lo / 2
        middle = lo + half
        x = np.clip(middle + half * _POINTS[:, None], lo, hi)
        values = function(x.ravel(), np.tile(owner, _DEGREE + 1)).reshape(x.shape)
        with np.errstate(all="ignore"):
            series = _TO_SERIES @ np.where(np.isfinite(values), values * half, 0)
        error = np.abs(series[-2:]).sum(axis=0)
        split = (error > tol + 1e-14 * np.abs(series[0])) & (lo < middle) & (middle < hi)
        budget -= 2 * int(split.sum())
        split &= budget > 0
        primitive = _TO_PRIMITIVE @ series[:, ~split]
        done.append(_Pieces(lo[~split], hi[~split], owner[~split], primitive, error[~split]))
        lo, hi = np.r_[lo[split], middle[split]], np.r_[middle[split], hi[split]]
        owner = np.tile(owner[split], 2)
    return _Pieces(*(np.concatenate(field, axis=-1) for field in zip(*done, strict=True)))


class Antiderivative:
    """The integral of `function` from `origin` to x, held constant beyond the `nodes`.

    The nodes must be close enough for every narrow feature of the function to be seen.
    """

    def __init__(
        self, function: Callable[[Floats], Floats], nodes: Floats, origin: float = -np.inf
    ) -> None:
        owner = np.zeros(len(nodes) - 1, np.int64)
        pieces = _subdivide(lambda x, _: function(x), nodes[:-1], nodes[1:], owner, 1e-16)
        order = np.argsort(pieces.lo)
        self.nodes: Floats = np.append(pieces.lo[order], nodes[-1])
        self.error = float(pieces.error.sum())
        self._widths = np.diff(self.nodes)
        self._powers = np.ascontiguousarray(pieces.primitive[::-1, order])
        # Summing outwards from the origin keeps huge tails from swamping the middle.
        areas = self._powers.sum(axis=0).astype(np.longdouble)
        split = np.searchsorted(self.nodes[:-1], origin)
        totals = np.r_[-areas[:split][::-1].cumsum()[::-1], 0, areas[split:].cumsum()]
        self._powers[-1] += totals[:-1].astype(float)
        self.size = float(np.abs(areas).sum())  # about ∫|function|
        self.total = float(totals[-1] - totals[0])

    def __call__(self, x: Floats) -> Floats:
        x = np.clip(x, self.nodes[0], self.nodes[-1])
        i = np.searchsorted(self.nodes[1:-1], x, "right")
        t = (x - self.nodes[i]) / self._widths[i] * 2 - 1
        value = self._powers[0][i]
        for coefficients in self._powers[1:]:
            value *= t
            value += coefficients[i]
        return value


def over_unit_square(function: Callable[[Floats, Floats], Floats]) -> Approx:
    """The integral of a bounded function over (0, 1)², by iterated quadrature, to about 1e-8."""
    nodes = np.linspace(0, 1, 25)
    inner_errors = []

    def inner(u: Floats, _: Ints) -> Floats:
        lines = np.repeat(np.arange(len(u)), len(nodes) - 1)
        lo, hi = np.tile(nodes[:-1], len(u)), np.tile(nodes[1:], len(u))
        pieces = _subdivide(lambda v, line: function(u[line], v), lo, hi, lines, 2e-10)
        inner_errors.append(np.bincount(pieces.owner, pieces.error).max())
        return np.bincount(pieces.owner, pieces.primitive.sum(axis=0))

    outer = _subdivide(inner, nodes[:-1], nodes[1:], np.zeros(len(nodes) - 1, np.int64), 1e-9)
    return Approx(float(outer.primitive.sum()), float(outer.error.sum() + max(inner_errors)))

"""Adaptive integration by piecewise Chebyshev interpolation.

The interpolation points include the ends of each interval, so a jump or a kink anywhere in it
shows in the last coefficients, and the interval is halved until that no longer matters.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev

from partcons.arrays import Floats, Ints, sums_by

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

Integrand = Callable[[Floats, Ints], Floats]


class _Pieces(NamedTuple):
    lo: Floats
    hi: Floats
    owner: Ints
    primitive: Floats  # (powers, pieces)
    error: Floats


def _subdivide(
    function: Integrand,
    lo: Floats,
    hi: Floats,
    owner: Ints,
    tol: float,
    weighted: bool = False,
) -> _Pieces:
    done: list[_Pieces] = []
    budget = _MAX_INTERVALS + 64 * int(owner[-1])
    while len(lo):
        half = hi / 2 - lo / 2
        middle = lo + half
        x = np.clip(middle + half * _POINTS[:, None], lo, hi)
        values = function(x.ravel(), np.tile(owner, _DEGREE + 1)).reshape(x.shape)
        with np.errstate(all="ignore"):
            values = np.where(np.isfinite(values), values, 0)
            series = _TO_SERIES @ (values * half)
            allowed = tol / np.abs(values).max(axis=0) if weighted else tol
        error = np.abs(series[-2:]).sum(axis=0)
        split = (error > allowed + 1e-14 * np.abs(series[0])) & (lo < middle) & (middle < hi)
        budget -= 2 * int(split.sum())
        split &= budget > 0
        primitive = _TO_PRIMITIVE @ series[:, ~split]
        done.append(_Pieces(lo[~split], hi[~split], owner[~split], primitive, error[~split]))
        lo, hi = np.r_[lo[split], middle[split]], np.r_[middle[split], hi[split]]
        owner = np.tile(owner[split], 2)
    return _Pieces(*(np.concatenate(field, axis=-1) for field in zip(*done, strict=True)))


class Antiderivative:
    """The integral of `function` up to x, which is held constant beyond the `nodes`.

    The nodes must be close enough for every narrow feature of the function to be seen. If the
    integral will be multiplied by something like the function itself, `weighted` keeps that
    product accurate.
    """

    def __init__(
        self, function: Callable[[Floats], Floats], nodes: Floats, weighted: bool = False
    ) -> None:
        self.function = function
        owner = np.zeros(len(nodes) - 1, np.int64)
        pieces = _subdivide(lambda x, _: function(x), nodes[:-1], nodes[1:], owner, 1e-16, weighted)
        order = np.argsort(pieces.lo)
        self.nodes: Floats = np.append(pieces.lo[order], nodes[-1])
        self.error = float(pieces.error.sum())
        self._widths = np.diff(self.nodes)
        self._powers = np.ascontiguousarray(pieces.primitive[::-1, order])
        self._areas = self._powers.sum(axis=0)
        self._before = np.r_[0, self._areas.cumsum(dtype=np.longdouble)].astype(float)
        self.total = float(self._before[-1])
        self.size = float(np.abs(self._areas).sum())  # about ∫|function|

    def __call__(self, x: Floats) -> Floats:
        piece, part = self._within_piece(x)
        return self._before[piece] + part

    def between(self, a: Floats, b: Floats) -> Floats:
        """The integral from a to b, to full precision however small it is beside the total."""
        (i, head), (j, tail) = self._within_piece(a), self._within_piece(b)
        whole = np.add.reduceat(self._areas, np.column_stack([i, j]).ravel())[::2]
        return np.where(i < j, whole, 0) - head + tail

    def _within_piece(self, x: Floats) -> tuple[Ints, Floats]:
        x = np.clip(x, self.nodes[0], self.nodes[-1])
        i = np.searchsorted(self.nodes[1:-1], x, "right")
        t = (x - self.nodes[i]) / self._widths[i] * 2 - 1
        value = self._powers[0][i]
        for coefficients in self._powers[1:]:
            value *= t
            value += coefficients[i]
        return i, value


def integrals(function: Integrand, lo: Floats, hi: Floats, owner: Ints, tol: float) -> Floats:
    """For each i, the integral of function(x, i) over the intervals whose `owner` is i.

    `tol` is the error allowed on each piece.
    """
    pieces = _subdivide(function, lo, hi, owner, tol)
    return sums_by(pieces.owner, pieces.primitive.sum(axis=0))

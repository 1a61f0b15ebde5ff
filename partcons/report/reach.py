"""From which n an error stays below a given value."""

import math
from typing import Literal, NamedTuple

import numpy as np

from partcons.arrays import Floats
from partcons.theory.trend import Curve, fit_slope

_FLATTEST = -0.05  # a flatter slope is too near a stall to be extended
_FARTHEST = 1e18


class Reach(NamedTuple):
    """The sample size, if there is one, and how it was found."""

    n: int | None
    basis: Literal[
        "smallest n", "simulated", "interpolated", "extrapolated", "stalls", "not reached"
    ]


def reaches(mean: Curve, q95: Floats, value: float, extend: bool) -> tuple[Reach, Reach]:
    """When the mean and the 95% quantile get below `value` for good.

    With `extend`, a curve that ends above the value is continued along its fitted slope, if it is
    still clearly falling. The quantile is never continued more steeply than the mean.
    """
    quantile = Curve(mean.n, q95, mean.se)
    slope, own = (_falling_slope(curve) if extend else None for curve in (mean, quantile))
    return _reach(mean, value, slope), _reach(quantile, value, slope and own and max(slope, own))


def _falling_slope(curve: Curve) -> float | None:
    fit = fit_slope(curve.n, curve.mean, curve.se)
    if not fit or fit.slope > _FLATTEST or not np.isfinite(curve.mean).all():
        return None
    if not curve.shortfall:
        return fit.slope if curve.observed == "converges" else None
    # The range of n is too short for a verdict, so the last step must be real and not dying out.
    real = curve.mean[-2] - curve.mean[-1] > 2 * np.hypot(*curve.se[-2:])
    return fit.slope if real and _last_slope(curve.n, curve.mean) < 0.85 * fit.slope else None


def _reach(curve: Curve, value: float, slope: float | None) -> Reach:
    n, y = curve.n, curve.mean
    above = np.flatnonzero(~(y < value))  # a size with no value is not known to be below
    if not len(above):
        return Reach(int(n[0]), "smallest n")
    if (i := above[-1]) < len(n) - 1:
        if not (math.isfinite(y[i]) and y[i + 1] > 0):
            return Reach(int(n[i + 1]), "simulated")
        step = _last_slope(n[: i + 2], y[: i + 2])
        return Reach(math.ceil(n[i] * (value / y[i]) ** (1 / step)), "interpolated")
    if slope and (log_n := math.log(n[-1]) + math.log(value / y[-1]) / slope) < math.log(_FARTHEST):
        return Reach(math.ceil(math.exp(log_n)), "extrapolated")
    stalls = np.isfinite(y).all() and curve.observed == "stalls"
    return Reach(None, "stalls" if stalls else "not reached")


def _last_slope(n: Floats, y: Floats) -> float:
    return math.log(y[-1] / y[-2]) / math.log(n[-1] / n[-2])

"""From which n an error stays below a given value."""

import math
from typing import Literal, NamedTuple

import numpy as np

from partcons.arrays import Floats
from partcons.theory.trend import Curve

_FLATTEST = -0.05  # a flatter slope is too near a stall to be extended
_FARTHEST = 1e30


class Reach(NamedTuple):
    """The sample size, if there is one, and how it was found."""

    n: float | None
    basis: Literal[
        "smallest n", "simulated", "interpolated", "extrapolated", "stalls", "not reached"
    ]


def reach(curve: Curve, value: float, extend: bool) -> Reach:
    """The n from which the curve is below `value` at every simulated size.

    It is interpolated in logs after the last size that is not below. With `extend`, a curve that
    ends above the value is continued along its fitted slope, if it is still clearly falling.
    """
    n, y = curve.n, curve.mean
    above = np.flatnonzero(~(y < value))  # a size with no value is not known to be below
    if not len(above):
        return Reach(float(n[0]), "smallest n")
    if (i := above[-1]) < len(n) - 1:
        if not (math.isfinite(y[i]) and y[i + 1] > 0):
            return Reach(float(n[i + 1]), "simulated")
        slope = _last_slope(n[: i + 2], y[: i + 2])
        return Reach(math.ceil(n[i] * (value / y[i]) ** (1 / slope)), "interpolated")

    if not np.all((y > 0) & (y < np.inf)):
        return Reach(None, "not reached")
    if curve.observed == "stalls":
        return Reach(None, "stalls")
    fit = curve.slope
    if extend and fit and fit.high < 0 and fit.slope < _FLATTEST:
        # Where the range of n is too short for a verdict, the fall must not be dying out.
        steady = curve.shortfall and _last_slope(n, y) < 0.75 * fit.slope
        log_n = math.log(n[-1]) + math.log(value / y[-1]) / fit.slope
        if (steady or curve.observed == "converges") and log_n < math.log(_FARTHEST):
            return Reach(math.exp(log_n), "extrapolated")
    return Reach(None, "not reached")


def _last_slope(n: Floats, y: Floats) -> float:
    return math.log(y[-1] / y[-2]) / math.log(n[-1] / n[-2])

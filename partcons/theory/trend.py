"""What a table of errors says about convergence, with no appeal to theory."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from partcons.arrays import Floats, Mask
from partcons.theory.verdict import Observed

_ROUNDING = 1e-14  # errors are differences of sums of order 1, so a mean below this is zero


class Slope(NamedTuple):
    """log(mean) ≈ intercept + slope·log(n) from n_from on, with a 95% interval for the slope."""

    slope: float
    low: float
    high: float
    intercept: float
    n_from: int


def _onwards(n: Floats, power: float) -> Mask:
    """The sizes from N^power on. Rounding to a whole n does not put a size out."""
    return n >= np.floor(n[-1] ** power)


def fit_slope(n: ArrayLike, mean: ArrayLike, se: ArrayLike) -> Slope | None:
    """The least-squares slope over the sizes from √N on, and at least the last three.

    The interval is the wider of those from the Monte Carlo errors and from the residuals, so it
    covers lack of fit. There is no slope for fewer than three sizes, or if a mean is zero.
    """
    from scipy.special import stdtrit

    table = np.array([n, mean, se], dtype=float)[:, np.argsort(np.asarray(n))]
    table = table[:, np.isfinite(table[1])]
    if table.shape[1] < 3:
        return None
    sizes, means, errors = table[:, -max(3, _onwards(table[0], 1 / 2).sum()) :]
    if means.min() <= 0:
        return None
    x, y = np.log(sizes), np.log(means)
    weights = (x - x.mean()) / np.sum((x - x.mean()) ** 2)
    slope = weights @ (y - y.mean())
    intercept = y.mean() - slope * x.mean()
    scatter = np.sum((y - intercept - slope * x) ** 2) / (len(x) - 2)
    half = np.fmax(
        1.96 * np.linalg.norm(weights * errors / means),
        stdtrit(len(x) - 2, 0.975) * np.sqrt(scatter * (weights @ weights)),
    )
    low, high = float(slope - half), float(slope + half)
    return Slope(float(slope), low, high, float(intercept), int(sizes[0]))


@dataclass(frozen=True)
class Curve:
    """The mean of a metric and its standard error, at increasing sizes n up to N."""

    n: Floats
    mean: Floats
    se: Floats

    @classmethod
    def of(cls, n: ArrayLike, values: ArrayLike) -> Self:
        """The curve of one value per replication. Undefined values are left out."""
        y = np.asarray(values, dtype=float)
        defined = np.isfinite(y)
        y = y[defined]
        sizes, size, runs = np.unique(
            np.asarray(n, dtype=float)[defined], return_inverse=True, return_counts=True
        )
        with np.errstate(all="ignore"):  # a single replication has no standard error
            mean = np.bincount(size, y) / runs
            se = np.sqrt(np.bincount(size, (y - mean[size]) ** 2) / (runs * (runs - 1)))
        return cls(sizes, np.where(np.abs(mean) < _ROUNDING, 0.0, mean), se)

    def at(self, power: float) -> tuple[float, float]:
        """The mean and its standard error at n = N^power, interpolated in logs."""
        x = np.log(self.n)
        logs = np.log(np.maximum(self.mean, 1e-300))
        where = power * x[-1]
        return float(np.exp(np.interp(where, x, logs))), float(np.interp(where, x, self.se))

    def _worst(self, power: float) -> tuple[float, float]:
        later = _onwards(self.n, power)
        return max(self.at(power), *zip(self.mean[later], self.se[later], strict=True))

    @property
    def shortfall(self) -> str | None:
        """What the table needs before a trend can be read from it, if anything."""
        if len(self.n) < 3 or _onwards(self.n, 1 / 2).sum() < 3:
            return "three sizes from the square root of the largest on"
        if self.n[0] > np.ceil(np.sqrt(self.n[-1])):
            return f"a size of {np.sqrt(self.n[-1]):.0f} or less, the square root of the largest"
        return "two replications or more" if np.isnan(self.se).any() else None

    @property
    def vanishes(self) -> bool:
        """Whether every run from N^(3/4) on is exactly zero."""
        return len(self.n) > 0 and not self.mean[_onwards(self.n, 3 / 4)].any()

    @property
    def observed(self) -> Observed:
        """The trend, from the worst means a, b and c from N^(1/2), N^(3/4) and N on.

        It converges if both steps fall by over 5% beyond two standard errors and the fall is not
        dying out: log(b/c) > 0.6·log(a/b). It stalls if every mean from N^(3/4) on, less two
        standard errors, exceeds a/1.1.
        """
        if self.shortfall:
            return "unclear"
        if self.vanishes:
            return "converges"
        (a, se_a), (b, se_b), (c, se_c) = map(self._worst, (1 / 2, 3 / 4, 1))
        falls = a - 2 * np.hypot(se_a, se_b) > 1.05 * b and b - 2 * np.hypot(se_b, se_c) > 1.05 * c
        late = self.mean[_onwards(self.n, 3 / 4)]
        # Interpolating b can make one sudden drop count as both steps.
        falls &= len(late) < 3 or late.max() > 1.05 * c
        if falls and np.log(b) - np.log(c) > 0.6 * (np.log(a) - np.log(b)):
            return "converges"
        return "stalls" if self.stays_above(a / 1.1) else "unclear"

    def stays_above(self, level: float) -> bool:
        """Whether every mean from N^(3/4) on, less two standard errors, exceeds `level`."""
        return bool(np.all((self.mean - 2 * self.se)[_onwards(self.n, 3 / 4)] > level))

    @property
    def fields(self) -> dict[str, Any]:
        """The fields of a `Verdict` that come from the data alone."""
        fields: dict[str, Any] = {"observed": self.observed}
        if fit := fit_slope(self.n, self.mean, self.se):
            fields.update(slope=fit.slope, slope_low=fit.low, slope_high=fit.high)
            fields.update(slope_from=fit.n_from)
        return fields

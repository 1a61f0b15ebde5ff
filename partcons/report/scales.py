"""From data to a place along an axis, with a place for zero on a logarithmic one."""

import math
from dataclasses import dataclass

import numpy as np
from matplotlib.ticker import MaxNLocator

from partcons.arrays import Floats
from partcons.report.numbers import power, short

ZERO = 0.05  # where 0 lies on a logarithmic axis
BREAK = (0.1, 0.125)  # the gap in the axis above it
_MARGIN = 0.05


@dataclass(frozen=True)
class Scale:
    """Maps `lo`…`hi` (their logarithms, if `log`) onto 0…1, or onto the part above the break."""

    lo: float
    hi: float
    log: bool
    zero: bool = False

    @classmethod
    def covering(cls, values: Floats, wanted: Floats, least: float = 0.3) -> "Scale":
        """A scale for all `values`, and for those of `wanted` that would not squash them.

        It is logarithmic unless a value is negative, and then spans `least` decades or more,
        so that the noise of a flat curve is not blown up into a trend.
        """
        values, wanted = values[np.isfinite(values)], wanted[np.isfinite(wanted)]
        positive = values[values > 0]
        log = len(positive) > 0 and values.min() >= 0
        if log:
            near = np.clip(wanted[wanted > 0], positive.min() / 10, positive.max() * 100)
            shown = np.log10(np.r_[positive, near])
        else:
            shown = np.r_[values, wanted, 0]
        lo, hi = shown.min(), shown.max()
        span = max(hi - lo, least) if log else hi - lo or 1
        half = span * (0.5 + _MARGIN)
        return cls((lo + hi) / 2 - half, (lo + hi) / 2 + half, log, log and values.min() == 0)

    def __call__(self, values: Floats) -> Floats:
        """The place of each value: 0 and 1 are the ends of the axis."""
        with np.errstate(divide="ignore", invalid="ignore"):
            place = ((np.log10(values) if self.log else values) - self.lo) / (self.hi - self.lo)
        if self.zero:
            above = BREAK[1] + np.maximum(place, 0) * (1 - BREAK[1])
            return np.where(values <= 0, ZERO, above)
        return np.where(values <= 0, -1, place) if self.log else place

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """The places and labels of up to about `most` round values."""
        values, labels = self._round_values(most)
        ticks = list(zip(self(np.array(values, dtype=float)).tolist(), labels, strict=True))
        return [(ZERO, "0"), *ticks] if self.zero else ticks

    def _round_values(self, most: int) -> tuple[list[float], list[str]]:
        decades = range(math.ceil(self.lo), math.floor(self.hi) + 1) if self.log else range(0)
        if len(decades) > 2 or (len(decades) == 2 and 3 * (self.hi - self.lo) > most):
            every = -(-len(decades) // most)
            kept = [k for k in decades if k % every == 0]
            kept = kept if len(kept) > 1 else [decades[0], decades[-1]]
            return [10.0**k for k in kept], [{0: "1", 1: "10"}.get(k) or power(k) for k in kept]
        lo, hi = (10**self.lo, 10**self.hi) if self.log else (self.lo, self.hi)
        values = []
        if self.log:
            near = range(math.floor(self.lo), math.floor(self.hi) + 1)
            values = [m * 10.0**k for k in near for m in (1, 2, 5) if lo <= m * 10.0**k <= hi]
        if len(values) < 2:
            even = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(lo, hi)
            values = [value for value in even if lo <= value <= hi]
        values = values[:: -(-len(values) // most)]
        return values, [short(value) for value in values]

"""Randomised quasi-Monte Carlo points: independent digital shifts of a Sobol' sequence."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from partcons.arrays import Approx, Floats

SHIFTS = 16
_FIRST_ROUND = 1 << 9  # points to a shift
_LARGEST_ROUND = 1 << 15
_MOST = 1 << 19
# Above Student's 2.13 for 95%, to allow for stopping when the error happens to look small.
_COVERAGE_FACTOR = 2.5


@lru_cache(maxsize=32)
def _sobol(d: int, start: int, stop: int) -> Any:
    from scipy.stats import qmc

    engine = qmc.Sobol(d, bits=32, rng=np.random.default_rng(d))
    if start:
        engine.fast_forward(start)
    return np.asfortranarray(engine.random(stop - start) * 2.0**32).astype(np.uint32)


class FromHistogram:
    """As much of a distribution as `rounds` needs, for a density estimate on boxes."""

    def __init__(self, estimate: Any) -> None:
        self.dim, self.latent = estimate.d, estimate.d + 1
        self._lo, self._hi = estimate.partition.clipped(estimate.box)
        self._shares = np.cumsum(estimate.weights)

    def transform(self, u: Floats) -> Floats:
        cell = np.searchsorted(self._shares, u[:, 0] * self._shares[-1])
        return self._lo[cell] + (self._hi[cell] - self._lo[cell]) * u[:, 1:]


def rounds(law: Any, rng: np.random.Generator) -> Iterator[Iterator[Floats]]:
    """Ever more points of X. Each round yields one array for each of the independent shifts."""
    shifts = rng.integers(2**32, size=(SHIFTS, law.latent), dtype=np.uint32)

    def points(start: int, stop: int, shift: Any) -> Floats:
        if not law.latent:
            return law.sample(stop - start, rng)
        u = (_sobol(law.latent, start, stop) ^ shift) + 0.5
        return law.transform(u * 2.0**-32)

    start, stop = 0, _FIRST_ROUND
    while stop <= _MOST // (1 + law.dim // 32):
        yield (points(start, stop, shift) for shift in shifts)
        start, stop = stop, stop + min(stop, _LARGEST_ROUND)


def combined(sums: Floats, points: int, bound: float = 1.0) -> Approx:
    """The mean and a 95% bound on its error, from each shift's sum over so many points.

    An integrand up to `bound` may hide where no point fell, hence the rule of three.
    """
    spread = _COVERAGE_FACTOR * sums.std(ddof=1) / np.sqrt(SHIFTS)
    return Approx(float(sums.mean() / points), float(spread + 3 * bound / SHIFTS) / points)


def settled(value: float, error: float) -> bool:
    """Whether the error is under 1% of the value, or under 2e-6 for a value too small for that."""
    return error <= max(0.0099 * value, 2e-6)

"""Randomised quasi-Monte Carlo points: independent digital shifts of a Sobol' sequence."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from typing import Any

import numpy as np

from partcons.arrays import Approx, Floats

SHIFTS = 16
_FIRST_ROUND = 1 << 9  # points to a shift
_LARGEST_ROUND = 1 << 15
_MOST = 1 << 19
# Above Student's 2.13 for 95%, to allow for stopping when the error happens to look small.
_COVERAGE_FACTOR = 2.5
GOAL = 0.0099  # for the error, as a share of the value


@lru_cache(maxsize=64)
def _sobol(d: int, start: int, count: int) -> Any:
    from scipy.stats import qmc

    engine = qmc.Sobol(d, bits=32, rng=np.random.default_rng(d))
    if start:
        engine.fast_forward(start)
    return np.asfortranarray(engine.random(count) * 2.0**32).astype(np.uint32)


def _leap(d: int, start: int) -> Any:
    """What turns the first points into those from `start` on; bits are linear in the index."""
    bits = (1 << j for j in range(start.bit_length()) if start >> j & 1)
    return reduce(np.bitwise_xor, (_sobol(d, bit, 1) ^ _sobol(d, 0, 1) for bit in bits), 0)


class FromHistogram:
    """As much of a distribution as `rounds` needs, for a density estimate on boxes."""

    def __init__(self, estimate: Any) -> None:
        self.dim, self.latent = estimate.d, estimate.d + 1
        self._lo, self._hi = estimate.partition.clipped(estimate.box)
        self._shares = np.cumsum(estimate.weights)

    def transform(self, u: Floats) -> Floats:
        cell = np.searchsorted(self._shares, u[:, 0] * self._shares[-1])
        return self._lo[cell] + (self._hi[cell] - self._lo[cell]) * u[:, 1:]


def most_points(d: int) -> int:
    """How many points `rounds` gives a shift for each unit of effort."""
    return _MOST // (1 + d // 32)


def rounds(law: Any, rng: np.random.Generator, effort: int = 1) -> Iterator[Iterator[Floats]]:
    """Ever more points of X. Each round yields one array for each of the independent shifts."""
    shifts = rng.integers(2**32, size=(SHIFTS, law.latent), dtype=np.uint32)

    def points(start: int, count: int) -> Iterator[Floats]:
        if not law.latent:
            return (law.sample(count, rng) for _ in shifts)
        first, leaps = _sobol(law.latent, 0, count), shifts ^ _leap(law.latent, start)
        return (law.transform(((first ^ leap) + 0.5) * 2.0**-32) for leap in leaps)

    start, stop = 0, _FIRST_ROUND
    while stop <= effort * most_points(law.dim):
        yield points(start, stop - start)
        start, stop = stop, stop + min(stop, _LARGEST_ROUND)


def combined(sums: Floats, points: int, bound: float = 1.0) -> Approx:
    """The mean and a 95% bound on its error, from each shift's sum over so many points.

    An integrand up to `bound` may hide where no point fell, hence the rule of three.
    """
    spread = _COVERAGE_FACTOR * sums.std(ddof=1) / np.sqrt(SHIFTS)
    return Approx(float(sums.mean() / points), float(spread + 3 * bound / SHIFTS) / points)


def settled(value: float, error: float) -> bool:
    """Whether the error is under 1% of the value, or under 2e-6 for a value too small for that."""
    return error <= max(GOAL * value, 2e-6)

"""The mean of a bounded function of X, as accurately as the distribution allows."""

from collections.abc import Callable, Iterable

import numpy as np

from partcons.arrays import Approx, Floats
from partcons.distributions.base import Distribution
from partcons.integration.qmc import SHIFTS, combined, rounds
from partcons.numerics.quadrature import Antiderivative
from partcons.seeds import stream

# Where a function on (0, 1) is first examined: evenly, and closing in on both ends.
_PARTS = 4096
_TAIL = 2.0 ** -np.arange(13, 53)
UNIT_NODES = np.unique(np.r_[np.linspace(0, 1, _PARTS + 1), _TAIL, 1 - _TAIL])


def inside_unit(u: Floats) -> Floats:
    """Probabilities moved off 0 and 1, where quantiles are infinite."""
    return np.clip(u, 2.0**-54, 1 - 2.0**-53)


def hard_nodes(integrals: Iterable[Antiderivative]) -> Floats:
    """The nodes on [0, 1] that quadrature had to add, which close in on jumps and kinks."""
    return np.concatenate([[], *(np.setdiff1d(each.nodes, UNIT_NODES) for each in integrals)])


def coarse_nodes(integrals: Iterable[Antiderivative]) -> Floats:
    """A few nodes on [0, 1] that enclose each spot where one of the integrands was hard."""
    parts = np.floor(hard_nodes(integrals) * _PARTS)
    return np.unique(np.r_[np.linspace(0, 1, 33), parts / _PARTS, (parts + 1) / _PARTS])


def expectation(law: Distribution, function: Callable[[Floats], Floats], effort: int = 1) -> Approx:
    """E function(X): by quadrature on the line, else by quasi-Monte Carlo with so much `effort`."""
    if all(part.latent == 1 for _, part in law.strata):
        parts = [weight * np.array(_by_quadrature(part, function)) for weight, part in law.strata]
        return Approx(*np.sum(parts, axis=0).tolist())
    sums, points = np.zeros(SHIFTS), 0
    for shifts in rounds(law, stream("expectation"), effort):
        values = [function(x) for x in shifts]
        sums, points = sums + np.sum(values, axis=1), points + len(values[0])
        if points * law.dim >= effort << 19:
            break
    return combined(sums, points)


def _by_quadrature(law: Distribution, function: Callable[[Floats], Floats]) -> Approx:
    integral = Antiderivative(
        lambda u: function(law.transform(inside_unit(u)[:, None])), UNIT_NODES
    )
    return Approx(integral.total, integral.error)

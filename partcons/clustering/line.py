"""The exact k-means optimum on the line, in O(n) memory and O(n log n) time a pass.

Optimal clusters are intervals, and the least distortion is convex in their number. So the best k
clusters also minimise distortion + λ × clusters for some λ, which a dynamic programme does without
a table of n × k entries (Aggarwal, Schieber and Tokuyama). A few passes find λ.
"""

from typing import NamedTuple

import numpy as np

from partcons.arrays import Floats, Ints
from partcons.clustering.kernels import penalised_bounds


class _Clusters(NamedTuple):
    bounds: Ints  # where each starts among the sorted values, and then their number
    centres: Floats
    cost: float

    @classmethod
    def of(cls, values: Floats, weights: Floats, bounds: Ints) -> "_Clusters":
        starts, sizes = bounds[:-1], np.diff(bounds)
        z = values - np.repeat(values[starts], sizes)
        means = np.add.reduceat(weights * z, starts) / np.add.reduceat(weights, starts)
        z -= np.repeat(means, sizes)
        return cls(bounds, values[starts] + means, float(np.einsum("i,i,i", weights, z, z)))

    @property
    def k(self) -> int:
        return len(self.centres)


def optimal_centres(x: Floats, k: int) -> Floats:
    """The k increasing centres of least distortion; the distinct values if there are no more."""
    values, counts = np.unique(x, return_counts=True)
    if len(values) <= k:
        return values
    weights = counts.astype(float)
    few = _Clusters.of(values, weights, np.array([0, len(values)]))
    many = _Clusters(np.arange(len(values) + 1), values, 0.0)
    # Distortion tends to fall like k^-2, and so its slope λ like k^-3. Where that guess finds
    # nothing new, the slope of the chord from `few` to `many` does, if there is anything to find.
    guess: float | None = 2 * few.cost / k**3
    while few.k < k < many.k:
        penalty = guess or max(few.cost - many.cost, 0.0) / (many.k - few.k)
        found = _Clusters.of(values, weights, penalised_bounds(values, weights, penalty))
        if few.k < found.k < many.k:
            few, many = (found, many) if found.k <= k else (few, found)
            guess = penalty * (found.k / k) ** 3
        elif guess:
            guess = None
        else:
            return _Clusters.of(values, weights, _spliced(few.bounds, many.bounds, k)).centres
    return few.centres


def _spliced(few: Ints, many: Ints, k: int) -> Ints:
    """k clusters from two optima for the same λ, which by the Monge property are optimal too.

    They follow `many` up to one of its clusters that lies inside a cluster of `few`, then `few`.
    """
    extra = k - (len(few) - 1)
    joint = int(np.argmax(many[extra + 1 : k + 1] <= few[1:])) + 1
    return np.r_[many[: joint + extra], few[joint:]]

"""Sample paths: replication r of a distribution is one endless sequence of points."""

import numpy as np

from partcons.distributions.base import Distribution
from partcons.errors import InputError
from partcons.seeds import stream
from partcons.sources.points import Points

# Block sizes depend on position alone, so a sample is a prefix of every larger one.
_FIRST_BLOCK = 1 << 10
_LARGEST_BLOCK = 1 << 16


def realise(distribution: Distribution, seed: int, replication: int) -> Distribution:
    """The law that this replication is drawn from."""
    if not distribution.random:
        return distribution
    return distribution.realised(stream("law", seed, distribution.identity, replication))


def draw_points(
    law: Distribution, n: int, seed: int, replication: int, afresh: bool = False
) -> Points:
    """The first n points of a replication; with `afresh`, n points that no other size shares."""
    x = np.empty((n, law.dim))
    y = np.empty(n, np.int64) if law.n_classes else None
    start = 0
    while start < n:
        size = min(16 * start or _FIRST_BLOCK, _LARGEST_BLOCK)
        rng = stream("points", seed, law.identity, replication, start, n if afresh else 0)
        if y is None:
            block = law.sample(size, rng)
        else:
            block, labels = law.labelled_sample(size, rng)
            if labels.min() < 0 or labels.max() >= law.n_classes:
                raise InputError(f"{law.name} drew a label outside 0 to {law.n_classes - 1}.")
            y[start : start + size] = labels[: n - start]
        if np.shape(block) != (size, law.dim):
            raise InputError(f"{law.name} drew shape {np.shape(block)}, not ({size}, {law.dim}).")
        if not np.isfinite(block[: n - start]).all():
            raise InputError(f"{law.title} drew a point beyond the range of floating point.")
        x[start : start + size] = block[: n - start]
        start += size
    return Points(x, y, law.n_classes)

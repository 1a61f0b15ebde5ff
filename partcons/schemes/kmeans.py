"""The k-means partition (Lugosi and Nobel, section 6.4)."""

from typing import Annotated

import numpy as np
from pydantic import Field

from partcons.errors import InputError
from partcons.parameters import Count, Integer
from partcons.partitions.polytopes import check_dimension
from partcons.partitions.voronoi import Voronoi
from partcons.schemes.base import Complexity, Cost, Scheme, Setting
from partcons.sources.base import Tally
from partcons.sources.points import Points

MAX_CENTRES = 20_000  # for d >= 2, where the starts cost k²·d·log k
_SCALE = 1e100  # squared distances must neither overflow nor vanish


class KMeans(Scheme):
    """The cells of k nearest centres: optimal for d = 1, else the best of `restarts` Lloyd runs."""

    name = "kmeans"

    k: Count = Count("n^(1/3)")
    restarts: Annotated[Integer, Field(ge=1, le=10_000)] = 1

    def centres(self, n: int, d: int) -> int:
        """How many centres are sought: more than n would be of no use."""
        return min(self.k(n, d), n)

    def partition(self, data: Points, rng: np.random.Generator) -> Voronoi | Tally:
        from partcons.clustering.line import optimal_centres
        from partcons.clustering.lloyd import best_of_runs

        size = max(data.x.max(), -data.x.min())
        if size and not 1 / _SCALE <= size <= _SCALE:
            raise InputError(
                f"the largest coordinate has size {size:.3g}, but kmeans squares distances and "
                f"needs one from {1 / _SCALE:g} to {_SCALE:g}. Rescale the data."
            )
        k = self.centres(data.n, data.d)
        if data.d == 1:
            return Voronoi(optimal_centres(data.x[:, 0], k))
        centres, cell = best_of_runs(data.x, k, self.restarts, rng)
        return Tally(Voronoi(centres), data.counts(cell, len(centres)))

    def check(self, setting: Setting) -> None:
        if not setting.n_classes:
            check_dimension(setting.d)
        if setting.d > 1 and (k := self.centres(setting.n, setting.d)) > MAX_CENTRES:
            raise InputError(
                f"kmeans takes at most {MAX_CENTRES} centres for d >= 2, not {k} at "
                f"n = {setting.n}. Use a smaller k, or set max_n.",
                ("k",),
            )

    def complexity(self, d: int) -> Complexity:
        # Each pair of centres gives a hyperplane, which splits n points in at most n^d ways.
        return Complexity("k", "k^2*d*log(n)")

    def cost(self, setting: Setting) -> Cost:
        per_point = 110.0 if setting.d == 1 else 60.0
        return Cost(self.centres(setting.n, setting.d), bytes=per_point * setting.n)

"""Schemes that break one hypothesis each, on the unit cube. The configs load them as plug-ins."""

import numpy as np

import partcons
from partcons import Boxes, Complexity, Count, Intervals, Points, Scheme, Unions, Voronoi
from partcons.clustering.lloyd import lloyd


class Hugging(Scheme):
    """Breaks (b): each bin of a good grid is split into slivers round its points, and the rest."""

    bins: Count = Count("n^(1/3)")

    def partition(self, data: Points, rng: np.random.Generator) -> Unions:
        bins, x = self.bins(data.n, 1), np.sort(data.x[:, 0])
        radius = 1e-4 / data.n
        cuts = np.unique(np.r_[x - radius, x + radius, np.arange(1, bins) / bins])
        middles = np.r_[0, (cuts[:-1] + cuts[1:]) / 2, 1]
        hugs = np.searchsorted(x, middles + radius) > np.searchsorted(x, middles - radius)
        cell = 2 * np.clip(np.floor(middles * bins), 0, bins - 1) + hugs
        return Unions(Intervals(cuts), np.unique(cell, return_inverse=True)[1])

    def check(self, setting: partcons.Setting) -> None:
        if setting.d != 1:
            raise partcons.Unsuitable("Hugging needs d = 1.")

    def complexity(self, d: int) -> Complexity:
        # The slivers can pick out any subset of n points.
        return Complexity("2*bins", "n", sharp_cells=True, sharp_growth=True)


class OneAxis(Scheme):
    """Breaks (c): equal slabs across the first axis, which never shrink along the others."""

    bins: Count = Count("n^(1/3)")

    def partition(self, data: Points, rng: np.random.Generator) -> Boxes:
        edges = np.linspace(0, 1, self.bins(data.n, data.d) + 1)
        lo, hi = np.zeros((len(edges) - 1, data.d)), np.ones((len(edges) - 1, data.d))
        lo[:, 0], hi[:, 0] = edges[:-1], edges[1:]
        return Boxes(lo, hi)

    @property
    def follows_data(self) -> bool:
        return False

    def complexity(self, d: int) -> Complexity:
        return Complexity("bins", "1", sharp_cells=True)


class StuckLloyd(Scheme):
    """Breaks the optimality of Theorem 6: Lloyd's iteration on the line, from a bad start.

    One centre starts at the largest point, and the others among the lowest quarter.
    """

    k: Count = Count("n^(1/3)")

    def partition(self, data: Points, rng: np.random.Generator) -> Voronoi:
        shares = np.r_[np.linspace(0, 1 / 4, self.k(data.n, 1) - 1), 1]
        return Voronoi(lloyd(data.x, np.quantile(data.x, shares, axis=0)))

    def complexity(self, d: int) -> Complexity:
        return Complexity("k", "k*log(n)")

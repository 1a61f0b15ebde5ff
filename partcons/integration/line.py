"""Exact L1 and Hellinger distances on the line."""

from functools import cached_property
from typing import Any

import numpy as np

from partcons.arrays import Approx, Floats
from partcons.distributions.base import Distribution
from partcons.estimates import Estimate
from partcons.integration.boxes import OverBoxes
from partcons.seeds import Identity


class OnLine(OverBoxes):
    """Splits each cell where the density crosses its height, and then uses the CDF."""

    def __init__(self, estimate: Any, law: Distribution, identity: Identity) -> None:
        super().__init__(estimate, law, identity)
        assert law.marginals is not None
        self.line = law.marginals[0]
        self.a, self.b = (ends[:, 0] for ends in self.boxes.clipped(estimate.box))
        self.Fa, self.Fb = self.line.cdf_between(self.a, self.b)

    @classmethod
    def applies(cls, estimate: Estimate, law: Distribution) -> bool:
        boxed = estimate.partition.as_boxes() is not None
        return boxed and law.dim == 1 and not law.n_classes and law.marginals is not None

    @cached_property
    def covered(self) -> Floats:
        return self.by_cell(np.maximum(self.Fb - self.Fa, 0))

    def _areas(self, weights: Floats) -> tuple[Floats, Any, Any]:
        """The positive integrals of a step function over its intervals, and where they belong."""
        if self.cell_of_box is not None:
            density = self.estimate.heights_for(weights)[self.cell_of_box]
            weights = density * np.where(density > 0, self.b - self.a, 0)
        where = np.nonzero(weights > 0)
        return weights[where], where, np.zeros(weights.shape)

    def _total(self, per_box: Floats) -> Floats:
        return self.estimate.total(self.by_cell(per_box))

    def l1(self, weights: Floats) -> Approx:
        """∫|g − f| = 2∫(g − f)+ + 1 − ∫g, so only the cells where g is positive matter."""
        area, where, terms = self._areas(weights)
        i, profile = where[-1], self.line.profile
        terms[where] = (
            2 * profile.shortfall(self.a[i], self.b[i], self.Fa[i], self.Fb[i], area, 1e-10) - area
        )
        return Approx(np.clip(1 + self._total(terms), 0, None), self.error + 1e-9)

    def stored_approximation(self) -> Floats:
        return self.l1(self.averages).value - self.unstored

    def squared_hellinger(self) -> Floats:
        """1 + ∫fn − 2·Σ √fn(A)·∫_A √f."""
        area, where, terms = self._areas(self.estimate.weights)
        a, b, root = self.a[where[-1]], self.b[where[-1]], self.line.root_integral
        terms[where] = area - 2 * np.sqrt(area) * root.between(a, b) / np.sqrt(b - a)
        return 1 + self._total(terms)

    def unresolved(self) -> Floats | float:
        """Twice the mass within one float of a cut: points there may lie on its wrong side."""
        if self.line.profile.grain < 1e-15:
            return 0.0
        grains = [
            np.subtract(*self.line.cdf_between(*np.nextafter(x, [[-np.inf], [np.inf]]))[::-1])
            for x in (self.a, self.b)
        ]
        return self._total(np.where(np.isfinite(self.b - self.a), grains[0] + grains[1], 0))

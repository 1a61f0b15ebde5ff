"""Exact distances to a uniform density, for any cells whose volumes are known."""

from functools import cached_property

import numpy as np

from partcons.arrays import Approx, Floats
from partcons.distributions.base import Distribution
from partcons.estimates import Estimate
from partcons.integration.boxes import FromMasses


class Flat(FromMasses):
    """f is the constant c on a box, so every integral is a sum of volumes."""

    @classmethod
    def applies(cls, estimate: Estimate, law: Distribution) -> bool:
        return not law.n_classes and law.level is not None

    @cached_property
    def masses(self) -> Floats:
        return self.law.level * self.partition.volumes(self.law.support)[:, None]

    @cached_property
    def covered(self) -> Floats:
        return self.law.level * self.partition.volumes(self.estimate.box.within(self.law.support))

    def _ratio(self, weights: Floats) -> Floats:
        return self.estimate.heights_for(weights) / self.law.level

    def l1(self, weights: Floats) -> Approx:
        """1 + ∫g − 2∫min(f, g)."""
        terms = weights - 2 * self.covered * np.minimum(self._ratio(weights), 1)
        return Approx(np.clip(1 + self.estimate.total(terms), 0, None), 1e-10)

    def stored_approximation(self) -> Floats:
        return self.l1(self.averages).value - self.unstored

    def squared_hellinger(self) -> Floats:
        weights = self.estimate.weights
        return 1 + self.estimate.total(weights - 2 * self.covered * np.sqrt(self._ratio(weights)))

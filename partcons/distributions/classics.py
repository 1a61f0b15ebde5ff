"""Classic two-class problems with equal priors."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import chndtr, ndtr

from partcons.arrays import Approx
from partcons.distributions.base import Dimension
from partcons.distributions.classes import ClassMixture
from partcons.distributions.mixture import Mixture
from partcons.distributions.multivariate_normal import MultivariateNormal


class Ripley(ClassMixture):
    """Ripley's synthetic problem: two normal clusters to a class in the plane. L* = 0.0893."""

    name = "ripley"

    @cached_property
    def parts(self) -> Sequence[tuple[float, Any]]:
        return [
            (0.5, Mixture(components=[MultivariateNormal(mean=mean, cov=0.03) for mean in means]))
            for means in ([(-0.7, 0.3), (0.3, 0.3)], [(-0.3, 0.7), (0.4, 0.7)])
        ]


class Twonorm(ClassMixture):
    """Breiman's N(−a, I) against N(a, I), with a = 2/√d on each axis. L* = Φ(−2)."""

    name = "twonorm"

    d: Dimension = 20

    @cached_property
    def parts(self) -> Sequence[tuple[float, Any]]:
        return [(0.5, MultivariateNormal(mean=[a / self.d**0.5] * self.d)) for a in (-2, 2)]

    @cached_property
    def bayes_risk(self) -> Approx:
        return Approx(float(ndtr(-2)), 1e-15)


class Ringnorm(ClassMixture):
    """Breiman's N(0, 4I) against N(a, I), with a = 2/√d on each axis. L* = 0.0124 for d = 20."""

    name = "ringnorm"

    d: Dimension = 20

    @cached_property
    def parts(self) -> Sequence[tuple[float, Any]]:
        wide = MultivariateNormal(mean=[0] * self.d, cov=4)
        return [(0.5, wide), (0.5, MultivariateNormal(mean=[2 / self.d**0.5] * self.d))]

    @cached_property
    def bayes_risk(self) -> Approx:
        """Class 1 wins in a ball about 4a/3, whose masses are non-central chi-squared."""
        squared_radius = 8 / 3 * (self.d * np.log(2) - 2) + 64 / 9
        wide_inside = chndtr(squared_radius / 4, self.d, 16 / 9)
        narrow_outside = 1 - chndtr(squared_radius, self.d, 4 / 9)
        return Approx(float(wide_inside + narrow_outside) / 2, 1e-12)

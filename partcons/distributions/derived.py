"""Distributions that take the law of X from another one."""

from abc import abstractmethod

import numpy as np

from partcons.arrays import Floats, Ints
from partcons.distributions.base import Distribution
from partcons.distributions.univariate import Univariate
from partcons.errors import InputError
from partcons.parameters import Function
from partcons.partitions.base import Box
from partcons.seeds import stream


class Derived(Distribution):
    """Everything about X alone comes from `x_law`. A labelled subclass adds the posterior."""

    @property
    @abstractmethod
    def x_law(self) -> Distribution:
        """The law of X."""

    @property
    def dim(self) -> int:
        return self.x_law.dim

    def sample(self, n: int, rng: np.random.Generator) -> Floats:
        return self.x_law.sample(n, rng)

    def density(self, x: Floats) -> Floats:
        return self.x_law.density(x)

    @property
    def support(self) -> Box:
        return self.x_law.support

    @property
    def bounded_support(self) -> bool | None:
        return self.x_law.bounded_support

    @property
    def bounded_density(self) -> bool | None:
        return self.x_law.bounded_density

    @property
    def has_density(self) -> bool | None:
        return self.x_law.has_density

    @property
    def marginals(self) -> list[Univariate] | None:
        return self.x_law.marginals

    @property
    def strata(self) -> list[tuple[float, Distribution]]:
        return self.x_law.strata

    @property
    def latent(self) -> int:
        return self.x_law.latent

    def transform(self, u: Floats) -> Floats:
        return self.x_law.transform(u)


class TwoClasses(Derived):
    """Labels 0 and 1, with P(Y = 1 | X = x) given by `eta_at`."""

    @abstractmethod
    def eta_at(self, x: Floats) -> Floats:
        """P(Y = 1 | X = x) for each row of `x`."""

    @abstractmethod
    def ones_in(self, lo: Floats, hi: Floats, masses: Floats) -> Floats:
        """P(X in (lo, hi], Y = 1) for boxes with the given `masses`."""

    @property
    def column_nodes(self) -> Floats | None:
        """Values of x1 between which `ones_below` is tame; None if that is not available."""
        return None

    def ones_below(self, x1: Floats, x2: Floats) -> Floats:
        """For X uniform on the unit square, the integral of eta(x1, t) over t from 0 to x2."""
        raise NotImplementedError

    @property
    def n_classes(self) -> int:
        return 2

    def posterior(self, x: Floats) -> Floats:
        eta = self.eta_at(x)
        return np.stack([1 - eta, eta]).T

    def checked(self, key: str, formula: Function, x: Floats, low: float, high: float) -> Floats:
        """The parameter `key` at the rows of `x`, if it always lies from `low` to `high`."""
        values = formula(x, self.dim)
        if len(x) and not (values.min() >= low - 1e-12 and values.max() <= high + 1e-12):
            row = np.argmin((values >= low - 1e-12) & (values <= high + 1e-12))
            where = ", ".join(f"x{axis + 1} = {x[row, axis]:.4g}" for axis in formula.axes)
            cause = "undefined" if np.isnan(values[row]) else f"{values[row]:.6g}, outside [0, 1],"
            message = f"'{formula}' is {cause} at {where or 'every point'}. Change the formula."
            raise InputError(message, (key,))
        return values

    def probe_points(self) -> Floats:
        """Points all over the support of X, out to its corners, at which to check a formula."""
        rng = stream("probe")
        if not self.latent:
            return self.sample(1 << 14, rng)
        u = rng.random((1 << 14, self.latent))
        u[::2] = np.where(
            rng.random(u[::2].shape) < 0.5, u[::2], 1e-9 + (1 - 2e-9) * (u[::2] > 0.5)
        )
        return self.transform(u)

    def labels_at(self, x: Floats, u: Floats) -> Ints:
        return (u < self.eta_at(x)).view(np.int8)

    def box_masses(self, lo: Floats, hi: Floats) -> Floats:
        masses = self.x_law.box_masses(lo, hi)[:, 0]
        ones = np.clip(self.ones_in(lo, hi, masses), 0, masses)
        return np.column_stack([masses - ones, ones])

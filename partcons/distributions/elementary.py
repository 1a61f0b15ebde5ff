"""The normal and uniform densities, which are too common to pay for importing scipy.stats."""

from functools import cached_property
from typing import Self

import numpy as np
from pydantic import model_validator
from scipy.special import ndtr, ndtri

from partcons.arrays import Floats
from partcons.distributions.univariate import Univariate
from partcons.errors import InputError
from partcons.parameters import Quantity


class LocationScale(Univariate):
    """The law of loc + scale·Z."""

    loc: Quantity = Quantity(0)
    scale: Quantity = Quantity(1)

    @model_validator(mode="after")
    def _check_scale(self) -> Self:
        if not self.uses_n and self.stretch <= 0:
            raise InputError(f"the scale must be positive, not {self.scale}.", ("scale",))
        return self

    @cached_property
    def shift(self) -> float:
        return self.loc(1, 1)

    @cached_property
    def stretch(self) -> float:
        return self.scale(1, 1)

    @cached_property
    def quartiles(self) -> Floats:
        return self.ppf(np.array([0.25, 0.5, 0.75]))


class Normal(LocationScale):
    """The normal density with mean `loc` and standard deviation `scale`."""

    name = "norm"

    def pdf(self, x: Floats) -> Floats:
        return np.exp(self._exponent(x)) * (1 / (self.stretch * np.sqrt(2 * np.pi)))

    def log_density(self, x: Floats) -> Floats:
        return self._exponent(x[:, 0]) - np.log(self.stretch * np.sqrt(2 * np.pi))

    def _exponent(self, x: Floats) -> Floats:
        z = (x - self.shift) * (np.sqrt(0.5) / self.stretch)
        with np.errstate(over="ignore"):
            return -(z * z)

    def cdf(self, x: Floats) -> Floats:
        return ndtr((x - self.shift) / self.stretch)

    def sf(self, x: Floats) -> Floats:
        return ndtr((self.shift - x) / self.stretch)

    def ppf(self, p: Floats) -> Floats:
        return self.shift + self.stretch * ndtri(p)

    def isf(self, p: Floats) -> Floats:
        return self.shift - self.stretch * ndtri(p)

    def transform(self, u: Floats) -> Floats:
        return self.ppf(u)

    def sample(self, n: int, rng: np.random.Generator) -> Floats:
        return self.shift + self.stretch * rng.standard_normal((n, 1))

    @property
    def bounded_support(self) -> bool:
        return False

    @property
    def bounded_density(self) -> bool:
        return True

    @property
    def mass_error(self) -> float:
        return 0.0


class Uniform(LocationScale):
    """The uniform density from `loc` to `loc` + `scale`."""

    name = "uniform"

    @property
    def ends(self) -> tuple[float, float]:
        return self.shift, self.shift + self.stretch

    def pdf(self, x: Floats) -> Floats:
        return ((x >= self.shift) & (x <= self.shift + self.stretch)) / self.stretch

    def cdf(self, x: Floats) -> Floats:
        return np.clip((x - self.shift) / self.stretch, 0, 1)

    def ppf(self, p: Floats) -> Floats:
        return self.shift + self.stretch * p

    def isf(self, p: Floats) -> Floats:
        return self.shift + self.stretch * (1 - p)

    def transform(self, u: Floats) -> Floats:
        return self.ppf(u)

    def sample(self, n: int, rng: np.random.Generator) -> Floats:
        return self.ppf(rng.random((n, 1)))

    @property
    def level(self) -> float:
        return 1 / self.stretch

    @property
    def bounded_density(self) -> bool:
        return True

    @property
    def mass_error(self) -> float:
        return 0.0

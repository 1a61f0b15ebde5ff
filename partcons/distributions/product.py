"""Independent coordinates."""

from functools import cached_property, reduce
from math import prod
from typing import Any, Self

import numpy as np
from pydantic import model_validator

from partcons.arrays import Floats, offsets
from partcons.distributions.base import MAX_DIMENSION, Dimension, Distribution, Part, all_of
from partcons.distributions.elementary import Uniform
from partcons.distributions.mixture import Parts
from partcons.distributions.univariate import Univariate
from partcons.errors import InputError
from partcons.partitions.base import Box


class Product(Distribution):
    """Independent `components`, or `d` independent copies of one `component`."""

    name = "product"

    components: Parts | None = None
    component: Part | None = None
    d: Dimension | None = None

    @model_validator(mode="after")
    def _check_choice(self) -> Self:
        listed, repeated = self.components is not None, self.component is not None
        if listed == repeated or (repeated and self.d is None):
            raise InputError("give either `components`, or both `component` and `d`.")
        if listed and self.d not in (None, self.dim):
            raise InputError(f"the components make {self.dim} dimensions. Remove `d`.", ("d",))
        if self.dim > MAX_DIMENSION:
            raise InputError(f"this has {self.dim} dimensions. The limit is {MAX_DIMENSION}.")
        return self

    @cached_property
    def factors(self) -> list[Any]:
        """The components, in whose formulas `d` is the dimension of the whole."""
        parts: Any = self.components or [self.component]
        copies = 1 if self.components else self.d or 0
        d = copies * sum(part.dim for part in parts)
        return [part.given("d", d) for part in parts] * copies

    @cached_property
    def _blocks(self) -> list[tuple[Distribution, slice]]:
        """Each factor with its coordinates."""
        starts = offsets(np.array([factor.dim for factor in self.factors])).tolist()
        return [(f, slice(starts[i], starts[i + 1])) for i, f in enumerate(self.factors)]

    @property
    def dim(self) -> int:
        return self._blocks[-1][1].stop

    def sample(self, n: int, rng: np.random.Generator) -> Floats:
        if self.component is not None:
            return self.factors[0].sample(n * len(self.factors), rng).reshape(n, self.dim)
        return np.hstack([factor.sample(n, rng) for factor in self.factors])

    def density(self, x: Floats) -> Floats:
        return reduce(np.multiply, (f.density(x[:, axes]) for f, axes in self._blocks))

    def log_density(self, x: Floats) -> Floats:
        return reduce(np.add, (f.log_density(x[:, axes]) for f, axes in self._blocks))

    @cached_property
    def support(self) -> Box:
        return Box(*np.hstack([factor.support for factor in self.factors]))

    @property
    def bounded_support(self) -> bool | None:
        return all_of(factor.bounded_support for factor in self.factors)

    @property
    def bounded_density(self) -> bool | None:
        return all_of(factor.bounded_density for factor in self.factors)

    @property
    def has_density(self) -> bool | None:
        return all_of(factor.has_density for factor in self.factors)

    @property
    def level(self) -> float | None:
        levels = [factor.level for factor in self.factors]
        return prod(levels) if None not in levels and 1e-300 < prod(levels) < 1e300 else None

    @cached_property
    def marginals(self) -> list[Univariate] | None:
        lists = [factor.marginals for factor in self.factors]
        return None if None in lists else [line for lines in lists for line in lines]

    @cached_property
    def mass_error(self) -> float | None:
        errors = [factor.mass_error for factor in self.factors]
        return None if None in errors else sum(errors)

    def box_masses(self, lo: Floats, hi: Floats) -> Floats:
        return reduce(np.multiply, (f.box_masses(lo[:, a], hi[:, a]) for f, a in self._blocks))

    @cached_property
    def latent(self) -> int:
        needs = [factor.latent for factor in self.factors]
        return sum(needs) if all(needs) else 0

    def transform(self, u: Floats) -> Floats:
        x, used = np.empty((len(u), self.dim), order="F"), 0
        for factor, axes in self._blocks:
            x[:, axes] = factor.transform(u[:, used : used + factor.latent])
            used += factor.latent
        return x


class UnitCube(Product):
    """The uniform density on [0, 1]^d, for which uniform variates need no transforming."""

    component: Part = Uniform()

    def sample(self, n: int, rng: np.random.Generator) -> Floats:
        return rng.random((n, self.dim))

    def transform(self, u: Floats) -> Floats:
        return u

    @property
    def title(self) -> str:
        return "the unit cube"

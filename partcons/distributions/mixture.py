"""Finite mixtures."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property, reduce
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from partcons.arrays import Floats, Ints
from partcons.distributions.base import Distribution, Part, all_of
from partcons.distributions.univariate import MANY_POINTS, Univariate
from partcons.errors import InputError
from partcons.parameters import Number
from partcons.partitions.base import Box

Parts = Annotated[tuple[Part, ...], Field(min_length=1, max_length=1000)]


def checked_weights(
    weights: Sequence[float] | None, components: Sequence[Distribution], key: str
) -> Floats:
    """The weights of `components`, equal by default, if they and the dimensions make sense."""
    if len({component.dim for component in components}) > 1:
        dims = ", ".join(str(component.dim) for component in components)
        raise InputError(f"their dimensions differ ({dims}). Make them equal.", ("components",))
    given = np.full(len(components), 1 / len(components)) if weights is None else np.array(weights)
    if len(given) != len(components):
        raise InputError(f"there are {len(given)} for {len(components)} components.", (key,))
    if given.min() < 0 or abs(given.sum() - 1) > 1e-6:
        raise InputError(
            f"they must be at least 0 and sum to 1, but sum to {given.sum():.7g}. Fractions such "
            "as 1/3 are allowed.",
            (key,),
        )
    return given / given.sum()


class Mixed(Distribution):
    """X is drawn from one of several laws, chosen at random."""

    @property
    @abstractmethod
    def parts(self) -> Sequence[tuple[float, Any]]:
        """The weights and the laws."""

    def blend(self, value: Callable[[Any], Floats]) -> Floats:
        """The weighted sum of a quantity over the parts."""
        return reduce(np.add, (weight * value(part) for weight, part in self.parts))

    def log_joint(self, x: Floats) -> Floats:
        """log(weight·density) with a row for each part, capped at a pole."""
        with np.errstate(all="ignore"):
            rows = [np.log(weight) + part.log_density(x) for weight, part in self.parts]
        return np.fmin(np.fmax(rows, -1e300), 1e300)

    def draw(self, n: int, rng: np.random.Generator) -> tuple[Floats, Ints, Ints]:
        """n points in the order of their parts, how many each part has, and a shuffle."""
        sizes = rng.multinomial(n, [weight for weight, _ in self.parts])
        drawn = [part.sample(k, rng) for k, (_, part) in zip(sizes, self.parts, strict=True) if k]
        return np.concatenate(drawn), sizes, rng.permutation(n)

    @property
    def dim(self) -> int:
        return self.parts[0][1].dim

    def sample(self, n: int, rng: np.random.Generator) -> Floats:
        x, _, order = self.draw(n, rng)
        return x.take(order, axis=0)

    def density(self, x: Floats) -> Floats:
        return self.blend(lambda part: part.density(x))

    def log_density(self, x: Floats) -> Floats:
        logs = self.log_joint(x)
        top = logs.max(axis=0)
        return top + np.log(np.exp(logs - top).sum(axis=0))

    @cached_property
    def strata(self) -> list[tuple[float, Distribution]]:
        return [(w * v, law) for w, part in self.parts for v, law in part.strata if w]

    @cached_property
    def support(self) -> Box:
        lo, hi = zip(*(law.support for _, law in self.strata), strict=True)
        return Box(np.min(lo, axis=0), np.max(hi, axis=0))

    @property
    def bounded_support(self) -> bool | None:
        return all_of(law.bounded_support for _, law in self.strata)

    @property
    def bounded_density(self) -> bool | None:
        return all_of(law.bounded_density for _, law in self.strata)

    @property
    def has_density(self) -> bool | None:
        return all_of(law.has_density for _, law in self.strata)

    @cached_property
    def marginals(self) -> list[Univariate] | None:
        if len(self.strata) == 1:
            return self.strata[0][1].marginals
        if self.dim > 1 or not all(law.marginals for _, law in self.strata):
            return None
        weights, laws = zip(*self.strata, strict=True)
        lines = [law.marginals[0] for law in laws]
        return [LineMixture(weights=weights, components=lines, label=self.title)]

    @cached_property
    def mass_error(self) -> float | None:
        errors = [part.mass_error for _, part in self.parts]
        return None if None in errors else max(errors)

    def box_masses(self, lo: Floats, hi: Floats) -> Floats:
        return self.blend(lambda part: part.box_masses(lo, hi))

    @cached_property
    def latent(self) -> int:
        needs = [law.latent for _, law in self.strata]
        return 1 + max(needs) if all(needs) else 0

    def transform(self, u: Floats) -> Floats:
        x = np.empty((len(u), self.dim), order="F")
        choice = np.searchsorted(np.cumsum([weight for weight, _ in self.strata[:-1]]), u[:, 0])
        for index, (_, law) in enumerate(self.strata):
            rows = np.flatnonzero(choice == index)
            x[rows] = law.transform(u[rows, 1 : 1 + law.latent])
        return x


class Mixture(Mixed):
    """A weighted mixture of densities, in any dimension."""

    name = "mixture"

    weights: tuple[Number, ...] | None = None
    components: Parts

    @model_validator(mode="after")
    def _check_parts(self) -> Self:
        checked_weights(self.weights, self.components, "weights")
        return self

    @cached_property
    def parts(self) -> Sequence[tuple[float, Any]]:
        weights = checked_weights(self.weights, self.components, "weights")
        return list(zip(weights.tolist(), self.components, strict=True))


class Blend(Univariate):
    """A density on the line that is a weighted sum of others."""

    @property
    @abstractmethod
    def mixture(self) -> Mixture:
        """The same law, with `Univariate` components."""

    @property
    def pieces(self) -> Sequence[Univariate]:
        return [piece for _, part in self.mixture.parts for piece in part.pieces]

    def pdf(self, x: Floats) -> Floats:
        return self.mixture.blend(lambda part: part.pdf(x))

    def cdf(self, x: Floats) -> Floats:
        return self.mixture.blend(lambda part: part.cdf(x))

    def sf(self, x: Floats) -> Floats:
        return self.mixture.blend(lambda part: part.sf(x))

    def sample(self, n: int, rng: np.random.Generator) -> Floats:
        # Choosing parts costs twice as much a point as a table of quantiles, but needs no set-up.
        return self.mixture.sample(n, rng) if n < MANY_POINTS else super().sample(n, rng)

    @property
    def ends(self) -> tuple[float, float]:
        return float(self.mixture.support.lo[0]), float(self.mixture.support.hi[0])

    @cached_property
    def nodes(self) -> Floats:
        return np.unique(np.concatenate([part.nodes for _, part in self.mixture.parts]))

    @property
    def bounded_density(self) -> bool | None:
        return self.mixture.bounded_density


class LineMixture(Blend):
    """The marginal of a mixture on the line."""

    weights: tuple[float, ...]
    components: Parts

    @cached_property
    def mixture(self) -> Mixture:
        return Mixture(weights=self.weights, components=self.components)

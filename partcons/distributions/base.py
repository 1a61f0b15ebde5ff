"""The contract of a distribution."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import Field, PlainValidator

from partcons.arrays import Approx, Floats, Ints, row_max
from partcons.component import Component
from partcons.errors import InputError
from partcons.parameters import Formula, Integer
from partcons.partitions.base import Box
from partcons.registry import build
from partcons.seeds import stream

if TYPE_CHECKING:
    from partcons.distributions.univariate import Univariate

MAX_DIMENSION = 200
Dimension = Annotated[Integer, Field(ge=1, le=MAX_DIMENSION)]


class Distribution(Component):
    """The law of X in `dim` dimensions, or of (X, Y) if it has classes.

    A subclass needs `dim`, `sample`, and `density` or (with `n_classes`) `posterior`. Everything
    else is optional, and buys exact evaluation or direct draws.
    """

    random: ClassVar[bool] = False  # True if `realised` draws a new law for each replication

    @property
    @abstractmethod
    def dim(self) -> int:
        """The dimension of X."""

    @abstractmethod
    def sample(self, n: int, rng: np.random.Generator) -> Floats:
        """n independent draws of X, as an (n, dim) array."""

    def density(self, x: Floats) -> Floats:
        """The density of X at each row of `x`."""
        raise InputError(f"{self.name} needs a `density` method to be estimated.")

    def log_density(self, x: Floats) -> Floats:
        """The logarithm of `density`, which does not underflow in many dimensions."""
        with np.errstate(divide="ignore"):
            return np.log(self.density(x))

    @property
    def n_classes(self) -> int:
        """The number of classes; 0 if there are no labels."""
        return 0

    def posterior(self, x: Floats) -> Floats:
        """P(Y = k | X = x), with a row for each point and a column for each class."""
        raise InputError(f"{self.name} has classes, so it needs a `posterior` method.")

    def labelled_sample(self, n: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
        """n independent draws of (X, Y)."""
        x = self.sample(n, rng)
        return x, self.labels_at(x, rng.random(n))

    def labels_at(self, x: Floats, u: Floats) -> Ints:
        """Labels drawn from the posterior at `x`, given one uniform variate for each."""
        return (self.posterior(x)[:, :-1].cumsum(axis=1) <= u[:, None]).sum(axis=1)

    @property
    def support(self) -> Box:
        """A box that holds all the mass."""
        return Box.everything(self.dim)

    @property
    def bounded_support(self) -> bool | None:
        """Whether X is bounded; None if that is not known."""
        declared = type(self).support is not Distribution.support
        return self.support.bounded if declared else None

    @property
    def bounded_density(self) -> bool | None:
        """Whether X has a bounded density; None if that is not known."""
        return None

    @property
    def has_density(self) -> bool | None:
        """Whether X has a density, and so marginals without atoms; None if that is not known."""
        return True if type(self).density is not Distribution.density else None

    @property
    def level(self) -> float | None:
        """The value of the density, if it is constant on all of `support`."""
        return None

    @property
    def marginals(self) -> "list[Univariate] | None":
        """The laws of the coordinates of X, if they are independent."""
        return None

    @property
    def mass_error(self) -> float | None:
        """The uncertainty of `box_masses` over a whole partition; None if it is not available."""
        return None

    def check(self) -> None:
        """Raise `InputError` if the law cannot be integrated, which building its tables shows."""
        self.mass_error  # noqa: B018

    @property
    def has_exact_masses(self) -> bool:
        """Whether `box_masses` is good to 1e-7."""
        return self.mass_error is not None and self.mass_error <= 1e-7

    def box_masses(self, lo: Floats, hi: Floats) -> Floats:
        """P(X in (lo, hi], Y = k), with a row for each box; one column if there are no labels."""
        raise NotImplementedError

    @cached_property
    def class_masses(self) -> Floats:
        """P(Y = k) for each class, from `box_masses`."""
        return self.box_masses(*np.array(Box.everything(self.dim))[:, None])[0]

    def mass_outside(self, box: Box) -> float:
        """P(X is not in `box`): exact if box masses are, else from a pilot sample."""
        if np.all((self.support.lo >= box.lo) & (self.support.hi <= box.hi)):
            return 0.0
        if self.has_exact_masses:
            return max(0.0, 1 - float(self.box_masses(box.lo[None], box.hi[None]).sum()))
        return 1 - float(box.holds(self._pilot).mean())

    @cached_property
    def _pilot(self) -> Floats:
        return self.sample(1 << 14, stream("pilot"))

    @property
    def latent(self) -> int:
        """How many uniform variates `transform` needs for a point; 0 if there is no such map."""
        return 0

    def transform(self, u: Floats) -> Floats:
        """Draws of X from rows of `latent` uniform variates, for quasi-Monte Carlo."""
        raise NotImplementedError

    @property
    def strata(self) -> list[tuple[float, "Distribution"]]:
        """The law of X as a weighted list of laws that are not themselves mixtures."""
        return [(1.0, self)]

    @cached_property
    def bayes_risk(self) -> Approx:
        """L* = 1 − E max_k P(Y = k | X)."""
        from partcons.integration.bayes import nodes_for, planar_bayes_risk

        if self.dim == 2 and self.has_exact_masses:
            nodes = [nodes_for(self, axis) for axis in (0, 1)]
            return planar_bayes_risk(self.box_masses, self.posterior, nodes)
        return self.sampled_bayes_risk(1)

    def sampled_bayes_risk(self, effort: int) -> Approx:
        """L* as an expectation, from `effort` times the usual number of points."""
        from partcons.integration.expectation import expectation

        if effort not in self._bayes_risks:
            law, posterior = self._relevant
            self._bayes_risks[effort] = expectation(
                law, lambda x: 1 - row_max(posterior(x)), effort
            )
        return self._bayes_risks[effort]

    @cached_property
    def _bayes_risks(self) -> dict[int, Approx]:
        return {}

    @property
    def _relevant(self) -> tuple["Distribution", Callable[[Floats], Floats]]:
        """The law of the coordinates that Y may depend on, and the posterior given those."""
        return self, self.posterior

    @cached_property
    def core(self) -> Box:
        """A bounded box with about 99% of the mass or more: the S of Theorem 2(c)."""
        tail = 0.005 / self.dim
        inner = np.quantile(self._pilot, [tail, 1 - tail], axis=0)
        return Box(*np.where(np.isfinite(self.support), self.support, inner))

    @cached_property
    def uses_n(self) -> bool:
        """Whether a formula makes this a different law at each sample size."""
        return "n" in self.variables

    @cached_property
    def variables(self) -> frozenset[str]:
        """The names in its formulas and in those of its parts."""
        values = _flattened(list(self.parameters.values()))
        return frozenset().union(
            *(v.variables for v in values if isinstance(v, Formula | Distribution))
        )

    @cached_property
    def kinds(self) -> tuple[type, ...]:
        """Its class and those of its parts, which tell an edited plug-in from the old one."""
        parts = (
            v for v in _flattened(list(self.parameters.values())) if isinstance(v, Distribution)
        )
        return type(self), *(kind for part in parts for kind in part.kinds)

    def at(self, n: int) -> Self:
        """The law at sample size n."""
        return self.given("n", n) if self.uses_n else self

    def given(self, variable: str, value: int) -> Self:
        """The same law with a variable replaced by its value in every formula."""

        def filled(item: Any) -> Any:
            if isinstance(item, list | tuple):
                return [filled(each) for each in item]
            return item.given(variable, value) if isinstance(item, Formula | Distribution) else item

        if variable not in self.variables:
            return self
        return type(self)(**{key: filled(item) for key, item in self.parameters.items()})

    def realised(self, rng: np.random.Generator) -> "Distribution":
        """The law for one replication, if the distribution is `random`."""
        return self

    @staticmethod
    def adopt(entry: Any) -> "Distribution | None":
        """The distribution for a frozen scipy.stats object."""
        if not hasattr(entry, "cdf"):
            return None
        from partcons.distributions.scipy_stats import adopt_frozen

        return adopt_frozen(entry)


# Lets a subclass write `dim = 2` for a property, which pydantic would take for an untyped field.
Distribution.__class_vars__.update(
    ["dim", "n_classes", "support", "bounded_density", "mass_error", "latent", "ends", "breaks"]
)


def all_of(facts: Iterable[bool | None]) -> bool | None:
    """`all`, where None means that a fact is not known."""
    found = set(facts)
    return False if False in found else None if None in found else True


def _flattened(value: Any) -> Iterator[Any]:
    if isinstance(value, list | tuple):
        for item in value:
            yield from _flattened(item)
    else:
        yield value


def _unlabelled(entry: Any) -> Distribution:
    distribution: Distribution = build("distribution", entry)
    if distribution.n_classes:
        raise InputError(f"{distribution.name} has labels. Give a density here.")
    return distribution


# The type of a parameter that is itself a density, given in any form that a spec allows.
Part = Annotated[Distribution, PlainValidator(_unlabelled, json_schema_input_type=str | dict)]

"""A spec that has been read and checked."""

import ast
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from partcons.component import Component
from partcons.distributions.base import Distribution
from partcons.errors import InputError, Location
from partcons.metrics.base import Metric
from partcons.parameters import Formula
from partcons.plugins import reference
from partcons.schemes.base import Scheme
from partcons.spec.document import Origin


class Pair(NamedTuple):
    """A scheme on a distribution, with the sizes and metrics that apply to them."""

    distribution: Distribution
    scheme: Scheme
    sizes: tuple[int, ...]
    metrics: tuple[Metric, ...]


@dataclass(frozen=True)
class Spec:
    """What to simulate. The `title` of each distribution and scheme is its unique label."""

    name: str
    title: str
    seed: int
    replications: int
    precision: float | None
    sampling: Literal["auto", "points"]
    baseline: str | None
    sizes: tuple[int, ...]
    metrics: tuple[Metric, ...]  # those asked for
    pairs: tuple[Pair, ...]
    notices: tuple[str, ...]  # what was skipped, and why
    sweeps: dict[str, dict[str, Any]]  # a swept scheme's label -> its `group` and `parameters`
    origin: Origin = field(repr=False, compare=False)
    locations: dict[str, Location] = field(repr=False, compare=False)  # by a scheme's label

    def resolved(self) -> dict[str, Any]:
        """Plain data for the same study, with every sweep expanded and every default filled in."""
        schemes = {pair.scheme.title: pair.scheme for pair in self.pairs}
        distributions = {pair.distribution.title: pair.distribution for pair in self.pairs}
        data = {
            "name": self.name,
            "title": self.title,
            "distribution": [_entry(distribution) for distribution in distributions.values()],
            "scheme": [_entry(schemes[label]) for label in self.locations],
            "n": list(self.sizes),
            "replications": self.replications,
            "seed": self.seed,
            "sampling": self.sampling,
            "metrics": [_entry(metric) for metric in self.metrics],
            "baseline": self.baseline,
            "precision": self.precision,
        }
        return {key: value for key, value in data.items() if value is not None}

    def locate(self, error: InputError, pair: Pair | None = None) -> InputError:
        """`error` with the file and line of the pair's scheme, or else of its own location."""
        location = self.locations[pair.scheme.title] if pair else ()
        return self.origin.locate(error.within(*location))


def _as_typed(formula: Formula) -> Any:
    return formula.tree.value if isinstance(formula.tree, ast.Constant) else formula.text


def _entry(component: Component) -> dict[str, Any]:
    return component.describe(_as_typed, reference) | component.given_settings

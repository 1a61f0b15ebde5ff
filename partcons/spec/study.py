"""A spec that has been read and checked."""

import ast
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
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

    def resolved(self, folder: Path | None = None) -> dict[str, Any]:
        """Plain data for the same study, with every sweep expanded and every default filled in.

        Plug-in files are named as a spec in `folder` would name them.
        """

        def entry(component: Component) -> dict[str, Any]:
            name = partial(reference, folder=folder)
            return component.describe(_as_typed, name) | component.given_settings

        schemes = {pair.scheme.title: pair.scheme for pair in self.pairs}
        distributions = {pair.distribution.title: pair.distribution for pair in self.pairs}
        data = {
            "name": self.name,
            "title": self.title,
            "distribution": [entry(distribution) for distribution in distributions.values()],
            "scheme": [entry(schemes[label]) for label in self.locations],
            "n": list(self.sizes),
            "replications": self.replications,
            "seed": self.seed,
            "sampling": self.sampling,
            "metrics": [entry(metric) for metric in self.metrics],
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

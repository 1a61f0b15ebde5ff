"""Labelled distributions given by a prior and a density for each class."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from partcons.arrays import Approx, Floats, Ints, row_max
from partcons.distributions.mixture import Mixed, Parts, checked_weights
from partcons.parameters import Number


class ClassMixture(Mixed):
    """A mixture whose parts are the classes 0, 1, …."""

    @property
    def n_classes(self) -> int:
        return len(self.parts)

    def labelled_sample(self, n: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
        x, sizes, order = self.draw(n, rng)
        return x.take(order, axis=0), np.repeat(np.arange(len(sizes)), sizes)[order]

    def posterior(self, x: Floats) -> Floats:
        logs = self.log_joint(x)
        odds = np.exp(logs - logs.max(axis=0))
        return (odds / odds.sum(axis=0)).T

    def box_masses(self, lo: Floats, hi: Floats) -> Floats:
        return np.hstack([prior * part.box_masses(lo, hi) for prior, part in self.parts])

    @cached_property
    def bayes_risk(self) -> Approx:
        """On the line, cut wherever the likeliest class changes and label each interval best."""
        if self.dim > 1 or not all(part.marginals for _, part in self.parts):
            return super().bayes_risk

        def likeliest(x: Floats) -> Ints:
            return self.log_joint(x[:, None]).argmax(axis=0)

        x = np.unique(np.concatenate([part.marginals[0].profile.x for _, part in self.parts]))
        best = likeliest(x)
        changes = np.flatnonzero(best[:-1] != best[1:])
        cuts = [x[changes], x[changes + 1]]
        # Closing in from either side also finds a third class that wins only in between.
        for inner, outer in (cuts[:2], cuts[1::-1]):
            winner = likeliest(inner)
            for _ in range(64):
                middle = inner + (outer - inner) / 2
                same = likeliest(middle) == winner
                inner, outer = np.where(same, middle, inner), np.where(same, outer, middle)
            cuts.append(inner)
        edges = np.unique(np.r_[-np.inf, *cuts, np.inf])[:, None]
        risk = 1 - row_max(self.box_masses(edges[:-1], edges[1:])).sum()
        return Approx(max(float(risk), 0.0), 1e-14 + (self.mass_error or 0.0))


class Classes(ClassMixture):
    """Two or more classes, numbered from 0, with their `priors` and densities."""

    name = "classes"

    priors: tuple[Number, ...] | None = None
    components: Annotated[Parts, Field(min_length=2)]

    @model_validator(mode="after")
    def _check_parts(self) -> Self:
        checked_weights(self.priors, self.components, "priors")
        return self

    @cached_property
    def parts(self) -> Sequence[tuple[float, Any]]:
        priors = checked_weights(self.priors, self.components, "priors")
        return list(zip(priors.tolist(), self.components, strict=True))

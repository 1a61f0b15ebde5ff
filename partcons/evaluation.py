"""An estimate set beside the true distribution."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from partcons.arrays import Approx, Floats
from partcons.distributions.base import Distribution
from partcons.errors import InputError
from partcons.estimates import Estimate
from partcons.integration.boxes import OverBoxes
from partcons.integration.flat import Flat
from partcons.integration.line import OnLine
from partcons.integration.polygons import OverPolygons
from partcons.integration.sampled import Sampled
from partcons.metrics.base import Metric
from partcons.registry import build
from partcons.seeds import Identity
from partcons.sources.points import Points

# The first that applies is used.
INTEGRATORS: tuple[type[Sampled], ...] = (OnLine, Flat, OverBoxes, OverPolygons, Sampled)


class Evaluation:
    """What a metric sees: the `estimate`, the true `distribution`, and integrals of the two."""

    def __init__(self, estimate: Estimate, distribution: Distribution, identity: Identity) -> None:
        self.estimate: Any = estimate
        self.distribution = distribution
        integrator = next(cls for cls in INTEGRATORS if cls.applies(estimate, distribution))
        self.integrals = integrator(estimate, distribution, identity)

    @property
    def sample(self) -> Points:
        """The points that the estimate was fitted to, for a metric with `needs_sample`."""
        return self.estimate.sample

    @property
    def masses(self) -> Floats:
        """The true mass of each cell, with a column for each class."""
        return self.integrals.masses

    @cached_property
    def loss(self) -> Approx:
        """The excess risk of a classifier, or the L1 error of a density."""
        if self.distribution.n_classes:
            return self.integrals.excess_risk()
        return self.integrals.l1(self.estimate.weights)

    @cached_property
    def estimation_error(self) -> Floats:
        """The part of the excess risk that better labels for the same cells would remove."""
        return self.integrals.estimation_error()

    def _measured(self, metric: Metric) -> Floats:
        value = metric.measure(self)
        number = np.size(value) == 1 and np.asarray(value).dtype.kind in "biuf"
        if not (number or metric.batched):
            raise InputError(f"the metric {metric.column} gave {value!r:.60}. Return one number.")
        return np.ravel(value).astype(float)

    def columns(self, metrics: Sequence[Metric], rounded: bool) -> dict[str, Any]:
        """`cells`, each metric and `eval_error`.

        With `rounded`, the estimate stands for an ideal one whose points have infinitely many
        digits, and the error includes what rounding them may have changed.
        """
        estimate = self.estimate
        cells = estimate.cells if len(estimate.starts) == 1 else estimate.sizes
        values = {metric.column: self._measured(metric) for metric in metrics}
        if np.isnan(self.loss.value).any():
            raise InputError(f"{self.distribution.title} gives NaN on these cells. Rescale it.")
        error = self.loss.error + (self.integrals.unresolved() if rounded else 0.0)
        return {"cells": cells, **values, "eval_error": error}


def evaluates_in_batches(law: Distribution) -> bool:
    """Whether directly drawn replications can be evaluated together, with no point located."""
    return not law.random and bool(law.n_classes or law.dim == 1 or law.level is not None)


def default_metrics(n_classes: int) -> tuple[Metric, ...]:
    """What every run reports."""
    risks = ("risk", "excess_risk", "estimation_error", "approximation_error")
    return tuple(build("metric", name) for name in (risks if n_classes else ("l1",)))


def shrinkage_metric(n_classes: int) -> Metric:
    """The measure of condition (c) that the task's theorem needs."""
    return build("metric", "local_diameter" if n_classes else "diameter")

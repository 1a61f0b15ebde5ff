"""Measures of the cells themselves, for either task."""

import numpy as np

from partcons.arrays import Floats, row_sum
from partcons.errors import Unsuitable
from partcons.estimates import Density
from partcons.evaluation import Evaluation
from partcons.metrics.base import Metric
from partcons.partitions.base import Box
from partcons.schemes.base import Scheme, Setting


class Deviation(Metric):
    """Σ|μn(A) − μ(A)| over the unclipped cells, and what lies beyond them as one more."""

    name = "deviation"
    batched = True

    def measure(self, evaluation: Evaluation) -> Floats:
        estimate, unstored = evaluation.estimate, evaluation.integrals.unstored
        gaps = row_sum(estimate.counts) / estimate.n - row_sum(evaluation.masses)
        return estimate.total(np.abs(gaps)) + unstored + np.abs(estimate.total(gaps) - unstored)


class Distortion(Metric):
    """The mean squared distance from the sample's points to their nearest centre."""

    name = "distortion"
    needs_sample = True

    def check(self, setting: Setting, scheme: Scheme | None) -> None:
        # Asking for the sample would cost such a scheme its direct draws, for nothing.
        if scheme is not None and scheme.draws_directly(setting):
            raise Unsuitable(f"distortion needs cells with centres, which {scheme.name} lacks.")

    def measure(self, evaluation: Evaluation) -> float:
        partition, x = evaluation.estimate.partition, evaluation.sample.x
        if not hasattr(partition, "centres"):
            return np.nan
        gaps = x - partition.centres.take(partition.locate(x), axis=0)
        return float(np.square(gaps, out=gaps).sum() / len(x))


class Diameter(Metric):
    """E min(1, diam(cell of X) / diam(S)), which tends to 0 exactly under Theorem 1(c)."""

    name = "diameter"
    batched = True

    def window(self, evaluation: Evaluation) -> Box:
        """The part of space in which cells are measured."""
        estimate = evaluation.estimate
        return estimate.box if isinstance(estimate, Density) else Box.everything(estimate.d)

    def measure(self, evaluation: Evaluation) -> Floats:
        estimate, integrals = evaluation.estimate, evaluation.integrals
        core = evaluation.distribution.core
        unit = np.hypot.reduce(core.hi - core.lo)
        sizes = np.minimum(integrals.diameters(self.window(evaluation)), unit) / unit
        shares, rest = integrals.shares(), min(estimate.partition.rest_diameter / unit, 1)
        return estimate.total(shares * sizes) + rest * np.maximum(1 - estimate.total(shares), 0)


class LocalDiameter(Diameter):
    """As `diameter`, for each cell's part in a box S of mass 99% or more: Theorem 2(c)."""

    name = "local_diameter"

    def window(self, evaluation: Evaluation) -> Box:
        return super().window(evaluation).within(evaluation.distribution.core)

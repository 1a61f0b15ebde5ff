"""Distances between a density estimate fn and the true density f."""

import numpy as np

from partcons.arrays import Floats
from partcons.evaluation import Evaluation
from partcons.metrics.base import Metric


class DensityMetric(Metric):
    task = "density"
    batched = True


class L1(DensityMetric):
    """∫|fn − f|."""

    name = "l1"

    def measure(self, evaluation: Evaluation) -> Floats:
        return evaluation.loss.value


class Integral(DensityMetric):
    """∫fn, the share of the points that lie in bounded cells."""

    name = "integral"

    def measure(self, evaluation: Evaluation) -> Floats:
        return evaluation.estimate.total(evaluation.estimate.weights)


class NormalizedL1(DensityMetric):
    """∫|fn/∫fn − f|; undefined if every cell is unbounded."""

    name = "l1_normalized"

    def measure(self, evaluation: Evaluation) -> Floats:
        estimate = evaluation.estimate
        integral = estimate.total(estimate.weights)
        scale = estimate.spread(np.where(integral > 0, integral, 1))
        return np.where(
            integral > 0, evaluation.integrals.l1(estimate.weights / scale).value, np.nan
        )


def _averaged(evaluation: Evaluation) -> Floats:
    """The integral over each cell of f̄, the cell average of f, which is 0 on unbounded cells."""
    return evaluation.integrals.covered * np.isfinite(evaluation.estimate.volumes)


class EstimationL1(DensityMetric):
    """∫|fn − f̄|, where f̄ is the average of f over each cell."""

    name = "l1_estimation"

    def measure(self, evaluation: Evaluation) -> Floats:
        estimate = evaluation.estimate
        stored = estimate.total(np.abs(estimate.weights - _averaged(evaluation)))
        return stored + evaluation.integrals.unstored


class ApproximationL1(DensityMetric):
    """∫|f̄ − f|, where f̄ is the average of f over each cell."""

    name = "l1_approximation"

    def measure(self, evaluation: Evaluation) -> Floats:
        integrals, law = evaluation.integrals, evaluation.distribution

        def within_cube(masses: Floats, x: Floats) -> Floats:
            average = masses[:, 0] / evaluation.estimate.volumes[0]
            return 2 * masses[:, 0] * np.fmax(1 - average / law.density(x), 0)

        stored = integrals.l1(_averaged(evaluation)).value - integrals.unstored
        return np.maximum(stored + integrals.over_unstored(within_cube), 0)


class Hellinger(DensityMetric):
    """The root of ∫(√f − √fn)²."""

    name = "hellinger"

    def measure(self, evaluation: Evaluation) -> Floats:
        return np.sqrt(np.maximum(evaluation.integrals.squared_hellinger(), 0))

"""Distances between a density estimate fn and the true density f."""

import numpy as np

from partcons.arrays import Floats
from partcons.evaluation import Evaluation
from partcons.metrics.base import Metric
from partcons.partitions.base import Box
from partcons.seeds import stream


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


class EstimationL1(DensityMetric):
    """∫|fn − f̄|, where f̄ is the average of f over each cell."""

    name = "l1_estimation"

    def measure(self, evaluation: Evaluation) -> Floats:
        estimate = evaluation.estimate
        stored = estimate.total(np.abs(estimate.weights - evaluation.integrals.averages))
        return stored + evaluation.integrals.unstored


class ApproximationL1(DensityMetric):
    """∫|f̄ − f|, where f̄ is the average of f over each cell."""

    name = "l1_approximation"

    def measure(self, evaluation: Evaluation) -> Floats:
        integrals, law = evaluation.integrals, evaluation.distribution

        def within(cubes: Box, masses: Floats) -> Floats:
            if law.dim == 1 and law.marginals:
                line, (a, b) = law.marginals[0], np.array(cubes)[..., 0]
                return 2 * line.profile.shortfall(a, b, *line.cdf_between(a, b), masses[:, 0], 1e-9)
            # An empty cube holds about 1/n of the mass, so a few points in each are enough.
            sides, rng = cubes.hi - cubes.lo, stream("cubes", len(masses))
            values = [law.density(cubes.lo + sides * rng.random(sides.shape)) for _ in range(64)]
            return 2 * np.fmax(masses[:, 0] - sides.prod(axis=1) * values, 0).mean(axis=0)

        stored = integrals.stored_approximation()
        return np.maximum(stored + integrals.over_unstored(within), 0)


class Hellinger(DensityMetric):
    """The root of ∫(√f − √fn)²."""

    name = "hellinger"

    def measure(self, evaluation: Evaluation) -> Floats:
        return np.sqrt(np.maximum(evaluation.integrals.squared_hellinger(), 0))

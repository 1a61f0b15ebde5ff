"""The probability that a classifier errs, and its parts."""

import numpy as np

from partcons.arrays import Floats
from partcons.evaluation import Evaluation
from partcons.metrics.base import Metric


class RiskMetric(Metric):
    task = "classification"
    batched = True


class Risk(RiskMetric):
    """L(g) = P(g(X) ≠ Y)."""

    name = "risk"

    def measure(self, evaluation: Evaluation) -> Floats:
        return evaluation.integrals.risk()


class ExcessRisk(RiskMetric):
    """L(g) − L*, the risk above the Bayes risk."""

    name = "excess_risk"

    def measure(self, evaluation: Evaluation) -> Floats:
        return evaluation.loss.value


class EstimationError(RiskMetric):
    """The risk above that of the best labelling of the same cells."""

    name = "estimation_error"

    def measure(self, evaluation: Evaluation) -> Floats:
        return np.minimum(evaluation.estimation_error, evaluation.loss.value)


class ApproximationError(RiskMetric):
    """The risk of the best labelling of the cells, above the Bayes risk."""

    name = "approximation_error"

    def measure(self, evaluation: Evaluation) -> Floats:
        rest = evaluation.loss.value - evaluation.estimation_error
        return np.where(rest < 1e-14, 0, rest)

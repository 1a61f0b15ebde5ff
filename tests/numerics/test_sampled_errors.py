"""Where errors come from quasi-Monte Carlo, `eval_error` is small and honest."""

import numpy as np
import pytest
from scipy import stats

import partcons
from partcons.evaluation import Evaluation
from partcons.integration.sampled import Sampled
from partcons.registry import build

CUBE = {"name": "product", "component": "uniform", "d": 3}


@pytest.mark.parametrize(
    ("entry", "scheme"),
    [
        (
            {"name": "boundary", "d": 2, "curve": "x1^2", "noise": 0.1},
            {"name": "gessaman", "k": 20},
        ),
        ("ripley", {"name": "gessaman", "k": 40}),
        ({"name": "posterior", "d": 5, "eta": "x1*x2"}, {"name": "gessaman", "k": 10}),
        (CUBE, {"name": "gessaman", "k": 10}),
        ({"name": "marron_wand", "number": 10}, {"name": "kspacing", "k": 20}),
    ],
    ids=str,
)
def test_coverage_where_the_truth_is_known(entry, scheme):
    law, data = build("distribution", entry), partcons.sample(entry, 300)
    estimate = partcons.fit(scheme, *(data if law.n_classes else [data]))
    truth = Evaluation(estimate, law, ()).loss.value
    trials = [Sampled(estimate, law, (trial,)) for trial in range(40)]
    value, error = np.transpose(
        [t.excess_risk() if law.n_classes else t.l1(estimate.weights) for t in trials]
    )
    assert np.all(error < 0.01 * value)
    assert np.sum(np.abs(value - truth) > error) <= stats.binom.isf(1e-3, 40, 0.05)


@pytest.mark.parametrize(
    "metric", ["hellinger", "deviation", "l1_estimation", "l1_approximation", "diameter"]
)
def test_other_metrics_agree_with_exact_ones(metric):
    estimate = partcons.fit({"name": "gessaman", "k": 30}, partcons.sample(CUBE, 2000))
    evaluation = Evaluation(estimate, build("distribution", CUBE), ())
    exact = build("metric", metric).measure(evaluation)
    evaluation.integrals = Sampled(estimate, evaluation.distribution, ())
    assert build("metric", metric).measure(evaluation) == pytest.approx(
        exact, rel=0.01, abs=0.01 * evaluation.loss.value
    )


def test_the_parts_of_a_sampled_risk_add_up():
    entry = {"name": "boundary", "d": 3, "curve": "(x1 + x2)/2", "noise": 0.2}
    values = partcons.evaluate(
        partcons.fit({"name": "grid", "bins": 4}, *partcons.sample(entry, 100)), entry
    )
    assert values["estimation_error"] > 0
    assert values["estimation_error"] + values["approximation_error"] == pytest.approx(
        values["excess_risk"]
    )
    assert values["risk"] == pytest.approx(0.2 + values["excess_risk"])

"""Where errors come from quasi-Monte Carlo, `eval_error` is small and honest."""

from itertools import islice

import numpy as np
import pytest
from scipy import stats

import partcons
from partcons.distributions.product import UnitCube
from partcons.estimates import Classifier
from partcons.evaluation import Evaluation
from partcons.integration import qmc
from partcons.integration.sampled import Sampled
from partcons.partitions.trees import HyperplaneTree
from partcons.registry import build
from partcons.seeds import stream
from partcons.sources.base import Tally
from partcons.sources.direct import Direct
from tests.oracles import replicates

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


def test_hellinger_keeps_its_relative_accuracy_at_large_n():
    """The density is constant on each cell, so the distance is a plain sum."""
    halves = [
        {"name": "product", "components": [{"name": "uniform", "scale": s}, "uniform"]}
        for s in (1, 0.5)
    ]
    law = build("distribution", {"name": "mixture", "components": halves})
    estimate = build("scheme", {"name": "grid", "bins": 10}).fit(
        Direct(law, 10**12, [stream(0)]), None
    )
    evaluation = Evaluation(estimate, law, ())
    expected = np.linalg.norm(np.sqrt(estimate.weights) - np.sqrt(evaluation.masses[:, 0]))
    assert build("metric", "hellinger").measure(evaluation) == pytest.approx(expected, rel=0.01)


def test_approximation_error_of_a_sparse_grid():
    """It depends on the cubes alone, whichever of them are occupied."""
    entry = {"name": "product", "components": ["norm", "laplace"]}
    x = partcons.sample(entry, 500)
    sparse, dense = (
        partcons.evaluate(partcons.fit({"name": "grid", **size}, x), entry, "l1_approximation")
        for size in ({"width": 0.1}, {"bins": 300, "range": [-15, 15]})
    )
    assert sparse["l1_approximation"] == pytest.approx(dense["l1_approximation"], rel=0.02)


def test_a_sparse_grid_that_holds_no_point():
    rows = replicates(
        "norm", {"name": "grid", "bins": 2e6, "range": [6, 7]}, 100, "points", 2, ["l1"]
    )
    np.testing.assert_allclose(rows["l1"], 1)


def test_rounding_in_the_plane_shows_in_the_error():
    far = {"name": "product", "components": [{"name": "uniform", "loc": 1e11}, "uniform"]}
    rows = replicates(far, {"name": "gessaman", "k": "n^(2/3)"}, 10**12, "direct", 1, ["l1"])
    assert rows["eval_error"] > rows["l1"] - 8e-5 > 0  # at loc = 0, l1 is √(2/(πk)) = 8e-5


@pytest.mark.parametrize("side", [1e11, 4e-11])
def test_volumes_beyond_floating_point_are_refused(side):
    with pytest.raises(partcons.InputError, match="Rescale"):
        partcons.fit({"name": "grid", "bins": 1, "range": [0, side]}, np.full((3, 30), side / 2))


def test_later_rounds_continue_the_sobol_sequence():
    shifts = qmc.rounds(UnitCube(d=3), stream(0))
    ours = np.concatenate([next(each) for each in islice(shifts, 11)])
    plain = stats.qmc.Sobol(3, bits=32, rng=np.random.default_rng(3)).random(1 << 18)[: len(ours)]
    shift = (ours * 2**32).astype(np.uint32) ^ (plain * 2**32).astype(np.uint32)
    assert len(ours) > 1 << 17
    assert np.all(shift == shift[0])


def test_the_bayes_risk_is_refined_for_a_small_excess_risk():
    """L* = 1/2 − E|x1 + x2 + x3 − 3/2|/3 = 35/96."""
    entry = {"name": "posterior", "eta": "(x1 + x2 + x3)/3"}
    metrics = ["risk", "excess_risk"]
    rows = replicates(entry, {"name": "grid", "bins": 50}, 10**12, "direct", 2, metrics)
    assert np.all(rows["excess_risk"] < 3e-5)
    assert np.all(rows["eval_error"] < 0.01 * rows["excess_risk"])
    assert np.all(np.abs(rows["risk"] - rows["excess_risk"] - 35 / 96) < rows["eval_error"])


def test_a_thin_layer_of_errors_gets_the_points_it_needs():
    """The cut is parallel to the boundary, and x5 − (x1 + x2)/2 has density 1 − 2t² near 0."""
    entry, gap = {"name": "boundary", "d": 5, "curve": "(x1 + x2)/2", "noise": 0}, 0.001
    tree = HyperplaneTree(np.tile([-0.5, -0.5, 0, 0, 1], (3, 1)), [gap, np.nan, np.nan])
    values = partcons.evaluate(Classifier(Tally(tree, np.eye(2, dtype=int)), 2), entry)
    assert values["eval_error"] < 0.01 * values["excess_risk"]
    assert values["excess_risk"] == pytest.approx(gap - 2 * gap**3 / 3, rel=0.01)

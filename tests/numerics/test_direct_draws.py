"""Direct draws have the law of real samples, and do not depend on how they are batched."""

import numpy as np
import pytest
from scipy import stats

from partcons.registry import build
from partcons.seeds import stream
from partcons.simulation import Case, best_sampling, simulate
from partcons.sources.direct import Direct
from partcons.sources.points import Points
from tests.oracles import replicates

CLAW = {"name": "marron_wand", "number": 10}
SQUARE = {"name": "product", "component": "uniform", "d": 2}
WAVE = {"name": "boundary", "d": 2, "curve": "0.5 + 0.25*sin(2*pi*x1)", "noise": 0.1}
THREE = {"name": "classes", "components": ["norm", {"name": "norm", "loc": 1}, "expon"]}
CASES = [
    (CLAW, {"name": "kspacing", "k": 3}, 14, "l1"),
    ("cauchy", {"name": "kspacing", "k": 1}, 6, "l1"),
    (CLAW, {"name": "grid", "bins": 5, "range": [-1, 2]}, 20, "l1"),
    (SQUARE, {"name": "gessaman", "k": 1}, 8, "l1"),
    (THREE, {"name": "kspacing", "k": 3}, 10, "risk"),
    (WAVE, {"name": "gessaman", "k": 3}, 12, "risk"),
    (WAVE, {"name": "grid", "bins": 3}, 20, "risk"),
]


@pytest.mark.parametrize(("distribution", "scheme", "n", "metric"), CASES)
def test_errors_agree_in_distribution(distribution, scheme, n, metric):
    direct = replicates(distribution, scheme, n, "direct", 5000, [metric])[metric]
    points = replicates(distribution, scheme, n, "points", 500, [metric])[metric]
    assert stats.ks_2samp(direct.round(9), points.round(9)).pvalue > 1e-4


@pytest.mark.parametrize(("d", "n", "k"), [(1, 9, 3), (2, 12, 3), (3, 8, 1), (3, 16, 2)])
def test_labels_of_the_points_on_the_cuts(d, n, k):
    """With so few points to a cell, treating those on its faces as ordinary ones would show."""
    law = build(
        "distribution",
        {"name": "posterior", "d": d, "eta": "*".join(f"x{j + 1}" for j in range(d))},
    )
    scheme, rng = build("scheme", {"name": "gessaman", "k": k}), stream("test")
    direct = scheme.fit(Direct(law, n, [stream("test", r) for r in range(6000)]), rng).counts
    direct = direct.reshape(6000, -1, 2)[:, :, 1]
    real = [
        scheme.fit(Points(*law.labelled_sample(n, rng), 2), rng).counts[:, 1] for _ in range(2000)
    ]
    for statistic in (lambda ones: ones, lambda ones: np.sum(ones, axis=1) ** 2):
        assert np.all(
            stats.ttest_ind(statistic(direct), statistic(real), equal_var=False).pvalue > 1e-5
        )


@pytest.mark.parametrize(("distribution", "scheme", "n", "metric"), CASES)
def test_a_replication_is_the_same_alone_and_in_a_batch(distribution, scheme, n, metric):
    extra = (
        ["l1_normalized", "hellinger", "l1_approximation"]
        if metric == "l1"
        else ["estimation_error"]
    )
    metrics = tuple(build("metric", name) for name in [metric, "deviation", "diameter", *extra])
    case = Case(
        build("distribution", distribution), build("scheme", scheme), 9 * n, "direct", metrics, 3
    )
    together = simulate(case, range(12))
    for r in (0, 5, 11):
        for column, alone in simulate(case, [r]).items():
            assert alone[0] == together[column][r], column


def test_cuts_that_collapse_are_merged_and_reported():
    matterhorn = {"name": "berlinet_devroye", "number": 14}
    rows = replicates(
        matterhorn, {"name": "kspacing", "k": 10**8}, 10**12, "direct", 3, ["l1", "integral"]
    )
    assert np.all(rows["cells"] < 10**4 - 20)
    np.testing.assert_allclose(rows["integral"], 1)
    assert np.all(rows["eval_error"] > 0.0027)


@pytest.mark.parametrize(
    ("distribution", "scheme", "expected"),
    [
        (CLAW, "kspacing", "direct"),
        (WAVE, "gessaman", "direct"),
        ("ripley", {"name": "grid", "range": [-2, 2]}, "direct"),
        ("ripley", "gessaman", "points"),
        ("norm", {"name": "grid", "range": "data"}, "points"),
        ("norm", {"name": "grid", "width": 0.1}, "points"),
        ({"name": "boundary", "d": 3, "curve": "x1*x2"}, "grid", "points"),
    ],
)
def test_what_auto_chooses(distribution, scheme, expected):
    assert (
        best_sampling(build("distribution", distribution), build("scheme", scheme), 1000, ())
        == expected
    )

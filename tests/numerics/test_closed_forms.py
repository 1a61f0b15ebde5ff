"""Mean errors that are known exactly, in both sampling modes."""

import math

import numpy as np
import pytest
from scipy import special, stats

from tests.oracles import assert_mean, replicates

P = {"name": "posterior", "d": 1, "eta": "x1"}


def gap(a, c, n):
    """E|B − c| for the spacing B ~ Beta(a, n + 1 − a) of a uniform order statistics."""
    u, b = a / (n + 1), n + 1 - a
    return (c - u) * (2 * special.betainc(a, b, c) - 1) + 2 * c * (1 - c) * stats.beta.pdf(
        c, a, b
    ) / (n + 1)


@pytest.mark.parametrize(
    ("n", "k", "sampling", "count"),
    [
        (100, 10, "points", 600),
        (100, 10, "direct", 8000),
        (23, 4, "direct", 8000),
        (10**12, 10**9 + 7, "direct", 200),
    ],
)
@pytest.mark.parametrize("outer", ["data", "open"])
def test_kspacing_on_uniform_data(n, k, sampling, count, outer):
    m = -(-n // k)
    r = n - k * (m - 1)
    ends = {
        "open": (k + r + 1) / (n + 1),
        "data": gap(k - 1, k / n, n) + gap(r, r / n, n) + 2 / (n + 1),
    }
    rows = replicates(
        "uniform", {"name": "kspacing", "k": k, "outer": outer}, n, sampling, count, ["l1"]
    )
    assert_mean(rows["l1"], (m - 2) * gap(k, k / n, n) + ends[outer])
    assert set(rows["cells"]) == {m}


@pytest.mark.parametrize("sampling", ["points", "direct"])
@pytest.mark.parametrize("k", [1, 2, 5])
def test_fixed_k_limit_for_any_density(k, sampling):
    rows = replicates("norm", {"name": "kspacing", "k": k}, 20000, sampling, 10, ["l1"])
    assert_mean(rows["l1"], 2 * k**k * math.exp(-k) / math.factorial(k))


@pytest.mark.parametrize(
    ("n", "m", "sampling", "count"),
    [
        (1000, 7, "points", 500),
        (1000, 7, "direct", 8000),
        (10**12, 1000, "direct", 200),
        (10**14, 100, "direct", 2000),
    ],
)
def test_regular_histogram_on_uniform_data(n, m, sampling, count):
    v = n // m + 1
    rows = replicates(
        "uniform", {"name": "grid", "bins": m}, n, sampling, count, ["l1", "deviation"]
    )
    assert_mean(rows["l1"], 2 * (m - 1) * v / n * stats.binom.pmf(v, n, 1 / m))
    np.testing.assert_allclose(rows["deviation"], rows["l1"], atol=1e-12)


def test_asymptotic_constant_of_the_normal_histogram():
    n, width = 10**12, 3.373e-4
    grid = {"name": "grid", "bins": 40000, "range": [-20000 * width, 20000 * width]}
    rows = replicates("norm", grid, n, "direct", 8, ["l1"])
    assert_mean(rows["l1"] * 1e4, 1.1897)


@pytest.mark.parametrize("sampling", ["points", "direct"])
@pytest.mark.parametrize(("k", "risk"), [(1, 1 / 3), (2, 1 / 3), (3, 3 / 10), (5, 2 / 7)])
def test_fixed_k_vote(k, risk, sampling):
    assert_mean(
        replicates(P, {"name": "kspacing", "k": k}, 12000, sampling, 20, ["risk"])["risk"], risk
    )


@pytest.mark.parametrize("sampling", ["points", "direct"])
def test_ties_go_to_the_smallest_class(sampling):
    rows = replicates({**P, "eta": 0.7}, {"name": "kspacing", "k": 2}, 4000, sampling, 30, ["risk"])
    assert_mean(rows["risk"], 0.504)


@pytest.mark.parametrize(("sampling", "count"), [("points", 1000), ("direct", 20000)])
def test_grid_classifier(sampling, count):
    size, eta = np.arange(101)[:, None], (np.arange(4) + 0.5) / 4
    q = (stats.binom.pmf(size, 100, 1 / 16) * stats.binom.sf(size // 2, size, eta)).sum(axis=0)
    rows = replicates({**P, "d": 2}, {"name": "grid", "bins": 4}, 100, sampling, count, ["risk"])
    assert_mean(rows["risk"], np.mean(eta * (1 - q) + (1 - eta) * q))


def test_classifiers_run_at_a_trillion_points():
    diagonal = {"name": "boundary", "d": 2, "curve": "x1", "noise": 0.1}
    metrics = ["excess_risk", "approximation_error"]
    grid = replicates(diagonal, {"name": "grid", "bins": 300}, 10**12, "direct", 2, metrics)
    np.testing.assert_allclose([grid[name] for name in metrics], 0.4 / 300, atol=1e-9)
    # Nearly regular blocks: the diagonal halves 300 of them, and each half is wrong either way.
    blocks = replicates(
        diagonal, {"name": "gessaman", "k": "n/300^2 + 1"}, 10**12, "direct", 2, metrics
    )
    np.testing.assert_allclose(blocks["excess_risk"], 0.4 / 300, rtol=0.02)


def test_integral_is_the_share_of_points_in_bounded_cells():
    open_ends = {"name": "kspacing", "k": 30, "outer": "open"}
    rows = replicates("norm", open_ends, 100, "direct", 50, ["integral", "l1", "l1_normalized"])
    np.testing.assert_allclose(rows["integral"], 0.6)
    assert np.all(rows["l1_normalized"] <= 2 * rows["l1"])
    assert np.isnan(
        replicates("norm", open_ends, 60, "direct", 3, ["l1_normalized"])["l1_normalized"]
    ).all()


@pytest.mark.parametrize(
    ("rule", "published"), [("aic", 0.1854), ("bic", 0.1941), ("birge_rozenholc", 0.1872)]
)
def test_published_hellinger_distances(rule, published):
    values = replicates("norm", {"name": "grid", "bins": rule}, 200, "points", 500, ["hellinger"])[
        "hellinger"
    ]
    # The published figure is a mean of 500 replications too.
    assert abs(values.mean() - published) < 4 * np.sqrt(2 / 500) * values.std()

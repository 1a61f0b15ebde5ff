"""Which cell a point falls in, and what `fit` does with data as people have it."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import partcons
from partcons.schemes.bin_rules import choose_bins


def blocks_by_recursion(x, m, axis=0):
    """The sizes of Gessaman's cells, straight from the definition."""
    if axis == x.shape[1]:
        return [len(x)]
    column, step = np.sort(x[:, axis]), max(1, -(-len(x) // m))
    edges = [-np.inf, *sorted(set(column[step - 1 : -1 : step])), np.inf]
    parts = [x[(x[:, axis] > a) & (x[:, axis] <= b)] for a, b in pairwise(edges)]
    return [size for part in parts for size in blocks_by_recursion(part, m, axis + 1)]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(1, 90), st.integers(1, 3), st.integers(1, 12), st.sampled_from([3, 10, 10**9]))
def test_gessaman_follows_its_definition(n, d, k, values):
    x = np.random.default_rng(n).integers(values, size=(n, d)).astype(float)
    m = next(m for m in range(1, n + 1) if m**d * k >= n)
    estimate = partcons.fit({"name": "gessaman", "k": k}, x, np.zeros(n, int))
    assert estimate.counts[:, 0].tolist() == blocks_by_recursion(x, m)


def test_gessaman_takes_exact_roots():
    x, y = partcons.sample({"name": "posterior", "d": 5}, 3125)
    assert partcons.fit({"name": "gessaman", "k": 1}, x, y).cells == 5**5


def test_a_classifier_keeps_the_cut_at_the_minimum():
    x = np.arange(12.0)
    assert partcons.fit({"name": "kspacing", "k": 1}, x).cells == 11
    assert partcons.fit({"name": "kspacing", "k": 1}, x, x % 2).cells == 12


@pytest.mark.parametrize("tenths", [1, 3, 7])
def test_rounded_data_on_an_edge_go_to_the_left(tenths):
    x = np.arange(1, 31) * tenths / 10
    for grid in ({"width": tenths / 10}, {"bins": 30, "range": [0, 3 * tenths]}):
        assert partcons.fit({"name": "grid", **grid}, x).counts.ravel().tolist() == [1] * 30


def test_the_first_cell_is_closed_and_the_outside_counts_for_nothing():
    estimate = partcons.fit({"name": "grid", "bins": 2, "range": [0, 1]}, [0, 0.5, 1, 7])
    assert estimate.pdf([-0.1, 0, 0.5, 0.6, 1, 7]).tolist() == [0, 1, 1, 0.5, 0.5, 0]


def test_outer_cells_of_a_grid_classifier_are_unbounded():
    estimate = partcons.fit({"name": "grid", "bins": 3}, [0.1, 0.9], ["b", "c"])
    assert estimate.predict([-5, 0.5, 5]).tolist() == ["b", "b", "c"]


def test_the_default_range_is_refused_if_data_fall_outside():
    with pytest.raises(partcons.InputError, match=r"`range`.*`width`"):
        partcons.fit("grid", partcons.sample("norm", 50))


def test_heavy_tails_and_many_dimensions_stay_sparse():
    x = partcons.sample({"name": "berlinet_devroye", "number": 9}, 10_000)
    estimate = partcons.fit({"name": "grid", "width": 0.5}, x)
    assert estimate.cells == len(set(np.ceil(2 * x)))
    x, y = partcons.sample({"name": "posterior", "d": 30}, 200)
    estimate = partcons.fit({"name": "grid", "bins": 3}, x, y)
    assert estimate.cells == 3**30
    assert np.array_equal(estimate.predict(x), y)


@pytest.mark.parametrize("name", ["norm", "expon", "cauchy"])
def test_bin_rules_against_their_definitions(name):
    x, n = partcons.sample(name, 300), 300
    for rule in ("scott", "fd"):
        assert choose_bins(rule, x) == len(np.histogram_bin_edges(x, rule)) - 1
    scores = {"aic": [], "cv": []}
    for k in range(1, int(n / np.log(n)) + 1):
        counts, h = np.histogram(x, k)[0], np.ptp(x) / k
        scores["aic"].append(sum(c * np.log(c / (n * h)) for c in counts if c) - k)
        scores["cv"].append(
            2 * np.sum(counts * (counts - 1)) / (n * (n - 1) * h) - np.sum(counts**2) / (n * n * h)
        )
    for rule, score in scores.items():
        assert choose_bins(rule, x) == 1 + np.argmax(score)


def test_data_frames_are_matched_by_column_name():
    x, y = partcons.sample("ripley", 200)
    frame = pd.DataFrame(x, columns=["u", "v"])
    estimate = partcons.fit(
        "gessaman", frame, pd.Series(np.where(y, "yes", "no"), dtype="category")
    )
    expected = np.where(partcons.fit("gessaman", x, y).predict(x), "yes", "no")
    assert estimate.predict(frame[["v", "u"]]).tolist() == expected.tolist()


def test_a_class_missing_from_the_sample_keeps_its_number():
    three = {"name": "classes", "priors": [0.1, 0.2, 0.7], "components": ["norm"] * 3}
    assert partcons.evaluate(partcons.fit("kspacing", [0, 1], [2, 2]), three)[
        "risk"
    ] == pytest.approx(0.3)


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([1, np.nan], None, "row 1.*NaN"),
        (pd.DataFrame({"age": [1, np.inf]}), None, "column age is infinite"),
        (
            pd.DataFrame({"age": pd.array([1, None], dtype="Int64"), "size": [1.5, 2]}),
            None,
            "age is missing",
        ),
        (["a", "b"], None, "real numbers"),
        ([], None, "no points"),
        ([2, 2, 2], None, "constant"),
        ([1, 2], [0], "one label for each"),
        ([1, 2], ["a", None], "row 1 is missing"),
        ([1, 2], [0.5, 0.7], "continuous"),
    ],
)
def test_bad_data_name_the_cause(x, y, message):
    with pytest.raises(partcons.InputError, match=message):
        partcons.fit("gessaman", x, y)


def test_a_random_distribution_is_evaluated_with_the_seed_of_its_sample():
    estimate = partcons.fit(
        {"name": "kspacing", "k": 1}, *partcons.sample("slow_rate", 5000, seed=4)
    )
    with pytest.raises(partcons.InputError, match="seed"):
        partcons.evaluate(estimate, "slow_rate")
    assert partcons.evaluate(estimate, "slow_rate", seed=4)["risk"] < 0.05


@pytest.mark.parametrize("name", ["norm", "cauchy", "uniform"])
@pytest.mark.parametrize("decimals", [2, 15])
def test_large_samples_are_cut_as_by_sorting(name, decimals):
    x = partcons.sample({"name": "product", "component": name, "d": 2}, 70_000).round(decimals)
    estimate = partcons.fit({"name": "gessaman", "k": 1000}, x, np.zeros(len(x), int))
    assert estimate.counts[:, 0].tolist() == blocks_by_recursion(x, 9)


def test_a_narrow_grid_far_from_zero_counts_by_its_edges():
    x = 1e9 + 1e-3 * partcons.sample("uniform", 5000)
    estimate = partcons.fit({"name": "grid", "bins": 700, "range": "data"}, x)
    cell = np.searchsorted(estimate.partition.hi[:, 0], x)
    assert estimate.counts[:, 0].tolist() == np.bincount(cell, minlength=700).tolist()


@pytest.mark.parametrize("bins", [1500, 3000], ids=["table", "search"])
def test_a_sparse_grid_finds_its_occupied_cubes_and_no_others(bins):
    rng = np.random.default_rng(0)
    x = np.r_[rng.random((500, 2)), [[0, 0], [1, 1]]]
    estimate = partcons.fit({"name": "grid", "bins": bins}, x)
    points = np.r_[x, x + rng.normal(0, 1 / bins, x.shape), [[2, 0.5], [-1, -1]]]
    lo, hi = estimate.partition.corners
    inside = np.all((points[:, None] >= lo) & (points[:, None] <= hi), axis=2)
    assert estimate.partition.sparse
    expected = np.where(inside.any(axis=1), inside.argmax(axis=1), -1)
    np.testing.assert_array_equal(estimate.partition.locate(points), expected)

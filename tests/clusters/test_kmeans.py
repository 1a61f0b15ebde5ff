from fractions import Fraction
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cluster import KMeans

import partcons
from partcons.clustering.lloyd import best_of_runs, lloyd


def fitted(x, k, seed=0, **more):
    y = np.arange(len(x)) % 2
    return partcons.fit({"name": "kmeans", "k": k, **more}, x, y, seed=seed)


def distortion(x, estimate):
    return ((x - estimate.partition.centres[estimate.locate(x)]) ** 2).sum()


def exact_cost(values):
    values = [Fraction(v) for v in values]
    return sum(v * v for v in values) - sum(values) ** 2 / len(values)


def least_cost(x, k):
    """Every split of the sorted values into k intervals, in rational arithmetic."""
    cost = cache(lambda i, j: exact_cost(x[i:j]))

    @cache
    def rest(i, k):
        splits = (cost(i, j) + rest(j, k - 1) for j in range(i + 1, len(x)) if k > 1)
        return min([cost(i, len(x)), *splits])

    return rest(0, k)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(
        st.builds(
            lambda base, step: base + step / 8,
            st.sampled_from([0, 0, 0, 50, 1e6, 1e12, -1e12]),
            st.integers(0, 24),
        ),
        min_size=1,
        max_size=18,
    ),
    st.integers(1, 9),
)
def test_the_line_matches_brute_force(values, k):
    x = sorted(values)
    sizes = fitted(x, k).counts.sum(axis=1)
    assert len(sizes) == min(k, len(set(x)))
    found = sum(exact_cost(x[i:j]) for i, j in pairwise([0, *np.cumsum(sizes)]))
    assert float(found) == pytest.approx(float(least_cost(x, k)), rel=1e-12)


@pytest.mark.parametrize("law", ["random", "standard_normal", "standard_cauchy"])
def test_the_line_matches_the_quadratic_programme(law):
    x = np.sort(getattr(np.random.default_rng(0), law)(300))
    cost = np.full((301, 301), np.inf)
    for i in range(300):
        z = x[i:] - x[i]
        cost[i, i + 1 :] = np.cumsum(z * z) - np.cumsum(z) ** 2 / np.arange(1, len(z) + 1)
    best = cost[0]
    for k in range(2, 80):
        best = (best[:, None] + cost).min(axis=0)
        assert distortion(x[:, None], fitted(x, k)) == pytest.approx(best[-1], rel=1e-9)


@pytest.mark.parametrize("k", [7, 61, 70, 119])
def test_evenly_spaced_points_whose_optima_tie(k):
    sizes = fitted(np.arange(120), k).counts.sum(axis=1)
    assert len(sizes) == k
    assert np.ptp(sizes) <= 1


def test_outliers_and_offsets_leave_the_other_centres_alone():
    x = np.random.default_rng(0).integers(0, 2**20, 20_000) / 2**10
    sizes = fitted(x, 30).counts.sum(axis=1).tolist()
    assert fitted(x + 2.0**40, 30).counts.sum(axis=1).tolist() == sizes
    assert fitted(np.r_[-1e12, x, 1e15], 32).counts.sum(axis=1).tolist() == [1, *sizes, 1]


@pytest.mark.parametrize("d", [2, 8])
@pytest.mark.parametrize("iterations", [1, 3, 300])
@pytest.mark.parametrize("stray", [0, 100])
def test_lloyd_matches_scikit_learn(d, iterations, stray):
    x = np.random.default_rng(d).exponential(size=(4000, d))
    start = x[:25].copy()
    start[3] += stray  # this centre then has no points
    theirs = KMeans(25, init=start, max_iter=iterations).fit(x).cluster_centers_
    assert lloyd(x, start, iterations) == pytest.approx(theirs, abs=1e-10)


@pytest.mark.parametrize("d", [2, 8])
def test_small_far_clusters_get_centres_although_the_starts_use_a_subsample(d):
    rng = np.random.default_rng(0)
    x = rng.random((50_000, d))
    x[:6] += 1e5 * np.repeat([[1], [-1], [3]], 2, axis=0)
    assert sorted(fitted(x, 8).counts.sum(axis=1))[:3] == [2, 2, 2]


def test_restarts_keep_the_best_run():
    x = np.random.default_rng(0).random((500, 2))
    rng = np.random.default_rng(1)
    runs = [best_of_runs(x, 12, 1, rng)[0] for _ in range(5)]
    costs = [((x[:, None] - c) ** 2).sum(axis=2).min(axis=1).sum() for c in runs]
    assert len(set(costs)) > 1
    assert np.array_equal(
        best_of_runs(x, 12, 5, np.random.default_rng(1))[0], runs[np.argmin(costs)]
    )


@pytest.mark.parametrize("d", [1, 2, 30])
@pytest.mark.parametrize("copies", [1, 2000])
def test_with_few_distinct_points_each_is_a_centre(d, copies):
    points = np.random.default_rng(0).random((5, d))
    x = np.r_[points[:1], np.repeat(points[1:], copies, axis=0)]
    estimate = fitted(x, 9)
    assert estimate.cells == 5
    assert np.array_equal(estimate.partition.centres[estimate.locate(x)], x)
    assert fitted(points[:1], 9).cells == 1


@pytest.mark.parametrize("d", [1, 2, 5])
def test_the_density_integrates_to_the_share_of_points_in_bounded_cells(d):
    x = np.random.default_rng(0).random((2000, d))
    clipped = partcons.fit({"name": "kmeans", "k": 20}, x)
    assert clipped.volumes.sum() == pytest.approx(np.ptp(x, axis=0).prod())
    literal = partcons.fit({"name": "kmeans", "k": 20, "outer": "open"}, x)
    assert literal.weights.sum() == pytest.approx(np.mean(literal.pdf(x) > 0))
    assert literal.weights.sum() < 1


@pytest.mark.parametrize(
    ("scheme", "x", "message"),
    [
        ({}, np.eye(30), "up to d = 6"),
        ({}, [[0, 1], [1, 1], [2, 1]], "constant"),
        ({}, [1e200, 0], "Rescale"),
        ({}, [1e-200, 0], "Rescale"),
        ({"restarts": 0}, [0, 1], "restarts"),
        ({"k": "n"}, np.zeros((30_000, 2)), "at most 20000 centres"),
    ],
)
def test_what_cannot_be_done_is_refused(scheme, x, message):
    with pytest.raises(partcons.InputError, match=message):
        partcons.fit({"name": "kmeans", **scheme}, x)

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import partcons
from partcons.sieves import line, space

SAMPLES = st.lists(st.tuples(st.integers(0, 8), st.integers(0, 1)), min_size=1, max_size=25)


def fitted(x, y, degree, **more):
    return partcons.fit({"name": "polynomial", "degree": degree, **more}, x, y)


def errors(x, y, degree, **more):
    return np.count_nonzero(fitted(x, y, degree, **more).predict(x) != y)


def noisy(n, d, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.random((n, d))
    return x, (rng.random(n) < x[:, 0]).astype(int)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(SAMPLES, st.integers(1, 6), st.sampled_from([0, 0.1, 0.4, 2]))
def test_the_line_matches_brute_force(sample, degree, tolerance):
    x, y = np.array(sample).T
    rules = np.array(list(product([0, 1], repeat=9)))
    rules = rules[np.count_nonzero(np.diff(rules), axis=1) <= degree]
    least = (rules[:, x] != y).sum(axis=1).min()
    assert least <= errors(x, y, degree, tolerance=tolerance) <= least + tolerance * len(x)
    assert fitted(x, y, degree, tolerance=tolerance).cells <= degree + 1


def test_roots_lie_midway_even_between_neighbouring_floats():
    assert fitted([0, 1, 3, 7], [0, 1, 1, 0], 2).partition.cuts.tolist() == [0.5, 5]
    assert errors(1 + np.arange(6) * 2.0**-52, np.arange(6) % 2, 5) == 0


@pytest.mark.parametrize(("n", "d", "degree"), [(5000, 1, 1), (5000, 1, 12), (30, 2, 1)])
def test_a_tolerance_is_used_up(n, d, degree):
    x, y = noisy(n, d)
    assert errors(x, y, degree, tolerance=0.1) == errors(x, y, degree) + n // 10


def fewest_errors(features, y):
    """In general position, an optimal boundary can be moved to pass through V − 1 points."""
    best = len(y)
    for on in combinations(range(len(y)), features.shape[1] - 1):
        w = np.linalg.svd(features[list(on)])[2][-1]
        wrong = np.delete((features @ w > 0) != y, on)
        best = min(best, wrong.sum(), (~wrong).sum())
    return best


@pytest.mark.parametrize(("n", "d", "degree"), [(24, 2, 1), (14, 3, 1), (13, 2, 2)])
@pytest.mark.parametrize("seed", range(3))
def test_space_matches_brute_force(n, d, degree, seed):
    x, _ = noisy(n, d, seed)
    y = np.random.default_rng(seed).permutation(n) % 2
    powers = [p for p in product(range(degree + 1), repeat=d) if sum(p) <= degree]
    least = fewest_errors((x[:, None] ** np.array(powers)).prod(axis=2), y)
    assert errors(x, y, degree) == least
    assert errors(1e6 + x * np.logspace(-2, 9, d), y, degree) == least


def test_a_gap_far_narrower_than_any_usual_margin_is_found():
    x = np.array([[0, 0], [1, 0], [0.5, 1e-7], [0.5, -1], [0.3, 1], [0.9, 0.5]])
    assert errors(x, np.array([0, 0, 1, 0, 1, 1]), 1) == 0


def test_points_on_one_line_are_not_all_counted_right():
    t = np.arange(9.0)
    x, y = np.r_[np.c_[t, 2 * t], [[0, 5], [5, 0]]], np.r_[t % 2, 0, 1]
    assert errors(x, y, 1) == errors(t, t % 2, 1) == 4


@pytest.mark.parametrize("d", [1, 2, 30])
def test_one_point_one_class_and_equal_points(d):
    assert fitted(np.ones((1, d)), ["a"], 1).predict(np.zeros((1, d))).tolist() == ["a"]
    assert errors(noisy(9, d)[0], np.ones(9), 1, tolerance=0.5) == 0
    assert errors(np.ones((5, d)), np.array([1, 0, 1, 0, 1]), 1) == 2
    assert not fitted(np.ones((2, d)), [0, 1], 1).predict(np.ones((1, d))).any()


@pytest.mark.parametrize(
    ("shape", "y", "more", "message"),
    [
        ((6, 1), None, {}, "two classes"),
        ((6, 1), np.arange(6) % 3, {}, "two classes"),
        ((101, 2), np.arange(101) % 2, {}, "up to n = 100"),
        ((6, 30), np.arange(6) % 2, {"degree": 3}, "coefficients"),
        ((6, 1), np.arange(6) % 2, {"tolerance": -0.1}, "negative"),
        ((10**6, 1), np.arange(10**6) % 2, {"degree": "n/10"}, "limit"),
    ],
)
def test_what_cannot_be_done_is_refused(shape, y, more, message):
    with pytest.raises(partcons.InputError, match=message):
        partcons.fit({"name": "polynomial", **more}, np.zeros(shape), y)


def test_work_past_the_limits_is_an_error_and_never_an_approximation(monkeypatch):
    monkeypatch.setattr(space, "MAX_NODES", 1)
    with pytest.raises(partcons.InputError, match="not proved"):
        fitted(*noisy(60, 2), 2)
    monkeypatch.setattr(line, "MAX_STEPS", 1000)
    with pytest.raises(partcons.InputError, match="limit"):
        fitted(np.arange(100), np.arange(100) % 2, 60)

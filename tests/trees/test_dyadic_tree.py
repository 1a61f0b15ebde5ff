"""The dyadic tree, against a search that prunes nothing and remembers nothing."""

from math import log, log2, sqrt

import numpy as np
import pytest

import partcons
from partcons.schemes import dyadic_tree
from partcons.schemes.dyadic_tree import DyadicTree


def leaf_cost(labels, depth, n, d, damping):
    code = (2 + log2(d)) * depth + 1
    p = 4 * max(len(labels) / n, (code * log(2) + log(n)) / n)
    errors = len(labels) - np.bincount(labels, minlength=1).max()
    return errors / n + damping * sqrt(2 * p * (code * log(2) + log(2 * n)) / n)


def least_cost(x, y, damping, free):
    n, d = x.shape

    def search(x, y, halvings):
        costs = [leaf_cost(y, sum(halvings), n, d, damping)]
        for axis in range(d) if free else [sum(halvings) % d]:
            if len(set(y)) > 1 and 2 ** halvings[axis] < n:
                upper, chosen = x[:, axis] > 0.5, np.arange(d) == axis
                x_again = x + chosen * (x - upper[:, None])
                costs.append(
                    sum(search(x_again[s], y[s], halvings + chosen) for s in (upper, ~upper))
                )
        return min(costs)

    return search(x, y, np.zeros(d, int))


def cost_of(estimate, x, y, damping):
    lo, hi = estimate.partition.clipped(partcons.Box.unit(x.shape[1]))
    depths, cell = -np.log2(hi - lo).sum(axis=1), estimate.locate(x)
    return sum(leaf_cost(y[cell == i], j, *x.shape, damping) for i, j in enumerate(depths))


@pytest.mark.parametrize("damping", [0, 0.01, 0.04])
@pytest.mark.parametrize(
    ("n", "d", "classes", "splits"),
    [
        (200, 1, 2, "free"),
        (60, 2, 2, "free"),
        (30, 2, 3, "free"),
        (8, 3, 2, "free"),
        (300, 2, 2, "cyclic"),
        (200, 5, 3, "cyclic"),
    ],
)
def test_the_tree_has_the_least_penalised_risk(n, d, classes, splits, damping):
    rng = np.random.default_rng(n + d)
    for x in rng.random((n, d)), rng.integers(17, size=(n, d)) / 16:
        signal = (x[:, -1] * 3 + x[:, 0]).astype(int) % classes
        y = np.where(rng.random(n) < 0.2, rng.integers(classes, size=n), signal)
        estimate = partcons.fit(DyadicTree(damping=damping, splits=splits), x, y)
        assert cost_of(estimate, x, y, damping) == pytest.approx(
            least_cost(x, y, damping, splits == "free"), abs=1e-12
        )


def diagonal(n):
    rng = np.random.default_rng(n)
    x = rng.random((n, 2))
    return x, (x[:, 1] > x[:, 0]) ^ (rng.random(n) < 0.1)


@pytest.mark.parametrize(("n", "cubes"), [(10**4, 2), (10**6, 16)])
def test_the_full_penalty_resolves_the_diagonal_as_a_coarse_grid_does(n, cubes):
    # Each of the m cubes that the diagonal halves is half wrong, so the excess risk is 0.4/m.
    problem = {"name": "boundary", "d": 2, "curve": "x1", "noise": 0.1}
    estimate = partcons.fit("dyadic_tree", *diagonal(n))
    assert partcons.evaluate(estimate, problem)["excess_risk"] == pytest.approx(0.4 / cubes)


def test_off_the_unit_cube_the_root_is_the_bounding_box():
    x, y = diagonal(2000)
    x[:2] = [[0, 0], [1, 1]]
    inside = partcons.fit(DyadicTree(damping=0.03), x, y)
    moved = partcons.fit(DyadicTree(damping=0.03), x * [3, 1e6] - 7, y)
    assert inside.cells > 10
    assert np.array_equal(inside.counts, moved.counts)


@pytest.mark.parametrize("x", [[[5.0, 5.0]], [-5e-324, 0], np.full((9, 2), 3.0), np.zeros((9, 30))])
def test_points_that_cannot_be_parted_give_one_cell(x):
    assert partcons.fit(DyadicTree(damping=0), x, np.arange(len(x)) % 2).cells == 1


def test_cuts_are_free_in_the_plane_and_cyclic_above():
    assert [DyadicTree().values(10, d)["splits"] for d in (2, 3)] == ["free", "cyclic"]


def test_what_cannot_be_done_is_refused(monkeypatch):
    x, y = diagonal(1000)
    with pytest.raises(partcons.Unsuitable, match="density"):
        partcons.fit("dyadic_tree", x)
    with pytest.raises(partcons.InputError, match="damping: it is negative"):
        partcons.fit(DyadicTree(damping=-1), x, y)
    with pytest.raises(partcons.Unsuitable, match="splits: cyclic"):
        partcons.fit(DyadicTree(splits="free"), np.tile(x, 15), y)
    monkeypatch.setattr(dyadic_tree, "MAX_REMEMBERED", 10)
    with pytest.raises(partcons.Unsuitable, match="splits: cyclic"):
        DyadicTree(damping=0).partition(partcons.Points(x, y, 2), None)


@pytest.mark.parametrize("ends", [(-1.7e308, 1.7e308), (-1e-300, 0), (3, 3 + 2**-51), (-3, 8)])
def test_the_two_ends_of_any_range_are_parted(ends):
    x, y = np.repeat(ends, 20), np.repeat([0, 1], 20)
    assert np.array_equal(partcons.fit(DyadicTree(damping=0.01), x, y).predict(x), y)

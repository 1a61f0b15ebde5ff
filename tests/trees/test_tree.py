"""The median, Gini and oblique trees, against slow and obvious versions."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.tree import DecisionTreeClassifier

import partcons
from partcons.schemes.gini_kernels import sorted_entries

SPLITS = ["median", "gini", "hyperplane"]


def fit(split, min_leaf, x, y=None):
    return partcons.fit({"name": "tree", "split": split, "min_leaf": min_leaf}, x, y)


def median_leaves(x, rows, k, axis=0):
    for j in (np.arange(x.shape[1]) + axis) % x.shape[1]:
        sides = [x[rows, j] <= value for value in np.unique(x[rows, j])]
        left = max(reversed(sides), key=lambda side: min(side.sum(), (~side).sum()))
        if min(left.sum(), (~left).sum()) >= k:
            return median_leaves(x, rows[left], k, j + 1) + median_leaves(x, rows[~left], k, j + 1)
    return [rows.tolist()]


@pytest.mark.parametrize("values", [4, 30, 10**9])
@pytest.mark.parametrize(("d", "k"), [(1, 1), (2, 3), (3, 10)])
def test_median_tree_matches_its_definition(values, d, k):
    x = np.random.default_rng(d).integers(values, size=(301, d)).astype(float)
    estimate = fit("median", k, x)
    cell = estimate.locate(x)
    leaves = [np.flatnonzero(cell == i).tolist() for i in range(estimate.cells)]
    assert leaves == median_leaves(x, np.arange(301), k)


def purity(y, left):
    return sum(Fraction(int((np.bincount(y[s]) ** 2).sum()), int(s.sum())) for s in (left, ~left))


def compare_with_cart(x, y, k):
    """Walk down both trees: cuts may differ only if equally good. Counts the equal cuts."""
    ours = fit("gini", k, x, y).partition
    theirs = DecisionTreeClassifier(min_samples_leaf=k, random_state=0).fit(x, y).tree_
    same, waiting = 0, [(0, theirs, 0, np.arange(len(x)))]
    while waiting:
        i, tree, j, rows = waiting.pop()
        assert np.isnan(ours.cuts[i]) == (tree.children_left[j] < 0)
        if np.isnan(ours.cuts[i]):
            continue
        left = x[rows, ours.axes[i]] <= ours.cuts[i]
        their_left = x[rows, tree.feature[j]] <= tree.threshold[j]
        assert purity(y[rows], left) == purity(y[rows], their_left)
        agreed = ours.axes[i] == tree.feature[j] and np.array_equal(left, their_left)
        same += agreed
        assert not agreed or ours.cuts[i] == tree.threshold[j]
        for child, their_child, part in [
            (i + 1, tree.children_left[j], rows[left]),
            (ours._links.right[i], tree.children_right[j], rows[~left]),
        ]:
            if agreed:
                waiting.append((child, tree, their_child, part))
            else:  # after a tie, scikit-learn starts again from our cell
                model = DecisionTreeClassifier(min_samples_leaf=k, random_state=0)
                waiting.append((child, model.fit(x[part], y[part]).tree_, 0, part))
    return same


@pytest.mark.filterwarnings("ignore:The number of unique classes")
@pytest.mark.parametrize(
    ("n", "d", "classes", "k", "values"),
    [
        (20_000, 2, 2, 70, 2**20),
        (5000, 5, 3, 30, 2**20),
        (5000, 3, 2, 10, 12),
        (3000, 1, 5, 20, 300),
        (3000, 2, 100, 40, 2**20),
        (400, 2, 2, 1, 2**20),
    ],
)
def test_gini_tree_decides_as_scikit_learn_does(n, d, classes, k, values):
    rng = np.random.default_rng(n + d)
    x = rng.integers(-values, values, size=(n, d)).astype(float)
    signal = (np.sin(3 * x / values).sum(axis=1) * classes / 2).astype(int) % classes
    y = np.where(rng.random(n) < 0.4, rng.integers(classes, size=n), signal)
    assert compare_with_cart(x, y, k) > 20


@pytest.mark.parametrize("bits", [1, 25])
def test_entries_are_sorted_however_close_the_numbers_are(bits):
    rng = np.random.default_rng(0)
    near = [1 + rng.integers(50, size=300) * 2.0**-52, -1e9 + rng.random(300) * 1e-5]
    x = rng.permutation(np.r_[*near, [0.0, -0.0, 5e-324, -5e-324, 1.7e308, -1.7e308] * 9])[:, None]
    y = rng.integers(2**bits, size=len(x))
    (line,) = sorted_entries(x, y, bits)
    assert np.array_equal(np.sort(line >> bits), np.arange(len(x)))
    assert np.array_equal(x[line >> bits, 0], np.sort(x[:, 0]))
    assert np.array_equal(line % 2**bits, y[line >> bits])


def test_gini_tree_can_be_as_deep_as_the_sample():
    x, y = np.arange(4000.0), np.arange(4000) % 2
    assert np.array_equal(fit("gini", 1, x, y).predict(x), y)


AWKWARD = st.sampled_from(
    [0.0, -0.0, 1.0, 1 + 2**-52, 1 + 2**-51, 0.1, 0.2, 0.3, -7, 1e300, -1e308]
)


@settings(derandomize=True, deadline=None, max_examples=120, database=None)
@given(
    x=arrays(
        float, st.tuples(st.integers(1, 40), st.sampled_from([1, 2, 3, 30])), elements=AWKWARD
    ),
    k=st.sampled_from([1, 2, 5, 100]),
    classes=st.sampled_from([1, 2, 7]),
)
def test_counts_are_true_and_leaves_are_large_on_awkward_data(x, k, classes):
    y = np.arange(len(x)) % classes
    for split in SPLITS:
        estimate = fit(split, k, x, y)
        assert np.array_equal(estimate.counts, estimate.sample.tally(estimate.partition).counts)
        assert estimate.counts.sum(axis=1).min() >= min(k, len(x))


@pytest.mark.parametrize("split", ["median", "hyperplane"])
@pytest.mark.parametrize(
    "x",
    [
        [1, 1 + 2**-52, 1 + 2**-51, 2],
        np.random.default_rng(0).integers(5, size=(200, 2)) / 10,
        np.mgrid[:7, :7].reshape(2, -1).T / 10,
        np.linspace([0, 0], [1, 3], 30),
    ],
)
def test_no_cell_of_a_density_is_flat(split, x):
    estimate = fit(split, 1, x)
    assert estimate.cells > 2
    assert estimate.volumes.min() > 0
    assert estimate.volumes.sum() == pytest.approx(np.prod(np.ptp(x, axis=0)))


def test_tasks_out_of_reach_are_unsuitable():
    x = np.random.default_rng(0).random((50, 30))
    with pytest.raises(partcons.Unsuitable, match="needs labels"):
        fit("gini", 5, x)
    with pytest.raises(partcons.Unsuitable, match="volumes"):
        fit("hyperplane", 5, x)
    assert fit("median", 5, x).cells == 8


def test_oblique_cuts_follow_the_principal_direction():
    x = np.random.default_rng(0).normal(size=(2000, 3)) @ [[3, 1, 0], [0, 1, -1], [0, 0, 0.5]]
    normal = fit("hyperplane", 1000, x).partition.normals[0]
    principal = np.linalg.eigh(np.cov(x.T))[1][:, -1]
    assert abs(normal @ principal) == pytest.approx(np.linalg.norm(normal))


def test_oblique_cuts_follow_fishers_direction_for_the_class_that_stands_out():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(2000, 3)) @ rng.normal(size=(3, 3)) + 1e6
    x[:, 1] = 5
    y = np.where(x[:, 0] > x[:, 2], 2, rng.integers(2, size=2000))
    normal = fit("hyperplane", 900, x, y).partition.normals[0]
    slope = np.linalg.lstsq(x - x.mean(axis=0), y == 2)[0]
    assert normal == pytest.approx(slope / max(slope, key=abs), abs=1e-6)


@pytest.mark.parametrize("d", [2, 5])
def test_oblique_cuts_beat_axis_cuts_on_a_diagonal_boundary(d):
    # Errors fall as n^(-1/2) against n^(-1/4) at best, which at this n is a factor of 14.
    rng = np.random.default_rng(d)
    x, fresh = rng.random((2, 40_000, d))
    y = (x.sum(axis=1) > 0.47 * d) ^ (rng.random(len(x)) < 0.1)
    truth = fresh.sum(axis=1) > 0.47 * d
    errors = {s: np.mean(fit(s, "sqrt(n)", x, y).predict(fresh) != truth) for s in SPLITS}
    assert errors["hyperplane"] < min(errors["gini"], errors["median"]) / 3


def test_oblique_cells_shrink_even_when_one_axis_explains_the_labels():
    rng = np.random.default_rng(0)

    def mean_diameter(n):
        x = rng.random((n, 2))
        estimate = fit("hyperplane", "sqrt(n)", x, rng.random(n) < x[:, 0])
        return estimate.partition.diameters(partcons.Box.unit(2)) @ estimate.counts.sum(axis=1) / n

    # Sixteen times as many cells make round ones four times as small, and strips no smaller.
    assert mean_diameter(256_000) < mean_diameter(1000) / 3

"""BoxTree and HyperplaneTree, and growing them from a rule."""

import pickle

import numpy as np
import pytest

from partcons import Box, Boxes, BoxTree, HyperplaneTree, InputError, Points
from partcons.partitions import trees

NAN = np.nan


def points(n, d, seed=0):
    return Points(np.random.default_rng(seed).normal(size=(n, d)))


def test_nodes_in_preorder_give_cells_from_the_left():
    tree = BoxTree(2, [0, 1, 0, 0, 0], [0.5, 0.25, NAN, NAN, NAN])
    x = np.array([[0.5, 0.25], [0.5, 0.26], [0.51, 0.0], [-1e300, 1e300]])
    assert tree.locate(x).tolist() == [0, 1, 2, 1]
    assert tree.volumes(Box.unit(2)).tolist() == [0.125, 0.375, 0.5]
    assert pickle.loads(pickle.dumps(tree)).locate(x).tolist() == [0, 1, 2, 1]


def test_a_single_leaf_is_all_of_space():
    x = points(5, 2).x
    for tree in BoxTree(2, [0], [NAN]), HyperplaneTree([[0, 0]], [NAN]):
        assert tree.locate(x).tolist() == [0] * 5
        assert tree.volumes(Box.unit(2)) == pytest.approx([1])


@pytest.mark.parametrize(
    ("axes", "cuts"),
    [([], []), ([0], [1]), ([0, 0], [NAN, NAN]), ([0], [1, NAN, NAN]), ([2, 0, 0], [1, NAN, NAN])],
)
def test_malformed_trees_are_refused(axes, cuts):
    with pytest.raises(InputError, match="tree"):
        BoxTree(2, axes, cuts)


def test_locate_agrees_with_a_scan_of_the_boxes():
    data, rng = points(2000, 3), np.random.default_rng(1)

    def at_a_point(node):
        return (axis := rng.integers(3)), rng.choice(node.x[:, axis])

    tree = BoxTree.grow(data, at_a_point)
    x = np.r_[data.x, points(1001, 3, seed=2).x]
    assert len(tree) > 50
    assert np.array_equal(tree.locate(x), Boxes(tree.lo, tree.hi).locate(x))


def test_a_chain_is_not_limited_by_recursion():
    data = Points(np.arange(3000.0)[:, None])
    tree = BoxTree.grow(data, lambda node: (0, node.x.max() - 0.5))
    assert np.array_equal(tree.locate(data.x), np.arange(3000))


def test_a_rule_sees_its_cell_and_the_state_of_its_parent():
    x = np.linspace(0, 1, 64)[:, None]
    seen = []

    def halve(node):
        assert node.box.holds(node.x).all()
        assert np.array_equal(node.y, node.x[:, 0] > 0.5)
        seen.append((node.depth, node.state))
        return (0, np.mean(node.box), node.depth) if node.depth < 2 else None

    tree = BoxTree.grow(Points(x, x[:, 0] > 0.5, 2), halve)
    assert tree.hi[:, 0].tolist() == [0.25, 0.5, 0.75, np.inf]
    assert set(seen) == {(0, None), (1, 0), (2, 1)}


def test_cuts_that_would_leave_a_flat_or_small_cell_are_dropped():
    data = points(100, 2)
    assert len(BoxTree.grow(data, lambda node: (0, node.x[:, 0].min()))) == 1
    assert len(HyperplaneTree.grow(data, lambda node: ([1, 0], node.x[:, 0].min()))) == 1
    tree = BoxTree.grow(data, lambda node: (0, node.x[:, 0].mean()), min_leaf=10)
    assert len(tree) > 2
    assert data.tally(tree).counts.min() >= 10


def test_an_endless_rule_is_stopped(monkeypatch):
    monkeypatch.setattr(trees, "MAX_EMPTY_LEAVES", 100)
    with pytest.raises(InputError, match="stop sooner"):
        BoxTree.grow(points(5, 1), lambda node: (0, np.mean(node.box)), min_leaf=0)


@pytest.mark.parametrize(
    ("cls", "answer", "cause"),
    [
        (BoxTree, (2, 0.0), "axis 2"),
        (BoxTree, (0, NAN), "finite cut"),
        (BoxTree, 0.5, "None for a leaf"),
        (HyperplaneTree, ([1], 0.0), "2 numbers"),
        (HyperplaneTree, ([0, 0], 0.0), "not zero"),
    ],
)
def test_a_bad_answer_is_named(cls, answer, cause):
    with pytest.raises(InputError, match=cause):
        cls.grow(points(9, 2), lambda node: answer)


@pytest.mark.parametrize("d", [1, 2, 3])
def test_oblique_cells_are_their_halfspaces_and_tile_the_box(d):
    data, rng = points(400, d), np.random.default_rng(1)

    def random_direction(node):
        return (normal := rng.normal(size=d)), np.mean(node.x @ normal)

    tree = HyperplaneTree.grow(data, random_direction, min_leaf=20)
    cell = tree.locate(data.x)
    assert np.bincount(cell).min() >= 20
    assert len(tree) > 4
    assert tree.volumes(data.box).sum() == pytest.approx(np.prod(data.box.hi - data.box.lo))
    assert isinstance(tree, Boxes) == (d == 1)
    for i in range(len(tree) if d > 1 else 0):
        a, b = tree.halfspaces(i)
        assert np.array_equal((data.x @ a.T <= b).all(axis=1), cell == i)

"""Partitions made by binary trees of axis-parallel or oblique cuts.

A tree is given by its nodes in preorder: the root, all of its left subtree, then all of its right
subtree. A leaf has the cut NaN. A point on a cut goes left, and cells are numbered from the left.
"""

import math
from collections.abc import Callable
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from partcons.arrays import Floats, Ints, Mask
from partcons.errors import InputError
from partcons.partitions.base import Box
from partcons.partitions.boxes import Boxes
from partcons.partitions.polytopes import Polytopes

if TYPE_CHECKING:
    from partcons.sources.points import Points

MAX_EMPTY_LEAVES = 10**6


class Node(NamedTuple):
    """A cell of a growing tree, as a splitting rule sees it."""

    x: Floats  # its points
    y: Ints | None  # and their labels
    box: Box  # the sample's bounding box, narrowed by every axis-parallel cut above
    depth: int  # 0 at the root
    state: Any = None  # the third item that the rule returned for its parent


# A rule answers a node with None for a leaf, or with (axis or normal, cut[, state]).
Rule = Callable[[Node], tuple[Any, ...] | None]


class _Links:
    """The shape of a tree, recovered from where its leaves are."""

    def __init__(self, cuts: Floats) -> None:
        from partcons.partitions.tree_kernels import right_children

        is_leaf = np.isnan(cuts)
        unfinished = np.cumsum(np.where(is_leaf, -1, 1))
        if cuts.ndim != 1 or np.flatnonzero(unfinished < 0).tolist() != [len(cuts) - 1]:
            raise InputError("these cuts are no tree. List every node in preorder, NaN for a leaf.")
        self.cuts = cuts
        self.cells = (len(cuts) + 1) // 2
        self.right: Ints = right_children(is_leaf)
        self.first: Ints = np.cumsum(is_leaf) - is_leaf  # the first cell below each node
        left = np.arange(len(cuts)) + ~is_leaf
        self._children = np.column_stack([left, self.right]).view(np.uint64)

    def locate(self, x: Floats, axes: Ints, normals: Floats | None) -> Ints:
        from partcons.partitions.tree_kernels import descend

        x = np.ascontiguousarray(x, dtype=float)
        return descend(x, axes, normals, self.cuts, self._children, self.first)


class BoxTree(Boxes):
    """Space cut into boxes: node i sends x left if x[axes[i]] <= cuts[i]."""

    def __init__(self, d: int, axes: ArrayLike, cuts: ArrayLike) -> None:
        from partcons.partitions.tree_kernels import cut_boxes

        self.cuts: Floats = np.ascontiguousarray(cuts, dtype=float)
        self._links = links = _Links(self.cuts)
        if np.shape(axes) != self.cuts.shape:
            raise InputError("a tree needs one axis for each node, leaves included.")
        self.axes: Ints = np.where(np.isnan(self.cuts), 0, axes).astype(np.int64)
        if self.axes.min() < 0 or self.axes.max() >= d:
            raise InputError(f"the axes of a tree in {d} dimensions run from 0 to {d - 1}.")
        lo, hi = np.full((links.cells, d), -np.inf), np.full((links.cells, d), np.inf)
        cut_boxes(self.axes, self.cuts, links.right, links.first, lo, hi)
        super().__init__(lo, hi)

    def locate(self, x: Floats) -> Ints:
        return self._links.locate(x, self.axes, None)

    @classmethod
    def grow(cls, data: "Points", rule: Rule, min_leaf: int = 1) -> "BoxTree":
        """The tree that `rule` grows, by answering each `Node` with None or (axis, cut).

        A node also stays a leaf if the cut misses the inside of its box, or leaves fewer than
        `min_leaf` points on a side. The rule is not asked about nodes too small to be cut.
        """

        def divide(node: Node, axis: Any, cut: float) -> tuple[Mask, Box, Box] | None:
            if not isinstance(axis, int | np.integer) or not 0 <= axis < data.d:
                raise InputError(f"the rule chose axis {axis!r:.60}. Give 0 to {data.d - 1}.")
            lo, hi = node.box.lo.copy(), node.box.hi.copy()
            if not lo[axis] < cut < hi[axis]:
                return None
            lo[axis] = hi[axis] = cut
            return node.x[:, axis] <= cut, Box(node.box.lo, hi), Box(lo, node.box.hi)

        return cls(data.d, *_grow(data, rule, min_leaf, divide, blank=0))


class HyperplaneTree(Polytopes):
    """Space cut into polytopes: node i sends x left if normals[i]·x <= cuts[i]."""

    def __init__(self, normals: ArrayLike, cuts: ArrayLike) -> None:
        self.normals: Floats = np.ascontiguousarray(normals, dtype=float)
        self.cuts: Floats = np.ascontiguousarray(cuts, dtype=float)
        self._links = _Links(self.cuts)
        if self.normals.ndim != 2 or len(self.normals) != len(self.cuts):
            raise InputError("a tree needs one normal vector for each node, leaves included.")
        used = self.normals[~np.isnan(self.cuts)]
        if not (np.isfinite(used).all() and used.any(axis=1).all()):
            raise InputError("the normal vector of a cut must be finite and not zero.")
        self.d = self.normals.shape[1]

    def __len__(self) -> int:
        return self._links.cells

    def locate(self, x: Floats) -> Ints:
        return self._links.locate(x, np.zeros(0, np.int64), self.normals)

    def halfspaces(self, cell: int) -> tuple[Floats, Floats]:
        path, signs, node = [], [], 0
        while (right := self._links.right[node]) != node:
            left = cell < self._links.first[right]
            path.append(node)
            signs.append(1.0 if left else -1.0)
            node = node + 1 if left else right
        return self.normals[path] * np.c_[signs], self.cuts[path] * signs

    @classmethod
    def grow(cls, data: "Points", rule: Rule, min_leaf: int = 1) -> "HyperplaneTree | BoxTree":
        """The tree that `rule` grows, by answering each `Node` with None or (normal, cut).

        A node also stays a leaf if the cut leaves fewer than `min_leaf` points on a side, or has
        none strictly on one side. On the line the result is a `BoxTree`.
        """

        def axis_rule(node: Node) -> tuple[Any, ...] | None:
            if (answer := _ask(rule, node)) is None:
                return None
            normal, cut, *state = answer
            return 0, cut / stump(normal, cut).normals[0, 0], *state

        def stump(normal: ArrayLike, cut: float) -> HyperplaneTree:
            if np.size(normal) != data.d:
                raise InputError(f"the rule gave the normal {normal!r:.60}. Give {data.d} numbers.")
            return cls(np.tile(np.ravel(normal), (3, 1)), [cut, np.nan, np.nan])

        def divide(node: Node, normal: Any, cut: float) -> tuple[Mask, Box, Box] | None:
            # Sides come from `locate`, so that rounding cannot move a point after it is counted.
            left = stump(normal, cut).locate(node.x) == 0
            strictly_left = stump(np.negative(normal), -cut).locate(node.x).any()
            return (left, node.box, node.box) if strictly_left and not left.all() else None

        if data.d == 1:
            return BoxTree.grow(data, axis_rule, min_leaf)
        return cls(*_grow(data, rule, min_leaf, divide, blank=np.zeros(data.d)))


def _ask(rule: Rule, node: Node) -> tuple[Any, ...] | None:
    """The rule's answer, once it is known to have the right form."""
    match answer := rule(node):
        case None:
            return None
        case (_, Real() as cut) | (_, Real() as cut, _) if math.isfinite(cut):
            return tuple(answer)
    raise InputError(
        f"the rule returned {answer!r:.60}. Give a direction and a finite cut, or None for a leaf."
    )


def _grow(
    data: "Points",
    rule: Rule,
    min_leaf: int,
    divide: Callable[[Node, Any, float], tuple[Mask, Box, Box] | None],
    blank: Any,
) -> tuple[list[Any], list[float]]:
    """The directions and cuts of the nodes in preorder. A leaf's direction is `blank`."""
    directions, cuts = [], []
    waiting = [Node(data.x, data.y, data.box, 0)]
    while waiting:
        node = waiting.pop()
        directions.append(blank)
        cuts.append(np.nan)
        if len(cuts) > 2 * (data.n + MAX_EMPTY_LEAVES):
            raise InputError("the tree has over a million empty leaves. Make the rule stop sooner.")
        if len(node.x) < 2 * min_leaf or (answer := _ask(rule, node)) is None:
            continue
        direction, cut, *state = answer
        if (sides := divide(node, direction, cut)) is None:
            continue
        left, left_box, right_box = sides
        if min_leaf <= np.count_nonzero(left) <= len(left) - min_leaf:
            directions[-1], cuts[-1] = np.array(direction), cut
            for side, box in (~left, right_box), (left, left_box):
                y = None if node.y is None else node.y[side]
                waiting.append(Node(node.x.compress(side, axis=0), y, box, node.depth + 1, *state))
    return directions, cuts

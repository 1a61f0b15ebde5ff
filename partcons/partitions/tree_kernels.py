"""Compiled loops over binary trees whose nodes are numbered in preorder."""

import numpy as np

from partcons.arrays import Floats, Ints, Mask
from partcons.jit import kernel

_BLOCK = 256
_STRIDE = 5


@kernel
def right_children(is_leaf: Mask) -> Ints:
    """The right child of each node; a leaf's entry is the leaf itself."""
    right = np.arange(len(is_leaf))
    end = right + 1  # of each node's subtree
    for node in range(len(is_leaf) - 1, -1, -1):
        if not is_leaf[node]:
            right[node] = end[node + 1]
            end[node] = end[right[node]]
    return right


@kernel
def cut_boxes(axes: Ints, cuts: Floats, right: Ints, first: Ints, lo: Floats, hi: Floats) -> None:
    """Cut the root's box, in row 0, down to the leaves'. A node uses its first leaf's row."""
    for node in range(len(cuts)):
        if right[node] != node:
            a, b, axis = first[node], first[right[node]], axes[node]
            for j in range(lo.shape[1]):
                lo[b, j], hi[b, j] = lo[a, j], hi[a, j]
            hi[a, axis] = lo[b, axis] = min(max(cuts[node], lo[a, axis]), hi[a, axis])


@kernel
def descend(
    x: Floats, axes: Ints, normals: Floats | None, cuts: Floats, children: Ints, first: Ints
) -> Ints:
    """The cell of each point. Both `children` of a leaf are the leaf itself.

    A block of points moves down one level at a time. Their steps are then independent and free
    of branches, so the processor overlaps them. Every few levels, those that have arrived drop out.
    """
    cell = np.empty(len(x), np.int64)
    rows, nodes = np.empty(_BLOCK, np.uint64), np.empty(_BLOCK, np.uint64)
    stride = _STRIDE if normals is None or x.shape[1] < _STRIDE else 1  # long steps go one by one
    for start in range(0, len(x), _BLOCK):
        moving = np.uint64(min(_BLOCK, len(x) - start))
        for i in range(moving):
            rows[i], nodes[i] = start + i, 0
        while moving:
            for _ in range(stride):
                for i in range(moving):
                    row, node = rows[i], nodes[i]
                    if normals is None:
                        value = x[row, np.uint64(axes[node])]
                    else:
                        value = 0.0
                        for j in range(x.shape[1]):
                            value += x[row, j] * normals[node, j]
                    nodes[i] = children[node, np.uint64(value > cuts[node])]
            kept = np.uint64(0)
            for i in range(moving):
                row, node = rows[i], nodes[i]
                cell[row], rows[kept], nodes[kept] = first[node], row, node
                kept += np.uint64(children[node, 0] != node)
            moving = kept
    return cell

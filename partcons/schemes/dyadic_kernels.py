"""The dynamic programme for the dyadic tree of least penalised risk.

A cell's least cost is the smaller of its cost as a leaf and, over the axes, the least costs of its
two halves. Costs are in units of one misclassified point.
"""

import numpy as np

from partcons.arrays import Floats, Ints
from partcons.jit import kernel

LEAF = -1


@kernel
def _errors(rows: Ints, counts: Ints) -> int:
    """How many of the rows the majority vote gets wrong."""
    if len(counts) == 2:  # this common case needs no table
        ones = 0
        for i in range(len(rows)):
            ones += rows[i, -1]
        return min(ones, len(rows) - ones)
    most = 0
    counts.fill(0)
    for i in range(len(rows)):
        counts[rows[i, -1]] += 1
        most = max(most, counts[rows[i, -1]])
    return len(rows) - most


@kernel
def _halve(rows: Ints, axis: int, bit: int) -> int:
    """Move the rows of the lower half ahead, without branching, and return their number."""
    ahead = np.uint64(0)
    for i in range(len(rows)):
        lower = (rows[i, np.uint64(axis)] >> bit) & 1 == 0
        for j in range(rows.shape[1]):
            rows[i, j], rows[ahead, j] = rows[ahead, j], rows[i, j]
        ahead += np.uint64(lower)
    return np.int64(ahead)


@kernel
def search(
    rows: Ints, n_classes: int, levels: int, free: bool, scale: Floats, floor: Floats, budget: int
) -> tuple[int, list[tuple[int, int, int]]]:
    """The root of the best tree, and the (axis, left, right) of cuts, which refer to each other.

    A row holds a point's position among 2^levels on each axis, then its label. A leaf of s points
    at depth j has the penalty scale[j]·sqrt(max(s, floor[j])). The list is empty if more than
    `budget` cells had to be remembered.
    """
    d = rows.shape[1] - 1
    deepest = d * levels
    # The cells from the root to the current one. `turn` is 2·axis + side for the half in hand.
    start, middle, stop, turn, last, key, choice, left = np.zeros((8, deepest + 1), np.int64)
    best, left_cost = np.zeros((2, deepest + 1))
    halvings, counts = np.zeros(d, np.int64), np.zeros(n_classes, np.int64)
    # Free cuts reach a cell in many orders. Its key holds, for each axis, a 1 and then its sides.
    solved = {-1: (0.0, LEAF)}
    width = levels + 1
    for axis in range(d if free else 0):
        key[0] |= 1 << axis * width
    cuts = [(0, LEAF, LEAF)]
    stop[0], j, entering = len(rows), 0, True

    while len(solved) <= budget:
        if entering:
            size, entering = stop[j] - start[j], False
            errors = _errors(rows[start[j] : stop[j]], counts)
            best[j], choice[j] = errors + scale[j] * np.sqrt(max(size, floor[j])), LEAF
            # No subtree costs less than two leaves without error, one of them at the floor.
            f = floor[j + 1]
            hopeless = best[j] <= scale[j + 1] * (np.sqrt(f) + np.sqrt(max(size - f, f)))
            turn[j] = 0 if free or hopeless else 2 * (j % d)
            last[j] = 0 if hopeless else 2 * d if free else turn[j] + 2
            middle[j] = -1

        if turn[j] < last[j]:
            axis, side = turn[j] >> 1, turn[j] & 1
            if halvings[axis] == levels:
                turn[j] += 2
                continue
            if free:
                sides = (key[j] >> axis * width) & ((1 << width) - 1)
                key[j + 1] = key[j] + ((sides + side) << axis * width)
            cost, tree = solved.get(key[j + 1], (np.inf, LEAF)) if free else (np.inf, LEAF)
            if cost == np.inf:
                if middle[j] < 0:
                    bit = levels - 1 - halvings[axis]
                    middle[j] = start[j] + _halve(rows[start[j] : stop[j]], axis, bit)
                start[j + 1] = middle[j] if side else start[j]
                stop[j + 1] = stop[j] if side else middle[j]
                halvings[axis] += 1
                j, entering = j + 1, True
                continue
        else:
            cost, tree = best[j], choice[j]
            if j == 0:
                return tree, cuts
            if free and last[j]:
                solved[key[j]] = cost, tree
            j -= 1
            axis, side = turn[j] >> 1, turn[j] & 1
            halvings[axis] -= 1

        turn[j] += 1
        if side == 0:
            left_cost[j], left[j] = cost, tree
        else:
            middle[j] = -1
            if left_cost[j] + cost < best[j]:
                best[j], choice[j] = left_cost[j] + cost, len(cuts)
                cuts.append((axis, left[j], tree))
    return LEAF, cuts[:0]

"""The dynamic programme for the dyadic tree of least penalised risk.

A cell's least cost is the smaller of its cost as a leaf and, over the axes, the least costs of its
two halves. Costs are in units of one misclassified point.
"""

import numpy as np

from partcons.arrays import Floats, Ints
from partcons.jit import kernel

LEAF = -1


@kernel
def _errors(words: Ints, bits: int, counts: Ints) -> int:
    """How many of the points the majority vote gets wrong."""
    most = 0
    if bits == 1:  # this common case vectorises
        for i in range(len(words)):
            most += words[i] & 1
        return min(most, len(words) - most)
    counts.fill(0)
    for i in range(len(words)):
        k = words[i] & ((1 << bits) - 1)
        counts[k] += 1
        most = max(most, counts[k])
    return len(words) - most


@kernel
def _halve(words: Ints, bits: int, table: Ints, axis: int, bit: int, spare: Ints) -> int:
    """Move the points of the lower half ahead, without branching, and return their number."""
    ahead = behind = np.uint64(0)
    for i in range(len(words)):
        word = words[ahead] = spare[behind] = words[i]
        position = table[np.uint64(word >> bits), axis] if len(table) else word >> bits
        upper = np.uint64(position >> bit & 1)
        behind += upper
        ahead += np.uint64(1) - upper
    for j in range(behind):
        words[ahead + j] = spare[j]
    return len(words) - np.int64(behind)  # type: ignore[return-value]


@kernel
def search(
    words: Ints, bits: int, table: Ints, levels: int, scale: Floats, floor: Floats, budget: int
) -> tuple[int, list[tuple[int, int, int]]]:
    """The root of the best tree, and the (axis, left, right) of cuts, which refer to each other.

    The last `bits` of a point's word are its label. The rest is its row in `table`, which holds
    its position among 2^levels on each axis. If the table has no rows, the cuts are free and the
    words hold the positions themselves. A leaf of s points at depth j has the penalty
    scale[j]·sqrt(max(s, floor[j])). The list is empty if over `budget` cells had to be remembered.
    """
    d, free = table.shape[1], len(table) == 0
    deepest = d * levels
    # The cells from the root to the current one. `turn` is 2·axis + side for the half in hand.
    start, middle, stop, turn, last, key, choice, left = np.zeros((8, deepest + 1), np.int64)
    best, left_cost = np.zeros((2, deepest + 1))
    halvings, counts = np.zeros(d, np.int64), np.zeros(1 << bits, np.int64)
    spare = np.empty_like(words)
    # Free cuts reach a cell from one parent for each axis on which it was halved, so its answer is
    # kept until they have all asked. Its key holds, for each axis, a 1 and then its sides.
    solved = {-1: (0.0, LEAF, 0)}
    width = levels + 1
    for axis in range(d if free else 0):
        key[0] |= 1 << axis * width
    cuts = [(0, LEAF, LEAF)]
    stop[0], j, entering = len(words), 0, True

    while len(solved) + len(cuts) <= budget:
        if entering:
            size, entering = stop[j] - start[j], False
            errors = _errors(words[start[j] : stop[j]], bits, counts)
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
            cost, tree, askers = solved.get(key[j + 1], (0.0, LEAF, 0))
            if askers == 1:
                del solved[key[j + 1]]
            elif askers:
                solved[key[j + 1]] = cost, tree, askers - 1
            else:
                if middle[j] < 0:
                    bit = levels - 1 - halvings[axis] + free * axis * levels
                    part = words[start[j] : stop[j]]
                    middle[j] = start[j] + _halve(part, bits, table, axis, bit, spare)
                start[j + 1] = middle[j] if side else start[j]
                stop[j + 1] = stop[j] if side else middle[j]
                halvings[axis] += 1
                j, entering = j + 1, True
                continue
        else:
            cost, tree = best[j], choice[j]
            if j == 0:
                return tree, cuts
            askers = -1
            for axis in range(d if free and last[j] else 0):
                askers += halvings[axis] > 0
            if askers > 0:
                solved[key[j]] = cost, tree, askers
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

"""The Gini tree (CART), grown from one sort of each axis.

Each axis has a list of entries, row·2^bits + label, in the order of that coordinate. A node owns
the same stretch of every list, and cutting it divides the stretches without disturbing their order.

A cut that leaves l of a node's s points on the left, L_k of them in class k, lowers s times the
Gini impurity by its gain, s/(l·(s − l))·Σ (L_k − l·p_k)², where p_k are the node's class shares.
The class counts of a block of entries bound the gain within it, so few blocks are ever searched.
"""

import numpy as np

from partcons.arrays import Floats, Ints, Mask
from partcons.jit import kernel

_BLOCK = 64


def sorted_entries(x: Floats, y: Ints, bits: int) -> Ints:
    """The list of entries for each axis."""
    n, d = x.shape
    mask = (1 << (bits + n.bit_length())) - 1
    entries = np.empty((d, n), np.int32 if mask < 2**31 else np.int64)
    keys = np.empty(n, np.int64)
    for axis, line in enumerate(entries):
        # Sorting is several times faster than argsort, so the entries ride in the numbers' last
        # bits. Only numbers that agree in all their other bits can come out in the wrong order.
        _pack(x, y, axis, bits, mask, keys)
        keys.view(np.float64).sort()
        close = np.flatnonzero(_unpack(keys, mask, line))
        line[close] = line[close[np.argsort(x[line[close] >> bits, axis], kind="stable")]]
    return entries


@kernel
def _pack(x: Floats, y: Ints, axis: int, bits: int, mask: int, keys: Ints) -> None:
    words = x.view(np.int64)
    for i in range(len(keys)):
        keys[i] = words[i, axis] & ~mask | i << bits | y[i]


@kernel
def _unpack(keys: Ints, mask: int, line: Ints) -> Mask:
    """Take the entries out of the keys, and mark the keys that only their entries told apart."""
    close = np.zeros(len(keys), np.bool_)
    for i in range(len(keys)):
        line[i] = keys[i] & mask
        if i and keys[i] & ~mask == keys[i - 1] & ~mask:
            close[i - 1] = close[i] = True
    return close


@kernel
def _count(line: Ints, bits: int, block: int, before: Ints) -> int:
    """Put the class counts ahead of block b in before[b], and return the number of blocks."""
    blocks = (len(line) + block - 1) // block
    for b in range(blocks):
        part = line[b * block : (b + 1) * block]
        if bits == 1:  # this common case vectorises
            ones = 0
            for i in range(len(part)):
                ones += part[i] & 1
            before[b + 1, 0] = before[b, 0] + len(part) - ones
            before[b + 1, 1] = before[b, 1] + ones
        else:
            for k in range(before.shape[1]):
                before[b + 1, k] = before[b, k]
            for i in range(len(part)):
                before[b + 1, part[i] & ((1 << bits) - 1)] += 1
    return blocks


@kernel
def _bound(before: Ints, total: Ints, size: int, block: int, min_leaf: int, bounds: Floats) -> int:
    """Bound the gain of the cuts in each block, and return the most promising block."""
    top, inverse = 0, 1 / size
    for b in range(len(bounds)):
        start = b * block
        least, most = max(start + 1, min_leaf), min(start + block, size - min_leaf)
        squares = 0.0
        for k in range(len(total)):
            p, inside = total[k] * inverse, before[b + 1, k] - before[b, k]
            surplus = before[b, k] - start * p
            squares += max(surplus + inside * (1 - p), (block - inside) * p - surplus) ** 2
        spread = min(least * (size - least), most * (size - most))
        bounds[b] = squares * size / spread if least <= most else -np.inf
        if bounds[b] > bounds[top]:
            top = b
    return top


@kernel
def _search(
    column: Floats,
    line: Ints,
    bits: int,
    start: int,
    stop: int,
    left: Ints,
    total: Ints,
    best: float,
    min_leaf: int,
) -> tuple[float, int]:
    """The greatest gain above `best` in a block, and its l (0 if none). This spoils `left`."""
    size, place = len(line), 0
    stop = min(stop, size - min_leaf)
    if column[line[start] >> bits] == column[line[stop] >> bits]:
        return best, place
    ll = lt = tt = 0  # inner products of the counts on the left and in total
    for k in range(len(total)):
        ll, lt, tt = ll + left[k] * left[k], lt + left[k] * total[k], tt + total[k] * total[k]
    for i in range(start, stop):
        k = line[i] & ((1 << bits) - 1)
        ll, lt = ll + 2 * left[k] + 1, lt + total[k]
        left[k] += 1
        if i + 1 >= min_leaf:
            gain = ll / (i + 1) + (tt - 2 * lt + ll) / (size - i - 1) - tt / size
            if gain > best and column[line[i] >> bits] < column[line[i + 1] >> bits]:
                best, place = gain, i + 1
    return best, place


@kernel
def _divide(line: Ints, bits: int, marked: Mask, mark_left: bool, spare: Ints) -> None:
    """Move the left entries ahead of the right ones, without branching on the data."""
    ahead = behind = np.uint64(0)
    for start in range(0, len(line), 64):
        # Looking sides up between the moves would make each look-up wait for the last move.
        part, sides = line[start : start + 64], 0
        for i in range(len(part)):
            sides |= (marked[np.uint64(part[i] >> bits)] == mark_left) << i
        for i in range(len(part)):
            line[ahead] = spare[behind] = part[i]
            left = np.uint64(sides >> i & 1)
            ahead += left
            behind += np.uint64(1) - left
    for j in range(behind):
        line[ahead + j] = spare[j]


@kernel
def _mark(line: Ints, bits: int, marked: Mask, value: bool) -> None:
    for i in range(len(line)):
        marked[np.uint64(line[i] >> bits)] = value


@kernel
def grow(
    x: Floats, entries: Ints, bits: int, min_leaf: int, axes: Ints, gaps: Floats, sizes: Ints
) -> int:
    """Fill in each node's axis, gap and size in preorder, and return the number of nodes.

    Afterwards every list holds the leaves' entries, leaf after leaf.
    """
    n, d = x.shape
    block = max(_BLOCK, 1 << bits)
    before = np.zeros((n // block + 2, 1 << bits), np.int64)
    bounds = np.empty(len(before))
    marked, spare = np.zeros(n, np.bool_), np.empty_like(entries[0])
    waiting, node = [(0, n)], -1
    while waiting:
        start, stop = waiting.pop()
        node += 1
        size = sizes[node] = stop - start
        best, place = -1.0, 0
        for axis in range(d if size >= 2 * min_leaf else 0):
            line, column = entries[axis, start:stop], x[:, axis]
            blocks = _count(line, bits, block, before)
            total = before[blocks]
            if total[line[0] & ((1 << bits) - 1)] == size:
                break
            top = _bound(before, total, size, block, min_leaf, bounds[:blocks])
            for turn in range(-1, blocks):
                b = top if turn < 0 else turn
                if bounds[b] > best:
                    bounds[b], first = -np.inf, b * block
                    best, found = _search(
                        column, line, bits, first, first + block, before[b], total, best, min_leaf
                    )
                    if found:
                        axes[node], place = axis, found
            for k in range(before.shape[1]):
                before[0, k] = 0
        if place:
            axis = axes[node]
            line = entries[axis, start:stop]
            gaps[node, 0] = x[line[place - 1] >> bits, axis]
            gaps[node, 1] = x[line[place] >> bits, axis]
            mark_left = 2 * place < size
            fewer = line[:place] if mark_left else line[place:]
            _mark(fewer, bits, marked, True)
            for other in range(d):
                if other != axis:
                    _divide(entries[other, start:stop], bits, marked, mark_left, spare)
            _mark(fewer, bits, marked, False)
            waiting.append((start + place, stop))
            waiting.append((start, start + place))
    return node + 1

"""Trees that cut at ranks: at medians of the axes in turn, or across oblique directions.

A node owns a stretch of `order`, the list of rows, and cutting it divides that stretch.
"""

import numpy as np

from partcons.arrays import Floats, Ints
from partcons.jit import kernel

_ITERATIONS = 32  # of the power method; a direction of nearly the greatest variance serves
_RIDGE = 1e-9  # relative to each variance, for collinear coordinates
_ROUNDING = 2.0**-44  # projections this close, relative to their terms, may really be equal


@kernel
def _select(values: Floats, rank: int, spare: Floats) -> float:
    """The rank-th smallest of `values`, from 1, in linear expected time and without branching."""
    size, state = len(values), 1
    while True:
        state = state * 48271 % 2147483647
        a, b, c = values[state % size], values[(state >> 7) % size], values[size >> 1]
        pivot = max(min(a, b), min(max(a, b), c))
        below = upto = 0
        for i in range(size):
            below += values[i] < pivot
            upto += values[i] <= pivot
        if below < rank <= upto:
            return pivot
        sign, kept = 1.0 if rank <= below else -1.0, np.uint64(0)
        for i in range(size):
            value = spare[kept] = values[i]
            kept += np.uint64(sign * value < sign * pivot)
        values, size = spare, below if rank <= below else size - upto
        rank -= upto if rank > upto else 0


@kernel
def _next(values: Floats, start: float, sign: float) -> float:
    """The least sign·value above sign·start; infinite if there is none."""
    least = np.inf
    for i in range(len(values)):
        value = sign * values[i]
        value = value if value > sign * start else np.inf
        least = value if value < least else least
    return least


@kernel
def _gap(values: Floats, rank: int, spare: Floats) -> tuple[int, float, float]:
    """The gap nearest to the one after `rank` values: how many lie before it, and its two ends."""
    middle = _select(values, rank, spare)
    size, below, upto = len(values), 0, 0
    for i in range(size):
        below += values[i] < middle
        upto += values[i] <= middle
    if upto > rank and min(below, size - below) > min(upto, size - upto):
        return below, -_next(values, middle, -1.0), middle
    return upto, middle, _next(values, middle, 1.0)


@kernel
def _divide(rows: Ints, values: Floats, last_left: float, spare: Ints) -> None:
    """Move the left rows ahead of the right ones. Both stay ascending, which suits the cache."""
    ahead = behind = np.uint64(0)
    for i in range(len(rows)):
        rows[ahead] = spare[behind] = rows[i]
        left = np.uint64(values[i] <= last_left)
        ahead += left
        behind += np.uint64(1) - left
    for j in range(behind):
        rows[ahead + j] = spare[j]


@kernel
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for j in range(len(a)):
        total += a[j] * b[j]
    return total


@kernel
def _moments(x: Floats, y: Ints, rows: Ints, scatter: Floats, sums: Floats, counts: Ints) -> None:
    """The scatter matrix of the rows, and each class's count and sum of centred points."""
    size, d = len(rows), x.shape[1]
    mean, z = np.zeros(d), np.empty(d)
    scatter.fill(0)
    sums.fill(0)
    counts.fill(0)
    for row in rows:
        k = y[row]
        counts[k] += 1
        for a in range(d):
            z[a] = x[row, a] - x[rows[0], a]  # about one of the points, so that little cancels
            sums[k, a] += z[a]
        for a in range(d):
            weight = z[a]
            for b in range(d):
                scatter[a, b] += weight * z[b]
    for k in range(len(counts)):
        for a in range(d):
            mean[a] += sums[k, a] / size
    for a in range(d):
        for b in range(d):
            scatter[a, b] -= size * mean[a] * mean[b]
        for k in range(len(counts)):
            sums[k, a] -= counts[k] * mean[a]


@kernel
def _normalise(w: Floats, normal: Floats) -> None:
    """Scale `w` so that its entry of greatest size is 1."""
    largest = 0.0
    for value in w:
        largest = value if abs(value) > abs(largest) else largest
    for j in range(len(w)):
        normal[j] = w[j] / largest


@kernel
def _principal(scatter: Floats, normal: Floats) -> None:
    """The direction of greatest variance, by the power method from the widest axis."""
    widest, w = 0, np.empty(len(normal))
    for a in range(len(normal)):
        widest = a if scatter[a, a] > scatter[widest, widest] else widest
    _normalise(scatter[widest], normal)
    for _ in range(_ITERATIONS):
        for a in range(len(normal)):
            w[a] = _dot(scatter[a], normal)
        _normalise(w, normal)


@kernel
def _discriminant(scatter: Floats, sums: Floats, counts: Ints, size: int, normal: Floats) -> int:
    """Fisher's direction for the class that it best tells from the rest; that class, or -1.

    The regression of the class's indicator on x must pass Schwarz's test, s·R² > d·log s.
    """
    d = len(normal)
    root, w = np.zeros((d, d)), np.empty(d)
    for a in range(d):  # Cholesky's factor; an infinite pivot drops a constant coordinate
        for b in range(a):
            root[a, b] = (scatter[a, b] - _dot(root[a, :b], root[b, :b])) / root[b, b]
        rest = scatter[a, a] * (1 + _RIDGE) - _dot(root[a, :a], root[a, :a])
        root[a, a] = np.sqrt(rest) if rest > 0 else np.inf
    chosen, best = -1, d * np.log(size)
    for k in range(len(counts)):
        if 0 < counts[k] < size:
            for a in range(d):
                w[a] = (sums[k, a] - _dot(root[a, :a], w[:a])) / root[a, a]
            score = _dot(w, w) * size / counts[k] * size / (size - counts[k])
            if score > best * (1 + _RIDGE):  # with two classes, the scores are equal
                chosen, best = k, score
                for a in range(d - 1, -1, -1):
                    for b in range(a + 1, d):
                        w[a] -= root[b, a] * w[b]
                    w[a] /= root[a, a]
                _normalise(w, normal)
    return chosen


@kernel
def _purest_rank(
    values: Floats, y: Ints, rows: Ints, k: int, count: int, least: int, spare: Floats
) -> int:
    """The rank, `least` or more from each end, that best parts the `count` points of class k.

    Gini's gain is compared at the edges of s/4 equal bins, which needs no sorting.
    """
    size, bins = len(values), len(values) // 4 + 1
    lo, hi = _select(values, least, spare), _select(values, size - least + 1, spare)
    rank, best = (size + 1) // 2, 0.0
    scale = bins / (hi - lo)
    if not 0 < scale < np.inf:
        return rank
    histogram = np.zeros((bins + 2, 2), np.int64)
    for i in range(size):
        b = int(min(max(np.ceil((values[i] - lo) * scale), 0.0), bins + 1.0))
        histogram[b, 0] += 1
        histogram[b, 1] += y[rows[i]] == k
    left = inside = 0
    for b in range(bins + 1):
        left, inside = left + histogram[b, 0], inside + histogram[b, 1]
        gain = (inside - left * count / size) ** 2 / (left * (size - left))
        if gain > best and least <= left <= size - least:
            rank, best = left, gain
    return rank


@kernel
def _project(x: Floats, rows: Ints, normal: Floats, values: Floats) -> float:
    """Project the rows as `HyperplaneTree.locate` does, and return the rounding to allow for."""
    magnitude = 0.0
    for i in range(len(rows)):
        value = terms = 0.0
        for j in range(len(normal)):
            term = x[rows[i], j] * normal[j]
            value, terms = value + term, terms + abs(term)
        values[i] = value
        magnitude = max(magnitude, terms if terms == terms else np.inf)
    return magnitude * _ROUNDING


@kernel
def grow(
    x: Floats,
    y: Ints,
    n_classes: int,
    min_leaf: int,
    floor: Floats,
    order: Ints,
    axes: Ints,
    normals: Floats | None,
    gaps: Floats,
    sizes: Ints,
) -> int:
    """Fill in each node's direction, gap and size in preorder, and return the number of nodes.

    With `normals`, an oblique cut is tried first. No cut along an axis falls on `floor`.
    """
    n, d = x.shape
    projected, spare, spare_rows = np.empty(n), np.empty(n), np.empty_like(order)
    scatter, sums = np.empty((d, d)), np.empty((n_classes, d))
    counts = np.empty(n_classes, np.int64)
    waiting, node = [(0, n, 0, n_classes > 1)], -1
    while waiting:
        start, stop, axis, use_labels = waiting.pop()
        node += 1
        size = sizes[node] = stop - start
        if size < 2 * min_leaf:
            continue
        rows, values, half = order[start:stop], projected[:size], (size + 1) // 2
        found, k = False, -1
        if normals is not None:
            _moments(x, y, rows, scatter, sums, counts)
            k = _discriminant(scatter, sums, counts, size, normals[node]) if use_labels else -1
            if k < 0:
                _principal(scatter, normals[node])
            rounding = _project(x, rows, normals[node], values)
            if rounding < np.inf:
                least = max(min_leaf, size // 4)
                rank = half if k < 0 else _purest_rank(values, y, rows, k, counts[k], least, spare)
                place, a, b = _gap(values, rank, spare)
                found = min_leaf <= place <= size - min_leaf and b - a > rounding
        for _ in range(0 if found else d):
            for i in range(size):
                values[i] = x[np.uint64(rows[i]), axis]
            place, a, b = _gap(values, half, spare)
            roomy = a > floor[axis] or a < a / 2 + b / 2 < b
            found = min_leaf <= place <= size - min_leaf and roomy
            axes[node], axis = axis, (axis + 1) % d
            if found:
                if normals is not None:
                    for j in range(d):
                        normals[node, j] = j == axes[node]
                break
        if found:
            gaps[node, 0], gaps[node, 1] = a, b
            _divide(rows, values, a, spare_rows)
            waiting.append((start + place, stop, axis, n_classes > 1 and k < 0))
            waiting.append((start, start + place, axis, n_classes > 1 and k < 0))
    return node + 1

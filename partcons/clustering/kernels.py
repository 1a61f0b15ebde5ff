"""Compiled loops for k-means: the seeding, and the dynamic programme on the line."""

import numpy as np

from partcons.arrays import Floats, Ints
from partcons.jit import kernel


@kernel
def variance(x: Floats) -> float:
    """The mean over the columns of their variances, with no copy of x."""
    n, d = x.shape
    first, second = np.zeros(d), np.zeros(d)
    for i in range(n):
        for j in range(d):
            z = x[i, j] - x[0, j]
            first[j] += z
            second[j] += z * z
    total = 0.0
    for j in range(d):
        total += max(second[j] / n - (first[j] / n) ** 2, 0.0)
    return total / d


@kernel
def _squares(columns: Floats, point: int, out: Floats) -> None:
    out[:] = 0.0
    for axis in range(len(columns)):
        values, centre = columns[axis], columns[axis, point]
        for i in range(len(values)):
            out[i] += (values[i] - centre) ** 2


@kernel
def _potential(weights: Floats, least: Floats, squares: Floats) -> float:
    """Σ weights·min(least, squares), for lengths divisible by 4. Four sums run side by side."""
    a = b = c = d = 0.0
    for quad in range(len(weights) // 4):
        i = 4 * quad
        a += weights[i] * min(least[i], squares[i])
        b += weights[i + 1] * min(least[i + 1], squares[i + 1])
        c += weights[i + 2] * min(least[i + 2], squares[i + 2])
        d += weights[i + 3] * min(least[i + 3], squares[i + 3])
    return a + b + c + d


@kernel
def plus_plus(columns: Floats, weights: Floats, uniforms: Floats) -> Ints:
    """One seed for each row of `uniforms`, or fewer if every point is a seed by then.

    Each uniform draws a point with chance proportional to weight × squared distance from the seeds
    so far, and the draw that lowers the distortion most is kept.
    """
    n = len(weights)
    seeds = np.empty(len(uniforms), np.int64)
    least, cumulative, trial, kept = np.empty(n), np.empty(n), np.empty(n), np.empty(n)
    least[:] = np.inf
    for step in range(len(seeds)):
        total = 0.0
        for i in range(n):
            total += weights[i] * least[i] if step else weights[i]
            cumulative[i] = total
        if total == 0:
            return seeds[:step]
        best = np.inf
        for u in uniforms[step, : uniforms.shape[1] if step else 1]:
            point, beyond = 0, n - 1
            while point < beyond:
                middle = (point + beyond) // 2
                if cumulative[middle] < (1 - u) * total:
                    point = middle + 1
                else:
                    beyond = middle
            _squares(columns, point, trial)
            potential = _potential(weights, least, trial)
            if potential < best:
                best, seeds[step], trial, kept = potential, point, kept, trial
        for i in range(n):
            trial[i] = min(least[i], kept[i])
        least, trial = trial, least
    return seeds


@kernel
def _accumulate(values: Floats, weights: Floats, sums: Floats) -> None:
    """Running sums of w, w·z and w·z² about the middle value, each with its rounding error.

    The difference of two rows is thus as accurate as a sum over the values between them alone.
    """
    sums[0] = 0.0
    for i in range(len(values)):
        z, term = values[i] - values[len(values) // 2], weights[i]
        for power in range(3):
            total = sums[i, power] + term
            taken = total - sums[i, power]
            lost = (sums[i, power] - (total - taken)) + (term - taken)
            sums[i + 1, power], sums[i + 1, power + 3] = total, sums[i, power + 3] + lost
            term *= z


@kernel
def _via(sums: Floats, best: Floats, i: int, j: int) -> float:
    """The least cost of the first j values if the last cluster starts at value i."""
    a, b = np.uint64(i), np.uint64(j)
    first = (sums[b, 1] - sums[a, 1]) + (sums[b, 4] - sums[a, 4])
    second = (sums[b, 2] - sums[a, 2]) + (sums[b, 5] - sums[a, 5])
    return best[a] + (second - first * (first / (sums[b, 0] - sums[a, 0])))


@kernel
def _last_starts(sums: Floats, penalty: float, best: Floats, queue: Ints, last: Ints) -> None:
    """best[j] = min over i < j of best[i] + penalty + cost(i, j), with the minimiser in last[j].

    The cost is Monge, so once a later start beats an earlier one it does so for good. `queue` holds
    the starts that will win at some time, each with that time (Hirschberg and Larmore).
    """
    n = len(last) - 1
    best[0], queue[0, 0], queue[0, 1], head, tail = 0.0, 0, 1, 0, 0
    for j in range(1, n + 1):
        if head < tail and queue[head + 1, 1] <= j:
            head += 1
        last[j] = queue[head, 0]
        best[j] = _via(sums, best, last[j], j) + penalty
        while j < n:
            rival, loses = queue[tail, 0], max(queue[tail, 1], j + 1)
            if _via(sums, best, j, loses) < _via(sums, best, rival, loses):
                if tail > head:
                    tail -= 1
                    continue
                wins = loses
            else:  # find when j overtakes: gallop from the last takeover, then bisect
                wins, stride = n + 1, 1
                while wins - loses > 1:
                    time = min(loses + stride, (loses + wins) // 2)
                    if _via(sums, best, j, time) < _via(sums, best, rival, time):
                        wins = time
                    else:
                        loses, stride = time, 2 * stride
            if wins <= n:
                tail += 1
                queue[tail, 0], queue[tail, 1] = j, wins
            break


@kernel
def penalised_bounds(values: Floats, weights: Floats, penalty: float) -> Ints:
    """Where the clusters start, and then n, if distortion + penalty × clusters is least."""
    n = len(values)
    sums, best = np.empty((n + 1, 6)), np.empty(n + 1)
    queue, last, bounds = (
        np.empty((n + 1, 2), np.int64),
        np.empty(n + 1, np.int64),
        np.empty(n + 1, np.int64),
    )
    bounds[n], free, end = n, n, n
    for start in range(n - 1, -1, -1):
        # A cut at a gap g gains at least g²/2. Solving the stretches between such sure cuts apart
        # keeps a far outlier from swamping the sums of the rest.
        if start and (values[start] - values[start - 1]) ** 2 <= 2 * penalty:
            continue
        _accumulate(values[start:end], weights[start:end], sums)
        _last_starts(sums, penalty, best, queue, last[: end - start + 1])
        while end > start:
            end = start + last[end - start]
            free -= 1
            bounds[free] = end
    return bounds[free:].copy()

"""Lloyd's iterations, and greedy k-means++ starts for them (Arthur and Vassilvitskii)."""

import numpy as np
from numpy.typing import ArrayLike

from partcons.arrays import Floats, Ints
from partcons.clustering.kernels import plus_plus, variance
from partcons.data import as_points
from partcons.partitions.nearest import Search, search_for
from partcons.partitions.nearest_kernels import add_up

_LEAF = 192
_SEED_POINTS = 24  # the size of the subsample that the starts are chosen from, for each centre


def lloyd(
    x: ArrayLike, centres: ArrayLike, iterations: int = 300, tolerance: float = 1e-4
) -> Floats:
    """The centres that Lloyd's iterations reach from `centres`, as in scikit-learn.

    They stop once the centres' squared moves sum to at most `tolerance` times the mean variance of
    a coordinate. A centre with no points takes over the point that is furthest from its own.
    """
    points = as_points(x)
    return _iterate(
        search_for(points, _LEAF), as_points(centres, points.shape[1]), iterations, tolerance
    )


def best_of_runs(x: Floats, k: int, restarts: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
    """The centres of least distortion among several runs, and the nearest one to each point.

    There are fewer than k if x has fewer distinct rows.
    """
    search = search_for(x, _LEAF)
    runs = [_iterate(search, _starts(search, k, rng), 300, 1e-4) for _ in range(restarts)]
    best = runs[0] if restarts == 1 else min(runs, key=lambda c: search.squares(c).sum())
    return best, search.cells(best)


def _iterate(search: Search, centres: Floats, iterations: int, tolerance: float) -> Floats:
    still = tolerance * variance(search.x)
    for _ in range(iterations):
        totals = search.totals(centres)
        if not totals[:, -1].all():
            totals = add_up(search.x, centres, _refilled(search, centres, totals[:, -1]))
        moves = totals[:, :-1] / np.maximum(totals[:, -1:], 1)
        centres = centres + moves
        if np.vdot(moves, moves) <= still:
            break
    return centres


def _refilled(search: Search, centres: Floats, sizes: Floats) -> Ints:
    """The cell of each point, once those furthest from their centres have gone to empty ones."""
    cell, squares = search.cells(centres).copy(), search.squares(centres)
    empty = np.flatnonzero(sizes == 0)[: np.count_nonzero(squares)]
    furthest = np.argpartition(squares, -len(empty))[::-1][: len(empty)]
    cell[furthest] = empty
    return cell


def _starts(search: Search, k: int, rng: np.random.Generator) -> Floats:
    """k-means++ on a weighted subsample that stands for all the points."""
    x, n = search.x, len(search.x)
    size = _SEED_POINTS * k + 1000
    if n > 2 * size:
        drawn = rng.choice(n, size, replace=False)
        # A uniform draw misses outliers and small far clusters, which k-means++ is meant to find.
        # So the points furthest from k of those drawn all join in, each standing only for itself.
        far = np.argpartition(search.squares(x[drawn[:k]]), -(size // 4))[-(size // 4) :]
        drawn = np.setdiff1d(drawn, far, assume_unique=True)
        weights = np.r_[np.full(len(drawn), (n - len(far)) / len(drawn)), np.ones(len(far))]
        seeds = _plus_plus(x[np.r_[drawn, far]], weights, k, rng)
        if len(seeds) == k:
            return seeds
    return _plus_plus(x, np.ones(n), k, rng)


def _plus_plus(x: Floats, weights: Floats, k: int, rng: np.random.Generator) -> Floats:
    n = len(x)
    columns, padded = np.zeros((x.shape[1], n + -n % 4)), np.zeros(n + -n % 4)
    columns[:, :n], padded[:n] = x.T, weights
    return x[plus_plus(columns, padded, rng.random((k, 2 + int(np.log(k)))))]

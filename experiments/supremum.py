"""The exact largest deviation over interval partitions (Lugosi and Nobel, Lemma 1)."""

from functools import partial
from math import comb, log, sqrt
from typing import Any

import numpy as np

import partcons
from experiments.controls import Hugging
from experiments.ledger import Ledger, half_decades

DELTA = 1e-9
REPLICATIONS = 6


def supremum(u: Any, m: int) -> float:
    """The largest Σ|μn(A) − μ(A)| over partitions into m intervals, for uniform points `u`.

    It is the largest variation of D = Fn − F along m steps, and a best cut lies just before or at
    a point. V[i] is the largest variation up to position i, with one more step in each pass.
    """
    n = len(u)
    after = np.arange(1, n + 1) / n - np.sort(u)
    d = np.r_[0, np.column_stack([after - 1 / n, after]).ravel(), 0]
    v = np.abs(d)
    for _ in range(m - 1):
        v = np.maximum(d + np.maximum.accumulate(v - d), np.maximum.accumulate(v + d) - d)
    return float(v[-1])


def lemma_bound(n: int, m: int) -> float:
    """The ε at which 4·Δ*(2n)·2^m·exp(−nε²/32) equals DELTA."""
    growth = sum(comb(2 * n - 1, j) for j in range(m))
    return sqrt(32 * (log(4 / DELTA) + log(growth) + m * log(2)) / n)


def _largest(m: partcons.Count, n: int, rng: np.random.Generator) -> float:
    return supremum(rng.random(n), m(n, 1))


def _bound(m: partcons.Count, n: int, rng: np.random.Generator) -> float:
    return lemma_bound(n, m(n, 1))


def _hugged(n: int, rng: np.random.Generator) -> float:
    estimate = partcons.fit(Hugging(bins=1), rng.random(n))
    return partcons.evaluate(estimate, "uniform", ["deviation"])["deviation"]


def run(ledger: Ledger) -> None:
    measure = partial(ledger.measure, "Any law without atoms")

    for formula, last in [("10", 3e5), ("sqrt(n)", 3e4)]:
        m, sizes, name = partcons.Count(formula), half_decades(30, last), f"m = {formula}"
        series = measure(name, "supremum", sizes, partial(_largest, m), REPLICATIONS)
        limit = measure(f"bound, {name}", "supremum", sizes, partial(_bound, m))
        bound, worst = limit.values[:, 0], series.values.max(axis=1)
        series.check(
            "ln-lemma-1",
            all(worst < bound),
            "The supremum",
            f"below the bound for probability 1 − {DELTA:g}, which is vacuous up to "
            f"n = {series.n[bound >= 2].max()} and {bound[-1] / series.curve.mean[-1]:.0f} times "
            f"the mean at n = {sizes[-1]}",
            predicted=bound[-1],
            measured=worst[-1],
        )
        series.limit("ln-corollary-1", "With (a) and (b), the supremum")

    sizes = [50, 100, 200, 400, 800, 1600, 2500]
    crowded = partial(_largest, partcons.Count("n/10"))
    series = measure("m = n/10 (control)", "supremum", sizes, crowded, 60)
    series.control("ln-corollary-1", "(a) fails")
    series = measure("any two cells (control)", "supremum", sizes, _hugged, REPLICATIONS)
    series.control("ln-corollary-1", "(b) fails", predicted=2.0)

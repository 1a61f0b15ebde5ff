"""Convergence in probability, in mean and almost surely (Scott, section 3 and Exercise 4)."""

from functools import partial
from typing import Any

import numpy as np

from experiments.ledger import Ledger, half_decades

PATHS = 20_000  # in one replication
REPLICATIONS = 20
SIZES = half_decades(1, 1e3)
SPAN = 10  # each size n looks at the window (n, SPAN·n]


def _hits(power: int, n: int, rng: np.random.Generator) -> tuple[Any, Any]:
    """The path and the index i of every hit in the window, where P(Zi = 1) = 1/i^power.

    Zi is 1 if a Poisson variable is positive, which lets the few hits be drawn directly.
    """
    index = np.arange(n + 1, SPAN * n + 1)
    index = np.repeat(index, rng.poisson(-PATHS * np.log1p(-1.0 / index**power)))
    return np.divmod(np.unique(index * PATHS + rng.integers(PATHS, size=len(index))), PATHS)[::-1]


def _hit_again(power: int, n: int, rng: np.random.Generator) -> float:
    return len(np.unique(_hits(power, n, rng)[0])) / PATHS


def _mean(power: int, scale: int, n: int, rng: np.random.Generator) -> float:
    """The average of i^scale·Zi over the paths and the window."""
    return np.sum(_hits(power, n, rng)[1] ** scale) / (PATHS * (SPAN - 1) * n)


def run(ledger: Ledger) -> None:
    def measure(power: str, name: str, value: Any) -> Any:
        return ledger.measure(f"P(Zn = 1) = {power}", name, "value", SIZES, value, REPLICATIONS)

    claim, n, again = "scott-convergence", SIZES[-1], f"share of paths hit in (n, {SPAN}n]"
    exact = 1 - n * (SPAN * n + 1) / ((n + 1) * SPAN * n)
    series = measure("1/n²", again, partial(_hit_again, 2))
    premise = "By Lemma 3 and Corollary 1, the share of paths that are hit again"
    series.limit(claim, premise, predicted=exact, measured=series.curve.mean[-1])
    series = measure("1/n²", "P(Zn = 1)", partial(_mean, 2, 0))
    series.limit(claim, "By Lemma 1, the chance of a hit")
    series = measure("1/n²", "mean of n·Zn", partial(_mean, 2, 1))
    series.limit(claim, "The mean of n·Zn, from which Lemma 2 gives convergence in probability,")

    series = measure("1/n", f"{again} (control)", partial(_hit_again, 1))
    series.control(claim, "the probabilities are not summable", predicted=1 - 1 / SPAN)
    series = measure("1/n", "mean of Zn", partial(_mean, 1, 0))
    series.limit(claim, "By Exercise 4, the mean of a bounded Zn that vanishes in probability")
    series = measure("1/n", "mean of n·Zn (control)", partial(_mean, 1, 1))
    series.control(claim, "n·Zn vanishes in probability but is not bounded", predicted=1.0)

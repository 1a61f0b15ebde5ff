"""Excess risk against the error in the posteriors (Lugosi and Nobel, Lemma A)."""

from functools import partial
from typing import Any

import numpy as np

from experiments.ledger import Ledger, half_decades

ATOMS, CLASSES = 200, 4


def _noisy(n: int, rng: np.random.Generator) -> tuple[Any, Any, Any]:
    """A random law on atoms, with functions β that miss its posteriors by about 1/√n."""
    posterior = rng.dirichlet(np.ones(CLASSES), ATOMS)
    beta = posterior + rng.normal(size=posterior.shape) / np.sqrt(n)
    return rng.dirichlet(np.ones(ATOMS)), posterior, beta


def _tie(n: int, rng: np.random.Generator) -> tuple[Any, Any, Any]:
    """One atom, where β is a tie and the smallest class is the wrong one."""
    a = 1 / (2 * np.sqrt(n))
    return np.ones(1), np.array([[1 / 2 - a, 1 / 2 + a]]), np.full((1, 2), 1 / 2)


def _excess(problem: Any, n: int, rng: np.random.Generator) -> float:
    mass, posterior, beta = problem(n, rng)
    return mass @ (posterior.max(axis=1) - posterior[np.arange(len(mass)), beta.argmax(axis=1)])


def _bound(problem: Any, n: int, rng: np.random.Generator) -> float:
    mass, posterior, beta = problem(n, rng)
    return mass @ np.abs(posterior - beta).sum(axis=1)


def run(ledger: Ledger) -> None:
    for name, problem, replications in [("Random posteriors", _noisy, 100), ("A tie", _tie, 1)]:
        shared = {"sizes": half_decades(1, 1e4), "replications": replications}
        measure = partial(ledger.measure, name, metric="excess_risk", **shared)
        series = measure("largest β", value=partial(_excess, problem))
        ratio = (series.values / measure("bound", value=partial(_bound, problem)).values).max()
        relation = f"within the bound in every trial, and reaches {ratio:.3g} of it"
        fields = {"predicted": 1.0, "measured": ratio, "expect": "converges"}
        series.check("ln-lemma-a", ratio < 1 + 1e-12, "The excess risk", relation, **fields)

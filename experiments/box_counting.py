"""Squares met by a graph, out of n, on the scale n^(3/4) (Scott, Exercise 3)."""

from functools import partial
from typing import Any

import numpy as np

from experiments.ledger import Ledger

X = np.linspace(0, 1, (1 << 20) + 1)
SIDES = 4 ** np.arange(1, 6)


def squares_met(y: Any, m: int) -> int:
    """How many of the m² squares the continuous graph through (X, y) passes through."""
    rows = np.floor(y * m)
    columns = np.column_stack([rows[:-1].reshape(m, -1), rows[len(y) // m :: len(y) // m]])
    return int(np.sum(np.ptp(columns, axis=1) + 1))


def _scaled(y: Any, n: int, rng: np.random.Generator) -> float:
    """The squares met beyond one to a column, over m^1.5, in a grid of n = m² squares."""
    m = round(np.sqrt(n))
    return (squares_met(y, m) - m) / m**1.5


def run(ledger: Ledger) -> None:
    def measure(name: str, y: Any) -> Any:
        return ledger.measure(
            "The unit square", name, "scaled_count", SIDES**2, partial(_scaled, y)
        )

    series = measure("sine", 1 / 2 + np.sin(2 * np.pi * X) / 4)
    per_side = 1 + (series.values[:, 0] * np.sqrt(SIDES)).max()
    bound = np.pi / 2 + 2
    relation = f"at most (L + 2)·m, and reaches {per_side:.2f}·m"
    fields = {"predicted": bound, "measured": per_side, "expect": "converges"}
    series.check("scott-exercise-3", per_side <= bound, "The count of squares", relation, **fields)

    waves = sum(np.cos(4**j * np.pi * X) / 2**j for j in range(11))
    series = measure("Weierstrass (control)", 1 / 2 + waves / 4)
    series.control("scott-exercise-3", "the graph is only Hölder-1/2 and meets about m^1.5 squares")

"""What normalising an estimate costs (Lugosi and Nobel, Proposition 1 and Corollary 2)."""

from functools import partial
from typing import Any

import numpy as np

import partcons
from experiments.ledger import Ledger, half_decades

SIZES = half_decades(1e2, 1e5)
# Functions are given by their masses on 200 equal cells. F is uniform on the first half.
F = np.r_[np.full(100, 0.01), np.zeros(100)]


def _deleted(n: int, rng: np.random.Generator) -> Any:
    """f with √(1e5/n) of its cells emptied, down to one."""
    return F * (np.arange(len(F)) >= round(np.sqrt(1e5 / n)))


def _perturbed(n: int, rng: np.random.Generator) -> Any:
    return np.maximum(F + rng.normal(size=len(F)) / (100 * np.sqrt(n)), 0)


def _negative(n: int, rng: np.random.Generator) -> Any:
    return F - 0.4 * F[::-1]


def _errors(make: Any, n: int, rng: np.random.Generator) -> tuple[float, float]:
    g = make(n, rng)
    return np.abs(g - F).sum(), np.abs(g / g.sum() - F).sum()


def _spacing(n: int, rng: np.random.Generator) -> dict[str, float]:
    scheme = {"name": "kspacing", "k": "floor(sqrt(n))", "outer": "open"}
    estimate = partcons.fit(scheme, rng.standard_normal(n))
    return partcons.evaluate(estimate, "norm", ["l1_normalized", "integral"])


def _spacing_errors(n: int, rng: np.random.Generator) -> tuple[float, float]:
    values = _spacing(n, rng)
    return values["l1"], values["l1_normalized"]


def _pair(ledger: Ledger, name: str, errors: Any, replications: int) -> tuple[Any, Any]:
    """The normalised error, and ε."""
    measure = partial(ledger.measure, name, metric="l1", sizes=SIZES, replications=replications)
    epsilon = measure("before normalising", value=lambda n, rng: errors(n, rng)[0])
    return measure("after normalising", value=lambda n, rng: errors(n, rng)[1]), epsilon.values


def run(ledger: Ledger) -> None:
    for name, errors, replications in [
        ("Mass deleted", partial(_errors, _deleted), 1),
        ("Random noise", partial(_errors, _perturbed), 20),
        ("k-spacing with unbounded ends", _spacing_errors, 10),
    ]:
        series, epsilon = _pair(ledger, name, errors, replications)
        ratio = (series.values / epsilon)[epsilon < 1 / 2].max()
        relation = f"below 8ε/3 whenever ε < 1/2, and reaches {ratio:.3f}·ε"
        fields = {"predicted": 8 / 3, "measured": ratio, "expect": "converges"}
        series.check("ln-proposition-1", ratio < 8 / 3, "The normalised error", relation, **fields)

    series, epsilon = _pair(ledger, "Negative mass (control)", partial(_errors, _negative), 1)
    series.control("ln-proposition-1", "g is not positive", predicted=8 / 3 * epsilon.max())

    def lost(n: int, rng: np.random.Generator) -> float:
        return 1 - _spacing(n, rng)["integral"]

    series = ledger.measure("k-spacing with unbounded ends", "1 − ∫fn", "lost_mass", SIZES, lost)
    k = np.floor(np.sqrt(series.n))
    share = (k + (series.n - 1) % k + 1) / series.n
    met = np.allclose(series.values[:, 0], share, rtol=0, atol=1e-12)
    fields = {"predicted": share[-1], "measured": series.values[-1, 0]}
    relation = "the share of the points in the two unbounded cells"
    series.check("ln-corollary-2", met, "The mass that the estimate lacks", relation, **fields)

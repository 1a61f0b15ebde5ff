"""Estimation and approximation error against their closed forms (Scott, section 1)."""

from functools import cache, partial

import numpy as np
from scipy.stats import binom

import partcons
from experiments.ledger import Ledger, seed_from

PROBLEM = {"name": "posterior", "d": 1, "eta": "x1"}
BINS = 5
SIZES = [10, 30, 100, 300]
REPLICATIONS = 200


def expected_estimation_error(n: int) -> float:
    """Σ|a − b|·P(the vote is not the best label), for cells with class masses a and b."""
    eta = (np.arange(BINS) + 1 / 2) / BINS
    count = np.arange(n + 1)[:, None]
    q = (binom.pmf(count, n, 1 / BINS) * binom.sf(count // 2, count, eta)).sum(axis=0)
    return float(np.abs(2 * eta - 1) / BINS @ np.where(eta > 1 / 2, 1 - q, q))


@cache
def _errors(name: str, n: int, seed: int) -> dict[str, float]:
    parameter = {"bins": BINS} if name == "grid" else {"k": f"ceil(n/{BINS})"}
    estimate = partcons.fit({"name": name, **parameter}, *partcons.sample(PROBLEM, n, seed))
    return partcons.evaluate(estimate, PROBLEM)


def _part(name: str, metric: str, n: int, rng: np.random.Generator) -> float:
    return _errors(name, n, seed_from(rng))[metric]


def run(ledger: Ledger) -> None:
    estimation, approximation, adaptive = (
        ledger.measure("eta = x1", label, metric, SIZES, partial(_part, name, metric), REPLICATIONS)
        for label, name, metric in [
            (f"{BINS} equal cells", "grid", "estimation_error"),
            (f"{BINS} equal cells", "grid", "approximation_error"),
            (f"{BINS} spacings (control)", "kspacing", "approximation_error"),
        ]
    )
    floor = 1 / (4 * BINS**2)  # the middle cell holds the boundary
    expected = np.array([expected_estimation_error(n) for n in SIZES])
    # A cell's wrong vote costs at most 1/BINS, which bounds the variance in terms of the mean.
    allowance = 6 * np.sqrt(expected / BINS / REPLICATIONS) + 1 / BINS / REPLICATIONS
    met = np.allclose(approximation.values, floor, rtol=0, atol=1e-7) and all(
        np.abs(estimation.curve.mean - expected) < allowance
    )
    relation = "as derived: 1/(4k²) of approximation in every run, and the binomial sum on average"
    fields = {"predicted": floor, "measured": approximation.curve.mean[-1]}
    approximation.check("scott-split", met, "The split", relation, **fields)

    spread = adaptive.values[-1].std()
    adaptive.control(
        "scott-split",
        f"the cells follow the data, so this part varies (sd {spread:.2g})",
        expect=None,
    )

"""How many replications a job needs for the spec's `precision`."""

import math
from collections.abc import Iterable

import numpy as np

from partcons.arrays import Floats
from partcons.runner.job import Job
from partcons.runner.store import Store
from partcons.runner.tables import moments

FIRST_LOOK = 32  # fewer give too poor an estimate of the spread


def shortfall(metrics: Iterable[Floats], precision: float) -> float:
    """The largest (se / (precision·|mean|))² of the metrics: the factor that rows lack."""
    stats = [moments(values) for values in metrics]
    with np.errstate(all="ignore"):
        ratios = np.array([s["se"] / (precision * abs(s["mean"])) for s in stats]) ** 2
    # A metric that is constant at 0, or undefined, gains nothing from more rows.
    return float(np.max(ratios, initial=0.0, where=~np.isnan(ratios)))


def wanted(job: Job, store: Store, most: int, precision: float | None) -> int:
    """The replications to have next; once they are stored and it is the same, the final number.

    Each look uses replications 0 to count − 1 alone, so the outcome does not depend on what else
    happens to be stored.
    """
    if precision is None:
        return most
    count = min(FIRST_LOOK, most)
    while count < most and not store.missing(job.key, count):
        values = store.rows(job.key, count).values
        factor = shortfall((values[:, job.columns.index(m)] for m in job.shown), precision)
        if factor <= 1:
            break
        count = min(most, math.ceil(count * min(1.1 * factor, 8)))
    return count

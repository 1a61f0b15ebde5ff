"""Do the verdicts ever blame a correct estimator? python benchmarks/calibration.py [--seeds 50]

Each pair is simulated once a seed, and judged on every cut of its table: each largest n from 1e3
on, with 2 replications and with all of them. The schedules are not those of configs/. Most are
consistent but slow, or meet a distribution whose structure the cells cannot yet see.
"""

import sys
from collections import Counter
from typing import Any

import click
import numpy as np
from joblib import Parallel, delayed
from rich.console import Console
from rich.table import Table

from partcons.evaluation import default_metrics, shrinkage_metric
from partcons.registry import build
from partcons.simulation import Case, best_sampling, simulate
from partcons.theory.judge import judge

REPLICATIONS = 6
P = {"name": "posterior", "d": 1, "eta": "x1", "label": "eta = x1"}
CLAW = {"name": "marron_wand", "number": 10, "label": "claw"}
STRIPES = P | {"eta": "1/2 + sin(1000*x1)/2", "label": "stripes"}
POLE = {"name": "beta", "a": 1, "b": 0.1, "label": "pole at 1"}
SAWTOOTH = {"name": "berlinet_devroye", "number": 27, "label": "sawtooth"}

# A distribution, a scheme, and the largest n as a power of 10.
PAIRS: list[tuple[Any, dict[str, Any], int]] = [
    ("norm", {"name": "kspacing", "k": "log(n)"}, 5),
    ("uniform", {"name": "kspacing", "k": "log(n)"}, 5),
    (CLAW, {"name": "kspacing", "k": "log(n)"}, 4),
    (P, {"name": "kspacing", "k": "log(n)"}, 5),
    (P | {"d": 2, "label": "eta = x1, d = 2"}, {"name": "gessaman", "k": "log(n)"}, 4),
    ("uniform", {"name": "kspacing", "k": "log(log(n))"}, 4),
    ("uniform", {"name": "kspacing", "k": "max(20, n^0.2)"}, 5),
    ("norm", {"name": "kspacing", "k": "n/log(n)"}, 12),
    ("cauchy", {"name": "kspacing", "k": "n/log(log(n))"}, 12),
    (POLE, {"name": "kspacing", "k": "n^0.8"}, 12),
    (SAWTOOTH, {"name": "kspacing", "k": "n^0.9"}, 12),
    (SAWTOOTH, {"name": "grid", "bins": "log(n)", "range": [-10, 10]}, 12),
    ("uniform", {"name": "grid", "bins": "n/log(log(n))"}, 4),
    ("cauchy", {"name": "grid", "bins": "sqrt(n)", "range": "data"}, 4),
    (STRIPES, {"name": "grid", "bins": "n^(1/3)"}, 9),
    (STRIPES, {"name": "kspacing", "k": "n^0.75"}, 9),
    (P | {"d": 5, "label": "eta = x1, d = 5"}, {"name": "gessaman", "k": "n^0.8"}, 12),
    (STRIPES, {"name": "tree", "split": "gini", "min_leaf": "log(n)^1.5"}, 4),
    (P, {"name": "polynomial", "degree": "log(n)", "tolerance": "1/log(log(n))/10"}, 4),
    (
        {"name": "slow_rate", "rate": "1/(16*log2(n + 1))", "up_to": 1e4, "label": "Devroye"},
        {"name": "kspacing", "k": "sqrt(n)"},
        4,
    ),
]


def trial(entry: Any, scheme: Any, decades: int, seed: int) -> Counter[str]:
    """How often each trend and each verdict came up, over the cuts of one simulated table."""
    law, scheme = build("distribution", entry), build("scheme", scheme)
    metrics = (*default_metrics(law.n_classes), shrinkage_metric(law.n_classes))
    runs, parts = np.arange(REPLICATIONS), []
    for n in np.geomspace(10, 10**decades, 2 * decades - 1).round().astype(int).tolist():
        case = Case(law, scheme, n, best_sampling(law, scheme, n, metrics), metrics, seed)
        parts.append(simulate(case, runs.tolist()) | {"n": np.full(len(runs), n), "run": runs})
    rows = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}

    counts: Counter[str] = Counter()
    for last in range(3, decades + 1):
        for replications in (2, REPLICATIONS):
            kept = (rows["n"] <= 10**last) & (rows["run"] < replications)
            verdicts = judge(law, scheme, {key: column[kept] for key, column in rows.items()})
            counts.update(["tables", verdicts[0].observed])
            counts["verdicts"] += len(verdicts)
            counts["contradicted"] += sum(v.verdict == "contradicted" for v in verdicts)
    return counts


@click.command()
@click.option("--seeds", default=50, help="How many seeds to try.")
@click.option("--jobs", default=-1, help="Worker processes. Default: one a core.")
def main(seeds: int, jobs: int) -> None:
    """Exit 1 on any `contradicted`, or if k = log(n) is said to stall."""
    columns = ["tables", "converges", "unclear", "stalls", "verdicts", "contradicted"]
    table, total, faults = Table("distribution", "scheme", *columns), Counter[str](), 0
    with Parallel(jobs) as parallel:
        for law, scheme, decades in PAIRS:
            trials = parallel(delayed(trial)(law, scheme, decades, seed) for seed in range(seeds))
            counts = sum(trials, Counter[str]())
            total += counts
            faults += counts["contradicted"] + counts["stalls"] * (scheme.get("k") == "log(n)")
            names = build("distribution", law).title, build("scheme", scheme).title
            table.add_row(*names, *(str(counts[column]) for column in columns))
    table.add_row("all", "", *(str(total[column]) for column in columns))
    Console(width=160, markup=False).print(table)
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()

"""CPU time to sample each kind of distribution, and to measure each metric on it.

    python benchmarks/distributions.py [N]

Sampling is set beside scipy.stats where it has the same law. A metric's time is that of an
`evaluate` that includes it, for a tree with √n points to a leaf.
"""

import sys
import time

import numpy as np
from scipy import stats
from threadpoolctl import threadpool_limits

import partcons
from partcons.registry import BUILT_IN, build

TILTED = (np.eye(5) + 0.5).tolist()
LAWS = {
    "norm": ("norm", stats.norm()),
    "lognorm": ({"name": "lognorm", "s": 1}, stats.lognorm(1)),
    "beta": ({"name": "beta", "a": 0.5, "b": 2}, stats.beta(0.5, 2)),
    "burr": ({"name": "burr", "c": 3, "d": 2}, stats.burr(3, 2)),
    "claw": ({"name": "marron_wand", "number": 10}, None),
    "sawtooth": ({"name": "berlinet_devroye", "number": 27}, None),
    "product, d = 2": ({"name": "product", "component": "expon", "d": 2}, None),
    "product, d = 20": ({"name": "product", "component": "norm", "d": 20}, None),
    "normal, d = 5": (
        {"name": "multivariate_normal", "cov": TILTED},
        stats.multivariate_normal(cov=TILTED),
    ),
    "classes": ({"name": "classes", "components": ["norm", "expon", "cauchy"]}, None),
    "posterior, d = 5": ({"name": "posterior", "d": 5, "eta": "1/(1 + exp(x1 - x2))"}, None),
    "boundary": ({"name": "boundary", "curve": "x1^2", "noise": 0.1}, None),
    "slow_rate": ("slow_rate", None),
    "ripley": ("ripley", None),
    "twonorm": ("twonorm", None),
    "ringnorm": ("ringnorm", None),
}


def milliseconds(function, *arguments, **options):
    """The time of a second call, once the first has built any tables."""
    function(*arguments, **options)
    start = time.process_time()
    function(*arguments, **options)
    return 1e3 * (time.process_time() - start)


def evaluate_afresh(estimate, law, metrics):
    estimate.partition.memo = None
    partcons.evaluate(estimate, law, metrics, seed=0)


def main(n):
    for name, (entry, frozen) in LAWS.items():
        law = build("distribution", entry)
        line = f"{name:17} sample {milliseconds(partcons.sample, law, n):7.1f} ms"
        if frozen:
            line += (
                f" (SciPy {milliseconds(frozen.rvs, n, random_state=np.random.default_rng()):.1f})"
            )
        data = partcons.sample(law, n)
        estimate = partcons.fit("tree", *(data if law.n_classes else [data]))
        tasks = "both", "classification" if law.n_classes else "density"
        metrics = [m for m in BUILT_IN["metric"] if build("metric", m).task in tasks]
        times = {metric: milliseconds(evaluate_afresh, estimate, law, metric) for metric in metrics}
        slowest = max(times, key=times.get)
        print(
            f"{line:48} evaluate {times[metrics[0]]:6.1f} ms; with {slowest} {times[slowest]:.1f}"
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main(int(float(sys.argv[1])) if sys.argv[1:] else 10**6)

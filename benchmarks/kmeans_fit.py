"""k-means against scikit-learn's: CPU time of fit and predict on one thread, and distortion.

python benchmarks/kmeans_fit.py --n 100 10000 1000000 --d 1 2 5 20
"""

import argparse
import itertools
import time

import numpy as np
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

import partcons

DATA = {
    "uniform": lambda rng, n, d: rng.random((n, d)),
    "skewed": lambda rng, n, d: rng.lognormal(size=(n, d)),
    "clustered": lambda rng, n, d: (
        rng.random((30, d))[rng.integers(30, size=n)] + 0.02 * rng.normal(size=(n, d))
    ),
}


def timed(function, *arguments):
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def compare(x, k, seed):
    """Seconds to fit, seconds to predict and distortion: ours, then scikit-learn's."""
    y = (x[:, 0] > x[0, 0]).astype(int)
    ours, our_fit = timed(partcons.fit, {"name": "kmeans", "k": k}, x, y, seed)
    theirs, their_fit = timed(KMeans(k, n_init=1, random_state=seed).fit, x)
    distortion = np.square(x - ours.partition.centres[ours.locate(x)]).sum()
    return [
        [our_fit, timed(ours.predict, x)[1], distortion],
        [their_fit, timed(theirs.predict, x)[1], theirs.inertia_],
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--n", type=int, nargs="+", default=[100, 10_000])
    parser.add_argument("--d", type=int, nargs="+", default=[1, 2, 5, 20])
    parser.add_argument("--data", nargs="+", choices=DATA, default=list(DATA))
    parser.add_argument("--power", type=float, default=0.4, help="k = n^power")
    args = parser.parse_args()
    rng = np.random.default_rng(0)
    print("      n   d  data        fit ms  speed-up  predict ms  speed-up  distortion ratio")
    for n, d, name in itertools.product(args.n, args.d, args.data):
        compare(rng.random((4000, d)), 30, 0)  # compile
        seeds = range(min(30, max(1, 200_000 // n)))
        runs = [compare(DATA[name](rng, n, d), round(n**args.power), seed) for seed in seeds]
        ours, theirs = np.mean(runs, axis=0)
        print(
            f"{n:7} {d:3}  {name:9} {1e3 * ours[0]:8.1f} {theirs[0] / ours[0]:9.1f} "
            f"{1e3 * ours[1]:11.2f} {theirs[1] / ours[1]:9.1f} {ours[2] / theirs[2]:17.3f}",
            flush=True,
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()

"""CPU time of each tree beside scikit-learn's, with min_leaf = sqrt(n).

    python benchmarks/trees.py --n 1e2 1e4 1e6 --d 1 2 5 20

Each entry is scikit-learn's time divided by ours, to fit and to predict n points.
"""

import argparse
import time
from functools import partial
from itertools import product

import numpy as np
from sklearn.tree import DecisionTreeClassifier

import partcons

SCHEMES = {
    "gini": {"name": "tree", "split": "gini"},
    "median": {"name": "tree", "split": "median"},
    "hyperplane": {"name": "tree", "split": "hyperplane"},
    "dyadic": {"name": "dyadic_tree", "damping": 0.03},
}


def sample(shape, n, d):
    rng = np.random.default_rng(0)
    u = rng.random((n, d))
    y = (u[:, -1] > 0.5 + 0.25 * np.sin(2 * np.pi * u[:, 0])) ^ (rng.random(n) < 0.1)
    if shape == "clustered":
        return rng.normal(size=(20, d))[rng.integers(20, size=n)] + u / 20, y
    return (u**6 if shape == "skewed" else u), y


def timed(call):
    """The result of `call` and its mean CPU time, over at least a twentieth of a second."""
    start, calls = time.process_time(), 0
    while not calls or time.process_time() - start < 0.05:
        result, calls = call(), calls + 1
    return result, (time.process_time() - start) / calls


def times(fit, x, y):
    model, fitting = timed(partial(fit, x, y))
    return np.array([fitting, timed(partial(model.predict, x))[1]])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--n", type=float, nargs="+", default=[1e2, 1e4, 1e6])
    parser.add_argument("--d", type=int, nargs="+", default=[1, 2, 5, 20])
    parser.add_argument("--shape", nargs="+", default=["uniform", "skewed", "clustered"])
    args = parser.parse_args()
    for scheme in SCHEMES.values():  # compiles
        partcons.fit(scheme, *sample("uniform", 100, 2)).predict([[0, 0]])
    for n, d, shape in product(map(int, args.n), args.d, args.shape):
        x, y = sample(shape, n, d)
        theirs = times(DecisionTreeClassifier(min_samples_leaf=round(n**0.5)).fit, x, y)
        print(f"n = {n:<8} d = {d:<3} {shape:<10} {theirs[0]:8.4f} s", end="")
        for name, scheme in SCHEMES.items():
            fitting, predicting = theirs / times(partial(partcons.fit, scheme), x, y)
            print(f"  {name} {fitting:5.1f} /{predicting:4.1f}", end="")
        print(flush=True)


if __name__ == "__main__":
    main()

"""`fit`, `predict` and `evaluate` of every scheme, beside its NumPy or scikit-learn counterpart.

    python benchmarks/schemes.py --n 1e2 1e4 1e6 --d 1 2 5 20 [--scheme gini …] [--data skewed …]

Times are CPU milliseconds on one thread. A ratio is the counterpart's time divided by ours.
"""

import argparse
import time
from functools import partial
from itertools import product

import numpy as np
from sklearn.cluster import KMeans
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

import partcons
from partcons.registry import build


def problem(shape, d):
    if shape == "clustered":
        means = np.random.default_rng(d).random((20, d)).tolist()
        parts = [{"name": "multivariate_normal", "mean": mean, "cov": 4e-4} for mean in means]
        halves = [{"name": "mixture", "components": parts[i::2]} for i in (0, 1)]
        return {"name": "classes", "components": halves}
    line = {"name": "lognorm", "s": 1} if shape == "skewed" else "uniform"
    marginal = {"name": "product", "component": line, "d": d}
    return {"name": "posterior", "eta": "0.5 + 0.4*cos(7*x1)", "marginal": marginal}


def vote(cell, y):
    return 2 * np.bincount(cell, y) > np.bincount(cell)


def numpy_blocks(x, y):
    """Gessaman's rule, which on the line is k-spacing. Returns its `predict`."""
    n, d = x.shape
    m = int(np.ceil((n / round(n**0.5)) ** (1 / d)))

    def grow(rows, axis):
        rows = rows[np.argsort(x[rows, axis])]
        step = -(-len(rows) // m)
        cuts = x[rows[step - 1 : -1 : step], axis]
        if axis == d - 1:
            return cuts, vote(np.arange(len(rows)) // step, y[rows])
        return cuts, [grow(rows[i : i + step], axis + 1) for i in range(0, len(rows), step)]

    def predict(node, axis, points):
        cuts, children = node
        part = np.searchsorted(cuts, points[:, axis])
        if axis == d - 1:
            return children[part]
        labels = np.empty(len(points), bool)
        for i in np.unique(part):
            labels[part == i] = predict(children[i], axis + 1, points[part == i])
        return labels

    return partial(predict, grow(np.arange(n), 0), 0)


def numpy_grid(x, y):
    n, d = x.shape
    bins, lo, hi = round(n ** (1 / (d + 2))), x.min(axis=0), x.max(axis=0)

    def cell(points):
        steps = ((points - lo) * (bins / (hi - lo))).astype(int)
        return np.ravel_multi_index(steps.T, (bins,) * d, mode="clip")

    index = cell(x)
    votes = 2 * np.bincount(index, y, bins**d) > np.bincount(index, minlength=bins**d)
    return lambda points: votes[cell(points)]


def sklearn_tree(x, y):
    return DecisionTreeClassifier(min_samples_leaf=round(len(x) ** 0.5)).fit(x, y).predict


def sklearn_kmeans(x, y):
    model = KMeans(round(len(x) ** 0.4), n_init=1, random_state=0).fit(x)
    votes = vote(model.labels_, y)
    return lambda points: votes[model.predict(points)]


SCHEMES = {
    "kspacing": ("kspacing", numpy_blocks),
    "gessaman": ("gessaman", numpy_blocks),
    "grid": ({"name": "grid", "range": "data"}, numpy_grid),
    "gini": ({"name": "tree", "split": "gini"}, sklearn_tree),
    "median": ({"name": "tree", "split": "median"}, sklearn_tree),
    "hyperplane": ({"name": "tree", "split": "hyperplane"}, sklearn_tree),
    "dyadic": ({"name": "dyadic_tree", "damping": 0.03}, sklearn_tree),
    "kmeans": ({"name": "kmeans", "k": "n^0.4"}, sklearn_kmeans),
    "polynomial": ("polynomial", None),
}


def timed(function, *arguments):
    """The result of a call and its milliseconds, averaged over a twentieth of a second or more."""
    start, calls = time.process_time(), 0
    while not calls or time.process_time() - start < 0.05:
        result, calls = function(*arguments), calls + 1
    return result, 1e3 * (time.process_time() - start) / calls


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--n", type=float, nargs="+", default=[1e2, 1e4])
    parser.add_argument("--d", type=int, nargs="+", default=[1, 2, 5, 20])
    parser.add_argument("--data", nargs="+", default=["uniform", "skewed", "clustered"])
    parser.add_argument("--scheme", nargs="+", choices=SCHEMES, default=list(SCHEMES))
    args = parser.parse_args()
    print("      n   d  data       scheme            fit  ratio    predict  ratio   evaluate")
    for n, d, shape in product(map(int, args.n), args.d, args.data):
        law = build("distribution", problem(shape, d))
        x, y = partcons.sample(law, n)
        x, theirs = x.reshape(n, d), {None: (np.nan, np.nan)}
        for name in args.scheme:
            scheme, counterpart = SCHEMES[name]
            if name == "polynomial" and d > 1:  # exponential, and only for tiny samples
                continue
            try:
                warm = partcons.fit(scheme, x[:70_000], y[:70_000])  # compiles, and builds tables
            except partcons.InputError:
                continue
            warm.predict(x[:70_000])
            partcons.evaluate(partcons.fit(scheme, x[:50], y[:50]), law)
            estimate, fitting = timed(partcons.fit, scheme, x, y)
            predicting = timed(estimate.predict, x)[1]
            start = time.process_time()  # once only, as an estimate remembers its cells' masses
            partcons.evaluate(estimate, law)
            evaluating = 1e3 * (time.process_time() - start)
            if counterpart not in theirs:
                predict, seconds = timed(counterpart, x, y)
                theirs[counterpart] = seconds, timed(predict, x)[1]
            ratios = np.divide(theirs[counterpart], (fitting, predicting))
            print(
                f"{n:7} {d:3}  {shape:10} {name:10} {fitting:10.2f} {ratios[0]:6.1f} "
                f"{predicting:10.2f} {ratios[1]:6.1f} {evaluating:10.1f}",
                flush=True,
            )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()

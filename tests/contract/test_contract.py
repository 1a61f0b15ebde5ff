"""One contract over every registered scheme and distribution, and proof that it can fail."""

import numpy as np
import pytest

import partcons
from partcons.registry import BUILT_IN
from partcons.testing import check_distribution, check_scheme

SCHEMES = {
    "kspacing": [{}, {"k": 1}, {"k": 1000}, {"outer": "open"}],
    "gessaman": [{}, {"k": 1}, {"k": 1000}],
    "grid": [{}, {"bins": 3, "range": "data"}, {"width": 0.3}, {"bins": 2000}]
    + [{"bins": rule} for rule in ("aic", "bic", "birge_rozenholc", "cv", "scott", "fd")],
    "tree": [
        {"split": split, "min_leaf": k}
        for split in ("median", "gini", "hyperplane")
        for k in (7, 1000)
    ],
    "kmeans": [{"k": 5}, {"k": 50, "restarts": 1}],
    "dyadic_tree": [{}, {"damping": 0.03}],
    "polynomial": [{"degree": 1}],
    "sklearn": [
        {"estimator": "DecisionTreeClassifier", "max_depth": 3},
        {"estimator": "KMeans", "n_clusters": "min(n, 3)"},
    ],
}
TILTED = {"name": "multivariate_normal", "mean": [1, 2], "cov": [[1, 0.5], [0.5, 2]]}
DISTRIBUTIONS = {
    "norm": [{"loc": 3, "scale": "1/sqrt(n)"}],
    "uniform": [{"loc": -1, "scale": 3}],
    "marron_wand": [{"number": number} for number in range(1, 16)],
    "berlinet_devroye": [{"number": number} for number in range(1, 29)],
    "mixture": [
        {"weights": [0.2, 0.8], "components": ["cauchy", {"name": "marron_wand", "number": 9}]},
        {"components": [TILTED, {"name": "product", "components": ["expon", "uniform"]}]},
    ],
    "product": [{"component": "laplace", "d": 30}, {"components": [TILTED, "uniform"]}],
    "multivariate_normal": [TILTED, {"cov": [1, 2, 3]}, {"cov": (np.eye(3) + 0.5).tolist()}],
    "classes": [
        {"priors": [0.5, 0.3, 0.2], "components": ["norm", "expon", {"name": "chi2", "df": 1}]},
        {"components": [TILTED, {"name": "product", "component": "norm", "d": 2}]},
    ],
    "posterior": [
        {"d": 3, "eta": "x1*x3"},
        {"eta": "1/(1 + exp(-x1 - x2))", "marginal": TILTED},
        {"eta": "1/(1 + exp(-x1))", "marginal": "cauchy"},
    ],
    "boundary": [
        {"d": 1, "curve": 0.3},
        {"d": 2, "curve": "0.5 + sin(20*x1)", "noise": 0.1},
        {"d": 3, "curve": "x2^2", "noise": 0.2},
        {"d": 3, "curve": "x1*x2"},
    ],
    "slow_rate": [{}],
    "ripley": [{}],
    "twonorm": [{}],
    "ringnorm": [{}, {"d": 3}],
}


def entries(examples):
    return [
        {**parameters, "name": name} for name, cases in examples.items() for parameters in cases
    ]


def test_everything_registered_has_an_example():
    assert SCHEMES.keys() == BUILT_IN["scheme"].keys()
    assert DISTRIBUTIONS.keys() == BUILT_IN["distribution"].keys()


@pytest.mark.filterwarnings("ignore:Number of distinct clusters")
@pytest.mark.parametrize("scheme", entries(SCHEMES), ids=str)
def test_scheme(scheme):
    check_scheme(scheme, n=60)


@pytest.mark.parametrize("distribution", entries(DISTRIBUTIONS), ids=str)
def test_distribution(distribution):
    check_distribution(distribution)


@pytest.mark.parametrize("split", ["median", "gini", "hyperplane"])
@pytest.mark.parametrize("decimals", [1, 9])
def test_minimum_leaf_sizes(split, decimals):
    x, y = partcons.sample("ripley", 500)
    estimate = partcons.fit({"name": "tree", "split": split, "min_leaf": 11}, x.round(decimals), y)
    assert estimate.cells > 1
    assert estimate.counts.sum(axis=1).min() >= 11


class Gappy(partcons.Scheme):
    def partition(self, data, rng):
        return partcons.Boxes(np.zeros((1, data.d)), np.ones((1, data.d)))


class Unseeded(partcons.Scheme):
    def partition(self, data, rng):
        return partcons.Intervals(np.sort(np.random.default_rng().random(30)))


class Mislabelled(partcons.Distribution):
    dim, n_classes = 1, 2

    def sample(self, n, rng):
        return rng.random((n, 1))

    def posterior(self, x):
        return np.c_[1 - x, x]

    def labelled_sample(self, n, rng):
        return self.sample(n, rng), rng.integers(2, size=n)


def test_the_contract_can_fail():
    with pytest.raises(AssertionError, match="do not fill space"):
        check_scheme(Gappy)
    with pytest.raises(AssertionError, match="same seed"):
        check_scheme(Unseeded)
    with pytest.raises(AssertionError, match="Bayes risk disagree"):
        check_distribution(Mislabelled)


class EveryTenth(partcons.Scheme):
    def partition(self, data, rng):
        return partcons.Intervals(np.sort(data.x[:, 0])[::10])


def test_a_plugins_cuts_at_the_ends_of_the_sample_are_dropped():
    x = np.arange(21.0)
    estimate = partcons.fit(EveryTenth, x)
    assert estimate.cells == 2
    np.testing.assert_allclose(
        estimate.pdf([0, 10, 11, 20, 21]), np.array([11, 11, 10, 10, 0]) / 210
    )


def test_overlapping_boxes_are_refused():
    class Overlapping(partcons.Scheme):
        def partition(self, data, rng):
            return partcons.Boxes([[-np.inf], [-1]], [[1], [np.inf]])

    with pytest.raises(partcons.InputError, match="overlap"):
        partcons.fit(Overlapping, partcons.sample("norm", 50))


def test_a_metric_must_give_one_number():
    class Masses(partcons.Metric):
        def measure(self, evaluation):
            return evaluation.masses

    with pytest.raises(partcons.InputError, match="Masses gave"):
        partcons.evaluate(partcons.fit("kspacing", partcons.sample("norm", 50)), "norm", [Masses])


def test_a_posterior_that_is_no_probability_is_refused():
    class Halved(Mislabelled):
        def posterior(self, x):
            return np.c_[1 - x, x] / 2

    with pytest.raises(partcons.InputError, match="sum to 1"):
        partcons.evaluate(partcons.fit("kspacing", *partcons.sample(Halved, 50)), Halved)

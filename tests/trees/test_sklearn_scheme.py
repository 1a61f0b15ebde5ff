"""scikit-learn's trees and clusterers as schemes."""

import pickle
import sys

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

import partcons
from partcons.registry import build
from partcons.schemes.sklearn import Sklearn
from partcons.schemes.sklearn_parameters import MODULES
from partcons.spec import read_spec

RNG = np.random.default_rng(0)
X = RNG.normal(size=(300, 2))
Y = (X[:, 0] > X[:, 1]) ^ (RNG.random(300) < 0.2)


@pytest.mark.parametrize("settings", [{}, {"ccp_alpha": 0.005}, {"max_leaf_nodes": 12}])
def test_cells_are_the_leaves_even_within_rounding_of_a_threshold(settings):
    model = DecisionTreeClassifier(random_state=0, **settings)
    estimate = partcons.fit(model, X, Y)
    assert not hasattr(model, "tree_")
    tree = estimate.partition
    inner = ~np.isnan(tree.cuts)
    probes = [X]
    for axis, cut in zip(tree.axes[inner], tree.cuts[inner], strict=True):
        for value in np.nextafter(cut, -np.inf), cut, np.nextafter(cut, np.inf):
            probes.append(np.where(np.arange(2) == axis, value, X))
    x = np.concatenate(probes)
    pairs = set(zip(estimate.locate(x), model.fit(X, Y).apply(x), strict=True))
    assert len(pairs) == estimate.cells == model.get_n_leaves()
    assert np.array_equal(estimate.predict(x), model.predict(x))


@pytest.mark.parametrize("d", [1, 2])
def test_a_clusterer_gives_its_cells_to_a_density(d):
    model = KMeans(7, random_state=0)
    estimate = partcons.fit(model, X[:, :d])
    assert np.array_equal(estimate.locate(X[:, :d]), model.fit(X[:, :d]).labels_)
    assert estimate.volumes.sum() == pytest.approx(np.ptp(X[:, :d], axis=0).prod())


@pytest.mark.filterwarnings("ignore:Affinity propagation did not converge")
@pytest.mark.parametrize("name", MODULES)
def test_every_estimator_that_can_be_named_fits(name):
    x = X[:60] / 4 + 5 * np.eye(3, 2)[np.arange(60) % 3]
    estimate = partcons.fit({"name": "sklearn", "estimator": name}, x, np.arange(60) % 3)
    assert np.array_equal(estimate.predict(x), np.arange(60) % 3)


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        ("min_samples_leaf", "sqrt(n)", 10),
        ("min_samples_leaf", "n/1000", 1),
        ("min_samples_leaf", 0.05, 0.05),
        ("min_samples_leaf", 1e1, 10),
        ("max_depth", "2^3", 8),
        ("max_depth", None, None),
        ("ccp_alpha", "1/n", 0.01),
        ("max_features", "log2", "log2"),
        ("max_features", "d/4", 1),
        ("max_features", 1.0, 1.0),
        ("class_weight", {"0": 1, "1": 2}, {0: 1, 1: 2}),
    ],
)
def test_parameters_reach_the_estimator_with_the_right_type(key, typed, value):
    assert repr(getattr(Sklearn(**{key: typed}).model(100, 4), key)) == repr(value)


def test_a_spec_sweeps_parameters_and_resolves_to_itself():
    scheme = {"name": "sklearn", "CCP-alpha": [0.001, "1/n"], "min_samples_leaf": "sqrt(n)"}
    spec = read_spec({"distribution": "ripley", "scheme": scheme, "n": [100], "replications": 2})
    assert [pair.scheme.model(100, 2).ccp_alpha for pair in spec.pairs] == [0.001, 0.01]
    assert read_spec(spec.resolved()).pairs == spec.pairs


def test_the_estimator_itself_can_be_swept():
    scheme = {"name": "sklearn", "estimator": ["KMeans", "MiniBatchKMeans"], "n_clusters": "n/9"}
    spec = read_spec({"distribution": "norm", "scheme": scheme, "n": [100], "replications": 2})
    assert [pair.scheme.estimator for pair in spec.pairs] == scheme["estimator"]


def test_identity_depends_on_the_parameters_and_nothing_else():
    typed = Sklearn(estimator="decision_tree_classifier", max_depth=3)
    fitted = DecisionTreeClassifier(max_depth=3, random_state=np.random.RandomState(1)).fit(X, Y)
    assert build("scheme", fitted).identity == typed.identity
    assert pickle.loads(pickle.dumps(typed)).identity == typed.identity
    assert Sklearn(max_depth=4).identity != typed.identity


def test_randomness_comes_from_the_seed():
    a, b, c = (partcons.fit(ExtraTreeClassifier(), X, Y, seed).partition for seed in (1, 1, 2))
    assert a.cuts[0] == b.cuts[0] != c.cuts[0]


def test_a_search_over_parameters_gives_its_best_tree():
    def search(depths):
        return GridSearchCV(DecisionTreeClassifier(random_state=0), {"max_depth": depths}, cv=2)

    best = search([1, 3]).fit(X, Y).best_estimator_
    assert partcons.fit(search([1, 3]), X, Y).cells == best.get_n_leaves()
    long = [*range(1, 500)]
    other = [*long[:250], 999, *long[251:]]
    assert build("scheme", search(long)).identity != build("scheme", search(other)).identity


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"estimator": "os.system"}, "no tree or centroid clusterer"),
        ({"estimator": "DecisionTreeClasifier"}, "Did you mean 'DecisionTreeClassifier'"),
        ({"max_dept": 3}, "Did you mean 'max_depth'"),
        ({"criterion": "ginny"}, "criterion"),
        ({"max_depth": "sqrt(m)"}, "'m' is unknown"),
        ({"ccp_alpha": "1 - n"}, "ccp_alpha: at n = 300"),
        ({"estimator": "KMeans", "n_clusters": "2*n"}, "above n = 300"),
    ],
)
def test_bad_parameters_are_named(entry, cause):
    with pytest.raises(partcons.InputError, match=cause):
        partcons.fit({"name": "sklearn", **entry}, X, Y)


def test_estimators_without_cells_and_trees_without_labels_are_refused():
    with pytest.raises(partcons.InputError, match="no tree or centroid clusterer"):
        partcons.fit(LogisticRegression(), X, Y)
    with pytest.raises(partcons.Unsuitable, match="needs labels"):
        partcons.fit("sklearn", X)


def test_without_scikit_learn_the_error_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.tree", None)
    with pytest.raises(partcons.InputError, match="pip install scikit-learn"):
        Sklearn()

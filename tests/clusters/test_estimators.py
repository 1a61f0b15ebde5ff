import importlib
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_digits, load_iris
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

import partcons
from partcons.schemes.gessaman import Gessaman
from partcons.sklearn import PartitionClassifier, PartitionDensity


@pytest.fixture
def iris():
    data = load_iris(as_frame=True)
    return data.data, pd.Series(data.target_names[data.target])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("estimator", [PartitionClassifier, PartitionDensity])
def test_scikit_learns_own_checks_pass(estimator):
    statuses = [result["status"] for result in check_estimator(estimator())]
    assert "passed" in statuses
    assert "failed" not in statuses


def test_a_pipeline_searches_scheme_parameters_on_a_frame_with_string_labels(iris):
    pipeline = make_pipeline(StandardScaler(), PartitionClassifier("kmeans"))
    search = GridSearchCV(pipeline, {"partitionclassifier__scheme__k": [1, "sqrt(n)"]}).fit(*iris)
    assert search.cv_results_["mean_test_score"][0] == pytest.approx(1 / 3)
    assert search.best_params_ == {"partitionclassifier__scheme__k": "sqrt(n)"}
    assert set(search.predict(iris[0])) == set(iris[1])


@pytest.mark.parametrize(
    ("scheme", "key", "value"),
    [
        (None, "min_leaf", 60),
        ("gessaman", "k", 150),
        ({"name": "gessaman", "k": 2}, "k", 150),
        (Gessaman(k=2), "k", 150),
        (DecisionTreeClassifier(), "max_depth", 1),
    ],
)
def test_every_way_of_giving_a_scheme_takes_nested_parameters(iris, scheme, key, value):
    original = PartitionClassifier(scheme)
    changed = clone(original).set_params(**{f"scheme__{key}": np.int64(value)})
    assert str(clone(changed).get_params()[f"scheme__{key}"]) == str(value)
    assert changed.fit(*iris).estimate_.cells <= 2 < original.fit(*iris).estimate_.cells


def test_a_misspelt_scheme_parameter_is_named(iris):
    with pytest.raises(ValueError, match="Did you mean 'min_leaf'"):
        PartitionClassifier().set_params(scheme__min_leave=3).fit(*iris)


def test_probabilities_are_the_shares_in_each_cell():
    model = PartitionClassifier({"name": "grid", "width": 1})
    model.fit([[0.1], [0.2], [0.3], [2.5]], ["b", "b", "a", "b"])
    points = [[0.5], [1.5], [2.5]]
    assert model.predict_proba(points) == pytest.approx(np.array([[1, 2], [1.5, 1.5], [0, 3]]) / 3)
    assert model.predict(points).tolist() == ["b", "a", "b"]


@pytest.mark.parametrize("load", [load_breast_cancer, load_digits])
def test_the_defaults_work_on_wide_data_with_ties_and_constant_columns(load):
    x, y = load(return_X_y=True)
    guess = np.bincount(y).max() / len(y)
    assert cross_val_score(PartitionClassifier(), x, y, cv=3).min() > (1 + guess) / 2
    assert np.isfinite(cross_val_score(PartitionDensity(), x, cv=3, error_score="raise")).all()


@pytest.mark.parametrize("scale", [1e-3, 255])
def test_a_density_on_hundreds_of_columns(scale):
    x = np.random.default_rng(0).random((200, 784))
    plain = PartitionDensity().fit(x).score_samples(x)
    scaled = PartitionDensity().fit(scale * x).score_samples(scale * x)
    assert scaled == pytest.approx(plain - 784 * np.log(scale))


def test_a_constant_column_is_a_point_mass():
    x = partcons.sample("norm", 200)
    model = PartitionDensity("kspacing").fit(np.c_[np.full(200, 7), x])
    on, off = model.score_samples([[7, 0], [8, 0]])
    assert on == pytest.approx(np.log(partcons.fit("kspacing", x).pdf([0])[0]))
    assert off == -np.inf


def test_the_score_is_the_log_of_a_density():
    model = PartitionDensity({"name": "kspacing", "k": 2}).fit([[0], [1], [3], [4]])
    cauchy = 2 / np.pi / (4 + (np.array([0.5, 9]) - 2) ** 2)
    assert model.score([[0.5], [9]]) == pytest.approx(
        np.log((4 * np.r_[0.5, 0] + cauchy) / 5).sum()
    )


def test_a_density_search_rejects_both_extremes():
    x = partcons.sample("norm", 2000)[:, None]
    search = GridSearchCV(PartitionDensity("kspacing"), {"scheme__k": [1, 50, 2000]}).fit(x)
    assert search.best_params_ == {"scheme__k": 50}


@pytest.mark.parametrize("estimator", [PartitionClassifier, PartitionDensity])
@pytest.mark.parametrize(("value", "cause"), [(np.nan, "NaN"), (np.inf, "infinite")])
def test_a_bad_value_is_named_with_its_column(iris, estimator, value, cause):
    x, y = iris
    x.iloc[5, 1] = value
    with pytest.raises(ValueError, match=f"row 5, column sepal width.*{cause}"):
        estimator().fit(x, y)


def test_the_import_names_the_missing_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.base", None)
    monkeypatch.delitem(sys.modules, "partcons.sklearn")
    with pytest.raises(ImportError, match=r"partcons\[sklearn\]"):
        importlib.import_module("partcons.sklearn")

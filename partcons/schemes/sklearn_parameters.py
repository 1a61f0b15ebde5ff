"""scikit-learn's estimators by name, and their parameters as a spec types them."""

import re
from importlib import import_module
from typing import Any

from partcons.component import spelled
from partcons.errors import InputError, suggest
from partcons.parameters import Count, Formula, Quantity

MODULES = {
    "DecisionTreeClassifier": "tree",
    "DecisionTreeRegressor": "tree",
    "ExtraTreeClassifier": "tree",
    "ExtraTreeRegressor": "tree",
    "AffinityPropagation": "cluster",
    "BisectingKMeans": "cluster",
    "KMeans": "cluster",
    "MeanShift": "cluster",
    "MiniBatchKMeans": "cluster",
}

_OPTION = re.compile(r"(?!n$|d$)[a-z][a-z_0-9]*|k-means\+\+", re.IGNORECASE)


def estimator_class(name: str) -> Any:
    """The tree or centroid clusterer of scikit-learn that `name` spells."""
    name = spelled(re.sub(r"^sklearn\.\w+\.", "", name), MODULES)
    if name not in MODULES:
        raise InputError(
            f"'{name}' is no tree or centroid clusterer of scikit-learn. {suggest(name, MODULES)}"
        )
    try:
        return getattr(import_module(f"sklearn.{MODULES[name]}"), name)
    except ImportError as error:
        raise InputError(
            f"scikit-learn cannot be imported ({error}). Run `pip install scikit-learn`."
        ) from None


def objection(cls: Any, key: str, value: Any) -> str | None:
    """What scikit-learn has against this value of a parameter; None if nothing."""
    try:
        cls(**{key: value})._validate_params()
    except (TypeError, ValueError) as error:
        return str(error)
    return None


def read_parameter(cls: Any, key: str, value: Any) -> Any:
    """A value that the estimator accepts, or a formula for one.

    Where the estimator takes a count or a fraction, a formula in n is always a count.
    """
    counts = not objection(cls, key, 2) and objection(cls, key, 2.5)
    if isinstance(value, Formula) or (isinstance(value, str) and not _OPTION.fullmatch(value)):
        formula = Quantity(value)
        if formula.variables:
            return Count(formula) if counts else formula
        value = formula(1, 1)
        value = Count(formula)(1, 1) if counts and value >= 1 else value
    if isinstance(value, float) and value.is_integer() and objection(cls, key, value):
        value = int(value)  # YAML reads 1e3 as a float
    if message := objection(cls, key, value):
        raise InputError(message)
    return value

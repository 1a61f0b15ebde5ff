"""scikit-learn's estimators by name, and their parameters as a spec types them."""

import re
from importlib import import_module
from typing import Any

import numpy as np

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


def unpack(estimator: Any) -> dict[str, Any]:
    """The keys of a spec for a name, class or object. An object with no such name is kept."""
    if isinstance(estimator, type) and hasattr(estimator, "get_params"):
        estimator = estimator()
    if not hasattr(estimator, "get_params"):
        return {"estimator": estimator_class(str(estimator)).__name__}

    from sklearn.base import clone

    given = estimator.get_params()
    if isinstance(given.get("random_state"), np.random.RandomState):
        given["random_state"] = None  # its state would depend on what ran before
    inner = estimator.estimator if hasattr(estimator, "refit") else estimator  # of a search
    if type(inner).__module__.startswith("sklearn."):
        cls = estimator_class(type(inner).__name__)
        if inner is estimator:
            defaults = cls().get_params()
            changed = {key: v for key, v in given.items() if repr(v) != repr(defaults[key])}
            return {"estimator": cls.__name__, **changed}
    # An estimator's repr is abridged, so its parameters go beside it to fix the identity.
    plain = {key: v for key, v in given.items() if not hasattr(v, "get_params")}
    copy = clone(estimator).set_params(**plain)
    return {"estimator": copy, "label": " ".join(repr(copy).split()), **plain}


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
    if isinstance(value, dict):  # a spec's keys are text, but classes are numbers
        value = {int(k) if str(k).isdecimal() else k: v for k, v in value.items()}
    if message := objection(cls, key, value):
        raise InputError(message)
    return value

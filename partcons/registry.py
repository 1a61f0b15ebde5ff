"""From a name in a spec to the class behind it. Each class is imported when first asked for."""

from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from importlib import import_module
from typing import Any, Literal

from partcons.component import Component, simplified, spelled
from partcons.errors import InputError, inside, suggest
from partcons.plugins import load_plugin

Kind = Literal["distribution", "scheme", "metric"]

BUILT_IN: dict[Kind, dict[str, str]] = {
    "distribution": {
        "norm": "elementary:Normal",
        "uniform": "elementary:Uniform",
        "marron_wand": "marron_wand:MarronWand",
        "berlinet_devroye": "berlinet_devroye:BerlinetDevroye",
        "mixture": "mixture:Mixture",
        "product": "product:Product",
        "multivariate_normal": "multivariate_normal:MultivariateNormal",
        "classes": "classes:Classes",
        "posterior": "posterior:Posterior",
        "boundary": "boundary:Boundary",
        "slow_rate": "slow_rate:SlowRate",
        "ripley": "classics:Ripley",
        "twonorm": "classics:Twonorm",
        "ringnorm": "classics:Ringnorm",
    },
    "scheme": {
        "kspacing": "kspacing:KSpacing",
        "gessaman": "gessaman:Gessaman",
        "grid": "grid:Grid",
        "tree": "tree:Tree",
        "kmeans": "kmeans:KMeans",
        "dyadic_tree": "dyadic_tree:DyadicTree",
        "polynomial": "polynomial:Polynomial",
        "sklearn": "sklearn:Sklearn",
    },
    "metric": {
        "l1": "density:L1",
        "l1_normalized": "density:NormalizedL1",
        "l1_estimation": "density:EstimationL1",
        "l1_approximation": "density:ApproximationL1",
        "hellinger": "density:Hellinger",
        "integral": "density:Integral",
        "risk": "risk:Risk",
        "excess_risk": "risk:ExcessRisk",
        "estimation_error": "risk:EstimationError",
        "approximation_error": "risk:ApproximationError",
        "deviation": "cells:Deviation",
        "distortion": "cells:Distortion",
        "diameter": "cells:Diameter",
        "local_diameter": "cells:LocalDiameter",
    },
}


# Common names whose nearest spelling would be a misleading suggestion.
_ALSO_KNOWN_AS = {
    "gaussian": "norm",
    "exponential": "expon",
    "studentt": "t",
    "student": "t",
    "claw": "marron_wand",
    "histogram": "grid",
    "cart": "tree",
}


def base_class(kind: Kind) -> Any:
    """`Distribution`, `Scheme` or `Metric`."""
    return getattr(import_module(f"partcons.{kind}s.base"), kind.capitalize())


def lookup(kind: Kind, name: Any) -> type[Component]:
    """The class that `name` stands for: built in, from scipy.stats, a plug-in, or a class."""
    if isinstance(name, type) and issubclass(name, base_class(kind)):
        return name
    if not isinstance(name, str):
        raise InputError(f"{name!r:.60} is not the name of a {kind}. See `partcons list`.")
    if ":" in name:
        return load_plugin(name, base_class(kind))
    if name.endswith(".py"):
        raise InputError(f"a plug-in needs its class too. Write {name}:MyClass.")
    names = list(BUILT_IN[kind])
    if target := BUILT_IN[kind].get(spelled(name, names)):
        module, attribute = target.split(":")
        return getattr(import_module(f"partcons.{kind}s.{module}"), attribute)
    if kind == "distribution":
        from partcons.distributions.scipy_stats import scipy_class, scipy_names

        if found := scipy_class(name):
            return found
        names += scipy_names()
    if "," in name:
        fix = "Put a list in [ ], and parameters in { }."
    else:
        fix = suggest(_ALSO_KNOWN_AS.get(simplified(name), name), names)
    raise InputError(f"unknown {kind} '{name}'. {fix}")


def classes_of(kind: Kind) -> dict[str, type[Component]]:
    """Every class that a spec can name without a plug-in."""
    from partcons.distributions.scipy_stats import scipy_names

    classes = {}
    for name in [*BUILT_IN[kind], *(scipy_names() if kind == "distribution" else [])]:
        with suppress(InputError):  # a scipy name that is refused
            classes[name] = lookup(kind, name)
    return classes


def resolve(kind: Kind, entry: Mapping[Any, Any]) -> tuple[type[Component], dict[str, Any]]:
    """The class that a mapping names, and its other keys."""
    parameters = {str(key): value for key, value in entry.items()}
    keys = [key for key in parameters if simplified(key) == "name"]
    if len(keys) > 1:
        raise InputError("'name' is given twice. Remove one.", (keys[1],))
    if not keys:
        if close := get_close_matches("name", parameters, n=1):
            raise InputError("unknown key. Did you mean 'name'?", (close[0],))
        example = next(
            (key for key in parameters if spelled(key, BUILT_IN[kind]) in BUILT_IN[kind]), "NAME"
        )
        raise InputError(
            f"this {kind} has no name. Write {{name: {example}, …}}; `partcons list` shows them."
        )
    with inside("name"):
        return lookup(kind, parameters.pop(keys[0])), parameters


def build(kind: Kind, entry: Any) -> Any:
    """The typed object for a name, a mapping with a `name`, or another library's object."""
    base = base_class(kind)
    if isinstance(entry, base):
        return entry
    if isinstance(entry, str | type):
        return lookup(kind, entry)()
    if not isinstance(entry, Mapping):
        if adopted := base.adopt(entry):
            return adopted
        raise InputError(f"expected a {kind}, not {entry!r:.60}. Write a name or {{name: …}}.")
    cls, parameters = resolve(kind, entry)
    return cls(**parameters)

"""Exact Monte Carlo convergence studies of partition-based density estimates and classifiers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Each public name is imported on first use, which keeps `partcons --help` instant.
_EXPORTS = {
    "api": ["evaluate", "fit", "sample"],
    "distributions.base": ["Distribution"],
    "distributions.univariate": ["Univariate"],
    "errors": ["InputError", "Unsuitable"],
    "estimates": ["Classifier", "Density"],
    "evaluation": ["Evaluation"],
    "metrics.base": ["Metric"],
    "parameters": ["Count", "Function", "Integer", "Number", "Quantity"],
    "partitions.base": ["Box", "Partition"],
    "partitions.boxes": ["Boxes", "Intervals", "Unions"],
    "partitions.trees": ["BoxTree", "HyperplaneTree"],
    "partitions.voronoi": ["Voronoi"],
    "results": ["Results", "load", "record"],
    "runner.study": ["run"],
    "schemes.base": ["Complexity", "Scheme", "Setting"],
    "sources.base": ["Tally"],
    "sources.points": ["Points"],
    "theory.verdict": ["Verdict"],
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_MODULES)

if TYPE_CHECKING:
    pass


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'partcons' has no attribute '{name}'")
    return getattr(import_module(f"partcons.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

"""The partition estimates as scikit-learn estimators, for pipelines and grid searches."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from partcons.api import fit
from partcons.arrays import Floats
from partcons.data import as_points
from partcons.errors import InputError
from partcons.registry import build
from partcons.schemes.base import Scheme

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, DensityMixin
    from sklearn.utils import check_random_state
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        "partcons.sklearn needs scikit-learn 1.6 or later. Install partcons[sklearn]."
    ) from error

_PREFIX = "scheme__"


class _PartitionEstimator(BaseEstimator):
    """Holds a scheme as `partcons.fit` takes it, and offers its parameters as `scheme__NAME`."""

    _default: ClassVar[Mapping[str, Any]]

    def __init__(self, scheme: Any = None, random_state: Any = 0) -> None:
        self.scheme = scheme
        self.random_state = random_state

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        parameters = super().get_params(deep)
        if deep and (entry := self._entry()) is not None:
            parameters |= {
                _PREFIX + str(key): value for key, value in entry.items() if key != "name"
            }
        return parameters

    def set_params(self, **parameters: Any) -> Self:
        nested = {key: parameters.pop(key) for key in list(parameters) if key.startswith(_PREFIX)}
        super().set_params(**parameters)
        if (entry := self._entry()) is None:
            return super().set_params(**nested)
        # The scheme is replaced, never edited: clones and the caller may share it.
        changed = {
            key.removeprefix(_PREFIX): value
            for key, value in nested.items()
            if entry.get(key.removeprefix(_PREFIX), ...) is not value
        }
        if changed and isinstance(self.scheme, Scheme):
            self.scheme = type(self.scheme)(**entry | changed)
        elif changed:
            self.scheme = entry | changed
        return self

    @property
    def _scheme(self) -> Any:
        return self._default if self.scheme is None else self.scheme

    def _entry(self) -> dict[str, Any] | None:
        """The scheme's keys as given; None if it is not a name, a mapping or a `Scheme`."""
        scheme = self._scheme
        if isinstance(scheme, Scheme):
            return {key: getattr(scheme, key) for key in sorted(scheme.model_fields_set)}
        if isinstance(scheme, str):
            return {"name": scheme}
        return dict(scheme) if isinstance(scheme, Mapping) else None

    def _fit(self, x: Floats, y: Any = None) -> Any:
        seed = self.random_state
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31 - 1)
        estimate = fit(self._scheme, x, y, seed=int(seed))
        estimate.sample = None  # a fitted model is stored and shared; it need not carry the data
        return estimate

    def _points(self, X: ArrayLike, **checks: Any) -> Floats:
        x = validate_data(self, X, dtype=np.float64, ensure_all_finite=False, **checks)
        # Given the frame itself, the message about a missing value names its column.
        return as_points(x if np.isfinite(x).all() else X)


class PartitionClassifier(ClassifierMixin, _PartitionEstimator):
    """The majority vote on the cells of `scheme`; by default, a Gini tree.

    After `fit`, `estimate_` is the `partcons.Classifier` and `classes_` holds the labels.
    """

    _default: ClassVar = {"name": "tree", "split": "gini", "min_leaf": "n^(1/3)"}

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Partition the rows of X and count the labels y in each cell."""
        labels = validate_data(self, y=y)
        check_classification_targets(labels)
        self.estimate_ = self._fit(self._points(X), labels)
        self.classes_ = self.estimate_.classes
        return self

    def predict(self, X: ArrayLike) -> Any:
        """The class of each row's cell. A tied or empty cell takes the first of `classes_`."""
        check_is_fitted(self, "estimate_")
        return self.estimate_.predict(self._points(X, reset=False))

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The share of each class in each row's cell; equal shares in an empty cell."""
        check_is_fitted(self, "estimate_")
        counts = np.pad(self.estimate_.counts, ((0, 1), (0, 0)))  # for points in no stored cell
        counts[~counts.any(axis=1)] = 1
        shares = counts / counts.sum(axis=1, keepdims=True)
        return shares[self.estimate_.locate(self._points(X, reset=False))]


class PartitionDensity(DensityMixin, _PartitionEstimator):
    """The histogram on the cells of `scheme`; by default, a median tree.

    A constant column is a point mass. After `fit`, `estimate_` is the `partcons.Density` of the
    other columns, which `varying_` marks, divided by `unit_`, which is 1 unless they are very many.
    """

    _default: ClassVar = {"name": "tree", "split": "median", "min_leaf": "sqrt(n)"}

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Partition the rows of X and count them in each cell."""
        x = self._points(X, ensure_min_samples=2)
        self._lo, self._hi = x.min(axis=0), x.max(axis=0)
        self.varying_ = self._lo < self._hi
        if not self.varying_.any():
            raise InputError("all the rows are equal, so there is no density. Give more data.")
        # The volume of a box in hundreds of dimensions can leave the range of floating point.
        sides = np.log2((self._hi - self._lo)[self.varying_])
        rescaled = abs(sides.sum()) > 500 and build("scheme", self._scheme).follows_data
        self.unit_ = 2 ** sides.mean() if rescaled else 1.0
        self.estimate_ = self._fit(x[:, self.varying_] / self.unit_)
        return self

    def score_samples(self, X: ArrayLike) -> Floats:
        """log fn at each row; −∞ where fn is 0, as it is beyond the range of the fitted data."""
        check_is_fitted(self, "estimate_")
        return self._log_density(self._points(X, reset=False))

    def score(self, X: ArrayLike, y: None = None) -> float:
        """The log-likelihood Σ log((n·fn + g) / (n + 1)), which is finite; higher is better.

        One held-out row where fn is 0 would give every model the score −∞. So fn is joined by one
        point's worth of g, a product of Cauchy densities whose quartiles are the data's range.
        """
        check_is_fitted(self, "estimate_")
        x, n = self._points(X, reset=False), self.estimate_.n
        lo, hi = self._lo[self.varying_], self._hi[self.varying_]
        half = (hi - lo) / 2
        radius = np.hypot(half, x[:, self.varying_] - (lo + half))
        background = (np.log(half / np.pi) - 2 * np.log(radius)).sum(axis=1)
        blend = np.logaddexp(self._log_density(x) + np.log(n), background) - np.log(n + 1)
        return float(blend.sum())

    def _log_density(self, x: Floats) -> Floats:
        on_atoms = np.all((x == self._lo) | self.varying_, axis=1)
        with np.errstate(divide="ignore"):
            logs = np.log(self.estimate_.pdf(x[:, self.varying_] / self.unit_) * on_atoms)
        return logs - self.estimate_.d * np.log(self.unit_)

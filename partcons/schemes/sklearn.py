"""The cells of a scikit-learn tree or centroid clusterer."""

from typing import Any, Self

import numpy as np
from pydantic import ConfigDict, SkipValidation, model_validator

from partcons.arrays import Floats
from partcons.component import spelled
from partcons.errors import InputError, Unsuitable, inside, suggest
from partcons.parameters import Quantity
from partcons.partitions.base import Partition
from partcons.partitions.polytopes import check_dimension
from partcons.partitions.trees import BoxTree
from partcons.partitions.voronoi import Voronoi
from partcons.schemes.base import Complexity, Scheme, Setting
from partcons.schemes.sklearn_parameters import estimator_class, objection, read_parameter, unpack
from partcons.sources.points import Points


class Sklearn(Scheme):
    """The leaves of a scikit-learn tree, or the nearest-centre cells of a clusterer.

    Any other key is a parameter of the estimator, and may be a formula in n and d.
    """

    model_config = ConfigDict(extra="allow")

    name = "sklearn"

    estimator: SkipValidation[str] = "DecisionTreeClassifier"  # from Python, also an object

    @classmethod
    def of(cls, estimator: Any) -> Self:
        """The scheme for an estimator object, which is copied and never fitted itself."""
        return cls(estimator=estimator)

    @model_validator(mode="before")
    @classmethod
    def _read(cls, values: dict[str, Any]) -> dict[str, Any]:
        values = cls._respell(values)  # type: ignore[operator]
        given = values.pop("estimator", cls.model_fields["estimator"].default)
        with inside("estimator"):
            values = unpack(given) | values
        if not isinstance(values["estimator"], str):
            return values
        estimator = estimator_class(values["estimator"])
        known = estimator().get_params()
        read = {key: value for key, value in values.items() if key in cls.model_fields}
        for typed in [key for key in values if key not in read]:
            with inside(typed):
                if (key := spelled(typed, known)) not in known:
                    raise InputError(f"{estimator.__name__} has no such key. {suggest(key, known)}")
                if key in read:
                    raise InputError(f"'{key}' is given twice. Remove one.")
                read[key] = read_parameter(estimator, key, values[typed])
        return read

    def model(self, n: int, d: int) -> Any:
        """A new estimator, with its formulas evaluated."""
        from sklearn.base import clone

        named = isinstance(self.estimator, str)
        model = estimator_class(self.estimator)() if named else clone(self.estimator)
        values = self.values(n, d)
        return model.set_params(**{key: values[key] for key in self.model_extra or {}})

    def partition(self, data: Points, rng: np.random.Generator) -> Partition:
        from sklearn.base import is_regressor
        from threadpoolctl import threadpool_limits

        model = self.model(data.n, data.d)
        for key, value in model.get_params().items():
            if key.endswith("random_state") and value is None:
                model.set_params(**{key: int(rng.integers(2**32))})
        y: Any = data.y
        if is_regressor(model) and data.n_classes > 2:
            y = np.eye(data.n_classes)[y]  # the numbers of the classes have no order
        try:
            with threadpool_limits(1):  # threads would change the result under a fixed seed
                model.fit(data.x.copy(), y)
        except ValueError as error:
            raise InputError(f"{type(model).__name__} cannot fit this sample: {error}") from error
        model = getattr(model, "best_estimator_", model)
        if hasattr(model, "tree_"):
            return _leaves(model.tree_)
        if len(getattr(model, "cluster_centers_", ())):
            return Voronoi(model.cluster_centers_)
        raise InputError(
            f"{type(model).__name__} gave neither a tree nor cluster centres. "
            "Use a tree or a centroid clusterer, with settings under which it converges."
        )

    def check(self, setting: Setting) -> None:
        from sklearn.base import is_classifier, is_regressor

        model = self.model(setting.n, setting.d)
        for key, value in (self.model_extra or {}).items():
            if isinstance(value, Quantity) and (
                message := objection(type(model), key, getattr(model, key))
            ):
                raise InputError(f"at n = {setting.n}: {message}", (key,))
        if not setting.n_classes:
            if is_classifier(model) or is_regressor(model):
                raise Unsuitable(f"{type(model).__name__} needs labels. Use tree for a density.")
            check_dimension(setting.d)
        if (getattr(model, "n_clusters", None) or 0) > setting.n:
            raise InputError(f"this is above n = {setting.n}. Use fewer.", ("n_clusters",))

    def complexity(self, d: int) -> Complexity | None:
        given = self.model_extra or {}
        if not isinstance(self.estimator, str):
            return None
        if "n_clusters" in given:  # each of the bisecting hyperplanes parts n points in n^d ways
            return Complexity("n_clusters", "n_clusters^2*d*log(n)")
        limits = {"min_samples_leaf": "n/min_samples_leaf", "max_leaf_nodes": "max_leaf_nodes"}
        bounds = [limits[key] for key in limits if isinstance(given.get(key), Quantity | int)]
        cells = f"min({', '.join(bounds)})" if len(bounds) > 1 else "".join(bounds)
        return Complexity(cells, f"{cells}*d*log(n)") if bounds else None


def _leaves(tree: Any) -> BoxTree:
    """The boxes in which scikit-learn's tree puts double-precision points."""
    left, right = tree.children_left.tolist(), tree.children_right.tolist()
    preorder, waiting = [], [0]
    while waiting:
        preorder.append(node := waiting.pop())
        if left[node] >= 0:
            waiting += [right[node], left[node]]
    cuts = np.where(tree.children_left < 0, np.nan, _unrounded(tree.threshold))
    return BoxTree(tree.n_features, tree.feature[preorder], cuts[preorder])


def _unrounded(thresholds: Floats) -> Floats:
    """The greatest x with float32(x) <= threshold, which is the test that the tree makes."""
    nearest = thresholds.astype(np.float32)
    below = np.where(nearest > thresholds, np.nextafter(nearest, np.float32(-np.inf)), nearest)
    middle = (below.astype(float) + np.nextafter(below, np.float32(np.inf))) / 2
    return np.where(middle.astype(np.float32) == below, middle, np.nextafter(middle, -np.inf))

"""Users' own data, checked and brought to the arrays that schemes work on."""

import warnings
from typing import Any

import numpy as np

from partcons.arrays import Floats, Ints
from partcons.errors import InputError


def column_names(data: Any) -> list[Any] | None:
    """The names of a data frame's columns; None for anything else."""
    return list(data.columns) if hasattr(data, "columns") else None


def as_points(data: Any, d: int | None = None, columns: list[Any] | None = None) -> Floats:
    """`data` as a finite (n, d) array. A data frame's `columns` are taken by name."""
    names = column_names(data)
    if names and columns and names != columns:
        if missing := [name for name in columns if name not in names]:
            raise InputError(f"the estimate was fitted with a column {missing[0]!r}. Supply it.")
        data, names = data[columns], columns
    try:
        with warnings.catch_warnings(action="error", category=np.exceptions.ComplexWarning):
            if type(data).__module__.startswith("pandas"):
                data = data.to_numpy(np.float64, na_value=np.nan)
            x = np.ma.filled(np.asanyarray(data, dtype=np.float64), np.nan)
    except (TypeError, ValueError, np.exceptions.ComplexWarning) as error:
        raise InputError(f"the points must be a table of real numbers: {error}") from None
    if x.ndim < 2:
        x = x.reshape(1, d) if d and d > 1 and x.size == d else x.reshape(-1, 1)
    if x.ndim > 2 or x.shape[1] == 0 or (d is not None and x.shape[1] != d):
        raise InputError(f"expected points of shape (n, {d or 'd'}), not {np.shape(data)}.")
    if not np.isfinite(x).all():
        row, column = np.argwhere(~np.isfinite(x))[0]
        cause = "missing (NaN)" if np.isnan(x[row, column]) else "infinite"
        raise InputError(
            f"the value in row {row}, column {names[column] if names else column} is {cause}. "
            "Drop or fill such values first."
        )
    return np.ascontiguousarray(x)


def as_labels(data: Any, n: int) -> tuple[Ints, Any]:
    """Labels of any kind as numbers from 0, and the sorted classes that they stand for."""
    labels = np.asarray(data)
    if labels.shape not in ((n,), (n, 1)):
        raise InputError(f"expected one label for each of the {n} points, not {labels.shape}.")
    labels = labels.ravel()
    if labels.dtype.kind in "iub" and labels.min() == 0 and (top := int(labels.max())) < n:
        numbers = labels.astype(np.int64, copy=False)
        if top < 2 or np.bincount(numbers).all():
            return numbers, np.arange(top + 1).astype(labels.dtype)

    import pandas as pd

    numbers, classes = pd.factorize(labels, sort=True)
    if numbers.min() < 0:
        raise InputError(f"the label in row {numbers.argmin()} is missing (NaN). Drop that row.")
    if classes.dtype.kind == "f" and not np.all(
        np.isfinite(classes) & (classes == classes.round())
    ):
        raise InputError("the labels are continuous or infinite numbers. Give classes.")
    return numbers, classes

"""Array types and index helpers shared by the numerical code."""

from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


class Approx(NamedTuple):
    """A computed value and its numerical uncertainty: numbers, or one entry per replication."""

    value: Any
    error: Any


def offsets(sizes: Ints) -> Ints:
    """Where each of several consecutive groups starts, followed by their total size."""
    return np.concatenate([[0], np.cumsum(sizes)])


def members(sizes: Ints) -> tuple[Ints, Ints]:
    """For consecutive groups of the given sizes, each member's group and its place in it."""
    group = np.repeat(np.arange(len(sizes)), sizes)
    return group, np.arange(len(group)) - offsets(sizes)[group]


def label_bits(n_classes: int) -> int:
    """The bits that hold a label, where one is packed into the end of an integer."""
    return max(n_classes - 1, 1).bit_length()


def sums_by(group: Ints, values: Any, groups: int = 0) -> Floats:
    """The sum of the `values` in each group."""
    return np.bincount(group, values, groups).astype(float, copy=False)


# NumPy reduces along a short last axis ten times slower than it combines whole columns.


def row_sum(table: Any) -> Any:
    """The sum over the last axis, which holds classes or coordinates."""
    return reduce(np.add, np.moveaxis(table, -1, 0))


def row_max(table: Any) -> Any:
    """The maximum over the last axis."""
    return reduce(np.maximum, np.moveaxis(table, -1, 0))


def row_argmax(table: Any) -> Ints:
    """The first position of the maximum over the last axis."""
    if table.shape[-1] == 2:
        return (table[..., 1] > table[..., 0]).astype(np.int64)
    return table.argmax(axis=-1)


def row_pick(table: Any, column: Ints) -> Any:
    """table[i, column[…, i]] for every row i."""
    return np.ravel(table).take(np.arange(len(table)) * table.shape[1] + column)

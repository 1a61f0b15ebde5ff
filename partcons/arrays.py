"""Array types and index helpers shared by the numerical code."""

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

"""The contract of a partition."""

from abc import ABC, abstractmethod
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from partcons.arrays import Floats, Ints, Mask
from partcons.errors import InputError, Unsuitable

if TYPE_CHECKING:
    from partcons.partitions.boxes import Boxes


class Box(NamedTuple):
    """The closed box from corner `lo` to corner `hi`, which may be infinite."""

    lo: Floats
    hi: Floats

    @classmethod
    def everything(cls, d: int) -> "Box":
        return cls(np.full(d, -np.inf), np.full(d, np.inf))

    @classmethod
    def unit(cls, d: int) -> "Box":
        return cls(np.zeros(d), np.ones(d))

    @property
    def bounded(self) -> bool:
        return bool(np.isfinite(self).all())

    def holds(self, x: Floats) -> Mask:
        """Which rows of `x` lie in the box."""
        return reduce(np.logical_and, ((x >= self.lo) & (x <= self.hi)).T)

    def entered(self, x: Floats) -> Floats:
        """`x` with points on the lower faces moved just inside, since the first cell is closed."""
        return np.maximum(x, np.nextafter(self.lo, np.inf))

    def within(self, other: "Box") -> "Box":
        """The part of this box in `other`. An empty part has no width."""
        return Box(*(np.minimum(np.maximum(ends, other.lo), other.hi) for ends in self))

    def with_volume(self, n: int) -> "Box":
        """This bounding box of n points, if it can carry a density."""
        if (flat := np.atleast_2d(self.lo >= self.hi)).any():
            raise InputError(
                f"x{flat.any(axis=0).argmax() + 1} is constant over the {n} point(s), so the cells "
                "have no volume and there is no density. Drop that column or give more data."
            )
        return self


class Partition(ABC):
    """Finitely many disjoint cells in d dimensions, numbered from 0.

    `locate` and `len` are enough for a classifier. A density also needs `volumes`.
    """

    d: int
    fills_space = True  # False if the cells are bounded by design, and so are never clipped
    rest_diameter = np.inf  # of the cells that hold the points which `locate` places in none

    @abstractmethod
    def __len__(self) -> int:
        """The number of cells."""

    @abstractmethod
    def locate(self, x: Floats) -> Ints:
        """The cell of each row of the (n, d) array `x`, or -1 for a point in none of them."""

    def volumes(self, box: Box) -> Floats:
        """The volume of each cell's part in `box`; infinite for an unbounded part."""
        raise Unsuitable(f"{type(self).__name__} has no cell volumes, which a density needs.")

    def diameters(self, box: Box) -> Floats | None:
        """The diameter of each cell's part in `box`, or None if it is not cheap to compute."""
        return None

    def as_boxes(self) -> "tuple[Boxes, Ints | None] | None":
        """Boxes that make up the cells, which allow exact integration, and the cell of each.

        The second item is None if the boxes are the cells themselves.
        """
        return None

    @property
    def nominal_cells(self) -> int:
        """The number of cells including any empty ones that are not stored."""
        return len(self)

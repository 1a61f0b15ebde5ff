"""Points prepared for finding their nearest centres, once or as the centres move."""

from abc import ABC, abstractmethod

import numpy as np

from partcons.arrays import Floats, Ints
from partcons.partitions import nearest_kernels as kernels

_TILED_DIMENSIONS = 3  # beyond, a box borders on too many cells for tiles to pay


def search_for(x: Floats, leaf: int) -> "Search":
    """The quickest search for these points. Small leaves pay if it is to be used many times."""
    return Tiles(x, leaf) if x.shape[1] <= _TILED_DIMENSIONS else Screen(x)


class Search(ABC):
    """An exact nearest-centre search for the rows of `x`. Ties go to the least index."""

    def __init__(self, x: Floats) -> None:
        self.x = x

    @abstractmethod
    def cells(self, centres: Floats) -> Ints:
        """The nearest centre of each point."""

    def totals(self, centres: Floats) -> Floats:
        """For each centre, Σ (x − centre) over its points and then their number: (k, d + 1).

        Plain sums of x would lose the spread of points that lie far from the origin.
        """
        return kernels.add_up(self.x, centres, self.cells(centres))

    def squares(self, centres: Floats) -> Floats:
        """The squared distance from each point to its nearest centre."""
        return kernels.squared_distances(self.x, centres, self.cells(centres))


class Tiles(Search):
    """A kd-tree of the points. The work goes with the number of points near a cell's boundary."""

    def __init__(self, x: Floats, leaf: int) -> None:
        super().__init__(x)
        n, d = x.shape
        self._columns, self._order = x.T.copy(), np.arange(n)
        room = 8 * n // leaf + 1024  # if it runs out, some leaves just stay large
        tiles, self._boxes = np.zeros((room, 4), np.int64), np.empty((room, 3, d))
        spare = np.empty(n + 1, np.uint32)
        count = kernels.split_tiles(self._columns, self._order, leaf, tiles, self._boxes, spare)
        self._tiles = tiles[:count]
        self._depth = self._tiles[:, kernels.DEPTH].max()

    def _filter(self, centres: Floats, cell: Ints) -> Floats:
        k, d = centres.shape
        rivals = np.empty((self._depth + 2, k + 1), np.uint32)
        totals = np.zeros((kernels.BANKS, k, d + 1))
        rivals[0, 0], rivals[0, 1:] = k, np.arange(k)
        kernels.filter_tiles(
            self._columns, self._tiles, self._boxes, centres, (0,) * d, rivals, totals, cell
        )
        return totals.sum(axis=0)

    def cells(self, centres: Floats) -> Ints:
        tiled, cell = np.empty_like(self._order), np.empty_like(self._order)
        self._filter(centres, tiled)
        cell[self._order] = tiled
        return cell

    def totals(self, centres: Floats) -> Floats:
        return self._filter(centres, self._order[:0])


class Screen(Search):
    """All distances by one single-precision matrix product, with close calls measured again.

    A point is not looked at again until the centres have moved by its lead (after Hamerly).
    """

    def __init__(self, x: Floats) -> None:
        super().__init__(x)
        self._cell, self._lead = np.zeros(len(x), np.int64), np.zeros(len(x))
        self._centres = x[:0]

    def cells(self, centres: Floats) -> Ints:
        k, d = centres.shape
        if len(self._centres) == k:
            moved = np.linalg.norm(centres - self._centres, axis=1)
            self._lead -= (moved + moved.max())[self._cell]
            doubtful = np.flatnonzero(~(self._lead > 0))
        else:
            doubtful = np.arange(len(self.x))
        self._centres = centres.copy()

        origin = np.sort(centres, axis=0)[k // 2]
        unit = np.abs(centres - origin).max() or 1.0
        small = (centres - origin) / unit
        # Minus twice the inner product, plus the centre's squared norm, by a column of ones.
        weights = np.empty((k, d + 1), np.float32)
        weights[:, :d], weights[:, d] = -2 * small, np.einsum("ij,ij->i", small, small)
        rounding = (d + 8) * 2.0**-21
        size = max(64, min(1024, 2**16 // k))  # the scores stay in the cache
        block = np.ones((min(size, len(doubtful)), d + 1), np.float32)
        with np.errstate(all="ignore"):  # a point too far for single precision is a close call
            for start in range(0, len(doubtful), size):
                rows = doubtful[start : start + size]
                z = block[: len(rows)]
                kernels.shrink(self.x, rows, origin, unit, z)
                scores = weights @ z.T
                kernels.settle(
                    self.x, rows, centres, z, scores, rounding, unit, self._cell, self._lead
                )
        return self._cell

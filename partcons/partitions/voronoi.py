"""Nearest-centre partitions."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from partcons.arrays import Floats, Ints, Mask
from partcons.data import as_points
from partcons.errors import InputError
from partcons.partitions.base import Box
from partcons.partitions.boxes import Boxes, Intervals, midpoints
from partcons.partitions.polytopes import Polytopes

_BLOCK = 1 << 14  # points located at once: their tiles stay in the cache
_LEAF = 512


class Voronoi(Polytopes):
    """Cell i holds the points nearest to row i of `centres`. Ties go to the least index."""

    def __init__(self, centres: ArrayLike) -> None:
        self.centres: Floats = as_points(centres).copy()
        if not len(self.centres):
            raise InputError("a Voronoi partition needs at least one centre.")
        self.d = self.centres.shape[1]

    def __len__(self) -> int:
        return len(self.centres)

    def locate(self, x: Floats) -> Ints:
        if self.d == 1:
            from partcons.partitions.kernels import descend

            intervals, owner = self._line
            place = np.zeros(len(x), np.int64)
            descend(x, 0, intervals.cuts, np.array([0, len(intervals.cuts)]), place)
            return owner[place]

        from partcons.partitions.nearest import search_for

        cell = np.empty(len(x), np.int64)
        size = max(_BLOCK, 64 * len(self))
        for start in range(0, len(x), size):
            block = np.ascontiguousarray(x[start : start + size], dtype=float)
            cell[start : start + size] = search_for(block, _LEAF).cells(self.centres)
        return cell

    def halfspaces(self, cell: int) -> tuple[Floats, Floats]:
        centre = self.centres[cell]
        a = self.centres - centre
        b = np.einsum("ij,ij->i", a, self.centres + centre) / 2
        if self._repeated[cell]:
            b[cell] = -1  # 0·x <= -1: an earlier, equal centre has taken all its points
        return a, b

    def volumes(self, box: Box) -> Floats:
        if self.d > 1:
            return super().volumes(box)
        intervals, owner = self._line
        lengths = np.zeros(len(self))
        lengths[owner] = intervals.volumes(box)
        return lengths

    def diameters(self, box: Box) -> Floats | None:
        return super().diameters(box) if self.d > 1 else self.volumes(box)

    def as_boxes(self) -> tuple[Boxes, Ints | None] | None:
        if self.d > 1:
            return None
        intervals, owner = self._line
        return intervals, None if np.array_equal(owner, np.arange(len(self))) else owner

    @cached_property
    def _repeated(self) -> Mask:
        first = np.unique(self.centres, axis=0, return_index=True)[1]
        return np.bincount(first, minlength=len(self)) == 0

    @cached_property
    def _line(self) -> tuple[Intervals, Ints]:
        """For d = 1, the cells from left to right and the index of each."""
        values, owner = np.unique(self.centres[:, 0], return_index=True)
        cuts = midpoints(values[:-1], values[1:])
        # An interval holds its right end, so a tie that the right centre wins needs a lower cut.
        lost = (owner[1:] < owner[:-1]) & (cuts - values[:-1] >= values[1:] - cuts)
        return Intervals(np.where(lost, np.nextafter(cuts, -np.inf), cuts)), owner

"""A sample held as real points."""

from functools import cached_property

import numpy as np

from partcons.arrays import Floats, Ints, offsets
from partcons.partitions.base import Box, Partition
from partcons.partitions.boxes import Slabs
from partcons.sources.base import Ranked, Slicer, Source, Tally


class Points(Source):
    """The rows `x` of an (n, d) array and, for classification, their labels `y` from 0."""

    def __init__(self, x: Floats, y: Ints | None = None, n_classes: int = 0) -> None:
        self.x: Floats = np.ascontiguousarray(x, dtype=np.float64)
        self.y: Ints | None = None if y is None else np.ascontiguousarray(y, dtype=np.int64)
        self.n, self.d = self.x.shape
        self.n_classes = n_classes

    @cached_property
    def box(self) -> Box:
        """The bounding box of the points."""
        columns = list(self.x.T)
        return Box(np.array([c.min() for c in columns]), np.array([c.max() for c in columns]))

    def copy(self) -> "Points":
        return Points(self.x.copy(), None if self.y is None else self.y.copy(), self.n_classes)

    def counts(self, cell: Ints, cells: int) -> Ints:
        """The (cells, classes) table of points that lie in `cell`; -1 is counted nowhere."""
        width = max(self.n_classes, 1)
        key = np.add(cell, 1, dtype=np.int64)
        if self.y is not None:
            key *= width
            key += self.y
        return np.bincount(key, minlength=(cells + 1) * width)[width:].reshape(cells, width)

    def tally(self, partition: Partition) -> Tally:
        return Tally(partition, self.counts(partition.locate(self.x), len(partition)))

    def slicer(self) -> Slicer:
        return _PointSlicer(self)


class _PointSlicer(Slicer):
    def __init__(self, points: Points) -> None:
        super().__init__(points, 1)
        self._points = points
        self._slab = np.zeros(points.n, np.int64)

    def _order_statistics(self, axis: int, slab: Ints, rank: Ints) -> Ranked:
        starts = offsets(self.sizes)
        if axis == 0:
            column = np.sort(self._points.x[:, 0])
        else:
            from partcons.partitions.kernels import gather

            column = gather(self._points.x, axis, self._slab, starts)
            for i in np.flatnonzero(self.sizes > 1).tolist():
                column[starts[i] : starts[i + 1]].sort()
        position = starts[slab] + rank
        values, below = column[position - 1], rank.copy()
        for i in np.flatnonzero(column[position] == values).tolist():  # equal points stay together
            run = column[starts[slab[i]] : starts[slab[i] + 1]]
            below[i] = run.searchsorted(values[i], "right")
        least = np.where(self.sizes > 0, column.take(starts[:-1], mode="clip"), np.inf)
        greatest = np.where(self.sizes > 0, column[starts[1:] - 1], -np.inf)
        return Ranked(values, below, least, greatest)

    def _follow(self, axis: int, parent: Ints, last: Ints) -> None:
        if axis + 1 < self._points.d or self._points.y is not None:
            from partcons.partitions.kernels import descend

            descend(self._points.x, axis, *self._levels[axis], self._slab)

    def _counts(self, partition: Slabs) -> Ints:
        if self._points.y is None:
            return self.sizes[:, None]
        return self._points.counts(self._slab, len(partition))

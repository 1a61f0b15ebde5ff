"""A sample held as real points."""

from functools import cached_property
from itertools import pairwise

import numpy as np

from partcons.arrays import Floats, Ints, offsets
from partcons.errors import InputError
from partcons.partitions.base import Box, Partition
from partcons.partitions.boxes import Slabs
from partcons.sources.base import Ranked, Slicer, Source, Tally

_FEW_POINTS = 1 << 16  # sorted whole, which spares importing numba
_BUCKETS = 1 << 15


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
        # NumPy is slow to reduce down short rows, so 64 of them are laid side by side.
        whole = self.n - self.n % 64
        wide, rest = self.x[:whole].reshape(-1, 64 * self.d), self.x[whole:]
        lo = np.vstack([wide.min(axis=0, initial=np.inf).reshape(64, -1), rest]).min(axis=0)
        hi = np.vstack([wide.max(axis=0, initial=-np.inf).reshape(64, -1), rest]).max(axis=0)
        return Box(lo, hi)

    def copy(self) -> "Points":
        return Points(self.x.copy(), None if self.y is None else self.y.copy(), self.n_classes)

    def counts(self, cell: Ints, cells: int) -> Ints:
        """The (cells, classes) table of points that lie in `cell`; -1 is counted nowhere."""
        from partcons.sources.kernels import count

        y = np.empty(0, np.int64) if self.y is None else self.y
        if np.shape(cell) != (self.n,):
            raise InputError(f"`locate` gave shape {np.shape(cell)}, not one cell for each point.")
        return count(np.ascontiguousarray(cell, np.int64), y, cells, max(self.n_classes, 1))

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
        starts, filled = offsets(self.sizes), self.sizes > 0
        ends = starts[:-1][filled], starts[1:][filled] - 1
        column, bounds, position = self._sorted(
            axis, np.concatenate([starts[slab] + rank - 1, *ends])
        )
        position, first, last = np.split(position, [len(slab), len(slab) + len(ends[0])])
        values, below = column[position], rank.copy()
        for i in np.flatnonzero(
            column[position + 1] == values
        ).tolist():  # equal points stay together
            below[i] += column[position[i] + 1 : bounds[slab[i] + 1]].searchsorted(
                values[i], "right"
            )
        least, greatest = np.full(len(filled), np.inf), np.full(len(filled), -np.inf)
        least[filled], greatest[filled] = column[first], column[last]
        return Ranked(values, below, least, greatest)

    def _sorted(self, axis: int, positions: Ints) -> tuple[Floats, Ints, Ints]:
        """As much of a coordinate, sorted within slabs, as is needed to read it at `positions`.

        Also gives where each slab starts in that extract, and where the positions are in it.
        """
        x, slabs = self._points.x, len(self.sizes)
        if slabs == 1 and (len(x) < _FEW_POINTS or len(positions) > len(x) // 64):
            return np.sort(x[:, axis]), offsets(self.sizes), positions

        from partcons.sources.kernels import bucket, collect

        # Count the points in ordered buckets, and sort only the buckets that hold a position.
        width = max(1, min(len(x) // 16, max(_BUCKETS, 16 * len(positions))) // slabs)
        pilot = np.sort(x[:: 1 + len(x) // 1024, axis])
        lo, hi = pilot[[len(pilot) // 256, -1 - len(pilot) // 256]].tolist()
        scale = width / min(max(hi - lo, 1e-200), 1e200)
        key, sizes = bucket(x, axis, self._slab, slabs, lo, scale, width)
        starts = offsets(sizes)
        holder = np.searchsorted(starts, positions, "right") - 1
        wanted = np.zeros(len(sizes), bool)
        wanted[holder] = True
        kept = offsets(sizes * wanted)
        column, bounds = collect(x, axis, key, wanted, kept), kept[::width]
        for start, stop in pairwise(bounds.tolist()):
            column[start:stop].sort()
        return column, bounds, positions - starts[holder] + kept[holder]

    def _follow(self, axis: int, parent: Ints, last: Ints) -> None:
        if axis + 1 < self._points.d or self._points.y is not None:
            from partcons.partitions.kernels import descend

            descend(self._points.x, axis, *self._levels[axis], self._slab)

    def _counts(self, partition: Slabs) -> Ints:
        if self._points.y is None:
            return self.sizes[:, None]
        return self._points.counts(self._slab, len(partition))

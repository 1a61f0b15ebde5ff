"""The contract of a data source, and what a scheme makes of one."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from partcons.arrays import Floats, Ints, members, offsets
from partcons.partitions.base import Box, Partition
from partcons.partitions.boxes import Slabs


@dataclass(frozen=True)
class Tally:
    """A partition with its counts, of shape (cells, classes); one column if there are no labels.

    A direct source makes many replications at once. If they share their cells, `counts` has a
    leading axis with one layer each. If not, their cells follow one another, from `starts`.
    """

    partition: Partition
    counts: Ints
    starts: Ints = field(default_factory=lambda: np.zeros(1, np.int64))
    box: Box | None = None  # the sample's bounding box for each cell, if the source found it


class Ranked(NamedTuple):
    """Order statistics of one coordinate within slabs."""

    values: Floats  # at the ranks asked for
    below: Ints  # how many of the slab's points lie at or below each value
    least: Floats  # of each slab
    greatest: Floats


class Source(ABC):
    """One or more samples of size n in d dimensions, with `n_classes` labels (0 for none)."""

    n: int
    d: int
    n_classes: int

    @abstractmethod
    def tally(self, partition: Partition) -> Tally:
        """Count the points of each class in each cell."""

    @abstractmethod
    def slicer(self) -> "Slicer":
        """A fresh, uncut view of the samples."""


class Slicer(ABC):
    """Cuts samples at ranks, one axis after another."""

    def __init__(self, source: Source, samples: int) -> None:
        self.sizes: Ints = np.full(samples, source.n)
        self.owner: Ints = np.arange(samples)  # the sample that each slab belongs to
        self.lo = np.full((samples, source.d), -np.inf)
        self.hi = np.full((samples, source.d), np.inf)
        self._box = Box(self.lo.copy(), self.hi.copy())
        self._levels: list[tuple[Floats, Ints]] = []

    @abstractmethod
    def _order_statistics(self, axis: int, slab: Ints, rank: Ints) -> Ranked:
        """The rank[i]-th smallest coordinate in slab[i]; both arrays are sorted."""

    @abstractmethod
    def _follow(self, axis: int, parent: Ints, last: Ints) -> None:
        """Move the points into the new slabs, each of which ends at rank `last` of its `parent`."""

    @abstractmethod
    def _counts(self, partition: Slabs) -> Ints:
        """The number of points of each class in each slab."""

    @property
    def starts(self) -> Ints:
        """The first slab of each sample."""
        return np.searchsorted(self.owner, np.arange(len(self._box.lo)))

    def slice(self, step: Callable[[Ints], Ints], clip: bool) -> Tally:
        """On each axis in turn, cut a slab of s points after every step(s)-th point but the last.

        Cuts that coincide are kept once. With `clip`, the outer cells will end at the sample's
        bounding box, so a cut on that box is dropped rather than leave a cell with no width.
        """
        for axis in range(self.lo.shape[1]):
            self._cut(axis, np.maximum(step(self.sizes), 1), clip)
        partition = Slabs(self.lo, self.hi, self._levels)
        box = Box(*(corner[self.owner if len(corner) > 1 else 0] for corner in self._box))
        return Tally(partition, self._counts(partition), self.starts, box)

    def _cut(self, axis: int, step: Ints, clip: bool) -> None:
        slab, place = members(np.maximum(self.sizes - 1, 0) // step)
        values, below, least, greatest = self._order_statistics(
            axis, slab, (place + 1) * step[slab]
        )
        lowest = self._box.lo[:, axis] = np.minimum.reduceat(least, self.starts)
        highest = self._box.hi[:, axis] = np.maximum.reduceat(greatest, self.starts)

        kept = np.ones(len(slab), bool)
        kept[:-1] = (values[:-1] < values[1:]) | (slab[:-1] < slab[1:])
        if clip:
            kept &= (values > lowest[self.owner[slab]]) & (values < highest[self.owner[slab]])
        slab, values, below = slab[kept], values[kept], below[kept]

        cuts = np.bincount(slab, minlength=len(self.sizes))
        parent = np.repeat(np.arange(len(cuts)), cuts + 1)
        left = slab + np.arange(len(slab))  # the new slab to the left of each cut
        self.owner, self.lo, self.hi = self.owner[parent], self.lo[parent], self.hi[parent]
        self.hi[left, axis] = self.lo[left + 1, axis] = values
        last = self.sizes[parent]
        last[left] = below
        self.sizes = last.copy()
        self.sizes[left + 1] -= below
        self._levels.append((values, offsets(cuts)))
        self._follow(axis, parent, last)

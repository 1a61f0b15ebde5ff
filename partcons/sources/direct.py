"""Cuts and counts drawn from their exact joint law, at a cost that does not depend on n."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from partcons.arrays import Floats, Ints, row_sum
from partcons.distributions.base import Distribution
from partcons.integration.boxes import masses_of
from partcons.partitions.base import Partition
from partcons.partitions.boxes import Boxes, Slabs
from partcons.sources.base import Ranked, Slicer, Source, Tally


class Direct(Source):
    """One sample of size n for each stream, whose points are never drawn."""

    def __init__(self, law: Distribution, n: int, streams: Sequence[np.random.Generator]) -> None:
        self.law, self.streams = law, streams
        self.n, self.d, self.n_classes = n, law.dim, law.n_classes

    def tally(self, partition: Partition) -> Tally:
        """Counts in boxes that were fixed in advance are multinomial."""
        assert isinstance(partition, Boxes)
        masses = masses_of(partition, self.law)
        outside = 1 - masses.sum()
        if outside < -1e-6:
            raise ValueError(f"the masses of the cells under {self.law.title} exceed 1.")
        # What is left of 1 by rounding is not mass: at n = 1e14 it would hold points.
        p = np.append(masses, outside if outside > 1e-13 + (self.law.mass_error or 0) else 0)
        # NumPy gives the last category whatever remains, so that must be the largest.
        largest = int(p.argmax())
        p[[largest, -1]] = p[[-1, largest]]
        p /= p.sum()
        counts = np.stack([rng.multinomial(self.n, p) for rng in self.streams])
        counts[:, [largest, -1]] = counts[:, [-1, largest]]
        counts = counts[:, :-1].reshape(-1, *masses.shape)
        return Tally(partition, counts if len(counts) > 1 else counts[0])

    def slicer(self) -> Slicer:
        return _DirectSlicer(self)


class _DirectSlicer(Slicer):
    """With independent coordinates, each slab's next coordinates are a fresh sample of their own.

    A point that defines a cut lies on its cell's upper face, so its label has another law than
    those of the other points. `_pins[slab, j]` tells which point of the slab lies on its upper
    face along axis j: the one that first defined a cut on that-numbered axis, or -1 for none.
    """

    def __init__(self, source: Direct) -> None:
        super().__init__(source, len(source.streams))
        self._law, self._streams = source.law, source.streams
        self._marginals = source.law.marginals or []
        self._pins = np.empty((len(self.sizes), 0), np.int64)

    def _draw(self, owner: Ints, draw: Callable[[np.random.Generator, slice], Any]) -> Any:
        """`draw(rng, rows)` for the rows of each sample, from that sample's own stream."""
        bounds = pairwise(np.searchsorted(owner, np.arange(len(self._streams) + 1)).tolist())
        parts = zip(self._streams, bounds, strict=True)
        return np.concatenate([draw(rng, slice(*rows)) for rng, rows in parts])

    def _uniform(self, owner: Ints, columns: int) -> Floats:
        return self._draw(owner, lambda rng, rows: rng.random((rows.stop - rows.start, columns)))

    def _order_statistics(self, axis: int, slab: Ints, rank: Ints) -> Ranked:
        """Uniform order statistics are normalised cumulative sums of gamma variates."""
        column = 2 + np.arange(len(slab)) - np.searchsorted(slab, slab)
        ranks = np.repeat(self.sizes[:, None], column.max(initial=1) + 3, axis=1)
        ranks[:, 0], ranks[:, 1], ranks[slab, column], ranks[:, -1] = 0, 1, rank, self.sizes + 1
        shapes = np.diff(ranks).astype(float)  # a shape of 0 gives 0 and uses no randomness
        gaps = self._draw(self.owner, lambda rng, rows: rng.standard_gamma(shapes[rows]))
        below, above = gaps.cumsum(axis=1), gaps[:, :0:-1].cumsum(axis=1)[:, ::-1]
        total = below[:, -1:]
        x = self._marginals[axis].quantiles(below[:, :-1] / total, above / total)
        x = np.maximum.accumulate(x, axis=1)
        return Ranked(x[slab, column - 1], rank, x[:, 0], x[:, -1])

    def _follow(self, axis: int, parent: Ints, last: Ints) -> None:
        if not self._law.n_classes:
            return
        final = np.append(parent[1:] > parent[:-1], True)  # a slab's last part has no upper cut
        rank = self._ranks_of_pinned(self.owner[final], last[final])[parent]
        held = (rank > (last - self.sizes)[:, None]) & (rank <= last[:, None])
        pins = self._pins[parent]
        pins[~np.take_along_axis(held, pins, axis=1)] = -1
        on_cut = np.where(final, -1, axis)
        for point in range(axis):
            on_cut[(rank[:, point] == last) & ~final] = point
        self._pins = np.column_stack([pins, on_cut])

    def _ranks_of_pinned(self, owner: Ints, sizes: Ints) -> Ints:
        """Distinct, uniformly random ranks for each slab's pinned points; too large if absent."""
        points = self._pins.shape[1]
        present = self._pins == np.arange(points)
        rank = np.full(present.shape, np.iinfo(np.int64).max)
        u = self._uniform(owner, points) if points else np.empty(present.shape)
        for point in range(points):
            free = sizes - present[:, :point].sum(axis=1)
            chosen = 1 + (u[:, point] * free).astype(np.int64)
            for taken in np.sort(rank[:, :point], axis=1).T:
                chosen += chosen >= taken
            rank[:, point] = np.where(present[:, point], chosen, rank[:, point])
        return rank

    def _counts(self, partition: Slabs) -> Ints:
        classes = self._law.n_classes
        if not classes:
            return self.sizes[:, None]
        cell, labels = self._pinned_labels()
        counts = np.bincount(cell * classes + labels, minlength=len(partition) * classes)
        counts = counts.reshape(-1, classes)
        left = self.sizes - row_sum(counts)
        masses = masses_of(partition, self._law)
        for k in range(classes - 1):
            drawn = self._binomial(left, masses[:, k] / np.maximum(row_sum(masses[:, k:]), 1e-300))
            counts[:, k] += drawn
            left -= drawn
        counts[:, -1] += left
        return counts

    def _binomial(self, trials: Ints, p: Floats) -> Ints:
        return self._draw(self.owner, lambda rng, rows: rng.binomial(trials[rows], p[rows]))

    def _pinned_labels(self) -> tuple[Ints, Ints]:
        """The cell and the label of every point that defines a cut."""
        d = len(self._marginals)
        cell, point = np.nonzero(self._pins == np.arange(d))
        u = self._uniform(self.owner[cell], d + 1)
        x = self.hi[cell]
        for axis, marginal in enumerate(self._marginals):
            free = np.flatnonzero(self._pins[cell, axis] != point)
            lo, hi = marginal.cdf_between(self.lo[cell[free], axis], x[free, axis])
            p = np.clip(lo + u[free, axis] * (hi - lo), 1e-17, 1 - 1e-16)
            x[free, axis] = marginal.transform(p[:, None])[:, 0]
        return cell, self._law.labels_at(x, u[:, d])

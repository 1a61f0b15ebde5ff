"""Estimates on a partition: the density (8) and the vote (16) of Lugosi and Nobel."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from partcons.arrays import Floats, Ints
from partcons.data import as_points
from partcons.errors import InputError
from partcons.partitions.base import Box
from partcons.sources.base import Tally

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Estimate:
    """A partition and the counts of a sample of size `n` in its cells."""

    def __init__(self, tally: Tally, n: int) -> None:
        self.partition = tally.partition
        self.counts = tally.counts
        self.starts = tally.starts
        self.n = n
        self.d = tally.partition.d
        # Set by `partcons.fit`, for the metrics and pictures that need them.
        self.sample: Any = None
        self.columns: list[Any] | None = None

    @property
    def cells(self) -> int:
        """The number of cells, empty ones included."""
        return self.partition.nominal_cells

    def total(self, per_cell: Any) -> Floats:
        """The sum of a quantity over the cells of each replication."""
        return np.add.reduceat(per_cell, self.starts, axis=-1).ravel()

    def plot(self, distribution: Any = None, ax: "Axes | None" = None) -> "Axes":
        """Draw the estimate (d = 1 or 2), with the true density or Bayes boundary if given."""
        from partcons.report.pictures import plot_estimate

        return plot_estimate(self, distribution, ax)

    def _points(self, points: ArrayLike) -> Floats:
        return as_points(points, self.d, self.columns)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.cells} cells, n = {self.n}, d = {self.d}>"


class Density(Estimate):
    """fn(x) = μn(A) / λ(A) for the cell A of x, and 0 where λ(A) is infinite: equation (8).

    Cells end at `box`, and fn is 0 beyond it.
    """

    def __init__(self, tally: Tally, n: int, box: Box) -> None:
        super().__init__(tally, n)
        if np.any(box.lo >= box.hi):
            column = int(np.argmax(np.atleast_2d(box.lo >= box.hi).any(axis=0))) + 1
            raise InputError(
                f"column {column} has the same value in all {n} points, so the cells have no "
                "volume and there is no density. Drop the column or give more data."
            )
        self.box = box
        self.volumes = self.partition.volumes(box)

    @cached_property
    def weights(self) -> Floats:
        """The integral of fn over each cell."""
        return self.counts[..., 0] / self.n * np.isfinite(self.volumes)

    @property
    def heights(self) -> Floats:
        """The value of fn on each cell."""
        return self.heights_for(self.weights)

    def heights_for(self, weights: Floats) -> Floats:
        """The heights of the step function that has the given integrals over these cells."""
        with np.errstate(all="ignore"):
            return np.where(weights > 0, weights / self.volumes, 0.0)

    def locate(self, x: Floats) -> Ints:
        """The cell of each row of `x`, or -1 beyond the cells."""
        return np.where(self.box.holds(x), self.partition.locate(x), -1)

    def pdf(self, points: ArrayLike) -> Floats:
        """The estimate at each of `points`."""
        return np.append(self.heights, 0.0)[self.locate(self._points(points))]


class Classifier(Estimate):
    """The majority vote in each cell, equation (16). A tied or empty cell takes the smallest class.

    A rule that does not vote passes its own `labels`, one to a cell.
    """

    def __init__(self, tally: Tally, n: int, labels: Ints | None = None) -> None:
        super().__init__(tally, n)
        self.labels: Ints = self.counts.argmax(axis=-1) if labels is None else labels
        self.classes = np.arange(self.counts.shape[-1])  # what the user calls each class

    def locate(self, x: Floats) -> Ints:
        """The cell of each row of `x`, or -1 for an empty cell that is not stored."""
        return self.partition.locate(x)

    def predict(self, points: ArrayLike) -> Any:
        """The class given to each of `points`."""
        return self.classes[np.append(self.labels, 0)][self.locate(self._points(points))]

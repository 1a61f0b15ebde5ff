"""Estimates on a partition: the density (8) and the vote (16) of Lugosi and Nobel."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from partcons.arrays import Floats, Ints, row_argmax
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

    @property
    def sizes(self) -> Ints:
        """How many of the stored cells each replication has."""
        return np.diff(self.starts, append=len(self.partition))

    def total(self, per_cell: Any) -> Floats:
        """The sum of a quantity over the cells of each replication."""
        return np.add.reduceat(per_cell, self.starts, axis=-1).ravel()

    def spread(self, per_replication: Floats) -> Floats:
        """Each replication's number, repeated for its cells."""
        if self.counts.ndim > 2:
            return per_replication[:, None]
        return np.repeat(per_replication, self.sizes)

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
        self.box = box.with_volume(n)
        with np.errstate(over="ignore"):
            self.volumes = self.partition.volumes(box)
        bounded = box.bounded or not self.partition.fills_space
        # On the line, errors are computed from widths, which may be as small as floats go.
        lost = (self.volumes <= 1e-300 * (self.d > 1)) | (np.isinf(self.volumes) & bounded)
        if lost.any() and self.counts[..., lost, :].any():
            raise InputError(
                "a cell that holds points has a volume of 0, or beyond the range of floating "
                "point, so there is no density. Rescale the data or use larger cells."
            )

    @property
    def cells(self) -> int:
        """The number of cells, with empty ones but without any that lie beyond the box."""
        return super().cells - self.partition.fills_space * int(np.sum(self.volumes == 0))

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
        return np.where(self.box.holds(x), self.partition.locate(self.box.entered(x)), -1)

    def pdf(self, points: ArrayLike) -> Floats:
        """The estimate at each of `points`."""
        return np.append(self.heights, 0.0)[self.locate(self._points(points))]


class Classifier(Estimate):
    """The majority vote in each cell, equation (16). A tied or empty cell takes the smallest class.

    A rule that does not vote passes its own `labels`, one to a cell.
    """

    def __init__(self, tally: Tally, n: int, labels: Ints | None = None) -> None:
        super().__init__(tally, n)
        self.labels: Ints = row_argmax(self.counts) if labels is None else labels
        self.classes = np.arange(self.counts.shape[-1])  # what the user calls each class
        self.default = 0  # the label of empty cells that are not stored

    def numbered(self, n_classes: int) -> "Classifier":
        """The same rule with a column for each of the classes 0, 1, … of a distribution."""
        if not set(self.classes.tolist()) <= set(range(n_classes)):
            raise InputError(
                f"the estimate has the classes {self.classes.tolist()!r:.80}, but those of the "
                f"distribution are numbered 0 to {n_classes - 1}. Fit it with those numbers."
            )
        numbers = self.classes.astype(np.int64)
        counts = np.zeros((len(self.counts), n_classes), np.int64)
        counts[:, numbers] = self.counts
        rule = Classifier(Tally(self.partition, counts), self.n, numbers[self.labels])
        rule.default, rule.sample = int(numbers[self.default]), self.sample
        return rule

    def locate(self, x: Floats) -> Ints:
        """The cell of each row of `x`, or -1 for an empty cell that is not stored."""
        return self.partition.locate(x)

    def predict(self, points: ArrayLike) -> Any:
        """The class given to each of `points`."""
        return self.classes[np.append(self.labels, self.default)].take(
            self.locate(self._points(points))
        )

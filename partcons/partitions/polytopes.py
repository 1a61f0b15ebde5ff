"""Partitions into convex polytopes."""

from abc import abstractmethod
from functools import cache, cached_property
from itertools import combinations, permutations

import numpy as np

from partcons.arrays import Floats, Ints
from partcons.errors import Unsuitable
from partcons.partitions.base import Box, Partition

MAX_DIMENSION = 6  # a cell's vertices multiply about sevenfold with each dimension
_CHEAP_CELLS = 2000  # in the plane; beyond it, diameters come only with the volumes
_FAR = 1e9  # a cell that reaches this many times further than its furthest face is unbounded


def check_dimension(d: int) -> None:
    """Raise `Unsuitable` if the volumes of polytopes in d dimensions are out of reach."""
    if d > MAX_DIMENSION:
        raise Unsuitable(
            f"a density on oblique cells needs their volumes, which are computed up to "
            f"d = {MAX_DIMENSION}, not d = {d}. Use gessaman or a tree with split: median."
        )


class Polytopes(Partition):
    """Cells that are intersections of half-spaces. A subclass gives `halfspaces` and `locate`."""

    @abstractmethod
    def halfspaces(self, cell: int) -> tuple[Floats, Floats]:
        """The (m, d) array A and the m numbers b such that the cell is {x: A x <= b}."""

    def volumes(self, box: Box) -> Floats:
        check_dimension(self.d)
        return self._measures(box)[:, 0].copy()

    def diameters(self, box: Box) -> Floats | None:
        cheap = self.d <= 2 and len(self) <= _CHEAP_CELLS
        return self._measures(box)[:, 1].copy() if cheap or _key(box) in self._measured else None

    @cached_property
    def _measured(self) -> dict[bytes, Floats]:
        return {}

    def _measures(self, box: Box) -> Floats:
        """The volume and the diameter of each cell's part in `box`."""
        from partcons.partitions.polytope_kernels import measure

        if _key(box) not in self._measured:
            corners, bounded = np.array(box, dtype=float), box.bounded
            rows = np.empty((len(self), 2))
            for cell in range(len(self)):
                a, b = (np.ascontiguousarray(part, dtype=float) for part in self.halfspaces(cell))
                walls = corners if bounded else _walled(a, b, corners)
                rows[cell] = measure(a, b, corners, walls, _flags(self.d))
            self._measured[_key(box)] = rows
        return self._measured[_key(box)]


def _key(box: Box) -> bytes:
    return np.array(box, dtype=float).tobytes()


def _walled(a: Floats, b: Floats, corners: Floats) -> Floats:
    """The box with each infinite side moved in to a wall that no bounded cell reaches."""
    finite = np.isfinite(corners)
    norms = np.abs(a).max(axis=1)
    a, b, norms = a[norms > 0], b[norms > 0], norms[norms > 0]
    reach = np.abs(np.r_[b / norms, corners[finite]]).max(initial=0) or 1.0
    # An axis that the faces hardly depend on is measured in larger units.
    slope = np.abs(a / norms[:, None]).max(axis=0, initial=0)
    far = _FAR * reach / np.where(slope > 0, slope, 1)
    return np.where(finite, corners, np.sign(corners) * far)


@cache
def _flags(d: int) -> Ints:
    """For each order of d facets, the bit masks of its first 0, 1, …, d, and then its sign."""
    return np.array(
        [
            [
                0,
                *np.cumsum(1 << np.array(order)),
                (-1) ** sum(i > j for i, j in combinations(order, 2)),
            ]
            for order in permutations(range(d))
        ]
    )

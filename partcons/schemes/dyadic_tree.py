"""The penalised dyadic decision tree (Scott and Nowak, 2006)."""

import math
from typing import Any, Literal

import numpy as np

from partcons.arrays import Floats
from partcons.errors import InputError, Unsuitable
from partcons.parameters import Quantity
from partcons.partitions.base import Box
from partcons.partitions.trees import BoxTree
from partcons.schemes.base import Cost, Scheme, Setting
from partcons.sources.points import Points

MAX_CELLS = 20_000_000  # that a search over free cuts may remember
_BYTES_PER_CELL = 70


class DyadicTree(Scheme):
    """The tree of halvings that minimises empirical risk + damping·penalty, found exactly.

    A leaf at depth j that holds a share p of the points adds sqrt(2·p'·(c + ln 2n)/n) to the
    penalty, where c = ((2 + log2 d)·j + 1)·ln 2 and p' = 4·max(p, (c + ln n)/n).
    """

    name = "dyadic_tree"

    damping: Quantity = Quantity(1)
    splits: Literal["free", "cyclic"] | None = None  # by default, free for d ≤ 2

    def free(self, d: int) -> bool:
        """Whether each cut may choose its axis, rather than take the axes in turn."""
        return d <= 2 if self.splits is None else self.splits == "free"

    def values(self, n: int, d: int) -> dict[str, Any]:
        return super().values(n, d) | {"splits": "free" if self.free(d) else "cyclic"}

    def penalty(self, n: int, d: int) -> tuple[Floats, Floats]:
        """A leaf of s points at depth j adds scale[j]·sqrt(max(s, floor[j]))/n."""
        c = ((2 + math.log2(d)) * np.arange(d * _levels(n) + 2) + 1) * math.log(2)
        return self.damping(n, d) * np.sqrt(8 * (c + math.log(2 * n))), c + math.log(n)

    def partition(self, data: Points, rng: np.random.Generator) -> BoxTree:
        from partcons.partitions.kernels import lattice_steps
        from partcons.schemes.dyadic_kernels import LEAF, search

        n, d, levels = data.n, data.d, _levels(data.n)
        unit = Box.unit(d)
        lo, hi = unit if unit.holds(np.array(data.box)).all() else data.box
        step = np.where(lo < hi, hi / 2**levels - lo / 2**levels, 1.0)
        rows = np.empty((n, d + 1), np.int32)
        positions = lattice_steps(data.x, lo, step, np.ones(d))
        rows[:, :d], rows[:, d] = positions.clip(0, 2**levels - 1, out=positions), data.y
        del positions
        free = self.free(d) and d > 1
        root, found = search(rows, data.n_classes, levels, free, *self.penalty(n, d), MAX_CELLS)
        if not found:
            raise self._too_many_cells(n, d)

        axes, cuts = [], []
        waiting = [(root, np.zeros(d), np.full(d, 2.0**levels))]
        while waiting:
            node, corner, sides = waiting.pop()
            if node == LEAF:
                axes.append(0)
                cuts.append(np.nan)
                continue
            axis, left, right = found[node]
            half = np.where(np.arange(d) == axis, sides / 2, 0)
            axes.append(axis)
            cuts.append(lo[axis] + (corner[axis] + half[axis]) * step[axis])
            waiting += [(right, corner + half, sides - half), (left, corner, sides - half)]
        return BoxTree(d, axes, cuts)

    def check(self, setting: Setting) -> None:
        n, d = setting.n, setting.d
        if not setting.n_classes:
            raise Unsuitable("dyadic_tree minimises a classifier's risk. Use tree for a density.")
        if self.damping(n, d) < 0:
            raise InputError(f"it is negative at n = {n}. Give 0 or more.", ("damping",))
        keys_fit = d * (_levels(n) + 1) < 64
        if self.free(d) and not (keys_fit and self._remembered(n, d) <= MAX_CELLS):
            raise self._too_many_cells(n, d)

    def cost(self, setting: Setting) -> Cost:
        n, d = setting.n, setting.d
        memory = (12 * d + 20) * n + _BYTES_PER_CELL * self._remembered(n, d)
        return Cost(cells=int(n / self._smallest(n, d)) + 1, bytes=memory)

    def _smallest(self, n: int, d: int) -> float:
        """About the fewest points in a cell that the search still cuts, with 10% of label noise."""
        return max(2.0, 30 * self.damping(n, d) * math.log(2 * n) * 2)

    def _remembered(self, n: int, d: int) -> float:
        """A forecast of the cells that a search remembers, for evenly spread points."""
        if not self.free(d) or d == 1:
            return 0
        depth = int(math.log2(max(n / self._smallest(n, d), 1)))
        return sum(math.comb(j + d - 1, j) << j for j in range(depth + 1))

    def _too_many_cells(self, n: int, d: int) -> Unsuitable:
        return Unsuitable(
            f"free dyadic cuts have too many cells to search at n = {n}, d = {d} and damping = "
            f"{self.damping}. Set `splits: cyclic`."
        )


def _levels(n: int) -> int:
    """The most halvings of one axis: the least L with 2^L ≥ n, within 32-bit positions."""
    return min(max((n - 1).bit_length(), 1), 30)

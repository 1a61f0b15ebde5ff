"""The penalised dyadic decision tree (Scott and Nowak, 2006)."""

import math
from typing import Any, Literal

import numpy as np

from partcons.arrays import Floats, label_bits
from partcons.errors import InputError, Unsuitable
from partcons.parameters import Quantity
from partcons.partitions.base import Box
from partcons.partitions.trees import BoxTree
from partcons.schemes.base import Cost, Scheme, Setting
from partcons.sources.points import Points

# Limits on a search over free cuts: about 2 GB, and some minutes.
MAX_REMEMBERED = 20_000_000
MAX_STEPS = 3 * 10**10
_BYTES_REMEMBERED = 100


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
        step = np.maximum(hi / 2**levels - lo / 2**levels, np.finfo(float).tiny)
        positions = lattice_steps(data.x, lo, step, np.ones(d))
        table = positions.clip(0, 2**levels - 1, out=positions).astype(np.int32)
        del positions
        if self.free(d):
            words, table = table @ (1 << levels * np.arange(d)), table[:0].copy()
        else:
            words = np.arange(n)
        bits = label_bits(data.n_classes)
        words = words << bits | np.asarray(data.y)
        root, found = search(words, bits, table, levels, *self.penalty(n, d), MAX_REMEMBERED)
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
        if self.free(d) and (
            d * _levels(n) + max(d, label_bits(setting.n_classes)) > 63
            or self._remembered(n, d) > MAX_REMEMBERED
            or n * math.comb(self._depth(n, d) + d, d) > MAX_STEPS
        ):
            raise self._too_many_cells(n, d)

    def cost(self, setting: Setting) -> Cost:
        n, d = setting.n, setting.d
        memory = (12 * d + 24) * n + _BYTES_REMEMBERED * self._remembered(n, d)
        return Cost(cells=2 ** self._depth(n, d), bytes=memory)

    def _depth(self, n: int, d: int) -> int:
        """A forecast of how deep the search goes, for evenly spread points with 10% of noise."""
        smallest = 2 + 60 * self.damping(n, d) * math.log(2 * n)
        return int(math.log2(max(n / smallest, 1)))

    def _remembered(self, n: int, d: int) -> int:
        """A forecast of the cells remembered at once: the shapes that d − 1 free axes give."""
        depth = self._depth(n, d)
        return 4 * math.comb(depth + d - 2, depth) << depth if self.free(d) and d > 1 else 0

    def _too_many_cells(self, n: int, d: int) -> Unsuitable:
        return Unsuitable(
            f"free dyadic cuts have too many cells to search at n = {n}, d = {d} and damping = "
            f"{self.damping}. Set `splits: cyclic`."
        )


def _levels(n: int) -> int:
    """The most halvings of one axis: the least L with 2^L ≥ n, within 32-bit positions."""
    return min(max((n - 1).bit_length(), 1), 30)

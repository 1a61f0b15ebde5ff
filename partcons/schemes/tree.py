"""Binary trees with a least leaf size (Lugosi and Nobel, section 6.1)."""

from typing import Literal

import numpy as np

from partcons.arrays import Ints, label_bits
from partcons.errors import Unsuitable
from partcons.parameters import Count
from partcons.partitions.base import Partition
from partcons.partitions.boxes import midpoints
from partcons.partitions.polytopes import check_dimension
from partcons.partitions.trees import BoxTree, HyperplaneTree
from partcons.schemes.base import Complexity, Cost, Scheme, Setting
from partcons.sources.base import Tally
from partcons.sources.points import Points


class Tree(Scheme):
    """A binary tree whose leaves hold at least min_leaf points: median, Gini or oblique cuts."""

    name = "tree"

    min_leaf: Count = Count("sqrt(n)")
    split: Literal["median", "gini", "hyperplane"] = "median"

    def partition(self, data: Points, rng: np.random.Generator) -> Tally:
        k = self.min_leaf(data.n, data.d)
        y = np.zeros(data.n, np.int64) if data.y is None else data.y
        n_classes = max(data.n_classes, 1)
        room = 2 * max(data.n // k, 1) - 1
        axes, sizes = np.zeros(room, np.int64), np.zeros(room, np.int64)
        gaps = np.full((room, 2), np.nan)  # the last value left of each cut, and the first right
        normals = np.zeros((room, data.d)) if self.split == "hyperplane" else None

        if self.split == "gini":
            from partcons.schemes import gini_kernels

            bits = label_bits(n_classes)
            entries = gini_kernels.sorted_entries(data.x, y, bits)
            nodes = gini_kernels.grow(data.x, entries, bits, k, axes, gaps, sizes)
            labels = entries[0] & ((1 << bits) - 1)
        else:
            from partcons.schemes import median_kernels

            # A cut on the sample's minimum would leave a density a cell with no width.
            floor = np.full(data.d, -np.inf) if data.n_classes else data.box.lo
            order = np.arange(data.n)
            nodes = median_kernels.grow(
                data.x, y, n_classes, k, floor, order, axes, normals, gaps, sizes
            )
            labels = y[order]

        cuts = midpoints(*gaps[:nodes].T)
        tree: Partition
        if normals is None or data.d == 1:
            tree = BoxTree(data.d, axes[:nodes], cuts)
        else:
            tree = HyperplaneTree(normals[:nodes].copy(), cuts)
        return Tally(tree, _counts(labels, sizes[:nodes][np.isnan(cuts)], n_classes))

    def check(self, setting: Setting) -> None:
        if self.split == "gini" and not setting.n_classes:
            raise Unsuitable("split: gini needs labels. Use median or hyperplane for a density.")
        if self.split == "hyperplane" and not setting.n_classes:
            check_dimension(setting.d)

    def complexity(self, d: int) -> Complexity:
        # Theorem 3: each of fewer than n/k hyperplanes parts n points in at most n^d ways.
        return Complexity("n/min_leaf", "n/min_leaf*d*log(n)", sharp_cells=True)

    def cost(self, setting: Setting) -> Cost:
        n, d = setting.n, setting.d
        cells = max(n // self.min_leaf(n, d), 1)
        per_point = 8 * d + 24 if self.split == "gini" else 48
        return Cost(cells, bytes=float(per_point * n + (200 + 32 * d) * cells))


def _counts(labels: Ints, sizes: Ints, n_classes: int) -> Ints:
    """The (cells, classes) table for labels that are listed cell after cell."""
    if n_classes <= 2:
        ones = np.add.reduceat(labels, np.cumsum(sizes) - sizes, dtype=np.int64)
        return np.column_stack([sizes - ones, ones][:n_classes])
    keys = np.repeat(np.arange(len(sizes)) * n_classes, sizes) + labels
    return np.bincount(keys, minlength=len(sizes) * n_classes).reshape(-1, n_classes)

"""Partitions into congruent boxes."""

from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import Any, NamedTuple

import numpy as np

from partcons.arrays import Floats, Ints
from partcons.partitions.base import Box
from partcons.partitions.boxes import Boxes

_INDEXED_CUBES = 1 << 22  # up to so many, a sparse lattice looks its cubes up in a table


def _as_typed(number: float) -> Fraction | None:
    """The simple fraction that rounds to `number`, if there is one."""
    fraction = Fraction(number).limit_denominator(10**6)
    return fraction if float(fraction) == number else None


class Ruler(NamedTuple):
    """The edges (offset + i·step) / divisor of each axis, for every integer i.

    Whole numbers are used where they can be, so that data typed as 0.9 lie on an edge 3·0.3.
    """

    offset: Floats
    step: Floats
    divisor: Floats

    @classmethod
    def spanning(cls, box: Box, bins: int) -> "Ruler":
        """The ruler that divides each side of `box` into `bins` parts."""
        axes: list[tuple[Any, Any, int]] = []
        for lo, hi in zip(box.lo.tolist(), box.hi.tolist(), strict=True):
            axes.append((lo, (hi - lo) / bins, 1))
            if (a := _as_typed(lo)) is not None and (b := _as_typed(hi)) is not None:
                divisor = lcm(a.denominator, ((b - a) / bins).denominator)
                if max(abs(lo), abs(hi), 1) * divisor < 2**52:
                    axes[-1] = a * divisor, (b - a) / bins * divisor, divisor
        return cls(*np.ascontiguousarray(np.array(axes, dtype=float).T))

    def edges(self, steps: Floats) -> Floats:
        return (self.offset + steps * self.step) / self.divisor


class Lattice(Boxes):
    """Cubes on a ruler: `bins` to an axis across `box`, or endlessly many if `bins` is None.

    Given `keys`, only those cubes are stored. With `reach`, the outer cubes extend to infinity.
    """

    fills_space = False

    def __init__(
        self, ruler: Ruler, box: Box, bins: int | None, reach: bool, keys: Any = None
    ) -> None:
        self.ruler, self.bins, self.keys = ruler, bins, keys
        self.d = len(ruler.step)
        self.box = Box.everything(self.d) if reach else box
        self.sparse = keys is not None
        if self.sparse:
            self.rest_diameter = float(np.hypot.reduce(ruler.step / ruler.divisor))

    @classmethod
    def occupied(
        cls, ruler: Ruler, box: Box, bins: int | None, reach: bool, x: Floats
    ) -> tuple["Lattice", Ints]:
        """The lattice that stores only the cubes which hold a row of `x`, and each row's cube."""
        empty = cls(ruler, box, bins, reach, np.empty(0, np.int64))
        keys, cell = _distinct(empty.keys_at(x), empty.d if bins is None else 0)
        if bins is not None and keys[0] < 0:
            keys, cell = keys[1:] if len(keys) > 1 else keys + 1, cell - 1  # never no cube at all
        return cls(ruler, box, bins, reach, keys), cell

    def __len__(self) -> int:
        return len(self.keys) if self.sparse else self.nominal_cells

    @cached_property
    def corners(self) -> Box:  # type: ignore[override]
        """Built on demand: in many dimensions they outweigh the sample, and votes need none."""
        return self.cubes(self.keys if self.sparse else np.arange(len(self)))

    @property
    def nominal_cells(self) -> int:
        return len(self) if self.bins is None else self.bins**self.d

    def keys_at(self, x: Floats) -> Any:
        """A sortable name for the cube of each row of `x`; -1 beyond a bounded lattice."""
        from partcons.partitions.kernels import lattice_keys, lattice_steps

        x = np.ascontiguousarray(x)
        if self.bins is not None:
            return lattice_keys(x, *self.ruler, self.bins, *map(np.ascontiguousarray, self.box))
        steps = lattice_steps(x, *self.ruler)
        return steps[:, 0] if self.d == 1 else steps.view(f"S{8 * self.d}")[:, 0]

    def cubes(self, keys: Any) -> Box:
        """The corners of the cubes with these keys."""
        if self.bins is None:
            steps = np.ascontiguousarray(keys).view(float).reshape(-1, self.d)
            hi = self.ruler.edges(steps + 1)
            # Far out in a heavy tail, a cube can be narrower than the gap between two floats.
            return Box(np.minimum(self.ruler.edges(steps), np.nextafter(hi, -np.inf)), hi)
        steps = keys[:, None] // self.bins ** np.arange(self.d - 1, -1, -1) % self.bins
        lo = np.where(steps == 0, self.box.lo, self.ruler.edges(steps))
        return Box(lo, np.where(steps == self.bins - 1, self.box.hi, self.ruler.edges(steps + 1)))

    def locate(self, x: Floats) -> Ints:
        keys = self.keys_at(x)
        if not self.sparse:
            return keys
        if not len(self):
            return np.full(len(x), -1)
        if self.bins is not None and self.nominal_cells <= _INDEXED_CUBES:
            return np.subtract(self._places[keys], 1, dtype=np.int64)
        cell = np.minimum(np.searchsorted(self.keys, keys), len(self) - 1)
        return np.where(self.keys[cell] == keys, cell, -1)

    @cached_property
    def _places(self) -> Ints:
        """Each cube's place among the stored ones, from 1; 0 for the others and for key -1."""
        places = np.zeros(self.nominal_cells + 1, np.int32)
        places[self.keys] = np.arange(1, len(self) + 1)
        return places


def _distinct(keys: Any, d: int) -> tuple[Any, Ints]:
    """`np.unique` with its inverse; by counting, not sorting, if d steps span few cubes."""
    steps = keys.view(float).reshape(-1, d) if d else None
    if steps is not None:
        lo, hi = (np.array([end(column) for column in steps.T]) for end in (np.min, np.max))
        if np.log(hi - lo + 1).sum() < np.log(4 * len(keys)):
            spans = (hi - lo + 1).astype(np.int64)
            flat = np.ravel_multi_index(tuple((steps - lo).astype(np.int64).T), tuple(spans))
            example = np.full(spans.prod(), -1)
            example[flat] = np.arange(len(keys))
            used = np.flatnonzero(example >= 0)
            distinct, example[used] = np.unique(keys[example[used]], return_inverse=True)
            return distinct, example[flat]
    return np.unique(keys, return_inverse=True)

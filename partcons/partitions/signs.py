"""The two cells that the sign of a polynomial makes."""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from partcons.arrays import Floats, Ints
from partcons.partitions.base import Partition

_BLOCK = 1 << 12


@dataclass(frozen=True)
class Monomials:
    """A basis of the polynomials of at most this degree in z = (x − origin) / unit."""

    origin: Floats
    unit: Floats
    degree: int

    def __call__(self, x: Floats) -> Floats:
        """Their values, each row divided by ‖(1, z)‖^degree: that keeps signs, and bounds them."""
        z = np.c_[np.ones(len(x)), (x - self.origin) / self.unit]
        z /= np.hypot.reduce(z, axis=1, keepdims=True)
        factors = np.array(list(combinations_with_replacement(range(z.shape[1]), self.degree)))
        values = z[:, factors[:, 0]]
        for factor in factors.T[1:]:
            values *= z[:, factor]
        return values


class Signs(Partition):
    """Cell 1 is {f >= 0} and cell 0 the rest, for f = coefficients · monomials."""

    def __init__(self, monomials: Monomials, coefficients: Floats) -> None:
        self.monomials = monomials
        self.coefficients = coefficients
        self.d = len(monomials.origin)

    def __len__(self) -> int:
        return 2

    def locate(self, x: Floats) -> Ints:
        cell = np.empty(len(x), np.int64)
        for start in range(0, len(x), _BLOCK):
            rows = slice(start, start + _BLOCK)
            cell[rows] = self.monomials(x[rows]) @ self.coefficients >= 0
        return cell

"""Devroye's distributions, on which every rule learns arbitrarily slowly (Scott, Theorem 4)."""

from functools import cached_property
from typing import Annotated, ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from partcons.arrays import Approx, Floats, Ints
from partcons.distributions.base import Distribution
from partcons.distributions.derived import TwoClasses
from partcons.distributions.product import UnitCube
from partcons.errors import InputError
from partcons.parameters import Integer, Quantity
from partcons.seeds import stream

MAX_ATOMS = 10**7


class SlowRate(TwoClasses):
    """Intervals of [0, 1] labelled by coins: L* = 0, yet every rule errs by `rate` to n = `up_to`.

    Block j < J has mass 4·(a(2^(j−1)) − a(2^j)) and block J has 4·a(2^(J−1)), where a is the rate
    and 2^J ≥ `up_to`. Block j is split into ceil(2^(j+1)·mass) equal intervals, and one more
    takes the rest. The coins are tossed afresh in each replication.
    """

    name = "slow_rate"
    random: ClassVar[bool] = True

    rate: Quantity = Quantity("1/(16*log2(n + 1))")
    up_to: Annotated[Integer, Field(ge=1, le=10**14)] = 65536

    @model_validator(mode="after")
    def _check_rate(self) -> Self:
        self._blocks  # noqa: B018
        return self

    @cached_property
    def uses_n(self) -> bool:
        return False  # the rate shapes one law for all sizes

    @cached_property
    def x_law(self) -> Distribution:
        return UnitCube(d=1)

    @cached_property
    def _blocks(self) -> tuple[Floats, Ints]:
        """The mass of each block and the number of its intervals."""
        j = np.arange(1, max(1, (self.up_to - 1).bit_length()) + 1)
        a = np.array([self.rate(2 ** (level - 1), 1) for level in j.tolist()])
        if a[0] > 1 / 4 or a[-1] <= 0 or np.any(np.diff(a) > 0):
            raise InputError("it must be positive, at most 1/4, and never rise.", ("rate",))
        masses = 4 * (a - np.append(a[1:], 0))
        atoms = np.ceil(2.0 ** (j + 1) * masses - 1e-9).astype(np.int64).clip(masses > 0)
        if atoms.sum() > MAX_ATOMS:
            message = f"this needs {atoms.sum():.1e} intervals, and the limit is 1e7. Lower it."
            raise InputError(message, ("up_to",))
        return np.append(masses, 1 - 4 * a[0]), np.append(atoms, a[0] < 1 / 4)

    @cached_property
    def lengths(self) -> Floats:
        """The lengths of the intervals, from left to right."""
        masses, atoms = self._blocks
        return np.repeat(masses / np.maximum(atoms, 1), atoms)

    def lower_bound(self, n: int) -> float:
        """½·Σ p(1 − p)^n, which no rule's risk beats on average over the coins."""
        return float(np.sum(self.lengths * (1 - self.lengths) ** n) / 2)

    def realised(self, rng: np.random.Generator) -> Distribution:
        return _Tossed(rate=self.rate, up_to=self.up_to, coins=int(rng.integers(2**62)))

    @cached_property
    def _edges(self) -> Floats:
        return np.r_[0, np.cumsum(self.lengths[:-1]), 1]

    @cached_property
    def _labels(self) -> Floats:
        return stream("coins", self.identity).integers(2, size=len(self.lengths)).astype(float)

    def eta_at(self, x: Floats) -> Floats:
        return self._labels[np.searchsorted(self._edges[1:-1], x[:, 0])]

    def ones_in(self, lo: Floats, hi: Floats, masses: Floats) -> Floats:
        ones = np.r_[0, np.cumsum(np.diff(self._edges) * self._labels)]
        return np.interp(hi[:, 0], self._edges, ones) - np.interp(lo[:, 0], self._edges, ones)

    @property
    def mass_error(self) -> float:
        return 1e-12

    @cached_property
    def bayes_risk(self) -> Approx:
        return Approx(0.0, 0.0)


class _Tossed(SlowRate):
    """One labelling."""

    random: ClassVar[bool] = False

    coins: int

"""Two classes on either side of a curve or surface in the unit cube."""

from functools import cached_property
from typing import Self

import numpy as np
from pydantic import model_validator

from partcons.arrays import Approx, Floats, Ints, Mask
from partcons.distributions.base import Dimension, Distribution
from partcons.distributions.derived import TwoClasses
from partcons.distributions.product import UnitCube
from partcons.distributions.univariate import MANY_POINTS
from partcons.errors import InputError
from partcons.integration.expectation import UNIT_NODES, coarse_nodes, inside_unit
from partcons.numerics.profile import Profile
from partcons.numerics.quadrature import Antiderivative
from partcons.parameters import Function, Quantity

_BANDS = 2048


class Boundary(TwoClasses):
    """X uniform on the unit cube; Y = 1{xd > curve(x1…)}, flipped with probability `noise`."""

    name = "boundary"

    d: Dimension = 2
    curve: Function = Function("0.5")
    noise: Quantity = Quantity(0)

    @model_validator(mode="after")
    def _check_values(self) -> Self:
        if self.curve.axes and self.curve.axes[-1] >= self.d - 1:
            raise InputError(
                f"the curve gives x{self.d}, so it may use only the coordinates before that one. "
                "Change it or raise `d`.",
                ("curve",),
            )
        if not self.uses_n:
            if not 0 <= self._flip <= 1:
                raise InputError(f"{self._flip:g} is no probability. Use 0 to 1.", ("noise",))
            self.checked("curve", self.curve, self.probe_points(), -np.inf, np.inf)
        return self

    @cached_property
    def x_law(self) -> Distribution:
        return UnitCube(d=self.d)

    @cached_property
    def _flip(self) -> float:
        return self.noise(1, self.d)

    def eta_at(self, x: Floats) -> Floats:
        return self._flip + (1 - 2 * self._flip) * self._above(x)

    def labels_at(self, x: Floats, u: Floats) -> Ints:
        return (self._above(x) ^ (u < self._flip)).view(np.int8)

    def _above(self, x: Floats) -> Mask:
        if len(x) < MANY_POINTS or not (self.curve.axes and self.has_exact_masses):
            return x[:, -1] > self.curve(x, self.d)

        from partcons.numerics.kernels import sides

        # The formula is needed only for the few points in a thin band round the curve.
        side = sides(np.ascontiguousarray(x), self.curve.axes[0], *self._band)
        above, near = side == 2, np.flatnonzero(side == 1)
        above[near] = x[near, -1] > self.curve(x[near], self.d)
        return above

    @cached_property
    def _band(self) -> tuple[Floats, Floats]:
        """Bounds on the curve over each of many equal parts of its axis."""
        edges = np.linspace(0, 1, _BANDS + 1)
        t = np.union1d(edges, self._profile.x)
        f, starts = self._height(t), np.searchsorted(t, edges[:-1])
        low = np.minimum.reduceat(np.minimum(f[:-1], f[1:]), starts)
        high = np.maximum.reduceat(np.maximum(f[:-1], f[1:]), starts)
        return low - 1e-6, high + 1e-6

    def _range(self, a: Floats, b: Floats) -> tuple[Floats, Floats]:
        """Bounds on the curve over each interval. Boxes in one column share theirs."""
        low, high = (np.append(bound, bound[-1]) for bound in self._band)
        new = np.append(True, (a[1:] != a[:-1]) | (b[1:] != b[:-1]))[: len(a)]
        first, last = (np.minimum(t[new] * _BANDS, _BANDS - 1).astype(np.int64) for t in (a, b))
        spans, column = np.column_stack([first, last + 1]).ravel(), 2 * (np.cumsum(new) - 1)
        return np.minimum.reduceat(low, spans)[column], np.maximum.reduceat(high, spans)[column]

    @cached_property
    def bayes_risk(self) -> Approx:
        return Approx(min(self._flip, 1 - self._flip), 0.0)

    def _height(self, t: Floats) -> Floats:
        x = np.broadcast_to(inside_unit(t)[:, None], (len(t), self.d))
        return np.fmin(np.fmax(self.curve(x, self.d), 0), 1)

    @cached_property
    def _area(self) -> Antiderivative:
        return Antiderivative(self._height, UNIT_NODES)

    @cached_property
    def _profile(self) -> Profile:
        return Profile(self._height, self._area, self._area.nodes)

    @cached_property
    def mass_error(self) -> float | None:
        if len(self.curve.axes) > 1:
            return None
        if self._area.error > 1e-7:
            return self._area.error
        return self._area.error + self._profile.error + 1e-10 * bool(self.curve.axes)

    def ones_in(self, lo: Floats, hi: Floats, masses: Floats) -> Floats:
        """Between heights c and e, the area above the curve is ∫(e − curve)+ − ∫(c − curve)+."""
        c, e = np.clip(lo[:, -1], 0, 1), np.clip(hi[:, -1], 0, 1)
        share = np.zeros(len(lo))
        if not self.curve.axes:
            np.divide(e - np.clip(self._height(c), c, e), e - c, out=share, where=masses > 0)
        else:
            a, b = (np.clip(ends[:, self.curve.axes[0]], 0, 1) for ends in (lo, hi))
            lowest, highest = self._range(a, b)
            share[c >= highest] = 1
            rows = np.flatnonzero((masses > 0) & (c < highest) & (e > lowest))
            a, b = a[rows], b[rows]
            span = a, b, self._area(a), self._area(b)
            low, high = (self._profile.shortfall(*span, y[rows] * (b - a), 1e-11) for y in (c, e))
            share[rows] = (high - low) / ((b - a) * (e - c)[rows])
        return masses * (self._flip + (1 - 2 * self._flip) * np.clip(share, 0, 1))

    @cached_property
    def column_nodes(self) -> Floats | None:
        if not self.has_exact_masses:
            return None
        return np.union1d(coarse_nodes([self._area]), self._profile.turns)

    def ones_below(self, x1: Floats, x2: Floats) -> Floats:
        return self._flip * x2 + (1 - 2 * self._flip) * np.maximum(x2 - self._height(x1), 0)

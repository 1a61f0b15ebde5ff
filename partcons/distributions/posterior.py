"""Two classes given by a formula for P(Y = 1 | X = x)."""

import ast
from collections.abc import Callable
from functools import cached_property, reduce
from typing import Self

import numpy as np
from pydantic import model_validator

from partcons.arrays import Approx, Floats
from partcons.distributions.base import Dimension, Distribution, Part
from partcons.distributions.derived import TwoClasses
from partcons.distributions.product import Product, UnitCube
from partcons.distributions.separable import separate
from partcons.errors import InputError
from partcons.formula import array_value
from partcons.integration.bayes import nodes_for, planar_bayes_risk
from partcons.integration.expectation import UNIT_NODES, coarse_nodes, hard_nodes, inside_unit
from partcons.numerics.quadrature import Antiderivative
from partcons.parameters import Function


class Posterior(TwoClasses):
    """P(Y = 1 | X = x) is the formula `eta`; X follows `marginal`, or is uniform on the cube."""

    name = "posterior"

    d: Dimension | None = None
    eta: Function = Function("x1")
    marginal: Part | None = None

    @model_validator(mode="after")
    def _check_values(self) -> Self:
        if self.d not in (None, self.dim):
            raise InputError(
                f"it has {self.dim} dimension(s), but d = {self.d}. For independent copies, write "
                f"{{name: product, component: …, d: {self.d}}}.",
                ("marginal",),
            )
        if self.eta.axes and self.eta.axes[-1] >= self.dim:
            last = self.eta.axes[-1] + 1
            raise InputError(f"it uses x{last}, but d = {self.dim}. Raise `d`.", ("eta",))
        if not self.uses_n:
            self.eta_at(self.probe_points())
        return self

    @cached_property
    def x_law(self) -> Distribution:
        return self.marginal or UnitCube(d=self.d or max(self.eta.axes, default=0) + 1)

    def eta_at(self, x: Floats) -> Floats:
        return self.checked("eta", self.eta, x, 0, 1)

    @cached_property
    def bayes_risk(self) -> Approx:
        """E min(eta, 1 − eta), over just the coordinates that eta uses if they are independent."""
        if len(self.eta.axes) != 2 or not self.has_exact_masses:
            return self.sampled_bayes_risk(1)
        return planar_bayes_risk(
            lambda lo, hi: self.box_masses(self._among(lo, -np.inf), self._among(hi, np.inf)),
            self._posterior_given,
            [self._nodes(axis) for axis in self.eta.axes],
        )

    @property
    def _relevant(self) -> tuple[Distribution, Callable[[Floats], Floats]]:
        if self.marginals is None:
            return super()._relevant
        lines = [self.marginals[j] for j in self.eta.axes or [0]]
        return Product(components=lines), self._posterior_given

    def _posterior_given(self, used: Floats) -> Floats:
        """The posterior, from just the coordinates that eta uses."""
        eta = np.clip(np.nan_to_num(self.eta(self._among(used, 0), self.dim)), 0, 1)
        return np.stack([1 - eta, eta]).T

    def _among(self, used: Floats, others: float) -> Floats:
        """Whole points, from the coordinates that eta uses and one value for the others."""
        x = np.full((len(used), self.dim), others, dtype=float, order="F")
        x[:, self.eta.axes or [0]] = used
        return x

    def _nodes(self, axis: int) -> Floats:
        """Points over an axis that also close in on each jump or peak of eta along it."""
        u = np.sort(hard_nodes(g[axis] for _, g in self._terms or [] if axis in g))
        line = (self.marginals or [])[axis]
        hard = line.transform(inside_unit(u[:: 1 + len(u) // 400])[:, None])
        return np.union1d(nodes_for(line, 0), hard)

    @cached_property
    def _terms(self) -> list[tuple[float, dict[int, Antiderivative]]] | None:
        """eta as Σ c·Π g_j(x_j), with the integral of each g_j against the CDF of its axis."""
        terms = separate(self.eta.tree)
        if terms is None or self.marginals is None:
            return None
        return [
            (
                float(array_value(term.pop("", ast.Constant(1)), {"d": float(self.dim)}, ())),
                {int(name[1:]) - 1: self._integral(name, factor) for name, factor in term.items()},
            )
            for term in terms
        ]

    def _integral(self, name: str, factor: ast.expr) -> Antiderivative:
        line = (self.marginals or [])[int(name[1:]) - 1]

        def at_quantile(u: Floats) -> Floats:
            x = line.transform(inside_unit(u)[:, None])[:, 0]
            return array_value(factor, {name: x, "d": float(self.dim)}, x.shape)

        return Antiderivative(at_quantile, UNIT_NODES)

    @cached_property
    def mass_error(self) -> float | None:
        if self._terms is None or self.x_law.mass_error is None:
            return None
        error = self.x_law.mass_error
        for constant, factors in self._terms:
            size = abs(constant) * np.prod([max(g.size, 1) for g in factors.values()])
            error += size * sum(g.error + 1e-15 for g in factors.values())
        return error

    def ones_in(self, lo: Floats, hi: Floats, masses: Floats) -> Floats:
        lines = self.marginals or []
        ends = {j: lines[j].cdf_between(lo[:, j], hi[:, j]) for j in self.eta.axes}
        ones = np.zeros(len(lo))
        for constant, factors in self._terms or []:
            means = [
                (g(ends[j][1]) - g(ends[j][0])) / np.maximum(ends[j][1] - ends[j][0], 1e-300)
                for j, g in factors.items()
            ]
            ones += reduce(np.multiply, means, constant * masses)
        return ones

    @cached_property
    def column_nodes(self) -> Floats | None:
        if self.marginal is not None or not self.has_exact_masses:
            return None
        return coarse_nodes(factors[0] for _, factors in self._terms or [] if 0 in factors)

    def ones_below(self, x1: Floats, x2: Floats) -> Floats:
        ones = np.zeros(len(x1))
        for constant, g in self._terms or []:
            ones += constant * (g[0].function(x1) if 0 in g else 1) * (g[1](x2) if 1 in g else x2)
        return ones

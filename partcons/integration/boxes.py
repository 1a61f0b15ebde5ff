"""Exact integration over cells made of boxes, for distributions that know the mass of a box."""

from functools import cached_property
from typing import Any

import numpy as np

from partcons.arrays import Approx, Floats, row_pick, row_sum
from partcons.distributions.base import Distribution
from partcons.estimates import Estimate
from partcons.integration.qmc import GOAL, SHIFTS, combined, settled
from partcons.integration.sampled import PerCube, Sampled
from partcons.partitions.boxes import Boxes
from partcons.seeds import Identity

ROUNDING = 1e-15  # the error of one cell's mass
_EFFORTS = 4, 32  # spent on L* in turn, while its error matters


def masses_of(boxes: Boxes, law: Distribution) -> Floats:
    """The mass of each box per class, computed once for the draw and for the evaluation."""
    known = boxes.memo  # read once: threads may share a grid
    if known is None or known[0] is not law:
        masses = np.maximum(law.box_masses(boxes.lo, boxes.hi), 0)
        masses.flags.writeable = False  # users' metrics see it, and later replications reuse it
        known = boxes.memo = law, masses
    return known[1]


class FromMasses(Sampled):
    """What follows once `masses` and `covered` are exact, such as L(g) = 1 − Σ μ(A, Y = g(A))."""

    @cached_property
    def error(self) -> Floats:
        """The uncertainty of a sum of masses over a replication's cells."""
        return ROUNDING * (self.estimate.sizes + 1) + (self.law.mass_error or 0.0)

    def shares(self) -> Floats:
        return row_sum(self.masses) if self.law.n_classes else self.covered

    @cached_property
    def _risk(self) -> Floats:
        estimate, masses = self.estimate, self.masses
        prior = self.law.class_masses[estimate.default]
        # Whatever the stored cells leave out gets the default label.
        gain = row_pick(masses, estimate.labels) - masses[:, estimate.default]
        return 1 - prior - estimate.total(gain)

    def risk(self) -> Floats:
        return np.clip(self._risk, 0, 1)

    def excess_risk(self) -> Approx:
        bayes, error = (np.full(len(self._risk), part) for part in self.law.bayes_risk)
        for effort in _EFFORTS:  # row by row, so that none depends on the rest of its batch
            rough = error > np.maximum(GOAL * (self._risk - bayes) - self.error, 1e-7)
            if rough.any():
                finer = self.law.sampled_bayes_risk(effort)
                rough &= finer.error < error
                bayes[rough], error[rough] = finer
        excess = self._risk - bayes
        # An optimal rule has an excess of exactly 0, which rounding must not disguise.
        return Approx(np.where(excess > 1e-14, excess, 0), self.error + error)

    def over_unstored(self, per_cube: PerCube) -> float:
        """Exact over the cubes that a first round of points finds; E s(A(X))/μ(A(X)) elsewhere."""
        if self.unstored < 1e-12:
            return 0.0
        lattice, rounds = self.partition, self._points()

        def empty_keys(x: Floats) -> Any:
            return lattice.keys_at(x[(lattice.locate(x) < 0) & lattice.box.holds(x)])

        def terms(keys: Any) -> tuple[Floats, Floats]:
            cubes = lattice.cubes(keys)
            masses = self.law.box_masses(*cubes)
            return per_cube(cubes, masses), row_sum(masses)

        found = np.unique(empty_keys(np.concatenate(list(next(rounds)))))
        exact, mass = (float(column.sum()) for column in terms(found))
        if (left := self.unstored - mass) < 1e-12:
            return exact
        sums, points = np.zeros(SHIFTS), 0
        for shifts in rounds:
            for shift, x in enumerate(shifts):
                keys = empty_keys(x)
                values, masses = terms(keys[~np.isin(keys, found)])
                sums[shift] += np.sum(values / np.maximum(masses, 1e-300))
            points += len(x)
            rest = combined(sums, points)
            if settled(max(exact + rest.value, 0.002), rest.error):
                break
        return exact + min(rest.value, 2 * left)


class OverBoxes(FromMasses):
    """Cells that are boxes or unions of boxes."""

    def __init__(self, estimate: Any, law: Distribution, identity: Identity) -> None:
        super().__init__(estimate, law, identity)
        self.boxes, self.cell_of_box = self.partition.as_boxes()

    @classmethod
    def applies(cls, estimate: Estimate, law: Distribution) -> bool:
        return law.has_exact_masses and estimate.partition.as_boxes() is not None

    def by_cell(self, per_box: Floats) -> Floats:
        """Sums over the boxes of each cell."""
        if self.cell_of_box is None:
            return per_box
        sums = np.zeros((len(self.partition), *per_box.shape[1:]))
        np.add.at(sums, self.cell_of_box, per_box)
        return sums

    @cached_property
    def masses(self) -> Floats:
        return self.by_cell(masses_of(self.boxes, self.law))

    @cached_property
    def covered(self) -> Floats:
        if not self.partition.fills_space:
            return self.masses[:, 0]
        return self.by_cell(self.law.box_masses(*self.boxes.clipped(self.estimate.box))[:, 0])

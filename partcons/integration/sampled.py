"""Integration by quasi-Monte Carlo, which serves every partition and every distribution."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np

from partcons.arrays import Approx, Floats, Ints, row_max, row_pick, row_sum
from partcons.distributions.base import Distribution
from partcons.errors import InputError
from partcons.estimates import Estimate
from partcons.integration.qmc import (
    GOAL,
    SHIFTS,
    FromHistogram,
    combined,
    most_points,
    rounds,
    settled,
)
from partcons.partitions.base import Box
from partcons.partitions.boxes import Boxes, hull_diameters
from partcons.seeds import Identity, stream

PerCube = Callable[[Box, Floats], Floats]  # a number for each cube, from its masses per class


class Probe(NamedTuple):
    """One round of points, with a row for each shift."""

    cell: Ints  # where the estimate places each point; -1 beyond its cells
    truth: Floats  # the density there, or the posterior along a last axis
    x: Floats | None  # kept for the first rounds only


class Sampled:
    """The integrals that metrics need. Subclasses replace those that they can do exactly.

    Points are added until the error is `settled`, or there are eight million. An excess risk
    gets more if that will bring its error under 1%.
    """

    def __init__(self, estimate: Any, law: Distribution, identity: Identity) -> None:
        self.estimate, self.law, self.identity = estimate, law, identity
        self.partition = estimate.partition
        self._probed: list[Probe] = []
        self._passes = max(1, 50 // law.dim) if law.n_classes else 1

    def _points(self, passes: int = 1) -> Iterator[Iterator[Floats]]:
        # Each pass has new shifts: at a flat boundary, one long sequence gains less than 1/√N.
        rng = stream("evaluation", *self.identity)
        return chain.from_iterable(rounds(self.law, rng) for _ in range(passes))

    @cached_property
    def _rounds(self) -> Iterator[Iterator[Floats]]:
        return self._points(self._passes)

    @classmethod
    def applies(cls, estimate: Estimate, law: Distribution) -> bool:
        return True

    @cached_property
    def masses(self) -> Floats:
        """The true mass of each cell, unclipped, with a column for each class."""
        if self.law.n_classes:
            return self._classified[1]
        return self._settled_masses(self.partition.locate)[:, None]

    @cached_property
    def covered(self) -> Floats:
        """The true mass of each cell of a density, within the box that the cells end at."""
        return self._settled_masses(self.estimate.locate)

    def l1(self, weights: Floats) -> Approx:
        """∫|g − f| = 2·E(1 − g/f)+ + ∫g − 1, for the step function g with these integrals."""
        heights = np.append(self.estimate.heights_for(weights), 0.0)
        rest = float(weights.sum()) - 1
        return self._mean(lambda p: 2 * np.fmax(1 - heights[p.cell] / p.truth, 0) + rest, bound=2)

    @cached_property
    def averages(self) -> Floats:
        """The integral over each cell of f̄, the cell average of f; 0 on an unbounded cell."""
        return self.covered * np.isfinite(self.estimate.volumes)

    def stored_approximation(self) -> Floats:
        """∫|f̄ − f|, but for the empty cubes of a sparse grid."""
        if not self.unstored:
            return self.l1(self.averages).value
        heights = np.append(self.estimate.heights_for(self.averages), np.inf)
        beyond = 1 - float(self.averages.sum()) - self.unstored
        return self._mean(lambda p: 2 * np.fmax(1 - heights[p.cell] / p.truth, 0) + beyond, 2).value

    def squared_hellinger(self) -> Floats:
        """E φ(X) + ∫fn·φ, with φ = (√f − √fn)²/(f + fn), which is as small as the answer.

        Points can be drawn from fn only in boxes. For other cells it is 1 + ∫fn − 2·E√(fn/f).
        """
        heights, total = np.append(self.estimate.heights, 0.0), float(self.estimate.weights.sum())
        if not isinstance(self.partition, Boxes) or not total:
            gap = self._mean(lambda p: 1 + total - 2 * np.sqrt(heights[p.cell] / p.truth), bound=2)
            return np.array([gap.value])

        def phi(f: Floats, fn: Floats) -> Floats:
            return np.fmin((np.sqrt(f) - np.sqrt(fn)) ** 2 / (f + fn), 1)

        drawn = rounds(FromHistogram(self.estimate), stream("histogram", *self.identity))

        def both(probe: Probe) -> Floats:
            own = [phi(self.law.density(x), heights[self.estimate.locate(x)]) for x in next(drawn)]
            return phi(probe.truth, heights[probe.cell]) + total * np.array(own)

        return np.array([self._mean(both, bound=2).value])

    def excess_risk(self) -> Approx:
        """E[max_k P_k(X) − P_g(X)(X)]."""
        return self._classified[0]

    def risk(self) -> Floats:
        return self.law.bayes_risk.value + self.excess_risk().value

    def estimation_error(self) -> Floats:
        """The risk above that of the best labelling of the same cells."""
        masses = self.masses
        stored = self.estimate.total(row_max(masses) - row_pick(masses, self.estimate.labels))
        return stored + self.over_unstored(lambda _, m: row_max(m) - m[:, self.estimate.default])

    def over_unstored(self, per_cube: PerCube) -> float:
        """A sum over the empty cubes of a sparse grid; NaN if their masses cannot be computed."""
        return np.nan if np.isfinite(self.partition.rest_diameter) and self.unstored > 1e-6 else 0.0

    @cached_property
    def unstored(self) -> float:
        """The mass of the empty cubes that a sparse grid does not store."""
        if not np.isfinite(self.partition.rest_diameter):
            return 0.0
        return max(0.0, 1 - self.law.mass_outside(self.partition.box) - float(self.masses.sum()))

    def shares(self) -> Floats:
        """The mass of each cell as the estimate has it, well enough to average diameters."""
        cells = np.concatenate([p.cell.ravel() for p in self._first_probes]) + 1
        return np.bincount(cells, minlength=len(self.partition) + 1)[1:] / len(cells)

    def diameters(self, box: Box) -> Floats:
        """The diameter of each cell's part in `box`; of the points in it, if there is no better."""
        exact = self.partition.diameters(box)
        if exact is not None:
            return exact
        x = np.concatenate([p.x for p in self._first_probes if p.x is not None])
        cell = np.concatenate([p.cell.ravel() for p in self._first_probes])
        kept = box.holds(x) & (cell >= 0)
        return hull_diameters(Box(x[kept], x[kept]), cell[kept], len(self.partition))

    def unresolved(self) -> Floats | float:
        """How much rounding the cuts to floating point may have moved the L1 error."""
        if self.law.n_classes or not isinstance(self.partition, Boxes):
            return 0.0
        lo, hi = self.partition.clipped(self.estimate.box)
        with np.errstate(all="ignore"):
            blur = np.fmin(row_sum(np.maximum(-lo, hi) / (hi - lo)) * 2.0**-52, 1)
        at_poles = sum(line.profile.grain for line in self.law.marginals or [])
        return 2 * (self.estimate.total(self.estimate.weights * blur) + at_poles)

    @cached_property
    def _first_probes(self) -> list[Probe]:
        """Enough rounds to put some tens of points in a typical cell."""
        probes = []
        for probe in self._probes():
            probes.append(probe)
            if not self._too_few(sum(p.cell.size for p in probes)):
                break
        return probes

    def _too_few(self, points: int) -> bool:
        return points < min(32 * len(self.partition), 1 << 19)

    def _probes(self) -> Iterator[Probe]:
        """The same rounds every time, so that no metric depends on which others are asked for."""
        truth = self.law.posterior if self.law.n_classes else self.law.density
        for index in count():
            if index < len(self._probed):
                yield self._probed[index]
                continue
            if (shifts := next(self._rounds, None)) is None:
                return
            keep = self._too_few(sum(p.cell.size for p in self._probed))
            parts = [(self.estimate.locate(x), truth(x), x if keep else x[:0]) for x in shifts]
            cell, values, x = (np.stack(column) for column in zip(*parts, strict=True))
            if self.law.n_classes and not index and not np.allclose(row_sum(values), 1):
                raise InputError(f"the rows of {self.law.name}.posterior do not sum to 1.")
            probe = Probe(cell, values, np.concatenate(x) if keep else None)
            if keep or not self.law.n_classes:  # a classifier's later rounds are read only once
                self._probed.append(probe)
            yield probe

    def _mean(self, integrand: Callable[[Probe], Floats], bound: float) -> Approx:
        sums, points = np.zeros(SHIFTS), 0
        for probe in self._probes():
            with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
                sums, points = sums + integrand(probe).sum(axis=1), points + probe.cell.shape[1]
            mean = combined(sums, points, bound)
            if settled(*mean):
                break
        return mean

    @cached_property
    def _classified(self) -> tuple[Approx, Floats]:
        """The excess risk and the masses, from the same points so that the parts add up."""
        labels = np.append(self.estimate.labels, self.estimate.default)
        halves = np.zeros((2, len(labels), self.law.n_classes))
        sums, points = np.zeros(SHIFTS), 0
        for probe in self._probes():
            points += probe.cell.shape[1]
            for shift, (cell, p) in enumerate(zip(probe.cell, probe.truth, strict=True)):
                sums[shift] += np.sum(row_max(p) - row_pick(p, labels[cell]))
                for k in range(self.law.n_classes):
                    np.add.at(halves[shift % 2, :, k], cell, p[:, k])
            excess = combined(sums, points)
            # Noise flatters the best labelling, and flatters that of each half more.
            flattery = row_max(halves).sum() - row_max(halves.sum(axis=0)).sum()
            if self._enough(excess.value, max(excess.error, flattery / (points * SHIFTS)), points):
                break
        return excess, halves.sum(axis=0)[:-1] / (points * SHIFTS)

    def _enough(self, excess: float, error: float, points: int) -> bool:
        """Whether the goal is met, or is out of reach and the usual effort is spent."""
        one_pass = most_points(self.law.dim)
        at_best = 0.7 * error * np.sqrt(points / one_pass / self._passes)  # `error` is noisy too
        if at_best <= GOAL * excess:
            return error <= GOAL * excess
        return settled(excess, error) or points >= one_pass

    def _settled_masses(self, locate: Callable[[Floats], Ints]) -> Floats:
        """Masses from so many points that their errors total under 1% of Σ|μn − μ|."""
        empirical = row_sum(self.estimate.counts) / self.estimate.n
        halves, points = np.zeros((2, len(empirical) + 1)), 0
        for shifts in self._points():
            for shift, x in enumerate(shifts):
                np.add.at(halves[shift % 2], locate(x), 1)
                points += len(x)
            masses = halves[:, :-1].sum(axis=0) / points
            noise = np.abs(halves[0] - halves[1]).sum() / points
            if settled(np.abs(masses - empirical).sum(), noise):
                break
        return masses

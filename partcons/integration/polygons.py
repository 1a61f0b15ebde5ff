"""Exact risks on convex cells in the plane, by Green's theorem."""

from functools import cached_property

import numpy as np

from partcons.arrays import Floats, Ints, members
from partcons.distributions.base import Distribution
from partcons.distributions.derived import TwoClasses
from partcons.estimates import Estimate
from partcons.integration.boxes import FromMasses
from partcons.numerics.quadrature import integrals
from partcons.partitions.polytopes import Polytopes


class OverPolygons(FromMasses):
    """For X uniform on the unit square, P(X in A, Y = 1) = −∮ G dx1 round the edges of A.

    G(x1, x2) is the integral of eta up the vertical line through x1, as far as x2.
    """

    law: TwoClasses

    @classmethod
    def applies(cls, estimate: Estimate, law: Distribution) -> bool:
        planar = isinstance(estimate.partition, Polytopes) and law.dim == 2
        return planar and isinstance(law, TwoClasses) and law.column_nodes is not None

    @cached_property
    def error(self) -> Floats:
        # Quadrature can overlook the sliver between an edge and a curve that it barely crosses.
        return np.array([1e-7 * np.sqrt(len(self.partition))])

    @cached_property
    def masses(self) -> Floats:
        from partcons.integration.kernels import polygon

        cells, nodes = len(self.partition), np.asarray(self.law.column_nodes)
        faces = (self.partition.halfspaces(cell) for cell in range(cells))
        rings = [polygon(*(np.ascontiguousarray(part, float) for part in ab)) for ab in faces]
        cell = members(np.array([len(ring) for ring in rings]))[0]
        x0, y0, x1, y1 = (np.array(column) for column in np.concatenate(rings).T)
        areas = np.bincount(cell, (x0 - x1) * (y0 + y1) / 2, cells)

        # Split each edge where it passes a node, and integrate along it from left to right.
        left, right = np.minimum(x0, x1), np.maximum(x0, x1)
        first: Ints = np.searchsorted(nodes, left, "right") - 1
        edge, place = members(np.where(left < right, np.searchsorted(nodes, right) - first, 0))
        lo = np.maximum(left[edge], nodes[first[edge] + place])
        hi = np.minimum(right[edge], nodes[first[edge] + place + 1])
        slope = (y1 - y0) / np.where(left < right, x1 - x0, 1)
        along = integrals(
            lambda x, i: self.law.ones_below(x, np.clip(y0[i] + slope[i] * (x - x0[i]), 0, 1)),
            lo,
            hi,
            edge,
            1e-11,
        )
        ones = np.bincount(cell[: len(along)], np.sign(x0 - x1)[: len(along)] * along, cells)
        ones = np.clip(ones, 0, np.maximum(areas, 0))
        return np.column_stack([np.maximum(areas, 0) - ones, ones])

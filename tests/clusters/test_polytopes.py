import math
from itertools import product

import numpy as np
import pytest
from scipy.spatial import ConvexHull, HalfspaceIntersection
from scipy.spatial.distance import pdist

from partcons import Box, Unsuitable, Voronoi
from partcons.partitions.polytopes import Polytopes


class One(Polytopes):
    def __init__(self, a, b):
        self.a, self.b = np.array(a, float), np.array(b, float)
        self.d = self.a.shape[1]

    def __len__(self):
        return 1

    def locate(self, x):
        return np.all(x @ self.a.T <= self.b, axis=1) - 1

    def halfspaces(self, cell):
        return self.a, self.b


@pytest.mark.parametrize("d", [2, 3, 4])
def test_volumes_and_diameters_match_qhull(d):
    cells, box = Voronoi(np.random.default_rng(d).random((15, d))), Box.unit(d)
    volumes, diameters = cells.volumes(box), cells.diameters(box)
    cube = np.c_[np.r_[np.eye(d), -np.eye(d)], np.repeat([-1, 0], d)]
    for i, centre in enumerate(cells.centres):
        others = np.delete(cells.centres, i, axis=0)
        sides = np.c_[others - centre, (centre @ centre - (others**2).sum(axis=1)) / 2]
        vertices = HalfspaceIntersection(np.r_[sides, cube], centre).intersections
        assert volumes[i] == pytest.approx(ConvexHull(vertices).volume, rel=1e-9)
        assert diameters[i] == pytest.approx(pdist(vertices).max(), rel=1e-9)


@pytest.mark.parametrize("d", range(1, 7))
@pytest.mark.parametrize("size", [1e-30, 1, 1e30])
def test_a_simplex_in_any_box(d, size):
    simplex = One(np.r_[-np.eye(d), np.ones((1, d))], np.r_[np.zeros(d), size])
    for box in Box.everything(d), Box(np.full(d, -1e45), np.full(d, 3e45)):
        assert simplex.volumes(box) / size**d == pytest.approx(1 / math.factorial(d), rel=1e-9)
        assert simplex.diameters(box) / size == pytest.approx(min(d, 2) ** 0.5, rel=1e-9)


@pytest.mark.parametrize("d", [2, 3, 4])
@pytest.mark.parametrize("jitter", [0, 1e-16, 1e-15, 1e-14, 1e-13])
def test_many_faces_through_one_vertex(d, jitter):
    centres = np.array(list(product([1 / 6, 1 / 2, 5 / 6], repeat=d)))
    cells = Voronoi(centres + jitter * np.random.default_rng(0).normal(size=centres.shape))
    assert cells.volumes(Box.unit(d)) == pytest.approx(3.0**-d, rel=1e-9)
    assert cells.volumes(Box.everything(d))[3**d // 2] == pytest.approx(3.0**-d, rel=1e-9)


@pytest.mark.parametrize(
    ("a", "b", "in_square", "in_plane"),
    [
        (np.empty((0, 2)), [], 1, np.inf),
        ([[1, 1], [1, 1], [2, 2]], [1, 1, 2], 0.5, np.inf),
        ([[1, 1], [-1, -1]], [1, -1.5], 0, 0),
        ([[1, 0], [-1, 0]], [0, 0], 0, 0),
        ([[1, 1], [-1, -1], [1, 0], [-1, 0]], [1, -1, 1, 0], 0, 0),
        ([[1, 1], [-1, -1], [1, 0], [-1, 0]], [1 + 2**-30, -1, 1, 0], 2**-30, 2**-30),
        ([[1, -1], [-1, 1]], [0.5, 0], 0.375, np.inf),
        ([[1, 0]], [-1], 0, np.inf),
    ],
    ids=["whole", "repeated", "empty", "line", "segment", "sliver", "strip", "outside"],
)
def test_degenerate_cells(a, b, in_square, in_plane):
    assert One(a, b).volumes(Box.unit(2)) == pytest.approx(in_square, rel=1e-6, abs=0)
    assert One(a, b).volumes(Box.everything(2)) == pytest.approx(in_plane, rel=1e-6, abs=0)


@pytest.mark.parametrize("d", [2, 3])
def test_unbounded_cells_are_those_on_the_convex_hull(d):
    centres = np.random.default_rng(0).normal(size=(60, d))
    unbounded = np.isinf(Voronoi(centres).volumes(Box.everything(d)))
    assert set(np.flatnonzero(unbounded)) == set(ConvexHull(centres).vertices)


def test_far_outliers_and_unequal_scales_cost_no_accuracy():
    centres = np.random.default_rng(0).random((40, 2))
    alone = Voronoi(centres).volumes(Box.everything(2))
    inner = alone < 0.1
    box = Box(np.full(2, -1e15), np.full(2, 1e15))
    beside = Voronoi(np.r_[centres, box]).volumes(box)
    assert beside[:40][inner] == pytest.approx(alone[inner], rel=1e-9)
    assert beside.sum() == pytest.approx(4e30)
    scale = np.array([1e9, 1e-9])
    assert Voronoi(centres * scale).volumes(Box(0 * scale, scale)).sum() == pytest.approx(1)


@pytest.mark.parametrize("d", [2, 3])
def test_small_cells_are_not_lost_among_heavy_tails(d):
    for centres in np.random.default_rng(0).standard_cauchy((60, 30, d)) ** 5:
        cells, box = Voronoi(centres), Box(centres.min(axis=0), centres.max(axis=0))
        assert np.all(cells.volumes(box) > 0)
        assert np.all(cells.volumes(Box.everything(d)) >= cells.volumes(box) * (1 - 1e-6))


def test_costly_measures_are_declined():
    cells = Voronoi(np.eye(3))
    assert cells.diameters(Box.unit(3)) is None
    cells.volumes(Box.unit(3))
    assert cells.diameters(Box.unit(3)) == pytest.approx(3**0.5)
    with pytest.raises(Unsuitable, match="up to d = 6"):
        Voronoi(np.eye(7)).volumes(Box.unit(7))

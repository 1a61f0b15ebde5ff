import numpy as np
import pytest

from partcons import Box, InputError, Voronoi
from partcons.partitions.nearest import Screen

DRAWS = {
    "uniform": lambda rng, shape: rng.random(shape),
    "tied": lambda rng, shape: rng.integers(0, 9, shape).astype(float),
    "offset": lambda rng, shape: 1e9 + rng.random(shape),
    "heavy": lambda rng, shape: rng.standard_cauchy(shape) ** 3,
    "clustered": lambda rng, shape: rng.integers(0, 2, shape) + 1e-5 * rng.random(shape),
    "tiny": lambda rng, shape: 1e-60 * rng.random(shape),
}


def scan(x, centres):
    return sum((x[:, None, j] - centres[:, j]) ** 2 for j in range(x.shape[1])).argmin(axis=1)


@pytest.mark.parametrize("draw", DRAWS)
@pytest.mark.parametrize(("d", "k"), [(1, 30), (2, 1), (2, 5), (2, 70), (5, 70), (20, 9)])
def test_locate_matches_a_plain_scan(draw, d, k):
    rng = np.random.default_rng(d)
    x, centres = DRAWS[draw](rng, (5000, d)), DRAWS[draw](rng, (k, d))
    assert np.array_equal(Voronoi(centres).locate(x), scan(x, centres))


def test_more_points_than_a_block_and_none():
    rng = np.random.default_rng(0)
    x, cells = rng.random((70_000, 2)), Voronoi(rng.random((30, 2)))
    assert np.array_equal(cells.locate(x), scan(x, cells.centres))
    assert cells.locate(x[:0]).shape == (0,)


def test_points_beyond_single_precision():
    centres = 1e-30 * np.random.default_rng(0).normal(size=(9, 5))
    x = np.r_[centres * 1e10, centres * 1e45]
    assert np.array_equal(Voronoi(centres).locate(x), scan(x, centres))


@pytest.mark.parametrize("draw", DRAWS)
def test_skipping_points_stays_exact_as_centres_move(draw):
    rng = np.random.default_rng(0)
    x = DRAWS[draw](rng, (2000, 5))
    search, centres = Screen(x), x[:12]
    for step in 10.0 ** rng.integers(-6, 0, 20):
        centres = centres + step * (x[rng.choice(2000, 12)] - centres)
        assert np.array_equal(search.cells(centres), scan(x, centres))


@pytest.mark.parametrize("d", [1, 2])
def test_a_repeated_centre_has_an_empty_cell(d):
    cells = Voronoi(np.repeat([[0.75], [0.25], [0.75]], d, axis=1))
    assert cells.volumes(Box.unit(d)) == pytest.approx([0.5, 0.5, 0])


def test_on_the_line_the_cells_are_intervals():
    intervals, owner = Voronoi([3, 0, 1]).as_boxes()
    assert intervals.cuts == pytest.approx([0.5, 2])
    assert owner.tolist() == [1, 2, 0]
    assert Voronoi([0, 1, 3]).as_boxes()[1] is None


@pytest.mark.parametrize("centres", [[], [[0, np.nan]]])
def test_bad_centres_are_refused(centres):
    with pytest.raises(InputError):
        Voronoi(centres)

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.path import Path

import partcons
from partcons import Box, InputError, Partition, Voronoi
from partcons.registry import build
from partcons.report.charts import Sketch
from partcons.report.outlines import outlines
from partcons.report.sketches import sketch, sketch_table
from partcons.simulation import Case

DIAGONAL = {"name": "boundary", "d": 2, "curve": "x1", "noise": 0.1}


def pieces(points):
    ends = np.flatnonzero(np.isnan(points[:, 0])) + 1
    return [piece[:-1] for piece in np.split(points, ends)[:-1]]


def area(ring):
    x, y = ring.T
    return abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


def case(distribution, scheme, n, sampling="points"):
    return Case(build("distribution", distribution), build("scheme", scheme), n, sampling, (), 3)


class Disc(Partition):
    d = 2

    def __len__(self):
        return 2

    def locate(self, x):
        return (np.hypot(*x.T) < 1).astype(int)


def test_voronoi_outlines_tile_the_window_and_hold_the_nearest_points():
    rng = np.random.default_rng(0)
    centres, x = rng.normal(0.5, 0.5, (30, 2)), rng.random((200, 2))
    polygons, cell, _ = outlines(Voronoi(centres), Box.unit(2))
    nearest = np.linalg.norm(x[:, None] - centres, axis=2).argmin(axis=1)
    assert sum(map(area, pieces(polygons))) == pytest.approx(1)
    for ring, i in zip(pieces(polygons), cell, strict=True):
        assert list(Path(ring).contains_points(x)) == list(nearest == i)


def test_cells_that_can_only_be_located_are_outlined_to_a_pixel():
    polygons, cell, walls = outlines(Disc(), Box.unit(2))
    areas = np.bincount(cell, list(map(area, pieces(polygons))))
    assert areas == pytest.approx([1 - np.pi / 4, np.pi / 4], abs=2 / 256)
    assert np.nanmax(abs(np.hypot(*walls.T) - 1)) < 1 / 256


def test_a_stored_histogram_is_that_of_replication_zero():
    scheme = {"name": "kspacing", "k": 20}
    (row,) = sketch_table([case("uniform", scheme, 200)]).to_pylist()
    shapes = Sketch.from_row(row)
    estimate = partcons.fit(scheme, partcons.sample("uniform", 200, seed=3))
    bars = np.array(pieces(shapes.polygons))
    assert bars[:, 2, 1] == pytest.approx(estimate.pdf(bars[:, :2, 0].mean(axis=1)))
    assert sum(map(area, bars)) == pytest.approx(1)
    assert pieces(shapes.truth)[0][:, 1] == pytest.approx(1)


@pytest.mark.parametrize("scheme", [{"name": "grid", "bins": 5}, "kspacing"])
def test_direct_draws_are_sketched(scheme):
    (row,) = sketch_table([case("uniform", scheme, 10**4, "direct")]).to_pylist()
    assert sum(map(area, pieces(Sketch.from_row(row).polygons))) == pytest.approx(1)


def test_more_cells_than_pixels_are_sampled():
    estimate = partcons.fit({"name": "kspacing", "k": 2}, partcons.sample("norm", 10_000))
    bars = np.array(pieces(sketch(estimate, None).polygons))
    assert len(bars) < estimate.cells
    assert bars[:, 2, 1] == pytest.approx(estimate.pdf(bars[:, :2, 0].mean(axis=1)))


def test_votes_and_the_bayes_boundary_are_where_they_belong():
    estimate = partcons.fit({"name": "grid", "bins": 4}, *partcons.sample(DIAGONAL, 400))
    shapes = sketch(estimate, build("distribution", DIAGONAL))
    centres = np.array(pieces(shapes.polygons))[:, :4].mean(axis=1)
    assert list(shapes.values) == list(estimate.predict(centres))
    (boundary,) = pieces(shapes.truth)
    assert abs(boundary[:, 0] - boundary[:, 1]).max() < 0.01
    assert np.ptp(boundary[:, 0]) > 0.98


def test_a_few_small_cases_cover_the_schemes():
    schemes = [{"name": "kspacing", "k": k, "label": k} for k in ("sqrt(n)", "n/10")]
    laws = [{"name": "norm", "loc": i} for i in range(6)]
    sizes = [10, 30, 100, 300, 1000, 10**9]
    cases = [case(law, scheme, n) for law in laws for scheme in schemes for n in sizes]
    rows = sketch_table([*cases, case("twonorm", "gessaman", 100)]).to_pandas()
    assert len(rows) == 16
    assert (rows["scheme"].nunique(), rows["distribution"].nunique()) == (2, 4)
    assert (rows["n"].min(), rows["n"].max()) == (10, 1000)


def test_plot_draws_on_the_given_axes_with_the_users_names():
    x, y = partcons.sample(DIAGONAL, 100)
    frame = pd.DataFrame(x, columns=["$a_$", "b"])
    estimate = partcons.fit({"name": "grid", "bins": 3}, frame, np.array(["_no", "yes"])[y])
    ax = Figure().subplots()
    assert estimate.plot(ax=ax) is ax
    ax.figure.draw_without_rendering()
    assert ax.get_xlabel() == "$a_$"
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["_no", "yes"]
    assert len(ax.collections[0].get_paths()) == 2


def test_plot_refuses_what_it_cannot_draw():
    x = np.random.default_rng(0).random((50, 3))
    with pytest.raises(InputError, match="d = 1 or 2, not d = 3"):
        partcons.fit({"name": "grid", "bins": 2}, x).plot()
    with pytest.raises(InputError, match="unlabelled distribution with d = 1"):
        partcons.fit("kspacing", x[:, 0]).plot(DIAGONAL)

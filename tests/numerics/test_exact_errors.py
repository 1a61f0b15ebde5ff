"""Errors of single estimates against reference values and slow oracles."""

import json
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pytest
from scipy import integrate, stats

import partcons
from partcons.evaluation import Evaluation
from partcons.integration.sampled import Sampled
from partcons.registry import build
from tests.oracles import l1_by_refinement

ORACLES = json.loads((Path(__file__).parents[1] / "data" / "oracles.json").read_text())
BENCHMARKS = [{"name": "marron_wand", "number": i} for i in range(1, 16)] + [
    {"name": "berlinet_devroye", "number": i} for i in range(1, 29)
]
SPIKE = {
    "name": "mixture",
    "weights": [0.999, 0.001],
    "components": ["norm", {"name": "norm", "loc": 0.3, "scale": 1e-7}],
}
AWKWARD = [
    SPIKE,
    {
        "name": "mixture",
        "components": [{"name": "beta", "a": 0.4, "b": 3, "loc": -2}, {"name": "pareto", "b": 0.3}],
    },
    {"name": "dgamma", "a": 0.5},
    {"name": "trapezoid", "c": 0.2, "d": 0.8},
    {"name": "invgauss", "mu": 0.2},
    {"name": "norminvgauss", "a": 1.25, "b": 0.5},
]


@pytest.mark.parametrize("case", ORACLES, ids=lambda case: case["title"])
def test_reference_values(case):
    estimate = partcons.fit(case["scheme"], case["x"], case.get("y"))
    values = partcons.evaluate(estimate, case["distribution"])
    assert {key: values[key] for key in case["expect"]} == pytest.approx(
        case["expect"], abs=case["tolerance"]
    )


@pytest.mark.parametrize("entry", BENCHMARKS + AWKWARD, ids=str)
def test_l1_against_refinement(entry):
    line = build("distribution", entry).marginals[0]
    estimate = partcons.fit({"name": "kspacing", "k": 60}, partcons.sample(entry, 400))
    expected = l1_by_refinement(estimate, line.pdf, line.cdf, line.nodes)
    assert partcons.evaluate(estimate, entry)["l1"] == pytest.approx(expected, abs=1e-9)


def test_a_spike_in_a_plain_pdf_and_cdf_is_found():
    class Hidden(partcons.Univariate):
        def pdf(self, x):
            return 0.9999 * stats.norm.pdf(x) + 0.0001 * stats.norm.pdf(x, 0.3217, 1e-8)

        def cdf(self, x):
            return 0.9999 * stats.norm.cdf(x) + 0.0001 * stats.norm.cdf(x, 0.3217, 1e-8)

    law = Hidden()
    estimate = partcons.fit({"name": "kspacing", "k": 10}, partcons.sample("norm", 200))
    expected = l1_by_refinement(estimate, law.pdf, law.cdf, 0.3217 + np.linspace(-1e-7, 1e-7, 99))
    assert partcons.evaluate(estimate, law)["l1"] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    "scheme",
    [
        {"name": "kspacing", "k": 9},
        {"name": "kspacing", "k": 9, "outer": "open"},
        {"name": "grid", "bins": 7, "range": [-1, 3]},
    ],
    ids=str,
)
def test_other_distances_against_quadrature(scheme):
    x = partcons.sample("norm", 50)
    estimate = partcons.fit(scheme, x)
    lo, hi = estimate.partition.lo[:, 0], estimate.partition.hi[:, 0]
    a, b = (ends[:, 0] for ends in estimate.partition.clipped(estimate.box))
    a, b = a[np.isfinite(b - a)], b[np.isfinite(b - a)]
    t = (np.arange(200_000) + 0.5) / 200_000
    f = stats.norm.pdf(a[:, None] + (b - a)[:, None] * t)
    fn, average = estimate.pdf((a + b) / 2)[:, None], f.mean(axis=1, keepdims=True)

    def integral(values):
        return values.mean(axis=1) @ (b - a)

    outside = 1 - integral(f)
    gaps = np.histogram(x, np.r_[lo[0], np.nextafter(hi, np.inf)])[0] / 50 - np.diff(
        stats.norm.cdf(np.r_[lo[0], hi])
    )
    expected = {
        "l1_normalized": integral(np.abs(fn / integral(fn) - f)) + outside,
        "l1_estimation": integral(np.abs(fn - average)),
        "l1_approximation": integral(np.abs(average - f)) + outside,
        "hellinger": np.sqrt(integral((np.sqrt(f) - np.sqrt(fn)) ** 2) + outside),
        "deviation": np.abs(gaps).sum() + abs(gaps.sum()),
    }
    values = partcons.evaluate(estimate, "norm", list(expected))
    assert {key: values[key] for key in expected} == pytest.approx(expected, abs=1e-8)


def test_hellinger_next_to_a_pole():
    """The first cells are narrower than 1e-30, so their integrals must not be differences."""
    a = 0.05
    estimate = partcons.fit(
        {"name": "kspacing", "k": 10}, partcons.sample({"name": "powerlaw", "a": a}, 2000)
    )
    lo, hi = (ends[:, 0] ** ((a + 1) / 2) for ends in estimate.partition.clipped(estimate.box))
    affinity = np.sqrt(estimate.heights * a) @ (hi - lo) * 2 / (a + 1)
    value = partcons.evaluate(estimate, {"name": "powerlaw", "a": a}, "hellinger")["hellinger"]
    assert value == pytest.approx(np.sqrt(2 - 2 * affinity), abs=1e-9)


@pytest.mark.parametrize(
    "curve", ["0.5 + 0.7*sin(9*x1)", "sqrt(x1)", "floor(3*x1)/3 + 0.1", "abs(x1 - 0.3)"]
)
def test_box_masses_under_a_curve(curve):
    law = build("distribution", {"name": "boundary", "d": 2, "curve": curve, "noise": 0.2})
    lo, hi = np.sort(np.random.default_rng(0).uniform(-0.1, 1.1, (2, 12, 2)), axis=0)
    t = (np.arange(600_000) + 0.5) / 600_000
    for (a, c), (b, e), masses in zip(
        lo.clip(0, 1), hi.clip(0, 1), law.box_masses(lo, hi), strict=True
    ):
        pieces = np.unique(np.clip([a, 1 / 3, 2 / 3, b], a, b))
        above = sum(
            (q - p) * np.mean(e - law.curve((p + (q - p) * t)[:, None], 2).clip(c, e))
            for p, q in pairwise(pieces)
        )
        assert masses[1] == pytest.approx(0.8 * above + 0.2 * ((b - a) * (e - c) - above), abs=1e-9)


def test_box_masses_of_a_posterior():
    marginal = {"name": "product", "components": [{"name": "beta", "a": 2, "b": 3}, "uniform"]}
    entry = {
        "name": "posterior",
        "eta": "(x1 + x2)^2/5 + abs(x1*(x2 - 0.1))/(9*(1 + x2))",
        "marginal": marginal,
    }
    expected, _ = integrate.dblquad(
        lambda v, u: 12 * u * (1 - u) ** 2 * ((u + v) ** 2 / 5 + u * (v - 0.1) / (9 + 9 * v)),
        0.2,
        0.7,
        0.3,
        1,
    )
    masses = build("distribution", entry).box_masses(
        np.array([[0.2, 0.3]]), np.array([[0.7, np.inf]])
    )
    assert masses[0, 1] == pytest.approx(expected, abs=1e-10)


def test_box_masses_of_a_correlated_normal():
    mean, cov = [1, -1], [[2, -0.9], [-0.9, 0.5]]
    law = build("distribution", {"name": "multivariate_normal", "mean": mean, "cov": cov})
    expected, _ = integrate.dblquad(
        lambda v, u: stats.multivariate_normal.pdf([u, v], mean, cov), 1, 2.5, -2, 0
    )
    masses = law.box_masses(
        np.array([[1, -2], [-np.inf, -1]]), np.array([[2.5, 0], [np.inf, np.inf]])
    )
    np.testing.assert_allclose(masses[:, 0], [expected, 0.5], atol=1e-10)


def test_a_sparse_grid_scores_as_a_dense_one():
    """`width` stores only the occupied cubes; the empty ones still count in every part."""
    for entry, extra in [
        ({"name": "posterior", "d": 2, "eta": "x1*x2"}, ["deviation", "local_diameter"]),
        (
            {"name": "beta", "a": 2, "b": 3},
            ["l1_estimation", "l1_approximation", "deviation", "diameter"],
        ),
    ]:
        data = partcons.sample(entry, 30)
        data = data if isinstance(data, tuple) else (data,)
        sparse = partcons.evaluate(
            partcons.fit({"name": "grid", "width": 0.1}, *data), entry, extra
        )
        dense = partcons.evaluate(partcons.fit({"name": "grid", "bins": 10}, *data), entry, extra)
        assert sparse.pop("cells") < dense.pop("cells")
        assert sparse == pytest.approx(dense, abs=1e-9)


def test_a_sparse_grid_with_more_empty_cubes_than_probes():
    entry = {"name": "posterior", "d": 2, "eta": "x1*x2"}
    data = partcons.sample(entry, 300)
    sparse, dense = (
        partcons.evaluate(partcons.fit({"name": "grid", **size}, *data), entry)["estimation_error"]
        for size in ({"width": 1 / 500}, {"bins": 500})
    )
    assert sparse == pytest.approx(dense, abs=0.002)


@pytest.mark.parametrize(
    "entry",
    [
        {"name": "boundary", "curve": "0.5 + 0.25*sin(2*pi*x1)", "noise": 0.1},
        {"name": "boundary", "curve": "0.5 + 0.6*sin(200*x1) + floor(3*x1)/9"},
        {"name": "posterior", "d": 2, "eta": "x1"},
        {"name": "posterior", "eta": "0.5 + sign((x1 - 0.3)*(x2 - 0.6))/4 + x2^2/5"},
    ],
    ids=str,
)
def test_polygons_against_boxes_and_sampling(entry):
    law, data = build("distribution", entry), partcons.sample(entry, 500)
    # Centres on a product grid have boxes for cells.
    u, v = np.sort(np.random.default_rng(0).random((2, 6)))
    grid = partcons.Voronoi([(a, b) for a in u for b in v])
    cuts = [np.r_[0, (t[1:] + t[:-1]) / 2, 1] for t in (u, v)]
    lo, hi = (np.array(list(product(*(c[s] for c in cuts)))) for s in (slice(-1), slice(1, None)))
    rule = partcons.Classifier(partcons.Points(*data, 2).tally(grid), 500)
    np.testing.assert_allclose(Evaluation(rule, law, ()).masses, law.box_masses(lo, hi), atol=1e-8)

    for scheme in ("kmeans", {"name": "tree", "split": "hyperplane"}):
        estimate = partcons.fit(scheme, *data)
        exact, sampled = (
            Evaluation(estimate, law, ()).loss,
            Sampled(estimate, law, ()).excess_risk(),
        )
        assert exact.error < 1e-5
        assert exact.value == pytest.approx(sampled.value, abs=2 * sampled.error)

"""Distributions against their published definitions and Bayes risks."""

import json
import pickle
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import partcons
from partcons.registry import build
from tests.oracles import assert_mean, replicates

TABLE = json.loads((Path(__file__).parents[1] / "data" / "marron_wand.json").read_text())
XOR = "1/2 + sign((x2-1/2)*(x3-1/2))/4 + (x1-1/2)/2"


@pytest.mark.parametrize("row", TABLE["densities"], ids=lambda row: row["name"])
def test_marron_wand_parameters(row):
    x = np.linspace(-3.5, 3.5, 1001)
    parts = [[float(Fraction(v)) for v in part] for part in row["weight_mean_sd"]]
    law = build("distribution", {"name": "marron_wand", "number": row["number"]})
    np.testing.assert_allclose(
        law.pdf(x), sum(w * stats.norm.pdf(x, m, s) for w, m, s in parts), rtol=1e-10
    )


@pytest.mark.parametrize(
    ("number", "draw"),
    [
        (10, lambda u, v, sign: sign * (u**-2 - 1)),
        (14, lambda u, v, sign: sign * np.exp(-2 / u)),
        (15, lambda u, v, sign: u * v),
        (19, lambda u, v, sign: stats.norm.ppf(u) ** 3),
        (25, lambda u, v, sign: sign * (0.1 + stats.beta.ppf(u, 3, 2) ** 3)),
        (27, lambda u, v, sign: u - v + np.resize(np.arange(-9, 10, 2), len(u))),
        (28, lambda u, v, sign: np.where(sign > 0, u * v, 1 - u * v)),
    ],
)
def test_berlinet_devroye_constructions(number, draw):
    u, v, w = np.random.default_rng(number).random((3, 40_000))
    law = build("distribution", {"name": "berlinet_devroye", "number": number})
    assert stats.kstest(draw(u, v, np.sign(w - 0.5)), law.cdf).pvalue > 1e-4


@pytest.mark.parametrize("number", range(1, 29))
def test_quantiles_invert_the_cdf_into_both_tails(number):
    law = build("distribution", {"name": "berlinet_devroye", "number": number})
    p = np.r_[10.0 ** np.arange(-14, -1), np.random.default_rng(0).uniform(0, 0.49, 500)]
    for function, inverse in ((law.cdf, law.ppf), (law.sf, law.isf)):
        x = inverse(p)
        low, high = np.sort(
            [function(x + side * np.abs(np.spacing(x))) for side in (-2, 2)], axis=0
        )
        assert np.all((low - 1e-14 - 1e-11 * p <= p) & (p <= high + 1e-14 + 1e-11 * p))


@pytest.mark.parametrize(
    ("entry", "risk", "digits"),
    [
        ("twonorm", 0.022750, 6),
        ("ringnorm", 0.012397, 6),
        ("ripley", 0.08933, 5),
        ({"name": "posterior", "d": 4, "eta": "x3"}, 0.25, 12),
        ({"name": "posterior", "eta": "(x1 + x2)/2"}, 1 / 3, 7),
        ({"name": "posterior", "eta": XOR}, 0.25, 4),
        ({"name": "boundary", "noise": 0.9}, 0.1, 12),
        ({"name": "classes", "components": ["uniform", {"name": "uniform", "loc": 0.6}]}, 0.2, 12),
        (
            {
                "name": "classes",
                "components": [
                    {"name": "multivariate_normal", "mean": [m, m], "cov": [[1, 0.6], [0.6, 1]]}
                    for m in (0, 2)
                ],
            },
            stats.norm.cdf(-np.sqrt(2 / 1.6)),
            7,
        ),
    ],
    ids=str,
)
def test_bayes_risk(entry, risk, digits):
    assert build("distribution", entry).bayes_risk.value == pytest.approx(
        risk, abs=0.5 * 10**-digits
    )


def test_slow_rate_construction():
    law = build("distribution", "slow_rate")
    assert len(law.lengths) == 2386
    assert all(
        law.lower_bound(n) >= 1 / (16 * np.log2(n + 1)) for n in (1, 2, 3, 100, 40000, 65536)
    )
    # One cell votes for the label that most of the mass has, which differs between replications.
    risks = replicates("slow_rate", {"name": "grid", "bins": 1}, 50, "points", 20, ["risk"])["risk"]
    assert len(set(risks)) == 20
    # On average over the coins, a rule that has seen no point of an interval errs on half of it.
    small = {"name": "slow_rate", "rate": "1/(4*n)", "up_to": 2}
    assert_mean(
        replicates(small, {"name": "grid", "bins": 4}, 2, "direct", 400, ["risk"])["risk"],
        0.75**2 / 2,
    )


def test_a_sample_is_a_prefix_of_a_larger_one():
    for entry in ({"name": "skewnorm", "a": 3}, {"name": "marron_wand", "number": 6}):
        np.testing.assert_array_equal(
            partcons.sample(entry, 1500, seed=2), partcons.sample(entry, 70000, seed=2)[:1500]
        )


def test_a_formula_in_n_gives_a_new_law_and_new_points():
    entry = {"name": "uniform", "scale": "n"}
    small, large = partcons.sample(entry, 100), partcons.sample(entry, 1000)
    assert 90 < small.max() < 100 < large.max()
    assert not np.allclose(small / 100, large[:100] / 1000)


def test_scipy_objects_are_distributions():
    estimate = partcons.fit("kspacing", partcons.sample("norm", 100))
    named = partcons.evaluate(estimate, {"name": "t", "df": 3, "scale": 2})
    assert partcons.evaluate(estimate, stats.t(3, scale=2)) == named
    assert partcons.evaluate(estimate, stats.Normal())["l1"] == pytest.approx(
        partcons.evaluate(estimate, "norm")["l1"]
    )
    steps = stats.rv_histogram(([3, 1], [0, 1, 2]), density=False)
    mixture = {
        "name": "mixture",
        "weights": [0.75, 0.25],
        "components": ["uniform", {"name": "uniform", "loc": 1}],
    }
    assert partcons.evaluate(estimate, steps)["l1"] == pytest.approx(
        partcons.evaluate(estimate, mixture)["l1"]
    )
    law = build("distribution", stats.t(3))
    assert pickle.loads(pickle.dumps(law)).identity == law.identity


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"name": "beta", "a": -1, "b": 2}, "a = -1, b = 2 is not valid"),
        ({"name": "norm", "scale": 0}, "must be positive"),
        ({"name": "vonmises", "kappa": 1}, "vonmises_line"),
        ({"name": "poisson", "mu": 1}, "discrete"),
        ({"name": "mixture", "weights": [0.5, 0.4], "components": ["norm", "expon"]}, "sum to 0.9"),
        ({"name": "mixture", "components": ["norm", "ripley"]}, "has labels"),
        ({"name": "multivariate_normal", "cov": [[1, 2], [2, 1]]}, "positive definite"),
        ({"name": "multivariate_normal", "cov": [[1, 0], [1]]}, "2 rows of 2"),
        ({"name": "posterior", "eta": "1.001*x1*x2*x3"}, r"outside \[0, 1\]"),
        ({"name": "posterior", "eta": "x1", "marginal": "norm"}, r"outside \[0, 1\]"),
        ({"name": "posterior", "d": 1, "eta": "x2"}, "uses x2"),
        ({"name": "boundary", "curve": "sqrt(x1 - 0.5)"}, "undefined"),
        ({"name": "boundary", "curve": "x2"}, "gives x2"),
        ({"name": "slow_rate", "rate": "n/1e9"}, "never rise"),
    ],
    ids=str,
)
def test_bad_parameters_name_the_cause(entry, message):
    with pytest.raises(partcons.InputError, match=message):
        build("distribution", entry)


@pytest.mark.parametrize("number", [9, 14, 23, 25, 26, 28])
def test_large_samples_are_quantiles_of_their_uniform_variates(number):
    law = build("distribution", {"name": "berlinet_devroye", "number": number})
    x, u = (
        law.sample(200_000, np.random.default_rng(1))[:, 0],
        np.random.default_rng(1).random(200_000),
    )
    low, high = (law.cdf(x + side * np.abs(np.spacing(x))) for side in (-2, 2))
    assert np.all((low - 1e-12 <= u) & (u <= high + 1e-12))


@pytest.mark.parametrize("curve", ["0.5 + 0.7*sin(900*x1)", "floor(3*x1)/3", "sqrt(x1)"])
def test_large_samples_are_labelled_by_the_formula(curve):
    law = build("distribution", {"name": "boundary", "curve": curve})
    x, y = partcons.sample(law, 200_000)
    np.testing.assert_array_equal(y, x[:, 1] > law.curve(x, 2))


def test_a_redefined_part_is_not_mistaken_for_the_old_one():
    def mixture(end):
        class Block(partcons.Univariate):
            ends = (0, end)

            def pdf(self, x):
                return ((x >= 0) & (x <= end)) / end

            def cdf(self, x):
                return np.clip(x / end, 0, 1)

        return {"name": "mixture", "components": [Block(), "uniform"]}

    assert partcons.sample(mixture(2), 100).max() < 2 < partcons.sample(mixture(9), 100).max()


def product(*components):
    return {"name": "product", "components": list(components)}


@pytest.mark.parametrize(
    ("entry", "risk"),
    [
        (
            {
                "name": "classes",
                "priors": [0.99, 0.01],
                "components": [
                    product("uniform", "uniform"),
                    product({"name": "uniform", "loc": 0.264, "scale": 0.006}, "uniform"),
                ],
            },
            0.99 * 0.006,
        ),
        # The densities cross where (1 − x)^0.05 = 1/2, and both have a pole at 1.
        (
            {
                "name": "classes",
                "components": [
                    product({"name": "beta", "a": 1, "b": b}, "uniform") for b in (0.1, 0.05)
                ],
            },
            0.375,
        ),
        (
            {"name": "posterior", "eta": "0.4*exp(-((x1 - 0.304)/0.0005)^2) + 0*x2"},
            0.4 * 0.0005 * np.sqrt(np.pi),
        ),
        ({"name": "posterior", "d": 3, "eta": "0.5 + 0.4*sign((x1 - 0.3)*(x3 - 0.77))"}, 0.1),
    ],
)
def test_planar_bayes_risk_with_narrow_features_jumps_and_poles(entry, risk):
    value, error = build("distribution", entry).bayes_risk
    assert abs(value - risk) <= min(error, 1e-7)


@pytest.mark.parametrize(
    "entry",
    [
        {"name": "mixture", "components": ["wald", "expon"]},
        {"name": "invgauss", "mu": 0.001},
        {"name": "vonmises_line", "kappa": 2, "loc": 3, "scale": 2},
    ],
    ids=str,
)
def test_both_modes_agree_where_scipy_misbehaves(entry):
    direct, points = (
        replicates(entry, "kspacing", 2000, mode, 60, ["l1"])["l1"] for mode in ("direct", "points")
    )
    assert stats.ks_2samp(direct, points).pvalue > 1e-4


def test_frozen_laws_that_differ_only_far_out_are_told_apart():
    near, far = (
        stats.rv_histogram(([9, 0, 1], [0, 1, m, m + 1]), density=False) for m in (200, 500)
    )
    assert partcons.sample(near, 500).max() < 201 < 500 < partcons.sample(far, 500).max()


def test_d_in_a_component_is_the_dimension_of_the_product():
    entry = {"name": "product", "d": 25, "component": {"name": "uniform", "scale": "1/sqrt(d)"}}
    assert 0.199 < partcons.sample(entry, 1000).max() < 0.2

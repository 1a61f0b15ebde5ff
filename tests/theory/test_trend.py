import numpy as np
import pytest

from partcons.theory.trend import Curve, fit_slope

N = np.geomspace(1e2, 1e10, 17)


def curve(mean, relative_se=0.005, n=N):
    return Curve(n, mean, relative_se * mean)


@pytest.mark.parametrize(
    ("mean", "observed"),
    [
        (N ** (-1 / 3), "converges"),
        (N**-0.02, "converges"),
        (np.where(N < 1e7, 1 / N, 0), "converges"),
        (0.3 + 0 * N, "stalls"),
        (0.3 + N**-0.5, "stalls"),
        (1e-4 + N**-0.5, "unclear"),  # a floor coming into sight
        (np.log(N) ** -0.2, "unclear"),
    ],
)
def test_trends(mean, observed):
    assert curve(mean).observed == observed


def test_noise_hides_both_trends():
    assert curve(N**-0.02, relative_se=0.1).observed == "unclear"
    assert curve(0.3 + 0 * N, relative_se=0.1).observed == "unclear"


def test_a_sawtooth_that_ends_low_is_not_convergence():
    assert curve(np.resize([0.1, 0.3], len(N))).observed == "unclear"


@pytest.mark.parametrize("n", [[], [10], [10, 1e4], [1, 10, 1e4, 1e6], [1e4, 1e5, 1e6]])
def test_too_few_sizes_show_nothing(n):
    n = np.array(n, dtype=float)
    assert curve(1 / n, n=n).shortfall
    assert curve(1 / n, n=n).observed == "unclear"


def test_a_rounded_square_root_counts_as_the_square_root():
    assert curve(1 / (n := np.array([316.0, 1e4, 1e5])), n=n).observed == "converges"


def test_one_replication_shows_nothing():
    assert Curve.of(N, 1 / N).observed == "unclear"


def test_undefined_values_are_left_out():
    made = Curve.of([10, 10, 10, 20], [1, 3, np.nan, np.nan])
    assert (made.n.tolist(), made.mean.tolist(), made.se.tolist()) == ([10], [2], [1])


def test_slope_of_a_power_law():
    fit = fit_slope(N[::-1], 3 * N[::-1] ** -0.25, 0 * N)
    assert fit == pytest.approx((-0.25, -0.25, -0.25, np.log(3), 1e5), rel=1e-4)


def test_no_slope_through_zero_or_two_points():
    assert fit_slope([10, 100, 1000], [1, 0.1, 0], [0, 0, 0]) is None
    assert fit_slope([10, 100], [1, 0.1], [0, 0]) is None


@pytest.mark.parametrize("stated_se", [0.05, 0.0], ids=["Monte Carlo error", "lack of fit"])
def test_the_interval_covers_the_slope(stated_se):
    rng, trials = np.random.default_rng(0), 500
    means = N**-0.5 * np.exp(0.05 * rng.normal(size=(trials, len(N))))
    fits = [fit_slope(N, mean, stated_se * mean) for mean in means]
    coverage = np.mean([fit.low < -0.5 < fit.high for fit in fits])
    assert coverage > 0.95 - 4 * np.sqrt(0.95 * 0.05 / trials)
    assert np.median([fit.high - fit.low for fit in fits]) < 0.05


def test_one_sudden_drop_is_no_steady_fall():
    mean = np.array([0.16, 0.16, 0.16, 0.16, 0.025, 0.025, 0.025])
    assert curve(mean, n=np.geomspace(1e2, 1e5, 7)).observed == "unclear"

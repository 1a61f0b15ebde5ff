from itertools import combinations_with_replacement
from math import comb

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.stats import kstest

from experiments import __main__ as everything
from experiments import box_counting, growth, posteriors, supremum
from experiments.ledger import Ledger
from partcons.spec import read_spec


def brute_supremum(u, m):
    places = np.sort(np.r_[u - 1e-13, u])
    edges = (np.r_[0, cuts, 1] for cuts in combinations_with_replacement(places, m - 1))
    gaps = (np.searchsorted(np.sort(u), e, "right") / len(u) - e for e in edges)
    return max(np.abs(np.diff(gap)).sum() for gap in gaps)


@pytest.mark.parametrize("m", [1, 2, 3, 4, 5])
@pytest.mark.parametrize("n", [1, 3, 6])
def test_the_supremum_matches_brute_force(n, m):
    u = np.random.default_rng([n, m]).random(n)
    assert supremum.supremum(u, m) == pytest.approx(brute_supremum(u, m), abs=1e-11)


def test_two_intervals_give_twice_the_kolmogorov_distance():
    u = np.random.default_rng(0).random(500)
    assert supremum.supremum(u, 2) == pytest.approx(2 * kstest(u, "uniform").statistic)


@pytest.mark.parametrize("m", [1, 2, 3, 5])
@pytest.mark.parametrize("n", [1, 4, 7])
def test_growth_of_intervals(n, m):
    found = growth.distinct(growth.intervals(np.random.default_rng(0).random((n, 1)), m))
    assert found == sum(comb(n - 1, j) for j in range(m))
    assert found <= comb(n + m, n)


def test_lines_split_points_as_linear_programming_says():
    x = np.random.default_rng(0).random((6, 2))
    signs = [np.array([1, *(1 - 2 * (code >> np.arange(5) & 1))]) for code in range(32)]
    separable = sum(
        linprog(
            np.zeros(3), s[:, None] * np.c_[x, np.ones(6)], -np.ones(6), bounds=(None, None)
        ).success
        for s in signs
    )
    assert growth.distinct(growth.half_planes(x)) == separable == 1 + 5 + 10


def test_squares_met_by_a_straight_line():
    # It crosses 7 vertical and 4 horizontal lines of the grid, never at a corner.
    assert box_counting.squares_met(0.03 + box_counting.X / 2, 8) == 1 + 7 + 4


def test_a_script_reports_a_broken_bound(monkeypatch):
    bound = posteriors._bound
    monkeypatch.setattr(posteriors, "_bound", lambda *args: bound(*args) / 2)
    posteriors.run(ledger := Ledger(0))
    assert ledger.verdicts[-1].verdict == "contradicted"


def test_a_script_runs_again_only_if_something_changed(tmp_path, monkeypatch):
    first = everything.run_script("box_counting", tmp_path, seed=1)
    assert first.verdicts.verdict.tolist() == ["supported", "not covered"]
    monkeypatch.setattr(box_counting, "run", lambda ledger: 1 / 0)
    assert everything.run_script("box_counting", tmp_path, seed=1).verdicts.equals(first.verdicts)
    with pytest.raises(ZeroDivisionError):
        everything.run_script("box_counting", tmp_path, seed=2)


@pytest.mark.parametrize("path", sorted(everything.CONFIGS.glob("*.yaml")), ids=lambda p: p.stem)
def test_every_config_is_valid_and_skips_nothing(path):
    assert not read_spec(path).notices

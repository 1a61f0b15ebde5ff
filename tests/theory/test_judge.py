"""Which claims cover a pair, on made-up tables."""

import numpy as np
import pytest

from partcons import Complexity, Count, Scheme
from partcons.registry import build
from partcons.schemes.kspacing import KSpacing
from partcons.theory.claims import CLAIMS
from partcons.theory.judge import judge

N = np.repeat(np.geomspace(1e2, 1e10, 17).round(), 2)
FALLING, LEVEL = N**-0.25, np.full(len(N), 0.2)
P = {"name": "posterior", "d": 2, "eta": "x1"}
LINE = P | {"d": 1}
JUMP = {"name": "boundary", "d": 2, "curve": "x1", "noise": 0.1}


def verdicts(distribution, scheme, error=FALLING, **columns):
    rows = {"n": N, "cells": N**0.5, "eval_error": 0 * N, "l1": error, "excess_risk": error}
    parts = ("diameter", "local_diameter", "estimation_error", "approximation_error")
    rows |= dict.fromkeys(parts, FALLING / 2) | columns
    found = judge(build("distribution", distribution), build("scheme", scheme), rows)
    assert {verdict.claim for verdict in found} <= set(CLAIMS)
    return {verdict.claim: verdict for verdict in found}


class Undeclared(Scheme):
    k: Count = Count("sqrt(n)")

    def partition(self, data, rng):
        raise AssertionError("judging fits nothing")


class Declared(Undeclared):
    def complexity(self, d):
        return Complexity("k", "k*log(n)")


class Derived(KSpacing):
    pass


@pytest.mark.parametrize(
    ("distribution", "scheme", "claim", "conditions"),
    [
        ("norm", {"name": "kspacing", "k": "log(log(n))"}, "ln-theorem-4", "hold"),
        ("norm", {"name": "kspacing", "k": "min(50, sqrt(n))"}, "ln-theorem-4", "fail"),
        ("norm", {"name": "kspacing", "k": "n/10"}, "ln-theorem-1", "fail"),
        ("norm", {"name": "kspacing", "k": "sqrt(n)*(2 + sin(n))"}, "ln-theorem-4", "unknown"),
        ("norm", {"name": "grid", "bins": "sqrt(n)", "range": [-9, 9]}, "ln-theorem-1", "fail"),
        ("uniform", {"name": "grid", "range": [0, 0.9]}, "ln-theorem-1", "fail"),
        ("uniform", {"name": "grid", "range": [-1, 2]}, "ln-theorem-1", "hold"),
        ("uniform", {"name": "grid", "width": "1/sqrt(n)"}, "ln-theorem-1", "hold"),
        ("uniform", {"name": "grid", "width": "1/n"}, "ln-theorem-1", "fail"),
        ("norm", {"name": "grid", "width": "1/sqrt(n)"}, "ln-theorem-1", "unknown"),
        ("uniform", {"name": "kmeans", "k": "n^(1/3)"}, "ln-theorem-7", "hold"),
        ("uniform", {"name": "kmeans", "k": "sqrt(n)"}, "ln-theorem-7", "fail"),
        ("norm", {"name": "kmeans", "k": "n^(1/3)"}, "ln-theorem-7", "fail"),
        (P, {"name": "kmeans", "k": "n^(1/3)"}, "ln-theorem-6", "unknown"),
        (P, {"name": "tree", "min_leaf": "log(n)^2"}, "ln-theorem-3", "hold"),
        (P, {"name": "tree", "min_leaf": "5*log(n)"}, "ln-theorem-3", "fail"),
        (P, {"name": "tree", "min_leaf": "5*log(n)"}, "ln-theorem-2", "unknown"),
        (P, {"name": "gessaman", "k": "log(n)"}, "ln-theorem-5", "hold"),
        (P | {"eta": "x1/n"}, "gessaman", "ln-theorem-5", "fail"),
        (P, {"name": "grid", "bins": "n^(1/3)"}, "scott-theorem-2", "hold"),
        (P, {"name": "grid", "bins": "sqrt(n)"}, "scott-theorem-2", "fail"),
        (JUMP | {"curve": "1/2 + sin(9*x1)/4"}, "grid", "scott-theorem-5", "hold"),
        (JUMP | {"curve": "1/2 + sin(1/x1)/4"}, "grid", "scott-theorem-5", "unknown"),
        (LINE, {"name": "polynomial", "degree": "n/log(n)^2"}, "scott-theorem-3", "hold"),
        (LINE, {"name": "polynomial", "degree": "n/2"}, "scott-theorem-3", "fail"),
        (LINE, {"name": "polynomial", "tolerance": "1/log(n)"}, "scott-exercise-2", "hold"),
        (LINE, {"name": "polynomial", "tolerance": 0.1}, "scott-exercise-2", "fail"),
        ("norm", Undeclared(), "ln-theorem-1", "unknown"),
        ("norm", Declared(), "ln-theorem-1", "hold"),
        ("norm", Declared(k=9), "ln-theorem-1", "fail"),
        ("norm", Declared(k="n"), "ln-theorem-1", "unknown"),  # its bounds are not sharp
    ],
)
def test_conditions(distribution, scheme, claim, conditions):
    verdict = verdicts(distribution, scheme)[claim]
    assert verdict.conditions == conditions
    outcomes = {"hold": "supported", "fail": "not covered", "unknown": "unclear"}
    assert (verdict.observed, verdict.verdict) == ("converges", outcomes[conditions])


def test_condition_c_is_measured_where_it_is_not_proved():
    gini = {"name": "tree", "split": "gini"}
    assert verdicts(P, gini)["ln-theorem-3"].conditions == "hold"
    assert verdicts(P, gini, local_diameter=LEVEL)["ln-theorem-3"].conditions == "fail"
    assert verdicts(P, gini, local_diameter=N * np.nan)["ln-theorem-3"].conditions == "unknown"


def test_a_subclass_gets_the_general_theorem_only():
    assert list(verdicts("norm", Derived())) == ["ln-theorem-1"]


def test_expect_changes_nothing_but_itself():
    verdict = verdicts("norm", KSpacing(expect="stalls"))["ln-theorem-4"]
    assert (verdict.observed, verdict.verdict, verdict.unmet) == ("converges", "supported", True)


@pytest.mark.parametrize(
    ("columns", "outcome"),
    [
        ({}, "contradicted"),
        ({"cells": 0 * N + 32}, "unclear"),
        ({"cells": N / 3}, "unclear"),
        ({"approximation_error": LEVEL}, "unclear"),
    ],
)
def test_a_stall_contradicts_only_if_nothing_explains_it(columns, outcome):
    verdict = verdicts(P, "gessaman", LEVEL, **columns)["ln-theorem-5"]
    assert (verdict.conditions, verdict.observed, verdict.verdict) == ("hold", "stalls", outcome)


def test_sizes_beyond_the_resolution_are_left_out():
    floor = np.where(N > 1e6, 0.03, 0)
    verdict = verdicts("norm", "kspacing", np.maximum(FALLING, floor), eval_error=floor)
    assert verdict["ln-theorem-4"].verdict == "supported"
    assert "8 sizes from n = 3.16e6, where resolution ran out" in verdict["ln-theorem-4"].reason


@pytest.mark.parametrize(
    ("slope", "outcome"), [(-0.5, "supported"), (-0.25, "supported"), (-0.1, "unclear")]
)
def test_a_rate_is_checked_from_one_side(slope, outcome):
    verdict = verdicts(JUMP, "grid", N**slope)["scott-theorem-5"]
    assert verdict.verdict == outcome
    assert (verdict.predicted, verdict.measured) == pytest.approx((-0.25, slope))


def test_a_vacuous_bound_supports_nothing():
    verdict = verdicts(LINE, {"name": "grid", "bins": "n"}, cells=N)["scott-bound-1"]
    assert verdict.verdict == "unclear"
    assert "vacuous" in verdict.reason


def test_a_rule_that_beats_devroyes_bound_is_contradicted():
    law = build("distribution", {"name": "slow_rate", "rate": "1/(16*log2(n + 1))", "up_to": 64})
    n = np.repeat([4, 16, 64], 30)
    rows = {"n": n, "cells": n, "eval_error": 0 * n, "excess_risk": 0.01 / n}
    assert judge(law, KSpacing(), rows)[-1].verdict == "contradicted"


@pytest.mark.parametrize("distribution", ["uniform", LINE, {"name": "slow_rate"}])
@pytest.mark.parametrize("scheme", ["kspacing", "grid", "tree", "kmeans"])
def test_a_pair_with_no_successful_run_still_has_its_expectation_checked(distribution, scheme):
    rows = dict.fromkeys(["n", "cells", "eval_error", "l1", "excess_risk"], np.empty(0))
    scheme = build("scheme", {"name": scheme, "expect": "converges"})
    found = judge(build("distribution", distribution), scheme, rows)
    assert any(verdict.unmet for verdict in found)
    assert {verdict.verdict for verdict in found} <= {"unclear", "not covered"}

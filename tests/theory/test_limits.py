from math import e, inf

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from partcons.formula import parse
from partcons.schemes.kspacing import KSpacing
from partcons.theory import limits
from partcons.theory.orders import leading_limit
from partcons.theory.symbolic import symbolic_limit


def both(k):
    return tuple(limits.limit(formula, KSpacing(k=k), 2) for formula in ("k", "k/n"))


@pytest.mark.parametrize(
    ("k", "expected"),
    [
        ("sqrt(n)", (inf, 0)),
        ("n^(1/(d + 2))", (inf, 0)),
        ("log(log(n))", (inf, 0)),
        ("n/log2(n)", (inf, 0)),
        ("n/10", (inf, 0.1)),
        ("n^.7*n^.2*n^.1", (inf, 1)),
        ("n - sqrt(n)", (inf, 1)),
        ("n^1.0000001", (inf, inf)),
        ("max(2, sqrt(n))", (inf, 0)),
        ("min(100, sqrt(n))", (100, 0)),
        ("2.5", (3, 0)),
        ("5 + 1/n", (5, 0)),
        ("1000/n", (1, 0)),  # a count is at least 1
        ("1e9 - n", (1, 0)),
    ],
)
def test_usual_schedules_need_no_sympy(k, expected, monkeypatch):
    monkeypatch.delattr(limits, "_ask_sympy")
    assert both(k) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("k", "expected"),
    [
        ("exp(sqrt(log(n)))", (inf, 0)),
        ("2^floor(log2(n)/2)", (inf, 0)),
        ("(1 + 1/n)^n", (3, 0)),
        ("sqrt(n + 1) - sqrt(n)", (1, 0)),
        ("sqrt(n)*(1 + sin(n))", (None, None)),
    ],
)
def test_other_schedules(k, expected):
    assert both(k) == expected


@pytest.mark.parametrize(
    "text",
    ["n*(sqrt(n) - floor(sqrt(n)))", "n*(ceil(sqrt(n)) - floor(sqrt(n)))", "(-1)^n", "unknown*n"],
)
def test_what_has_no_limit_is_not_given_one(text):
    assert leading_limit(parse(text)) is None
    assert symbolic_limit(parse(text)) is None


def test_a_limit_that_never_returns_is_unknown(monkeypatch):
    monkeypatch.setattr(limits, "PATIENCE", 0.5)
    monkeypatch.setattr(limits, "_idle", [])
    assert limits.limit("k", KSpacing(k="2 + 0.9^(9^9)"), 1) is None
    monkeypatch.undo()
    assert limits.limit("k", KSpacing(k="exp(log(n)^(1/3))"), 1) == inf


POSITIVE = st.recursive(
    st.sampled_from(["n", "log(n)", "3", "0.7", "log(log(n))"]),
    lambda part: st.builds(
        str.format,
        st.sampled_from(
            ["({}+{})", "({}*{})", "({}/{})", "max({},{})", "min({},{})", "({})^0.3", "log(1+{})"]
        ),
        part,
        part,
    ),
    max_leaves=4,
)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(POSITIVE, POSITIVE)
def test_leading_terms_agree_with_sympy(a, b):
    tree = parse(f"{a}/{b}")
    quick, slow = leading_limit(tree), symbolic_limit(tree)
    assert None in (quick, slow) or quick == pytest.approx(slow)


@pytest.mark.parametrize(
    ("k", "share"),
    [
        ("2^ceil(log2(n^(2/3)))", 0),
        ("n^(1 - log(log(n))/log(n))", 0),
        ("n^(1 - 1/log(n))", pytest.approx(1 / e)),
        ("n^2/2^ceil(log2(10*n))", None),  # it moves between 1/20 and 1/10 for ever
    ],
)
def test_n_in_an_exponent(k, share):
    assert limits.limit("k/n", KSpacing(k=k), 1) == share


def test_an_answer_that_the_values_do_not_bear_out_is_dropped(monkeypatch):
    monkeypatch.setattr(sympy, "limit", lambda *_: sympy.oo)
    assert symbolic_limit(parse("n/(n + 1)")) is None
    assert symbolic_limit(parse("log(log(n))")) == inf

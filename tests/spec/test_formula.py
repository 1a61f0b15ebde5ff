import math
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from partcons.errors import InputError
from partcons.formula import MAX_DEPTH, MAX_LENGTH
from partcons.parameters import Count, Function, Quantity


@pytest.mark.parametrize(
    ("text", "n", "count"),
    [
        ("floor(n^(2/3))", 1000, 100),
        ("floor(n**(2/3))", 10**12, 10**8),
        ("ceil(n^(1/5))", 3125, 5),
        ("n/2", 5, 3),
        ("n/2", 10**14 - 1, 5 * 10**13),
        ("floor(log(n)/log(10))", 1000, 3),
        ("floor(log2(n))", 2**40, 40),
        ("5 + ceil(n^(1/3) - 10) + ceil(10 - n^(1/3))", 1000, 5),
        ("5 + ceil(exp(-n))", 1000, 6),
        ("max(2, min(n, 7, 9))", 100, 7),
        ("log(n)", 1, 1),
        ("2^3^2", 1, 512),
        ("10 + -2^2", 1, 6),
        ("SQRT(N) × 2 − d", 100, 18),
    ],
)
def test_counts_are_exact(text, n, count):
    assert Count(text)(n, 2) == count


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(2, 10**4), st.integers(2, 5), st.integers(-1, 1))
def test_roots_agree_with_integer_arithmetic(root, power, offset):
    n = root**power + offset
    assert Count(f"floor(n^(1/{power}))")(n, 1) == root - (offset < 0)
    assert Count(f"ceil(n^(1/{power}))")(n, 1) == root + (offset > 0)


@pytest.mark.parametrize(
    "spellings",
    [(1e6, "10^6", "1_000_000", np.int64(10**6)), (0.5, "1/2"), ("n^(2/3)", "N ** (2 / 3.0)")],
)
def test_spellings_are_one_formula(spellings):
    assert len({Quantity(spelling).canonical for spelling in spellings}) == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("9^9^9^9", "too large"),
        ("1/0", "undefined"),
        ("1,000", "comma"),
        ("10 000", "split"),
        ("2n", r"every \*"),
        ("max(2", "brackets"),
        ("ln(n)", "Write log"),
        ("log10(n)", r"log\(10\)"),
        ("sqr(n)", "Did you mean 'sqrt'"),
        ("log(n, 2)", "one value"),
        ("m/2", "'m' is unknown"),
        ("n.real", "may use only"),
        ("__import__('os')", "not a function"),
        ("1" + "+1" * MAX_LENGTH, f"limit is {MAX_LENGTH}"),
        ("-" * (MAX_DEPTH + 1) + "n", f"more than {MAX_DEPTH}"),
        (True, "expected a number"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        Quantity(text)


def test_an_undefined_value_names_its_n():
    with pytest.raises(InputError, match="undefined at n = 1"):
        Count("n/log(n)")(1, 1)


def test_functions_act_on_rows_and_survive_pickling():
    eta = pickle.loads(pickle.dumps(Function("max(x1, sin(pi*x2))/d + 1/n").given("n", 4)))
    expected = [0.9 / 2 + 0.25, math.sin(math.pi * 0.4) / 2 + 0.25]
    np.testing.assert_allclose(eta(np.array([[0.9, 0.1], [0.2, 0.4]]), 2), expected)

"""Limits by sympy. Run as a program, it answers one formula a line."""

import ast
import faulthandler
import sys
from typing import Any

import sympy

from partcons.formula import fold, parse
from partcons.theory.orders import Undecided

_N = sympy.Symbol("n", positive=True)


def _limit(expression: Any) -> Any:
    value = sympy.limit(expression, _N, sympy.oo)
    if value.has(sympy.AccumBounds, sympy.Limit) or not value.is_extended_real:
        raise Undecided
    return value


def _floor(x: Any) -> Any:
    if x.is_number:
        return sympy.floor(x)
    value = _limit(x)
    if value.is_infinite:
        # Rounding adds a bounded unknown. An answer that depends on it is no number.
        return x + sympy.Dummy(real=True)
    if not value.is_number or value.is_integer is not False:
        raise Undecided
    return sympy.floor(value)


def _larger(x: Any, y: Any) -> Any:
    difference = _limit(x - y)
    if not (difference.is_extended_positive or difference.is_extended_negative):
        difference = _limit(sympy.sign(x - y))
    return x if difference >= 0 else y


# No sin, cos or sign: sympy's limits of oscillating and jumping sequences are not reliable.
_FUNCTIONS = {
    "sqrt": sympy.sqrt,
    "log": sympy.log,
    "log2": lambda x: sympy.log(x, 2),
    "exp": sympy.exp,
    "abs": lambda x: _larger(x, -x),
    "floor": _floor,
    "ceil": lambda x: -_floor(-x),
    "min": lambda x, y: -_larger(-x, -y),
    "max": _larger,
}


def symbolic_limit(tree: ast.expr) -> float | None:
    """The limit of a formula as n → ∞, or None if sympy does not find it."""
    try:
        value = _limit(fold(tree, sympy.Rational, {"n": _N, "pi": sympy.pi}, _FUNCTIONS))
        if value.is_zero or value.is_infinite:
            return float(value)
        return float(value) if 1e-300 < abs(float(value)) < 1e300 else None
    except Exception:  # sympy gives up with exceptions of every kind
        return None


if __name__ == "__main__":
    for line in sys.stdin:
        # Unlike a signal, this watchdog also ends a computation that is stuck in C.
        faulthandler.dump_traceback_later(float(sys.argv[1]), exit=True)
        print(symbolic_limit(parse(line.strip())), flush=True)
        faulthandler.cancel_dump_traceback_later()

"""Limits by sympy. Run as a program, it answers one formula a line."""

import ast
import faulthandler
import math
import sys
from typing import Any

import mpmath
import sympy

from partcons.formula import Functions, fold, parse
from partcons.theory.orders import Undecided

_N = sympy.Symbol("n", positive=True)


def _limit(expression: Any) -> Any:
    # Sympy gets sums wrong if they hold a power with n in its exponent, but not its exp(…) form.
    expression = sympy.sympify(expression).replace(
        lambda part: part.is_Pow and part.exp.has(_N),
        lambda part: sympy.exp(sympy.expand(sympy.expand_log(part.exp * sympy.log(part.base)))),
    )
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


_NUMERIC: Functions = {
    name: getattr(mpmath, name) for name in ("sqrt", "log", "exp", "floor", "ceil")
} | {
    "log2": lambda x: mpmath.log(x, 2),
    "abs": abs,
    "min": min,
    "max": max,
}


def _borne_out(tree: ast.expr, limit: float) -> bool:
    """Whether the formula's values at two enormous n head for `limit`, as a check on sympy."""
    with mpmath.workdps(1500):
        near, far = (
            fold(tree, mpmath.mpf, {"n": mpmath.mpf(10) ** digits, "pi": +mpmath.pi}, _NUMERIC)
            for digits in (30, 1000)
        )
        if math.isinf(limit):
            return bool(far * limit > 0 and abs(far) > 1.01 * abs(near))
        return bool(abs(far - limit) <= max(0.99 * abs(near - limit), 1e-12 * abs(limit)))


def symbolic_limit(tree: ast.expr) -> float | None:
    """The limit of a formula as n → ∞, or None if sympy does not find it."""
    try:
        value = _limit(fold(tree, sympy.Rational, {"n": _N, "pi": sympy.pi}, _FUNCTIONS))
        plain = value.is_zero or value.is_infinite or 1e-300 < abs(float(value)) < 1e300
        return float(value) if plain and _borne_out(tree, float(value)) else None
    except Exception:  # sympy gives up with exceptions of every kind
        return None


if __name__ == "__main__":
    for line in sys.stdin:
        # Unlike a signal, this watchdog also ends a computation that is stuck in C.
        faulthandler.dump_traceback_later(float(sys.argv[1]), exit=True)
        print(symbolic_limit(parse(line.strip())), flush=True)
        faulthandler.cancel_dump_traceback_later()

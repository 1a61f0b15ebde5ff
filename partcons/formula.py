"""Arithmetic typed in a spec. The text is parsed and checked, and never run as Python."""

import ast
import decimal
import math
import operator
import re
import warnings
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import lru_cache, reduce
from typing import Any

import numpy as np

from partcons.arrays import Floats
from partcons.errors import InputError, suggest

MAX_LENGTH = 1000
MAX_DEPTH = 100
PLAIN_NUMBERS = "Write 1000 or 1e3 for 1,000, and 0.5 for 0,5"

Functions = Mapping[str, Callable[..., Any]]

_OPERATORS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.Pow: "pow",
    ast.USub: "neg",
    ast.UAdd: "pos",
}
_AS_TYPED = str.maketrans({"^": "**", "−": "-", "×": "*", "·": "*", "π": "pi"})

# Sixty digits put 1000^(2/3) within 1e-55 of 100, so that floor, ceil and rounding are exact.
_PRECISE = decimal.Context(prec=60, Emax=300)
_SNAP = decimal.Context(prec=45)
_PI = Decimal("3.14159265358979323846264338327950288419716939937510582097494")
_DECIMAL: Functions = {
    "sqrt": Decimal.sqrt,
    "log": Decimal.ln,
    "log2": lambda x: x.ln() / Decimal(2).ln(),
    "exp": Decimal.exp,
    "sin": lambda x: Decimal(math.sin(x)),
    "cos": lambda x: Decimal(math.cos(x)),
    "abs": abs,
    "sign": lambda x: x.compare(0),
    "floor": lambda x: Decimal(math.floor(_SNAP.plus(x))),
    "ceil": lambda x: Decimal(math.ceil(_SNAP.plus(x))),
    "min": min,
    "max": max,
}
_INSTEAD = {
    "ln": "Write log.",
    "log10": "Write log(…)/log(10).",
    "pow": "Write a^b.",
    "round": "Leave it out: a count is rounded already.",
}
_NUMPY: Functions = {name: getattr(np, name) for name in _DECIMAL} | {
    "min": np.minimum,
    "max": np.maximum,
}


def _sum(a: Decimal, b: Decimal) -> Decimal:
    """a + b, or 0 if only rounding is left, so that ceil(8^(1/3) - 2) is 0."""
    return Decimal(0) if _SNAP.plus(a) == -_SNAP.plus(b) and a.is_finite() else a + b


_CANCELLING: Functions = {**_DECIMAL, "add": _sum, "sub": lambda a, b: _sum(a, -b)}


def fold(
    node: ast.expr,
    number: Callable[[str], Any],
    variables: Mapping[str, Any],
    functions: Functions,
) -> Any:
    """Evaluate a checked syntax tree in any arithmetic: decimal, NumPy or symbolic.

    `number` converts a literal, `variables` includes `pi`, and `min` and `max` take two arguments.
    `functions` may also replace an operator, under its name in the `operator` module.
    """

    def value(node: Any) -> Any:
        if isinstance(node, ast.Constant):
            return number(repr(node.value))
        if isinstance(node, ast.Name):
            return variables[node.id]
        if isinstance(node, ast.Call):
            function, arguments = functions[node.func.id], [value(a) for a in node.args]  # type: ignore[attr-defined]
            return reduce(function, arguments) if len(arguments) > 1 else function(*arguments)
        operands = [node.left, node.right] if isinstance(node, ast.BinOp) else [node.operand]
        name = _OPERATORS[type(node.op)]
        return functions.get(name, getattr(operator, name))(*map(value, operands))

    return value(node)


def _checked(node: ast.expr, depth: int = 0) -> ast.expr:
    """A copy of `node` in canonical form, if it is arithmetic and nothing else."""
    if depth > MAX_DEPTH:
        raise InputError(f"it nests more than {MAX_DEPTH} operations. Simplify it.")
    match node:
        case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
            if abs(value) > 1e300:
                raise InputError("it holds a number above 1e300. Use a smaller one.")
            return ast.Constant(int(value) if value == int(value) and value < 1e18 else value)
        case ast.Name(id=name):
            return ast.Name("x1" if name == "x" else name)
        case ast.UnaryOp(op=op) if type(op) in _OPERATORS:
            return ast.UnaryOp(op, _checked(node.operand, depth + 1))
        case ast.BinOp(op=op) if type(op) in _OPERATORS:
            return ast.BinOp(_checked(node.left, depth + 1), op, _checked(node.right, depth + 1))
        case ast.Call(func=ast.Name(id=name), keywords=[]):
            if name not in _DECIMAL:
                hint = _INSTEAD.get(name) or suggest(name, _DECIMAL)
                raise InputError(f"'{name}' is not a function. {hint}")
            several = name in ("min", "max")
            if not node.args or (len(node.args) > 1) != several:
                raise InputError(
                    f"{name} takes {'two or more values' if several else 'one value'}."
                )
            return ast.Call(ast.Name(name), [_checked(a, depth + 1) for a in node.args], [])
        case ast.Tuple():
            raise InputError(f"it holds a comma. {PLAIN_NUMBERS}; a list goes in [ ].")
    raise InputError(f"it may use only numbers, + - * / ^ and {', '.join(_DECIMAL)}.")


@lru_cache(maxsize=4096)
def variables_in(tree: ast.expr) -> frozenset[str]:
    """The names in a checked tree, other than `pi` and the functions that it calls."""
    called = {id(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return frozenset(name.id for name in names if id(name) not in called) - {"pi"}


@lru_cache(maxsize=4096)
def parse(text: str) -> ast.expr:
    """The checked syntax tree of `text`."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"the formula has {len(text)} characters. The limit is {MAX_LENGTH}.")
    try:
        with warnings.catch_warnings(action="ignore"):
            return _checked(ast.parse(text.lower().translate(_AS_TYPED), mode="eval").body)
    except InputError as error:
        cause = error.message
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        if text.count("(") != text.count(")"):
            cause = "its brackets do not match. Put a formula that holds a comma in quotes."
        elif re.search(r"\d,\d", text):
            cause = f"it holds a comma. {PLAIN_NUMBERS}."
        elif re.fullmatch(r"\d+([ '’]\d+)+", text):
            cause = "its digits are split. Write 10000 or 1e4, and commas between values."
        else:
            cause = "it is not arithmetic. Write every * and bracket, as in 2*log(n)."
    raise InputError(f"cannot read the formula '{text}': {cause}")


@lru_cache(maxsize=4096)
def compact(tree: ast.expr) -> str:
    """A checked tree as text, with no spaces."""
    return ast.unparse(tree).replace(" ** ", "^").replace(" ", "")


@lru_cache(maxsize=4096)
def precise_value(text: str, **variables: int) -> Decimal:
    """The value of a formula to 45 digits."""
    where = ", ".join(f"{v} = {variables[v]}" for v in sorted(variables_in(parse(text))))
    try:
        with decimal.localcontext(_PRECISE):
            values = {name: Decimal(int(value)) for name, value in variables.items()}
            result = fold(parse(text), Decimal, values | {"pi": _PI}, _CANCELLING)
        if result.is_finite():
            return _SNAP.plus(result)
        cause = "undefined"
    except decimal.Overflow:
        cause = "too large (above 1e300)"
    except (ArithmeticError, ValueError):
        cause = "undefined"
    fix = f" at {where}. Change the formula or the sizes." if where else ". Change it."
    raise InputError(f"'{text}' is {cause}{fix}")


def nearest(value: Decimal) -> int:
    """The nearest integer, with halves going away from zero."""
    return int(value.to_integral_value(decimal.ROUND_HALF_UP))


def array_value(tree: ast.expr, variables: Mapping[str, Any], shape: tuple[int, ...]) -> Floats:
    """The value of a tree on arrays, with NaN wherever it is undefined."""
    with np.errstate(all="ignore"):
        return np.broadcast_to(fold(tree, np.float64, {**variables, "pi": np.pi}, _NUMPY), shape)

"""Exact limits of the usual schedules, from their leading terms. It spares a run sympy's import."""

import ast
import math
from dataclasses import dataclass, replace
from fractions import Fraction

from partcons.formula import Functions, fold

_FLAT = (Fraction(0),) * 4


class Undecided(ArithmeticError):
    """The limit needs more than this method knows."""


@dataclass(frozen=True)
class Term:
    """A sequence ~ c·n^p0·(log n)^p1·(log log n)^p2·(log log log n)^p3.

    If `exact`, it is the rational number c for all large n.
    """

    c: Fraction | float
    powers: tuple[Fraction, ...] = _FLAT
    exact: bool = False

    def __post_init__(self) -> None:
        if not self.exact and not 1e-300 < math.fabs(self.c) < 1e300:
            raise Undecided

    def __add__(self, other: "Term") -> "Term":
        if not (self.c and other.c):
            return self if self.c else other
        if self.powers != other.powers:
            return replace(max(self, other, key=lambda term: term.powers), exact=False)
        exact = self.exact and other.exact
        if not exact and math.isclose(self.c, -other.c):
            raise Undecided  # the leading terms cancel
        return Term(self.c + other.c, self.powers, exact)

    def __mul__(self, other: "Term") -> "Term":
        powers = tuple(p + q for p, q in zip(self.powers, other.powers, strict=True))
        return Term(self.c * other.c, powers, self.exact and other.exact)

    def __pow__(self, other: "Term") -> "Term":
        if not other.exact:
            raise Undecided
        return Term(math.pow(self.c, other.c), tuple(p * Fraction(other.c) for p in self.powers))

    def __truediv__(self, other: "Term") -> "Term":
        return self * Term(1 / other.c, tuple(-p for p in other.powers), other.exact)

    def __neg__(self) -> "Term":
        return replace(self, c=-self.c)

    def __pos__(self) -> "Term":
        return self

    def __sub__(self, other: "Term") -> "Term":
        return self + -other

    def __lt__(self, other: "Term") -> bool:
        return (self - other).c < 0

    def log(self) -> "Term":
        if self.c > 0 and self.powers == _FLAT and not math.isclose(self.c, 1):
            return Term(math.log(self.c))
        if self.c <= 0 or not any(self.powers[:-1]):
            raise Undecided
        level = next(i for i, p in enumerate(self.powers) if p)
        return Term(self.powers[level], _scale(level + 1))

    def floor(self) -> "Term":
        if self.powers > _FLAT:
            return self
        if self.powers < _FLAT:
            return _number(-1 if self.c < 0 else 0)
        if not self.exact and math.isclose(self.c, round(self.c)):
            raise Undecided  # it could come from either side
        return _number(math.floor(self.c))


def _scale(level: int) -> tuple[Fraction, ...]:
    return tuple(Fraction(i == level) for i in range(len(_FLAT)))


def _number(value: str | int) -> Term:
    return Term(Fraction(value), exact=True)


_FUNCTIONS: Functions = {
    "sqrt": lambda x: x ** _number("1/2"),
    "log": Term.log,
    "log2": lambda x: x.log() / _number(2).log(),
    "abs": lambda x: replace(x, c=abs(x.c)),
    "floor": Term.floor,
    "ceil": lambda x: -(-x).floor(),
    "min": min,
    "max": max,
}


def leading_limit(tree: ast.expr) -> float | None:
    """The limit of a formula as n → ∞, or None if its leading terms do not settle it."""
    try:
        term = fold(tree, _number, {"n": Term(1, _scale(0)), "pi": Term(math.pi)}, _FUNCTIONS)
        if term.powers == _FLAT:
            return float(term.c)
    except (ArithmeticError, KeyError, ValueError):
        return None
    return math.copysign(math.inf, term.c) if term.powers > _FLAT else 0.0

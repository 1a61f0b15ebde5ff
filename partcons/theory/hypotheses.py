"""Hypotheses on a schedule or a distribution, each proved, disproved or left open."""

import ast
import math
from typing import Any

import numpy as np

from partcons.distributions.base import Distribution
from partcons.formula import variables_in
from partcons.partitions.base import Box
from partcons.theory.evidence import Evidence, Hypothesis


def vanishes(evidence: Evidence, formula: str, shown: str | None = None) -> Hypothesis:
    """That a formula in the scheme's parameters tends to 0."""
    value, shown = evidence.limit(formula), shown or formula
    holds = None if value is None else value == 0
    return Hypothesis(holds, f"{shown} → 0", f"{shown} does not tend to 0")


def diverges(evidence: Evidence, formula: str, shown: str | None = None) -> Hypothesis:
    """That a formula in the scheme's parameters tends to infinity."""
    value, shown = evidence.limit(formula), shown or formula
    holds = None if value is None else value == math.inf
    return Hypothesis(holds, f"{shown} → ∞", f"{shown} stays bounded")


def has_density(law: Distribution) -> Hypothesis:
    return Hypothesis(law.has_density, "X has a density", "X has no density")


def no_atoms(law: Distribution) -> Hypothesis:
    # A law without a density may still have no atoms.
    return Hypothesis(law.has_density or None, "X has no atoms", "X has atoms")


def bounded_support(law: Distribution) -> Hypothesis:
    return Hypothesis(law.bounded_support, "X is bounded", "X is unbounded")


def bounded_density(law: Distribution) -> Hypothesis:
    return Hypothesis(law.bounded_density, "the density is bounded", "the density is unbounded")


def within(law: Distribution, ends: Any) -> Hypothesis:
    """That a grid's `range`, by default the unit cube, holds all the mass."""
    box = Box(*np.broadcast_to(ends or (0.0, 1.0), (law.dim, 2)).T)
    holds: bool | None = True
    if not box.holds(np.array(law.support)).all():
        holds = False if law.bounded_support is False or law.mass_outside(box) > 1e-14 else None
    return Hypothesis(holds, "the cells cover X", "the range misses part of the mass")


def box_counting(law: Any) -> Hypothesis:
    """Scott's (B), for the topological boundary of the Bayes rule.

    On a bounded set, a formula can build a boundary of too high a dimension only by oscillating
    without end, as sin(1/x1) does. Any other is definable in an o-minimal structure, where a
    boundary has box-counting dimension d − 1 at most.
    """
    field = {"boundary": "curve", "posterior": "eta"}.get(law.name)
    tame = field and law.bounded_support and not _may_oscillate(getattr(law, field).tree)
    return Hypothesis(True if tame else None, "the Bayes boundary has dimension d − 1", "")


def _calls(node: ast.AST, *names: str) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func) in names


def _may_oscillate(tree: ast.expr) -> bool:
    waves = (node for node in ast.walk(tree) if _calls(node, "sin", "cos", "floor", "ceil"))
    return any(_may_blow_up(node) for wave in waves for node in ast.walk(wave))


def _may_blow_up(node: Any) -> bool:
    match node:
        case ast.BinOp(op=ast.Div(), right=operand):
            pass
        case ast.BinOp(op=ast.Pow(), left=operand) if not isinstance(node.right, ast.Constant):
            pass
        case ast.Call(args=[operand]) if _calls(node, "log", "log2"):
            pass
        case _:
            return False
    return bool(variables_in(operand) - {"d", "n"})

"""A formula rewritten as a sum of products of functions of one coordinate each."""

import ast
from itertools import product

from partcons.formula import variables_in

Term = dict[str, ast.expr]  # a factor for each variable, and a constant under the key ""
_MAX_TERMS = 256


def separate(tree: ast.expr) -> list[Term] | None:
    """The terms of `tree`, or None if no such form is found."""
    try:
        return _terms(tree)
    except _Entangled:
        return None


class _Entangled(Exception):
    pass


def _terms(node: ast.expr) -> list[Term]:
    variables = variables_in(node) - {"d"}
    if len(variables) <= 1:
        return [{next(iter(variables), ""): node}]
    minus_one: list[Term] = [{"": ast.Constant(-1)}]
    match node:
        case ast.UnaryOp(op=ast.USub()):
            return _times(minus_one, _terms(node.operand))
        case ast.BinOp(op=ast.Add()):
            return _terms(node.left) + _terms(node.right)
        case ast.BinOp(op=ast.Sub()):
            return _terms(node.left) + _times(minus_one, _terms(node.right))
        case ast.BinOp(op=ast.Mult()):
            return _times(_terms(node.left), _terms(node.right))
        case ast.BinOp(op=ast.Div()):
            one = ast.Constant(1)
            inverse = {v: ast.BinOp(one, ast.Div(), f) for v, f in _single(node.right).items()}
            return _times(_terms(node.left), [dict(inverse)])
        case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=int() as power)) if 0 < power <= 8:
            terms = base = _terms(node.left)
            for _ in range(power - 1):
                terms = _times(terms, base)
            return terms
        case ast.Call(func=ast.Name(id="sign" | "abs") as function, args=[argument]):
            return [{v: ast.Call(function, [f], []) for v, f in _single(argument).items()}]
    raise _Entangled


def _single(node: ast.expr) -> Term:
    first, *others = _terms(node)
    if others:
        raise _Entangled
    return first


def _times(left: list[Term], right: list[Term]) -> list[Term]:
    if len(left) * len(right) > _MAX_TERMS:
        raise _Entangled
    return [
        a | b | {v: ast.BinOp(a[v], ast.Mult(), b[v]) for v in a.keys() & b.keys()}
        for a, b in product(left, right)
    ]

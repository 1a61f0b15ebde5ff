"""Roots of many increasing functions at once."""

from collections.abc import Callable

import numpy as np

from partcons.arrays import Floats, Ints, Mask

_SECANT_STEPS = 6  # after these, every other step bisects, which bounds the work at a jump


def solve(
    residual: Callable[[Floats, Ints], Floats],
    ends: tuple[Floats, Floats],
    values: tuple[Floats, Floats],
    close: Callable[[Floats, Floats, Ints], Mask],
) -> Floats:
    """A root in each bracket, by regula falsi with the Anderson–Björck correction.

    `residual(x, i)` evaluates the functions numbered i, and `values` holds it at the two `ends`,
    with opposite signs. A root is accepted once `close(|residual|, bracket width, i)` says so. A
    bracket that shrinks to two neighbouring floats gives the one with the negative residual.
    Each root depends on its own function alone.
    """
    (a, b), (fa, fb) = ends, values
    roots = np.empty(len(a))
    todo = np.arange(len(a))
    step = 0
    with np.errstate(all="ignore"):
        while len(todo):
            x = b - (b - a) * (fb / (fb - fa))
            stuck = ~((x > a) & (x < b) | (x < a) & (x > b))
            if step >= _SECANT_STEPS and step % 2:
                stuck[:] = True
            x[stuck] = a[stuck] + (b[stuck] - a[stuck]) / 2
            fx = residual(x, todo)
            exhausted = (x == a) | (x == b)
            roots[todo] = np.where(exhausted, np.where(fa < 0, a, b), x)
            crossed = (fx < 0) != (fb < 0)
            shrink = 1 - fx / fb
            fa = np.where(crossed, fb, fa * np.where(shrink > 0, shrink, 0.5))
            a = np.where(crossed, b, a)
            more = np.flatnonzero(~(exhausted | close(np.abs(fx), np.abs(x - a), todo)))
            todo, a, fa, b, fb = todo[more], a[more], fa[more], x[more], fx[more]
            step += 1
    return roots

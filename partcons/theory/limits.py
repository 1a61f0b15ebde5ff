"""Limits of formulas in a scheme's parameters, as n → ∞."""

import ast
import atexit
import os
import re
import subprocess
import sys
from functools import cache
from typing import Any

from partcons.errors import InputError
from partcons.formula import parse
from partcons.parameters import Count, Quantity
from partcons.schemes.base import Scheme
from partcons.theory.orders import leading_limit

PATIENCE = 8.0  # seconds that sympy gets for one limit

_idle: "list[subprocess.Popen[str]]" = []


def limit(formula: str, scheme: Scheme, d: int) -> float | None:
    """The limit of a formula in n, d and the scheme's parameters; None unless it is proved."""
    values = {key.lower(): _written(value) for key, value in scheme.parameters.items()}
    text = re.sub(r"\b[a-z_]\w*", lambda name: values.get(name[0]) or name[0], formula.lower())
    return _limit(re.sub(r"\bd\b", str(d), " ".join(text.split())))


def _written(value: Any) -> str | None:
    if isinstance(value, Count):
        return f"max(1, floor({ast.unparse(value.tree)} + 1/2))"
    if isinstance(value, Quantity):
        return f"({ast.unparse(value.tree)})"
    return f"({value:.17g})" if isinstance(value, int | float) else None


@cache
def _limit(text: str) -> float | None:
    try:
        value = leading_limit(parse(text))
    except InputError:
        return None
    return _ask_sympy(text) if value is None else value


def _start_sympy() -> "subprocess.Popen[str]":
    """Sympy in a process of its own, since nothing else can stop a limit that never returns."""
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "partcons.theory.symbolic", str(PATIENCE)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    )
    atexit.register(process.kill)
    return process


def _ask_sympy(text: str) -> float | None:
    # A process is reused only once it has answered, so no interruption leaves a stale answer.
    process = _idle.pop() if _idle and _idle[-1].poll() is None else _start_sympy()
    assert process.stdin is not None
    assert process.stdout is not None
    print(text, file=process.stdin, flush=True)
    answer = process.stdout.readline().strip()
    if not answer:  # it ran out of time and ended itself
        process.communicate()
        return None
    _idle.append(process)
    return None if answer == "None" else float(answer)

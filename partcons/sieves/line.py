"""Polynomial signs on the line, where degree k means at most k changes of label.

A rule is its sign, +1 for class 1 and −1 for class 0, at each of the sorted distinct points.
`votes` is the number of ones less the number of zeros there, so a rule makes (n − votes·signs) / 2
errors.
"""

import numpy as np

from partcons.arrays import Ints
from partcons.errors import InputError

MAX_STEPS = 10**10  # of the dynamic programme, which keeps one bit for each


def check_steps(runs: int, degree: int) -> None:
    """Refuse a programme that would take minutes. None is needed if every run can have its way."""
    if degree < runs - 1 and runs * degree > MAX_STEPS:
        raise InputError(
            f"degree {degree} on about {runs} runs of equal labels needs more than the limit of "
            f"{MAX_STEPS:.0e} steps. Use a smaller degree, or set max_n.",
            ("degree",),
        )


def best_signs(votes: Ints, degree: int) -> Ints:
    """The rule with the fewest errors, in O(degree × runs) time."""
    # Nothing is gained by a change inside a run of points that all lean the same way.
    leaning = np.flatnonzero(votes)
    starts = np.r_[0, leaning[1:][np.diff(votes[leaning] > 0)]]
    runs = np.add.reduceat(votes, starts)
    check_steps(len(runs), degree)
    if degree >= len(runs) - 1:
        signs = np.where(runs > 0, 1, -1)
    else:
        signs = max((_programme(runs, degree, first) for first in (-1, 1)), key=lambda s: runs @ s)
    return np.repeat(signs, np.diff(np.r_[starts, len(votes)]))


def _programme(runs: Ints, degree: int, first: int) -> Ints:
    """The best rule of degree + 1 pieces, which may be empty, whose signs alternate from `first`.

    With D the running sum of the votes, cuts t1 <= t2 <= … score 2·first·(D[t1] − D[t2] + …) plus a
    constant. Each layer holds the best sum so far with its last cut at or before t.
    """
    gain = first * np.r_[0, np.cumsum(runs)]
    best, records = np.zeros_like(gain), []
    for _ in range(degree):
        best += gain
        np.maximum.accumulate(best, out=best)
        records.append(np.packbits(best[1:] > best[:-1]))
        np.negative(gain, out=gain)
    cuts = [len(runs)]
    for record in reversed(records):
        rises = np.unpackbits(record, count=cuts[-1]).tobytes()
        cuts.append(rises.rfind(1) + 1)
    return np.repeat(first * (-1) ** np.arange(degree + 1), np.diff([0, *cuts[::-1]]))


def spoiled(votes: Ints, signs: Ints, degree: int, allowance: int) -> Ints:
    """The worst rule, within `allowance` more errors, that is constant from one end up to a point.

    Beyond that point it keeps `signs`. On a single threshold this shifts it as far as it may go.
    """
    worst, most = signs, 0
    for way in (1, -1):
        v, s = votes[::way], signs[::way]
        # Entry t is for a rule that is constant up to and including point t.
        later = np.r_[np.cumsum((s[1:] != s[:-1])[::-1])[-2::-1], 0, 0][: len(s)]
        for sign in (s[0], -s[0]):
            changes = later + np.r_[s[1:] != sign, False]
            extra = np.cumsum(v * (s - sign)) // 2
            extra[(extra > allowance) | (changes > degree)] = 0
            t = extra.argmax()
            if extra[t] > most:
                worst, most = np.r_[np.full(t + 1, sign), s[t + 1 :]][::way], extra[t]
    return worst

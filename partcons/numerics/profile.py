"""A non-negative function on the line, tabulated so finely that it is monotone between nodes."""

from collections.abc import Callable

import numpy as np

from partcons.arrays import Floats, Ints, Mask, members, sums_by
from partcons.numerics.roots import solve

HUGE = 1e300  # stands in for the value at a pole
_MAX_AREA = 1 / 2048  # of one interval of the table
_NEGLIGIBLE = 1e-13  # an area
_MAX_ROUNDS = 80
_BLOCK = 1 << 14  # intervals worked on at once, so that their temporaries stay in the cache
_KEY_SPAN = 2048  # exceeds the range of the logarithm of a float

Curve = Callable[[Floats], Floats]


class Profile:
    """A function f with its antiderivative F, split into pieces on which f is monotone.

    `nodes` is refined where f turns, and where F grows otherwise than monotone f allows, which
    uncovers spikes that fall between them. `error` is the area that remains unexplained.
    """

    def __init__(self, f: Curve, antiderivative: Curve, nodes: Floats) -> None:
        self._f, self.antiderivative = f, antiderivative
        self.x, self.f, self.F = nodes, self.value(nodes), antiderivative(nodes)
        for _ in range(_MAX_ROUNDS):
            if not self._refine():
                break
        self.error = float(self._unexplained().sum())
        # The largest area between two neighbouring floats.
        floats = np.diff(self.x) / np.spacing(
            np.minimum(np.abs(self.x[:-1]), np.abs(self.x[1:]))
        ).clip(np.diff(self.x) * 1e-20)
        self.grain = float(np.max(np.diff(self.F) / floats))

        rising = self._rising()
        self._first: Ints = np.r_[0, 1 + np.flatnonzero(rising[1:] != rising[:-1]), len(rising)]
        self._sign = np.where(rising[self._first[:-1]], 1.0, -1.0)
        self.turns: Floats = self.x[self._first[1:-1]]
        self._knots = np.r_[-np.inf, self.turns, np.inf]
        self._F_at_knots = np.r_[-np.inf, self.F[self._first[1:-1]], np.inf]
        self._keys = self._key(members(np.diff(self._first))[0], self.f[1:])

    def value(self, x: Floats) -> Floats:
        """f(x), finite even at a pole."""
        with np.errstate(all="ignore"):
            return np.fmin(np.fmax(self._f(x), 0), HUGE)

    def shortfall(
        self, a: Floats, b: Floats, Fa: Floats, Fb: Floats, area: Floats, rtol: float
    ) -> Floats:
        """∫(h − f)+ over each interval (a, b), where h is the constant whose integral is `area`.

        `Fa` and `Fb` hold F at the ends. Each crossing adds an error of at most `rtol`·`area`.
        """
        if len(a) > _BLOCK:
            blocks = zip(
                *(np.array_split(v, len(a) // _BLOCK + 1) for v in (a, b, Fa, Fb, area)),
                strict=True,
            )
            return np.concatenate([self.shortfall(*block, rtol=rtol) for block in blocks])  # type: ignore[misc]
        first = np.searchsorted(self._knots, a, "right") - 1
        cell, place = members(np.searchsorted(self._knots, b) - first)
        piece = first[cell] + place
        lo = np.maximum(a[cell], self._knots[piece])
        hi = np.minimum(b[cell], self._knots[piece + 1])
        area, width = area[cell], (b - a)[cell]
        with np.errstate(over="ignore"):
            x = self._crossing(piece, np.minimum(area / width, HUGE), lo, hi, rtol * area)
        # f lies below h to the left of the crossing if it rises, and to the right if it falls.
        rising = self._sign[piece] > 0
        Flo = np.maximum(Fa[cell], self._F_at_knots[piece])
        Fhi = np.minimum(Fb[cell], self._F_at_knots[piece + 1])
        Fx = np.where(x == lo, Flo, Fhi)
        inner = np.flatnonzero((lo < x) & (x < hi))
        Fx[inner] = self.antiderivative(x[inner])
        length, below = np.where(rising, x - lo, hi - x), np.where(rising, Fx - Flo, Fhi - Fx)
        return sums_by(cell, np.maximum(area * (length / width) - below, 0), len(a))

    def _crossing(self, piece: Ints, h: Floats, lo: Floats, hi: Floats, tol: Floats) -> Floats:
        """Where f passes h within each piece, brought into [lo, hi]."""
        i = np.searchsorted(self._keys, self._key(piece, h))
        i = np.clip(i, self._first[piece], self._first[piece + 1] - 1)
        left, right, f_left, f_right = self.x[i], self.x[i + 1], self.f[i] - h, self.f[i + 1] - h
        sign = self._sign[piece]
        x = np.where(sign * f_left >= 0, left, right)
        s = np.flatnonzero((sign * f_left < 0) & (sign * f_right > 0) & (left < hi) & (right > lo))
        h, reach, tolerance = h[s], (hi - lo)[s], tol[s]
        # Stopping short of the crossing costs at most the residual times the distance to it.
        x[s] = solve(
            lambda t, j: self.value(t) - h[j],
            (left[s], right[s]),
            (f_left[s], f_right[s]),
            lambda residual, width, j: residual * np.minimum(width, reach[j]) <= tolerance[j],
        )
        return np.clip(x, lo, hi)

    def _key(self, piece: Ints, f: Floats) -> Floats:
        """Increases along the table, so that one search finds a height within its piece."""
        return piece * _KEY_SPAN + self._sign[piece] * np.log(np.maximum(f, 1 / HUGE))

    def _rising(self) -> Mask:
        """The direction of f on each interval; a flat one continues the one before."""
        change = np.diff(self.f)
        latest = np.maximum.accumulate(np.where(change != 0, np.arange(len(change)), 0))
        return change[latest] >= 0

    def _unexplained(self) -> Floats:
        """How far each interval's area lies outside what its two ends allow."""
        width, area = np.diff(self.x), np.diff(self.F)
        low, high = np.minimum(self.f[:-1], self.f[1:]), np.maximum(self.f[:-1], self.f[1:])
        with np.errstate(over="ignore"):
            excess = np.maximum(area - high * width, low * width - area)
        decided = (high < HUGE) & (np.nextafter(self.x[:-1], np.inf) < self.x[1:])
        return np.where(decided & (excess > 1e-15), excess, 0)

    def _refine(self) -> bool:
        width, area, rising = np.diff(self.x), np.diff(self.F), self._rising()
        turns = rising[1:] != rising[:-1]
        at_turn = np.r_[turns, False] | np.r_[False, turns]
        with np.errstate(over="ignore"):
            at_turn &= np.minimum(np.abs(np.diff(self.f)) * width, area) > _NEGLIGIBLE
        suspect = self._unexplained() > _NEGLIGIBLE
        if np.count_nonzero(suspect & ~at_turn) > 64:  # noise in F, which halving only multiplies
            suspect = self._unexplained() > self._unexplained().sum() / 64
        middle = self.x[:-1] + width / 2
        halve = (area > _MAX_AREA) | at_turn | suspect
        where = np.flatnonzero(halve & (self.x[:-1] < middle) & (middle < self.x[1:]))
        if not len(where) or len(self.x) > 1 << 21:
            return False
        new = middle[where]
        self.x = np.insert(self.x, where + 1, new)
        self.f = np.insert(self.f, where + 1, self.value(new))
        self.F = np.insert(self.F, where + 1, self.antiderivative(new))
        return True

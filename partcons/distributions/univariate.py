"""Densities on the line."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from partcons.arrays import Floats
from partcons.distributions.base import Distribution
from partcons.errors import InputError
from partcons.numerics.inversion import Inverse, QuantileTable
from partcons.numerics.profile import HUGE, Profile
from partcons.numerics.quadrature import Antiderivative
from partcons.partitions.base import Box

# Distances, in units of the spread, at which nodes close in on a break and run out into a tail.
_INWARDS = 2.0 ** -np.r_[np.arange(0, 64.0), np.arange(64, 1080, 8)]
_OUTWARDS = np.sinh(np.r_[np.arange(0, 4, 1 / 32), np.arange(4, 80, 1 / 8), np.arange(80, 690)])
MANY_POINTS = 1 << 14  # points, for which a table of quantiles pays


class Univariate(Distribution):
    """A density on the line. A subclass needs `pdf` and `cdf`, both on 1-D arrays.

    That gives sampling, direct draws and exact errors. `ends` and `breaks` make them safer.
    """

    @abstractmethod
    def pdf(self, x: Floats) -> Floats:
        """The density."""

    @abstractmethod
    def cdf(self, x: Floats) -> Floats:
        """P(X ≤ x)."""

    def sf(self, x: Floats) -> Floats:
        """P(X > x)."""
        return 1 - self.cdf(x)

    def ppf(self, p: Floats) -> Floats:
        """The inverse of `cdf`."""
        return self._inverses[0](p)

    def isf(self, p: Floats) -> Floats:
        """The inverse of `sf`."""
        return self._inverses[1](p)

    @property
    def ends(self) -> tuple[float, float]:
        """The smallest and largest values of X."""
        return -np.inf, np.inf

    @property
    def breaks(self) -> Sequence[float]:
        """Points within the support where the density may jump or have a pole."""
        return ()

    @property
    def pieces(self) -> Sequence["Univariate"]:
        """The densities that it is a mixture of."""
        return [self]

    def quantiles(self, below: Floats, above: Floats) -> Floats:
        """The points with these probabilities below and above, accurate in both tails."""
        x = np.empty(below.shape)
        left = below <= above
        x[left], x[~left] = self.ppf(below[left]), self.isf(above[~left])
        if not np.isfinite(x).all():
            raise InputError(f"{self.title} has quantiles beyond the range of floating point.")
        return x

    def cdf_between(self, lo: Floats, hi: Floats) -> tuple[Floats, Floats]:
        """The CDF at both ends of many intervals, computed once where neighbours share an end."""
        at_hi = self._cdf_anywhere(hi)
        at_lo = np.concatenate([at_hi[-1:], at_hi[:-1]])
        apart = np.flatnonzero(lo != np.concatenate([hi[-1:], hi[:-1]]))
        at_lo[apart] = self._cdf_anywhere(lo[apart])
        return at_lo, at_hi

    def _cdf_anywhere(self, x: Floats) -> Floats:
        # Formulas often fail at infinity, or far beyond the last of the mass.
        with np.errstate(all="ignore"):
            inner = self.cdf(np.clip(x, self.nodes[0], self.nodes[-1]))
        return np.where(np.isinf(x), x > 0, inner)

    def _tail_mass(self, x: Floats, side: int) -> Floats:
        return self.sf(x) if side > 0 else self.cdf(x)

    @cached_property
    def quartiles(self) -> Floats:
        """Roughly where the CDF is 1/4, 1/2 and 3/4."""
        lo, hi = (np.full(3, np.arcsinh(np.clip(end, -1e300, 1e300) * 1e8)) for end in self.ends)
        for _ in range(64):
            middle = (lo + hi) / 2
            with np.errstate(all="ignore"):
                p = self.cdf(np.sinh(middle) / 1e8)
            low = np.where(np.isnan(p), middle < 0, p < [0.25, 0.5, 0.75])
            lo, hi = np.where(low, middle, lo), np.where(low, hi, middle)
        return np.sinh(lo) / 1e8

    @cached_property
    def nodes(self) -> Floats:
        """Increasing points that span all but 1e-18 of the mass and crowd round every break."""
        lo, hi = self.ends
        lower, centre, upper = self.quartiles
        spread = max(upper - lower, np.spacing(abs(centre)))
        anchors = np.array([x for x in (lo, hi, *self.breaks) if np.isfinite(x)])
        with np.errstate(all="ignore"):
            left = _tail(centre - spread * _OUTWARDS, lo, lambda x: self._tail_mass(x, -1))
            right = _tail(centre + spread * _OUTWARDS, hi, lambda x: self._tail_mass(x, 1))
        near = anchors[:, None] + spread * np.r_[_INWARDS, 0, -_INWARDS]
        beside = np.nextafter(anchors[:, None], [-np.inf, np.inf])
        x = np.unique(np.r_[left, right, near.ravel(), beside.ravel()])
        # One node beyond each end, where the density is 0, so that it rises first and falls last.
        return x[(x >= np.nextafter(lo, -np.inf)) & (x <= np.nextafter(hi, np.inf))]

    @cached_property
    def profile(self) -> Profile:
        """The monotone pieces of the density."""
        first, last = self.nodes[[0, -1]]
        profile = Profile(
            lambda x: np.where((x > first) & (x < last), self.pdf(x), 0),
            self._cdf_anywhere,
            self.nodes,
        )
        missing = abs(1 - profile.F.max()) + abs(profile.F.min())  # NaN if the CDF ever is
        if not profile.error + missing < 1e-3:
            raise InputError(
                f"{self.title} cannot be integrated: its pdf and cdf disagree, or its mass lies "
                "beyond the range of floating point. Check its parameters."
            )
        return profile

    @cached_property
    def root_integral(self) -> Antiderivative:
        """An antiderivative of √f."""

        def root(x: Floats) -> Floats:
            f = self.profile.value(x)
            return np.sqrt(np.where(f < HUGE, f, 0))  # a pole is one point, not one float's width

        return Antiderivative(root, self.profile.x, weighted=True)

    @cached_property
    def _inverses(self) -> tuple[Inverse, Inverse]:
        x, f = self.profile.x, self.profile.f
        return Inverse(self._cdf_anywhere, x, f), Inverse(self.sf, x[::-1], f[::-1])

    @property
    def dim(self) -> int:
        return 1

    def sample(self, n: int, rng: np.random.Generator) -> Floats:
        u = rng.random(n)
        return (self._quantile_table if n >= MANY_POINTS else self._quantile)(u)[:, None]

    def _quantile(self, u: Floats) -> Floats:
        return self.quantiles(np.maximum(u, 2.0**-54), np.maximum(1 - u, 2.0**-54))

    @cached_property
    def _quantile_table(self) -> QuantileTable:
        return QuantileTable(self._quantile, self._cdf_anywhere)

    def density(self, x: Floats) -> Floats:
        return self.pdf(x[:, 0])

    @property
    def support(self) -> Box:
        return Box(*np.array(self.ends, dtype=float)[:, None])

    @property
    def bounded_support(self) -> bool | None:
        return self.support.bounded if type(self).ends is not Univariate.ends else None

    @cached_property
    def core(self) -> Box:
        inner = np.interp([[0.005], [0.995]], self.profile.F, self.profile.x)
        return Box(*np.where(np.isfinite(self.support), self.support, inner))

    @property
    def marginals(self) -> list["Univariate"]:
        return [self]

    @property
    def mass_error(self) -> float:
        return self.profile.error

    def box_masses(self, lo: Floats, hi: Floats) -> Floats:
        at_lo, at_hi = self.cdf_between(lo[:, 0], hi[:, 0])
        return np.maximum(at_hi - at_lo, 0)[:, None]

    @property
    def latent(self) -> int:
        return 1

    def transform(self, u: Floats) -> Floats:
        return self._quantile(u)


def _tail(x: Floats, end: float, beyond: Callable[[Floats], Floats]) -> Floats:
    """The leading points of `x`, until they pass `end` or leave no mass beyond them."""
    x = x[(np.abs(x - x[0]) < abs(end - x[0])) & (np.abs(x) < 1e300)]
    for start in range(0, len(x), 32):
        mass = beyond(x[start : start + 33])
        # A tail that stops shrinking has reached the rounding error of its formula.
        spent = ~(mass > 1e-18)
        spent[1:] |= (mass[1:] >= mass[:-1]) & (mass[1:] < 1e-12) | (mass[1:] > 2 * mass[:-1])
        if spent.any():
            last = int(spent.argmax())
            return x[: start + last + bool(mass[last] < 1e-12)]
    return x

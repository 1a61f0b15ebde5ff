"""The 28 benchmark densities of Berlinet and Devroye (1994), as in the R package benchden."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field
from scipy.special import ndtr, xlog1py, xlogy

from partcons.arrays import Floats
from partcons.distributions.mixture import Blend, Mixture
from partcons.distributions.univariate import Univariate
from partcons.parameters import Integer


class _Half(NamedTuple):
    """|X| for a symmetric X: it lies in [start, end], with this density and survival function."""

    start: float
    end: float
    pdf: Callable[[Floats], Floats]
    sf: Callable[[Floats], Floats]


_HALVES = {
    "pareto": _Half(0, np.inf, lambda t: (1 + t) ** -1.5 / 2, lambda t: (1 + t) ** -0.5),
    "matterhorn": _Half(
        0,
        float(np.exp(-2)),
        lambda t: np.where(t > 0, 2 / np.log(t) ** 2 / t, np.inf),
        lambda t: 1 + 2 / np.log(t),
    ),
    "cubed": _Half(
        0,
        np.inf,
        lambda t: np.sqrt(2 / np.pi) * np.exp(-(np.cbrt(t) ** 2) / 2) / (3 * np.cbrt(t) ** 2),
        lambda t: 2 * ndtr(-np.cbrt(t)),
    ),
    "caliper": _Half(
        0.1,
        1.1,
        lambda t: 4 * (1 - np.cbrt(t - 0.1)),
        lambda t: 1 - (t - 0.1) * (4 - 3 * np.cbrt(t - 0.1)),
    ),
}


class _Symmetric(Univariate):
    half: str

    def pdf(self, x: Floats) -> Floats:
        start, end, pdf, _ = _HALVES[self.half]
        t = np.abs(x)
        with np.errstate(all="ignore"):
            return np.where((t >= start) & (t <= end), pdf(t) / 2, 0)

    def cdf(self, x: Floats) -> Floats:
        start, end, _, sf = _HALVES[self.half]
        with np.errstate(all="ignore"):
            tail = np.clip(sf(np.clip(np.abs(x), start, end)), 0, 1) / 2
        return np.where(x < 0, tail, 1 - tail)

    def sf(self, x: Floats) -> Floats:
        return self.cdf(-x)

    @property
    def ends(self) -> tuple[float, float]:
        return -_HALVES[self.half].end, _HALVES[self.half].end

    @property
    def breaks(self) -> Sequence[float]:
        return -_HALVES[self.half].start, _HALVES[self.half].start


class _Logarithmic(Univariate):
    """−ln x on (0, 1), or its mirror image −ln(1 − x)."""

    mirrored: bool = False

    def pdf(self, x: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return np.where((x >= 0) & (x <= 1), -np.log(1 - x if self.mirrored else x), 0)

    def cdf(self, x: Floats) -> Floats:
        x = np.clip(x, 0, 1)
        return x + xlog1py(1 - x, -x) if self.mirrored else x - xlogy(x, x)

    def sample(self, n: int, rng: np.random.Generator) -> Floats:
        product = rng.random((n, 1)) * rng.random((n, 1))
        return 1 - product if self.mirrored else product

    @property
    def ends(self) -> tuple[float, float]:
        return 0.0, 1.0


def _uniform(lo: float, hi: float) -> dict[str, Any]:
    return {"name": "uniform", "loc": lo, "scale": f"{hi} - ({lo})"}


def _triangle(centre: float) -> dict[str, Any]:
    return {"name": "triang", "c": 0.5, "loc": centre - 1, "scale": 2}


# A name, the components and, unless they are equal, their weights.
DENSITIES: list[tuple[Any, ...]] = [
    ("uniform", ["uniform"]),
    ("exponential", ["expon"]),
    ("Maxwell", ["rayleigh"]),
    ("double exponential", ["laplace"]),
    ("logistic", ["logistic"]),
    ("Cauchy", ["cauchy"]),
    ("extreme value", ["gumbel_r"]),
    ("infinite peak", [{"name": "powerlaw", "a": 0.5}]),
    ("Pareto", [{"name": "pareto", "b": 0.5}]),
    ("symmetric Pareto", [_Symmetric(half="pareto")]),
    ("normal", ["norm"]),
    ("lognormal", [{"name": "lognorm", "s": 1}]),
    ("uniform scale mixture", [_uniform(-0.5, 0.5), _uniform(-5, 5)]),
    ("Matterhorn", [_Symmetric(half="matterhorn")]),
    ("logarithmic peak", [_Logarithmic()]),
    ("isosceles triangle", [_triangle(0)]),
    ("beta (2, 2)", [{"name": "beta", "a": 2, "b": 2}]),
    ("chi-square (1)", [{"name": "chi2", "df": 1}]),
    ("normal cubed", [_Symmetric(half="cubed")]),
    ("inverse exponential", [{"name": "invweibull", "c": 0.5}]),
    ("Marronite", [{"name": "norm", "loc": -20, "scale": 0.25}, "norm"], ["1/3", "2/3"]),
    ("skewed bimodal", [{"name": "marron_wand", "number": 8}]),
    ("claw", [{"name": "marron_wand", "number": 10}]),
    ("smooth comb", [{"name": "marron_wand", "number": 14}]),
    ("caliper", [_Symmetric(half="caliper")]),
    (
        "trimodal uniform",
        [_uniform(-1, 1), _uniform(20, 20.1), _uniform(-20.1, -20)],
        [0.5, 0.25, 0.25],
    ),
    ("sawtooth", [_triangle(centre) for centre in range(-9, 10, 2)]),
    ("bilogarithmic peak", [_Logarithmic(), _Logarithmic(mirrored=True)]),
]
_UNBOUNDED = {8, 14, 15, 18, 19, 28}


class BerlinetDevroye(Blend):
    """One of the 28 benchmark densities of Berlinet and Devroye."""

    name = "berlinet_devroye"

    number: Annotated[Integer, Field(ge=1, le=len(DENSITIES))]

    @cached_property
    def mixture(self) -> Mixture:
        _, components, *weights = DENSITIES[self.number - 1]
        return Mixture(components=components, weights=weights[0] if weights else None)

    @property
    def bounded_density(self) -> bool:
        return self.number not in _UNBOUNDED

    @property
    def title(self) -> str:
        return self.label or f"berlinet_devroye {self.number} ({DENSITIES[self.number - 1][0]})"

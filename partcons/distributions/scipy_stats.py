"""Any continuous distribution of scipy.stats."""

import warnings
from collections.abc import Sequence
from functools import cache, cached_property
from hashlib import sha256
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import create_model, model_validator
from scipy import stats

from partcons.arrays import Floats, Mask
from partcons.component import spelled
from partcons.distributions.base import Distribution
from partcons.distributions.elementary import LocationScale
from partcons.distributions.univariate import Univariate
from partcons.errors import InputError
from partcons.numerics.quadrature import Antiderivative
from partcons.parameters import Quantity
from partcons.registry import build

_PASSED_OVER = {
    "_cdf": {"levy_stable"},  # off by 1e-3 next to the mode, and its tails are cut short
    "_ppf": {"invgauss", "ksone", "kstwo", "ncf", "nct", "skewnorm", "wald"},  # slow searches
}


class _FromScipy(Univariate):
    """Calls scipy where it has a formula of its own, and builds tables where it has none.

    Its generic fallbacks take milliseconds a point and give eight digits. Its samplers are not
    used either: inversion is faster, and that of vonmises_line ignores `loc`.
    """

    @property
    def frozen(self) -> Any:
        raise NotImplementedError

    def _has(self, method: str) -> bool:
        if self.frozen.dist.name in _PASSED_OVER[method]:
            return False
        return getattr(type(self.frozen.dist), method) is not getattr(stats.rv_continuous, method)

    def _call(self, method: str, x: Floats) -> Floats:
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            try:
                return np.asarray(getattr(self.frozen, method)(x), dtype=float)
            except OverflowError:  # Boost raises next to a pole, for the whole array
                if x.size == 1:
                    return np.full(x.shape, np.inf)
                return np.concatenate([self._call(method, half) for half in np.array_split(x, 2)])

    def pdf(self, x: Floats) -> Floats:
        values = self._call("pdf", x)
        return np.where(np.isnan(values), 0, values)

    def cdf(self, x: Floats) -> Floats:
        if self._has("_cdf"):
            return self._mended(self._call("cdf", x), x > self.quartiles[1])
        return np.clip(self._integral(x), 0, 1)

    def sf(self, x: Floats) -> Floats:
        if self._has("_cdf"):
            return self._mended(self._call("sf", x), x < self.quartiles[1])
        return super().sf(x)

    @staticmethod
    def _mended(p: Floats, limit: Mask) -> Floats:
        """Some formulas overflow far out in a tail. Anywhere else, the profile's check objects."""
        return np.where(np.isfinite(p), p, limit)

    def ppf(self, p: Floats) -> Floats:
        return self._call("ppf", p) if self._trusted_quantiles else super().ppf(p)

    def isf(self, p: Floats) -> Floats:
        return self._call("isf", p) if self._trusted_quantiles else super().isf(p)

    @cached_property
    def _trusted_quantiles(self) -> bool:
        """Whether scipy's quantiles invert its CDF, out to the tails that direct draws reach."""
        if not (self._has("_ppf") and self._has("_cdf")):
            return False
        p = np.r_[10.0 ** np.arange(-15, -1), np.linspace(0.05, 0.5, 10)]
        for function, inverse in (("cdf", "ppf"), ("sf", "isf")):
            x = self._call(inverse, p)
            ends = [self._call(function, x + side * np.abs(np.spacing(x))) for side in (-8, 8)]
            low, high = np.sort(ends, axis=0)
            if not np.all(np.isfinite(x) & (low - 1e-14 <= p) & (p <= high + 1e-14)):
                return False
        return True

    @cached_property
    def _integral(self) -> Antiderivative:
        return Antiderivative(self.pdf, self.nodes)

    def _tail_mass(self, x: Floats, side: int) -> Floats:
        if self._has("_cdf"):
            return super()._tail_mass(x, side)
        return self.pdf(x) * np.maximum(np.abs(x - self.quartiles[1]), np.ptp(self.quartiles))

    @cached_property
    def quartiles(self) -> Floats:
        return self._call("ppf", np.array([0.25, 0.5, 0.75]))

    @cached_property
    def ends(self) -> tuple[float, float]:
        lo, hi = self.frozen.support()
        return float(lo), float(hi)


class Named(_FromScipy, LocationScale):
    """A continuous distribution of scipy.stats, with its own parameters."""

    family: ClassVar[Any]

    @cached_property
    def frozen(self) -> Any:
        return self.family(**{key: value(1, 1) for key, value in self.parameters.items()})

    @model_validator(mode="after")
    def _check_shapes(self) -> Self:
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            if not self.uses_n and np.isnan(self.ends).any():
                given = ", ".join(f"{key} = {getattr(self, key)}" for key in _shapes(self.family))
                raise InputError(
                    f"{given} is not valid for {self.name}. See the ranges in the documentation "
                    f"of scipy.stats.{self.name}.",
                    tuple(_shapes(self.family)[:1]),
                )
        return self

    @property
    def breaks(self) -> Sequence[float]:
        return [self.shift] if self.ends[0] < self.shift < self.ends[1] else []

    def __reduce__(self) -> tuple[Any, ...]:
        given = {key: getattr(self, key) for key in self.model_fields_set}
        return build, ("distribution", {"name": self.name, **given})


class Frozen(_FromScipy):
    """A scipy.stats object that has no name of its own, such as an `rv_histogram`."""

    name = "frozen"

    law: Any

    @property
    def frozen(self) -> Any:
        return self.law

    def describe(self, *_: Any, **__: Any) -> dict[str, Any]:
        # The object holds a random state and an address, so its values identify it instead.
        values = np.r_[self.profile.x, self.profile.F]
        return {"name": self.name, "law": sha256(values.tobytes()).hexdigest()[:16]}

    @property
    def title(self) -> str:
        return self.label or type(self.law.dist).__name__


def _shapes(family: Any) -> list[str]:
    return (family.shapes or "").replace(",", " ").split()


@cache
def scipy_names() -> list[str]:
    """The names of the continuous distributions."""
    return [name for name in stats.__all__ if isinstance(getattr(stats, name), stats.rv_continuous)]


@cache
def _named(name: str) -> type[Named]:
    family = getattr(stats, name)
    fields: Any = dict.fromkeys(_shapes(family), (Quantity, ...))
    cls = create_model(name, __base__=Named, __module__=__name__, **fields)
    cls.name, cls.family = name, family
    return cls


def scipy_class(name: str) -> type[Named] | None:
    """The class for a scipy.stats name, if there is one."""
    name = spelled(name, scipy_names())
    if name == "vonmises":
        raise InputError(
            "vonmises is periodic, so it is no density on the line. Use vonmises_line."
        )
    if isinstance(getattr(stats, name, None), stats.rv_discrete):
        raise InputError(f"{name} is discrete, so it has no density. Use a continuous one.")
    return _named(name) if name in scipy_names() else None


class _RandomVariable(stats.rv_continuous):
    """One of scipy's newer random variables, such as `Normal()`, under the classic interface."""

    variable: Any

    def _pdf(self, x: Floats) -> Floats:
        return self.variable.pdf(x)

    def _cdf(self, x: Floats) -> Floats:
        return self.variable.cdf(x)

    def _sf(self, x: Floats) -> Floats:
        return self.variable.ccdf(x)


def adopt_frozen(law: Any) -> Distribution:
    """The distribution that a scipy.stats object stands for."""
    if type(law).__name__ == "multivariate_normal_frozen":
        entry = {"name": "multivariate_normal", "mean": law.mean.tolist(), "cov": law.cov.tolist()}
        return build("distribution", entry)
    if hasattr(law, "ccdf"):
        lo, hi = law.support()
        law = type(type(law).__name__, (_RandomVariable,), {"variable": law})(a=lo, b=hi)
    if isinstance(law, stats.rv_continuous) and not law.shapes:
        law = law()
    family: Any = getattr(law, "dist", None)
    if family is None or not isinstance(family, stats.rv_continuous):
        raise InputError("expected a frozen, continuous distribution, such as scipy.stats.t(3).")
    if type(family) is not type(getattr(stats, str(family.name), None)):
        return Frozen(law=law)
    values = dict(zip([*_shapes(family), "loc", "scale"], law.args, strict=False)) | law.kwds
    return build("distribution", {"name": law.dist.name, **values})

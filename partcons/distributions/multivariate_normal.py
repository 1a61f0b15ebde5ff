"""The normal density in d dimensions."""

from functools import cached_property
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator
from scipy.special import ndtr, ndtri, owens_t

from partcons.arrays import Floats, row_sum
from partcons.distributions.base import MAX_DIMENSION, Distribution
from partcons.distributions.elementary import Normal
from partcons.distributions.product import Product
from partcons.distributions.univariate import Univariate
from partcons.errors import InputError
from partcons.parameters import Number

Vector = Annotated[tuple[Number, ...], Field(min_length=1, max_length=MAX_DIMENSION)]


class MultivariateNormal(Distribution):
    """N(mean, cov), where `cov` is a matrix, its diagonal, or one variance for every axis."""

    name = "multivariate_normal"

    mean: Vector | None = None
    cov: tuple[Vector, ...] | Vector | Number = 1

    @model_validator(mode="after")
    def _check_covariance(self) -> Self:
        if self.mean is None and not isinstance(self.cov, tuple):
            raise InputError("give `mean`, such as [0, 0], to set the dimension.")
        self._factor  # noqa: B018
        return self

    @property
    def dim(self) -> int:
        return len(self.mean or self.cov)  # type: ignore[arg-type]

    @cached_property
    def _centre(self) -> Floats:
        return np.array(self.mean or [0.0] * self.dim)

    @cached_property
    def _factor(self) -> Floats:
        """The lower triangular L with L·Lᵀ = cov."""
        d = self.dim
        shape = np.array(self.cov, dtype=object).shape
        if shape not in ((), (d,), (d, d)) or isinstance(
            np.ravel(np.array(self.cov, object))[0], tuple
        ):
            raise InputError(f"expected {d} rows of {d} numbers, to match `mean`.", ("cov",))
        cov = np.array(self.cov) if len(shape) == 2 else np.eye(d) * self.cov
        try:
            if np.allclose(cov, cov.T, rtol=1e-9, atol=0):
                return np.linalg.cholesky(cov)
        except np.linalg.LinAlgError:
            pass
        raise InputError("it must be symmetric and positive definite.", ("cov",))

    @cached_property
    def _whitener(self) -> Floats:
        return np.linalg.inv(self._factor).T

    @cached_property
    def _independent(self) -> Product | None:
        if np.tril(self._factor, -1).any():
            return None
        sides = zip(self._centre.tolist(), self._factor.diagonal().tolist(), strict=True)
        return Product(components=[Normal(loc=mean, scale=sd) for mean, sd in sides])

    def sample(self, n: int, rng: np.random.Generator) -> Floats:
        return rng.standard_normal((n, self.dim)) @ self._factor.T + self._centre

    def density(self, x: Floats) -> Floats:
        return np.exp(self.log_density(x))

    def log_density(self, x: Floats) -> Floats:
        z = self._whitener.T @ (x.T - self._centre[:, None])
        constant = np.log(self._factor.diagonal() * np.sqrt(2 * np.pi)).sum()
        return -row_sum(np.square(z).T) / 2 - constant

    @property
    def bounded_support(self) -> bool:
        return False

    @property
    def bounded_density(self) -> bool:
        return True

    @property
    def marginals(self) -> list[Univariate] | None:
        return self._independent.marginals if self._independent else None

    @property
    def mass_error(self) -> float | None:
        return 0.0 if self._independent else 1e-12 if self.dim == 2 else None

    def box_masses(self, lo: Floats, hi: Floats) -> Floats:
        if self._independent:
            return self._independent.box_masses(lo, hi)
        sd = np.linalg.norm(self._factor, axis=1)
        rho, root = self._factor[1] / sd[1]
        (a1, a2), (b1, b2) = (np.clip((x - self._centre) / sd, -40, 40).T for x in (lo, hi))
        corners = [_bivariate_cdf(h, k, rho, root) for h in (a1, b1) for k in (a2, b2)]
        return np.maximum(corners[0] - corners[1] - corners[2] + corners[3], 0)[:, None]

    @property
    def latent(self) -> int:
        return self.dim

    def transform(self, u: Floats) -> Floats:
        return (self._factor @ ndtri(u.T) + self._centre[:, None]).T


def _bivariate_cdf(h: Any, k: Any, rho: float, root: float) -> Floats:
    """P(Z1 ≤ h, Z2 ≤ k) at correlation rho, by Owen's T function; `root` is √(1 − rho²)."""
    h, k = (np.where(np.abs(z) < 1e-100, 1e-100, z) for z in (h, k))
    tails = owens_t(h, (k - rho * h) / (h * root)) + owens_t(k, (h - rho * k) / (k * root))
    return (ndtr(h) + ndtr(k)) / 2 - tails - (h * k < 0) / 2

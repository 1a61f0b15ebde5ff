"""The contract that every scheme and distribution keeps. Call these from a plug-in's own tests.

Each check raises `AssertionError` with what went wrong, and returns nothing if all is well.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from scipy import stats

from partcons.api import evaluate, fit, sample
from partcons.arrays import Floats, Ints
from partcons.distributions.base import Distribution
from partcons.errors import InputError
from partcons.estimates import Density
from partcons.partitions.base import Box
from partcons.registry import build
from partcons.schemes.base import Scheme
from partcons.seeds import stream
from partcons.simulation import law_at
from partcons.sources.paths import draw_points, realise

_SIGNIFICANCE = 1e-6  # of each statistical check


def _require(holds: Any, message: str) -> None:
    if not holds:
        raise AssertionError(message)


@contextmanager
def _case(description: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise AssertionError(f"{error} (While checking {description}.)") from error
    except Exception as error:
        error.add_note(f"While checking {description}.")
        raise


def check_scheme(scheme: Any, n: int = 120) -> None:
    """Fit `scheme` to ordinary and awkward samples of both tasks, in 1, 2, 3 and 30 dimensions.

    It may refuse any of them with an `InputError`, but it must accept one of the ordinary ones.
    """
    scheme = build("scheme", scheme)
    accepted = 0
    for d in (1, 2, 3):
        density = {"name": "product", "component": {"name": "uniform"}, "d": d}
        for law in (density, {"name": "posterior", "d": d, "eta": "x1"}):
            data = sample(law, n)
            with _case(f"{scheme.title} on {law}"):
                if estimate := _checked_fit(
                    scheme, *(data if type(data) is tuple else (data, None))
                ):
                    _check_errors(evaluate(estimate, law))
                    accepted += 1
    _require(accepted, f"{scheme.title} refused every ordinary sample.")
    for description, x, y in _awkward_samples():
        with _case(f"{scheme.title} on {description}"):
            _checked_fit(scheme, x, None)
            _checked_fit(scheme, x, y)


def _awkward_samples() -> Iterator[tuple[str, Floats, Ints]]:
    rng = stream("awkward")
    x, y = rng.random((40, 30)), rng.integers(2, size=40)
    for d in (1, 2):
        yield f"one point in d = {d}", x[:1, :d], y[:1]
        yield f"three points in d = {d}", x[:3, :d], np.array([0, 1, 0])
        yield f"tied points in d = {d}", np.round(3 * x[:, :d]) / 3, y
        yield f"a constant column in d = {d}", np.c_[np.full(40, 0.5), x[:, : d - 1]], y
        yield f"one class in d = {d}", x[:, :d], 0 * y
    yield "30 dimensions", x, y


def _checked_fit(scheme: Scheme, x: Floats, y: Ints | None) -> Any:
    """The estimate, once its cells and counts are found sound; None if the scheme refuses."""
    x = np.reshape(x, (len(x), -1))
    given = x.copy()
    try:
        estimate = fit(scheme, x, y)
    except InputError as error:
        _require("overlap" not in str(error), str(error))
        return None
    _require(np.array_equal(x, given), "fitting changed the sample.")
    partition, cell = estimate.partition, estimate.locate(x)
    _require(np.all((cell >= 0) & (cell < len(partition))), "a point of the sample has no cell.")
    recount = estimate.sample.counts(cell, len(partition))
    _require(np.array_equal(recount, estimate.counts), "the counts differ from where points lie.")
    again = fit(scheme, x, y)
    _require(np.array_equal(again.locate(x), cell), "the same seed gave other cells.")
    _check_geometry(partition, estimate.d)
    if isinstance(estimate, Density):
        _require(np.isfinite(estimate.heights).all(), "the density is not finite.")
        if np.isfinite(estimate.volumes).all():
            _require(np.isclose(estimate.heights @ estimate.volumes, 1), "∫fn is not 1.")
            _require(np.all(estimate.pdf(x) > 0), "the density is 0 at a point of the sample.")
        if partition.fills_space and estimate.box.bounded:
            whole = np.prod(estimate.box.hi - estimate.box.lo)
            _require(np.isclose(estimate.volumes.sum() / whole, 1), "the volumes do not add up.")
    return estimate


def _check_geometry(partition: Any, d: int) -> None:
    probes = stream("probes").uniform(-0.5, 1.5, (300, d))
    cell = partition.locate(probes)
    _require(np.all(cell >= 0) or not partition.fills_space, "the cells do not fill space.")
    if (made_of := partition.as_boxes()) is None or len(made_of[0]) > 10_000:
        return
    boxes, owner = made_of
    inside = np.all((probes[:, None] > boxes.lo) & (probes[:, None] <= boxes.hi), axis=2)
    _require(np.array_equal(inside.sum(axis=1), cell >= 0), "a point is not in exactly one box.")
    found = inside.argmax(axis=1) if owner is None else owner[inside.argmax(axis=1)]
    _require(np.all((found == cell) | (cell < 0)), "`locate` disagrees with the boxes.")


def _check_errors(values: dict[str, float]) -> None:
    if "l1" in values:
        _require(0 <= values["l1"] <= 2 + values["eval_error"], f"impossible errors: {values}")
    else:
        _require(0 <= values["excess_risk"] <= values["risk"] <= 1, f"impossible errors: {values}")


def check_distribution(distribution: Any, n: int = 20_000) -> None:
    """Check that all a distribution says of itself agrees with a sample of n points from it."""
    law = realise(law_at(build("distribution", distribution), n), 0, 0)
    with _case(law.title):
        exact, points = law.has_exact_masses, draw_points(law, n, 0, 0)
        x, classes = points.x, law.n_classes
        again = draw_points(law, 99, 0, 0).x
        _require(np.array_equal(again, x[:99]), "sampling uses randomness other than `rng`.")
        _require(law.support.holds(x).all(), "a point lies outside `support`.")
        if points.y is not None:
            _check_labels(law, x, points.y)
        else:
            _require(np.all(law.density(x) > 0), "the density is not positive at a sampled point.")
            _check_density(law, x)
        if law.latent:
            mapped = law.transform(stream("latent").random((n, law.latent)))
            p = stats.ks_2samp(mapped[:, -1], x[:, -1]).pvalue
            _require(p > _SIGNIFICANCE, "`transform` and `sample` give different laws.")
        if exact:
            cells = fit({"name": "tree", "min_leaf": 50}, x[:1000], np.zeros(1000, int)).partition
            masses = law.box_masses(cells.lo, cells.hi)
            _require(masses.shape == (len(cells), classes or 1), "masses have the wrong shape.")
            _require(abs(masses.sum() - 1) < 1e-7, "the masses of a partition do not total 1.")
            fresh = draw_points(law, n, 0, 1)
            _require_binomial(fresh.tally(cells).counts, n, masses, "box masses")


def _require_binomial(counts: Any, n: int, p: Any, subject: str) -> None:
    # The allowance covers mass so close to a pole that it is rounded across a cut.
    low = stats.binom.cdf(counts, n, np.clip(p - 0.003, 0, 1))
    high = stats.binom.sf(counts - 1, n, np.clip(p + 0.003, 0, 1))
    _require(np.all(np.minimum(low, high) > _SIGNIFICANCE), f"{subject} disagree with the sample.")


def _check_labels(law: Distribution, x: Floats, y: Ints) -> None:
    p = law.posterior(x)
    _require(p.shape == (len(x), law.n_classes), "the posterior has the wrong shape.")
    _require(
        p.min() >= -1e-12 and np.allclose(p.sum(axis=1), 1), "posteriors are no probabilities."
    )
    _require_binomial(np.bincount(y, minlength=law.n_classes), len(y), p.mean(axis=0), "posteriors")
    errors = np.sum(p.argmax(axis=1) != y)
    _require_binomial(errors, len(y), law.bayes_risk.value, "the posterior and Bayes risk")


def _check_density(law: Distribution, x: Floats) -> None:
    """The share of points in a box is the box's volume times the mean density over it."""
    if law.dim > 3 or law.marginals is not None:  # too noisy, or checked against the CDF already
        return
    box = Box(*np.quantile(x, [0.2, 0.9], axis=0))
    values = law.density(stream("box").uniform(*box, x.shape)) * np.prod(box.hi - box.lo)
    gap = abs(values.mean() - box.holds(x).mean())
    _require(gap < 5 * np.sqrt((values.var() + 0.25) / len(x)), "the density is not the sample's.")

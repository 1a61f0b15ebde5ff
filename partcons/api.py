"""Sampling, fitting and evaluating one estimate at a time."""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import psutil
from numpy.typing import ArrayLike

from partcons.data import as_labels, as_points, column_names
from partcons.errors import InputError
from partcons.estimates import Classifier, Estimate
from partcons.evaluation import Evaluation, default_metrics
from partcons.registry import build
from partcons.schemes.base import Setting
from partcons.seeds import stream
from partcons.simulation import check_setting, law_at
from partcons.sources.paths import draw_points, realise
from partcons.sources.points import Points


def sample(distribution: Any, n: float, seed: int = 0, replication: int = 0) -> Any:
    """n points, of shape (n,) on the line and (n, d) otherwise; (x, y) if they are labelled.

    They are the points that a run with `sampling: points` uses for this seed and replication, so
    the same call gives the same points.
    """
    if isinstance(n, bool | str) or not (1 <= n <= 1e12 and n == int(n)):
        raise InputError(f"n must be a whole number from 1 to 1e12, not {n!r}.")
    distribution = build("distribution", distribution)
    law = realise(law_at(distribution, int(n)), seed, replication)
    if 8 * n * (law.dim + 1) > psutil.virtual_memory().total:
        raise InputError(f"{n:g} points do not fit in memory. partcons.run can do without them.")
    points = draw_points(law, int(n), seed, replication, afresh=distribution.uses_n)
    x = points.x[:, 0] if points.d == 1 else points.x
    return x if points.y is None else (x, points.y)


def fit(scheme: Any, x: ArrayLike, y: ArrayLike | None = None, seed: int = 0) -> Any:
    """A `Density` for the points `x`, or a `Classifier` if they have labels `y`.

    `seed` matters only to randomised schemes.
    """
    scheme = build("scheme", scheme)
    if isinstance(x, tuple) and [type(part) for part in x] == [np.ndarray] * 2:
        raise InputError("x looks like a pair (x, y). Pass the two separately: fit(scheme, x, y).")
    rows = as_points(x)
    if not len(rows):
        raise InputError("there are no points to fit.")
    labels, classes = (None, []) if y is None else as_labels(y, len(rows))
    points = Points(rows, labels, len(classes))
    check_setting(scheme, Setting(points.n, points.d, points.n_classes))
    estimate = scheme.fit(points, stream("scheme", seed, scheme.identity))
    estimate.sample, estimate.columns = points, column_names(x)
    if isinstance(estimate, Classifier):
        estimate.classes = np.asarray(classes)
    return estimate


def evaluate(
    estimate: Estimate,
    distribution: Any,
    metrics: Sequence[Any] = (),
    seed: int | None = None,
    replication: int = 0,
) -> dict[str, float]:
    """`cells`, the default metrics, any other `metrics`, and `eval_error`.

    A distribution that is itself random (`slow_rate`) needs the `seed` given to `sample`.
    """
    if not isinstance(estimate, Estimate):
        raise InputError(f"expected the result of partcons.fit, not {estimate!r:.60}.")
    distribution = build("distribution", distribution)
    if distribution.random and seed is None:
        raise InputError(f"{distribution.name} is labelled at random. Pass the seed of the sample.")
    law = realise(law_at(distribution, estimate.n), seed or 0, replication)
    if law.dim != estimate.d:
        raise InputError(f"the estimate has d = {estimate.d}, but {law.title} has d = {law.dim}.")
    if isinstance(estimate, Classifier) != bool(law.n_classes):
        raise InputError(
            "a classifier needs a labelled distribution, and a density an unlabelled one."
        )
    if isinstance(estimate, Classifier):
        estimate = estimate.numbered(law.n_classes)
    extra = [build("metric", m) for m in ([metrics] if isinstance(metrics, str) else metrics)]
    for metric in extra:
        metric.check(Setting(estimate.n, law.dim, law.n_classes, law), None)
    # Estimates differ in their counts, which so gives each one integration points of its own.
    fingerprint = estimate.n, zlib.crc32(estimate.counts.tobytes())
    evaluation = Evaluation(estimate, law, (seed or 0, replication, *fingerprint))
    columns = evaluation.columns([*default_metrics(law.n_classes), *extra], rounded=False)
    return {key: np.asarray(value).item() for key, value in columns.items()}

"""Slow, obvious versions of what partcons computes quickly."""

import numpy as np

from partcons.registry import build
from partcons.simulation import Case, simulate


def l1_by_refinement(estimate, pdf, cdf, extra=()):
    """∫|fn − f| from a dense grid in each cell, with every sign change bisected."""
    a, b = (ends[:, 0] for ends in estimate.partition.clipped(estimate.box))
    near = np.geomspace(1e-300, 1e-3, 600)
    t = np.unique(np.r_[np.linspace(0, 1, 4001), near, 1 - near])
    total, covered = 0.0, 0.0
    for lo, hi, height in zip(a, b, estimate.heights, strict=True):
        if height == 0:
            continue
        x = np.unique(np.clip(np.r_[lo + (hi - lo) * t, extra], lo, hi))
        above = pdf(x) > height
        i = np.flatnonzero(above[:-1] != above[1:])
        left, right = x[i], x[i + 1]
        for _ in range(70):
            middle = (left + right) / 2
            same = (pdf(middle) > height) == above[i]
            left, right = np.where(same, middle, left), np.where(same, right, middle)
        cuts = np.r_[lo, left, hi]
        masses = np.diff(cdf(cuts))
        total += np.abs(masses - height * np.diff(cuts)).sum()
        covered += masses.sum()
    return total + 1 - covered


def replicates(distribution, scheme, n, sampling, count, metrics=()):
    """The columns of `count` replications of one case."""
    metrics = tuple(build("metric", name) for name in metrics)
    case = Case(
        build("distribution", distribution), build("scheme", scheme), n, sampling, metrics, 0
    )
    return simulate(case, range(count))


def assert_mean(values, expected):
    """Four standard errors: a true statement fails once in 16,000."""
    se = np.std(values, ddof=1) / np.sqrt(len(values))
    assert abs(np.mean(values) - expected) <= 4 * se + 1e-12, (np.mean(values), expected, se)

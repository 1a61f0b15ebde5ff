"""Which results of Lugosi and Nobel cover a pair, and on what hypotheses."""

import math
from collections.abc import Iterator
from typing import Any

from partcons.theory.conditions import (
    clustering_hypotheses,
    complexity_conditions,
    shrinking_cells,
)
from partcons.theory.evidence import Evidence, Hypothesis
from partcons.theory.hypotheses import diverges, has_density, no_atoms, vanishes
from partcons.theory.verdict import Verdict


def verdicts(evidence: Evidence) -> Iterator[Verdict]:
    """The general theorem for the task, and any application that names the scheme."""
    if evidence.scheme.name == "polynomial":  # it minimises risk; it does not vote
        return
    if "deviation" in evidence.rows:
        yield evidence.limit_theorem("ln-corollary-1", complexity_conditions(evidence), "deviation")
    yield from _classifier(evidence) if evidence.distribution.n_classes else _density(evidence)


def _density(evidence: Evidence) -> Iterator[Verdict]:
    density = has_density(evidence.distribution)
    general = [density, *complexity_conditions(evidence), shrinking_cells(evidence)]
    yield evidence.limit_theorem("ln-theorem-1", general)
    if "l1_normalized" in evidence.rows:
        yield evidence.limit_theorem("ln-corollary-2", general, "l1_normalized")
    if evidence.scheme.name == "kspacing":
        schedule = [density, *_block_sizes(evidence)]
        yield evidence.limit_theorem("ln-theorem-4", schedule, **_plateau(evidence))
    if evidence.scheme.name == "kmeans":
        yield evidence.limit_theorem("ln-theorem-7", [density, *clustering_hypotheses(evidence)])


def _classifier(evidence: Evidence) -> Iterator[Verdict]:
    shrinking = shrinking_cells(evidence)
    yield evidence.limit_theorem("ln-theorem-2", [*complexity_conditions(evidence), shrinking])
    if evidence.scheme.name == "tree":
        leaves = diverges(evidence, "min_leaf/log(n)")
        yield evidence.limit_theorem("ln-theorem-3", [leaves, shrinking])
    if evidence.scheme.name in ("kspacing", "gessaman"):
        blocks = [no_atoms(evidence.distribution), *_block_sizes(evidence)]
        yield evidence.limit_theorem("ln-theorem-5", blocks)
    if evidence.scheme.name == "kmeans":
        yield evidence.limit_theorem("ln-theorem-6", clustering_hypotheses(evidence))


def _block_sizes(evidence: Evidence) -> list[Hypothesis]:
    return [diverges(evidence, "k"), vanishes(evidence, "k/n")]


def _plateau(evidence: Evidence) -> dict[str, Any]:
    """For a fixed k, the limit 2·k^k·e^(−k)/k! of the L1 error, beside the last mean."""
    k, curve = evidence.limit("k"), evidence.curve("l1")
    if k is None or k > 1e9 or not len(curve.n):
        return {}
    level = 2 * math.exp(k * math.log(k) - k - math.lgamma(k + 1))
    return {"predicted": level, "measured": float(curve.mean[-1])}

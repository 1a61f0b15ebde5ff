"""Conditions (a), (b) and (c) of Lugosi and Nobel's Theorems 1 and 2, for any scheme."""

import math
from typing import Any

from partcons.schemes.base import Complexity
from partcons.theory import hypotheses
from partcons.theory.evidence import Evidence, Hypothesis


def _complexity(evidence: Evidence) -> Complexity | None:
    scheme: Any = evidence.scheme
    if scheme.name == "grid" and scheme.width and evidence.distribution.bounded_support:
        # The theorems need finite partitions, and only finitely many cubes meet a bounded set.
        return Complexity("(1 + 1/width)^d", "1", sharp_cells=True)
    return evidence.scheme.complexity(evidence.d)


def complexity_conditions(evidence: Evidence) -> list[Hypothesis]:
    """(a) and (b), from the bounds that the scheme declares."""
    bounds = _complexity(evidence)
    if bounds is None:
        return [Hypothesis(None, "(a) and (b) hold (the scheme gives no bounds)", "")]
    conditions = []
    for bound, sharp, shown in [
        (bounds.cells, bounds.sharp_cells, "(a) cells/n"),
        (bounds.log_growth, bounds.sharp_growth, "(b) log Δ*/n"),
    ]:
        condition = hypotheses.vanishes(evidence, f"({bound})/n", shown)
        # An upper bound that is too large disproves nothing.
        conditions.append(condition if sharp else condition._replace(holds=condition.holds or None))
    return conditions


def shrinking_cells(evidence: Evidence) -> Hypothesis:
    """(c): proved if an argument covers the scheme, and otherwise measured."""
    if (proof := _proof(evidence)) is not None:
        return proof
    metric = "local_diameter" if evidence.distribution.n_classes else "diameter"
    curve = evidence.curve(metric)
    if curve.observed == "converges":
        return Hypothesis(True, "(c) the cells shrink, as measured", "")
    # Cells that widen break (c) as surely as cells that stall.
    stuck = not curve.shortfall and evidence.grew and curve.stays_above(curve.at(1 / 2)[0] / 1.1)
    return Hypothesis(
        False if stuck else None,
        "(c) the cells shrink",
        "(c) the cells, as measured, do not shrink",
    )


def _proof(evidence: Evidence) -> Hypothesis | None:
    law = evidence.distribution
    scheme: Any = evidence.scheme
    statement, denial = "(c) the cells shrink", "(c) the cells do not shrink"
    bounds = _complexity(evidence)
    cells = evidence.limit(bounds.cells) if bounds else None
    # Boundedly many cells cannot all be narrow unless the mass sits on atoms.
    if law.has_density and cells is not None and cells < math.inf:
        return Hypothesis(False, statement, denial)

    # A plug-in has a name of its own, so a subclass inherits none of these arguments.
    enough: list[Hypothesis] = []
    if scheme.name in ("kspacing", "gessaman"):  # the proof of Theorem 4, on each axis
        enough = [hypotheses.no_atoms(law), hypotheses.vanishes(evidence, "k/n")]
    elif scheme.name == "tree" and scheme.split == "median":  # each cut halves the average side
        enough = [hypotheses.no_atoms(law), hypotheses.vanishes(evidence, "min_leaf/n")]
        enough += complexity_conditions(evidence)
    elif scheme.name == "kmeans":  # the proofs of Theorems 6 and 7
        enough = clustering_hypotheses(evidence)
    elif scheme.name == "grid" and scheme.width is not None:
        enough = [hypotheses.vanishes(evidence, "width")]
    elif scheme.name == "grid" and not isinstance(scheme.bins, str):
        if scheme.range == "data":
            covers = hypotheses.bounded_support(law)
        elif (covers := hypotheses.within(law, scheme.range)).holds is False:
            return Hypothesis(False, statement, f"(c) {covers.denial}")
        enough = [covers, hypotheses.diverges(evidence, "bins")]
    proved = enough and all(hypothesis.holds for hypothesis in enough)
    return Hypothesis(True, statement, denial) if proved else None


def clustering_hypotheses(evidence: Evidence) -> list[Hypothesis]:
    """Those of Theorems 6 and 7. Only on the line are the centres known to be the best."""
    return [
        hypotheses.bounded_support(evidence.distribution),
        Hypothesis(evidence.d == 1 or None, "the centres are the global optimum", ""),
        hypotheses.diverges(evidence, "k"),
        hypotheses.vanishes(evidence, "k^2*log(n)/n", "k²·log(n)/n"),
    ]

"""Which results of Scott's notes cover a pair, and their bounds and rates."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from partcons.theory.conditions import shrinking_cells
from partcons.theory.evidence import Evidence, Hypothesis, size, weigh
from partcons.theory.hypotheses import bounded_density, box_counting, diverges, vanishes, within
from partcons.theory.verdict import Outcome, Verdict

_DELTA = 1e-12  # the chance that one replication of a correct rule breaks bound (1)
_ENOUGH_RUNS = 30  # for a standard error that a contradiction can rest on


def verdicts(evidence: Evidence) -> Iterator[Verdict]:
    """The results about sieves, for the schemes that are sieves, and Theorem 4 for any."""
    law = evidence.distribution
    scheme: Any = evidence.scheme
    if not law.n_classes:
        return
    if scheme.name == "polynomial":
        yield _polynomial(evidence)
    if law.name == "slow_rate":
        yield _no_universal_rate(evidence)
    if law.n_classes != 2:
        return
    if not scheme.follows_data:
        small = shrinking_cells(evidence).holds
        fine = [Hypothesis(small, "the cells shrink", "the cells do not shrink round all of X")]
        yield evidence.limit_theorem("scott-theorem-1", fine, "approximation_error")
        if scheme.name == "grid" and scheme.width is None:
            yield from _histogram(evidence)
    if scheme.name == "dyadic_tree":
        yield _dyadic_tree(evidence)


def _histogram(evidence: Evidence) -> Iterator[Verdict]:
    law = evidence.distribution
    scheme: Any = evidence.scheme
    fine = [within(law, scheme.range), diverges(evidence, "bins")]
    yield _finite_class_bound(evidence)
    yield evidence.limit_theorem("scott-theorem-2", [*fine, vanishes(evidence, "bins^d/n")])
    if 0 < (evidence.limit("bins/n^(1/(d + 2))") or 0) < math.inf:
        regular = [fine[0], bounded_density(law), box_counting(law)]
        yield _rate(evidence, "scott-theorem-5", regular, -1 / (evidence.d + 2))


def _polynomial(evidence: Evidence) -> Verdict:
    # Every distribution is approximated: polynomials are dense on a compact set of most mass.
    sieve = [diverges(evidence, "degree"), vanishes(evidence, "degree^d*log(n)/n")]
    if evidence.scheme.parameters["tolerance"] is None:
        return evidence.limit_theorem("scott-theorem-3", sieve)
    return evidence.limit_theorem("scott-exercise-2", [*sieve, vanishes(evidence, "tolerance")])


def _dyadic_tree(evidence: Evidence) -> Verdict:
    law, damping = evidence.distribution, evidence.limit("damping")
    hypotheses = [
        within(law, None),
        bounded_density(law),
        box_counting(law),
        Hypothesis(evidence.d >= 2, "d ≥ 2", "d = 1"),
        Hypothesis(
            None if damping is None else 1 <= damping < math.inf,
            "the penalty is undamped",
            "the penalty is rescaled",
        ),
    ]
    return _rate(evidence, "scott-dyadic-trees", hypotheses, -1 / evidence.d, logarithm=True)


def _rate(
    evidence: Evidence,
    claim: str,
    hypotheses: Sequence[Hypothesis],
    exponent: float,
    logarithm: bool = False,
) -> Verdict:
    """The one-sided check that the excess risk is O(n^exponent), or O((n/log n)^exponent).

    The constant is unknown, so a slow fall contradicts nothing. Only a stall can.
    """
    curve = evidence.curve("excess_risk")
    slope = curve.fields.get("slope")
    fields: dict[str, Any] = {"predicted": exponent, "measured": slope}
    if weigh(hypotheses)[0] == "hold":
        fields["reference_slope"] = exponent
    row = evidence.limit_theorem(claim, hypotheses, **fields)
    if row.verdict != "supported" or curve.vanishes:
        return row
    allowed = exponent * (1 - logarithm / math.log(max(math.sqrt(curve.n[-1]), 3)))
    outcome: Outcome = "unclear"
    if slope is None:
        finding = "but is zero at some sizes, and so has no slope"
    elif slope > 0.9 * allowed:
        finding = f"with slope {slope:.3f}, short of the {allowed:.3f} that is due as n → ∞"
    else:
        pace = "faster than" if slope < 1.1 * allowed else "within a tenth of"
        finding = f"with slope {slope:.3f}, {pace} the bound's {allowed:.3f}"
        outcome = "supported"
        finding += ", which supports the rate but cannot prove it"
    reason = f"{weigh(hypotheses)[1]}; the excess risk falls {finding}"
    return evidence.verdict(claim, "excess_risk", "hold", outcome, reason, **fields)


def _finite_class_bound(evidence: Evidence) -> Verdict:
    """Bound (1): with probability 1 − δ, the estimation error is below √(2·log(2|H|/δ)/n).

    A grid has |H| = 2^cells labellings.
    """
    n, error = evidence.rows["n"], evidence.column("estimation_error")
    bound = np.sqrt(2 * (evidence.rows["cells"] * np.log(2) + np.log(2 / _DELTA)) / n)
    informative = np.flatnonzero((bound < 1) & np.isfinite(error))
    if not len(informative):
        reason = "The bound is vacuous at these sizes, where it allows an error of 1 or more"
        return evidence.verdict("scott-bound-1", "estimation_error", "hold", "unclear", reason)
    closest = informative[np.argmax((error / bound)[informative])]
    predicted, measured = float(bound[closest]), float(error[closest])
    outcome: Outcome = "supported" if measured < predicted else "contradicted"
    reason = (
        f"The estimation error {'stays below' if measured < predicted else 'breaks'} the bound for "
        f"probability 1 − {_DELTA:g}, at worst {measured:.3g} against {predicted:.3g} at "
        f"n = {size(n[closest])}"
    )
    if (bound >= 1).any():
        reason += f", and the bound is vacuous at n = {size(n[bound >= 1].max())}"
    fields = {"predicted": predicted, "measured": measured}
    return evidence.verdict("scott-bound-1", "estimation_error", "hold", outcome, reason, **fields)


def _no_universal_rate(evidence: Evidence) -> Verdict:
    """Theorem 4: averaged over the labellings, every rule has risk at least a(n) up to `up_to`."""
    law: Any = evidence.distribution
    curve = evidence.curve("excess_risk")
    covered = curve.n <= law.up_to
    if not covered.any():
        reason = (
            f"Not covered, since no size is within up_to = {law.up_to}; "
            f"{evidence.trend('excess_risk')}"
        )
        return evidence.verdict("scott-theorem-4", "excess_risk", "fail", "not covered", reason)
    n, mean, se = curve.n[covered], curve.mean[covered], curve.se[covered]
    rate = np.array([law.rate(int(size), 1) for size in n])
    runs = np.array([np.sum(evidence.rows["n"] == size) for size in n])
    broken = (mean + 6 * se < rate) & (runs >= _ENOUGH_RUNS)
    closest = np.argmax(broken) if broken.any() else np.argmax(rate / np.maximum(mean, 1e-300))
    outcome: Outcome = "supported" if np.all(mean >= rate) else "unclear"
    finding = "is at least a(n) at every size" if outcome == "supported" else "dips below a(n)"
    if broken.any():
        outcome, finding = "contradicted", "is over six standard errors below a(n)"
    reason = (
        f"The mean risk {finding}: {mean[closest]:.3g} against {rate[closest]:.3g} at "
        f"n = {size(n[closest])}, where no rule can average less than "
        f"{law.lower_bound(int(n[closest])):.3g}"
    )
    fields = {"predicted": float(rate[closest]), "measured": float(mean[closest])}
    return evidence.verdict("scott-theorem-4", "excess_risk", "hold", outcome, reason, **fields)

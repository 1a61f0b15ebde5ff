"""What a run says about one distribution and scheme, and the verdict that follows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from partcons.arrays import Floats
from partcons.distributions.base import Distribution
from partcons.schemes.base import Scheme
from partcons.seeds import stream
from partcons.theory.limits import limit
from partcons.theory.trend import Curve
from partcons.theory.verdict import Conditions, Outcome, Verdict

_NOUNS = {
    "l1": "the L1 error",
    "l1_normalized": "the normalised L1 error",
    "excess_risk": "the excess risk",
    "approximation_error": "the approximation error",
    "deviation": "Σ|μn − μ|",
}


class Hypothesis(NamedTuple):
    """A hypothesis of a claim, with a clause for each case. `holds` is None if it is not proved."""

    holds: bool | None
    statement: str
    denial: str


def weigh(hypotheses: Sequence[Hypothesis]) -> tuple[Conditions, str]:
    """Whether all the hypotheses hold, and the start of a sentence that says why."""
    if denials := dict.fromkeys(h.denial for h in hypotheses if h.holds is False):
        return "fail", f"Not covered, since {' and '.join(denials)}"
    if doubts := [h.statement for h in hypotheses if h.holds is None]:
        return "unknown", f"It is not proved that {' or that '.join(doubts)}"
    return "hold", f"The hypotheses hold ({'; '.join(h.statement for h in hypotheses)})"


def size(n: float) -> str:
    """A sample size as people write it: 316, 1e4, 3.16e7."""
    return f"{n:.0f}" if n < 1e4 else f"{n:.3g}".replace("e+0", "e").replace("e+", "e")


@dataclass(frozen=True)
class Evidence:
    """A pair and the columns of its successful replications."""

    distribution: Distribution
    scheme: Scheme
    rows: Mapping[str, Any]

    @property
    def d(self) -> int:
        return self.distribution.dim

    @property
    def error(self) -> str:
        """The metric that consistency is about."""
        return "excess_risk" if self.distribution.n_classes else "l1"

    def limit(self, formula: str) -> float | None:
        """The limit of a formula in n, d and the scheme's parameters, if it is proved."""
        return limit(formula, self.scheme, self.d)

    @cached_property
    def unresolved(self) -> Floats:
        """The sizes at which numerical uncertainty is over a tenth of the error."""
        error = Curve.of(self.rows["n"], self.rows[self.error])
        doubt = Curve.of(self.rows["n"], self.rows["eval_error"])
        sizes, i, j = np.intersect1d(error.n, doubt.n, return_indices=True)
        return sizes[doubt.mean[j] > np.where(error.mean[i] == 0, 1e-6, error.mean[i] / 10)]

    def column(self, metric: str) -> Floats:
        """A metric's values; NaN where it was not measured or resolution ran out."""
        lost = np.isin(self.rows["n"], self.unresolved)
        return np.where(lost, np.nan, self.rows.get(metric, np.nan))

    def curve(self, metric: str) -> Curve:
        return Curve.of(self.rows["n"], self.column(metric))

    @property
    def grew(self) -> bool:
        """Whether the cells multiplied enough from √N to N to shrink by about a quarter."""
        cells = self.curve("cells")
        return bool(np.log(cells.at(1)[0] / cells.at(1 / 2)[0]) >= self.d * np.log(1.3))

    def _coarseness(self) -> float:
        """Roughly how much of the error at N comes from structure finer than the cells."""
        if self.distribution.n_classes:
            part = self.curve("approximation_error")
            return float(part.mean[-1]) if len(part.n) else np.inf
        diameter = self.curve("diameter")
        if not len(diameter.n):
            return np.inf
        # ∫|f(x + h) − f(x)| = 2·E(1 − f(X + h)/f(X))+, for shifts h of up to a cell's width.
        law, rng = self.distribution, stream("coarseness")
        x = law.sample(1 << 12, rng)
        h = diameter.mean[-1] * np.linalg.norm(law.core.hi - law.core.lo) / np.sqrt(self.d)
        with np.errstate(all="ignore"):
            ratio = law.density(x + rng.uniform(-h, h, x.shape)) / law.density(x)
        return float(diameter.mean[-1] + 2 * np.mean(1 - np.minimum(np.nan_to_num(ratio), 1)))

    def _excuse(self, metric: str) -> str | None:
        """Why a consistent rule might stall at these sizes, if it might."""
        curve = self.curve(metric)
        level = curve.mean[-1]
        noise = 2 * np.sqrt(self.d * self.curve("cells").mean[-1] / curve.n[-1])
        if not self.grew:
            return "the partition has hardly grown"
        bias = 2 * self._coarseness()
        if level > noise + bias:
            return None
        if bias > min(noise, level):
            return "the cells are still too coarse for this distribution"
        return "the cells still hold few points"

    def trend(self, metric: str) -> str:
        """A clause that says what the metric does."""
        curve, noun = self.curve(metric), _NOUNS[metric]
        if curve.shortfall:
            return f"reading a trend in {noun} needs {curve.shortfall}"
        last = f"{curve.mean[-1]:.3g} at n = {size(curve.n[-1])}"
        if curve.observed == "converges":
            return f"{noun} is {last}{' and still falling' if curve.mean[-1] else ''}"
        if curve.observed == "stalls":
            return f"{noun} stalls near {curve.mean[-1]:.3g}"
        return f"{noun} is {last}, and its trend is neither a clear fall nor a clear stall"

    def limit_theorem(
        self, claim: str, hypotheses: Sequence[Hypothesis], metric: str | None = None, **fields: Any
    ) -> Verdict:
        """The verdict on a claim that `metric`, by default the error, tends to 0."""
        metric = metric or self.error
        if self.distribution.uses_n:
            hypotheses = [Hypothesis(False, "", "the distribution changes with n")]
        conditions, premise = weigh(hypotheses)
        observed, finding = self.curve(metric).observed, self.trend(metric)
        worst = np.nanmax(self.column(metric), initial=0)
        outcome: Outcome = "not covered" if conditions == "fail" else "unclear"
        if conditions != "fail" and metric == "l1" and worst > 2 + 1e-6:
            outcome, fields = "contradicted", {"predicted": 2.0, "measured": float(worst)}
            finding = f"the L1 error reaches {worst:.3g}, and no histogram's can exceed 2"
        elif conditions == "hold" and observed == "converges":
            outcome = "supported"
            finding += ", which supports the limit but cannot prove it"
        elif conditions == "hold" and observed == "stalls":
            if excuse := self._excuse(metric):
                finding += f", but {excuse}"
            else:
                outcome = "contradicted"
                finding += ", although the cells have become many, small and well filled"
        return self.verdict(claim, metric, conditions, outcome, f"{premise}; {finding}", **fields)

    def verdict(
        self,
        claim: str,
        metric: str,
        conditions: Conditions,
        outcome: Outcome,
        reason: str,
        **fields: Any,
    ) -> Verdict:
        """A row about `metric`, with its trend. `expect` is about the error alone."""
        if len(lost := self.unresolved):
            sizes = "1 size" if len(lost) == 1 else f"{len(lost)} sizes"
            reason += f" (leaving out {sizes} from n = {size(lost[0])}, where resolution ran out)"
        return Verdict(
            distribution=self.distribution.title,
            scheme=self.scheme.title,
            claim=claim,
            metric=metric,
            conditions=conditions,
            expect=self.scheme.expect if metric == self.error else None,
            verdict=outcome,
            reason=f"{reason}.",
            **self.curve(metric).fields,
            **fields,
        )

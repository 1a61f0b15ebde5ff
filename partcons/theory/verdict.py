"""A claim from the papers, and a row of evidence about it."""

from dataclasses import dataclass
from typing import Literal

Conditions = Literal["hold", "fail", "unknown"]
Observed = Literal["converges", "stalls", "unclear"]
Outcome = Literal["supported", "contradicted", "not covered", "unclear"]


@dataclass(frozen=True)
class Claim:
    """A result as the report states it. `name` is its value in the `claim` column."""

    name: str
    title: str
    statement: str
    hypotheses: tuple[str, ...]
    when_broken: str  # what happens when a hypothesis fails


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """One row of verdicts.parquet."""

    distribution: str
    scheme: str
    claim: str
    conditions: Conditions
    observed: Observed
    slope: float | None = None
    slope_low: float | None = None
    slope_high: float | None = None
    predicted: float | None = None
    measured: float | None = None
    expect: Literal["converges", "stalls"] | None = None
    verdict: Outcome
    reason: str
    # Beyond the contract, for the figures:
    metric: str  # the metric in summary.parquet that `observed` and the slope describe
    slope_from: int | None = None  # the smallest n in the slope's window
    reference_slope: float | None = None  # a rate that theory gives for this curve

    @property
    def unmet(self) -> bool:
        """Whether the spec expected something other than what was observed."""
        return self.expect is not None and self.observed != self.expect

    @property
    def fails(self) -> bool:
        """Whether this row makes `partcons check` fail."""
        return self.unmet or self.verdict == "contradicted"

"""What the scripts share: they measure series against n, and give verdicts on them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from partcons import Verdict
from partcons.seeds import stream
from partcons.theory.trend import Curve
from partcons.theory.verdict import Outcome

Measure = Callable[[int, np.random.Generator], float]


def half_decades(first: float, last: float) -> list[int]:
    """Sizes from `first` to `last`, two to a decade."""
    count = round(2 * np.log10(last / first)) + 1
    return [round(n) for n in np.geomspace(first, last, count)]


def seed_from(rng: np.random.Generator) -> int:
    """A seed for `partcons.sample`."""
    return int(rng.integers(1 << 62))


@dataclass
class Series:
    """One metric, with a row of `values` for each size in `n` and a column for each replication."""

    distribution: str
    scheme: str
    metric: str
    n: Any
    values: Any
    verdicts: list[Verdict] = field(default_factory=list)

    @property
    def curve(self) -> Curve:
        if self.values.shape[1] == 1:  # a computed value, with no Monte Carlo error
            return Curve(self.n.astype(float), self.values[:, 0], np.zeros(len(self.n)))
        return Curve.of(np.repeat(self.n, self.values.shape[1]), self.values.ravel())

    def check(self, claim: str, met: bool, subject: str, relation: str, **fields: Any) -> None:
        """Record whether `subject` stood in the `relation` that the claim gives it."""
        reason = f"{subject} is {'' if met else 'not '}{relation}"
        self._add(claim, "supported" if met else "contradicted", reason, **fields)

    def limit(self, claim: str, premise: str, **fields: Any) -> None:
        """Record the evidence that the series tends to 0, as the claim says it does."""
        outcomes: dict[str, tuple[Outcome, str]] = {
            "converges": ("supported", "is still falling, which supports but cannot prove it"),
            "stalls": ("contradicted", "stalls"),
            "unclear": ("unclear", "shows no clear trend"),
        }
        outcome, finding = outcomes[self.curve.observed]
        reason = f"{premise} should tend to 0, and {finding}"
        self._add(claim, outcome, reason, expect="converges", **fields)

    def control(self, claim: str, broken: str, **fields: Any) -> None:
        """Record a series that breaks a hypothesis, and so is expected to stall."""
        last = float(self.curve.mean[-1])
        reason = f"Not covered, since {broken}; the last mean is {last:.3g}"
        self._add(claim, "not covered", reason, **{"expect": "stalls", "measured": last} | fields)

    def _add(self, claim: str, outcome: Outcome, reason: str, **fields: Any) -> None:
        self.verdicts.append(
            Verdict(
                distribution=self.distribution,
                scheme=self.scheme,
                metric=self.metric,
                claim=claim,
                conditions="fail" if outcome == "not covered" else "hold",
                verdict=outcome,
                reason=f"{reason}.",
                **self.curve.fields,
                **fields,
            )
        )


@dataclass
class Ledger:
    """The series of one script."""

    seed: int
    series: list[Series] = field(default_factory=list)

    def measure(
        self,
        distribution: str,
        scheme: str,
        metric: str,
        sizes: Iterable[int],
        value: Measure,
        replications: int = 1,
    ) -> Series:
        """Add a series. Those of one distribution share their random numbers, so are paired."""
        n = np.array(list(sizes))
        values = [
            [value(size, stream(self.seed, distribution, size, r)) for r in range(replications)]
            for size in n.tolist()
        ]
        self.series.append(Series(distribution, scheme, metric, n, np.array(values, dtype=float)))
        return self.series[-1]

    @property
    def verdicts(self) -> list[Verdict]:
        return [verdict for series in self.series for verdict in series.verdicts]

    @property
    def rows(self) -> dict[str, list[Any]]:
        """The columns that `partcons.record` takes."""
        table: dict[tuple[Any, ...], dict[str, float]] = {}
        for s in self.series:
            for (i, replication), value in np.ndenumerate(s.values):
                key = (s.distribution, s.scheme, int(s.n[i]), replication)
                table.setdefault(key, {})[s.metric] = value
        names = ("distribution", "scheme", "n", "replication")
        keys = {name: [key[i] for key in table] for i, name in enumerate(names)}
        metrics = dict.fromkeys(s.metric for s in self.series)
        return keys | {m: [row.get(m, np.nan) for row in table.values()] for m in metrics}

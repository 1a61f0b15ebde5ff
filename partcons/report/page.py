"""The page: a scoreboard, and then each claim with its evidence."""

from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple, get_args

from jinja2 import Environment, PackageLoader, StrictUndefined

from partcons import __version__
from partcons.report.curves import main_metrics
from partcons.report.grids import Grid
from partcons.report.numbers import short, slope_text
from partcons.report.tables import grids
from partcons.results import RESOLVED_SPEC, Results
from partcons.theory.claims import CLAIMS
from partcons.theory.verdict import Claim, Outcome, Verdict


class Picture(NamedTuple):
    name: str
    caption: str
    png: bytes

    @property
    def source(self) -> str:
        return f"data:image/png;base64,{b64encode(self.png).decode()}"

    @property
    def pixels(self) -> tuple[int, int]:
        """The width and height, from the file's header."""
        return int.from_bytes(self.png[16:20]), int.from_bytes(self.png[20:24])


@dataclass
class Experiment:
    """What the page and a notebook show of one experiment."""

    results: Results
    pictures: Sequence[Picture] = ()
    anchor: str = ""
    home: str | None = None  # the claim under which its figures are embedded

    @property
    def verdicts(self) -> list[Verdict]:
        """Those that need attention come first."""
        rows = (Verdict(**row) for row in self.results.table("verdicts").to_pylist())
        return sorted(rows, key=lambda row: not _alarming(row))

    @property
    def failed(self) -> int:
        cases = self.results.summary.drop_duplicates(["distribution", "scheme", "n"])
        return int(cases["failed"].sum())

    @property
    def tables(self) -> list[Grid]:
        return list(grids(self.results))

    @property
    def spec(self) -> str:
        return (self.results.folder / RESOLVED_SPEC).read_text(encoding="utf-8")


@dataclass
class Section:
    """A claim, and the verdicts on it from each experiment."""

    claim: Claim
    anchor: str
    evidence: list[tuple[Experiment, list[Verdict]]] = field(default_factory=list)

    @property
    def counts(self) -> Counter[str]:
        rows = [row for _, rows in self.evidence for row in rows]
        return Counter([row.verdict for row in rows] + ["unmet" for r in rows if r.unmet])


def page(found: Sequence[tuple[Results, Sequence[Picture]]]) -> str:
    """One self-contained HTML page for these experiments and their figures."""
    experiments = [Experiment(*item, anchor=f"experiment-{i + 1}") for i, item in enumerate(found)]
    sections = {name: Section(claim, name) for name, claim in CLAIMS.items()}
    for experiment in experiments:
        rows = experiment.verdicts
        for name in dict.fromkeys(row.claim for row in rows):
            own = Section(Claim(name, name, "", (), ""), f"claim-{len(sections)}")
            evidence = (experiment, [row for row in rows if row.claim == name])
            sections.setdefault(name, own).evidence.append(evidence)

    shown = [section for section in sections.values() if section.evidence]
    for experiment in experiments:
        experiment.home = _home(experiment, shown)
    for section in shown:
        section.evidence.sort(key=lambda item: item[0].home != section.anchor)
    return render_html(
        "index.html",
        title=experiments[0].results.title
        if len(found) == 1
        else "Consistency of partitioning rules",
        experiments=experiments,
        sections=shown,
        total=sum((section.counts for section in shown), Counter[str]()),
    )


def _home(experiment: Experiment, sections: Sequence[Section]) -> str | None:
    """The claim that an experiment is most about.

    That is one with no other evidence, or else the one that judges most of its main curves, and on
    a tie the more specific: general theorems cover nearly every run.
    """
    main = main_metrics(experiment.results.summary["metric"].unique())
    ranks = {}
    for place, section in enumerate(sections):
        others = len(section.evidence) - 1
        for rows in (rows for source, rows in section.evidence if source is experiment):
            judged = sum(row.metric in main for row in rows)
            ranks[section.anchor] = (others > 0, -judged, others, -place)
    return min(ranks, key=ranks.__getitem__, default=None)


def _alarming(row: Verdict) -> bool:
    return row.unmet or row.verdict == "contradicted"


def render_html(template: str, **context: Any) -> str:
    return _templates().get_template(template).render(context)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("partcons.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"outcomes": get_args(Outcome), "version": __version__}
    templates.globals |= {"alarming": _alarming, "short": short, "slope_text": slope_text}
    return templates

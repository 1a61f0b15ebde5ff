"""`partcons table`: means with their standard errors, or the n at which they reach a value."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from partcons.errors import InputError, suggest
from partcons.report.curves import check_metric, cleaned, groups, main_metrics, metric_title
from partcons.report.grids import Grid, as_latex, as_markdown, as_text
from partcons.report.numbers import size, with_error
from partcons.report.reach import Reach, reaches
from partcons.results import Results, find
from partcons.theory.trend import Curve

# Each writer, with the most schemes and rows that it sets in one table.
_WRITERS = {
    "text": (as_text, 4, math.inf),
    "markdown": (as_markdown, 6, math.inf),
    "latex": (as_latex, 3, 34),
}
FORMATS = ("text", "csv", "markdown", "latex")
_CASE = ["distribution", "scheme", "n", "metric"]
_LEVELS = {"mean": "mean", "q95": "95% quantile"}
# A note is printed under a table if one of its cells has the mark.
_NOTES = {
    "failed]": "Failed replications are counted in brackets, and left out of the mean.",
    "†": "† The numerical error (eval_error) exceeds the standard error and 2% of the mean.",
    "≈": "≈ Interpolated in logarithms between two simulated sizes.",
    "≤": "≤ Already below at the smallest simulated size.",
    "extrapolated": "An extrapolated size lies beyond those simulated, along the fitted slope.",
}


def table(
    path: str | Path, metric: str | None = None, reach: float | None = None, format: str = "text"
) -> str:
    """The tables of the experiments at `path`, for `metric` or else for each one's main error."""
    if format not in FORMATS:
        raise InputError(f"unknown format '{format}'. {suggest(format, FORMATS)}")
    if reach is not None and not 0 < reach < math.inf:
        raise InputError(f"--reach takes a positive value of the error, such as 0.05, not {reach}.")
    found = find(path)
    metric = check_metric(metric, found)
    if format == "csv":
        frames = [_csv_rows(results, _rows(results, metric), reach) for results in found]
        return _as_csv(pd.concat([frame for frame in frames if len(frame)] or frames))
    write, columns, rows = _WRITERS[format]
    made = (grid for results in found for grid in grids(results, metric, reach, columns))
    return "\n".join(write(piece) for grid in made for piece in _pieces(grid, rows))


def grids(
    results: Results, metric: str | None = None, value: float | None = None, columns: int = 1000
) -> Iterator[Grid]:
    """An experiment's tables, each with at most `columns` schemes; of sizes, if given a `value`."""
    for name, rows in _rows(results, metric).groupby("metric", sort=False):
        subject = f"{results.title}: {metric_title(name)}"
        if value is not None:
            yield _reach_grid(
                f"{subject} stays below {value:g} from this n on", results, rows, value
            )
            continue
        yield from _mean_grids(f"{subject}, mean (standard error)", rows, columns)
        paired = results.differences[results.differences["metric"] == name]
        for baseline, differences in paired.groupby("baseline"):
            title = f"{subject} minus that of {baseline}, on the same samples"
            yield from _mean_grids(title, _marked(differences, rows, baseline), columns)


def _marked(differences: pd.DataFrame, rows: pd.DataFrame, baseline: str) -> pd.DataFrame:
    """Differences with the marks of both their sides. A pair has failed if either side has."""
    case = ["distribution", "n"]
    ours = rows.assign(total=rows["replications"] + rows["failed"])
    theirs = rows.loc[rows["scheme"] == baseline, [*case, "failed", "unresolved"]]
    both = differences.merge(ours[[*case, "scheme", "total", "failed", "unresolved"]])
    both = both.merge(theirs, on=case, suffixes=("", "_too"))
    lost = (both["total"] - both["replications"]) * (both["failed"] + both["failed_too"] > 0)
    return both.assign(failed=lost, unresolved=both["unresolved"] | both["unresolved_too"])


def _rows(results: Results, metric: str | None) -> pd.DataFrame:
    rows = cleaned(results.summary)
    return rows[rows["metric"].isin([metric] if metric else main_metrics(rows["metric"].unique()))]


def _mean_grids(title: str, rows: pd.DataFrame, columns: int) -> Iterator[Grid]:
    schemes = rows["scheme"].unique()
    for chunk in np.array_split(np.array(schemes), -(-len(schemes) // columns)):
        shown = rows[rows["scheme"].isin(chunk)]
        cells: dict[str, dict[int, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
        for row in shown.itertuples():
            marks = " †" * row.unresolved + f" [{row.failed} failed]" * bool(row.failed)
            cells[row.distribution][row.n][row.scheme] = with_error(row.mean, row.se) + marks
        sections = [
            (name, [[size(n), *(by_n[n].get(s, "") for s in chunk)] for n in sorted(by_n)])
            for name, by_n in cells.items()
        ]
        yield Grid(title, ["n", *chunk], sections, [_replications(shown), *_notes(sections)])


def _replications(rows: pd.DataFrame) -> str:
    least, most = rows["replications"].min(), rows["replications"].max()
    return f"Replications in each mean: {least if least == most else f'{least} to {most}'}."


def _notes(sections: Sequence[tuple[str, list[list[str]]]]) -> list[str]:
    text = " ".join(cell for _, rows in sections for row in rows for cell in row[1:])
    return [note for mark, note in _NOTES.items() if mark in text]


def _reaches(results: Results, rows: pd.DataFrame, value: float) -> Iterator[tuple[Any, ...]]:
    """For each curve: its three labels, its failures, and the Reach of each level."""
    conditions = results.verdicts.groupby(["distribution", "scheme"])["conditions"].agg(set)
    for key, columns in groups(rows, "distribution", "scheme", "metric"):
        known = conditions.get(key[:2], set())
        # Where theory gives no consistency, a floor may lie just beyond the sizes simulated.
        extend = ("fail" not in known or "hold" in known) and not columns["unresolved"].any()
        mean = Curve(columns["n"].astype(float), columns["mean"], columns["se"])
        yield *key, columns["failed"].sum(), *reaches(mean, columns["q95"], value, extend)


def _reach_grid(title: str, results: Results, rows: pd.DataFrame, value: float) -> Grid:
    sections = defaultdict(list)
    for distribution, scheme, _, failed, *found in _reaches(results, rows, value):
        mark = f" [{failed} failed]" * bool(failed)
        sections[distribution].append([scheme, *(_reach_text(r) + mark for r in found)])
    body = list(sections.items())
    notes = [_replications(rows), *_notes(body)]
    return Grid(title, ["scheme", *_LEVELS.values()], body, notes, labels=1)


def _reach_text(found: Reach) -> str:
    if found.n is None:
        return "not reached (stalls)" if found.basis == "stalls" else found.basis
    if found.basis in ("smallest n", "simulated"):
        return "≤ " * (found.basis == "smallest n") + size(found.n)
    rough = str(found.n) if found.n < 1000 else re.sub(r"\+0?", "", f"{found.n:.1e}")
    return f"≈ {rough}" if found.basis == "interpolated" else f"{rough} (extrapolated)"


def _pieces(grid: Grid, most: float) -> Iterator[Grid]:
    """The table in pieces of at most `most` lines, split between sections where possible."""
    sections: list[tuple[str, list[list[str]]]] = []
    for name, rows in grid.sections:
        step = int(min(len(rows), most - 1))
        for part in (rows[i : i + step] for i in range(0, len(rows), step)):
            if sum(len(earlier) + 1 for _, earlier in sections) + len(part) + 1 > most:
                yield replace(grid, sections=sections)
                sections = []
            sections.append((name, part))
    yield replace(grid, sections=sections)


def _csv_rows(results: Results, rows: pd.DataFrame, value: float | None) -> pd.DataFrame:
    if value is None:
        frame = rows[[*_CASE, "mean", "se", "q95", "replications", "failed", "eval_error"]].assign(
            rounded=list(map(with_error, rows["mean"], rows["se"]))
        )
        if len(results.differences):
            names = {"mean": "difference", "se": "difference_se", "replications": "pairs"}
            frame = frame.merge(results.differences.rename(columns=names), how="left", on=_CASE)
            frame["pairs"] = frame["pairs"].astype("Int64")
    else:
        found = [(*head, value, *mean, *q95) for *head, mean, q95 in _reaches(results, rows, value)]
        levels = [f"{level}_{part}" for level in _LEVELS for part in Reach._fields]
        frame = pd.DataFrame(
            found, columns=["distribution", "scheme", "metric", "failed", "value", *levels]
        )
    frame.insert(0, "experiment", results.name)
    return frame


def _as_csv(frame: pd.DataFrame) -> str:
    def inert(cell: Any) -> Any:
        """Spreadsheets would run text that starts like a formula; an apostrophe stops them."""
        return f"'{cell}" if isinstance(cell, str) and re.match(r"\s*[=+\-@]", cell) else cell

    texts = frame.select_dtypes(exclude="number")
    return frame.assign(**texts.map(inert)).to_csv(index=False, lineterminator="\n")

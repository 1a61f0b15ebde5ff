"""What the commands print about finished results. Labels are printed as the text they are."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from partcons.results import RESOLVED_SPEC, TABLES, Results

_MOST_ROWS = 30


def aligned(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A plain table. Nothing is cut or wrapped, so that it can be searched and pasted."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    lines = [header, ["-" * width for width in widths], *rows]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def _measurement(row: dict[str, Any]) -> str:
    mean = "none" if row["mean"] is None else f"{row['mean']:.4g}"
    se = f" ± {row['se']:.2g}" if row["se"] is not None and math.isfinite(row["se"]) else ""
    return f"{mean}{se} at n = {row['n']:g}"


def overview(results: Results) -> str:
    """Each pair's main metric, with its standard error, at the smallest and the largest n."""
    lines = []
    summary = results.table("summary").to_pylist()
    for labels, group in groupby(summary, lambda row: (row["distribution"], row["scheme"])):
        rows = list(group)
        metric = min((row["metric"] for row in rows), key=lambda name: name != "excess_risk")
        rows = [row for row in rows if row["metric"] == metric]
        failed = sum(row["failed"] for row in rows)
        ends = (_measurement(rows[0]), _measurement(rows[-1]) if rows[1:] else "")
        lines.append((*labels, metric, *ends, f"{failed:,}" if failed else ""))
    header = ["distribution", "scheme", "metric", "first", "last", "failed"]
    used = [i for i in range(len(header)) if any(line[i] for line in lines)]
    text = aligned([header[i] for i in used], [[r[i] for i in used] for r in lines[:_MOST_ROWS]])
    more = len(lines) - _MOST_ROWS
    return text + (f"\n... and {more} more: `partcons table` shows all." if more > 0 else "")


def failed_rows(results: Results) -> int:
    """How many replications failed."""
    rows = results.table("summary").to_pylist()
    return sum({(r["distribution"], r["scheme"], r["n"]): r["failed"] for r in rows}.values())


def _unmet(verdict: dict[str, Any]) -> bool:
    return verdict["expect"] not in (None, verdict["observed"])


def fails(verdict: dict[str, Any]) -> bool:
    """Whether a row of the verdicts makes `partcons check` fail."""
    return verdict["verdict"] == "contradicted" or _unmet(verdict)


def verdict_list(results: Results, reasons: bool) -> str:
    """The verdicts by pair. Those that fail the check always come with their reason."""
    lines = []
    verdicts = results.table("verdicts").to_pylist()
    width = max((len(verdict["claim"]) for verdict in verdicts), default=0)
    for labels, group in groupby(verdicts, lambda row: (row["scheme"], row["distribution"])):
        lines.append(" on ".join(labels))
        for v in group:
            facts = f"conditions {v['conditions']}, observed {v['observed']}"
            if v["expect"]:
                facts += f", expected {v['expect']}" + (": NOT MET" if _unmet(v) else "")
            lines.append(f"  {v['claim']:<{width}}  {v['verdict']:<12}  {facts}")
            if reasons or fails(v):
                lines.append(f"    {v['reason']}")
    return "\n".join(lines) or "No claim applies."


def paths(results: Results) -> str:
    files = [*(f"{name}.parquet" for name in TABLES), RESOLVED_SPEC]
    return "\n".join(f"Wrote {results.folder / name}" for name in files)

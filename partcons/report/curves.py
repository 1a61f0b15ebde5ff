"""Rows of a summary, as the curves and notes of a panel."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from partcons.arrays import Floats
from partcons.component import spelled
from partcons.errors import InputError
from partcons.report.charts import Curve, Key
from partcons.report.numbers import short, slope_text
from partcons.results import Results
from partcons.theory.trend import fit_slope

_TITLES = {
    "l1": "L₁ error",
    "l1_normalized": "L₁ error, normalised",
    "l1_estimation": "estimation part",
    "l1_approximation": "approximation part",
    "hellinger": "Hellinger distance",
    "excess_risk": "excess risk",
    "estimation_error": "estimation error",
    "approximation_error": "approximation error",
    "local_diameter": "local diameter",
}
_MAIN = ("l1", "excess_risk")  # the metrics that `eval_error` belongs to
_ROUNDING = 1e-14  # of the built-in errors, which are differences of sums of order 1

Columns = Mapping[str, Any]  # of some rows, as arrays


def metric_title(metric: str) -> str:
    return _TITLES.get(metric, metric)


def main_metrics(metrics: Sequence[str]) -> list[str]:
    """The L1 error and the excess risk, or all of `metrics` if it has neither."""
    return [name for name in metrics if name in _MAIN] or list(metrics)


def check_metric(metric: str | None, found: Sequence[Results]) -> str | None:
    """The stored metric that `metric` spells."""
    names = list(dict.fromkeys(name for results in found for name in results.summary["metric"]))
    if metric is not None and (metric := spelled(metric, names)) not in names:
        raise InputError(
            f"these results have no metric '{metric}'. They have {', '.join(names)}; for another, "
            "add it to `metrics` in the spec and run it again."
        )
    return metric


def without_rounding(values: Any, metric: Any) -> Floats:
    """The values of one metric, or of one for each value, with rounding errors set to 0."""
    noise = (np.abs(values) < _ROUNDING) & np.isin(metric, list(_TITLES))
    return np.where(noise, 0.0, values)


def cleaned(summary: pd.DataFrame) -> pd.DataFrame:
    """The summary with exact zeros, and a column `unresolved` for a large numerical error."""
    rows = summary.copy()
    for column in ("mean", "se", "q05", "q95"):
        rows[column] = without_rounding(rows[column], rows["metric"])
    large = rows["eval_error"] > np.fmax(0.02 * rows["mean"].abs(), np.fmax(rows["se"], 1e-6))
    rows["unresolved"] = large & rows["metric"].isin(_MAIN)
    return rows


def groups(rows: pd.DataFrame, *keys: str) -> Iterator[tuple[Any, Columns]]:
    """The rows for each value of `keys`, in order of first appearance, and each in order of n."""
    columns = {name: rows[name].to_numpy() for name in rows}
    found = rows.groupby(list(keys), sort=False, observed=True).indices
    for key, index in sorted(found.items(), key=lambda item: item[1][0]):
        index = index[np.argsort(columns["n"][index], kind="stable")]
        yield key, {name: column[index] for name, column in columns.items()}


def estimate_curves(x: Floats, rows: Columns, style: int) -> list[Curve]:
    """The mean, its Student interval, and the spread of the replications."""
    mean, several = rows["mean"], rows["replications"] > 1
    half = stdtrit(np.maximum(rows["replications"] - 1, 1), 0.975) * rows["se"]
    curves = [Curve("mean", x, mean, style)]
    if several.any():
        curves += [
            Curve("interval", x, np.array([mean - half, mean + half]), style),
            Curve("spread", x, np.where(several, [rows["q05"], rows["q95"]], np.nan), style),
        ]
    return curves


def slope_curves(
    rows: Columns, verdicts: list[Any], style: int, fitted: bool
) -> tuple[list[Curve], list[Key]]:
    """Any rate from theory and, if wanted, the fitted line, with a note for each."""
    n, mean = rows["n"].astype(float), rows["mean"]
    curves, notes = [], []
    stated = [(v.slope, v.slope_low, v.slope_high, v.slope_from) for v in verdicts]
    fit = next((s for s in stated if pd.notna(list(s)).all()), fit_slope(n, mean, rows["se"]))
    window = (mean > 0) & (mean < np.inf) & (n >= (fit[-1] if fit else 0))
    if window.sum() < 2:
        return [], []

    def line(slope: float, factor: float) -> Floats:
        level = np.mean(np.log(mean[window]) - slope * np.log(n[window]))
        return factor * np.exp(level + slope * np.log(n[window]))

    if fit and fitted:
        curves.append(Curve("fit", n[window], line(fit[0], 1), style))
        notes.append(Key(f"slope {slope_text(*fit[:3])}, n ≥ {short(fit[-1])}", "dot", style))
    for rate in sorted({v.reference_slope for v in verdicts if pd.notna(v.reference_slope)}):
        # Theory gives the slope and not the level, so the line is set just above the curve.
        lift = max(1.15, (mean[window].max() / mean[window].min()) ** 0.12)
        curves.append(Curve("reference", n[window][[0, -1]], line(rate, lift)[[0, -1]], style))
        notes.append(Key(f"theory's slope {short(rate, 3)}", "reference", style))
    return curves, notes


def warnings(rows: Columns, style: int) -> list[Key]:
    """Notes on replications that failed, and on means that cannot be drawn or trusted."""
    notes = []
    if failed := rows["failed"].sum():
        notes.append(f"{failed} of {failed + rows['replications'].sum()} replications failed")
    if (missing := ~np.isfinite(rows["mean"]) & (rows["failed"] == 0)).any():
        notes.append(f"no finite mean at {missing.sum()} of {len(missing)} sizes")
    if rows["unresolved"].any():
        notes.append(f"large numerical error from n = {short(rows['n'][rows['unresolved']][0])}")
    return [Key(note, "dot", style) for note in notes]

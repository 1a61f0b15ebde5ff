"""The error against a swept parameter."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from partcons.report.charts import Curve, Key, Panel, Plot
from partcons.report.curves import estimate_curves, groups, metric_title, warnings
from partcons.report.numbers import short
from partcons.results import Results

_CASE = ["distribution", "scheme", "n"]
_FEWEST = 3  # values of the parameter; two show no more than the convergence figure does


def sweep_panels(
    results: Results, rows: pd.DataFrame, replicates: pd.DataFrame, styles: Mapping[str, int]
) -> Iterator[tuple[str, list[Panel]]]:
    """For each swept parameter, the panels of one metric's summary `rows`."""
    entries = {entry["label"]: entry for entry in results.spec["scheme"]} if results.sweeps else {}
    families: dict[str, dict[str, str]] = defaultdict(dict)  # schemes that differ in one parameter
    for scheme, sweep in results.sweeps.items():
        for parameter in sweep["parameters"]:
            others = [entries[scheme].get(key) for key in sweep["parameters"] if key != parameter]
            families[parameter][scheme] = repr((sweep["group"], others))

    for parameter, family in families.items():
        # A parameter that shares its name with another column is stored under a longer one.
        column = next((c for c in (f"scheme_{parameter}", parameter) if c in replicates), None)
        if column is None or replicates[column].dtype.kind not in "if":
            continue
        values = replicates.groupby(_CASE, observed=True)[column].first().rename("value")
        swept = rows.join(values.astype(float), on=_CASE).assign(family=rows["scheme"].map(family))
        swept = swept.dropna(subset=["value", "family"])
        panels = [
            _panel(name, own, styles) for name, own in swept.groupby("distribution", sort=False)
        ]
        yield parameter, [panel for panel in panels if panel.plots[0].curves]


def _panel(distribution: str, rows: pd.DataFrame, styles: Mapping[str, int]) -> Panel:
    """A line through each family at the largest n that has the most values of the parameter."""
    variety = rows.groupby("n")["value"].nunique()
    n = variety[::-1].idxmax()
    curves: list[Curve] = []
    notes: list[Key] = []
    for _, family in rows[rows["n"] == n].sort_values("value").groupby("family"):
        if family["value"].nunique() < _FEWEST:
            continue
        curves.append(Curve("link", np.array(family["value"]), np.array(family["mean"])))
        for scheme, point in groups(family, "scheme"):
            curves += estimate_curves(point["value"], point, styles[scheme])
            notes += warnings(point, styles[scheme])
    plot = Plot(metric_title(rows["metric"].iloc[0]), curves)
    return Panel(f"{distribution}, n = {short(n)}", [plot], notes)

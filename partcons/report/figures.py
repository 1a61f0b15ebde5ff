"""The figures of an experiment. Each is made only where it has something to show."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from partcons.report.charts import Chart, Curve, Key, Panel, Plot, Sketch, Strip
from partcons.report.curves import (
    Columns,
    cleaned,
    estimate_curves,
    groups,
    main_metrics,
    metric_title,
    slope_curves,
    warnings,
    without_rounding,
)
from partcons.report.numbers import short
from partcons.report.sweeps import sweep_panels
from partcons.results import Results

_PARTS = {
    "risk": ("estimation_error", "approximation_error"),
    "l1": ("l1_estimation", "l1_approximation"),
}
_SHRINKAGE = ("diameter", "local_diameter")
_PATHS = 30  # in a panel
# What the legend says if a figure has the stroke.
_STROKE_KEYS = {
    "interval": [Key("mean and its 95% Monte Carlo interval", "interval")],
    "spread": [Key("5% to 95% of replications", "spread")],
    "fit": [Key("fitted slope, ± 95% interval", "fit")],
    "reference": [Key("theory's slope, at an arbitrary level", "reference")],
    "path": [Key("one replication", "path"), Key("mean tail maximum", "mean")],
    "worst": [Key("largest tail maximum", "worst")],
}


class Figures:
    """The charts of one experiment. `styles` numbers the colour and marker of each scheme."""

    def __init__(self, results: Results, styles: Mapping[str, int]) -> None:
        self.results, self.styles = results, styles
        self.summary = cleaned(results.summary)
        self.metrics = list(self.summary["metric"].unique())
        self.several_sizes = self.summary["n"].nunique() > 1
        self.replicates = results.table("replicates").to_pandas(strings_to_categorical=True)
        self.verdicts = defaultdict(list)
        for row in results.verdicts.itertuples():
            self.verdicts[row.distribution, row.scheme, row.metric].append(row)

    def charts(self, metric: str | None = None) -> list[Chart]:
        """Every chart. `metric`, if this experiment has it, replaces the usual errors."""
        parts = {name: both for name, both in _PARTS.items() if set(both) <= set(self.metrics)}
        elsewhere = {"risk" if "excess_risk" in self.metrics else "", *sum(parts.values(), ())}
        main = main_metrics(self.metrics)
        curves = dict.fromkeys(main + [name for name in self.metrics if name not in elsewhere])
        if metric is not None and metric in self.metrics:
            main, curves = [metric], {metric: None}
        charts = [self._convergence(name) for name in curves]
        charts += [chart for name in main for chart in self._sweeps(name)]
        charts += [self._parts(name, both) for name, both in parts.items()]
        charts += [self._conditions(), *map(self._paths, main)]
        return [page for chart in charts for page in self._pages(chart)] + self._strips()

    def _by_distribution(self, rows: pd.DataFrame) -> dict[str, list[tuple[str, Columns]]]:
        found = defaultdict(list)
        for (distribution, scheme), columns in groups(rows, "distribution", "scheme"):
            found[distribution].append((scheme, columns))
        return found

    def _panels(self, metric: str, part: bool = False) -> Iterator[Panel]:
        """The mean of a metric against n, or scheme beside scheme if there is only one n."""
        rows = self.summary[self.summary["metric"] == metric]
        for distribution, schemes in self._by_distribution(rows).items():
            curves, counts, notes = [], [], []
            for place, (scheme, columns) in enumerate(schemes):
                style = self.styles[scheme]
                x = columns["n"].astype(float) if self.several_sizes else np.array([float(place)])
                verdicts = self.verdicts[distribution, scheme, metric]
                lines, slopes = slope_curves(columns, verdicts, style, fitted=not part)
                curves += estimate_curves(x, columns, style) + lines
                notes += slopes + warnings(columns, style)
                if not part and np.isfinite(columns["cells"]).any():
                    counts.append(Curve("mean", x, columns["cells"], style))
            main = Plot(metric_title(metric), curves, 0.75 if part else 1)
            plots = [main, Plot("cells", counts, 0.36)]
            title = distribution
            if not self.several_sizes:
                title += f", n = {short(rows['n'].iloc[0])}"
            yield Panel(title, [plot for plot in plots if plot.curves], notes)

    def _against_n(self, name: str, caption: str, panels: Sequence[Panel]) -> Chart:
        chart = Chart(name, caption, panels=list(panels))
        return chart if self.several_sizes else replace(chart, x_label="")

    def _convergence(self, metric: str) -> Chart:
        caption = (
            f"Mean {metric_title(metric)} {'against n' if self.several_sizes else 'by scheme'}."
        )
        panels = list(self._panels(metric))
        return self._against_n(f"convergence-{_slug(metric)}", caption, panels)

    def _parts(self, name: str, metrics: tuple[str, str]) -> Chart:
        upper, lower = ({p.title: p for p in self._panels(m, part=True)} for m in metrics)
        panels = [
            Panel(p.title, p.plots + q.plots, list(dict.fromkeys(p.notes + q.notes)))
            for p in upper.values()
            if (q := lower.get(p.title))
        ]
        caption = "The error due to sampling, and that of the best estimate on the same cells."
        return self._against_n(f"parts-{name}", caption, panels)

    def _conditions(self) -> Chart:
        caption = (
            "Cells per point, which condition (a) needs to tend to 0, and the mean diameter of the "
            "cell of X relative to the bulk of the distribution, which condition (c) needs to."
        )
        widths = [name for name in _SHRINKAGE if name in self.replicates]
        if not widths or not self.several_sizes:
            return Chart("conditions", caption)
        cases = self.replicates.groupby(["distribution", "scheme", "n"], sort=False, observed=True)
        means = cases[["cells", *widths]].mean().reset_index()
        panels = []
        for distribution, schemes in self._by_distribution(means).items():
            plots = [Plot(label, [], 0.65) for label in ("cells / n", *map(metric_title, widths))]
            for scheme, columns in schemes:
                n = columns["n"].astype(float)
                measured = [columns["cells"] / n, *(columns[name] for name in widths)]
                for plot, y in zip(plots, measured, strict=True):
                    if np.isfinite(y).any():
                        plot.curves.append(Curve("mean", n, y, self.styles[scheme]))
            if plots := [plot for plot in plots if plot.curves]:
                panels.append(Panel(distribution, plots))
        return Chart("conditions", caption, panels=panels)

    def _paths(self, metric: str) -> Chart:
        rows = self.replicates
        if self.results.spec.get("sampling") != "points":
            rows = rows[rows["sampling"] == "points"]
        rows = rows[["distribution", "scheme", "n", "replication", metric]].dropna()
        panels = []
        for distribution, schemes in self._by_distribution(rows).items():
            curves = []
            for scheme, columns in schemes:
                shown = max(2, _PATHS // len(schemes))
                curves += _path_curves(columns, metric, shown, self.styles[scheme])
            if curves:
                panels.append(Panel(distribution, [Plot(metric_title(metric), curves)]))
        caption = (
            f"The {metric_title(metric)} along single sample paths. A path's tail maximum at n is "
            "its worst value from n on. Markers show the mean tail maximum, which tends to 0 under "
            "almost-sure convergence; here it can only look as far as the largest n."
        )
        return Chart(f"paths-{_slug(metric)}", caption, panels=panels)

    def _sweeps(self, metric: str) -> Iterator[Chart]:
        rows = self.summary[self.summary["metric"] == metric]
        for parameter, panels in sweep_panels(self.results, rows, self.replicates, self.styles):
            caption = f"Mean {metric_title(metric)} against {parameter}, at fixed n."
            yield Chart(f"sweep-{_slug(parameter)}-{_slug(metric)}", caption, parameter, panels)

    def _pages(self, chart: Chart) -> Iterator[Chart]:
        """The chart in pieces that fit a page, each with the legend that it needs."""
        schemes = self.summary["scheme"].unique()
        most = 6 if len(schemes) <= 8 else 2
        count = -(-len(chart.panels) // most)
        for page in range(count):
            first, last = (-(-len(chart.panels) * i // count) for i in (page, page + 1))
            panels = chart.panels[first:last]
            curves = [curve for panel in panels for plot in panel.plots for curve in plot.curves]
            styles, strokes = {c.style for c in curves}, {c.stroke for c in curves}
            legend = [Key(s, "mean", self.styles[s]) for s in schemes if self.styles[s] in styles]
            strokes_key = [key for s, keys in _STROKE_KEYS.items() if s in strokes for key in keys]
            name = chart.name if count == 1 else f"{chart.name}-{page + 1}"
            yield replace(chart, name=name, panels=panels, legend=[legend, strokes_key])

    def _strips(self) -> list[Chart]:
        path = self.results.folder / "sketches.parquet"
        cases = set(self.summary[["distribution", "scheme", "n"]].itertuples(index=False))
        strips: dict[str, list[Sketch]] = defaultdict(list)
        for row in pq.ParquetFile(path).read().to_pylist() if path.exists() else []:
            if (row["distribution"], row["scheme"], row["n"]) in cases:
                strips[f"{row['distribution']} — {row['scheme']}"].append(Sketch.from_row(row))
        caption = (
            "The first replication at growing n. Cells are shaded by height or coloured by vote. "
            "The black line is the truth: the density or its contours, or for classifiers the "
            "posterior on the line and the Bayes boundary on the plane."
        )
        rows = [Strip(title, sketches) for title, sketches in strips.items()]
        return [Chart("partitions", caption, strips=rows)] if rows else []


def _path_curves(rows: Columns, metric: str, shown: int, style: int) -> list[Curve]:
    """The first `shown` paths, and the mean and the largest of all paths' tail maxima."""
    n, column = np.unique(rows["n"].astype(float), return_inverse=True)
    replications, row = np.unique(rows["replication"], return_inverse=True)
    if len(n) < 3:
        return []
    paths = np.full((len(replications), len(n)), np.nan)
    paths[row, column] = without_rounding(rows[metric], metric)
    tails = np.fmax.accumulate(paths[:, ::-1], axis=1)[:, ::-1]
    # A path that ends early (a failure, or precision reached) has no tail maximum to speak of.
    tails = tails[~np.isnan(paths[:, -1])]
    return [
        *(Curve("path", n, path, style) for path in paths[:shown]),
        Curve("worst", n, tails.max(axis=0), style),
        Curve("mean", n, tails.mean(axis=0), style),
    ]


def _slug(text: str) -> str:
    """A part of a file name that is safe everywhere, and differs for different texts."""
    plain = re.sub(r"\W+", "_", text.lower()).strip("_")[:40]
    return plain if plain == text else f"{plain}_{sha256(text.encode()).hexdigest()[:6]}"

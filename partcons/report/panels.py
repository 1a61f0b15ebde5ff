"""Draws the panels of a chart in a grid."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.patches import Polygon
from matplotlib.transforms import Bbox

from partcons.arrays import Floats
from partcons.report.charts import Chart, Curve, Panel, Plot
from partcons.report.lettering import inches, wrapped
from partcons.report.scales import BREAK, Scale
from partcons.report.sheet import LABEL, PAD, SMALL, TITLE, Sheet, leading
from partcons.report.style import FAINT, INK, colour, line_style

_NARROWEST = 2.1  # inches, of a panel
_GAP = 0.09  # between stacked plots
_TICK = 0.035


def draw_panels(sheet: Sheet, chart: Chart) -> float:
    """Draw the legend and the panels, and return where they end."""
    top = PAD
    for keys, size in zip(chart.legend, (LABEL, SMALL), strict=True):
        top = sheet.keys(keys, PAD, top, sheet.width - 2 * PAD, size) + PAD
    rows = -(-len(chart.panels) // max(1, int(sheet.width / _NARROWEST)))
    columns = -(-len(chart.panels) // rows)
    width = sheet.width / columns
    x = np.concatenate([c.x for p in chart.panels for plot in p.plots for c in plot.curves])
    across = Scale.covering(x, x) if chart.x_label else Scale(x.min() - 1, x.max() + 1, log=False)

    for start in range(0, len(chart.panels), columns):
        row = chart.panels[start : start + columns]
        titles = [wrapped(panel.title, TITLE, width - 0.65) for panel in row]
        top += max(map(len, titles)) * leading(TITLE)
        ends = []
        for i, (panel, title) in enumerate(zip(row, titles, strict=True)):
            left, right = i * width, (i + 1) * width
            box = _draw_plots(sheet, chart, panel, across, left, right - 0.1, top + 0.03)
            above = top - len(title) * leading(TITLE)
            sheet.lines((box.x0 + box.x1) / 2, above, title, TITLE, ha="center")
            end = _draw_x_axis(sheet, box, across, chart.x_label)
            start_x = box.x0 if columns == 1 and width > 4 else left + PAD
            ends.append(sheet.keys(panel.notes, start_x, end + 0.04, right - start_x, SMALL))
        top = max(ends) + 2 * PAD
    return top - PAD


def _draw_plots(
    sheet: Sheet, chart: Chart, panel: Panel, across: Scale, left: float, right: float, top: float
) -> Bbox:
    """Draw a stack of plots with their vertical axes, and return the frame of the lowest."""
    full = min(0.8 * (right - left), 1.2 + 0.25 * (right - left))
    heights = [full * plot.height for plot in panel.plots]
    scales = [_scale_for(plot, chart) for plot in panel.plots]
    ticks = [s.ticks(max(3, int(h / 0.24))) for s, h in zip(scales, heights, strict=True)]
    labels = [wrapped(p.label, LABEL, h + _GAP) for p, h in zip(panel.plots, heights, strict=True)]
    widest = max(inches(text, SMALL) for marks in ticks for _, text in marks)
    edge = left + max(map(len, labels)) * leading(LABEL) + max(widest, 0.2) + 0.13

    for plot, up, marks, label, height in zip(
        panel.plots, scales, ticks, labels, heights, strict=True
    ):
        box = Bbox([[edge, top], [right, top + height]])
        for i, line in enumerate(label):
            x = left + 0.03 + (i + 0.78) * leading(LABEL)
            rotated = {"rotation": 90, "rotation_mode": "anchor", "ha": "center"}
            sheet.text(x, top + height / 2, line, LABEL, **rotated)
        _draw_frame(sheet, box, marks, up.zero)
        placed = [
            replace(c, x=edge + across(c.x) * box.width, y=box.y1 - up(c.y) * height)
            for c in plot.curves
        ]
        for i, curve in enumerate(placed):
            _draw_curve(sheet, box, curve, placed[i + 1 :])
        top += height + _GAP
    return box


def _scale_for(plot: Plot, chart: Chart) -> Scale:
    """One scale for this plot in every panel, unless that would squash any of them."""
    alike = [p for panel in chart.panels for p in panel.plots if p.label == plot.label]
    common = _covering(alike)
    shared = all(
        own.log == common.log and own.hi - own.lo > (common.hi - common.lo) / 3
        for own in (_covering([p]) for p in alike)
    )
    return common if shared else _covering([plot])


def _covering(plots: Sequence[Plot]) -> Scale:
    def values(*strokes: str) -> Floats:
        chosen = (c.y.ravel() for plot in plots for c in plot.curves if c.stroke in strokes)
        return np.concatenate([[], *chosen])

    wanted = values("interval", "spread", "reference", "path")
    return Scale.covering(values("mean", "link", "worst"), wanted)


def _draw_frame(sheet: Sheet, box: Bbox, ticks: Sequence[tuple[float, str]], broken: bool) -> None:
    y = box.y1 - np.array([place for place, _ in ticks]) * box.height
    for level, (_, text) in zip(y, ticks, strict=True):
        sheet.text(box.x0 - _TICK - 0.025, level + 0.033, text, SMALL, ha="right")
    sheet.line(*_segments(box.x0, box.x1, y, y), color=FAINT, linewidth=0.5, zorder=1)
    sheet.line(*_segments(box.x0 - _TICK, box.x0, y, y), color=INK, linewidth=0.6)
    gap = box.y1 - np.array(BREAK) * box.height
    side = [box.y0, gap[1], np.nan, gap[0], box.y1] if broken else [box.y0, box.y1]
    sheet.line([box.x0] * len(side) + [box.x1], [*side, box.y1], color=INK, linewidth=0.6)
    if broken:
        slashes = _segments(box.x0 - _TICK, box.x0 + _TICK, gap + 0.015, gap - 0.015)
        sheet.line(*slashes, color=INK, linewidth=0.6)


def _draw_x_axis(sheet: Sheet, box: Bbox, across: Scale, label: str) -> float:
    if not label:
        return box.y1
    ticks = across.ticks(max(3, int(box.width / 0.36)))
    x = box.x0 + np.array([place for place, _ in ticks]) * box.width
    sheet.line(*_segments(x, x, box.y1, box.y1 + _TICK), color=INK, linewidth=0.6)
    for at, (_, text) in zip(x, ticks, strict=True):
        sheet.text(at, box.y1 + 0.14, text, SMALL, ha="center")
    lines = wrapped(label, LABEL, box.width)
    return sheet.lines((box.x0 + box.x1) / 2, box.y1 + 0.17, lines, LABEL, ha="center")


def _draw_curve(sheet: Sheet, box: Bbox, curve: Curve, later: Sequence[Curve]) -> None:
    """Draw a curve given in inches, beneath the `later` ones."""
    style = line_style(curve.stroke, curve.style)
    x, y = curve.x, np.clip(curve.y, box.y0 - box.height, box.y1 + box.height)
    if curve.stroke == "spread" and len(x) > 1:
        known = np.isfinite(y).all(axis=0)
        ring = np.c_[np.r_[x[known], x[known][::-1]], np.r_[y[0, known], y[1, known][::-1]]]
        band = Polygon(ring, color=colour(curve.style), alpha=0.16, linewidth=0, zorder=2)
        sheet.add(band, box)
    elif curve.stroke in ("spread", "interval"):
        sheet.line(*_segments(x, x, *y), box, **style)
    elif curve.stroke == "mean":  # in two layers, so that a fitted line passes under the markers
        sheet.line(x, y, box, **style | {"marker": "none"})
        # Markers that others would hide are drawn larger, and show round them.
        hidden = sum(other.stroke == "mean" and _covers(other, curve) for other in later)
        dots = line_style("dot", curve.style)
        dots["markersize"] *= 1 + 0.6 * min(hidden, 2)
        sheet.line(x, y, **dots)
    else:
        sheet.line(x, y, box, **style)


def _covers(upper: Curve, lower: Curve) -> bool:
    """Whether most points of `lower` are within a hair of a point of `upper`."""
    distances = np.hypot(lower.x[:, None] - upper.x, lower.y[:, None] - upper.y)
    return bool((distances < 0.008).any(axis=1).mean() > 0.6)


def _segments(*ends: Floats | float) -> tuple[Floats, Floats]:
    """Separate segments, given as x0, x1, y0, y1, in the form of one broken line."""
    x0, x1, y0, y1, gap = np.broadcast_arrays(*ends, np.nan)
    return np.c_[x0, x1, gap].ravel(), np.c_[y0, y1, gap].ravel()

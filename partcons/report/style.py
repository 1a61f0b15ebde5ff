"""Colours, markers and line styles."""

from typing import Any

from matplotlib.colors import to_rgb

from partcons.report.charts import Stroke

# Okabe and Ito's colours for the colour-blind, less yellow.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#222222", "#E69F00", "#56B4E9")
_MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*", "<", ">", "p")
INK, GREY, FAINT = "#222222", "#8C8C8C", "#E8E8E8"

_LINES: dict[Stroke, dict[str, Any]] = {
    "spread": {"linewidth": 6, "alpha": 0.2, "solid_capstyle": "butt", "zorder": 2},
    "path": {"linewidth": 0.4, "alpha": 0.45, "zorder": 2},
    "link": {"linewidth": 0.8, "zorder": 2},
    "reference": {"linewidth": 1.8, "color": "#B4B4B4", "solid_capstyle": "butt", "zorder": 3},
    "worst": {"linewidth": 0.9, "linestyle": (0, (1, 1.2)), "zorder": 4},
    "interval": {"linewidth": 0.7, "marker": "_", "markersize": 3, "zorder": 4},
    "mean": {"linewidth": 0.9, "zorder": 5},
    "dot": {"linestyle": "none", "zorder": 7},
    "fit": {"linewidth": 0.7, "linestyle": (0, (4, 2.5)), "zorder": 6},
}


def colour(style: int | None) -> str:
    return GREY if style is None else _COLOURS[style % len(_COLOURS)]


def line_style(stroke: Stroke, style: int | None) -> dict[str, Any]:
    """Line2D's keywords for a stroke. The marker alone tells 22 schemes apart."""
    keywords = {"color": colour(style), "markeredgewidth": 0.6, **_LINES[stroke]}
    if stroke == "fit":  # dark, to show on top of the mean
        keywords["color"] = tuple(0.45 * level for level in to_rgb(colour(style)))
    if stroke in ("mean", "dot") or (stroke == "reference" and style is not None):
        hollow, shape = divmod((style or 0) % (2 * len(_MARKERS)), len(_MARKERS))
        marker = _MARKERS[shape]
        keywords["marker"] = marker
        keywords["markersize"] = {"*": 5, "s": 3, "D": 2.8}.get(marker, 3.5)
        if hollow or stroke == "reference":
            keywords |= {"markerfacecolor": "white", "markeredgecolor": colour(style)}
    return keywords

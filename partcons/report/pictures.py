"""Pictures of estimates: one on its own, or strips of them at growing n."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from partcons.arrays import Floats, Ints
from partcons.errors import InputError
from partcons.report.charts import Sketch, Strip
from partcons.report.lettering import literal, wrapped
from partcons.report.numbers import counted, short
from partcons.report.sheet import PAD, SMALL, TITLE, Sheet, leading
from partcons.report.style import INK

if TYPE_CHECKING:
    from partcons.estimates import Estimate

# The first classes differ in lightness too, so that votes can be read in grey.
_VOTES = ("#DCECF7", "#EFA766", "#5FB89C", "#B77FA3", "#F3EC9A", "#9A9A9A", "#5B93C2")
_BARS, _WALLS = "#A9CFE8", "#4A5A66"
_SHADES = 63
_MOST_VECTORS = 5000  # polygons


def plot_estimate(estimate: "Estimate", distribution: Any = None, ax: Axes | None = None) -> Axes:
    """Draw an estimate on `ax` or on a new pyplot figure, over the truth if that is given."""
    from partcons.estimates import Classifier
    from partcons.registry import build
    from partcons.report.sketches import sketch
    from partcons.simulation import setting_for

    if estimate.d > 2:
        raise InputError(
            f"an estimate can be drawn for d = 1 or 2, not d = {estimate.d}. Fit two columns."
        )
    classes: Any = estimate.classes if isinstance(estimate, Classifier) else []
    law = None
    if distribution is not None:
        law = setting_for(build("distribution", distribution), estimate.n).distribution
        assert law is not None
        if law.dim != estimate.d or bool(law.n_classes) != bool(len(classes)):
            kind = "labelled" if len(classes) else "unlabelled"
            raise InputError(f"this estimate needs a {kind} distribution with d = {estimate.d}.")
        if law.random:
            raise InputError(f"{law.name} is labelled at random. Plot without it.")
    shapes = sketch(estimate, law)

    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(layout="constrained")[1]
    draw_sketch(ax, shapes)
    names = estimate.columns or (["x"] if estimate.d == 1 else ["x1", "x2"])
    upright = "density" if not len(classes) else "posterior probability" if law else ""
    for axis, name in zip((ax.xaxis, ax.yaxis), [*names, upright], strict=False):
        axis.label.set(**literal(str(name)))
    if len(classes):
        patches = [Patch(facecolor=c, edgecolor=_WALLS) for c in _votes(np.arange(len(classes)))]
        legend = ax.legend(
            patches,
            ["class"] * len(classes),
            title="vote",
            loc="upper left",
            bbox_to_anchor=(1, 1),
            frameon=False,
        )
        for text, name in zip(legend.get_texts(), classes, strict=True):
            text.set(**literal(str(name)))
        if estimate.d == 1 and not law:
            ax.set_yticks([])
    return ax


def _votes(classes: Ints) -> Floats:
    return to_rgba_array(_VOTES)[classes % len(_VOTES)]


def draw_sketch(ax: Axes, sketch: Sketch) -> None:
    """Draw the cells, shaded by vote or height, and over them the sample and the truth."""
    if sketch.classes:
        ax.set_facecolor(_VOTES[0])  # cells that are not stored are empty, and vote for class 0
        levels, shades = sketch.values.astype(int), _votes(np.arange(sketch.classes))
    elif sketch.d == 1:
        levels, shades = np.zeros(len(sketch.values), int), to_rgba_array(_BARS)
    else:
        levels = np.round(_SHADES * np.minimum(sketch.values, 1)).astype(int)
        shades = colormaps["Blues"](np.linspace(0, 0.8, _SHADES + 1))
    # One path for all the cells of a shade is quick to draw, and shows no seams between them.
    gap = np.isnan(sketch.polygons[:, 0])
    codes = np.where(np.roll(gap, 1), Path.MOVETO, Path.LINETO)[~gap]
    corners, level = sketch.polygons[~gap], levels[np.cumsum(gap)[~gap]]
    used = np.unique(levels)
    paths = [Path(corners[level == i], codes[level == i]) for i in used]
    dense = len(levels) > _MOST_VECTORS
    cells = PathCollection(paths, facecolors=shades[used], linewidths=0, rasterized=dense)
    ax.add_collection(cells, autolim=False)

    # Walls fade as they crowd, so that the shading stays visible.
    room = min(1.0, 20 / (1 + np.isnan(sketch.walls[:, 0]).sum()) ** (1 / sketch.d))
    faded: Any = {"linewidth": 0.2 + 0.25 * room, "alpha": max(room, 0.08), "rasterized": dense}
    ax.add_line(Line2D(*sketch.walls.T, color=_WALLS, **faded))
    for label in np.unique(sketch.dots[:, 2]).astype(int):
        x1, x2, _ = sketch.dots[sketch.dots[:, 2] == label].T
        shade: Any = 0.5 * _votes(label)[:3] ** 3 if sketch.classes else INK
        marks: Any = {"marker": "o^sDv"[label % 5], "markersize": 1.8, "markeredgewidth": 0}
        ax.add_line(Line2D(x1, x2, linestyle="none", color=shade, **marks))
    ax.add_line(Line2D(*sketch.truth.T, color="black", linewidth=0.9))
    ax.set_xlim(*sketch.window[:, 0])
    ax.set_ylim(*sketch.window[:, 1])


def draw_strips(sheet: Sheet, strips: Sequence[Strip]) -> float:
    """Draw a row of pictures for each strip, and return where they end."""
    left, gap = 0.42, 0.08
    columns = max(2, *(len(strip.sketches) for strip in strips))
    width = (sheet.width - left - PAD + gap) / columns - gap
    top = PAD
    for strip in strips:
        top = sheet.lines(left, top, wrapped(strip.title, TITLE, sheet.width - left - PAD), TITLE)
        heads = [
            wrapped(f"n = {short(s.n)}, {counted(s.cells, 'cell')}", SMALL, width)
            for s in strip.sketches
        ]
        frames = top + max(map(len, heads)) * leading(SMALL) + 0.03
        height = width if strip.sketches[0].d == 2 else 0.65 * width
        windows = np.array([sketch.window for sketch in strip.sketches])
        lo, hi = windows[:, 0].min(axis=0), windows[:, 1].max(axis=0)
        for i, (sketch, head) in enumerate(zip(strip.sketches, heads, strict=True)):
            box = Bbox.from_bounds(left + i * (width + gap), frames, width, height)
            sheet.lines(box.x0, top + 0.01, head, SMALL)
            ax = sheet.axes(box)
            draw_sketch(ax, sketch)
            ax.set(xlim=(lo[0], hi[0]), ylim=(lo[1], hi[1]))
            # The pictures of a strip share their axes, which are marked once.
            ax.xaxis.set_visible(not i)
            ax.yaxis.set_visible(not i)
        top = frames + height + 0.26
    return top - PAD

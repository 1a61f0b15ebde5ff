"""A figure that is laid out from the top down, in inches.

Curves, ticks and legends are drawn straight on it: matplotlib's axes and layout engines would
take several times as long as the drawing itself.
"""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, ScaledTranslation, TransformedBbox
from numpy.typing import ArrayLike

from partcons.report.charts import Key
from partcons.report.lettering import inches, literal, wrapped
from partcons.report.style import INK, line_style

TITLE, LABEL, SMALL = 8.0, 7.5, 6.5  # font sizes
PAD = 0.06
_SAMPLE = 0.23  # the room for a stroke before its text in a key


def leading(size: float) -> float:
    """The distance between lines of text."""
    return size * 1.3 / 72


class Sheet:
    """A figure whose coordinates are inches to the right of, and down from, its top left corner."""

    def __init__(self, width: float) -> None:
        self.width = width
        self.figure = Figure(figsize=(width, 1))
        top = ScaledTranslation(0, 1, cast(Affine2D, self.figure.transFigure))
        self._inches = Affine2D().scale(1, -1) + self.figure.dpi_scale_trans + top
        self._axes: list[tuple[Axes, Bbox]] = []

    def add(self, artist: Artist, within: Bbox | None = None) -> None:
        artist.set_transform(self._inches)
        if within is not None:
            upright = Bbox([[within.x0, within.y1], [within.x1, within.y0]])
            artist.set_clip_box(TransformedBbox(upright, self._inches))
        self.figure.add_artist(artist)

    def line(self, x: ArrayLike, y: ArrayLike, within: Bbox | None = None, **style: Any) -> None:
        self.add(Line2D(x, y, **style), within)

    def text(self, x: float, y: float, text: str, size: float, **style: Any) -> None:
        """One line, whose baseline is at `y` unless `va` says otherwise."""
        self.add(Text(x, y, size=size, color=INK, **literal(text), **style))

    def lines(self, x: float, top: float, lines: Sequence[str], size: float, **style: Any) -> float:
        """Write lines below `top`, and return where they end."""
        for i, line in enumerate(lines):
            self.text(x, top + (i + 0.78) * leading(size), line, size, **style)
        return top + len(lines) * leading(size)

    def keys(self, keys: Sequence[Key], x: float, top: float, width: float, size: float) -> float:
        """Set `keys` in as many columns as fit in `width`, and return where they end."""
        if not keys:
            return top
        texts = [wrapped(key.text, size, width - _SAMPLE) for key in keys]
        widths = [_SAMPLE + max(inches(line, size) for line in text) + 0.14 for text in texts]
        for rows in range(1, len(keys) + 1):
            columns = [range(i, min(i + rows, len(keys))) for i in range(0, len(keys), rows)]
            steps = [max(widths[i] for i in column) for column in columns]
            if sum(steps) <= width + 0.14:
                break
        bottom = top
        for column, step in zip(columns, steps, strict=True):
            y = top
            for i in column:
                self._sample(keys[i], x, y + leading(size) / 2)
                y = self.lines(x + _SAMPLE, y, texts[i], size) + 0.01
            x, bottom = x + step, max(bottom, y)
        return bottom

    def _sample(self, key: Key, x: float, y: float) -> None:
        if key.stroke is None:
            return
        style = line_style(key.stroke, key.style)
        if key.stroke == "interval":
            self.line([x + 0.1] * 2, [y - 0.04, y + 0.04], None, **style | {"color": INK})
        else:
            self.line(x + np.array([0.01, 0.1, 0.19]), [y] * 3, markevery=[1], **style)

    def axes(self, box: Bbox) -> Axes:
        """Real axes, for the drawing that is shared with `Estimate.plot`."""
        self._axes.append((self.figure.add_axes((0, 0, 1, 1)), box))
        return self._axes[-1][0]

    def cut(self, height: float) -> Figure:
        """The finished figure."""
        self.figure.set_size_inches(self.width, height)
        for ax, box in self._axes:
            corner = (box.x0 / self.width, 1 - box.y1 / height)
            ax.set_position((*corner, box.width / self.width, box.height / height))
        return self.figure

"""From a chart to the bytes of its files."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from partcons.report.charts import Chart
from partcons.report.panels import draw_panels
from partcons.report.pictures import draw_strips
from partcons.report.sheet import SMALL, Sheet

_DPI = 240
_SETTINGS: dict[str, Any] = {
    "figure.dpi": _DPI,
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
    "svg.hashsalt": "partcons",
    "font.size": SMALL,
    "axes.linewidth": 0.6,
    "axes.formatter.limits": (-3, 5),
    **{f"{axis}tick.major.{key}": 2 for axis in "xy" for key in ("size", "pad")},
    **{f"{axis}tick.major.width": 0.6 for axis in "xy"},
}
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def draw(chart: Chart, width: float) -> Figure:
    """The chart, `width` inches wide and as tall as it needs."""
    sheet = Sheet(width)
    height = draw_strips(sheet, chart.strips) if chart.strips else draw_panels(sheet, chart)
    return sheet.cut(height)


def render(chart: Chart, width: float, formats: Sequence[str]) -> dict[str, bytes]:
    """A file in each of `formats`: png, pdf, svg, or `preview`, a small PNG for the page."""
    files = {form: BytesIO() for form in formats}
    # The user's own settings neither reach the figure nor are changed by it.
    with matplotlib.style.context(["default", _SETTINGS]):
        figure = draw(chart, width)
        if files.keys() & {"png", "preview"}:
            canvas = FigureCanvasAgg(figure)
            canvas.draw()
            image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        for form, file in files.items():
            if form == "png":
                image.save(file, "png", dpi=(_DPI, _DPI), compress_level=3)
            elif form == "preview":
                _preview(image).save(file, "png")
            else:
                figure.savefig(file, format=form, metadata=_UNDATED[form])
    # A figure is full of reference cycles, which would keep its pixels until a rare collection.
    figure.clear()
    FigureCanvasBase(figure)
    return {form: file.getvalue() for form, file in files.items()}


def _preview(image: Image.Image) -> Image.Image:
    """The image in a few colours, which takes a quarter of the bytes."""
    small = image.quantize(64, Image.Quantize.FASTOCTREE)
    small.putpalette([255 if level > 250 else level for level in small.getpalette() or []])
    return small

"""Estimates reduced to shapes, which a run stores so that they can be drawn without a refit."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa

from partcons.arrays import Floats, Ints
from partcons.distributions.base import Distribution
from partcons.estimates import Classifier, Density, Estimate
from partcons.partitions.base import Box
from partcons.report.charts import Sketch
from partcons.report.outlines import intervals, joined, outlines, rectangles
from partcons.seeds import stream
from partcons.simulation import Case, fit_case

_STRIPS = 4
_SIZES = 4  # in a strip
_MAX_CELLS = {1: 500, 2: 2500}  # by dimension; beyond this a picture is solid ink
_MAX_POINTS = 100_000  # keeps the refit a small part of a run
_MAX_DOTS = 500

_SCHEMA = pa.schema(
    [("distribution", pa.string()), ("scheme", pa.string()), ("cells", pa.float64())]
    + [(name, pa.int64()) for name in ("n", "d", "classes")]
    + [(name, pa.list_(pa.float64())) for name in Sketch.ARRAYS]
)


def sketch_table(cases: Sequence[Case]) -> pa.Table:
    """Replication 0 of a few small cases: up to four pairs, each at up to four sizes."""
    rows = []
    for case in _chosen(cases):
        # A replication that raises is reported by the run itself; it only loses its picture.
        with suppress(Exception):
            estimate, law = fit_case(case, [0])
            most = _MAX_CELLS[estimate.d]
            # A cell may be a union of many pieces.
            if (
                len(estimate.partition) <= most
                and len((shapes := sketch(estimate, law)).values) <= most
            ):
                labels = {"distribution": case.distribution.title, "scheme": case.scheme.title}
                rows.append(labels | shapes.row())
    return pa.Table.from_pylist(rows, _SCHEMA)


def _chosen(cases: Sequence[Case]) -> list[Case]:
    strips: dict[tuple[str, str], list[Case]] = defaultdict(list)
    for case in sorted(cases, key=lambda case: case.n):
        cheap = case.sampling == "direct" or case.n <= _MAX_POINTS
        if cheap and case.scheme.cost(case.setting).cells <= _MAX_CELLS.get(case.setting.d, 0):
            strips[case.distribution.title, case.scheme.title].append(case)

    chosen = []
    shown: Counter[str] = Counter()
    for _ in range(min(_STRIPS, len(strips))):
        # As many different schemes as possible, on the plane, and then as many distributions.
        pair = min(strips, key=lambda p: (shown[p[1]], -strips[p][0].setting.d, shown[p[0]]))
        shown.update(pair)
        strip = strips.pop(pair)
        spaced = np.linspace(0, len(strip) - 1, min(_SIZES, len(strip))).round().astype(int)
        chosen += [strip[i] for i in spaced]
    return chosen


def sketch(estimate: Estimate, law: Distribution | None) -> Sketch:
    """The shapes of an estimate on the line or the plane, and those of the truth if it is known."""
    x = law.sample(512, stream("sketch")) if law else estimate.sample.x
    window = _window(x, law.core if law else estimate.sample.box)
    cells_end = window
    values: Floats | Ints
    if isinstance(estimate, Density):
        values, classes = estimate.heights.ravel(), 0
        lo, hi = (np.atleast_2d(corner)[0] for corner in estimate.box)
        cells_end = Box(np.clip(lo, *window), np.clip(hi, *window))
        # A pole would flatten everything else, so the scale follows the bulk of the mass.
        ceiling = 2 * np.quantile(law.density(x) if law else estimate.pdf(x), 0.9) or np.inf
        top = min(values.max(), ceiling)
    else:
        assert isinstance(estimate, Classifier)
        values, classes, top = estimate.labels.ravel(), len(estimate.classes), 1.0

    values = np.append(values, 0)  # for cell -1, which is empty and not stored
    truth = _truth(law, window) if law else joined([])
    if estimate.d == 2:
        polygons, cell, walls = outlines(estimate.partition, cells_end)
    else:
        lo, hi, cell = intervals(estimate.partition, cells_end)
        heights = np.ones(len(cell)) if classes else values[cell]
        polygons = walls = rectangles(np.c_[lo, np.zeros(len(cell))], np.c_[hi, heights])
        if law and not classes:
            peak, high = np.nanquantile(truth[:, 1], [1, 0.99])
            top = min(max(top, peak), ceiling, 2 * high or np.inf)
        window = Box(np.r_[window.lo, 0], np.r_[window.hi, top * (1 if classes else 1.06) or 1])

    return Sketch(
        n=estimate.n,
        d=estimate.d,
        cells=float(estimate.cells),
        classes=classes,
        window=np.array(window),
        polygons=polygons,
        values=values[cell] / (top or 1),
        walls=walls,
        truth=truth,
        dots=_dots(estimate.sample),
    )


def _window(x: Floats, box: Box) -> Box:
    """`box`, without tails so long that they would hide the bulk of the points `x`."""
    low, high = np.quantile(x, [0.25, 0.75], axis=0)
    reach = np.where(high > low, 4 * (high - low), np.inf)
    lo, hi = np.maximum(box.lo, low - reach), np.minimum(box.hi, high + reach)
    return Box(lo - 0.5 * (lo == hi), hi + 0.5 * (lo == hi))


def _truth(law: Distribution, window: Box) -> Floats:
    """On the line, f or the posteriors; on the plane, contours of f or the Bayes boundary."""
    steps = 1000 if law.dim == 1 else 200
    axes = np.linspace(*window, 2 * steps + 1)[1::2].T
    grid = np.stack(np.meshgrid(*axes), axis=-1)
    x = grid.reshape(-1, law.dim)
    with np.errstate(all="ignore"):
        z: Any = law.posterior(x) if law.n_classes else law.density(x)[:, None]
    z = np.where(np.isfinite(z), z, np.nan).T
    if law.dim == 1:
        return joined([np.c_[x, curve] for curve in (z[1:] if law.n_classes == 2 else z)])

    from contourpy import contour_generator

    if law.n_classes:
        leads = [z[k] - np.delete(z, k, axis=0).max(axis=0) for k in range(1, len(z))]
        levels = [(lead, 0.0) for lead in leads]
    else:
        levels = [(z[0], share * np.nanquantile(z, 0.999)) for share in (0.1, 0.35, 0.6, 0.85)]
    lines: list[Any] = []
    for surface, level in levels:
        lines += contour_generator(axes[0], axes[1], surface.reshape(steps, steps)).lines(level)
    return joined(lines)


def _dots(sample: Any) -> Floats:
    """The rows (x1, x2, class) of a small sample on the plane."""
    if sample is None or sample.d != 2 or sample.n > _MAX_DOTS:
        return np.empty((0, 3))
    return np.c_[sample.x, np.zeros(sample.n) if sample.y is None else sample.y]

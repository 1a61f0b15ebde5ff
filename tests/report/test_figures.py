from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from scipy import stats

from partcons.report.figures import Figures
from partcons.report.render import draw
from partcons.report.scales import BREAK, ZERO, Scale
from partcons.report.site import scheme_styles
from partcons.report.style import line_style
from partcons.report.tables import table
from partcons.runner.publish import publish
from partcons.runner.tables import Block


def root(n):
    return n**-0.5


def charts(results, metric=None):
    return {c.name: c for c in Figures(results, scheme_styles([results])).charts(metric)}


def strokes(chart, stroke, plot=0):
    return [curve for curve in chart.panels[0].plots[plot].curves if curve.stroke == stroke]


def slope(curve):
    return np.polyfit(np.log(curve.x), np.log(curve.y), 1)[0]


def test_a_run_gets_each_figure_that_applies(study):
    assert list(charts(study)) == [
        *("convergence-l1", "sweep-k-l1", "parts-l1", "conditions", "paths-l1", "partitions")
    ]
    assert "convergence-l1_estimation" in charts(study, "l1_estimation")


def test_a_script_gets_no_figure_that_would_be_empty(record):
    assert list(charts(record({"s": root}, metric="gap"))) == ["convergence-gap"]


def test_the_interval_and_the_spread_are_those_of_the_replicates(study):
    chart = charts(study)["convergence-l1"]
    errors = study.replicates.query("scheme == 'kspacing, k = 4' and n == 1024")["l1"]
    interval = stats.ttest_1samp(errors, 0).confidence_interval()
    assert strokes(chart, "interval")[0].y[:, -1] == pytest.approx(tuple(interval))
    assert strokes(chart, "spread")[0].y[:, -1] == pytest.approx(np.quantile(errors, [0.05, 0.95]))
    assert list(strokes(chart, "mean", plot=1)[0].y) == [16, 64, 256]


def test_conditions_and_sweep_use_the_evaluated_schedule(study):
    made = charts(study)
    assert strokes(made["conditions"], "mean")[1].y == pytest.approx([1 / 8, 1 / 16, 1 / 32])
    (link,) = strokes(made["sweep-k-l1"], "link")
    assert list(link.x) == [4, 32, 256]
    assert list(link.y) == list(study.summary.query("n == 1024 and metric == 'l1'")["mean"])


def test_a_reference_appears_only_where_a_verdict_gives_one(record, verdict):
    verdicts = [verdict("a", reference_slope=-0.25), verdict("b")]
    chart = charts(record({"a": root, "b": root}, verdicts=verdicts))["convergence-l1"]
    assert [slope(c) for c in strokes(chart, "reference")] == pytest.approx([-0.25])
    fit = strokes(chart, "fit")[0]
    assert fit.x[0] == 1000
    assert fit.y == pytest.approx(root(fit.x))
    assert chart.panels[0].notes[0].text.startswith("slope −0.50 ± ")


def test_tail_maxima_look_forward_along_each_path(record):
    values = {1: 0.5, 2: 0.1, 3: 0.3, 4: 0.2}
    results = record({"s": values.get}, sizes=values, factors=(1, 3), spec={"sampling": "points"})
    chart = charts(results)["paths-l1"]
    assert strokes(chart, "mean")[0].y == pytest.approx([1.0, 0.6, 0.6, 0.4])
    assert strokes(chart, "worst")[0].y == pytest.approx([1.5, 0.9, 0.9, 0.6])


def test_failures_and_numerical_error_are_reported(tmp_path):
    columns = {"l1": np.array([0.1, np.nan, 0.11]), "eval_error": np.full(3, 0.05)}
    lost = {"l1": np.full(3, np.nan)}
    blocks = [
        Block("law", "s", 10, np.arange(3), columns, ["l1"], {1: "boom"}),
        Block("law", "s", 20, np.arange(3), lost, ["l1"], dict.fromkeys(range(3), "boom")),
    ]
    results = publish(tmp_path, blocks, [], {}, name="study", title="study")
    chart = charts(results)["convergence-l1"]
    texts = {text.get_text() for text in draw(chart, 6.5).findobj(Text)}
    assert {"4 of 6 replications failed", "large numerical error from n = 10"} <= texts
    assert "0.1050 (0.0050) † [1 failed]" in table(tmp_path)
    assert "n/a [3 failed]" in table(tmp_path)
    assert "Failed replications in study: 4." in results._repr_html_()


def test_zero_has_its_own_place_on_a_logarithmic_scale():
    values = np.array([0, 1e-6, 1e-3, 1])
    scale = Scale.covering(values, np.array([]))
    zero, *rest = scale(values)
    assert zero == ZERO < BREAK[1] < rest[0]
    assert rest[2] - rest[1] == pytest.approx(rest[1] - rest[0])
    assert scale.ticks(5)[0] == (ZERO, "0")


@pytest.mark.parametrize("values", [[0], [0.35], [-1, 2], [1e-300, 1e300], [7, 900], [np.nan]])
@pytest.mark.parametrize("most", [3, 8])
def test_any_values_lie_on_the_axis_among_two_ticks_or_more(values, most):
    values = np.array(values, dtype=float)
    scale = Scale.covering(values, values)
    places, labels = zip(*scale.ticks(most), strict=True)
    assert len(set(labels)) == len(labels) >= 2
    assert all(0 <= place <= 1 for place in [*places, *scale(values[np.isfinite(values)])])


def test_a_scheme_keeps_its_style_across_experiments(record):
    found = [record(dict.fromkeys(labels, root), name=labels) for labels in ("ab", "cb", "ca")]
    assert sorted(scheme_styles(found).values()) == [0, 1, 2]
    looks = [line_style("mean", style) for style in range(20)]
    assert len({(look["marker"], look.get("markerfacecolor")) for look in looks}) == 20


def test_many_distributions_are_spread_over_figures(record):
    names = [f"law {i}" for i in range(28)]
    made = charts(record({"s": root}, distributions=names)).values()
    assert [panel.title for chart in made for panel in chart.panels] == names
    assert max(len(chart.panels) for chart in made) == 6


@pytest.mark.parametrize(
    ("schemes", "options", "width"),
    [
        (20, {}, 6.5),
        (2, {"distributions": ["word " * 30, "b", "c"]}, 6.5),
        (3, {"sizes": [1000]}, 3.3),
        (1, {"factors": [1], "metric": "a metric with a long name"}, 2.5),
    ],
)
def test_text_stays_on_the_figure_and_apart(record, schemes, options, width):
    curves = {f"{'label ' * (i % 3) * 9}{i}": lambda n, i=i: i * root(n) for i in range(schemes)}
    (chart,) = charts(record(curves, **options)).values()
    figure = draw(chart, width)
    renderer = FigureCanvasAgg(figure).get_renderer()
    boxes = [text.get_window_extent(renderer).padded(-1) for text in figure.findobj(Text)]
    assert all(figure.bbox.count_contains(box.corners()) == 4 for box in boxes)
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_labels_are_drawn_literally(record, nasty):
    labels = [*nasty[:3], r"$\nonsense$ é α"]
    chart = charts(record(dict.fromkeys([*labels, "\U0010fffd"], root)))["convergence-l1"]
    figure = draw(chart, 6.5)
    FigureCanvasAgg(figure).draw()
    assert {*labels, "[U+10FFFD]"} <= {text.get_text() for text in figure.findobj(Text)}

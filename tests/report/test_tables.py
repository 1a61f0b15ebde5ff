import csv
import io
import math
import shutil
import subprocess
from html import escape

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from partcons import InputError
from partcons.report.latex import latex_number, latex_text
from partcons.report.numbers import short, with_error
from partcons.report.tables import table


def root(n):
    return n**-0.5


def read_csv(*arguments, **options):
    return list(csv.DictReader(io.StringIO(table(*arguments, format="csv", **options))))


@pytest.mark.parametrize(
    ("mean", "se", "text"),
    [
        (0.123456, 0.00456, "0.1235 (0.0046)"),
        (0.123456, 0.00996, "0.123 (0.010)"),
        (-0.00001, 0.02, "0.000 (0.020)"),
        (3.14159e-7, 2.7e-10, "3.1416e-7 (0.0027e-7)"),
        (12345.6, 270, "1.235e4 (0.027e4)"),
        (0.25, 0, "0.25 (0)"),
        (0.25, math.nan, "0.25 (n/a)"),
        (math.nan, math.nan, "n/a"),
    ],
)
def test_means_are_rounded_to_their_error(mean, se, text):
    assert with_error(mean, se) == text


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.floats(-1e3, 1e3), st.floats(0.01, 100), st.integers(-40, 40))
def test_rounding_loses_under_a_twentieth_of_the_error(mean, se, exponent):
    mean, se = mean * 10.0**exponent, se * 10.0**exponent
    shown_mean, shown_se = (float(part.strip("()")) for part in with_error(mean, se).split())
    assert max(abs(shown_mean - mean), abs(shown_se - se)) <= 0.051 * se


def test_short_numbers():
    assert [short(x) for x in (0, -0.25, 31623, 10**6, 3162278)] == [
        *("0", "−0.25", "31623", "10⁶", "3.16×10⁶")
    ]


def test_latex_numbers_have_signs_and_powers():
    assert latex_number("-3.1416e-7 (0.0027e-7)") == r"$-$3.1416 (0.0027)$\cdot10^{-7}$"
    assert latex_number("1e12") == "$10^{12}$"
    assert latex_number("8.1e6") == r"8.1$\cdot10^{6}$"


@pytest.mark.parametrize("form", ["text", "markdown", "latex"])
def test_every_cell_appears_once_however_the_table_is_split(record, form):
    curves = {f"s{i}": lambda n, i=i: (i + 11) * n for i in range(7)}
    results = record(curves, sizes=range(1001, 1041), factors=(1 - 1e-6, 1 + 1e-6))
    text = table(results.folder, format=form)
    for row in results.summary.itertuples():
        assert text.count(with_error(row.mean, row.se)) == 1


def test_paired_differences_are_those_of_the_replicates(study):
    errors = study.replicates.query("n == 256").pivot(
        index="replication", columns="scheme", values="l1"
    )
    paired = errors["kspacing, k = n/4"] - errors["kspacing, k = 4"]
    assert with_error(paired.mean(), paired.sem()) in table(study.folder)
    (row,) = (r for r in read_csv(study.folder) if (r["n"], r["scheme"][-3:]) == ("256", "n/4"))
    assert float(row["difference"]) == pytest.approx(paired.mean())
    assert float(row["difference_se"]) == pytest.approx(paired.sem())


def test_labels_stay_text_in_markdown_and_csv(record, nasty):
    results = record(dict.fromkeys(nasty, root), distributions=nasty[:1], title=nasty[0])
    html = MarkdownIt().enable("table").render(table(results.folder, format="markdown"))
    for label in nasty:
        assert f">{escape(label)}</th>" in html
    assert "<b>" not in html
    labels = {row["scheme"] for row in read_csv(results.folder)}
    assert labels == {"'=1+1", *nasty} - {"=1+1"}


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_with_any_label(record, nasty, tmp_path):
    every = "".join(map(chr, [*range(1, 0x400), *range(0x2000, 0x2270)]))
    labels = [*nasty, "*star", "two\n\nlines", every]
    results = record(dict.fromkeys(labels, root), distributions=nasty, title=every)
    body = table(results.folder, format="latex") + table(results.folder, reach=1e-4, format="latex")
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "paper.tex").write_text(rf"{preamble}{body}\end{{document}}", encoding="ascii")
    command = ["pdflatex", "-draftmode", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-1000:]
    assert latex_text(nasty[0]) == r"\textless{}b\textgreater{}50\% \& \$k\_n\$"


@pytest.mark.parametrize(
    ("curve", "value", "n", "basis"),
    [
        (root, 0.5, 100, "smallest n"),
        (root, 0.02, 2500, "interpolated"),
        (root, 1e-4, 1e8, "extrapolated"),
        (root, 1e-200, None, "not reached"),
        (lambda n: 0.3 + root(n) / 10, 0.1, None, "stalls"),
        (lambda n: 0.01 + root(n), 0.005, None, "not reached"),
        (lambda n: 0.1 * (n < 5000), 0.05, 10_000, "simulated"),
        (lambda n: 0.1 if n == 10_000 else 0.001, 0.01, 31_623, "interpolated"),
    ],
)
def test_reach(record, curve, value, n, basis):
    (row,) = read_csv(record({"s": curve}, factors=(0.99, 1.01)).folder, reach=value)
    assert row["mean_basis"] == basis
    assert float(row["mean_n"] or 0) == pytest.approx(n or 0, rel=1e-3)


def test_the_quantile_reaches_later_and_extrapolation_is_flagged(record):
    folder = record({"s": root}, factors=np.linspace(0.5, 1.5, 101)).folder
    (row,) = read_csv(folder, reach=1e-4)
    assert float(row["q95_n"]) == pytest.approx(1.45**2 * 1e8)
    assert "1.0e8 (extrapolated)" in table(folder, reach=1e-4)
    assert "extrapolated" not in table(folder, reach=0.02)


def test_a_short_range_is_extrapolated_only_while_it_falls_steadily(record):
    curves = {"steady": root, "slowing": lambda n: 0.005 + root(n), "flat": lambda n: 0.3}
    rows = read_csv(record(curves, sizes=[1e3, 1e4, 1e5]).folder, reach=1e-3)
    assert [row["mean_basis"] for row in rows] == ["extrapolated", "not reached", "not reached"]


def test_no_extrapolation_where_the_conditions_fail(record, verdict):
    results = record({"s": root}, verdicts=[verdict("s", conditions="fail")])
    assert read_csv(results.folder, reach=1e-4)[0]["mean_basis"] == "not reached"


def test_a_metric_is_taken_from_the_experiments_that_have_it(record, tmp_path):
    record({"s": root}, name="one")
    record({"s": root}, name="two", metric="gap")
    for options in ({}, {"reach": 0.1}):
        assert {row["experiment"] for row in read_csv(tmp_path, "Gap", **options)} == {"two"}
        assert "one" not in table(tmp_path, "gap", **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"metric": "risk"}, "They have l1"), ({"format": "tex"}, "text"), ({"reach": 0}, "positive")],
)
def test_bad_options_are_refused(record, options, message):
    with pytest.raises(InputError, match=message):
        table(record({"s": root}).folder, **options)

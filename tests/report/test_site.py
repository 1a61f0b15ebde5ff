import re
from html import escape

import matplotlib
import pytest
from PIL import Image

from partcons import InputError
from partcons.report import render
from partcons.report.page import Picture, page
from partcons.report.site import plot
from partcons.theory.claims import CLAIMS


def root(n):
    return n**-0.5


@pytest.fixture
def drawn(monkeypatch):
    """The names of the charts that get drawn."""
    names, real = [], render.draw
    monkeypatch.setattr(render, "draw", lambda c, width: names.append(c.name) or real(c, width))
    return names


def test_a_run_gives_figures_and_a_page_that_embeds_each_once(study):
    *figures, index = plot(study.folder, ["png"])
    assert index == study.folder / "index.html"
    assert all(Image.open(figure).width == 6.5 * 240 for figure in figures)
    html = index.read_text(encoding="utf-8")
    assert html.count("data:image/png") == len(figures) == 6
    assert not re.search(r"""(src|href)="(?!data:|#)|<script|url\(""", html)
    assert set(re.findall('href="#(.*?)"', html)) <= set(re.findall('id="(.*?)"', html))
    assert "cannot prove" in html


def test_files_embed_fonts_and_leave_matplotlib_as_it_was(record):
    results = record({"s": root})
    with matplotlib.rc_context({"text.usetex": True, "savefig.bbox": "tight"}):
        before = {key: matplotlib.rcParams[key] for key in matplotlib.rcParams if key != "backend"}
        pdf, svg, _ = plot(results.folder, ["pdf", "svg"], width=3)
        assert all(matplotlib.rcParams[key] == value for key, value in before.items())
    assert b"/FontFile2" in pdf.read_bytes()
    assert b"/Type3" not in pdf.read_bytes()
    assert 'width="216pt"' in svg.read_text(encoding="utf-8")


def test_only_what_changed_is_drawn_again(record, drawn, tmp_path):
    record({"s": root}, name="kept", metric="kept")
    record({"s": root})
    *_, figure, _ = plot(tmp_path, ["png"])
    first = figure.read_bytes()
    plot(tmp_path, ["png"])
    assert drawn == ["convergence-kept", "convergence-l1"]
    record({"s": lambda n: 1 / n})
    plot(tmp_path, ["png"])
    assert drawn[2:] == ["convergence-l1"]
    assert figure.read_bytes() != first
    figure.unlink()
    assert plot(tmp_path, ["png"])[-2].exists()


def test_figures_of_an_older_run_go_and_the_users_files_stay(record):
    folder = record({"s": root}).folder
    plot(folder, ["svg"])
    (folder / "figures/mine.svg").write_text("mine")
    plot(folder, ["png"])
    assert (folder / "figures/convergence-l1.svg").exists()
    record({"s": root}, metric="gap")
    plot(folder.parent, ["png"])
    assert not (folder / "index.html").exists()
    assert {path.name for path in folder.glob("figures/*.??g")} == {
        "convergence-gap.png",
        "mine.svg",
    }


def test_a_page_that_partcons_did_not_write_is_not_replaced(record, tmp_path):
    record({"s": root})
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(InputError, match="did not write"):
        plot(tmp_path)
    assert (tmp_path / "index.html").read_text() == "mine"


def test_a_metric_of_any_name_gets_a_file_inside_the_folder(record):
    results = record({"s": root}, metric="../<b> é|:$x$")
    figure, _ = plot(results.folder, ["svg"])
    assert figure.parent == results.folder / "figures"
    assert re.fullmatch(r"convergence-b_é_x_\w{6}\.svg", figure.name)


@pytest.mark.parametrize(
    "options", [{"formats": ["jpg"]}, {"width": 800}, {"width": float("nan")}, {"metric": "risk"}]
)
def test_bad_options_are_refused_before_anything_is_written(record, options):
    folder = record({"s": root}).folder
    with pytest.raises(InputError):
        plot(folder, **options)
    assert not (folder / "figures").exists()


def test_the_page_counts_verdicts_and_puts_figures_under_the_specific_claim(record, verdict):
    general = verdict("s", claim="ln-theorem-1")
    broken = verdict("s", verdict="contradicted", observed="stalls", expect="converges")
    one = record({"s": root}, name="one", verdicts=[general, broken])
    two = record({"s": root}, name="two", verdicts=[general])
    html = page([(one, [Picture("figure", "Caption.", bytes(24))]), (two, [])])
    assert "2 supported, 1 contradicted, 0 not covered, 0 unclear. Unmet expectations: 1" in html
    assert html.index('id="scoreboard"') < html.index('id="ln-theorem-4"') < html.index("<img")
    assert escape(CLAIMS["ln-theorem-4"].when_broken, quote=False) in html


def test_labels_stay_text_on_the_page_and_in_notebooks(record, verdict, nasty):
    evil = "<i>50% & {{ x }}"
    rows = [verdict(evil, claim=evil, reason=evil, distribution=evil)]
    options = {"title": evil, "verdicts": rows, "spec": {"note": evil}, "metric": evil}
    results = record(dict.fromkeys(nasty, root), distributions=[evil], **options)
    for html in (page([(results, [])]), results._repr_html_()):
        assert "<i>" not in html
        assert all(escape(label) in html for label in (evil, *nasty))

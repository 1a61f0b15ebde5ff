"""`partcons plot`: the figures of each experiment, and the page."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from joblib import Parallel, cpu_count, delayed

from partcons.errors import InputError, suggest
from partcons.report.charts import Chart
from partcons.report.curves import check_metric
from partcons.report.figures import Figures
from partcons.report.page import Picture, page
from partcons.results import Results, find
from partcons.runner.files import check_writable, digest, write_owned

FORMATS = ("png", "pdf", "svg")
_WIDTH = 6.5  # inches: the text of a letter or A4 page
_WIDTHS = (2.5, 20)
_CHARTS_PER_WORKER = 6  # fewer would not repay a worker's imports
_DRAWN = "figures/.page/drawn.json"


def plot(
    path: str | Path,
    formats: Sequence[str] = ("png", "pdf"),
    metric: str | None = None,
    width: float | None = None,
) -> list[Path]:
    """Draw what is out of date under `path`, and return the figures' files and then the page's.

    `metric` replaces the usual error in the figures, and `width` is theirs in inches.
    """
    formats = list(dict.fromkeys([formats] if isinstance(formats, str) else formats))
    if unknown := [form for form in formats if form not in FORMATS]:
        raise InputError(f"unknown format '{unknown[0]}'. {suggest(unknown[0], FORMATS)}")
    width = _WIDTH if width is None else float(width)
    if not _WIDTHS[0] <= width <= _WIDTHS[1]:
        raise InputError("the width is in inches, from {} to {}, not {:g}.".format(*_WIDTHS, width))
    found = find(path)
    metric, styles = check_metric(metric, found), scheme_styles(found)
    check_writable(Path(path), "index.html")

    galleries = [_Gallery(results, Figures(results, styles).charts(metric)) for results in found]
    if found[0].folder == Path(path):  # so that plotting the root later removes a stale page here
        galleries[0].note(["index.html"])
    jobs = [(gallery, *job) for gallery in galleries for job in gallery.due(formats, width)]
    workers = max(1, min(cpu_count(), len(jobs) // _CHARTS_PER_WORKER))
    if jobs:
        from partcons.report.render import render

        tasks = (delayed(render)(chart, width, forms) for _, chart, forms in jobs)
        drawn = Parallel(workers, return_as="generator")(tasks)
        for (gallery, chart, _), files in zip(jobs, drawn, strict=True):
            gallery.store(chart, width, files)

    html = page([(gallery.results, gallery.pictures()) for gallery in galleries])
    figures = [g.path(chart, form) for g in galleries for chart in g.charts for form in formats]
    return [*figures, write_owned(path, "index.html", html.encode())]


def scheme_styles(found: Sequence[Results]) -> dict[str, int]:
    """A number for each scheme's label: the least that none of its neighbours in any figure has."""
    experiments = [list(results.summary["scheme"].unique()) for results in found]
    styles: dict[str, int] = {}
    for label in dict.fromkeys(label for labels in experiments for label in labels):
        taken = {styles.get(other) for labels in experiments if label in labels for other in labels}
        styles[label] = min(set(range(len(taken) + 1)) - taken)
    return styles


class _Gallery:
    """An experiment's figures on disk, with a record of what each file was drawn from."""

    def __init__(self, results: Results, charts: list[Chart]) -> None:
        self.results, self.charts = results, charts
        self.run = results.provenance["fingerprint"]
        self.drawn: dict[str, dict[str, str]] = {}
        with suppress(FileNotFoundError, ValueError):  # then everything is drawn again
            self.drawn = json.loads((results.folder / _DRAWN).read_bytes())

    def path(self, chart: Chart, form: str) -> Path:
        return self.results.folder / _file(chart, form)

    def due(self, formats: Sequence[str], width: float) -> Iterator[tuple[Chart, list[str]]]:
        """The charts to draw, each with its formats. Files that show an older run are removed."""
        for chart in self.charts:
            inputs, missing = _inputs(chart, width), []
            for form in (*formats, "preview"):
                name = _file(chart, form)
                check_writable(self.results.folder, name)
                if (
                    self.drawn.get(name, {}).get("inputs") == inputs
                    and self.path(chart, form).exists()
                ):
                    self.drawn[name]["run"] = self.run
                else:
                    missing.append(form)
            if missing:
                yield chart, missing
        for name in [name for name, entry in self.drawn.items() if entry["run"] != self.run]:
            self.results.remove(name)
            del self.drawn[name]
        self._save()

    def note(self, names: Iterable[str]) -> None:
        """Record files as showing this run, from inputs that are not yet vouched for."""
        self.drawn |= {name: {"inputs": "", "run": self.run} for name in names}

    def store(self, chart: Chart, width: float, files: Mapping[str, bytes]) -> None:
        names = {_file(chart, form): data for form, data in files.items()}
        # Whenever this is cut short, the record must not vouch for a file's old contents.
        self.note(names)
        self._save()
        for name, data in names.items():
            self.results.write(name, data)
            self.drawn[name]["inputs"] = _inputs(chart, width)
        self._save()

    def pictures(self) -> list[Picture]:
        return [
            Picture(c.name, c.caption, self.path(c, "preview").read_bytes()) for c in self.charts
        ]

    def _save(self) -> None:
        self.results.write(_DRAWN, json.dumps(self.drawn, sort_keys=True).encode())


def _file(chart: Chart, form: str) -> str:
    return (
        f"figures/.page/{chart.name}.png" if form == "preview" else f"figures/{chart.name}.{form}"
    )


def _inputs(chart: Chart, width: float) -> str:
    """A digest of everything that decides how a figure looks."""
    # Dataclasses give their fields, and arrays their values.
    plain = json.dumps(chart, default=lambda part: getattr(part, "__dict__", None) or part.tolist())
    return digest(f"{_drawing_code()} {width} {plain}".encode())


@cache
def _drawing_code() -> str:
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return digest(b"".join(map(Path.read_bytes, sources))) + version("matplotlib")

"""A table as rows of text, and the same table as plain text, Markdown or LaTeX."""

import re
import textwrap
import unicodedata
from dataclasses import dataclass

from rich.cells import cell_len

from partcons.report.latex import latex_number, latex_text

_COLUMN = 24  # characters; longer headings are wrapped


@dataclass(frozen=True)
class Grid:
    """Sections of rows under common headings. The first `labels` columns hold users' text."""

    title: str
    headings: list[str]
    sections: list[tuple[str, list[list[str]]]]
    notes: list[str]
    labels: int = 0


def _one_line(text: str) -> str:
    return " ".join("".join(" " if unicodedata.category(c) == "Cc" else c for c in text).split())


def as_text(grid: Grid) -> str:
    body = [[_one_line(cell) for cell in row] for _, rows in grid.sections for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*body, strict=True)]
    headings = [
        textwrap.wrap(_one_line(heading), max(width, _COLUMN), break_on_hyphens=False) or [""]
        for heading, width in zip(grid.headings, widths, strict=True)
    ]
    widths = [max(w, *map(cell_len, lines)) for w, lines in zip(widths, headings, strict=True)]

    def line(cells: list[str]) -> str:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(cells, widths, strict=True)]
        both = enumerate(zip(cells, gaps, strict=True))
        return "  ".join(c + gap if i < grid.labels else gap + c for i, (c, gap) in both).rstrip()

    depth = max(map(len, headings))
    lines = [_one_line(grid.title), ""]
    lines += [line([([""] * depth + h)[i - depth] for h in headings]) for i in range(depth)]
    lines.append(line(["-" * width for width in widths]))
    for name, rows in grid.sections:
        lines += [_one_line(name), *(line(list(map(_one_line, row))) for row in rows)]
    return "\n".join([*lines, *([""] if grid.notes else []), *map(_one_line, grid.notes), ""])


def _markdown_text(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]|~$#]", r"\\\g<0>", _one_line(text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def as_markdown(grid: Grid) -> str:
    def line(cells: list[str]) -> str:
        return f"| {' | '.join(map(_markdown_text, cells))} |"

    rule = ["---"] * (1 + grid.labels) + ["--:"] * (len(grid.headings) - grid.labels)
    lines = [f"### {_markdown_text(grid.title)}", "", line(["distribution", *grid.headings])]
    lines.append(line(rule))
    for name, rows in grid.sections:
        lines += [line(["" if i else name, *row]) for i, row in enumerate(rows)]
    return "\n".join([*lines, *(f"\n{_markdown_text(note)}" for note in grid.notes), ""])


def as_latex(grid: Grid) -> str:
    """A tabular that needs booktabs and no other package, between its title and its notes."""
    count = len(grid.headings)

    def boxed(text: str, share: float, flush: str) -> str:
        """Long text wraps in a box, so that the table stays on the page."""
        escaped = latex_text(_one_line(text))
        if len(text) <= 70 * share:
            return f"{{{escaped}}}"  # the braces keep a leading [ or * from the \\ before it
        return rf"\parbox[b]{{{share:.2f}\linewidth}}{{\{flush}\strut {escaped}\strut}}"

    headings = [boxed(text, 0.76 / max(count - 1, 2), "raggedleft") for text in grid.headings]
    lines = [
        rf"\par\noindent {latex_text(_one_line(grid.title))}\par\nopagebreak\smallskip\noindent",
        r"{\small\setlength{\tabcolsep}{4pt}%",
        rf"\begin{{tabular}}{{{'l' * grid.labels}{'r' * (count - grid.labels)}}}",
        r"\toprule",
        " & ".join(headings) + r" \\",
    ]
    for name, rows in grid.sections:
        heading = boxed(name, 0.85, "raggedright")
        lines += [r"\midrule", rf"\multicolumn{{{count}}}{{l}}{{\itshape{heading}}} \\"]
        for row in rows:
            labels = [boxed(text, 0.3, "raggedright") for text in row[: grid.labels]]
            lines.append(" & ".join([*labels, *map(latex_number, row[grid.labels :])]) + r" \\")
    lines += [r"\bottomrule", r"\end{tabular}}\par\nopagebreak\smallskip"]
    lines += [rf"\noindent{{\footnotesize {latex_text(_one_line(n))}\par}}" for n in grid.notes]
    return "\n".join([*lines, r"\bigskip", ""])

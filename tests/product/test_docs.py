"""The examples in the documentation run, and its links lead somewhere."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from partcons.spec import read_spec

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


def having(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def run(*arguments, cwd):
    environment = {**os.environ, "MPLBACKEND": "agg"}
    done = subprocess.run(
        [sys.executable, *arguments], cwd=cwd, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


@having("python")
def test_python_examples(page, tmp_path):
    (tmp_path / "page.py").write_text("\n".join(blocks(page, "python")), "utf-8")
    run("page.py", cwd=tmp_path)


@having("yaml")
def test_specs(page, tmp_path):
    for block in blocks(page, "yaml"):
        (tmp_path / "spec.yaml").write_text(block, "utf-8")
        assert read_spec(tmp_path / "spec.yaml").pairs


def test_the_tutorial_from_start_to_finish(tmp_path):
    """Save each file that it shows under the name in its first line, and type each command."""
    text = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
    for language, body in re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if name := re.match(r"# (\w+\.(?:yaml|py))\n", body):
            (tmp_path / name[1]).write_text(body, "utf-8")
        elif language == "sh":
            for line in body.splitlines():
                if line.startswith("partcons "):
                    run("-m", *shlex.split(line, comments=True), cwd=tmp_path)
    assert "Mondrian" in (tmp_path / "results" / "index.html").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]

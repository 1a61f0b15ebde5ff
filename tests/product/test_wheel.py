"""A built wheel works away from the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder


def test_a_wheel_runs_and_plots_the_starter_spec(tmp_path):
    wheel = next(
        WheelBuilder(str(Path(__file__).parents[2])).build(
            directory=str(tmp_path), versions=["standard"]
        )
    )
    site, work = tmp_path / "site", tmp_path / "work"
    zipfile.ZipFile(wheel).extractall(site)
    work.mkdir()

    def python(*arguments):
        environment = {**os.environ, "PYTHONPATH": str(site)}
        return subprocess.check_output(
            [sys.executable, *arguments], cwd=work, env=environment, text=True
        )

    assert str(site) in python("-c", "import partcons; print(partcons.__file__)")
    for command in (["new"], ["run", "study.yaml", "--replications", "3"], ["plot", "results"]):
        python("-m", "partcons", *command)
    assert "<img" in (work / "results" / "index.html").read_text("utf-8")

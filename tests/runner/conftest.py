import os
import subprocess
import sys
import time

import pytest
from click.testing import CliRunner
from ruamel.yaml import YAML

from partcons.cli import main
from partcons.runner import process, work

PLUGIN = '''
import os
import sys
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_info

import partcons


class Halves(partcons.Scheme):
    """One cut at the median, with a choice of bad habits in a fifth of the replications."""

    habit: str = "none"
    notes: str = ""
    pause: float = 0
    cells: int = 2

    def partition(self, data, rng):
        time.sleep(self.pause)
        if self.notes:
            with Path(self.notes).open("a") as file:
                print(os.getpid(), file=file)
            if "stall" in sys.argv and len(Path(self.notes).read_text().split()) > 10:
                Path("stalled").touch()
                time.sleep(600)
        assert {pool["num_threads"] for pool in threadpool_info()} == {1}
        x = data.x[:, 0]
        cut = np.median(x)
        if self.habit == "global":
            cut = np.random.choice(np.sort(x)[1:-1])
        elif x[0] < 0.2 and self.habit == "raise":
            raise ZeroDivisionError("no cut today")
        elif x[0] < 0.2 and self.habit == "exit":
            raise SystemExit(0)
        elif x[0] < 0.2 and self.habit == "die":
            os._exit(0)
        return partcons.Intervals(np.array([cut]))
'''


@pytest.fixture
def spec():
    """A quick study with both ways of sampling."""
    return {
        "name": "study",
        "distribution": "uniform",
        "scheme": [{"name": "kspacing", "k": "sqrt(n)"}, {"name": "grid", "width": "n^(-1/3)"}],
        "n": [50, 400],
        "replications": 12,
    }


@pytest.fixture
def write(tmp_path):
    """Writes a spec, with the plug-in beside it, and returns its path."""

    def write(spec, name="spec.yaml"):
        (tmp_path / "rule.py").write_text(PLUGIN)
        YAML().dump(spec, tmp_path / name)
        return tmp_path / name

    return write


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command in this process, in the test's folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(process, "prepare_to_run", lambda: None)
    return lambda *args: CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


@pytest.fixture
def launch(tmp_path):
    """Starts `python ARGS` in the test's folder, and ends it afterwards."""
    started = []

    def launch(*args, cwd=tmp_path):
        started.append(
            subprocess.Popen(
                [sys.executable, *map(str, args)],
                cwd=cwd,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
        )
        return started[-1]

    yield launch
    for child in started:
        child.kill()
        child.wait()
        child.stdout.close()


@pytest.fixture
def until():
    def until(condition):
        deadline = time.monotonic() + 120
        while not (value := condition()):
            assert time.monotonic() < deadline, "the awaited event never came"
            time.sleep(0.01)
        return value

    return until


@pytest.fixture
def simulated(monkeypatch):
    """A list that collects the (scheme, n, replication) of all that this process simulates."""
    calls, simulate = [], work.simulate

    def spy(case, replications):
        calls.extend((case.scheme.name, case.n, r) for r in replications)
        return simulate(case, replications)

    monkeypatch.setattr(work, "simulate", spy)
    return calls

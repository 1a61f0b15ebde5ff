"""Stored rows are reused while NUMERICS_VERSION stands, so no number may change without it.

After raising it, or adding a case, record the numbers with `python tests/runner/test_golden.py`.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pytest

from partcons.registry import BUILT_IN
from partcons.runner.plan import plan
from partcons.runner.work import compute
from partcons.simulation import NUMERICS_VERSION
from partcons.spec import read_spec

GOLDEN = Path(__file__).with_name("golden.json")
CLAW = {"name": "marron_wand", "number": 10}
NORMALS = {"name": "product", "component": "norm", "d": 2}
WAVE = {"name": "boundary", "d": 2, "curve": "0.5 + 0.25*sin(2*pi*x1)", "noise": 0.1}
CLASSES = {"name": "classes", "priors": [0.4, 0.6], "components": ["norm", "uniform"]}
CUBES = {"name": "grid", "width": "n^(-1/4)"}
GRID = {"name": "grid", "bins": "n^(1/4)"}
DENSITY_METRICS = "l1_normalized l1_estimation l1_approximation hellinger integral deviation"

# Each entry is a distribution, a scheme and any other keys of a spec.
CASES = {
    "line, direct": (CLAW, "kspacing", {"metrics": DENSITY_METRICS.split()}),
    "line, points": (CLAW, "kspacing", {"sampling": "points"}),
    "line, scipy": ({"name": "gamma", "a": 2}, CUBES, {}),
    "line, bin rule": ({"name": "berlinet_devroye", "number": 2}, GRID | {"bins": "bic"}, {}),
    "line, classes": (CLASSES, "kspacing", {}),
    "line, sieve": (CLASSES, {"name": "polynomial", "degree": 2}, {}),
    "plane, density": (NORMALS, "gessaman", {}),
    "plane, grid": (WAVE, GRID, {}),
    "plane, gessaman": (WAVE, "gessaman", {}),
    "plane, posterior": ({"name": "posterior", "d": 2, "eta": "x1*x2"}, GRID, {}),
    "space, posterior": ({"name": "posterior", "eta": "x1*x2*x3"}, GRID | {"bins": 3}, {}),
    "space, sampled": (WAVE | {"d": 3, "curve": "x1*x2"}, "tree", {}),
    "median tree": ("ripley", "tree", {}),
    "gini tree": (WAVE, {"name": "tree", "split": "gini"}, {}),
    "oblique tree": (WAVE, {"name": "tree", "split": "hyperplane"}, {}),
    "dyadic tree": (WAVE, {"name": "dyadic_tree", "damping": 0.05}, {}),
    "k-means": (WAVE, {"name": "kmeans", "k": 6}, {"metrics": ["distortion"]}),
}


def numbers(name):
    distribution, scheme, keys = CASES[name]
    spec = read_spec({"distribution": distribution, "scheme": scheme, "n": [300], **keys})
    job = plan(spec, 1e10)[0][0]
    rows, _ = compute(job, range(2))
    assert not rows.errors
    return dict(zip(job.columns, rows.values.T.tolist(), strict=True))


def changed(old, new):
    """The columns that differ by more than the last digits, which vary between platforms."""
    return [
        column
        for column in sorted({*old, *new})
        if column not in old.keys() & new.keys()
        or not np.allclose(old[column], new[column], rtol=1e-7, atol=1e-8, equal_nan=True)
    ]


@pytest.mark.parametrize("name", CASES)
def test_numbers_change_only_with_the_numerics_version(name):
    golden = json.loads(GOLDEN.read_text())
    assert golden["numerics_version"] == NUMERICS_VERSION, __doc__
    assert not changed(golden["cases"][name], numbers(name)), __doc__


def test_every_scheme_of_our_own_has_a_case():
    schemes = {s if isinstance(s, str) else s["name"] for _, s, _ in CASES.values()}
    assert schemes == BUILT_IN["scheme"].keys() - {"sklearn"}


def record():
    cases = {name: numbers(name) for name in CASES}
    golden = json.loads(GOLDEN.read_text()) if GOLDEN.exists() else {"numerics_version": 0}
    if golden["numerics_version"] >= NUMERICS_VERSION:
        old = golden["cases"]
        if moved := [name for name in cases if changed(old.get(name, cases[name]), cases[name])]:
            sys.exit(f"The numbers of {moved} changed. Raise NUMERICS_VERSION first.")
    lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(row)}" for name, row in cases.items())
    GOLDEN.write_text(f'{{"numerics_version": {NUMERICS_VERSION}, "cases": {{\n{lines}\n}}}}\n')


if __name__ == "__main__":
    record()

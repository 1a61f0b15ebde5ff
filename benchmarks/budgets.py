"""Start-up, compilation, memory and scaling, each beside its budget. Exits 1 if one is missed.

python benchmarks/budgets.py
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).parents[1]
WAVE = "{name: boundary, curve: 0.5 + 0.25*sin(2*pi*x1), noise: 0.1}"
SCHEMES = [
    "gessaman",
    "{name: grid, range: data}",
    *(f"{{name: tree, split: {split}}}" for split in ("median", "gini", "hyperplane")),
    "dyadic_tree",
    "{name: kmeans, k: n^0.4}",
]


class Usage(NamedTuple):
    seconds: float
    total: float  # the peak gigabytes of all its processes together
    largest: float  # and of any one


def partcons(*arguments, **environment):
    start, total, largest = time.perf_counter(), 0, 0
    command = psutil.Popen(
        [sys.executable, "-m", "partcons", *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | environment,
    )
    while command.poll() is None:
        with suppress(psutil.NoSuchProcess):
            sizes = [p.memory_info().rss for p in (command, *command.children(recursive=True))]
            total, largest = max(total, sum(sizes)), max(largest, *sizes)
        time.sleep(0.03)
    if command.returncode:
        sys.exit(f"partcons {' '.join(map(str, arguments))} failed.")
    return Usage(time.perf_counter() - start, total / 1e9, largest / 1e9)


def study(distribution, scheme, n, replications, sampling="auto"):
    """The arguments that run such a spec into an empty folder."""
    spec = Path(tempfile.mkdtemp(dir="."), "study.yaml")
    lines = f"distribution: {distribution}", f"scheme: {scheme}", f"n: {n}"
    spec.write_text("\n".join([*lines, f"replications: {replications}", f"sampling: {sampling}"]))
    return "run", spec, "--out", spec.parent


def start_up():
    yield "--help, s", min(partcons("--help").seconds for _ in range(3)), 0.3
    tiny = [("norm", "kspacing"), *((WAVE, scheme) for scheme in SCHEMES)]
    first, later = [], []
    for case in tiny:
        cache = {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=".")}
        first.append(partcons(*study(*case, [100, 1000], 5), **cache).seconds)
        later.append(partcons(*study(*case, [100, 1000], 5), **cache).seconds)
    yield "tiny k-spacing spec, s", later[0], 2.5
    yield "tiny spec, slowest scheme, s", max(later), 2.5
    yield "first use with compilation, slowest scheme, s", max(first), 15


def main_job():
    run = partcons("run", ROOT / "configs" / "kspacing.yaml", "--out", "demo")
    plot = partcons("plot", "demo")
    yield "the main job, run and plot, s", run.seconds + plot.seconds, 20
    yield "the main job, largest process, GB", max(run.largest, plot.largest), 1


def large_fits():
    for scheme in SCHEMES:
        yield (
            f"n = 1e7, d = 2, {scheme}, GB",
            partcons(*study(WAVE, scheme, 10**7, 1, "points")).largest,
            2,
        )


def two_workers():
    for scheme, n, replications in [
        ("{name: tree, split: gini}", 10**6, 500),
        ("gessaman", 10**9, 2500),
    ]:
        one, two = (partcons(*study(WAVE, scheme, n, replications), "-j", j) for j in (1, 2))
        yield f"time on two workers over one, {scheme}", two.seconds / one.seconds, 1 / 1.8


def many_rows():
    def stages(rows):
        run = study(
            ["uniform", "norm"],
            "{name: kspacing, k: [n/4, n/8]}",
            [10**i for i in range(2, 7)],
            rows // 20,
        )
        return partcons(*run), partcons(*run), partcons("plot", run[-1])

    small, large = stages(10**5), stages(10**6)
    yield "1e6 rows: run, rerun and plot, all processes, GB", max(u.total for u in large), 1.5
    ratios = (b.seconds / a.seconds for a, b in zip(small, large, strict=True))
    yield "time for 1e6 rows over 1e5, worst stage", max(ratios), 12


def main():
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for group in (start_up, main_job, large_fits, two_workers, many_rows):
            for name, value, budget in group():
                missed |= value > budget
                verdict = "MISSED" if value > budget else ""
                print(f"{name:62} {value:6.2f}  of {budget:5.2f}  {verdict}", flush=True)
    sys.exit(int(missed))


if __name__ == "__main__":
    main()

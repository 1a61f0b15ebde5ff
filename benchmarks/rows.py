"""A million rows run, summarise and plot in under 1.5 GB, and time grows linearly with the rows.

Run it with `python benchmarks/rows.py`. It exits 1 if either claim fails.
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

SPEC = """
name: rows
distribution: [uniform, norm]
scheme: {name: kspacing, k: [n/4, n/8]}
n: [1e2, 1e3, 1e4, 1e5, 1e6]
"""
CASES = 20
MEMORY_LIMIT = 1.5e9


def measure(*arguments: str) -> tuple[float, float]:
    """The seconds that a command takes, and the peak memory of all its processes together."""
    start, peak = time.perf_counter(), 0
    command = psutil.Popen(
        [sys.executable, "-m", "partcons", *arguments], stdout=subprocess.DEVNULL
    )
    while command.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [command, *command.children(recursive=True)]
            peak = max(peak, sum(process.memory_info().rss for process in family))
        time.sleep(0.02)
    if command.returncode:
        sys.exit(f"partcons {arguments[0]} failed.")
    return time.perf_counter() - start, peak


def stages(rows: int) -> dict[str, tuple[float, float]]:
    with tempfile.TemporaryDirectory() as folder:
        spec, out = Path(folder, "rows.yaml"), str(Path(folder, "results"))
        spec.write_text(SPEC)
        run = ("run", str(spec), "--out", out, "--replications", str(rows // CASES), "--jobs", "2")
        return {"run": measure(*run), "rerun": measure(*run), "plot": measure("plot", out)}


def main() -> None:
    stages(2 * CASES)  # compiles, and fills the font cache
    small, large = stages(10**5), stages(10**6)
    print(f"{'':8}{'1e5 rows':>20}{'1e6 rows':>20}")
    for stage in small:
        cells = (
            f"{seconds:.1f} s {peak / 1e6:5.0f} MB"
            for seconds, peak in (small[stage], large[stage])
        )
        print(f"{stage:8}" + "".join(f"{cell:>20}" for cell in cells))
    ratio = max(large[stage][0] / small[stage][0] for stage in small)
    peak = max(peak for _, peak in large.values())
    print(f"Ten times the rows take at most {ratio:.1f} times as long, in {peak / 1e9:.2f} GB.")
    sys.exit(int(ratio > 12 or peak > MEMORY_LIMIT))


if __name__ == "__main__":
    main()

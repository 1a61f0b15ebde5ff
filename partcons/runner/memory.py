"""How much memory there is, and the refusal of what cannot fit."""

from contextlib import suppress
from pathlib import Path

import psutil

from partcons.errors import InputError
from partcons.runner.job import Job
from partcons.runner.notices import size
from partcons.simulation import best_sampling

PROCESS_BYTES = 250e6  # a worker that has loaded its libraries
CELL_BYTES = 400
ROW_BYTES = 500  # a row of results, while the tables are built


def machine_memory() -> tuple[float, float]:
    """The bytes that this machine or container has in all, and those that are free now."""
    memory = psutil.virtual_memory()
    total = memory.total
    with suppress(OSError, ValueError):
        total = min(total, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return total, min(memory.available, total)


def check_memory(job: Job, memory: float) -> None:
    """Refuse a job that needs more than `memory`, and name the remedy."""
    case = job.case
    if job.memory <= memory:
        return
    if CELL_BYTES * job.cells > memory:
        cause, fix = f"{job.cells:.2g} cells", "Use larger cells"
    elif best_sampling(case.distribution, case.scheme, case.n, case.metrics) == "direct":
        cause, fix = "drawing every point", "Use `sampling: auto` and no `baseline`"
    else:
        cause, fix = "drawing every point, which this case requires,", "Use smaller sizes"
    raise InputError(
        f"{job}: {cause} would take about {size(job.memory)} of memory, and there is "
        f"{size(memory)}. {fix}, or give this scheme a smaller `max_n`."
    )

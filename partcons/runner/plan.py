"""From a spec to its jobs: what each is stored under, and what it will need."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from partcons.errors import InputError
from partcons.evaluation import default_metrics, shrinkage_metric
from partcons.metrics.base import Metric
from partcons.plugins import source_digest
from partcons.runner.files import digest
from partcons.runner.notices import size
from partcons.simulation import NUMERICS_VERSION, Case, batch_size, best_sampling, setting_for
from partcons.spec import Pair, Spec

PROCESS_BYTES = 250e6  # a worker that has loaded its libraries
_CELL_BYTES = 400
_ROW_BYTES = 500  # a row of results, while the tables are built


@dataclass(frozen=True, eq=False)
class Job:
    """A case, with what planning knows about it."""

    case: Case
    key: str  # equal for two cases exactly when their rows are
    shown: tuple[str, ...]  # the metrics that the spec asks for
    foreign: bool  # whether it runs a user's code
    batch: int  # replications computed at once
    cells: int
    memory: float  # bytes
    effort: float  # a guess at the seconds that a replication takes

    @property
    def columns(self) -> list[str]:
        """The numbers of a row, in the order in which they are stored."""
        return ["cells", *(metric.column for metric in self.case.metrics), "eval_error"]

    def __str__(self) -> str:
        return f"{self.case.scheme.title} on {self.case.distribution.title} at n = {self.case.n:g}"


def _measured(pair: Pair, n_classes: int) -> tuple[Metric, ...]:
    """The pair's metrics and the one that verdicts need, in an order that ignores the spec's."""
    standard = [*default_metrics(n_classes), shrinkage_metric(n_classes)]
    by_column = {metric.column: metric for metric in (*standard, *pair.metrics)}
    metrics = list(by_column.values())
    extra = sorted(metrics[len(standard) :], key=lambda metric: metric.identity)
    return (*metrics[: len(standard)], *extra)


def job_for(spec: Spec, pair: Pair, n: int) -> Job:
    distribution, scheme = pair.distribution, pair.scheme
    setting = setting_for(distribution, n)
    metrics = _measured(pair, setting.n_classes)
    auto = spec.sampling == "auto"
    sampling = best_sampling(distribution, scheme, n, metrics) if auto else "points"
    case = Case(distribution, scheme, n, sampling, metrics, spec.seed)

    parts = [(part.identity, source_digest(part)) for part in (distribution, scheme, *metrics)]
    key = digest(json.dumps([NUMERICS_VERSION, spec.seed, sampling, n, parts]).encode())
    foreign = any(source for _, source in parts)

    cost, batch = scheme.cost(setting), 1 if foreign else batch_size(case)
    memory = float(_CELL_BYTES * cost.cells * batch)
    effort = 1e-5 + 5e-4 / batch + 5e-7 * cost.cells
    if sampling == "points":
        memory += 8.0 * n * (setting.d + 1) + cost.bytes
        effort += 5e-8 * n * (setting.d + 1)
    shown = tuple(metric.column for metric in pair.metrics)
    return Job(case, key, shown, foreign, batch, cost.cells, memory, effort)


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
    if _CELL_BYTES * job.cells > memory:
        cause, fix = f"{job.cells:.2g} cells", "Use larger cells"
    elif best_sampling(case.distribution, case.scheme, case.n, case.metrics) == "direct":
        cause, fix = "drawing every point", "Use `sampling: auto` and no `baseline`"
    else:
        cause, fix = "drawing every point, which this case requires,", "Use smaller sizes"
    raise InputError(
        f"{job}: {cause} would take about {size(job.memory)} of memory, and there is "
        f"{size(memory)}. {fix}, or give this scheme a smaller `max_n`."
    )


def plan(spec: Spec, memory: float) -> list[list[Job]]:
    """The jobs of each pair, by increasing n. One that needs more than `memory` is refused."""
    planned = []
    for pair in spec.pairs:
        try:
            jobs = [job_for(spec, pair, n) for n in pair.sizes]
            for job in jobs:
                check_memory(job, memory)
        except InputError as error:
            raise spec.locate(error, pair) from None
        planned.append(jobs)
    rows = spec.replications * sum(map(len, planned))
    if spec.precision is None and rows * _ROW_BYTES > machine_memory()[0]:
        message = (
            f"{rows:.2g} rows of results would take about {size(rows * _ROW_BYTES)} of memory. "
            "Use fewer replications, or split the spec."
        )
        raise spec.locate(InputError(message, ("replications",)))
    return planned

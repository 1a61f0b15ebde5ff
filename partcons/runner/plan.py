"""From a spec to its jobs: what each is stored under, and what it will need."""

import json
from functools import cache

from partcons.errors import InputError
from partcons.evaluation import default_metrics, shrinkage_metric
from partcons.metrics.base import Metric
from partcons.plugins import blame_plugins, source_digest
from partcons.runner.files import digest
from partcons.runner.job import Job
from partcons.runner.memory import CELL_BYTES, ROW_BYTES, check_memory, machine_memory
from partcons.runner.notices import size
from partcons.simulation import NUMERICS_VERSION, Case, batch_size, best_sampling, setting_for
from partcons.spec import Pair, Spec


@cache
def _standard(n_classes: int) -> tuple[Metric, ...]:
    return *default_metrics(n_classes), shrinkage_metric(n_classes)


def _measured(pair: Pair, n_classes: int) -> tuple[Metric, ...]:
    """The pair's metrics and the one that verdicts need, in an order that ignores the spec's."""
    standard = _standard(n_classes)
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
    memory = float(CELL_BYTES * cost.cells * batch)
    effort = 1e-5 + 5e-4 / batch + 5e-7 * cost.cells
    if sampling == "points":
        memory += 8.0 * n * (setting.d + 1) + cost.bytes
        effort += 5e-8 * n * (setting.d + 1)
    shown = tuple(metric.column for metric in pair.metrics)
    return Job(case, key, shown, foreign, batch, cost.cells, memory, effort)


def plan(spec: Spec, memory: float) -> list[list[Job]]:
    """The jobs of each pair, by increasing n. One that needs more than `memory` is refused."""
    planned = []
    for pair in spec.pairs:
        try:
            with blame_plugins():
                jobs = [job_for(spec, pair, n) for n in pair.sizes]
            for job in jobs:
                check_memory(job, memory)
        except InputError as error:
            raise spec.locate(error, pair) from None
        planned.append(jobs)
    rows = spec.replications * sum(map(len, planned))
    if spec.precision is None and rows * ROW_BYTES > machine_memory()[0]:
        message = (
            f"{rows:.2g} rows of results would take about {size(rows * ROW_BYTES)} of memory. "
            "Use fewer replications, or split the spec."
        )
        raise spec.locate(InputError(message, ("replications",)))
    return planned

"""A dry run: the cases of a study, with their time predicted from short pilots."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from partcons.errors import InputError
from partcons.runner.execution import WORKER_START_SECONDS, call_here, runs_here
from partcons.runner.job import Job
from partcons.runner.memory import PROCESS_BYTES
from partcons.runner.notices import counted, duration, size
from partcons.runner.plan import job_for
from partcons.runner.pool import WorkerDied
from partcons.runner.printout import aligned
from partcons.runner.study import Study
from partcons.runner.work import pilot
from partcons.simulation import check_setting, setting_for
from partcons.spec import Pair, Spec

_FIXED_SECONDS = 2.0  # imports, verdicts and tables
_SAFE_EFFORT = 2e-3  # a job this small is piloted before anything is known of its scheme
_LONGEST_STEP = 30  # in size, from one pilot to the next

Timing = tuple[int, float]  # a job's size, and the seconds that a replication took


def _size(job: Job) -> int:
    """What a replication's time grows with."""
    return job.cells + (job.case.n if job.case.sampling == "points" else 0)


def _extrapolate(timings: Sequence[Timing], x: int) -> float:
    """Seconds at size x from the last two timings: a line, or a power if they rise faster."""
    x1, t1 = timings[-1]
    earlier = [timing for timing in timings if timing[0] <= x1 / 2]
    if not earlier:
        return t1 * x / x1
    x0, t0 = earlier[-1]
    power = math.log(t1 / t0) / math.log(x1 / x0)
    if power > 1:
        return t1 * (x / x1) ** min(power, 3)
    return t1 + max(t1 - t0, 0) / (x1 - x0) * max(x - x1, 0)


def _ladder(spec: Spec, pair: Pair, job: Job) -> list[Job]:
    """The job, then the same job at smaller and smaller n."""
    rungs, n = [job], job.case.n // 2
    while n >= 16 and rungs[-1].effort > _SAFE_EFFORT / 2:
        with suppress(InputError):
            check_setting(pair.scheme, setting_for(pair.distribution, n))
            rung = job_for(spec, pair, n)
            if rung.case.sampling == job.case.sampling and _size(rung) < _size(rungs[-1]) / 1.5:
                rungs.append(rung)
        n //= 2
    return rungs


def _seconds(
    rungs: Sequence[Job], timings: list[Timing], measure: Callable[[Job], float], limit: float
) -> float:
    """The time of a replication of `rungs[0]`, from pilots of at most about `limit` seconds."""
    job = rungs[0]
    while True:
        if timings:
            last = timings[-1][0]
            higher = [rung for rung in rungs if rung is job or _size(rung) > last]
            near = [rung for rung in higher if _size(rung) < _LONGEST_STEP * last]
            quick = [rung for rung in near if _extrapolate(timings, _size(rung)) < limit]
            # However slow the first pilot was, it takes a second to show how time grows.
            if not quick and last >= 2 * timings[0][0]:
                return _extrapolate(timings, _size(job))
            rung = quick[0] if quick else higher[-1]
        else:
            rung = next((rung for rung in rungs if rung.effort <= _SAFE_EFFORT), rungs[-1])
        timings.append((_size(rung), measure(rung)))
        if rung is job:
            return timings[-1][1]


def forecast(study: Study) -> str:
    """A table of the cases, and the time and memory that running the study would take."""
    spec, pool, store = study.spec, study.pool, study.open_store()
    limit = min(max(3 / len(spec.pairs), 0.03), 0.3)
    budget = min(max(2 / len(study.jobs), 0.005), 0.05)
    rows, work, longest, peak, seen = [], 0.0, 0.0, 0.0, set()
    for pair, jobs in zip(spec.pairs, study.pairs, strict=True):
        timings: dict[str, list[Timing]] = {"direct": [], "points": []}
        call = partial(pool.call, 0) if jobs[0].foreign or not pool.local else call_here
        measure = partial(call, partial(pilot, budget=budget))
        for job in jobs:
            case, count = job.case, study.wanted(job, store)
            if store.missing(job.key, count):
                count = spec.replications
            todo = 0 if job.key in seen else count - len(store.rows(job.key, count).replications)
            seen.add(job.key)
            each, time = 0.0, "-"
            if todo:
                try:
                    each = _seconds(
                        _ladder(spec, pair, job), timings[case.sampling], measure, limit
                    )
                    time = duration(each * todo)
                except WorkerDied:
                    time = "its worker died"
                peak = max(peak, job.memory)
            work, longest = work + each * todo, max(longest, each)
            labels = (case.distribution.title, case.scheme.title, f"{case.n:g}", case.sampling)
            rows.append((*labels, f"{job.cells:,}", f"{todo:,}", time, size(job.memory)))

    at_once = max(1, min(pool.capacity(), int(min(pool.memory / max(peak, 1), 1e6))))
    total = _FIXED_SECONDS + max(work / at_once, longest)
    if work and not runs_here(study.jobs, pool):
        total += WORKER_START_SECONDS
    header = ("distribution", "scheme", "n", "sampling", "cells", "to do", "CPU time", "memory")
    bound = "at most " if spec.precision else ""
    return "\n".join(
        [
            f"{spec.name}: {counted(len(rows), 'case')}",
            *spec.notices,
            aligned(header, rows),
            f"Predicted time: {bound}about {duration(total)} with {counted(at_once, 'worker')}.",
            f"Predicted memory: about {size(at_once * (peak + PROCESS_BYTES))} in all.",
        ]
    )

"""What a worker does: simulate replications, and turn those that raise into failed rows."""

import random
import sys
import threading
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from partcons.arrays import Floats, Ints, Mask
from partcons.runner.job import Job
from partcons.seeds import stream
from partcons.simulation import Case, simulate

_global_state = threading.Lock()  # a Dask worker may run several tasks in one process

# Once it has freed a block this large, glibc keeps smaller ones for reuse and stops asking the
# system for fresh pages for every temporary array, which can take a fifth of a task's time.
np.empty(31 << 20, np.uint8)


class Rows(NamedTuple):
    """Some replications of one job."""

    replications: Ints
    values: Floats  # a row for each replication, in the order of `Job.columns`; NaN if it failed
    errors: dict[int, str]  # by replication

    @classmethod
    def failure(cls, job: Job, replication: int, error: str) -> "Rows":
        values = np.full((1, len(job.columns)), np.nan)
        return cls(np.array([replication]), values, {replication: error})

    def where(self, keep: Mask) -> "Rows":
        kept = set(self.replications[keep].tolist()) if self.errors else ()
        errors = {r: self.errors[r] for r in sorted(self.errors) if r in kept}
        return Rows(self.replications[keep], self.values[keep], errors)


@lru_cache(maxsize=1)
def _thread_pools(n_modules: int) -> ThreadpoolController:
    """Finding the pools is slow, and only an import can bring a new one."""
    return ThreadpoolController()


def one_thread() -> Any:
    """A context without BLAS or OpenMP threads, whose order of summation varies."""
    return _thread_pools(len(sys.modules)).limit(limits=1)


@contextmanager
def _seeded_globals(case: Case, replication: int) -> Iterator[None]:
    """Make a plug-in that draws from the global generators as repeatable as any other.

    The seed ignores the scheme and n, so that such a distribution still gives sample paths.
    """
    seed = int(stream("global", case.seed, case.distribution.identity, replication).integers(2**32))
    with _global_state:
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002
        yield


def _values(job: Job, replications: range) -> Floats:
    if job.foreign:
        with _seeded_globals(job.case, replications[0]):
            columns = simulate(job.case, replications)
    else:
        columns = simulate(job.case, replications)
    return np.stack([columns[name] for name in job.columns], axis=1).astype(float)


def _one_by_one(job: Job, replications: range) -> Rows:
    values = np.full((len(replications), len(job.columns)), np.nan)
    errors = {}
    for i, r in enumerate(replications):
        try:
            values[i] = _values(job, range(r, r + 1))
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt) and not job.foreign:
                raise
            # Arrow takes only valid text, and a message may hold anything.
            message = "".join(traceback.format_exception_only(error)).strip()[:1000]
            errors[r] = message.encode(errors="backslashreplace").decode()
    return Rows(np.array(replications), values, errors)


def compute(job: Job, replications: range) -> tuple[Rows, float]:
    """The rows of these replications, and the seconds that they took."""
    start = time.perf_counter()
    with one_thread():
        rows = None
        if not job.foreign:
            try:
                numbers = np.arange(replications.start, replications.stop)
                rows = Rows(numbers, _values(job, replications), {})
            except Exception:
                pass  # the replications at fault are found below
        rows = rows or _one_by_one(job, replications)
    return rows, time.perf_counter() - start


def pilot(job: Job, budget: float) -> float:
    """The seconds that a replication takes, from about `budget` seconds of them."""
    _, seconds = compute(job, range(job.batch))
    # That batch may have loaded or compiled code, so it is never the one that counts.
    count = job.batch * max(1, int(budget / seconds))
    return compute(job, range(count))[1] / count


def replay(job: Job, replication: int) -> dict[str, float] | str:
    """The numbers of one replication, or the traceback of its failure."""
    try:
        with one_thread():
            values = _values(job, range(replication, replication + 1))
    except BaseException:
        return traceback.format_exc()
    return dict(zip(job.columns, values[0].tolist(), strict=True))


def sketch(cases: Sequence[Case]) -> Any:
    """The Arrow table from which the report draws a few partitions."""
    from partcons.report.sketches import sketch_table

    with one_thread():
        return sketch_table(cases)


def preload(modules: Sequence[str]) -> None:
    """Import what tasks will need, so that the time they take is their own."""
    for module in modules:
        import_module(module)

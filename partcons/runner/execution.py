"""Working through a backlog, with a thread of this process to feed each worker."""

import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from partcons.runner import RunError
from partcons.runner.backlog import Backlog, Task
from partcons.runner.interrupts import noted_interrupts
from partcons.runner.job import Job
from partcons.runner.notices import log, size
from partcons.runner.pool import Pool, WorkerDied
from partcons.runner.store import Store
from partcons.runner.work import Rows, compute, preload

Call = Callable[..., Any]  # calls a function somewhere: call(function, *arguments)
Progress = Callable[[int, int, float], None]  # replications done, their total, seconds left

WORKER_START_SECONDS = 1.0
_SAVE_SECONDS = 1.0
_MOST_LANES_WITH_THIS_PROCESS = 8  # beyond this, its own tasks would keep the others waiting
_DIED = "Its worker died on it twice: the code crashed or exited, or memory ran out."


def call_here(function: Call, *arguments: Any) -> Any:
    return function(*arguments)


def runs_here(jobs: Sequence[Job], pool: Pool) -> bool:
    """Whether this process may be one of the workers, which saves starting another.

    It may not run a user's code, or a job large enough to have it killed for want of memory.
    """
    return pool.local and not any(job.foreign or job.memory > pool.memory / 8 for job in jobs)


class Execution:
    """One pass over the missing replications. Finished ones are saved, however it ends."""

    def __init__(
        self, missing: Mapping[Job, Sequence[range]], store: Store, pool: Pool, progress: Progress
    ) -> None:
        self._store, self._pool, self._progress = store, pool, progress
        self._backlog = Backlog(missing, pool.memory)
        self._here = runs_here(list(missing), pool)
        self._workers = 0
        largest = max(missing, key=lambda job: job.memory)
        if pool.capacity() > 1 and largest.memory * pool.capacity() > pool.memory:
            log.info("Using fewer workers at times: %s needs %s.", largest, size(largest.memory))

    def run(self, meanwhile: Callable[[], None]) -> None:
        """Do the work, and call `meanwhile` once workers are there to carry it on."""
        supervisor = self._thread(self._supervise)
        try:
            self._take_part(meanwhile)
        finally:
            self._backlog.close()
            supervisor.join(2 * _SAVE_SECONDS)
            self._store.save()
        if self._backlog.error:
            raise self._backlog.error

    def _take_part(self, meanwhile: Callable[[], None]) -> None:
        backlog, pending = self._backlog, True
        with noted_interrupts() as interrupts:

            def call(function: Call, *arguments: Any) -> Any:
                value = function(*arguments)
                if interrupts:
                    raise interrupts[0]
                return value

            while not backlog.over.is_set():
                if pending and self._workers and backlog.opened:
                    call(meanwhile)
                    pending = False
                elif not self._here:
                    call(backlog.over.wait, 0.05)
                elif task := backlog.take():
                    self._perform(task, call)

    def _thread(self, target: Callable[[], None]) -> threading.Thread:
        def guarded() -> None:
            try:
                target()
            except BaseException as error:
                self._backlog.close(error)

        thread = threading.Thread(target=guarded, daemon=True)
        thread.start()
        return thread

    def _supervise(self) -> None:
        backlog = self._backlog
        saved = opened = time.monotonic()
        while True:
            if not backlog.opened:
                opened = time.monotonic()
            # Until a slow task ends nothing is measured, so expect as long again as has passed.
            self._recruit(max(backlog.seconds_left, time.monotonic() - opened))
            done = backlog.total - backlog.left
            self._progress(done, backlog.total, backlog.seconds_left / backlog.lanes)
            if time.monotonic() > saved + _SAVE_SECONDS:
                self._store.save()
                saved = time.monotonic()
            if backlog.over.wait(0.05):
                return

    def _recruit(self, seconds_left: float) -> None:
        """Use the workers that are running, and start those that the work left will repay."""
        backlog, pool = self._backlog, self._pool
        worthwhile = int(seconds_left / WORKER_START_SECONDS + 0.5)
        lanes = min(pool.capacity(), backlog.left, max(worthwhile, pool.started + self._here, 1))
        self._here &= lanes <= _MOST_LANES_WITH_THIS_PROCESS
        while self._workers + self._here < lanes:
            self._thread(partial(self._feed, partial(pool.call, self._workers)))
            self._workers += 1
            backlog.lanes = self._workers + self._here

    def _feed(self, call: Call) -> None:
        if self._pool.local:
            self._start(call)
        while task := self._backlog.take():
            self._perform(task, call)

    def _start(self, call: Call) -> None:
        """Hold no task while the worker starts: another may be free to do it."""
        numerical = ("distributions", "integration", "metrics", "partitions", "schemes", "sources")
        packages = tuple(f"partcons.{name}." for name in numerical)
        for _ in range(3):
            try:
                return call(preload, [m for m in list(sys.modules) if m.startswith(packages)])
            except WorkerDied:
                continue
        raise RunError("the worker processes die as they start. Their messages are above.")

    def _perform(self, task: Task, call: Call) -> None:
        try:
            rows, seconds = call(compute, task.job, task.replications)
        except WorkerDied:
            # One death proves nothing: the worker may have been killed from outside.
            if not task.suspect or len(task.replications) > 1:
                self._backlog.retry(task)
                return
            rows, seconds = Rows.failure(task.job, task.replications[0], _DIED), task.entry.seconds
        self._store.add(task.job.key, rows)
        self._backlog.finish(task, seconds)

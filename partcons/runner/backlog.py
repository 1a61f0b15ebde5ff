"""The replications still to do, handed out in tasks that are sized from measured time."""

import threading
import time
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from partcons.runner.job import Job

_TASK_SECONDS = 0.5  # long enough to hide the cost of a task, short enough to lose
_SHORTEST_TASK = 0.02
_SET_UP_SECONDS = 1.0  # what a job's first task may spend on imports and tables
_COMPILE_SECONDS = 15.0
_PILOTS = 2  # small tasks of every job come first, so that the time left is known early
_SPLIT = 32  # the pieces into which a task is cut when its worker dies


@dataclass(eq=False)
class _Entry:
    job: Job
    todo: deque[range]
    left: int  # replications not yet finished
    seconds: float  # for one replication
    size: int  # the most that its next task may hold
    taken: int = 0
    finished: int = 0


@dataclass(frozen=True, eq=False)
class Task:
    entry: _Entry
    replications: range
    suspect: bool = False  # a worker has died on these replications

    @property
    def job(self) -> Job:
        return self.entry.job


def _code_path(job: Job) -> tuple[object, ...]:
    """Equal for two jobs that very likely use the same compiled kernels."""
    case = job.case
    words = [value for value in case.scheme.parameters.values() if isinstance(value, str)]
    family = type(case.distribution).__module__, case.setting.d == 1
    return *family, type(case.scheme), case.sampling, *words


class Backlog:
    """A queue that several threads draw on, each for one worker.

    The tasks that are running never need more than `memory` between them, unless there is one.
    """

    def __init__(self, missing: Mapping[Job, Sequence[range]], memory: float) -> None:
        entries = [
            _Entry(job, deque(todo), sum(map(len, todo)), job.effort, job.batch)
            for job, todo in missing.items()
        ]
        # Long replications go first, which leaves short ones to even out the end.
        self._entries = deque(sorted(entries, key=lambda entry: -entry.seconds))
        self.total = self.left = sum(entry.left for entry in entries)
        self._work = sum(entry.left * entry.seconds for entry in entries)
        self._untried = len(entries)  # jobs of which no task has finished
        self._set_up = (0.0, 0)  # the seconds that first tasks spent beyond the guess; their number
        self.lanes = 1  # how many workers are drawing on it
        self.error: BaseException | None = None
        self.over = threading.Event()
        self._changed = threading.Condition()
        self._free, self._running = memory, 0
        self._retries: deque[Task] = deque()
        # Numba's cache has no lock, so each path through the code is first taken by one task alone.
        cheapest = {_code_path(entry.job): entry for entry in self._entries}
        self._openers = deque(self._cut(entry) for entry in cheapest.values())
        self._opener: Task | None = None
        self._opener_deadline = 0.0

    @property
    def seconds_left(self) -> float:
        """The work that remains, for one worker."""
        seconds, jobs = self._set_up
        return max(self._work + self._untried * seconds / max(jobs, 1), 0)

    @property
    def opened(self) -> bool:
        """Whether the tasks that may compile are done."""
        return not self._openers and not self._opening

    @property
    def _opening(self) -> bool:
        return self._opener is not None and time.monotonic() < self._opener_deadline

    def _cut(self, entry: _Entry) -> Task:
        seconds = min(_TASK_SECONDS, max(self.seconds_left / (2 * self.lanes), _SHORTEST_TASK))
        batch = entry.job.batch
        size = max(batch, min(entry.size, int(seconds / entry.seconds)) // batch * batch)
        stretch = entry.todo.popleft()
        if stretch[size:]:
            entry.todo.appendleft(stretch[size:])
        entry.taken += 1
        return Task(entry, stretch[:size])

    def _fits(self, job: Job) -> bool:
        return not self._running or job.memory <= self._free

    def _next(self) -> Task | None:
        if self._opening:
            return None
        if waiting := self._openers or self._retries:
            if not self._fits(waiting[0].job):
                return None
            if waiting is self._openers:
                self._opener = waiting[0]
                self._opener_deadline = time.monotonic() + _COMPILE_SECONDS
            return waiting.popleft()
        while self._entries and not self._entries[0].todo:
            self._entries.popleft()
        if not self._entries or not self._fits(self._entries[0].job):
            return None
        task = self._cut(self._entries[0])
        if task.entry.taken <= _PILOTS:
            self._entries.rotate(-1)
        return task

    def take(self) -> Task | None:
        """The next task, as soon as one may start; None when the work is over."""
        with self._changed:
            while not self.over.is_set():
                if task := self._next():
                    self._running += 1
                    self._free -= task.job.memory
                    return task
                self._changed.wait(0.2)
        return None

    def _release(self, task: Task) -> None:
        self._running -= 1
        self._free += task.job.memory
        if task is self._opener:
            self._opener = None
        self._changed.notify_all()

    def finish(self, task: Task, seconds: float) -> None:
        entry, size, seconds = task.entry, len(task.replications), max(seconds, 1e-6)
        with self._changed:
            self._work -= entry.left * entry.seconds
            entry.size = min(32 * size, int(size * _TASK_SECONDS / seconds))
            if entry.finished:
                entry.seconds = seconds / size
            elif task is not self._opener:
                entry.seconds = max(entry.seconds, (seconds - _SET_UP_SECONDS) / size)
                spent, jobs = self._set_up
                self._set_up = spent + seconds - size * entry.seconds, jobs + 1
            self._untried -= not entry.finished
            entry.finished += 1
            entry.left -= size
            self.left -= size
            self._work += entry.left * entry.seconds
            self._release(task)
            if not self.left:
                self.close()

    def retry(self, task: Task) -> None:
        """Put back a task whose worker died, in pieces that close in on the cause."""
        step = -(-len(task.replications) // _SPLIT)
        with self._changed:
            for start in range(0, len(task.replications), step):
                self._retries.append(
                    Task(task.entry, task.replications[start : start + step], True)
                )
            self._release(task)

    def close(self, error: BaseException | None = None) -> None:
        """Hand out nothing more. Only the first reason is kept."""
        with self._changed:
            if not self.over.is_set():
                self.error = error
                self.over.set()
            self._changed.notify_all()

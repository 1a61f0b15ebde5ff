"""Worker processes on this machine, from joblib. They never outlive the run."""

import math
import os
import pickle
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from functools import lru_cache
from typing import Any, Self

import cloudpickle
import joblib
from joblib.externals.loky import ProcessPoolExecutor, process_executor

from partcons.errors import InputError
from partcons.runner import RunError
from partcons.runner.console import Display
from partcons.runner.interrupts import ctrl_c_withheld
from partcons.runner.memory import PROCESS_BYTES, machine_memory
from partcons.runner.notices import log
from partcons.runner.process import ONE_THREAD, collect_rarely

# Loky would print every thread's stack at each crash; the failed row says enough.
_ENVIRONMENT = {**ONE_THREAD, "PYTHONFAULTHANDLER": ""}


class WorkerDied(Exception):
    """A worker ended in the middle of a call."""


def pack(*items: Any) -> list[bytes]:
    """A function and its arguments as bytes, plug-in code included."""
    try:
        return [cloudpickle.dumps(item) for item in items]
    except Exception as error:
        raise RunError(
            f"a plug-in cannot be sent to the workers ({error}). Keep open files, locks and the "
            "like out of its globals and fields."
        ) from error


# Tasks of one job then share one object, with whatever it has cached or compiled.
_unpack = lru_cache(maxsize=256)(pickle.loads)


def invoke(packed: list[bytes]) -> Any:
    try:
        function, *arguments = map(_unpack, packed)
    except Exception as error:
        raise RunError(
            f"a worker cannot load its task ({error}). Install there all that the plug-ins import."
        ) from error
    return function(*arguments)


def _serve(parent: int, log_level: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it does."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # what a plug-in prints is no part of the results
    collect_rarely()
    log.setLevel(log_level)
    log.addHandler(Display())
    # Loky takes compiled code and cached tables for a leak, and would restart the worker.
    process_executor._MAX_MEMORY_LEAK_SIZE = math.inf
    threading.Thread(target=watch, daemon=True).start()


class Pool:
    """Numbered lanes, each with a process that starts when it is first called.

    A lane has an executor to itself, so a death is pinned on one task and disturbs no other.
    """

    local = True

    def __init__(self, jobs: int | None) -> None:
        if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
            raise InputError(f"jobs must be a whole number, at least 1, not {jobs!r}.")
        self.jobs = jobs
        self._executors: dict[int, Any] = {}
        self._starting = threading.Lock()
        self._closed = False
        self._cores = joblib.cpu_count()
        self._total, self._free = machine_memory()

    @property
    def largest_task(self) -> float:
        """The bytes beyond which a task cannot run at all."""
        return self._total - PROCESS_BYTES

    @property
    def memory(self) -> float:
        """The bytes that running tasks may use between them."""
        return 0.9 * self._free - self.capacity() * PROCESS_BYTES

    @property
    def started(self) -> int:
        """How many lanes have a process already."""
        return len(self._executors)

    def capacity(self) -> int:
        """How many tasks may run at once."""
        return max(1, min(self.jobs or self._cores, int(self._free / (2 * PROCESS_BYTES))))

    def call(self, lane: int, function: Callable[..., Any], *arguments: Any) -> Any:
        """The function's value, computed in the lane's process."""
        packed = pack(function, *arguments)
        try:
            with self._starting:
                if self._closed:
                    raise RunError("the run has ended.")
                if lane not in self._executors:
                    self._executors[lane] = ProcessPoolExecutor(
                        1,
                        initializer=_serve,
                        initargs=(os.getpid(), log.getEffectiveLevel()),
                        env=_ENVIRONMENT,
                    )
                executor = self._executors[lane]
                with ctrl_c_withheld():
                    future = executor.submit(invoke, packed)
            return future.result()
        except BrokenExecutor:
            with self._starting:
                if self._executors.get(lane) is executor:
                    del self._executors[lane]
            raise WorkerDied from None

    def close(self) -> None:
        with self._starting:
            self._closed = True
        for executor in list(self._executors.values()):
            executor.shutdown(kill_workers=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

"""Workers of a Dask scheduler, through joblib's backend. No disk is shared with them."""

import logging
import math
import time
from collections.abc import Callable
from concurrent.futures import wait
from types import SimpleNamespace
from typing import Any

from joblib import delayed, parallel_config

from partcons import __version__
from partcons.errors import InputError
from partcons.runner import RunError
from partcons.runner.notices import log
from partcons.runner.pool import Pool, WorkerDied, pack
from partcons.simulation import NUMERICS_VERSION

_CONNECT_SECONDS = 5


def _checked_invoke() -> Callable[[list[bytes]], Any]:
    """`invoke`, as a closure: it travels by value, so it runs even where partcons is missing."""
    ours = (__version__, NUMERICS_VERSION)

    def checked(packed: list[bytes]) -> Any:
        from partcons import __version__
        from partcons.runner.pool import invoke
        from partcons.simulation import NUMERICS_VERSION

        if (__version__, NUMERICS_VERSION) != ours:
            raise ImportError(f"it has partcons {__version__}, numerics {NUMERICS_VERSION}")
        return invoke(packed)

    return checked


class Cluster(Pool):
    """A lane for each thread that the scheduler has. Workers may come and go."""

    local = False

    def __init__(self, address: str, jobs: int | None) -> None:
        super().__init__(jobs)
        try:
            from distributed import Client
        except ImportError:
            raise InputError("--scheduler needs Dask. Run `pip install distributed`.") from None
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"cannot reach a Dask scheduler at {address} ({error}). Check that it is running "
                "and that the address has the form tcp://HOST:PORT."
            ) from None
        # The backend is used without `Parallel`, which would run tasks in this process if the
        # cluster had one thread, and would wait for ever for a task that kills its workers.
        with parallel_config(backend="dask", client=self._client) as config:
            self._backend = config["backend"]
        self._backend.start_call()
        self._address, self._threads, self._asked = address, 0, -math.inf
        if not self._client.nthreads():
            log.info("The scheduler has no workers yet. The run starts when one joins.")

    @property
    def largest_task(self) -> float:
        workers = self._client.scheduler_info()["workers"].values()
        limits = [worker["memory_limit"] for worker in workers if worker["memory_limit"]]
        return min(limits, default=self._total)

    @property
    def memory(self) -> float:
        return math.inf  # each worker has its own

    @property
    def started(self) -> int:
        return self.capacity()

    def capacity(self) -> int:
        if time.monotonic() > self._asked + 2:
            self._check_connection()
            self._threads, self._asked = sum(self._client.nthreads().values()), time.monotonic()
        return max(1, min(self._threads, self.jobs or self._threads))

    def _check_connection(self) -> None:
        if self._client.status != "running":
            raise RunError(f"the connection to the scheduler at {self._address} was lost.")

    def call(self, lane: int, function: Callable[..., Any], *arguments: Any) -> Any:
        from distributed import KilledWorker

        batch = SimpleNamespace(items=[delayed(_checked_invoke())(pack(function, *arguments))])
        future = self._backend.submit(batch, callback=lambda _: None)
        while not wait([future], timeout=0.5).done:
            self._check_connection()
        self._check_connection()
        try:
            return self._backend.retrieve_result_callback(future.result())[0]
        except KilledWorker:
            raise WorkerDied from None
        except ImportError as error:
            raise RunError(
                f"a Dask worker cannot run this version of partcons: {error}. Install the same "
                "version on every worker."
            ) from None

    def close(self) -> None:
        self._backend.abort_everything()
        self._backend.stop_call()
        # Dask logs a traceback if it is closed while it tries to reconnect.
        logger = logging.getLogger("distributed.client")
        disabled, logger.disabled = logger.disabled, True
        self._client.close()
        logger.disabled = disabled

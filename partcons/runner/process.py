"""Settings for a process that exists only to do a run. A library call changes none of them."""

import atexit
import gc
import os
import signal
import sys
from typing import Any

# The environment in which numerical libraries start no threads of their own.
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}


class _NoPandas:
    @staticmethod
    def find_spec(name: str, *_: Any) -> None:
        if name == "pandas":
            raise ImportError(name)


def _interrupt(number: int, _: Any) -> None:
    raise KeyboardInterrupt(number)


def collect_rarely() -> None:
    """Searching the imported libraries for garbage, now and at exit, is slow and finds none."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def prepare_to_run() -> None:
    """Call this before anything numerical is imported."""
    os.environ.update(ONE_THREAD)
    signal.signal(signal.SIGTERM, _interrupt)
    collect_rarely()
    # Arrow imports pandas (0.4 s) to make its first array, unless it finds none on that occasion.
    sys.meta_path.insert(0, _NoPandas)
    try:
        import pyarrow as pa

        pa.array([])
    finally:
        sys.meta_path.remove(_NoPandas)

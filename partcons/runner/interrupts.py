"""Making sure that Ctrl-C and SIGTERM reach the run, and nothing else."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import resource_tracker
from typing import Any


@contextmanager
def noted_interrupts() -> Iterator[list[BaseException]]:
    """A list that collects what the handlers of SIGINT and SIGTERM raise.

    Compiled code may swallow such an exception, or turn it into one that looks like a failure.
    """
    raised: list[BaseException] = []
    main = threading.current_thread() is threading.main_thread()
    found = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    handlers = {int(number): f for number, f in found.items() if main and callable(f)}

    def note(number: int, frame: Any) -> None:
        try:
            handlers[number](number, frame)
        except BaseException as stop:
            raised.append(stop)
            raise

    for number in handlers:
        signal.signal(number, note)
    try:
        yield raised
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


@contextmanager
def ctrl_c_withheld() -> Iterator[None]:
    """A process started within this block does not see Ctrl-C, even while Python loads."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # starting it later would lift the block
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)

"""Progress and notices on standard error: a live bar at a terminal, and plain lines in a log."""

import logging
import sys
import time
from typing import Any, Self

from partcons.runner.notices import duration, log

_QUIET_SECONDS = 0.3  # no bar for work that is over at once
_LINE_SECONDS = 5.0


class Display(logging.Handler):
    """While open, shows `progress` and whatever partcons logs."""

    def __init__(self) -> None:
        super().__init__()
        self._bar: Any = None
        self._start: float | None = None
        self._next_line = 0.0
        self._last = ""

    def __enter__(self) -> Self:
        self._before = log.level, log.propagate
        log.setLevel(log.level or logging.INFO)
        log.propagate = False
        log.addHandler(self)
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        log.removeHandler(self)
        log.setLevel(self._before[0])
        log.propagate = self._before[1]

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if message == self._last:
            return
        self._last = message
        if self._bar:
            self._bar.console.out(message, highlight=False)
        else:
            print(message, file=sys.stderr, flush=True)

    def progress(self, done: int, total: int, seconds_left: float) -> None:
        now = time.monotonic()
        if done == total:
            self._stop()
            return
        if self._start is None:
            self._start, self._next_line = now, now + _LINE_SECONDS
        elapsed = now - self._start
        if elapsed < _QUIET_SECONDS or not log.isEnabledFor(logging.INFO):
            return
        text = f"{done:,} of {total:,} replications"
        if done:
            text += f", about {duration(seconds_left)} left"
        if sys.stderr.isatty():
            self._bar = self._bar or _started_bar()
            share = elapsed / (elapsed + seconds_left)
            self._bar.update(self._bar.task_ids[0], completed=share, description=text)
        elif now >= self._next_line:
            # Lines thin out, so that a run of days leaves a short log.
            self._next_line = now + min(max(_LINE_SECONDS, elapsed / 4), 600)
            print(text, file=sys.stderr, flush=True)

    def _stop(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar = self._start = None


def _started_bar() -> Any:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = (BarColumn(), TimeElapsedColumn(), "{task.description}")
    bar = Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4)
    bar.add_task("", total=1)
    bar.start()
    return bar

"""The one way in which hot loops are compiled.

Numba's cache goes stale silently when a kernel calls one in another file, so a kernel calls only
kernels of its own module. Modules of kernels are imported where they are first needed, because
importing numba takes longer than many whole runs.
"""

import logging
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core import event

_config: Any = numba.config
if not _config.CACHE_DIR and not any(
    os.access(folder, os.W_OK) for folder in (Path(__file__).parent, os.path.expanduser("~"))
):
    # Numba raises at import when it has nowhere to keep compiled code.
    _config.CACHE_DIR = tempfile.mkdtemp(prefix="partcons-numba-")


class _Notice(event.Listener):
    """Explains the wait when something is compiled rather than read from the cache."""

    def on_start(self, event: Any) -> None:
        logging.getLogger("partcons").info(
            "Compiling for first use. This takes some seconds, once."
        )

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _Notice())


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile `function` on first use and keep the machine code on disk."""
    return numba.njit(cache=True, nogil=True, error_model="numpy")(function)

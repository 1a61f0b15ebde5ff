"""A spec as plain data, with the line that each value came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from partcons.component import simplified
from partcons.errors import InputError, Location, dotted
from partcons.spec.limits import MAX_NESTING, MAX_VALUES


@dataclass(frozen=True)
class Origin:
    """Where a spec came from. `path` is None for a mapping given in Python."""

    path: Path | None = None
    lines: dict[Location, int] = field(default_factory=dict)

    def mark(self, location: Location, line: int) -> None:
        self.lines[_comparable(location)] = line

    def locate(self, error: InputError) -> InputError:
        """The same error, with its file, line and keys in the message."""
        if self.path is None:
            keys = dotted(error.location)
            return type(error)(f"{keys}: {error.message}" if keys else error.message)
        location = _comparable(error.location)
        while location and location not in self.lines:
            location = location[:-1]
        return type(error)(f"{self.path}:{self.lines.get(location, 1)}: {error}")


def _comparable(location: Location) -> Location:
    # Models report a key as they spell it, which need not be as it was typed.
    return tuple(simplified(key) if isinstance(key, str) else key for key in location)


class Budget:
    """Ends a walk over data that is too large, too deep, or contains itself."""

    def __init__(self) -> None:
        self._values = count(1)

    def spend(self, location: Location) -> None:
        """Count the value at `location`."""
        if len(location) > MAX_NESTING:
            message = (
                f"this nests more than {MAX_NESTING} levels deep, or holds itself. Flatten it."
            )
            raise InputError(message, location[:1])
        if next(self._values) > MAX_VALUES:
            message = (
                f"the spec has more than {MAX_VALUES:,} values, counting each use of an alias."
            )
            raise InputError(f"{message} Split it into several.", location[:1])


def from_python(source: Mapping[str, Any]) -> dict[str, Any]:
    """A copy of `source` in which arrays, tuples and ranges are lists. Other objects stay."""
    budget = Budget()

    def plain(value: Any, location: Location) -> Any:
        budget.spend(location)
        if isinstance(value, Mapping):
            return {str(key): plain(item, (*location, str(key))) for key, item in value.items()}
        if hasattr(value, "__array__"):
            value = np.asarray(value)
            if not value.ndim:
                return value.item()
        if isinstance(value, list | tuple | range | np.ndarray):
            return [plain(item, (*location, i)) for i, item in enumerate(value)]
        return value

    return plain(source, ())

"""The errors that mean bad input rather than a fault in partcons."""

from collections.abc import Iterable
from difflib import get_close_matches

Location = tuple[str | int, ...]


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the fix.

    `location` is the chain of keys and indices that leads to the offending value.
    """

    def __init__(self, message: str, location: Location = ()) -> None:
        super().__init__(message, location)
        self.message = message
        self.location = location

    def __str__(self) -> str:
        keys = ".".join(key for key in self.location if isinstance(key, str))
        return f"{keys}: {self.message}" if keys else self.message

    def within(self, *keys: str | int) -> "InputError":
        """The same error, seen from a container that holds the value under `keys`."""
        return type(self)(self.message, (*keys, *self.location))


class Unsuitable(InputError):
    """A scheme or metric that cannot serve a distribution. A run skips such a pair."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest of `choices`, or all of them if there are few."""
    choices = sorted(choices)
    if close := get_close_matches(word.lower(), choices, n=1):
        return f"Did you mean '{close[0]}'?"
    if len(choices) > 24:
        return "`partcons list` shows the choices."
    return f"Choose from {', '.join(choices)}." if choices else "Remove it."

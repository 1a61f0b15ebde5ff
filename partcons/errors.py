"""The errors that mean bad input rather than a fault in partcons."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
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


@contextmanager
def inside(*keys: str | int) -> Iterator[None]:
    """Place any `InputError` of this block under `keys`."""
    try:
        yield
    except InputError as error:
        raise error.within(*keys) from error.__cause__


def dotted(location: Location) -> str:
    """A location as text, such as `components[1].loc`."""
    steps = (f"[{key}]" if isinstance(key, int) else f".{key}" for key in location)
    return "".join(steps).removeprefix(".")


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest of `choices`, or all of them if there are few."""
    choices = sorted(choices)
    lowered = {choice.lower(): choice for choice in choices}
    if close := get_close_matches(word.lower(), lowered, n=1):
        return f"Did you mean '{lowered[close[0]]}'?"
    if len(choices) > 24:
        return "`partcons list` shows the choices."
    separator = "; " if any("," in choice for choice in choices) else ", "
    return f"The choices are {separator.join(choices)}." if choices else "Remove it."

"""The text of `partcons list`, taken from the classes themselves."""

import inspect
import textwrap
from collections.abc import Iterator
from typing import Literal, get_origin

from pydantic.fields import FieldInfo

from partcons.component import Component, alternatives, display, words_of
from partcons.registry import BUILT_IN, Kind, base_class, classes_of, lookup

_WIDTH = 100
_INDENT = " " * 23


def catalogue() -> str:
    """Every distribution, scheme and metric, with its meaning, parameters and defaults."""
    scipy = [name for name in classes_of("distribution") if name not in BUILT_IN["distribution"]]
    lines = [
        "Distributions",
        *_entries("distribution"),
        _wrap("  From scipy.stats, with its parameters: ", ", ".join(scipy), "    "),
        "\nSchemes",
        *_entries("scheme"),
        f"  Every scheme also takes: {_parameters(base_class('scheme'), Component)}",
        "\nMetrics",
        *_entries("metric"),
        "\nkey=value is a default; a key alone is required; [key] may be left out.",
        "Any entry takes a `label`. Name your own class as my_file.py:MyClass.",
    ]
    return "\n".join(lines)


def _entries(kind: Kind) -> Iterator[str]:
    for name in BUILT_IN[kind]:
        cls = lookup(kind, name)
        meaning = inspect.cleandoc(cls.__doc__ or "").partition("\n\n")[0]
        yield _wrap(f"  {name} ".ljust(len(_INDENT)), meaning, _INDENT)
        if parameters := _parameters(cls, base_class(kind)):
            yield _wrap(f"{_INDENT}  ", parameters, f"{_INDENT}  ")


def _wrap(start: str, text: str, indent: str) -> str:
    return textwrap.fill(
        text, _WIDTH, initial_indent=start, subsequent_indent=indent, break_on_hyphens=False
    )


def _parameters(cls: type[Component], base: type[Component]) -> str:
    fields = cls.model_fields
    return ", ".join(_parameter(key, fields[key]) for key in fields if key not in base.model_fields)


def _parameter(key: str, field: FieldInfo) -> str:
    members = [member for member in alternatives(field.annotation) if member is not type(None)]
    words = words_of(field.annotation)
    only_words = all(get_origin(member) is Literal for member in members)
    choices = f" ({'' if only_words else 'or '}{'|'.join(map(str, words))})" if words else ""
    if field.is_required():
        return key + choices
    default = field.get_default(call_default_factory=True)
    return (f"[{key}]" if default is None else f"{key}={display(default)}") + choices

"""What a user's code says, so that rows simulated before an edit are never reused after it.

A plug-in file is known by its text, and that of the user's modules that it imports. A class from a
script, notebook or package has no text that is sure to match what runs, so it is known by its
bytecode and by everything that the bytecode names.
"""

import dis
import sys
from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from pydantic import BaseModel

from partcons.component import Component
from partcons.plugins import is_library, plugin_file

_CALLABLE = (FunctionType, MethodType, partial)
_CONSTANT = (str, bytes, int, float, complex, type(None), type(...))
# What Python and pydantic keep in a class for themselves; some of it changes with use.
_BOOKKEEPING = ("__", "_abc_", "model_config", "model_post_init")


def user_code(component: Component) -> list[str]:
    """A description of all the user's code in a component and its parts; empty for built-ins."""
    return [text for root in _roots(component) for text in _Walk(root).describe(root)]


def _roots(value: Any) -> Iterator[Any]:
    """The user's classes and functions among a component and its parameters."""
    if isinstance(value, Component):
        if ":" in value.name:
            yield type(value)
        yield from _roots(value.parameters)
    elif isinstance(value, Mapping):
        yield from _roots([value[key] for key in sorted(value, key=str)])
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _roots(item)
    elif isinstance(value, _CALLABLE) or not _is_library(type(value).__module__):
        yield value


def _is_library(module: str) -> bool:
    return is_library(module, getattr(sys.modules.get(module), "__file__", None) or "")


def _names(code: CodeType, *operations: str) -> list[str]:
    """The names that `code`, or code within it, loads by these operations."""
    names = [step.argval for step in dis.get_instructions(code) if step.opname in operations]
    inner = (value for value in code.co_consts if isinstance(value, CodeType))
    return sorted(set(names).union(*(_names(value, *operations) for value in inner)))


class _Walk:
    """Follows references from one class or function, as far as the libraries."""

    def __init__(self, root: Any) -> None:
        self._package = str(getattr(root, "__module__", "")).partition(".")[0]
        self._seen: dict[int, Any] = {}  # holds each object, so that its id is not reused

    def _follows(self, module: str | None) -> bool:
        module = module or ""
        return module.partition(".")[0] == self._package or not _is_library(module)

    def describe(self, value: Any) -> Iterator[str]:
        if isinstance(value, _CONSTANT):
            yield repr(value)
        elif isinstance(value, set | frozenset):
            yield repr(sorted(list(self.describe(item)) for item in value))
        elif id(value) in self._seen and not isinstance(value, tuple):
            yield f"again {getattr(value, '__qualname__', list(self._seen).index(id(value)))}"
        else:
            if not isinstance(value, tuple):
                self._seen[id(value)] = value
            yield f"{type(value).__name__}("
            for part in self._parts(value):
                yield from self.describe(part)
            yield ")"

    def _parts(self, value: Any) -> list[Any]:
        match value:
            case list() | tuple():
                return list(value)
            case dict():
                return list(value.items())
            case ModuleType():
                return [value.__name__]
            case CodeType():
                return [value.co_code, value.co_consts, value.co_names, value.co_exceptiontable]
            case type() | FunctionType():
                return self._definition(value)
            case property():
                return [value.fget]
            case cached_property():
                return [value.func]
            case partial():
                return [value.func, value.args, value.keywords]
            case MethodType():
                return [value.__func__, value.__self__]
            case Component():
                return [type(value), value.identity]
        if hasattr(value, "__wrapped__"):  # static and class methods, caches, numba functions
            return [value.__wrapped__]
        if self._follows(type(value).__module__) and hasattr(value, "__dict__"):
            return [type(value), vars(value)]
        return [_contents(value)]

    def _definition(self, value: Any) -> list[Any]:
        if found := plugin_file(value):
            return [found[0].digest, value.__qualname__, *found[0].imported_code()]
        if not self._follows(value.__module__):
            return [value.__module__, value.__qualname__]
        if isinstance(value, type):
            members = [
                (name, member)
                for name, member in sorted(vars(value).items())
                if isinstance(member, FunctionType) or not name.startswith(_BOOKKEEPING)
            ]
            fields = value.model_fields if issubclass(value, BaseModel) else {}
            return [value.__bases__, members, [(k, f.default) for k, f in fields.items()]]
        names = _names(value.__code__, "LOAD_GLOBAL", "LOAD_NAME")
        used = [value.__globals__[name] for name in names if name in value.__globals__]
        used += [cell.cell_contents for cell in value.__closure__ or ()]
        modules = [m for m in used if isinstance(m, ModuleType) and self._follows(m.__name__)]
        attributes = _names(value.__code__, "LOAD_ATTR", "LOAD_METHOD")
        for module in modules:  # grows, to reach package.module.function
            named = [vars(module)[name] for name in attributes if name in vars(module)]
            used += named
            modules += [m for m in named if isinstance(m, ModuleType) and m not in modules]
        return [value.__code__, value.__defaults__, value.__kwdefaults__, used]


def _contents(value: Any) -> str:
    """A hash of a library's object, such as an array."""
    import joblib

    try:
        return joblib.hash(value)
    except Exception:  # a lock or an open file, which says nothing about the results
        return type(value).__qualname__

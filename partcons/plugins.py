"""Loading a user's class from `file.py:Class` or `package.module:Class`."""

from contextvars import ContextVar
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from partcons.errors import InputError

# The folder that plug-in files are relative to: that of the spec being read.
plugin_folder: ContextVar[Path] = ContextVar("plugin_folder", default=Path())


def load_plugin(reference: str, base: type) -> Any:
    """The subclass of `base` that `reference` names. This runs the plug-in's code."""
    source, _, attribute = reference.rpartition(":")
    try:
        if source.endswith(".py"):
            path = plugin_folder.get() / source
            module = ModuleType(path.name)
            exec(compile(path.read_bytes(), path, "exec"), vars(module))
        else:
            module = import_module(source)
        cls = getattr(module, attribute)
    except Exception as error:
        raise InputError(f"cannot load '{reference}': {error}") from error
    if not (isinstance(cls, type) and issubclass(cls, base)):
        raise InputError(f"'{reference}' is not a subclass of partcons.{base.__name__}.")
    return cls

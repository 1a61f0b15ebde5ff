"""A user's classes, named `file.py:Class` or `package.module:Class`.

A plug-in file travels as source text, so a worker needs no copy on disk and runs it only once.
"""

import ast
import builtins
import copyreg
import inspect
import linecache
import os
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

from partcons.errors import InputError, suggest

_PREFIX = "partcons_plugin_"
_folder: ContextVar[Path] = ContextVar("plugin_folder", default=Path())
_loading = threading.RLock()  # a worker may unpickle on several threads

# A class from a script or notebook is pickled whole, and Python 3.11 keeps a lock in each of these.
copyreg.pickle(cached_property, lambda p: (cached_property, (p.func,), {"attrname": p.attrname}))


def _hash(value: object) -> str:
    return blake2b(repr(value).encode(), digest_size=12).hexdigest()


def is_library(module: str, file: str) -> bool:
    """Whether a module is installed code, which its user does not edit."""
    if module.partition(".")[0] in {"partcons", *sys.stdlib_module_names}:
        return True
    return module != "__main__" and bool({"site-packages", "dist-packages"} & {*Path(file).parts})


@dataclass(frozen=True)
class Bundle:
    """The text of a plug-in file, and of the files beside it that it imports."""

    folder: str
    sources: tuple[tuple[str, str], ...]  # each file's stem and text

    @classmethod
    def read(cls, path: Path) -> "Bundle":
        sources: dict[str, str] = {}
        pending = [path]
        while pending:
            file = pending.pop()
            if file.stem not in sources:
                sources[file.stem] = decode_source(file.read_bytes())
                names = _imported(ast.parse(sources[file.stem], file))
                pending += filter(Path.is_file, (path.with_name(f"{name}.py") for name in names))
        return cls(str(path.parent), tuple(sorted(sources.items())))

    @cached_property
    def digest(self) -> str:
        """Changes with the text, and not with the folder."""
        return _hash(self.sources)

    def imported_code(self) -> list[bytes]:
        """The text of the user's own modules and packages that it imports from elsewhere."""
        texts, seen = [], {stem for stem, _ in self.sources}
        pending = [name for _, text in self.sources for name in _imported(ast.parse(text))]
        while pending:
            name = pending.pop().partition(".")[0]
            found = name not in seen and PathFinder.find_spec(name, [self.folder, *sys.path])
            seen.add(name)
            if not found or is_library(name, found.origin or ""):
                continue
            folders = found.submodule_search_locations or []
            files = [file for folder in folders for file in sorted(Path(folder).rglob("*.py"))]
            for file in files or ([Path(found.origin)] if found.origin else []):
                texts.append(file.read_bytes())
                with suppress(SyntaxError, ValueError):  # compiled, or never imported
                    pending += _imported(ast.parse(texts[-1]))
        return texts

    def module(self, stem: str) -> ModuleType:
        """One of the files as a module, executed on first use."""
        name = _PREFIX + _hash((self.folder, self.digest, stem))
        with _loading:
            if name not in sys.modules:
                # Dataclasses, pydantic and pickle all look a class's module up by name.
                sys.modules[name] = ModuleType(name)
                try:
                    self._execute(sys.modules[name], stem)
                except BaseException:
                    del sys.modules[name]
                    raise
            return sys.modules[name]

    def _execute(self, module: ModuleType, stem: str) -> None:
        sources = dict(self.sources)
        file = str(Path(self.folder, f"{stem}.py"))

        def importer(name: str, *arguments: Any, **options: Any) -> ModuleType:
            if name in sources and name != stem:
                return self.module(name)
            package = Path(self.folder, name.partition(".")[0], "__init__.py")
            if self.folder not in sys.path and package.is_file():
                sys.path.append(self.folder)
            return __import__(name, *arguments, **options)

        text = sources[stem]
        linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
        scope = vars(builtins) | {"__import__": importer}
        vars(module).update(__file__=file, __bundle__=self, __builtins__=scope)
        exec(compile(text, file, "exec", dont_inherit=True), vars(module))


def _imported(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module


def plugin_file(definition: Any) -> tuple[Bundle, Path] | None:
    """The plug-in file that defines a class or function, if one does."""
    name = getattr(definition, "__module__", None) or ""
    if not name.startswith(_PREFIX) or name not in sys.modules:
        return None
    module: Any = sys.modules[name]
    return module.__bundle__, Path(module.__file__)


def plugin_name(cls: type) -> str:
    """The name of a user's class. It holds a colon, and no folder."""
    found = plugin_file(cls)
    return f"{found[1].name if found else cls.__module__}:{cls.__name__}"


def reference(cls: Any, folder: Path | None = None) -> str:
    """The name by which a spec in `folder`, or else in any folder, finds the class."""
    if not (found := plugin_file(cls)):
        return cls.name
    file = found[1]
    if folder is not None and folder.resolve().anchor == file.anchor:
        file = Path(os.path.relpath(file.resolve(), folder.resolve()))
    return f"{file.as_posix()}:{cls.__name__}"


def blank(bundle: Bundle, stem: str, name: str) -> Any:
    """An empty instance of a plug-in class, for pickle to fill."""
    return object.__new__(getattr(bundle.module(stem), name))


def source_digest(component: Any) -> str:
    """Text that changes with the user's code behind a component; empty if there is none."""
    from partcons.fingerprint import user_code

    code = user_code(component)
    return _hash(code) if code else ""


@contextmanager
def relative_to(folder: Path) -> Iterator[None]:
    """Within this block, plug-in files are found from `folder`."""
    token = _folder.set(folder)
    try:
        yield
    finally:
        _folder.reset(token)


def _failure(error: BaseException) -> str | None:
    """What went wrong and on which line of a plug-in file; None if it was not in one."""
    cause = f"{type(error).__name__}: {error}".rstrip(".: ")
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if "__bundle__" in frame.f_globals:
            return f"{frame.f_globals['__file__']}:{line} raised {cause}. Correct the plug-in."
    return None


@contextmanager
def blame_plugins() -> Iterator[None]:
    """Report a fault in a plug-in file as bad input. Faults of partcons itself pass through."""
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        if failure := _failure(error):
            raise InputError(failure) from error
        raise


def _load_file(source: str) -> ModuleType:
    path = _folder.get() / source
    try:
        bundle = Bundle.read(path.expanduser().absolute())
    except SyntaxError as error:
        where = f"{error.filename or path}:{error.lineno or 1}"
        raise InputError(f"{where} has a syntax error: {error.msg}. Correct it.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            f"cannot read the plug-in {path}: {cause}. Give its path relative to the spec."
        ) from None
    with blame_plugins():
        return bundle.module(path.stem)


def _load_module(source: str) -> ModuleType:
    try:
        return import_module(source)
    except (Exception, SystemExit) as error:
        raise InputError(
            f"cannot import '{source}' ({type(error).__name__}: {error}). Install or correct it, "
            f"or name a file beside the spec, as in {source.rpartition('.')[2] or 'rule'}.py:Class."
        ) from error


def load_plugin(reference: str, base: type) -> Any:
    """The subclass of `base` that `reference` names. This runs the plug-in's code."""
    source, _, attribute = (part.strip() for part in reference.rpartition(":"))
    module = _load_file(source) if source.endswith(".py") else _load_module(source)
    classes = {
        name: value
        for name, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, base) and value is not base
    }
    parent = f"partcons.{base.__name__}"
    if attribute not in classes:
        if hasattr(module, attribute):
            raise InputError(f"'{reference}' is not a {base.__name__}. Derive it from {parent}.")
        fix = suggest(attribute, classes) if classes else f"Define it as a subclass of {parent}."
        raise InputError(f"{source} has no class '{attribute}'. {fix}")
    cls: Any = classes[attribute]
    if inspect.isabstract(cls):
        missing = ", ".join(f"`{name}`" for name in sorted(cls.__abstractmethods__))
        raise InputError(f"'{reference}' is abstract. Define {missing} in it.")
    try:
        cls.model_rebuild()
    except Exception as error:
        cause = str(error).splitlines()[0].rstrip(".")
        raise InputError(
            f"'{reference}' has a bad parameter: {cause}. Correct its type."
        ) from error
    return cls

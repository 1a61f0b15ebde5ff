"""Reading a YAML 1.2 file into plain data, without running or constructing anything it names."""

import warnings
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.reader import ReaderError
from ruamel.yaml.scanner import Scanner

from partcons.component import simplified
from partcons.errors import InputError, Location
from partcons.spec.document import Budget, Origin
from partcons.spec.limits import MAX_BYTES, MAX_NESTING
from partcons.spec.slips import find_slip, syntax_fix

_TAG = "tag:yaml.org,2002:"
_CONVERTED = {_TAG + name for name in ("int", "float", "bool", "null")}
_AS_WRITTEN = {_TAG + name for name in ("str", "timestamp", "value", "merge", "seq", "map")}
_TEXT_KEYS = ("name", "title", "label", "baseline")  # where 007 and 1e3 are not numbers


def read_yaml(path: Path) -> tuple[Any, Origin]:
    """The data in a file (None if it has none), and the line of each value."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: {cause}. Give the path of a YAML spec.") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path}:1: a spec may have at most {MAX_BYTES:,} bytes. Split it.")
    reader = _Reader(path)
    with warnings.catch_warnings(action="ignore"):
        root = reader.compose(content)
        return None if root is None else reader.value(root, ()), reader.origin


class _TooDeep(MarkedYAMLError):
    pass


class _ShallowScanner(Scanner):
    """Stops at the limit on nesting, past which scanning takes quadratic time."""

    def fetch_more_tokens(self) -> Any:
        if self.flow_level + len(self.indents) > MAX_NESTING + 1:
            raise _TooDeep(problem_mark=self.reader.get_mark())
        return super().fetch_more_tokens()


class _Reader:
    """Walks the YAML node graph, which still knows how and where each value was typed."""

    def __init__(self, path: Path) -> None:
        self.origin = Origin(path)
        self._yaml = YAML(typ="safe", pure=True)
        self._yaml.Scanner = _ShallowScanner
        self._budget = Budget()

    def _error(self, line: int, message: str) -> InputError:
        return InputError(f"{self.origin.path}:{line + 1}: {message}")

    def compose(self, content: bytes) -> Node | None:
        try:
            return self._yaml.compose(content)
        except _TooDeep as error:
            message = f"this nests more than {MAX_NESTING} levels deep. Flatten it."
            raise self._error(error.problem_mark.line, message) from None
        except MarkedYAMLError as error:
            line, fix = syntax_fix(error)
            cause = ", ".join(filter(None, [error.context, error.problem]))
            raise self._error(line, f"invalid YAML ({cause}). {fix}") from None
        except ReaderError as error:
            message = f"this is not plain UTF-8 text ({error.reason}). Save the file as UTF-8."
            raise self._error(content.count(b"\n", 0, error.position), message) from None
        except (YAMLError, ValueError, OverflowError, AssertionError) as error:
            # ruamel lets these escape for an impossible \U escape or %YAML version.
            raise self._error(0, f"invalid YAML ({error}). Correct or remove it.") from None

    def _visit(self, node: Node, location: Location) -> None:
        try:
            self._budget.spend(location)
        except InputError as error:
            raise self.origin.locate(error) from None
        if node.tag not in _CONVERTED and node.tag not in _AS_WRITTEN:
            message = (
                f"a spec has no tags such as {node.tag}. Remove it, or put the text in quotes."
            )
            raise self._error(node.start_mark.line, message)
        if slip := find_slip(node, location):
            raise self._error(*slip)

    def value(self, node: Node, location: Location) -> Any:
        self._visit(node, location)
        if isinstance(node, MappingNode):
            return self._mapping(node, location)
        if isinstance(node, SequenceNode):
            for i, item in enumerate(node.value):
                self.origin.mark((*location, i), item.start_mark.line + 1)
            return [self.value(item, (*location, i)) for i, item in enumerate(node.value)]
        is_text = bool(location) and simplified(str(location[-1])) in _TEXT_KEYS
        if node.tag in _AS_WRITTEN or (is_text and node.tag != _TAG + "null"):
            return node.value
        try:
            return self._yaml.constructor.construct_object(node)
        except (ValueError, LookupError):
            message = f"cannot read the value {node.value!r:.60}. Write a number such as 1e6."
            raise self._error(node.start_mark.line, message) from None

    def _mapping(self, node: MappingNode, location: Location) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        lines: dict[str, int] = {}
        for key, item in node.value:
            line = key.start_mark.line
            if not isinstance(key, ScalarNode):
                raise self._error(line, "a key must be a word. Remove the extra brackets.")
            if key.value in lines:
                message = f"duplicate key '{key.value}', first on line {lines[key.value] + 1}."
                raise self._error(line, f"{message} Remove one, or give one key a list.")
            lines[key.value] = line
            self.origin.mark((*location, key.value), line + 1)
            value = self.value(item, (*location, key.value))
            if key.tag != _TAG + "merge":
                own[key.value] = value
                continue
            for source in reversed(value if isinstance(value, list) else [value]):
                if not isinstance(source, dict):
                    raise self._error(line, "only a mapping can be merged. Write <<: *anchor.")
                merged |= source
        return merged | own

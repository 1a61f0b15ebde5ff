"""Expanding an entry into one component for each combination of its swept values.

A value is a sweep when its lists nest deeper than the parameter's type allows, or when it
lists one of the words (such as `data`) that stand for a whole value.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from types import UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

import numpy as np

from partcons.component import Component, alternatives, display, spelled, words_of
from partcons.errors import InputError, Location, dotted, inside
from partcons.registry import BUILT_IN, Kind, base_class, build, resolve
from partcons.spec.limits import MAX_ENTRIES


class Variant(NamedTuple):
    """One value of a sweep, with the choices (path and label text) that led to it."""

    value: Any
    choices: tuple[tuple[Location, str], ...] = ()
    indices: Location = ()  # its place in the list, if the value itself is swept


def _list_depth(annotation: Any) -> float:
    """How deep the lists in one value of this type can nest; infinite if it does not say."""
    origin, arguments = get_origin(annotation) or annotation, get_args(annotation)
    if origin in (Annotated, Union, UnionType):
        return max(map(_list_depth, alternatives(annotation)))
    if origin in (Any, np.ndarray):
        return math.inf
    if not isinstance(origin, type) or not issubclass(origin, Iterable):
        return 0
    if issubclass(origin, str | bytes | Mapping) or hasattr(origin, "model_fields"):
        return 0
    return 1 + max(map(_list_depth, arguments), default=math.inf)


def nested_kind(annotation: Any) -> Kind | None:
    """Whether a parameter of this type holds distributions, schemes or metrics."""
    if get_origin(annotation) is Literal:
        return None
    if arguments := get_args(annotation):
        return next(filter(None, map(nested_kind, arguments)), None)
    if isinstance(annotation, type) and issubclass(annotation, Component):
        return next((kind for kind in BUILT_IN if issubclass(annotation, base_class(kind))), None)
    return None


def _depth(value: Any) -> int:
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list) else 0


def is_sweep(value: Any, annotation: Any) -> bool:
    """Whether `value` is a list of values of this type, rather than one such value."""
    if not isinstance(value, list):
        return False
    words = words_of(annotation)
    has_word = any(spelled(item, words) in words for item in value if isinstance(item, str))
    return has_word or _depth(value) > _list_depth(annotation)


def _check_count(count: int) -> None:
    """Refuse more variants than the limit."""
    if count > MAX_ENTRIES:
        raise InputError(
            f"with every sweep expanded there are more than {MAX_ENTRIES} entries. "
            "Sweep fewer values, or split the spec."
        )


def _combinations(axes: Iterable[list[Variant]]) -> Iterator[tuple[Variant, ...]]:
    taken, count = [], 1
    for axis in axes:
        taken.append(axis)
        count *= len(axis)
        _check_count(count)
    return product(*taken)


def _under(key: str | int, variant: Variant) -> list[tuple[Location, str]]:
    return [((key, *path), text) for path, text in variant.choices]


def _parts(kind: Kind, value: Any) -> list[Variant]:
    """The variants of a value that holds components, alone or in lists."""
    if not isinstance(value, list):
        return expand(kind, value) if isinstance(value, dict) else [Variant(value)]

    def axis(i: int) -> list[Variant]:
        with inside(i):
            return _parts(kind, value[i])

    return [
        Variant(
            [part.value for part in parts],
            tuple(choice for i, part in enumerate(parts) for choice in _under(i, part)),
        )
        for parts in _combinations(map(axis, range(len(value))))
    ]


def _parameter(cls: type[Component], key: str, value: Any) -> list[Variant]:
    """The values that one parameter takes."""
    field = cls.model_fields.get(key)
    if key in cls.settings or (field is None and cls.model_config.get("extra") != "allow"):
        return [Variant(value)]
    annotation = field.annotation if field else float
    kind = nested_kind(annotation)
    if not is_sweep(value, annotation):
        return _parts(kind, value) if kind else [Variant(value)]
    if not value:
        raise InputError("this sweep is empty. Give at least one value.")
    variants = []
    for i, item in enumerate(value):
        with inside(i):
            parts = _parts(kind, item) if kind else [Variant(item)]
        variants += [Variant(part.value, indices=(i,)) for part in parts]
        _check_count(len(variants))
    return variants


def expand(kind: Kind, entry: Any) -> list[Variant]:
    """The components that one entry stands for; the last sweep varies fastest."""
    if not isinstance(entry, dict):
        return [Variant(build(kind, entry))]
    cls, given = resolve(kind, entry)
    keys = [spelled(typed, cls.model_fields) for typed in given]

    def axis(key: str, value: Any) -> list[Variant]:
        with inside(key):
            return _parameter(cls, key, value)

    variants = []
    for values in _combinations(map(axis, keys, given.values())):
        chosen = dict(zip(keys, values, strict=True))
        try:
            component = cls(**{typed: v.value for typed, v in zip(given, values, strict=True)})
        except InputError as error:
            key, *rest = error.location or ("",)
            if key not in chosen:
                raise
            raise type(error)(error.message, (key, *chosen[key].indices, *rest)) from None
        choices: list[tuple[Location, str]] = []
        for key, variant in chosen.items():
            if variant.indices:
                choices.append(((key,), display(component.parameters.get(key, variant.value))))
            choices += _under(key, variant)
        variants.append(Variant(component, tuple(choices)))
    return variants


class Entry(NamedTuple):
    """One labelled component of a study."""

    component: Any
    location: Location  # of the entry in the spec, which the variants of a sweep share
    group: str  # the label before the swept values
    swept: tuple[str, ...]


def _labelled(variant: Variant, location: Location) -> Entry:
    component = variant.value
    own_title = not component.label and component.title != component.summary()
    if own_title or not variant.choices:
        return Entry(component, location, component.title, ())
    group = component.label or component.summary(omit=[path[0] for path, _ in variant.choices])
    shown = {dotted(path): text for path, text in variant.choices}
    label = ", ".join([group, *(f"{key} = {text}" for key, text in shown.items())])
    return Entry(component.model_copy(update={"label": label}), location, group, tuple(shown))


def entries(kind: Kind, key: str, value: Any) -> list[Entry]:
    """Every component under a top-level key, each with a label of its own."""
    listed: dict[Location, Any] = {(key,): value}
    if isinstance(value, list):
        listed = {(key, i): item for i, item in enumerate(value)}
    found: dict[str, Entry] = {}
    for location, item in listed.items():
        with inside(*location):
            for variant in expand(kind, item):
                entry = _labelled(variant, location)
                if entry.component.title in found:
                    raise InputError(
                        f"duplicate label '{entry.component.title}'. "
                        f"Remove the repeat, or give each {kind} its own `label`."
                    )
                found[entry.component.title] = entry
            _check_count(len(found))
    return list(found.values())

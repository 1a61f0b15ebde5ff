"""What distributions, schemes and metrics share: validated parameters, a label and an identity."""

import json
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from enum import Enum
from functools import cached_property, lru_cache
from operator import attrgetter
from pathlib import PurePath
from types import UnionType
from typing import Annotated, Any, ClassVar, Literal, Union, get_args, get_origin

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, model_validator

from partcons.errors import InputError, suggest
from partcons.parameters import Formula
from partcons.plugins import blame_plugins, blank, plugin_file, plugin_name


@lru_cache(maxsize=4096)
def simplified(name: str) -> str:
    """A name as it is compared: without case, spaces, `-` and `_`."""
    return re.sub(r"[-_\s–]", "", name.lower())


def spelled(word: Any, choices: Iterable[Any]) -> Any:
    """The choice that `word` spells, or `word` itself if there is none."""
    if not isinstance(word, str) or word in choices:
        return word
    return next((c for c in choices if simplified(str(c)) == simplified(word)), word)


def alternatives(annotation: Any) -> list[Any]:
    """The members of a union type; any other type alone."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return alternatives(arguments[0])
    if origin in (Union, UnionType):
        return [member for argument in arguments for member in alternatives(argument)]
    return [annotation]


def words_of(annotation: Any) -> list[Any]:
    """The literal values that a type allows."""
    literals = (member for member in alternatives(annotation) if get_origin(member) is Literal)
    return [word for literal in literals for word in get_args(literal)]


def _one_line(text: str) -> str:
    line = " ".join(filter(None, map(str.strip, text.replace("\t", " ").splitlines())))
    if not line:
        raise InputError("this text is empty. Write some, or remove the key.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in line):
        raise InputError(
            f"{text!r:.60} holds a control character. Put a backslash in single quotes."
        )
    return line


Text = Annotated[str, AfterValidator(_one_line)]


class Model(BaseModel):
    """A frozen pydantic model that forgives spelling and reports an `InputError`."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        validate_default=True,
        arbitrary_types_allowed=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        defer_build=True,
    )

    def __init__(self, /, **values: Any) -> None:
        try:
            with blame_plugins():
                super().__init__(**values)
        except ValidationError as error:
            raise self._explained(error) from None

    @model_validator(mode="before")
    @classmethod
    def _respell(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        respelled = {}
        for typed, value in values.items():
            key = spelled(typed, cls.model_fields)
            if key in respelled:
                raise InputError(f"'{key}' is given twice. Remove one.", (typed,))
            field = cls.model_fields.get(key)
            respelled[key] = spelled(value, words_of(field.annotation)) if field else value
        return respelled

    @classmethod
    def _explained(cls, error: ValidationError) -> InputError:
        # A misspelt key also makes the right one missing, so it is the error worth showing.
        first = min(error.errors(), key=lambda e: e["type"] != "extra_forbidden")
        # Pydantic adds the names of a union's members to the path; keep the field and indices.
        location = tuple(key for i, key in enumerate(first["loc"]) if not i or isinstance(key, int))
        cause = first.get("ctx", {}).get("error")
        if isinstance(cause, InputError):
            return cause.within(*location)
        if first["type"] == "extra_forbidden":
            message = f"unknown key. {suggest(str(location[0]), cls.model_fields)}"
        elif first["type"] == "missing" and len(location) == 1:
            message = "this key is required. Add it."
        elif cause is not None:
            message = str(cause)
        else:
            expected = first["msg"].removeprefix("Input ").replace("Tuple", "the list")
            message = f"{expected.replace('tuple', 'list')}, not {first['input']!r:.60}."
        return InputError(message, location)


class Component(Model):
    """A named part of a study. Its fields are its parameters."""

    name: ClassVar[str]
    settings: ClassVar[tuple[str, ...]] = ("label",)  # fields that change no number

    label: Text | None = None

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        # A name without a colon earns a built-in's seeds and trust, so a user's class has none.
        if "name" not in vars(cls) or not cls.__module__.startswith("partcons."):
            cls.name = plugin_name(cls)

    @property
    def parameters(self) -> dict[str, Any]:
        """The fields that determine results."""
        fields = (key for key in type(self).model_fields if key not in self.settings)
        return {key: getattr(self, key) for key in fields} | (self.model_extra or {})

    @property
    def given_settings(self) -> dict[str, Any]:
        """The settings that are in force, with the title as the label."""
        given = {key: getattr(self, key) for key in self.settings} | {"label": self.title}
        return {key: value for key, value in given.items() if value is not None}

    def describe(
        self,
        spell: Callable[[Formula], Any] = str,
        name: Callable[[type], str] = attrgetter("name"),
    ) -> dict[str, Any]:
        """The name and the parameters as plain data, as a spec would give them."""

        def plain(value: Any) -> Any:
            match value:
                case Component():
                    return value.describe(spell, name)
                case Formula():
                    return spell(value)
                case Enum():
                    return plain(value.value)
                case list() | tuple():
                    return [plain(item) for item in value]
                case set() | frozenset():
                    return sorted(map(plain, value), key=str)
                case Mapping() | BaseModel():
                    return {str(key): plain(item) for key, item in dict(value).items()}
                case _ if hasattr(value, "__array__"):
                    return np.asarray(value).tolist()
                case str() | int() | float() | None:
                    return value
            return _object_text(value)

        optional = [key for key, field in type(self).model_fields.items() if field.default is None]
        given = {k: v for k, v in self.parameters.items() if v is not None or k not in optional}
        return {"name": name(type(self)), **plain(given)}

    @cached_property
    def identity(self) -> str:
        """Text that is equal for two components exactly when their name and parameters are."""
        return json.dumps(self.describe(lambda f: f.canonical), sort_keys=True)

    @property
    def title(self) -> str:
        """The label, or else the name with the parameters that were given."""
        return self.label or self.summary()

    @property
    def short_name(self) -> str:
        """The name, without a plug-in's file or module."""
        return self.name.rpartition(":")[2]

    def summary(self, omit: Collection[str] = ()) -> str:
        """The name with the parameters that were given, other than those in `omit`."""
        keys = self.model_fields_set.difference(omit)
        given = {k: v for k, v in self.parameters.items() if k in keys and v is not None}
        return ", ".join([self.short_name, *(f"{k} = {display(v)}" for k, v in given.items())])

    @staticmethod
    def adopt(entry: Any) -> "Component | None":
        """The component that another library's object stands for, if there is one."""
        return None

    def __eq__(self, other: object) -> bool:
        # Pydantic's own test would also compare cached tables.
        return (
            type(other) is type(self)
            and self.identity == other.identity
            and self.given_settings == other.given_settings
        )

    def __hash__(self) -> int:
        return hash(self.identity)

    def __reduce_ex__(self, protocol: Any) -> Any:
        if found := plugin_file(type(self)):
            return blank, (found[0], found[1].stem, type(self).__name__), self.__getstate__()
        return super().__reduce_ex__(protocol)

    def __getstate__(self) -> dict[Any, Any]:
        # Cached tables are large and quick to rebuild, so they stay out of pickles.
        fields = {key: getattr(self, key) for key in type(self).model_fields}
        return super().__getstate__() | {"__dict__": fields}


def _object_text(value: Any) -> str:
    """Any other object, without the memory address that would differ between runs."""
    text = str(value) if isinstance(value, PurePath) else repr(value)
    return re.sub(r" at 0x[0-9a-fA-F]+", "", text)


def display(value: Any) -> str:
    """A parameter's value as labels show it."""
    if isinstance(value, Component):
        return f"({value.title})" if "," in value.title else value.title
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(display, value))}]"
    if isinstance(value, Enum):
        return display(value.value)
    if isinstance(value, float):
        return f"{value:.10g}"
    return str(value) if isinstance(value, str | Formula) else " ".join(_object_text(value).split())

"""What distributions, schemes and metrics share: validated parameters, a label and an identity."""

import json
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, ClassVar, Literal, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from partcons.errors import InputError, suggest
from partcons.parameters import Formula


def simplified(name: str) -> str:
    """A name as it is compared: without case, spaces, `-` and `_`."""
    return re.sub(r"[-_\s–]", "", name.lower())


def spelled(word: Any, choices: Iterable[Any]) -> Any:
    """The choice that `word` spells, or `word` itself if there is none."""
    if not isinstance(word, str) or word in choices:
        return word
    return next((c for c in choices if simplified(str(c)) == simplified(word)), word)


def _words(annotation: Any) -> list[Any]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [word for argument in get_args(annotation) for word in _words(argument)]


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
            respelled[key] = spelled(value, _words(field.annotation)) if field else value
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

    label: str | None = None

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "name" not in vars(cls):
            cls.name = f"{cls.__module__}:{cls.__name__}"

    @property
    def parameters(self) -> dict[str, Any]:
        """The fields that determine results."""
        fields = (key for key in type(self).model_fields if key not in self.settings)
        return {key: getattr(self, key) for key in fields}

    def describe(self, spell: Callable[[Formula], str] = str) -> dict[str, Any]:
        """The name and the parameters as plain data, as a spec would give them."""

        def plain(value: Any) -> Any:
            if isinstance(value, Component):
                return value.describe(spell)
            if isinstance(value, list | tuple):
                return [plain(item) for item in value]
            return spell(value) if isinstance(value, Formula) else value

        given = {key: plain(value) for key, value in self.parameters.items() if value is not None}
        return {"name": self.name, **given}

    @cached_property
    def identity(self) -> str:
        """Text that is equal for two components exactly when their name and parameters are."""
        return json.dumps(self.describe(lambda f: f.canonical), sort_keys=True, default=repr)

    @property
    def title(self) -> str:
        """The label, or else the name with the parameters that were given."""
        if self.label is not None:
            return self.label
        given = {k: v for k, v in self.parameters.items() if k in self.model_fields_set}
        shown = [f"{key} = {display(value)}" for key, value in given.items() if value is not None]
        return ", ".join([self.name.rpartition(":")[2], *shown])

    def __hash__(self) -> int:
        return hash(self.identity)

    def __getstate__(self) -> dict[Any, Any]:
        # Cached tables are large and quick to rebuild, so they stay out of pickles.
        fields = {key: getattr(self, key) for key in type(self).model_fields}
        return super().__getstate__() | {"__dict__": fields}


def display(value: Any) -> str:
    """A parameter's value as labels show it."""
    if isinstance(value, Component):
        return f"({value.title})" if "," in value.title else value.title
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(display, value))}]"
    return f"{value:.10g}" if isinstance(value, float) else str(value)

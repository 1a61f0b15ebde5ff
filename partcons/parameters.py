"""The types that a scheme, distribution or metric gives its parameters."""

import re
from numbers import Real
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import BeforeValidator, WithJsonSchema
from pydantic_core import core_schema

from partcons.arrays import Floats
from partcons.errors import InputError
from partcons.formula import array_value, compact, nearest, parse, precise_value, variables_in

_JSON_SCHEMA = {"type": ["number", "string"]}


class Formula:
    """A number or a formula, kept as typed (`text`) and as a checked syntax tree (`tree`)."""

    allowed: ClassVar[str] = ""  # a regular expression for the variables it may use
    hint: ClassVar[str] = "Give a number."

    def __init__(self, value: "str | float | Formula") -> None:
        if isinstance(value, bool) or not isinstance(value, str | Real | Formula):
            raise InputError(f"expected a number or a formula, not {value!r:.60}. {self.hint}")
        whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e16
        self.text: str = " ".join(str(int(value) if whole else value).split())  # type: ignore[arg-type]
        self.tree = parse(self.text)
        self.variables = variables_in(self.tree)
        for name in sorted(self.variables):
            if not re.fullmatch(self.allowed, name):
                where = "" if name == self.text.lower() else f" in '{self.text}'"
                hint = "Write exp(…) for a power of e." if name == "e" else self.hint
                raise InputError(f"'{name}' is unknown{where}. {hint}")
        if not self.variables:
            precise_value(self.text)

    @property
    def canonical(self) -> str:
        """One spelling for all the ways of typing this formula; a constant's is its value."""
        if not self.variables:
            value = precise_value(self.text)
            return str(int(value)) if value == int(value) else repr(float(value))
        return compact(self.tree)

    def given(self, variable: str, value: int) -> Self:
        """The formula with a variable replaced by its value."""
        return type(self)(re.sub(rf"\b{variable}\b", str(value), self.text, flags=re.IGNORECASE))

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return repr(self.text)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and self.canonical == other.canonical

    def __hash__(self) -> int:
        return hash(self.canonical)

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return type(self), (self.text,)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> core_schema.CoreSchema:
        return core_schema.no_info_plain_validator_function(
            cls, serialization=core_schema.to_string_ser_schema()
        )

    @classmethod
    def __get_pydantic_json_schema__(cls, *_: Any) -> dict[str, Any]:
        return dict(_JSON_SCHEMA)


class Quantity(Formula):
    """A real number that may depend on the sample size and the dimension: `width(n, d)`."""

    allowed = "n|d"
    hint = "Give a number or a formula in n and d."

    def __call__(self, n: int, d: int) -> float:
        return float(precise_value(self.text, n=n, d=d))


class Count(Quantity):
    """A `Quantity` rounded to the nearest integer (halves up), and at least 1."""

    def __init__(self, value: str | float | Formula) -> None:
        super().__init__(value)
        if not self.variables and precise_value(self.text) <= 0:
            raise InputError(f"a count must be positive, not {self.text}.")

    def __call__(self, n: int, d: int) -> int:
        count = max(1, nearest(precise_value(self.text, n=n, d=d)))
        if count > 10**18:
            raise InputError(f"'{self.text}' is above 1e18 at n = {n}. Use a smaller count.")
        return count


class Function(Formula):
    """A function of the coordinates x1…xd, evaluated on rows of points: `eta(x, d)`."""

    allowed = r"n|d|x[1-9]\d{0,3}"
    hint = "Give a formula in x1, x2, …, n and d."

    @property
    def axes(self) -> list[int]:
        """The coordinates that it uses, from 0."""
        return sorted(int(name[1:]) - 1 for name in self.variables - {"n", "d"})

    def __call__(self, x: Floats, d: int) -> Floats:
        columns = {f"x{axis + 1}": x[:, axis] for axis in self.axes}
        return array_value(self.tree, {**columns, "d": np.float64(d)}, (len(x),))


def _number(value: Any) -> float:
    return float(precise_value(Formula(value).text))


def whole_number(value: Any) -> int:
    """The integer that `value` is or spells, such as 1e6 or "10^6"."""
    number = precise_value(Formula(value).text)
    if number != int(number):
        raise InputError(f"expected a whole number, not {value}.")
    return int(number)


# Constants, which people also type as `1/3`, `1e6` or `10^6`.
Number = Annotated[float, BeforeValidator(_number), WithJsonSchema(_JSON_SCHEMA)]
Integer = Annotated[int, BeforeValidator(whole_number), WithJsonSchema(_JSON_SCHEMA)]

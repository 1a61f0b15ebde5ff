"""The top-level keys of a spec."""

import math
import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, create_model

from partcons.component import Model, Text
from partcons.errors import InputError, inside
from partcons.formula import nearest, precise_value
from partcons.parameters import Formula, whole_number
from partcons.simulation import MAX_N
from partcons.spec.limits import MAX_NAME_BYTES, MAX_REPLICATIONS, MAX_SIZES

_RESERVED = re.compile(r"index\.html|(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def checked_name(name: str) -> str:
    """`name`, if it names one visible folder inside the output folder on every system."""
    if re.search(r'[/\\:*?"<>|]', name) or not name.isprintable():
        cause = 'it may not hold a path, or any of / \\ : * ? " < > |'
    elif not name or name != name.strip(". "):
        cause = "it may not be empty, or start or end with a dot or a space"
    elif _RESERVED.fullmatch(name):
        cause = "it is reserved"
    elif len(name.encode()) > MAX_NAME_BYTES:
        cause = f"it is longer than {MAX_NAME_BYTES} bytes"
    else:
        return name
    raise InputError(
        f"{name!r:.60} cannot name the results folder: {cause}. "
        "Give a `name` such as my-study, and choose where it goes with --out."
    )


def _between(least: int, most: int, shown: str | None = None) -> Any:
    """A validator for whole numbers in a range, typed in any of the ways that people do."""

    def validate(value: Any) -> int:
        number = whole_number(value)
        if not least <= number <= most:
            limits = f"from {least} to {shown or format(most, ',')}"
            raise InputError(f"{value!s:.60} is out of range. Give a whole number {limits}.")
        return number

    return PlainValidator(validate, json_schema_input_type=int | str)


_SIZE = _between(1, MAX_N, "1e14")
REPLICATIONS = _between(1, MAX_REPLICATIONS)
Size = Annotated[int, _SIZE]

_RANGE_KEYS: dict[str, Any] = {
    "from": (Size, ...),
    "to": (Size, ...),
    "points": (Annotated[int, _between(1, MAX_SIZES)] | None, None),
}
SizeRange = create_model("SizeRange", __base__=Model, **_RANGE_KEYS)


def _log_spaced(entry: dict[str, Any]) -> list[int]:
    """The nearest integers to a·(b/a)^(i/(points − 1)); by default two to a decade."""
    a, b, points = dict(SizeRange(**entry)).values()
    if a == b:
        return [a]
    if points == 1:
        raise InputError("one point cannot span a range. Give 2 or more.", ("points",))
    steps = points - 1 if points else max(1, round(2 * abs(math.log10(b / a))))
    exact = (precise_value(f"{a}*({b}/{a})^({i}/{steps})") for i in range(steps + 1))
    return [nearest(size) for size in exact]


def _sizes(value: Any) -> tuple[int, ...]:
    if isinstance(value, dict):
        sizes = _log_spaced(value)
    elif not isinstance(value, list):
        sizes = [_SIZE.func(value)]
    elif not 1 <= len(value) <= MAX_SIZES:
        raise InputError(f"there are {len(value)} sizes. Give from 1 to {MAX_SIZES}.")
    else:
        sizes = []
        for i, item in enumerate(value):
            with inside(i):
                sizes.append(_SIZE.func(item))
    return tuple(sorted(set(sizes)))


def _fraction(value: Any) -> float:
    percent = isinstance(value, str) and value.rstrip().endswith("%")
    number = precise_value(Formula(value.rstrip()[:-1] if percent else value).text)
    fraction = float(number / 100 if percent else number)
    if not 0 < fraction < 1:
        raise InputError(f"{value} is not between 0 and 100%. Write 1% or 0.01 for one per cent.")
    return fraction


Name = Annotated[str, AfterValidator(checked_name)]
Sizes = Annotated[
    tuple[int, ...], PlainValidator(_sizes, json_schema_input_type=Size | list[Size] | SizeRange)
]
Precision = Annotated[float, BeforeValidator(_fraction, json_schema_input_type=float | str)]


class Fields(Model):
    """A study: every distribution with every scheme at every sample size."""

    distribution: Any = Field(description="One distribution, or a list.")
    scheme: Any = Field(description="One scheme, or a list.")
    n: Sizes = Field(description="One sample size, a list, or {from, to, points}, log-spaced.")
    replications: Annotated[int, REPLICATIONS] = Field(100, description="Samples for each case.")
    seed: Annotated[int, _between(0, 2**128, "2^128")] = Field(0, description="Fixes every draw.")
    name: Name = Field(description="The results folder; by default the file's stem.")
    title: Text | None = Field(None, description="The heading in reports; by default the name.")
    metrics: Any = Field(None, description="What to measure beyond the default metrics.")
    sampling: Literal["auto", "points"] = Field(
        "auto", description="`points` draws every point; `auto` draws cells directly where it can."
    )
    baseline: Text | None = Field(None, description="A scheme's label, for paired differences.")
    precision: Precision | None = Field(
        None, description="Stop replicating at this relative standard error, such as 1%."
    )

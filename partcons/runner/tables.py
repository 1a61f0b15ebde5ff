"""The result tables: their columns, and how the rows of each case fill them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from partcons.arrays import Floats, Ints, offsets
from partcons.component import display
from partcons.errors import InputError
from partcons.spec.pairing import FIXED_COLUMNS
from partcons.theory.verdict import Verdict

TEXT, WHOLE, REAL = pa.string(), pa.int64(), pa.float64()


def _fields(kind: pa.DataType, names: str) -> list[tuple[str, pa.DataType]]:
    return [(name, kind) for name in names.split()]


SUMMARY = pa.schema(
    _fields(TEXT, "distribution scheme")
    + _fields(WHOLE, "n")
    + _fields(TEXT, "metric")
    + _fields(REAL, "mean se sd q05 median q95")
    + _fields(WHOLE, "replications failed")
    + _fields(REAL, "cells eval_error")
)
VERDICTS = pa.schema(
    _fields(TEXT, "distribution scheme claim conditions observed")
    + _fields(REAL, "slope slope_low slope_high predicted measured")
    + _fields(TEXT, "expect verdict reason metric")
    + _fields(WHOLE, "slope_from")
    + _fields(REAL, "reference_slope")
)
DIFFERENCES = pa.schema(
    _fields(TEXT, "distribution scheme baseline")
    + _fields(WHOLE, "n")
    + _fields(TEXT, "metric")
    + _fields(REAL, "mean se")
    + _fields(WHOLE, "replications")
)
_KEYS = ("distribution", "scheme", "n", "replication")


@dataclass(frozen=True)
class Block:
    """The rows of one case, in order of replication."""

    distribution: str
    scheme: str
    n: int
    replication: Ints
    columns: Mapping[str, Floats]  # cells, the metrics and eval_error; NaN for null
    metrics: Sequence[str]  # those that are summarised
    errors: Mapping[int, str] = field(default_factory=dict)  # by position
    d: int | None = None
    sampling: str | None = None
    parameters: Mapping[str, Any] = field(default_factory=dict)

    def column(self, name: str) -> Floats:
        return self.columns.get(name, np.broadcast_to(np.nan, len(self.replication)))


def blocks_of(rows: Mapping[str, ArrayLike]) -> list[Block]:
    """A script's columns, grouped by case in order of first appearance."""
    if missing := [key for key in _KEYS if key not in rows]:
        raise InputError(f"the rows have no column '{missing[0]}'. Add it.")
    try:
        given = dict(zip(rows, np.broadcast_arrays(*rows.values()), strict=True))
    except ValueError:
        raise InputError("the columns differ in length. Give each an entry a row.") from None
    metrics = [key for key in given if key not in FIXED_COLUMNS]
    numeric = [key for key in ("cells", *metrics, "eval_error") if key in given]
    cases: dict[tuple[Any, ...], list[int]] = {}
    for i, case in enumerate(zip(*(given[key].tolist() for key in _KEYS[:3]), strict=True)):
        cases.setdefault(case, []).append(i)
    blocks = []
    for (distribution, scheme, n), members in cases.items():
        index = np.array(members)[np.argsort(given["replication"][members])]
        columns = {key: given[key][index].astype(float) for key in numeric}
        defined = [key for key in metrics if not np.isnan(columns[key]).all()]
        d = int(given["d"][index[0]]) if "d" in given else None
        replication = given["replication"][index].astype(np.int64)
        blocks.append(Block(distribution, scheme, int(n), replication, columns, defined, d=d))
    return blocks


def _parameter_columns(blocks: Sequence[Block], taken: set[str]) -> Iterator[tuple[str, pa.Array]]:
    """A column for each parameter, and a second for its words if it is elsewhere a number."""
    for key in dict.fromkeys(key for block in blocks for key in block.parameters):
        values = [block.parameters.get(key) for block in blocks]
        numbers = [v if isinstance(v, Real) else None for v in values]
        words = [None if v is None or isinstance(v, Real) else display(v) for v in values]
        given = [number for number in numbers if number is not None]
        arrays = []
        if given and all(isinstance(v, bool) for v in given):
            arrays.append(pa.array(numbers, pa.bool_()))
        elif given and all(isinstance(v, Integral) and abs(int(v)) < 2**63 for v in given):
            arrays.append(pa.array([v if v is None else int(v) for v in numbers], WHOLE))  # type: ignore[call-overload]
        elif given:
            arrays.append(pa.array([v if v is None else float(v) for v in numbers], REAL))
        if any(word is not None for word in words):
            arrays.append(pa.array(words, TEXT))
        for name, array in zip((key, f"{key}_text"), arrays, strict=False):
            while name in taken:
                name = f"scheme_{name}"
            taken.add(name)
            yield name, array


def _whole_if_possible(cells: pa.Array) -> pa.Array:
    """Counts as integers, unless one is too large, as that of a fine grid in 30 dimensions is."""
    try:
        return cells.cast(WHOLE)
    except pa.ArrowInvalid:
        return cells


def replicates_table(blocks: Sequence[Block]) -> pa.Table:
    sizes = np.array([len(block.replication) for block in blocks], np.int64)
    case = pa.array(np.repeat(np.arange(len(blocks)), sizes))

    def repeated(key: str, kind: pa.DataType) -> pa.Array:
        return pa.array([getattr(block, key) for block in blocks], kind).take(case)

    def measured(key: str) -> pa.Array:
        values = np.concatenate([np.empty(0), *(block.column(key) for block in blocks)])
        return pa.array(values, from_pandas=True)

    names = dict.fromkeys(key for block in blocks for key in block.columns)
    metrics = [name for name in names if name not in FIXED_COLUMNS]
    parameters = _parameter_columns(blocks, {*FIXED_COLUMNS, *metrics})
    error = np.full(len(case), None)
    for start, block in zip(offsets(sizes), blocks, strict=False):
        error[start + np.array(list(block.errors), np.int64)] = list(block.errors.values())
    return pa.table(
        {
            "distribution": repeated("distribution", TEXT),
            "scheme": repeated("scheme", TEXT),
            "n": repeated("n", WHOLE),
            "replication": pa.chunked_array([block.replication for block in blocks], WHOLE),
            "d": repeated("d", WHOLE),
            "cells": _whole_if_possible(measured("cells")),
            "sampling": repeated("sampling", TEXT),
            **{name: array.take(case) for name, array in parameters},
            **{name: measured(name) for name in (*metrics, "eval_error")},
            "error": pa.array(error, TEXT),
        }
    )


def moments(values: Floats) -> dict[str, Any]:
    """The count, mean, standard deviation and standard error of the values that are not NaN."""
    values = values[~np.isnan(values)]
    count = len(values)
    with np.errstate(all="ignore"):
        mean = values.mean() if count else np.nan
        sd = values.std(ddof=1) if count > 1 else np.nan
        return {"replications": count, "mean": mean, "sd": sd, "se": sd / np.sqrt(count)}


def _quantiles(values: Floats) -> dict[str, float]:
    values = values[~np.isnan(values)]
    with np.errstate(all="ignore"):
        levels = np.quantile(values, [0.05, 0.5, 0.95]) if len(values) else [np.nan] * 3
    return dict(zip(("q05", "median", "q95"), levels, strict=True))


def _table(rows: Sequence[Mapping[str, Any]], schema: pa.Schema) -> pa.Table:
    columns = [pa.array([row[f.name] for row in rows], f.type, from_pandas=True) for f in schema]
    return pa.table(columns, schema=schema)


def summary_table(blocks: Sequence[Block]) -> pa.Table:
    rows = []
    for block in blocks:
        case = vars(block) | {"failed": len(block.errors)}
        case |= {key: moments(block.column(key))["mean"] for key in ("cells", "eval_error")}
        for metric in block.metrics:
            values = block.columns[metric]
            rows.append(case | {"metric": metric} | moments(values) | _quantiles(values))
    return _table(rows, SUMMARY)


def verdicts_table(verdicts: Sequence[Verdict]) -> pa.Table:
    return _table([vars(verdict) for verdict in verdicts], VERDICTS)


def differences_table(blocks: Sequence[Block], baseline: str | None) -> pa.Table:
    """Each scheme minus the baseline, over the replications in which both have a value."""
    bases = {(block.distribution, block.n): block for block in blocks if block.scheme == baseline}
    rows = []
    for block in blocks:
        base = bases.get((block.distribution, block.n), block)
        if base is block:
            continue
        _, ours, theirs = np.intersect1d(block.replication, base.replication, return_indices=True)
        for metric in (metric for metric in block.metrics if metric in base.metrics):
            with np.errstate(invalid="ignore"):
                difference = block.columns[metric][ours] - base.columns[metric][theirs]
            rows.append(
                vars(block) | {"baseline": baseline, "metric": metric} | moments(difference)
            )
    return _table(rows, DIFFERENCES)

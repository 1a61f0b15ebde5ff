"""Writing an experiment's tables, its resolved spec and its provenance."""

import io
import json
import os
import platform
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from ruamel.yaml import YAML

from partcons import __version__
from partcons.errors import InputError
from partcons.results import FORMAT_VERSION, PROVENANCE, RESOLVED_SPEC, TABLES, Results
from partcons.runner import tables
from partcons.runner.files import check_writable, write_owned
from partcons.simulation import NUMERICS_VERSION
from partcons.theory.verdict import Verdict

SKETCHES = "sketches.parquet"
_FILES = (*(f"{name}.parquet" for name in TABLES), SKETCHES, RESOLVED_SPEC, PROVENANCE)
_LIBRARIES = ("numpy", "scipy", "numba", "sklearn", "sympy", "pyarrow")


def parquet_bytes(table: pa.Table, **options: Any) -> bytes:
    file = io.BytesIO()
    # A dictionary pays for labels, and only costs time for measured values.
    repetitive = [field.name for field in table.schema if not pa.types.is_floating(field.type)]
    pq.write_table(table, file, **{"use_dictionary": repetitive, **options})
    return file.getvalue()


def check_folder(folder: Path) -> None:
    """Refuse, before any work, a folder that the results could not be written to."""
    existing = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InputError(f"{existing} is not a folder that can be written. Choose another --out.")
    for name in _FILES:
        check_writable(folder, name)
    if _previous(folder).get("format_version", 0) > FORMAT_VERSION:
        Results(folder)  # raises the error for a newer format


def stamp_of(path: Path) -> str | None:
    """The fingerprint of a Parquet file, if it can be read whole."""
    with suppress(OSError, pa.ArrowException, KeyError, TypeError):
        return pq.ParquetFile(path).read().schema.metadata[b"fingerprint"].decode()
    return None


def _previous(folder: Path) -> dict[str, Any]:
    with suppress(FileNotFoundError, ValueError, TypeError):
        return dict(json.loads((folder / PROVENANCE).read_bytes()))
    return {}


def _yaml_bytes(spec: Mapping[str, Any]) -> bytes:
    yaml, file = YAML(typ="safe", pure=True), io.BytesIO()
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    # By way of JSON, so that objects given from Python become text and no anchors appear.
    yaml.dump(json.loads(json.dumps(spec, default=str)), file)
    return file.getvalue()


def _fingerprint(blocks: Sequence[tables.Block], spec: bytes) -> str:
    """Text that is equal for two runs exactly when their specs and rows are."""
    digest = sha256(spec)
    for block in blocks:
        digest.update(repr((block.distribution, block.scheme, block.n, *block.columns)).encode())
        for values in block.columns.values():
            digest.update(values.tobytes())
    return digest.hexdigest()[:24]


def _environment() -> dict[str, Any]:
    versions = {name: sys.modules[name].__version__ for name in _LIBRARIES if name in sys.modules}
    return {
        "numerics_version": NUMERICS_VERSION,
        "versions": {"partcons": __version__, "python": platform.python_version(), **versions},
        "machine": f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores",
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
    }


def publish(
    folder: Path,
    blocks: Sequence[tables.Block],
    verdicts: Sequence[Verdict],
    spec: Mapping[str, Any],
    *,
    name: str,
    title: str,
    baseline: str | None = None,
    sweeps: Mapping[str, Any] | None = None,
    **facts: Any,
) -> Results:
    """Write the files of an experiment. `facts` about the run join its provenance."""
    resolved = _yaml_bytes(spec)
    stamp = {"format_version": FORMAT_VERSION, "fingerprint": _fingerprint(blocks, resolved)}
    contents = (
        tables.replicates_table(blocks),
        tables.summary_table(blocks),
        tables.verdicts_table(verdicts),
        tables.differences_table(blocks, baseline),
    )
    for stem, table in zip(TABLES, contents, strict=True):
        stamped = table.replace_schema_metadata({key: str(value) for key, value in stamp.items()})
        write_owned(folder, f"{stem}.parquet", parquet_bytes(stamped))
    write_owned(folder, RESOLVED_SPEC, resolved)
    provenance = _previous(folder)
    # Unchanged rows keep the provenance of the run that made them.
    if provenance.get("fingerprint") != stamp["fingerprint"]:
        provenance = _environment() | facts
    provenance |= stamp | {"name": name, "title": title, "sweeps": dict(sweeps or {})}
    write_owned(folder, PROVENANCE, json.dumps(provenance, indent=2).encode() + b"\n")
    return Results(folder)

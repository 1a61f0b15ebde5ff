"""Finished replications, kept under their job's key so that none is lost or repeated.

The store is a folder of Parquet shards, each named by the digest of its contents. A shard has a
row for each piece of work. Pieces may overlap, because equal keys mean equal numbers.
"""

import json
import threading
import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from partcons.errors import InputError
from partcons.runner.files import PRIVATE, digest, locked, write_atomic
from partcons.runner.notices import log
from partcons.runner.publish import parquet_bytes
from partcons.runner.work import Rows

_SHARDS = f"store/shard-{'[0-9a-f]' * 24}.parquet"
_CURRENT = f"{PRIVATE}/current.json"  # the keys of the latest spec, and their replications
_SCHEMA = pa.schema(
    [
        ("key", pa.string()),
        ("replications", pa.list_(pa.int64())),
        ("values", pa.list_(pa.float64())),
        ("errors", pa.string()),
    ]
)
# The newest shard is rewritten as it grows, until it reaches one of these limits.
_SHARD_ROWS = 50_000  # where a small piece counts for 25, as it takes as long to write
_SHARD_SECONDS = 600

Piece = tuple[str, Rows]


def _write_shard(folder: Path, pieces: Sequence[Piece]) -> Path:
    columns = [
        [key for key, _ in pieces],
        [rows.replications for _, rows in pieces],
        [rows.values.ravel() for _, rows in pieces],
        [json.dumps(list(rows.errors.items())) for _, rows in pieces],
    ]
    table = pa.table(dict(zip(_SCHEMA.names, columns, strict=True)), schema=_SCHEMA)
    data = parquet_bytes(table, use_dictionary=False)
    return write_atomic(folder, f"store/shard-{digest(data)}.parquet", data)


def _read_shard(data: bytes) -> Iterator[Piece]:
    table = pq.ParquetFile(pa.BufferReader(data)).read(use_threads=False)
    for key, numbers, values, errors in zip(*table.columns, strict=True):
        replications = numbers.values.to_numpy()
        matrix = values.values.to_numpy().reshape(len(replications), -1)
        yield key.as_py(), Rows(replications, matrix, dict(json.loads(errors.as_py())))


class Store:
    """The stored rows of some keys. Threads may add to it; only `save` and `tidy` write."""

    def __init__(self, folder: Path, keys: Collection[str]) -> None:
        self.folder = folder
        self.found = 0  # rows under any key
        self._pieces: dict[str, list[Rows]] = defaultdict(list)
        self._damaged: list[Path] = []
        self._saving = threading.Lock()
        self._recent: list[Piece] = []  # the newest shard's pieces, then those not yet saved
        self._saved = 0
        self._newest: Path | None = None
        self._opened = time.monotonic()
        for path in sorted(folder.glob(_SHARDS)):
            data = path.read_bytes()
            if digest(data) not in path.name:
                log.warning("%s is damaged. Its rows will be computed again.", path)
                self._damaged.append(path)
                continue
            for key, rows in _read_shard(data):
                self.found += len(rows.replications)
                if key in keys:
                    self._pieces[key].append(rows)

    def rows(self, key: str, count: int) -> Rows:
        """The stored rows among replications 0 to count − 1, in order."""
        if not (pieces := self._pieces[key]):
            return Rows(np.empty(0, np.int64), np.empty((0, 0)), {})
        numbers = np.concatenate([piece.replications for piece in pieces])
        numbers, first = np.unique(numbers, return_index=True)
        values = np.concatenate([piece.values for piece in pieces])[first]
        errors = {r: error for piece in pieces for r, error in piece.errors.items()}
        return Rows(numbers, values, errors).where(numbers < count)

    def missing(self, key: str, count: int) -> list[range]:
        """The stretches of replications below `count` that are not stored."""
        absent = np.ones(count, bool)
        for piece in self._pieces[key]:
            absent[piece.replications[piece.replications < count]] = False
        edges = np.flatnonzero(np.diff(absent, prepend=False, append=False))
        return [range(start, stop) for start, stop in edges.reshape(-1, 2).tolist()]

    def add(self, key: str, rows: Rows) -> None:
        self._pieces[key].append(rows)
        self._recent.append((key, rows))

    def save(self) -> None:
        """Write what has been added."""
        with self._saving:
            pieces, previous = self._recent[:], self._newest
            if len(pieces) == self._saved:
                return
            self._newest, self._saved = _write_shard(self.folder, pieces), len(pieces)
            if previous and previous != self._newest:
                previous.unlink(missing_ok=True)
            full = sum(max(len(rows.replications), 25) for _, rows in pieces) >= _SHARD_ROWS
            if full or time.monotonic() - self._opened > _SHARD_SECONDS:
                self._newest, self._saved, self._opened = None, 0, time.monotonic()
                del self._recent[: len(pieces)]

    def tidy(self, current: Mapping[str, int]) -> None:
        """Drop damaged shards, and note the replications of each key that `clean` must keep."""
        for path in self._damaged:
            path.unlink()
        write_atomic(self.folder, _CURRENT, json.dumps(current).encode())


def stores(path: Path) -> list[Path]:
    """The experiment folders with a store, at or just below `path`."""
    folders = [folder for folder in (path, *sorted(path.glob("*"))) if (folder / _CURRENT).exists()]
    if not folders:
        raise InputError(f"there are no stored runs in {path}. Give a results folder.")
    return folders


def clean(folder: Path, failed: bool = False, dry_run: bool = False) -> int:
    """Drop the rows that the latest spec does not use, and with `failed` the failed ones.

    Returns how many rows went, or with `dry_run` would go.
    """
    with locked(folder):
        try:
            current = json.loads((folder / _CURRENT).read_bytes())
        except ValueError:
            raise InputError(f"{folder / _CURRENT} is damaged. Run the spec again.") from None
        store, old = Store(folder, current), set(folder.glob(_SHARDS))
        shards: list[list[Piece]] = []
        kept, room = 0, 0
        for key, count in current.items():
            rows = store.rows(key, count)
            if failed:
                rows = rows.where(~np.isin(rows.replications, list(rows.errors)))
            if not len(rows.replications):
                continue
            if room <= 0:
                shards.append([])
                room = _SHARD_ROWS
            shards[-1].append((key, rows))
            kept, room = kept + len(rows.replications), room - len(rows.replications)
        if not dry_run:
            new = {_write_shard(folder, pieces) for pieces in shards}
            for path in (*(old - new), *folder.glob(f"{PRIVATE}/*.partial")):
                path.unlink()
        return store.found - kept

"""Writing files whole or not at all, and never over a file that partcons did not write.

Each results folder keeps a ledger of the files written in it, with digests of their contents.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

from partcons.errors import InputError
from partcons.runner.notices import log

PRIVATE = ".partcons"  # the ledger, the lock and files being written


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:24]


def inside(folder: Path, name: str) -> Path:
    """The path of `name` in `folder`, which it may not leave."""
    relative = Path(name)
    if not relative.parts or relative.anchor or ".." in relative.parts:
        raise InputError(f"'{name}' is not a name inside {folder}. Use a plain name.")
    return folder / relative


def write_atomic(folder: Path, name: str, data: bytes) -> Path:
    """Write `name` in `folder`. An interruption leaves the old contents, or none."""
    path, partial = inside(folder, name), folder / PRIVATE / f"{uuid4().hex}.partial"
    try:
        partial.parent.mkdir(parents=True, exist_ok=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if partial.exists():
            partial.unlink()
    return path


def _entry(name: str) -> str:
    return f"{PRIVATE}/written/{digest(Path(name).as_posix().encode())}"


def check_writable(folder: Path, name: str) -> None:
    """Refuse a name that is taken by a file that partcons did not write."""
    path = inside(folder, name)
    if os.path.lexists(path) and not (path.is_file() and (folder / _entry(name)).exists()):
        raise InputError(f"partcons did not write {path}, and will not replace it. Move it away.")


def write_owned(folder: str | Path, name: str, data: bytes) -> Path:
    """Write `name` in `folder`, unless that would replace a file that partcons did not write.

    A file that partcons wrote and someone then changed is kept under another name.
    """
    folder = Path(folder)
    path, entry = inside(folder, name), _entry(name)
    old, new = digest(path.read_bytes()) if path.is_file() else "", digest(data)
    if old == new:
        return path
    check_writable(folder, name)
    if old and old not in (folder / entry).read_text().split():
        kept = path.replace(path.with_name(f"{path.name}.{old[:8]}.bak"))
        log.warning("%s had been changed. It is kept as %s.", path, kept.name)
        old = ""
    # The ledger goes first and holds both digests, so it is right wherever a run is killed.
    write_atomic(folder, entry, f"{old} {new}".encode())
    return write_atomic(folder, name, data)


def remove_owned(folder: Path, name: str) -> None:
    """Delete `name` in `folder`, if it is there just as partcons wrote it."""
    path, entry = inside(folder, name), folder / _entry(name)
    if entry.exists() and path.is_file() and digest(path.read_bytes()) in entry.read_text():
        path.unlink()
        entry.unlink()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold the folder against other runs, waiting for any that holds it now."""
    from filelock import FileLock, Timeout

    (folder / PRIVATE).mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / PRIVATE / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        log.info("Another run is using %s. Waiting for it to end.", folder)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()

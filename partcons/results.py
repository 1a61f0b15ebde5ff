"""An experiment's folder of results, as a run leaves it."""

import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from partcons.errors import InputError
from partcons.runner.files import locked, remove_owned, write_owned

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa
    from numpy.typing import ArrayLike

    from partcons.theory.verdict import Verdict

# Raised when a file changes in a way that an older partcons would misread.
FORMAT_VERSION = 1

PROVENANCE = "provenance.json"  # written last, so its presence marks a finished run
RESOLVED_SPEC = "spec.yaml"
TABLES = ("replicates", "summary", "verdicts", "differences")
_REPAIR = "Run the spec again: stored replications are not repeated."


class Results:
    """The tables of one experiment. Each is read when it is first used."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        path = self.folder / PROVENANCE
        if not path.is_file():
            raise InputError(
                f"{self.folder} holds no finished experiment. Give a folder that `partcons run` "
                "wrote, such as results/NAME."
            )
        try:
            self.provenance: dict[str, Any] = json.loads(path.read_bytes())
            _check_format(path, self.provenance["format_version"])
            self.name: str = self.provenance["name"]
            self.title: str = self.provenance["title"]
            self.sweeps: dict[str, Any] = self.provenance["sweeps"]
        except InputError:
            raise
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{path} is damaged or is not from partcons. {_REPAIR}") from None

    @cached_property
    def spec(self) -> dict[str, Any]:
        """The spec as it was run, with its sweeps expanded."""
        from ruamel.yaml import YAML

        return YAML(typ="safe").load((self.folder / RESOLVED_SPEC).read_bytes())

    @cached_property
    def replicates(self) -> "pd.DataFrame":
        """A row for each distribution, scheme, n and replication."""
        return self.table("replicates").to_pandas()

    @cached_property
    def summary(self) -> "pd.DataFrame":
        """A row for each distribution, scheme, n and metric."""
        return self.table("summary").to_pandas()

    @cached_property
    def verdicts(self) -> "pd.DataFrame":
        """A row for each distribution, scheme and claim."""
        return self.table("verdicts").to_pandas()

    @cached_property
    def differences(self) -> "pd.DataFrame":
        """Each scheme minus the baseline, on the same samples. Empty without a baseline."""
        return self.table("differences").to_pandas()

    def table(self, name: str) -> "pa.Table":
        """The file `name`.parquet as an Arrow table, which spares the import of pandas."""
        import pyarrow as pa
        import pyarrow.parquet as pq

        path = self.folder / f"{name}.parquet"
        try:
            table = pq.ParquetFile(path).read()
        except (OSError, pa.ArrowException):
            raise InputError(f"{path} is missing or damaged. {_REPAIR}") from None
        metadata = table.schema.metadata or {}
        _check_format(path, int(metadata.get(b"format_version", FORMAT_VERSION)))
        run = self.provenance["fingerprint"]
        if metadata.get(b"fingerprint", run.encode()).decode() != run:
            raise InputError(
                f"{path} is from another run of this experiment. Load the folder again; if that "
                "run was cut short, run its spec again."
            )
        return table

    def write(self, name: str, data: bytes) -> Path:
        """Write a file in this folder, never over one that partcons did not write."""
        return write_owned(self.folder, name, data)

    def remove(self, name: str) -> None:
        """Delete a file in this folder, if partcons wrote it."""
        remove_owned(self.folder, name)

    def __repr__(self) -> str:
        return f"partcons.load({str(self.folder)!r})"

    def _repr_html_(self) -> str:
        from partcons.report.notebook import results_html

        return results_html(self)


def _check_format(path: Path, version: int) -> None:
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {version}, and this partcons reads up to "
            f"{FORMAT_VERSION}. Upgrade partcons."
        )


def load(folder: str | Path) -> Results:
    """The results in one experiment's folder."""
    return Results(folder)


def find(path: str | Path) -> list[Results]:
    """The experiment at `path`, or those in its subfolders, by name."""
    path = Path(path)
    if (path / PROVENANCE).is_file():
        return [Results(path)]
    # A results root may also hold folders of the user's own.
    tables = sorted(path.glob("*/summary.parquet"))
    found = [Results(table.parent) for table in tables if (table.parent / PROVENANCE).is_file()]
    if not found:
        raise InputError(f"there are no results in {path}. `partcons run SPEC` makes them.")
    return found


def record(
    name: str,
    verdicts: "Sequence[Verdict]",
    rows: "Mapping[str, ArrayLike]",
    *,
    title: str,
    out: str | Path = "results",
    spec: Mapping[str, Any] | None = None,
) -> Results:
    """Store an experiment that a script made, in the same files as a run.

    `rows` has the columns `distribution`, `scheme`, `n`, `replication` and one for each metric.
    """
    from partcons.runner.publish import check_folder, publish
    from partcons.runner.tables import blocks_of
    from partcons.spec.fields import checked_name

    folder, blocks = Path(out, checked_name(name)), blocks_of(rows)
    check_folder(folder)
    with locked(folder):
        return publish(folder, blocks, verdicts, dict(spec or {}), name=name, title=title)

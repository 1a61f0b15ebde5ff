"""One spec from start to finish: simulate what is missing, judge it, and write the tables."""

import os
import shlex
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from partcons.errors import InputError
from partcons.plugins import blame_plugins
from partcons.results import RESOLVED_SPEC, Results
from partcons.runner.console import Display
from partcons.runner.execution import Execution, Progress, call_here
from partcons.runner.files import digest, locked, write_owned
from partcons.runner.job import Job
from partcons.runner.notices import counted, duration, log
from partcons.runner.plan import plan
from partcons.runner.pool import Pool
from partcons.runner.precision import shortfall, wanted
from partcons.runner.publish import SKETCHES, check_folder, parquet_bytes, publish, stamp_of
from partcons.runner.store import Store
from partcons.runner.tables import Block, moments
from partcons.runner.work import sketch
from partcons.spec import Spec, read_spec
from partcons.theory.verdict import Verdict

Source = str | os.PathLike[str] | Mapping[str, Any]


class Study:
    """A spec that has been checked and planned, and the folder for its results."""

    def __init__(self, spec: Spec, source: Source, out: str | Path, pool: Pool) -> None:
        self.spec, self.pool = spec, pool
        self.folder = Path(out, spec.name)
        self.source = self.folder / RESOLVED_SPEC if isinstance(source, Mapping) else Path(source)
        self.pairs = plan(spec, pool.largest_task)
        self.jobs = [job for jobs in self.pairs for job in jobs]
        check_folder(self.folder)

    def open_store(self) -> Store:
        return Store(self.folder, {job.key for job in self.jobs})

    def wanted(self, job: Job, store: Store) -> int:
        return wanted(job, store, self.spec.replications, self.spec.precision)

    def missing(self, store: Store) -> dict[Job, list[range]]:
        """The replications to simulate next. Entries that differ only in label share theirs."""
        jobs = {job.key: job for job in self.jobs}.values()
        missing = {job: store.missing(job.key, self.wanted(job, store)) for job in jobs}
        return {job: stretches for job, stretches in missing.items() if stretches}

    def run(self, progress: Progress) -> Results:
        for notice in self.spec.notices:
            log.warning("%s", notice)
        with locked(self.folder):
            start, simulated = time.monotonic(), 0
            store = self.open_store()
            store.tidy({job.key: self.spec.replications for job in self.jobs})
            while missing := self.missing(store):
                Execution(missing, store, self.pool, progress).run(self._meanwhile)
                simulated += sum(len(todo) for stretches in missing.values() for todo in stretches)
            progress(simulated, simulated, 0)
            blocks = {job: self._block(job, store) for job in self.jobs}
            seconds = time.monotonic() - start
            self._account(blocks, simulated, seconds, store.found + simulated)
            self._sketch(
                [job for job in self.jobs if not (job.foreign and 0 in blocks[job].errors)]
            )
            return publish(
                self.folder,
                list(blocks.values()),
                [v for jobs in self.pairs for v in _judged(jobs[0], [blocks[j] for j in jobs])],
                self.spec.resolved(self.folder),
                name=self.spec.name,
                title=self.spec.title,
                baseline=self.spec.baseline,
                sweeps=self.spec.sweeps,
                seconds=round(seconds, 2),
            )

    def _meanwhile(self) -> None:
        """Use the time in which workers start for what would otherwise keep them waiting."""
        if not any(job.foreign for job in self.jobs):
            self._sketch(self.jobs)

    def _block(self, job: Job, store: Store) -> Block:
        case, rows = job.case, store.rows(job.key, self.wanted(job, store))
        labels = (case.distribution.title, case.scheme.title)
        replay = shlex.join(
            [
                *("partcons", "replay", str(self.source.absolute())),
                *("--distribution", labels[0], "--scheme", labels[1], "--n", str(case.n)),
            ]
        )
        errors = {r: f"{e}\nReplay: {replay} --replication {r}" for r, e in rows.errors.items()}
        columns = dict(zip(job.columns, rows.values.T, strict=True))
        return Block(
            *labels,
            case.n,
            rows.replications,
            {name: columns[name] for name in (*job.shown, *columns)},
            job.shown,
            errors,
            case.setting.d,
            case.sampling,
            case.scheme.values(case.n, case.setting.d),
        )

    def _account(
        self, blocks: Mapping[Job, Block], simulated: int, seconds: float, kept: int
    ) -> None:
        """Tell the user what was done, and which numbers to distrust."""
        name, precision = self.spec.name, self.spec.precision
        total = sum({job.key: len(block.replication) for job, block in blocks.items()}.values())
        if simulated:
            stored = f"; {total - simulated:,} more were stored" if total > simulated else ""
            done = counted(simulated, "replication")
            log.info("%s: simulated %s in %s%s.", name, done, duration(seconds), stored)
        else:
            log.info("%s: nothing to simulate; all %s replications are stored.", name, f"{total:,}")
        if kept > total:
            spare = counted(kept - total, "replication")
            log.info(
                "%s: this spec does not use %s of earlier runs, stored until `clean`.", name, spare
            )
        _warn(
            [job for job, block in blocks.items() if _blurred(block)],
            "The mean eval_error is above 1% of the error measured, because floating-point "
            "resolution ran out or integration hit its cap",
        )
        if precision:
            _warn(
                [
                    job
                    for job, b in blocks.items()
                    if shortfall(map(b.column, b.metrics), precision) > 1
                ],
                f"A precision of {100 * precision:g}% needs more `replications`",
            )
        if errors := [error for block in blocks.values() for error in block.errors.values()]:
            failed = counted(len(errors), "replication")
            log.error(
                "%s: %s failed (`partcons clean --failed` allows a retry). The first: %s",
                name,
                failed,
                errors[0],
            )

    def _sketch(self, jobs: Sequence[Job]) -> None:
        """Store a few fitted partitions for the report, unless those of these jobs are there."""
        stamp = digest(repr([(job.key, str(job)) for job in jobs]).encode())
        if stamp_of(self.folder / SKETCHES) == stamp:
            return
        foreign = any(job.foreign for job in jobs)
        call = partial(self.pool.call, 0) if foreign else call_here
        try:
            table = call(sketch, [job.case for job in jobs])
        except (Exception, SystemExit) as error:
            log.warning("The partitions could not be sketched for the report: %r", error)
            table = sketch([])
        metadata = (table.schema.metadata or {}) | {"fingerprint": stamp}
        write_owned(self.folder, SKETCHES, parquet_bytes(table.replace_schema_metadata(metadata)))


def _judged(job: Job, blocks: Sequence[Block]) -> list[Verdict]:
    """The verdicts on one pair, from its successful replications."""
    from partcons.theory.judge import judge

    parts = [
        {"n": np.full(len(b.replication), b.n), "replication": b.replication, **b.columns}
        for b in blocks
    ]
    sound = np.concatenate([~np.isin(b.replication, list(b.errors)) for b in blocks])
    rows = {key: np.concatenate([part[key] for part in parts])[sound] for key in parts[0]}
    with blame_plugins():
        verdicts = judge(job.case.distribution, job.case.scheme, rows)
    if sound.all():
        return verdicts
    note = f"without {counted(int(np.sum(~sound)), 'failed replication')}"
    if lost := [b.n for b in blocks if len(b.errors) == len(b.replication)]:
        note += f", among them all at n = {', '.join(f'{n:g}' for n in lost)}"
    return [replace(row, reason=f"{row.reason.removesuffix('.')} ({note}).") for row in verdicts]


def _blurred(block: Block) -> bool:
    main = "excess_risk" if "excess_risk" in block.columns else "l1"
    error, value = (moments(block.column(key))["mean"] for key in ("eval_error", main))
    # An excess risk of exactly 0 is not blurred by the rounding of an exact integral.
    return bool(error > max(0.01 * abs(value), 1e-7))


def _warn(jobs: Sequence[Job], message: str) -> None:
    if jobs:
        others = f" and {counted(len(jobs) - 1, 'other case')}" if jobs[1:] else ""
        log.warning("%s: %s%s.", message, jobs[0], others)


@contextmanager
def studies(
    sources: Sequence[Source],
    out: str | Path,
    jobs: int | None = None,
    replications: Any = None,
    scheduler: str | None = None,
) -> Iterator[list[Study]]:
    """The specs, all checked before any is run, with one pool of workers between them."""
    specs = [read_spec(source, replications) for source in sources]
    names = [spec.name.casefold() for spec in specs]
    for spec in specs:
        if names.count(spec.name.casefold()) > 1:
            raise InputError(f"two specs are named '{spec.name}'. Give each its own `name`.")
    if scheduler is None:
        pool = Pool(jobs)
    else:
        from partcons.runner.cluster import Cluster

        pool = Cluster(scheduler, jobs)
    with pool:
        yield [Study(*given, out, pool) for given in zip(specs, sources, strict=True)]


def run(
    spec: Source,
    out: str | Path = "results",
    jobs: int | None = None,
    replications: int | None = None,
    scheduler: str | None = None,
) -> Results:
    """Run a spec, given as a path or a dict, and return its results.

    Only replications that `out` does not hold already are simulated. One that fails raises
    nothing: it leaves a row with its `error`.
    """
    with Display() as display, studies([spec], out, jobs, replications, scheduler) as (study,):
        return study.run(display.progress)

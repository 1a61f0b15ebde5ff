"""Running one replication of a spec alone, as a run would."""

from collections.abc import Iterable
from pathlib import Path

from partcons.errors import InputError
from partcons.parameters import Count
from partcons.runner import work
from partcons.runner.memory import check_memory
from partcons.runner.plan import job_for
from partcons.runner.pool import Pool, WorkerDied
from partcons.spec import read_spec


def _chosen(option: str, given: object, available: Iterable[object]) -> object:
    choices = list(dict.fromkeys(available))
    if given is None and len(choices) == 1:
        return choices[0]
    if given not in choices:
        raise InputError(f"--{option} must be one of {', '.join(map(repr, choices))}.")
    return given


def replayed(
    source: Path, distribution: str | None, scheme: str | None, n: str | None, replication: int
) -> dict[str, float] | str:
    """The replication's numbers, or an account of its failure."""
    spec = read_spec(source)
    label = _chosen("distribution", distribution, (p.distribution.title for p in spec.pairs))
    pairs = {p.scheme.title: p for p in spec.pairs if p.distribution.title == label}
    pair = pairs[str(_chosen("scheme", scheme, pairs))]
    size = _chosen("n", None if n is None else Count(n)(1, 1), pair.sizes)
    job = job_for(spec, pair, pair.sizes[pair.sizes.index(size)])
    with Pool(1) as pool:
        check_memory(job, pool.largest_task)
        try:
            return pool.call(0, work.replay, job, replication)
        except WorkerDied:
            return "The worker died: the code crashed or exited, or memory ran out."

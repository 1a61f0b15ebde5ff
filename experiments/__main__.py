"""Run every config and script: python -m experiments [--out results] [--seed S] [--jobs N]."""

from collections.abc import Iterator, Sequence
from contextlib import chdir, suppress
from hashlib import blake2b
from importlib import import_module
from itertools import chain
from pathlib import Path

import click
from ruamel.yaml import YAML

import partcons
from experiments.ledger import Ledger
from partcons.results import TABLES
from partcons.runner.console import Display
from partcons.runner.study import studies
from partcons.simulation import NUMERICS_VERSION
from partcons.theory import trend

HERE = Path(__file__).parent
CONFIGS = HERE.parent / "configs"
SCRIPTS = [
    "growth",
    "supremum",
    "normalising",
    "posteriors",
    "error_split",
    "convergence_modes",
    "box_counting",
]
NAMES = [*sorted(path.stem for path in CONFIGS.glob("*.yaml")), *SCRIPTS]


def run_configs(
    names: Sequence[str], out: Path, seed: int | None, jobs: int | None
) -> Iterator[partcons.Results]:
    """Run configs on one pool of workers, under another seed if one is given."""
    paths = [CONFIGS / f"{name}.yaml" for name in names]
    specs = [
        path if seed is None else {"name": path.stem, **YAML(typ="safe").load(path), "seed": seed}
        for path in paths
    ]
    # The plug-ins of a spec that is given as a dict are looked for in the working folder.
    with chdir(CONFIGS), Display() as display, studies(specs, out, jobs) as planned:
        for study in planned:
            yield study.run(display.progress)


def run_script(name: str, out: Path, seed: int) -> partcons.Results:
    """Run a script, unless `out` holds its results for this seed and this code."""
    sources = [HERE / f"{file}.py" for file in (name, "ledger", "controls")]
    sources.append(Path(trend.__file__))
    code = blake2b(b"".join(path.read_bytes() for path in sources), digest_size=8).hexdigest()
    spec = {"script": f"experiments/{name}.py", "seed": seed, "code": f"{code}-{NUMERICS_VERSION}"}
    with suppress(partcons.InputError):  # nothing is stored, or it is damaged
        stored = partcons.load(out / name)
        if stored.spec == spec and all(stored.table(table) is not None for table in TABLES):
            return stored
    script, ledger = import_module(f"experiments.{name}"), Ledger(seed)
    script.run(ledger)
    title = str(script.__doc__).removesuffix(".")
    return partcons.record(name, ledger.verdicts, ledger.rows, title=title, out=out, spec=spec)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES), metavar="[NAME]...")
@click.option("--out", type=Path, default="results", help="The results folder.")
@click.option("--seed", type=click.IntRange(0), help="Use this seed in place of each one's own.")
@click.option("--jobs", type=click.IntRange(1), help="Worker processes. Default: one a core.")
def main(names: Sequence[str], out: Path, seed: int | None, jobs: int | None) -> None:
    """Run the named configs and scripts, or all of them. `partcons check` judges the results."""
    names, out = names or NAMES, out.resolve()
    configs = run_configs([name for name in names if name not in SCRIPTS], out, seed, jobs)
    scripts = (run_script(s, out, 1 if seed is None else seed) for s in SCRIPTS if s in names)
    try:
        for results in chain(configs, scripts):
            click.echo(f"{results.name}: {results.title}")
    except partcons.InputError as error:
        raise click.UsageError(str(error)) from None


if __name__ == "__main__":
    main()

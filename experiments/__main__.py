"""Run every config and script: python -m experiments [--out results] [--seed S] [--jobs N]."""

from contextlib import chdir, suppress
from hashlib import blake2b
from importlib import import_module
from pathlib import Path
from time import perf_counter

import click
from ruamel.yaml import YAML

import partcons
from experiments.ledger import Ledger
from partcons.results import TABLES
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


def run_config(path: Path, out: Path, seed: int | None, jobs: int | None) -> partcons.Results:
    """Run a config, under another seed if one is given."""
    if seed is None:
        return partcons.run(path, out=out, jobs=jobs)
    spec = {"name": path.stem, **YAML(typ="safe").load(path), "seed": seed}
    with chdir(path.parent):  # where its plug-ins are looked for
        return partcons.run(spec, out=out, jobs=jobs)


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
@click.argument(
    "names",
    nargs=-1,
    type=click.Choice([*SCRIPTS, *(p.stem for p in CONFIGS.glob("*.yaml"))]),
    metavar="[NAME]...",
)
@click.option("--out", type=Path, default="results", help="The results folder.")
@click.option("--seed", type=click.IntRange(0), help="Use this seed in place of each one's own.")
@click.option("--jobs", type=click.IntRange(1), help="Worker processes. Default: one a core.")
def main(names: tuple[str, ...], out: Path, seed: int | None, jobs: int | None) -> None:
    """Run the named configs and scripts, or all of them. `partcons check` judges the results."""
    for name in names or [*sorted(path.stem for path in CONFIGS.glob("*.yaml")), *SCRIPTS]:
        start = perf_counter()
        if name in SCRIPTS:
            results = run_script(name, out, 1 if seed is None else seed)
        else:
            results = run_config(CONFIGS / f"{name}.yaml", out.resolve(), seed, jobs)
        click.echo(f"{perf_counter() - start:6.1f} s  {name}: {results.title}")


if __name__ == "__main__":
    main()

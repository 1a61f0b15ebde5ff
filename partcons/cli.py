"""The `partcons` command. Each command imports what it needs, so that `--help` is instant."""

import json
import shlex
import sys
from pathlib import Path
from typing import Any

import click

from partcons import __version__
from partcons.errors import InputError
from partcons.runner import RunError, process

_PATH = click.Path(path_type=Path)
_RESULTS = click.argument("results", type=_PATH, default="results")
_POSITIVE = click.FloatRange(0, min_open=True)
_RESUME = "Finished work is stored, and the same command resumes."


class _Commands(click.Group):
    """Turns the errors that are no fault of partcons into a message and an exit code."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            message, code = f"Error: {error}", 2
        except BrokenPipeError:
            raise
        except (OSError, RunError) as error:
            message, code = f"Error: {error}", 1
        except KeyboardInterrupt as stop:
            message, code = "Interrupted.", 128 + (stop.args[0] if stop.args else 2)
        resumable = ctx.invoked_subcommand == "run" and code != 2
        click.echo(f"{message}\n{_RESUME}" if resumable else message, err=True)
        ctx.exit(code)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="partcons")
def main() -> None:
    """Monte Carlo convergence studies of partition-based density estimates and classifiers.

    Start with `partcons new study.yaml`, `partcons run study.yaml` and `partcons plot results`.
    """


@main.command()
@click.argument("specs", metavar="SPEC...", nargs=-1, required=True, type=_PATH)
@click.option("--out", type=_PATH, default="results", show_default=True, help="The results root.")
@click.option("--jobs", "-j", type=click.IntRange(1), help="Workers.  [default: every core]")
@click.option("--replications", metavar="R", help="Use this many, whatever the specs say.")
@click.option("--dry-run", is_flag=True, help="Show the cases, time and memory; write nothing.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
def run(specs: tuple[Path, ...], dry_run: bool, **options: Any) -> None:
    """Simulate what each spec needs and write its tables."""
    process.prepare_to_run()
    from partcons.runner import printout
    from partcons.runner.console import Display
    from partcons.runner.forecast import forecast
    from partcons.runner.study import studies

    failed = False
    with Display() as display, studies(specs, **options) as planned:
        for study in planned:
            if dry_run:
                click.echo(forecast(study) + "\n")
                continue
            results = study.run(display.progress)
            verdicts = printout.verdict_list(results, reasons=False)
            parts = (results.title, printout.overview(results), verdicts, printout.paths(results))
            click.echo("\n\n".join(parts) + "\n")
            failed |= printout.failed_rows(results) > 0
    if not dry_run:
        click.echo(f"For the figures: partcons plot {shlex.quote(str(options['out']))}")
    sys.exit(int(failed))


@main.command()
@_RESULTS
@click.option(
    "--format",
    "formats",
    type=click.Choice(["png", "pdf", "svg"], case_sensitive=False),
    multiple=True,
    default=("png", "pdf"),
    help="May be repeated.  [default: png and pdf]",
)
@click.option("--metric", help="The metric to draw.  [default: l1 or excess_risk]")
@click.option("--width", type=_POSITIVE, help="The width of each figure, in inches.")
def plot(results: Path, **options: Any) -> None:
    """Draw the figures and index.html from the stored tables."""
    from partcons.report.site import plot

    for path in plot(results, **options):
        click.echo(f"Wrote {path}")


@main.command()
@_RESULTS
def check(results: Path) -> None:
    """Show the verdicts; exit 1 on a contradiction or an unmet `expect`."""
    from partcons.results import find
    from partcons.runner import printout

    failures, total = 0, 0
    for experiment in find(results):
        verdicts = experiment.table("verdicts").to_pylist()
        failures, total = failures + sum(map(printout.fails, verdicts)), total + len(verdicts)
        click.echo(f"== {experiment.name}\n{printout.verdict_list(experiment, reasons=True)}\n")
        if failed := printout.failed_rows(experiment):
            click.echo(f"Failed replications, which these verdicts leave out: {failed:,}.\n")
    click.echo(f"Contradicted, or not as expected: {failures} of {total} verdicts.")
    click.echo("Simulation can support a limit, but cannot prove it.")
    sys.exit(int(failures > 0))


@main.command()
@_RESULTS
@click.option("--metric", help="The metric to show.  [default: l1 or excess_risk]")
@click.option("--reach", type=_POSITIVE, help="Show from which n the metric stays below this.")
@click.option(
    "--format",
    type=click.Choice(["text", "csv", "markdown", "latex"], case_sensitive=False),
    default="text",
    show_default=True,
)
def table(results: Path, **options: Any) -> None:
    """Print means and standard errors, ready for a paper."""
    from partcons.report.tables import table

    click.echo(table(results, **options).rstrip("\n"))


@main.command("list")
def list_() -> None:
    """List the distributions, schemes and metrics."""
    from partcons.catalogue import catalogue

    click.echo(catalogue())


@main.command()
@click.argument("path", type=_PATH, default="study.yaml")
def new(path: Path) -> None:
    """Write a commented starter spec (by default, study.yaml)."""
    from partcons.spec.starter import starter

    if path.exists():
        raise InputError(f"{path} exists already. Give another name.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(starter())
    click.echo(f"Wrote {path}. Next: partcons run {shlex.quote(str(path))}")


@main.command()
def schema() -> None:
    """Print the JSON Schema of a spec, for editors."""
    from partcons.spec.schema import json_schema

    click.echo(json.dumps(json_schema(), indent=2))


@main.command()
@_RESULTS
@click.option("--failed", is_flag=True, help="Drop failed rows too, so the next run retries them.")
@click.option("--dry-run", is_flag=True, help="Only count the rows that would go.")
def clean(results: Path, failed: bool, dry_run: bool) -> None:
    """Drop the stored rows that the latest run of each spec does not use."""
    from partcons.runner import store
    from partcons.runner.console import Display

    with Display():
        for folder in store.stores(results):
            rows = store.clean(folder, failed, dry_run)
            click.echo(f"{folder}: stored rows {'to drop' if dry_run else 'dropped'}: {rows:,}")


@main.command()
@click.argument("spec", type=_PATH)
@click.option("--distribution", help="Its label; needed if the spec has several.")
@click.option("--scheme", help="Its label; needed if the spec has several.")
@click.option("--n", help="The sample size; needed if the spec has several.")
@click.option("--replication", type=click.IntRange(0), default=0, show_default=True)
def replay(spec: Path, **choice: Any) -> None:
    """Run one replication alone; show its numbers or its traceback."""
    from partcons.runner.replay import replayed

    outcome = replayed(spec, **choice)
    if isinstance(outcome, str):
        click.echo(outcome, err=True)
        sys.exit(1)
    for column, value in outcome.items():
        click.echo(f"{column}: {value!r}")

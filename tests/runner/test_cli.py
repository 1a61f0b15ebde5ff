import json
import logging

import pytest

import partcons
from partcons.runner import console


def imported_by(launch, *args):
    code = (
        "import atexit, sys; from partcons.cli import main;"
        "atexit.register(lambda: print(*sys.modules)); main()"
    )
    command = launch("-c", code, *args)
    output = command.communicate()[0]
    assert command.returncode == 0, output
    return set(output.splitlines()[-1].split())


def test_help_imports_nothing_heavy(launch):
    assert not imported_by(launch, "--help") & {"numpy", "pydantic", "rich", "pyarrow"}


def test_a_small_run_imports_nothing_that_it_can_spare(launch, spec, write):
    modules = imported_by(launch, "run", write(spec))
    assert "pyarrow" in modules
    assert not modules & {"pandas", "matplotlib", "scipy.stats", "sympy"}


def test_run_prints_labels_as_text_and_the_paths(spec, write, cli):
    label = "[red]<b>50% & $k_n$[/blue] :smile:"
    outcome = cli("run", write(spec | {"scheme": {"name": "kspacing", "label": label}}))
    assert outcome.exit_code == 0
    mean = partcons.load("results/study").summary["mean"].iloc[-1]
    assert any(label in line and f"{mean:.4g}" in line for line in outcome.stdout.splitlines())
    assert "results/study/summary.parquet" in outcome.stdout
    assert label in cli("check").stdout


@pytest.mark.parametrize(
    ("change", "message"),
    [({"name": "b", "scheme": "kspacng"}, "second.yaml:3"), ({"name": "Study"}, "two specs")],
)
def test_bad_input_in_any_spec_stops_all_work(spec, write, cli, tmp_path, change, message):
    outcome = cli("run", write(spec), write(spec | change, "second.yaml"))
    assert outcome.exit_code == 2
    assert message in outcome.stderr
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize("command", ["run", "plot", "check", "table", "clean", "replay"])
def test_a_missing_path_is_bad_input(cli, command):
    outcome = cli(command, "nowhere")
    assert outcome.exit_code == 2
    assert "nowhere" in outcome.stderr


@pytest.mark.parametrize(
    ("verdict", "observed", "expect", "code"),
    [
        ("supported", "converges", "converges", 0),
        ("unclear", "unclear", None, 0),
        ("contradicted", "stalls", None, 1),
        ("not covered", "unclear", "stalls", 1),
    ],
)
def test_check_exit_code(cli, verdict, observed, expect, code):
    labels = {"distribution": "f", "scheme": "s"}
    outcome = {"verdict": verdict, "observed": observed, "expect": expect}
    row = partcons.Verdict(
        **labels, **outcome, claim="c", conditions="hold", reason="Because.", metric="l1"
    )
    partcons.record("r", [row], labels | {"n": [9], "replication": [0], "l1": [1]}, title="R")
    assert cli("check", "results").exit_code == cli("check", "results/r").exit_code == code
    assert "Because." in cli("check").output


def test_the_starter_runs_and_is_never_overwritten(cli, tmp_path):
    assert cli("new").exit_code == 0
    assert cli("run", "study.yaml", "--replications", 2).exit_code == 0
    (tmp_path / "study.yaml").write_text("mine")
    assert cli("new").exit_code == 2
    assert (tmp_path / "study.yaml").read_text() == "mine"


def test_the_commands_that_only_print(cli):
    assert "kspacing" in cli("list").output
    assert "scheme" in json.loads(cli("schema").output)["properties"]
    assert partcons.__version__ in cli("--version").output


def test_lost_resolution_is_reported(spec, tmp_path, capsys):
    spec |= {"scheme": "kspacing", "n": [1e6]}
    partcons.run(spec, tmp_path)
    assert "resolution" not in capsys.readouterr().err
    partcons.run(spec | {"distribution": {"name": "beta", "a": 1, "b": 0.1}}, tmp_path)
    assert "resolution ran out" in capsys.readouterr().err


def test_progress_in_a_log_is_a_few_plain_lines(monkeypatch, capsys):
    with console.Display() as display:
        for second in range(3600):
            monkeypatch.setattr(console.time, "monotonic", lambda now=second: now)
            display.progress(second, 3600, 3600 - second)
        monkeypatch.undo()
    lines = capsys.readouterr().err.splitlines()
    assert lines[0] == "5 of 3,600 replications, about 59.9 min left"
    assert 10 < len(lines) < 40
    assert not logging.getLogger("partcons").handlers

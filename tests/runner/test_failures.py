"""A replication that raises or kills its worker leaves a row, and harms no other."""

import os
import shlex
import signal

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import partcons
from partcons.runner import work


def doomed(replications):
    """The replications in which the plug-in misbehaves."""
    return [r for r in range(replications) if partcons.sample("uniform", 9, 0, r)[0] < 0.2]


def test_faulty_plugins_leave_rows_that_replay(spec, write, cli, tmp_path):
    count = doomed(100)[0] + 3
    habits = ["none", "raise", "exit", "die"]
    schemes = [{"name": "rule.py:Halves", "habit": h, "label": f"it's {h}"} for h in habits]
    schemes[0]["notes"] = str(tmp_path / "pids")
    path = write(spec | {"scheme": schemes, "n": [50], "replications": count})
    outcome = cli("run", path, "--jobs", 1)
    assert outcome.exit_code == 1
    assert "ZeroDivisionError: no cut today" in outcome.output
    assert str(os.getpid()) not in (tmp_path / "pids").read_text().split()

    results = partcons.load("results/study")
    l1 = results.replicates.pivot(index="replication", columns="scheme", values="l1")
    for habit in habits[1:]:
        assert l1.index[l1[f"it's {habit}"].isna()].tolist() == doomed(count)
    assert (l1.nunique(axis=1) == 1).all()
    assert results.summary.failed.tolist() == [0] + 3 * [len(doomed(count))]
    assert set(results.summary.failed + results.summary.replications) == {count}
    errors = results.replicates.dropna(subset="error").groupby("scheme").error.first()
    assert "worker died" in errors["it's die"]

    replay = cli(*shlex.split(errors["it's raise"].partition("Replay: partcons")[2]))
    assert replay.exit_code == 1
    assert 'raise ZeroDivisionError("no cut today")' in replay.output
    sound = l1.dropna().index[0]
    replay = cli("replay", path, "--scheme", "it's die", "--replication", sound)
    assert f"l1: {float(l1.iloc[sound, 0])!r}" in replay.output

    rerun = cli("run", path)
    assert rerun.exit_code == 1
    assert "nothing to simulate" in rerun.output


def test_a_batch_that_raises_loses_only_the_replication_at_fault(spec, monkeypatch, cli):
    spec["scheme"] = "kspacing"
    sound, simulate = partcons.run(spec, "sound").replicates, work.simulate

    def faulty(case, replications):
        if 7 in replications:
            raise MemoryError("bad \udc80 luck")
        return simulate(case, replications)

    with monkeypatch.context() as patch:
        patch.setattr(work, "simulate", faulty)
        rows = partcons.run(spec, "results", jobs=1).replicates
    failed = rows.error.notna()
    assert rows.replication[failed].tolist() == [7, 7]
    np.testing.assert_array_equal(rows.l1, sound.l1.mask(failed))

    assert partcons.run(spec, "results").summary.failed.tolist() == [1, 1]
    assert "dropped: 2" in cli("clean", "--failed").output
    assert_frame_equal(partcons.run(spec, "results").replicates, sound, check_exact=True)


def test_global_random_state_is_repeatable_and_an_edit_is_noticed(spec, write, cli, tmp_path):
    spec |= {"scheme": {"name": "rule.py:Halves", "habit": "global"}, "n": [50]}
    write(spec | {"name": "other", "n": [20, 50]}, "other.yaml")
    state = np.random.get_state()[1].copy()  # noqa: NPY002
    assert cli("run", write(spec), "other.yaml").exit_code == 0
    np.testing.assert_array_equal(np.random.get_state()[1], state)  # noqa: NPY002
    first, other = (partcons.load(f"results/{name}").replicates for name in ("study", "other"))
    np.testing.assert_array_equal(first.l1, other.l1[other.n == 50])
    assert (set(first.cells), set(first.scheme_cells)) == ({2}, {2})

    rule = tmp_path / "rule.py"
    rule.write_text(rule.read_text().replace("[1:-1]", "[9:-9]"))
    assert partcons.run("spec.yaml").replicates.l1.tolist() != pytest.approx(first.l1.tolist())


def test_an_interrupt_that_compiled_code_disguises_fails_no_row(spec, monkeypatch, tmp_path):
    def interrupted(case, replications):
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            raise SystemError("a kernel returned a result with an exception set") from None

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with monkeypatch.context() as patch:
        patch.setattr(work, "simulate", interrupted)
        with pytest.raises(KeyboardInterrupt):
            partcons.run(spec, tmp_path, jobs=1)
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert not partcons.run(spec, tmp_path).summary.failed.any()


def test_verdicts_and_paired_tables_count_failures(spec, write, cli):
    rule = {"name": "rule.py:Halves", "habit": "raise"}
    path = write(
        spec | {"scheme": [rule, "kspacing"], "baseline": "kspacing", "n": [50], "replications": 20}
    )
    cli("run", path)
    results = partcons.load("results/study")
    failed = results.summary.failed.max()
    assert failed > 0
    assert f"without {failed} failed" in results.verdicts.reason[0]
    assert cli("table", "results").output.count(f"[{failed} failed]") == 2

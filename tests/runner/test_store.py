"""Finished work is never lost, repeated or mixed with stale work."""

import errno
import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import partcons
from partcons.runner import plan, store
from partcons.runner.work import Rows


def run(spec, out, **changes):
    return partcons.run(spec | changes, out, jobs=1)


def assert_same(a, b):
    assert_frame_equal(a.replicates, b.replicates, check_exact=True)
    assert_frame_equal(a.summary, b.summary, check_exact=True)


def test_an_unchanged_rerun_simulates_nothing_and_says_so(spec, tmp_path, simulated, capsys):
    run(spec, tmp_path)
    assert len(simulated) == len(set(simulated)) == 48
    files = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.parquet")}
    simulated.clear()
    run(spec, tmp_path)
    assert not simulated
    assert "nothing to simulate" in capsys.readouterr().err
    assert files == {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.parquet")}


def test_a_top_up_computes_only_what_is_new(spec, tmp_path, simulated):
    run(spec, tmp_path / "a", scheme=spec["scheme"][1], n=[400], replications=5)
    simulated.clear()
    topped_up = run(spec, tmp_path / "a")
    assert len(simulated) == 48 - 5
    assert not {("grid", 400, r) for r in range(5)} & set(simulated)
    assert_same(topped_up, run(spec, tmp_path / "b"))


def test_numbers_ignore_the_order_of_entries(spec, tmp_path):
    spec |= {"distribution": ["uniform", "norm"], "metrics": ["deviation", "hellinger"]}
    backwards = {key: value[::-1] for key, value in spec.items() if isinstance(value, list)}
    a, b = (
        frame.set_index(["distribution", "scheme", "n", "replication"]).sort_index()
        for frame in (
            run(spec, tmp_path / "a").replicates,
            run(spec, tmp_path / "b", **backwards).replicates,
        )
    )
    assert_frame_equal(a, b, check_exact=True, check_like=True)


def test_labels_are_not_part_of_the_key(spec, tmp_path, simulated):
    twins = [{"name": "kspacing", "k": 5, "label": label} for label in "ab"]
    rows = run(spec, tmp_path, scheme=twins).replicates
    assert (len(rows), len(simulated)) == (48, 24)
    renamed = run(spec, tmp_path, scheme=twins[0] | {"label": "c"}).replicates
    assert (set(renamed.scheme), len(simulated)) == ({"c"}, 24)


@pytest.mark.parametrize(
    "change",
    [{"seed": 1}, {"sampling": "points"}, {"distribution": "norm"}, {"metrics": ["deviation"]}, {}],
)
def test_whatever_determines_a_row_is_part_of_the_key(
    spec, tmp_path, simulated, change, monkeypatch
):
    spec["scheme"] = "kspacing"
    run(spec, tmp_path)
    if not change:
        monkeypatch.setattr(plan, "NUMERICS_VERSION", plan.NUMERICS_VERSION + 1)
    run(spec, tmp_path, **change)
    assert len(simulated) == 48


def test_rows_that_left_the_spec_stay_until_clean(spec, tmp_path, simulated, cli):
    whole = run(spec, "results").replicates
    assert len(run(spec, "results", n=[50], replications=4).replicates) == 8
    assert_frame_equal(run(spec, "results").replicates, whole)
    assert len(simulated) == 48

    run(spec, "results", n=[50], replications=4)
    mine = tmp_path / "results/study/store/shard-notes.parquet"
    mine.write_text("mine")
    assert "to drop: 40" in cli("clean", "results", "--dry-run").output
    assert "dropped: 40" in cli("clean", "results").output
    assert "dropped: 0" in cli("clean", "results/study").output
    assert mine.read_text() == "mine"
    assert_frame_equal(run(spec, "results").replicates, whole)
    assert len(simulated) == 48 + 40


@pytest.mark.parametrize("damage", [lambda b: b[:-9], lambda b: b[:300] + b"\1\2" + b[302:]])
def test_a_damaged_shard_is_reported_and_recomputed(spec, tmp_path, simulated, capsys, damage):
    first = run(spec, tmp_path, replications=6)
    shards = set((first.folder / "store").iterdir())
    whole = run(spec, tmp_path).replicates
    for shard in shards:
        shard.write_bytes(damage(shard.read_bytes()))
    simulated.clear()
    assert_frame_equal(run(spec, tmp_path).replicates, whole, check_exact=True)
    assert {r for _, _, r in simulated} == set(range(6))
    assert "is damaged" in capsys.readouterr().err
    run(spec, tmp_path)
    assert "is damaged" not in capsys.readouterr().err


def test_a_disk_that_fills_at_any_write_is_survived(spec, tmp_path, write, cli, monkeypatch):
    spec |= {"scheme": "kspacing", "n": [50]}
    unbroken, path, room = run(spec, "unbroken"), write(spec), [0]

    def fsync(_):
        room[0] -= 1
        if room[0] < 0:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)
    for writes in range(100):
        room[0] = writes
        outcome = cli("run", path, "--out", writes)
        if outcome.exit_code == 0:
            break
        assert outcome.exit_code == 1
        assert "No space left" in outcome.output
        assert not list(tmp_path.rglob("*.partial"))
        room[0] = 1000
        assert_same(run(spec, str(writes)), unbroken)
    assert 10 < writes < 99


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 30), st.integers(1, 9)), max_size=8), st.integers(1, 40))
def test_the_store_agrees_with_a_set(tmp_path_factory, pieces, count):
    folder, present = tmp_path_factory.mktemp("store"), set()
    writer = store.Store(folder, {"key"})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(store, "_SHARD_ROWS", 60)
        for start, size in pieces:
            numbers = np.arange(start, start + size)
            errors = {r: f"fault {r}" for r in numbers.tolist() if r % 7 == 0}
            writer.add("key", Rows(numbers, np.c_[numbers, numbers / 3], errors))
            writer.save()
            present |= {r for r in numbers.tolist() if r < count}
    reader = store.Store(folder, {"key"})
    rows = reader.rows("key", count)
    assert rows.values.tolist() == [[r, r / 3] for r in sorted(present)]
    assert rows.errors == {r: f"fault {r}" for r in present if r % 7 == 0}
    absent = [r for stretch in reader.missing("key", count) for r in stretch]
    assert absent == sorted(set(range(count)) - present)


def test_precision_stops_when_every_mean_is_precise(spec, tmp_path):
    spec |= {"scheme": "kspacing", "n": [50, 10_000], "replications": 5000, "precision": "1%"}
    results = run(spec, tmp_path / "a")
    summary = results.summary
    assert (summary.se <= 0.01 * summary["mean"]).all()
    needed = (summary.sd / (0.01 * summary["mean"])) ** 2
    assert (summary.replications < 2 * needed).all()
    assert summary.replications[0] > 4 * summary.replications[1]

    # Neither more stored rows nor fewer change where it stops.
    for out, stored in (("b", 3000), ("c", 40)):
        plain = {key: value for key, value in spec.items() if key != "precision"}
        run(plain, tmp_path / out, replications=stored)
        assert_same(run(spec, tmp_path / out), results)


def test_a_precision_out_of_reach_is_reported(spec, tmp_path, capsys):
    assert set(run(spec, tmp_path, precision="0.1%", replications=40).summary.replications) == {40}
    assert "needs more `replications`" in capsys.readouterr().err

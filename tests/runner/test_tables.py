"""The tables say what the rows say, in a format that later versions can open."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import partcons
from partcons.results import FORMAT_VERSION, find
from partcons.runner.tables import Block, replicates_table

FIXTURE = Path(__file__).parent / "format_1"
CASE = ["distribution", "scheme", "n"]


def test_the_tables_agree_with_pandas(spec, tmp_path):
    baseline = "kspacing, k = sqrt(n)"
    results = partcons.run(spec | {"baseline": baseline, "metrics": ["deviation"]}, tmp_path)
    rows = results.replicates
    assert list(rows) == [
        *(*CASE, "replication", "d", "cells", "sampling", "outer", "k", "width"),
        *("l1", "deviation", "diameter", "eval_error", "error"),
    ]
    assert rows.k.dropna().unique().tolist() == [7, 20]
    assert (rows.cells.dtype, set(rows.sampling)) == (np.int64, {"points"})

    long = rows.melt([*CASE, "replication"], ["l1", "deviation"], "metric")
    expected = long.groupby([*CASE, "metric"]).value.agg(
        mean="mean",
        se="sem",
        sd="std",
        q05=lambda v: v.quantile(0.05),
        median="median",
        q95=lambda v: v.quantile(0.95),
        replications="count",
    )
    summary = results.summary.set_index([*CASE, "metric"]).sort_index()
    assert_frame_equal(summary[list(expected)], expected, rtol=1e-12)

    wide = long.pivot(index=["n", "metric", "replication"], columns="scheme", values="value")
    paired = wide.drop(columns=baseline).iloc[:, 0] - wide[baseline]
    expected = paired.groupby(["n", "metric"]).agg(mean="mean", se="sem", replications="count")
    differences = results.differences.set_index(["n", "metric"]).sort_index()
    assert_frame_equal(differences[list(expected)], expected, rtol=1e-12)
    assert set(differences.baseline) == {baseline}


def test_the_resolved_spec_runs_to_the_same_rows(spec, tmp_path):
    spec["scheme"] = {"name": "kspacing", "k": [5, "sqrt(n)"], "label": "no: <b>50% #1"}
    first = partcons.run(spec, tmp_path / "a")
    again = partcons.run(first.folder / "spec.yaml", tmp_path / "b")
    assert_frame_equal(first.replicates, again.replicates, check_exact=True)
    assert first.spec == again.spec
    assert first.differences.empty


def test_parameters_of_mixed_type_and_taken_names():
    def block(**parameters):
        columns = {"cells": np.ones(1), "l1": np.ones(1)}
        return Block("f", "s", 10, np.arange(1), columns, ["l1"], parameters=parameters)

    blocks = [block(bins=3, n=1, l1=0.5, wide=True), block(bins="cv", l1=2, range=(0.0, 1.0))]
    columns = replicates_table(blocks).to_pydict()
    assert (columns["bins"], columns["bins_text"]) == ([3, None], [None, "cv"])
    assert (columns["n"], columns["scheme_n"]) == ([10, 10], [1, None])
    assert (columns["l1"], columns["scheme_l1"]) == ([1, 1], [0.5, 2])
    assert (columns["wide"], columns["range"]) == ([True, None], [None, "[0, 1]"])


def test_a_script_records_the_same_files(tmp_path):
    rows = {"distribution": "f", "scheme": "s", "n": [20, 10, 20, 10], "replication": [1, 0, 0, 1]}
    results = partcons.record(
        "script", [], rows | {"gap": [4, 1, 2, np.nan]}, title="T", out=tmp_path
    )
    assert results.summary[["n", "mean", "replications"]].values.tolist() == [
        [20, 3, 2],
        [10, 1, 1],
    ]
    assert results.replicates.gap.tolist()[:2] == [2, 4]
    assert [(found.name, found.title) for found in find(tmp_path)] == [("script", "T")]


def test_the_first_format_still_opens(tmp_path, cli):
    results = partcons.load(shutil.copytree(FIXTURE, tmp_path / "old"))
    means = results.replicates.groupby(CASE, sort=False).l1.mean()
    assert results.summary["mean"].tolist() == pytest.approx(means.tolist())
    assert len(results.verdicts)
    assert len(results.differences)
    assert results.spec["replications"] == results.replicates.replication.nunique()
    for command in (["check"], ["table"], ["plot", "--format", "png"]):
        assert cli(*command, "old").exit_code == 0


def test_a_newer_format_is_a_clear_error(spec, tmp_path):
    provenance = partcons.run(spec, tmp_path).folder / "provenance.json"
    provenance.write_text(json.dumps({"format_version": FORMAT_VERSION + 1}))
    for attempt in (lambda: partcons.load(provenance.parent), lambda: partcons.run(spec, tmp_path)):
        with pytest.raises(partcons.InputError, match="Upgrade partcons"):
            attempt()


def test_tables_of_two_runs_are_never_mixed(spec, tmp_path):
    old = partcons.run(spec, tmp_path)
    new = partcons.run(spec | {"seed": 1}, tmp_path)
    with pytest.raises(partcons.InputError, match="another run"):
        old.table("summary")
    (new.folder / "summary.parquet").write_text("damaged")
    with pytest.raises(partcons.InputError, match="damaged"):
        new.table("summary")
    assert len(partcons.run(spec | {"seed": 1}, tmp_path).summary) == 4

"""Tasks, memory and forecasts, against a simulated clock."""

import re
from dataclasses import replace

import pytest

import partcons
from partcons.runner import forecast, plan, pool
from partcons.runner.backlog import Backlog
from partcons.spec import read_spec


@pytest.fixture
def jobs(spec):
    return plan.plan(read_spec(spec | {"scheme": "kspacing", "n": [1e3, 1e6, 1e9]}), 1e12)[0]


@pytest.mark.parametrize("lanes", [1, 2, 8])
def test_tasks_cover_the_work_once_and_end_together(jobs, lanes):
    cost = dict(zip(jobs, [3e-5, 2e-4, 4e-3], strict=True))
    backlog = Backlog({job: [range(100), range(150, 10_000)] for job in jobs}, 1e12)
    backlog.lanes = lanes
    running, handed, now = [], [], 0.0
    while backlog.left:
        while len(running) < lanes and (task := backlog._next()):
            seconds = 1e-3 + cost[task.job] * len(task.replications)
            running.append((now + seconds, seconds, task))
            handed.append(task)
            assert seconds < 1
        running.sort(key=lambda entry: entry[0])
        now, seconds, task = running.pop(0)
        backlog.finish(task, seconds)
    for job in jobs:
        done = sorted(r for task in handed if task.job is job for r in task.replications)
        assert done == [*range(100), *range(150, 10_000)]
    assert now < 1.05 * 9950 * sum(cost.values()) / lanes


def test_large_tasks_do_not_run_together(jobs):
    backlog = Backlog({replace(jobs[0], memory=4e9, batch=1): [range(9)]}, memory=9e9)
    backlog.finish(backlog.take(), 60)
    first, _ = backlog.take(), backlog.take()
    assert backlog._next() is None
    backlog.finish(first, 60)
    assert backlog._next() is not None


def test_little_memory_means_few_workers(monkeypatch):
    monkeypatch.setattr(pool, "machine_memory", lambda: (2e9, 1.1e9))
    assert pool.Pool(16).capacity() == 2


@pytest.mark.parametrize(
    ("change", "remedy"),
    [
        ({"n": [1e12], "sampling": "points"}, "sampling: auto"),
        ({"n": [1e12], "scheme": {"name": "kspacing", "k": 5}}, r"2e\+11 cells.*max_n"),
        ({"n": [1e12], "scheme": "tree"}, "smaller sizes"),
    ],
)
def test_what_cannot_fit_is_refused_with_the_remedy(spec, write, tmp_path, change, remedy):
    with pytest.raises(partcons.InputError, match=rf"spec.yaml:\d+.*{remedy}"):
        partcons.run(write(spec | {"scheme": "kspacing"} | change), tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "seconds",
    [lambda n: 3e-4 + 2e-7 * n, lambda n: 2.0, lambda n: 1e-4 + 1e-9 * n**2],
    ids=["linear", "constant", "quadratic"],
)
def test_a_dry_run_predicts_time_from_short_pilots(spec, write, cli, monkeypatch, seconds):
    piloted = []

    def pilot(job, budget):
        piloted.append(seconds(job.case.n))
        return piloted[-1]

    monkeypatch.setattr(forecast, "pilot", pilot)
    monkeypatch.setattr(forecast, "duration", "{} s".format)
    spec |= {"scheme": "kspacing", "n": [1e5, 1e7], "sampling": "points", "replications": 100}
    output = cli("run", write(spec), "--dry-run", "--jobs", 1).output
    predicted = float(re.search(r"Predicted time: about (\S+) s", output)[1])
    assert 0.5 < predicted / (100 * (seconds(1e5) + seconds(1e7))) < 2
    assert sum(piloted) < 10


def test_a_dry_run_writes_nothing_and_knows_what_is_stored(spec, write, cli, tmp_path):
    output = cli("run", write(spec), "--dry-run").output
    assert not (tmp_path / "results").exists()
    assert re.findall(r"(direct|points) +\d+ +12 ", output) == 2 * ["direct"] + 2 * ["points"]
    partcons.run(spec, replications=5)
    assert (
        len(re.findall(r"(direct|points) +\d+ +7 ", cli("run", "spec.yaml", "--dry-run").output))
        == 4
    )

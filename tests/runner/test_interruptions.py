"""Real runs, killed."""

import random
import signal
import socket
import time

import psutil
import pytest
from pandas.testing import assert_frame_equal

import partcons
from partcons.runner.files import locked

RUN = ("-m", "partcons", "run")


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def lines(path):
    return path.read_text().split() if path.exists() else []


@pytest.mark.parametrize("seed", range(4))
def test_five_kills_at_random_moments_change_no_number(spec, write, launch, until, tmp_path, seed):
    rng, path = random.Random(seed), write(spec | {"scheme": "kspacing"})
    began = tmp_path / "results/study/.partcons/current.json"
    killed = replications = 0
    window = 0.6
    while killed < 5:
        replications += 1500  # so that every run has work to do and tables to replace
        began.unlink(missing_ok=True)
        run = launch(*RUN, path, "--replications", replications)
        until(lambda: began.exists() or run.poll() is not None)  # noqa: B023
        time.sleep(rng.uniform(0, window))
        run.send_signal(rng.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT]))
        output = run.communicate()[0]
        assert "damaged" not in output
        assert run.returncode != 2, output
        killed += "Wrote" not in output
        window *= 0.7 if "Wrote" in output else 1
    resumed, unbroken = (
        partcons.run(path, tmp_path / out, 1, replications) for out in ("results", "unbroken")
    )
    for table in ("replicates", "summary", "verdicts"):
        assert resumed.table(table).equals(unbroken.table(table))
    assert not list(tmp_path.rglob("*.bak"))


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGKILL, -9), (signal.SIGTERM, 143)])
def test_work_is_kept_and_no_worker_is_orphaned(spec, write, launch, until, tmp_path, stop, code):
    scheme = {"name": "rule.py:Halves", "pause": 0.05}
    path = write(spec | {"scheme": scheme, "n": [50]})
    run = launch(*RUN, path, "--jobs", 2, "--replications", 100_000)
    until(lambda: list(tmp_path.glob("results/study/store/*")))
    family = psutil.Process(run.pid).children(recursive=True)
    run.send_signal(stop)
    assert run.wait() == code
    assert family
    until(lambda: not any(map(alive, family)))
    assert "Traceback" not in run.stdout.read()
    resumed = launch(*RUN, path, "--replications", 1).communicate()[0]
    assert "nothing to simulate" in resumed


def test_a_worker_killed_from_outside_fails_no_row(spec, write, launch, until, tmp_path):
    scheme = {"name": "rule.py:Halves", "pause": 0.02, "notes": str(tmp_path / "pids")}
    run = launch(*RUN, write(spec | {"scheme": scheme, "replications": 30}), "--jobs", 1)
    psutil.Process(int(until(lambda: lines(tmp_path / "pids")[5:])[0])).kill()
    assert run.wait() == 0
    assert len(set(lines(tmp_path / "pids"))) == 2
    assert partcons.load(tmp_path / "results/study").replicates.l1.count() == 60


def test_a_second_run_waits_for_the_first(spec, write, launch, tmp_path):
    with locked(tmp_path / "results/study"):
        second = launch(*RUN, write(spec))
        assert "Waiting" in second.stdout.readline()
        assert not (tmp_path / "results/study/store").exists()
    assert second.wait() == 0


def test_workers_change_no_number(spec, tmp_path, simulated):
    spec |= {"scheme": "kspacing", "n": [1000, 10**4], "replications": 6000}
    serial = partcons.run(spec, tmp_path / "serial", jobs=1)
    simulated.clear()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("partcons.runner.execution.runs_here", lambda *_: False)
        parallel = partcons.run(spec, tmp_path / "parallel", jobs=2)
    assert not simulated
    assert_frame_equal(serial.replicates, parallel.replicates, check_exact=True)


DASK_WORKER = """
import asyncio, sys
from distributed import Worker

async def serve():
    async with Worker(sys.argv[1], host="127.0.0.1", nthreads=1, dashboard=False,
                      dashboard_address="127.0.0.1:0", local_directory=".") as worker:
        await worker.finished()

asyncio.run(serve())
"""


def test_dask_survives_a_killed_worker_with_no_shared_file(spec, write, launch, until, tmp_path):
    distributed = pytest.importorskip("distributed")
    notes, elsewhere = tmp_path / "pids", tmp_path / "elsewhere"
    scheme = {"name": "rule.py:Halves", "pause": 0.02, "notes": str(notes)}
    path = write(spec | {"scheme": scheme, "replications": 40})
    local = partcons.run(path, tmp_path / "local", jobs=1)
    notes.unlink()
    elsewhere.mkdir()
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(
        n_workers=0, protocol="tcp", scheduler_kwargs={"dashboard": False}, **options
    ) as cluster:
        address = cluster.scheduler_address
        workers = [launch("-c", DASK_WORKER, address, r, cwd=elsewhere) for r in ("stall", "work")]
        cluster.wait_for_workers(2, timeout=120)
        run = launch(*RUN, path, "--scheduler", address)
        until((tmp_path / "results/study").exists)
        (tmp_path / "rule.py").unlink()
        until((elsewhere / "stalled").exists)
        workers[0].kill()
        assert run.wait() == 0, run.stdout.read()
    assert set(lines(notes)) == {str(worker.pid) for worker in workers}
    remote = partcons.load(tmp_path / "results/study")
    assert_frame_equal(remote.replicates, local.replicates, check_exact=True)


def test_an_unreachable_scheduler_is_a_clear_error(spec, write, cli, monkeypatch, tmp_path):
    pytest.importorskip("distributed")
    monkeypatch.setattr("partcons.runner.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        outcome = cli(
            "run", write(spec), "--scheduler", "tcp://{}:{}".format(*closed.getsockname())
        )
    assert outcome.exit_code == 2
    assert "cannot reach a Dask scheduler" in outcome.output
    assert not (tmp_path / "results").exists()

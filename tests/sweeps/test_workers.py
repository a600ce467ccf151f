"""Real worker processes, and a real Dask scheduler and workers on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest

import workbench
from workbench.core.errors import InputError
from workbench.engine.sweeping import cluster, runner
from workbench.engine.sweeping.results import Results
from workbench.engine.sweeping.workers import hire
from workbench.files.sources import plan_sweep

DEMO = "roth-erev-ochs"
IMPORTING = os.environ | {"PYTHONPATH": str(Path(workbench.__file__).parent.parent)}
SCRIPT = """
import sys, time, workbench
from workbench.engine.sweeping import runner
from workbench.engine.sweeping.results import Results

def add(results, outcomes, add=Results.add):
    add(results, outcomes)
    if results.journal and results.done == 7:
        print("PySide6" in sys.modules, flush=True)
        time.sleep(600)

Results.add, runner.MOST_IN_TASK = add, 1
workbench.sweep("roth-erev-ochs", {"seed": range(20)}, workers=2, out="a.lwb")
"""


@pytest.fixture(scope="module")
def digests():
    return [workbench.run(DEMO, seed=seed).digest for seed in range(20)]


def seeds(count=20):
    return plan_sweep(DEMO, None, {"seed": list(range(count))}, {})


def listening(process):
    return [each for each in process.net_connections() if each.status == psutil.CONN_LISTEN]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_script_without_a_main_guard_is_killed_after_7_of_20_runs_and_resumes(tmp_path, digests, here):
    (tmp_path / "script.py").write_text(SCRIPT)
    with psutil.Popen([sys.executable, "script.py"], cwd=tmp_path, env=IMPORTING, stdout=subprocess.PIPE) as script:
        try:
            assert script.stdout.readline().strip() == b"False"
            workers = script.children()
            assert len(workers) == 2 and not any(map(listening, [script, *workers]))
        finally:
            script.kill()
    wait_until(lambda: all(map(has_ended, workers)))

    log = tmp_path / "a.lwb.journal-wal"
    log.write_bytes(log.read_bytes()[:-100])  # The last record is torn.
    told = []
    found = workbench.sweep(DEMO, {"seed": range(20)}, out=tmp_path / "a.lwb", progress=told.append)
    assert told[0].done == 6
    assert [run["digest"] for run in found.runs] == digests
    assert sorted(each.name for each in tmp_path.iterdir()) == ["a.lwb", "script.py"]


def test_a_worker_that_dies_is_replaced(digests):
    results, killed = Results(), []

    def kill_once(progress):
        if progress.done >= 5 and not killed:
            killed.append(workers._living[0].popen)
            killed[0].kill()

    with closing(hire(1)) as workers:
        runner.complete(seeds(), results, workers, 0, kill_once)
    assert killed and [digest for _, digest, *_ in results.outcomes()] == digests
    assert all(each.popen.returncode is not None for each in workers._living)


def test_a_point_that_always_kills_its_worker_fails_alone(monkeypatch, digests):
    def call(function, grid, arguments):
        if 2 in arguments[0]:
            raise ChildProcessError
        return function(grid, *arguments)

    with closing(hire(1)) as workers:
        monkeypatch.setattr(workers, "_call", call)
        runner.complete(seeds(), results := Results(), workers, 0.001, lambda progress: None)
    assert [digest for _, digest, *_ in results.outcomes()] == [*digests[:2], None, *digests[3:]]
    assert list(results.outcomes(failures=True)) == [(2, None, None, runner.DIED)]


@pytest.fixture
def dask(tmp_path):
    """A scheduler's address, and its two workers."""
    distributed = pytest.importorskip("distributed")
    program = """
import asyncio, sys, distributed
async def work():
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    async with distributed.Worker(sys.argv[1], nthreads=1, dashboard=False, **loopback) as worker:
        await worker.finished()
asyncio.run(work())
"""
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with distributed.LocalCluster(n_workers=0, scheduler_port=0, protocol="tcp", **options) as scheduler:
        line = [sys.executable, "-c", program, scheduler.scheduler_address]
        workers = [subprocess.Popen(line, cwd=tmp_path, env=IMPORTING, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            wait_until(lambda: len(scheduler.scheduler.workers) == 2)
            yield scheduler.scheduler_address, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_cluster_gives_the_same_digests_though_a_worker_is_killed(dask, digests):
    (address, (victim, _)), results, ports = dask, Results(), listening(psutil.Process())

    def kill_once(progress):
        if progress.done >= 5 and victim.poll() is None:
            assert progress.done < 20 and listening(psutil.Process()) == ports
            victim.kill()
            victim.wait()

    with closing(hire(cluster=address)) as workers:
        runner.complete(seeds(), results, workers, 0, kill_once)
    assert victim.returncode and [digest for _, digest, *_ in results.outcomes()] == digests

    line = [sys.executable, "-m", "workbench", "sweep", DEMO, "--vary", "seed=0..3", "--cluster", address, "--json"]
    printed = subprocess.run(line, env=IMPORTING, capture_output=True, text=True, check=True)
    assert [run["digest"] for run in json.loads(printed.stdout)["runs"]] == digests[:4]
    assert printed.stderr.endswith("on 1 worker\n") and printed.stderr.count("\n") == 1


def test_a_cluster_that_is_not_there_gets_one_message(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            hire(cluster=f"tcp://127.0.0.1:{unused.getsockname()[1]}")
    with pytest.raises(InputError, match="needs a scheduler's address"):
        hire(cluster="")
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"learning-workbench\[cluster\]"):
        hire(cluster="tcp://127.0.0.1:8786")

import json
import logging
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from distributed import LocalCluster

import lifelab
from lifelab.core import PatternError, Progress
from lifelab.jobs.build import BUILD
from lifelab.jobs.cluster import _mismatch, cluster_executor
from lifelab.searches.sat.tasks import Complete
from lifelab.searches.soups import stored as checkpoints
from lifelab.searches.soups.census import census_of_soups
from lifelab.searches.soups.generator import Soups
from lifelab.searches.soups.search import SoupSearch
from lifelab.storage.folders import PATTERNS, RESOURCES
from tests.searches.test_framework import SEARCHES, last_report
from tests.support import run


@pytest.fixture
def cluster():
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        options = ["--no-nanny", "--nthreads", "1", "--host", "127.0.0.1", "--no-dashboard"]
        workers = [subprocess.Popen([*command, *options], stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            cluster.wait_for_workers(2)
            yield cluster, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_losing_a_worker_changes_nothing_and_losing_the_scheduler_loses_nothing(cluster):
    cluster, workers = cluster
    soups, killed_at = Soups("cluster"), None
    for finds in SoupSearch(6000, "cluster", scheduler=cluster.scheduler_address).run(Progress()):
        if finds.census.soups > 500 and killed_at is None:
            workers[0].kill()
            killed_at = finds.census.soups
    assert killed_at < 6000
    assert finds.census == census_of_soups(soups, range(6000))

    with pytest.raises(PatternError, match="was lost"):
        for finds in SoupSearch(10**9, "cluster", scheduler=cluster.scheduler_address).run(Progress()):
            if finds.census.soups:
                cluster.close()
    assert checkpoints.checkpoint_of(soups).load().as_census() == finds.census


def test_every_search_gives_on_a_cluster_what_it_gives_here(cluster):
    cluster, _ = cluster
    for search in [*SEARCHES.values(), Complete(lifelab.parse("2o$o!"))]:
        assert last_report(replace(search, scheduler=cluster.scheduler_address)) == last_report(search)


def test_a_worker_with_another_build_is_refused_whenever_it_joins(tmp_path):
    shutil.copytree(Path(lifelab.__file__).parent, tmp_path / "lifelab", ignore=shutil.ignore_patterns("__pycache__"))
    for folder in (PATTERNS, RESOURCES):
        shutil.copytree(folder, tmp_path / folder.name)
    with (tmp_path / "lifelab/searches/soups/census.py").open("a") as source:
        source.write("# changed\n")
    options = ["--no-nanny", "--nthreads", "1", "--host", "127.0.0.1", "--no-dashboard"]
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address, *options]
        with ExitStack() as stack:
            executor = stack.enter_context(cluster_executor(cluster.scheduler_address, Progress()))
            worker = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))
            stack.callback(worker.kill)
            with pytest.raises(PatternError, match=f"needs build {BUILD} .* a worker that has joined has"):
                executor.submit(partial(census_of_soups, Soups("late")), range(5)).result()
            with pytest.raises(PatternError, match=f"needs build {BUILD} .* its worker tcp"):
                stack.enter_context(cluster_executor(cluster.scheduler_address, Progress()))


def test_searches_leave_the_loggers_as_they_were(caplog):
    names = "distributed", "asyncio", "tornado"
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        for name in names:
            caplog.set_level(logging.ERROR, name)
        with ExitStack() as first, ExitStack() as second:
            first.enter_context(cluster_executor(cluster.scheduler_address, Progress()))
            second.enter_context(cluster_executor(cluster.scheduler_address, Progress()))
            first.close()
            assert {logging.getLogger(name).level for name in names} == {logging.CRITICAL}
        assert {logging.getLogger(name).level for name in names} == {logging.ERROR}


def test_an_absent_scheduler_costs_one_line(monkeypatch):
    monkeypatch.setattr("lifelab.jobs.cluster._CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        result = run("search", "--soups", 5, "--scheduler", f"tcp://127.0.0.1:{silent.getsockname()[1]}")
    assert result.exit_code == 1
    assert result.stderr.count("\n") == 1
    assert "cannot be reached" in result.stderr


def test_without_dask_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "lifelab[cluster]" in run("search", "--soups", 5, "--scheduler", "tcp://127.0.0.1:1").stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
@pytest.mark.parametrize("cancels", [True, False])
def test_a_scheduler_that_falls_silent_holds_up_nothing(tmp_path, monkeypatch, cancels):
    monkeypatch.setattr("lifelab.jobs.cluster._SILENCE_SECONDS", 1000 if cancels else 3)
    file, progress = tmp_path / "scheduler.json", Progress()
    options = ["--host", "127.0.0.1", "--port", "0", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file]
    with subprocess.Popen(
        [sys.executable, "-m", "distributed.cli.dask_scheduler", *options], stderr=subprocess.DEVNULL
    ) as scheduler:
        try:
            while not file.exists() or not file.read_text().endswith("}"):
                time.sleep(0.1)
            with cluster_executor(json.loads(file.read_text())["address"], progress) as executor:
                scheduler.send_signal(signal.SIGSTOP)
                batch = executor.submit(partial(census_of_soups, Soups("silent")), range(5))
                if not cancels:
                    with pytest.raises(PatternError, match="was lost"):
                        while executor.size() == 0:
                            time.sleep(0.05)
            assert batch.done()
        finally:
            scheduler.kill()


def test_a_machine_with_other_versions_is_named():
    def machine(**packages):
        return {"packages": {"lifelab": "1.0", "distributed": "2026.1", "python": "3.11.7.final.0"} | packages}

    versions = {"client": machine(), "scheduler": machine(python="3.11.2.final.0"), "workers": {}}
    assert _mismatch(versions) == ""
    assert _mismatch(versions | {"scheduler": machine(lifelab=None)}) == "needs lifelab 1.0, as here, but it has none"
    assert "worker w has 2025.1" in _mismatch(versions | {"workers": {"w": machine(distributed="2025.1")}})

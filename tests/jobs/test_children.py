"""No child process outlives LifeLab."""

import io
import os
import pickle
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest

import lifelab
from lifelab.jobs.child import ChildProcess, Connection
from lifelab.jobs.lifetime import ProcessGroup
from lifelab.searches.solver import client
from tests.support import python
from tests.systems import OWN_TERMINAL, press_ctrl_c

PROJECT = Path(__file__).parents[2]
# The children are busy for ever, so this only keeps a failing test from waiting as long.
GIVE_UP_SECONDS = 60


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def survivors(processes):
    deadline = time.monotonic() + GIVE_UP_SECONDS
    while any(map(is_running, processes)) and time.monotonic() < deadline:
        time.sleep(0.02)
    return list(filter(is_running, processes))


@contextmanager
def busy_parent(program, busy_count, folder):
    """One of the programs of `parents`, and all its descendants, once so many of them are busy."""
    busy = folder / "busy"
    busy.mkdir()
    command = [sys.executable, "-c", f"from tests.jobs.parents import {program}; {program}()"]
    environment = os.environ | {"BUSY": str(busy), "PYTHONPATH": str(PROJECT)}
    descendants = []
    with subprocess.Popen(command, cwd=folder, env=environment) as parent:
        try:
            while len(list(busy.iterdir())) < busy_count:
                assert parent.poll() is None
                time.sleep(0.02)
            descendants = psutil.Process(parent.pid).children(recursive=True)
            yield parent, descendants
        finally:
            parent.kill()
            for process in descendants:
                with suppress(psutil.NoSuchProcess):
                    process.kill()


@pytest.mark.parametrize(
    ("program", "busy_count"),
    [("solver", 1), ("script", 2), ("compiler", 1), ("importers", 2), ("thread_that_ends", 1)],
)
def test_busy_children_end_when_lifelab_is_killed(program, busy_count, tmp_path):
    with busy_parent(program, busy_count, tmp_path) as (parent, descendants):
        assert len(descendants) >= busy_count
        assert all(map(is_running, descendants))
        parent.kill()
        assert survivors(descendants) == []


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork")
def test_a_fork_keeps_no_child_alive(tmp_path):
    with busy_parent("child_and_fork", 2, tmp_path) as (parent, descendants):
        (marker,) = (tmp_path / "busy").glob("fork *")
        children = [process for process in descendants if marker.name != f"fork {process.pid}"]
        parent.kill()
        assert children
        assert survivors(children) == []


def test_a_child_that_starts_after_its_parent_has_ended_does_no_work():
    group = ProcessGroup()
    group.close()
    done = python(f"from lifelab.jobs.lifetime import join_group; join_group({group.name!r}); print('working')")
    assert done.returncode == 1
    assert done.stdout + done.stderr == ""


def test_closing_a_child_leaves_no_process(monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path, Path("not a string"), "Жизнь"])
    before = set(psutil.Process().children(recursive=True))
    with ChildProcess("tests.jobs.parents:echo") as child:
        child.send("hello")
        assert next(child.messages()) == "hello"
        started = set(psutil.Process().children(recursive=True)) - before
    assert started
    assert survivors(started) == []


CTRL_C_BETWEEN_SOLVES = """
import signal, time, lifelab
from lifelab.searches.solver import client

# Tests that run in the background inherit a Ctrl+C that is ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
lifelab.solve("parent", "blinker")
solvers = set(client._idle)
try:
    print("at the prompt", flush=True)
    time.sleep(60)
except KeyboardInterrupt:
    print(lifelab.solve("parent", "blinker").status, solvers <= set(client._idle))
"""


def test_ctrl_c_at_a_prompt_spares_the_idle_solver():
    command = [sys.executable, "-c", CTRL_C_BETWEEN_SOLVES]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **OWN_TERMINAL) as process:
        assert process.stdout.readline() == "at the prompt\n"
        press_ctrl_c(process)
        assert process.stdout.read() == "found True\n"


def test_a_solver_that_has_died_while_idle_is_replaced():
    client.warm_up()
    for solver in client._idle:
        solver.kill()
    assert lifelab.solve("parent", "blinker").status == "found"


@dataclass
class Cached:
    first: object
    second: int


def test_a_value_is_sent_whole_though_it_gains_a_cached_property_meanwhile():
    class Meddler:
        def __reduce__(self):
            value.cached = "added by another thread"
            return int, (1,)

    value, pipe = Cached(Meddler(), 2), io.BytesIO()
    Connection(io.BytesIO(), pipe).send(value)
    assert vars(pickle.loads(pipe.getvalue())) == {"first": 1, "second": 2}

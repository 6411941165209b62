import compileall
import gc
import os
import sys
import threading
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# The names of the pools that are kept for the life of the process.
_LASTING_THREADS = ("tiles", "Dask-Offload", "Profile")
# Far more than any design task of the tests needs.
_AMPLE_SECONDS = 200
# A generous time for a thread that has been told to stop.
_THREAD_EXIT_SECONDS = 30
_WINDOW_SAMPLE = "tests/ui/test_running.py::test_step_back_and_reset"
# With `--quick`, these run whole, and of these nothing else does.
_ALWAYS_QUICK = ("tests/core/", "tests/storage/", "tests/release/", "tests/test_api.py", _WINDOW_SAMPLE)
_NEVER_QUICK = ("tests/ui/", "tests/searches/test_cluster.py")

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":
    # Without a screen, Qt would find no font there, and draw every letter as a wide box.
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", deadline=None, max_examples=2000, suppress_health_check=list(HealthCheck))
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a data folder of its own."""
    folder = tmp_path / "home"
    monkeypatch.setenv("LIFELAB_HOME", str(folder))
    # No test may fetch a pack from its authors. With this address, no connection is even tried.
    monkeypatch.setenv("LIFELAB_PACKS_MIRROR", "nowhere:")
    return folder


@pytest.fixture(autouse=True)
def unhurried_tasks(monkeypatch):
    """A design task races the clock only if its test gives it a time limit."""
    from lifelab.searches.task import Task

    def time_limit(task):
        return _AMPLE_SECONDS if task.seconds == type(task).seconds else task.seconds

    monkeypatch.setattr(Task, "time_limit", property(time_limit))


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="run the basic tests, and a sample of the others")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("quick"):
        return
    first_of_each_file = {item.path: item for item in reversed(items)}
    kept = []
    dropped = []
    for item in items:
        is_first = item is first_of_each_file[item.path] and not item.nodeid.startswith(_NEVER_QUICK)
        is_kept = is_first or item.nodeid.startswith(_ALWAYS_QUICK)
        (kept if is_kept else dropped).append(item)
    config.hook.pytest_deselected(items=dropped)
    items[:] = kept


def pytest_collection_finish():
    """Going over all that is loaded, at every collection of garbage, would take a good part of the suite's time."""
    from lifelab.jobs.garbage import collect_seldom

    gc.freeze()
    collect_seldom()


def pytest_configure():
    """Compiled once, before the other processes start, so that no test depends on whether another has stepped."""
    from lifelab.core import Progress
    from lifelab.engines import compiling, warmup
    from lifelab.engines.kernels.modules import Kernels

    # Where Python is told to write no bytecode, each of the tests' many processes would compile all that it imports.
    compileall.compile_dir(Path(__file__).parents[1] / "lifelab", quiet=1)
    compiling.compile_now(list(Kernels), Progress())
    warmup.load_kernels(Kernels.STATES)


@pytest.fixture(autouse=True)
def no_thread_left():
    """Fails a test that leaves a thread running. The tiles engine and Dask keep pools for the life of the process."""
    before = set(threading.enumerate())
    yield
    left = [each for each in set(threading.enumerate()) - before if not each.name.startswith(_LASTING_THREADS)]
    for thread in left:
        thread.join(_THREAD_EXIT_SECONDS)
    assert not [thread.name for thread in left if thread.is_alive()]


@pytest.fixture
def workspace(home):
    """The editor with no window. Nothing unexpected may have been logged by the end."""
    from lifelab.editor.workspace import Workspace

    workspace = Workspace()
    yield workspace
    workspace.close()
    assert not (home / "lifelab.log").exists()

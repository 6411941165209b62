"""The executors, and the order of their results."""

import os
import threading
from functools import partial
from itertools import count, islice

import pytest

from lifelab.core import Cancelled, PatternError, Progress
from lifelab.jobs import processes
from lifelab.jobs.executors import thread_executor
from lifelab.jobs.ordered_map import ordered_map
from lifelab.jobs.processes import process_executor


@pytest.fixture(autouse=True)
def processes_start_at_once(monkeypatch):
    monkeypatch.setattr(processes, "_START_DELAY_SECONDS", 0)


def square(number, _progress):
    return number * number


def test_results_come_in_order_when_later_items_finish_first():
    last_is_done = threading.Event()

    def work(number, _progress):
        if number == 0:
            last_is_done.wait()
        if number == 9:
            last_is_done.set()
        return -number

    with thread_executor(2, progress := Progress()) as executor:
        assert list(ordered_map(work, range(10), executor, progress.check)) == [(n, -n) for n in range(10)]


@pytest.mark.parametrize("executor_of", [thread_executor, process_executor])
def test_items_without_end_are_drawn_as_they_are_needed(executor_of):
    with executor_of(2, progress := Progress()) as executor:
        results = ordered_map(square, count(), executor, progress.check)
        assert list(islice(results, 3)) == [(0, 0), (1, 1), (2, 4)]
        progress.cancel()
        with pytest.raises(Cancelled):
            next(results)


def in_a_child(parent, folder, action, number, progress):
    """The parent holds on to its own item until a child has done one, so that a child is sure to be used."""
    done = folder / "done"
    if os.getpid() == parent:
        while not done.exists():
            progress.sleep(0.01)
    elif action == "refuses":
        done.touch()
        raise PatternError("no good", 7)
    elif action == "always dies" or (action == "dies once" and not (folder / "died").exists()):
        (folder / "died").touch()
        os._exit(1)
    else:
        done.touch()
    return number, os.getpid()


def run_with_a_child(folder, action):
    with process_executor(2, progress := Progress()) as executor:
        work = partial(in_a_child, os.getpid(), folder, action)
        return [result for _, result in ordered_map(work, range(6), executor, progress.check)]


@pytest.mark.parametrize("action", ["works", "dies once"])
def test_a_child_shares_the_work_and_its_loss_changes_nothing(tmp_path, action):
    numbers, workers = zip(*run_with_a_child(tmp_path, action), strict=True)
    assert numbers == tuple(range(6))
    assert len(set(workers)) == 2


def test_a_childs_error_is_raised_in_the_parent(tmp_path):
    with pytest.raises(PatternError, match="line 7: no good"):
        run_with_a_child(tmp_path, "refuses")


def deadly_unless_first(folder, number, progress):
    """Item 0 lasts until the other has killed a process, and so leaves this process free to take that one."""
    if number:
        (folder / f"died {os.getpid()}").touch()
        assert os.getpid() != int((folder / "parent").read_text())
        os._exit(1)
    while not list(folder.glob("died *")):
        progress.sleep(0.01)


def test_an_item_that_has_killed_a_process_is_not_tried_in_this_one(tmp_path):
    (tmp_path / "parent").write_text(str(os.getpid()))
    with process_executor(2, Progress()) as executor:
        work = partial(deadly_unless_first, tmp_path)
        executor.submit(work, 0)
        with pytest.raises(PatternError, match="keeps ending"):
            executor.submit(work, 1).result()


def test_an_item_that_kills_every_process_ends_the_job(tmp_path):
    with process_executor(2, Progress()) as executor:
        work = partial(in_a_child, os.getpid(), tmp_path, "always dies")
        executor.submit(work, 0)
        with pytest.raises(PatternError, match="keeps ending"):
            executor.submit(work, 1).result()


def test_a_paused_job_can_still_close_its_workers():
    has_begun = threading.Event()

    def endless(_item, part):
        has_begun.set()
        while True:
            part.sleep(0.001)

    with thread_executor(1, progress := Progress()) as executor:
        progress.pause(True)
        future = executor.submit(endless, 0)
        has_begun.wait()
    assert isinstance(future.exception(), Cancelled)

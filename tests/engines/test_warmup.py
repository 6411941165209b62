"""Compiling and loading kernels, and the engines that stand in meanwhile."""

import os
import re
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from uuid import uuid4

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lifelab
from lifelab.core import Cancelled, Progress
from lifelab.engines import compiling, warmup
from lifelab.engines.auto import AutoEngine
from lifelab.engines.binary.numpy_tiles import NumpyTilesEngine
from lifelab.engines.kernels.cache import cache_folder, is_cached
from lifelab.engines.kernels.modules import Kernels
from lifelab.engines.protocol import EngineOptions
from tests.support import loaded, python, soup

AT_ONCE = EngineOptions(waits_for_kernels=False)


@pytest.fixture
def module_of(tmp_path, monkeypatch):
    """Makes a module that stands for one of kernels, and that has never been compiled."""
    monkeypatch.syspath_prepend(tmp_path)
    names = []

    def make(source):
        names.append(f"kernels_{uuid4().hex}")
        (tmp_path / f"{names[-1]}.py").write_text(f"import os, time, pathlib\nhere = pathlib.Path(__file__)\n{source}")
        return names[-1]

    yield make
    for name in names:
        (cache_folder() / f"{name}.complete").unlink(missing_ok=True)


def until(condition):
    while not condition():
        time.sleep(0.01)


def test_every_module_of_kernels_is_listed():
    package = Path(lifelab.__file__).parent
    with_kernels = {
        ".".join(path.relative_to(package.parent).with_suffix("").parts)
        for path in (package / "engines").rglob("*.py")
        if re.search("^@kernel$", path.read_text(encoding="utf-8"), re.MULTILINE)
    }
    assert with_kernels == set(Kernels)


@given(
    rule=st.sampled_from(["B3/S23", "B36/S23", "B2/S", "B3678/S34678", "B1/S012345678", "B3/S2-i34q", "B2/S34H"]),
    side=st.integers(1, 110),
    shift=st.integers(-70, 70),
    steps=st.lists(st.integers(0, 19), min_size=1, max_size=3),
)
def test_tiles_in_numpy_agree_with_the_reference(rule, side, shift, steps):
    pattern = soup(side, rule=rule) | lifelab.load("glider").with_rule(rule).shift(shift - 10**12, 3 * shift)
    engine = loaded(NumpyTilesEngine(AT_ONCE), pattern)
    for step in steps:
        engine.advance(step)
        pattern = pattern.advance(step, "scipy")
        assert engine.population == pattern.population
        assert engine.snapshot() == pattern.board


@pytest.mark.parametrize("rule", ["B3/S23", "B3/S23:T30,30", "23/3/4"])
def test_a_stand_in_serves_until_the_kernels_are_there(rule, monkeypatch):
    glider = lifelab.load("glider").with_rule(rule)
    engine = loaded(AutoEngine("hashlife" if rule == "B3/S23" else "tiles", AT_ONCE), glider)
    with monkeypatch.context() as patch:
        patch.setattr(warmup, "_loaded", set())
        engine.advance(4)
        assert engine.name != engine.pinned
    engine.advance(4)
    assert engine.name == engine.pinned
    assert engine.snapshot() == glider.advance(8, "scipy").board


def test_the_window_prepares_the_kernels_for_many_states_when_a_board_needs_them(monkeypatch):
    monkeypatch.setattr(warmup, "_loaded", warmup._loaded - {Kernels.STATES})
    ready = threading.Semaphore(0)
    background = warmup.BackgroundWarmup(ready.release)
    background.start()
    try:
        assert ready.acquire(timeout=200)
        assert warmup.are_loaded()
        assert not warmup.are_loaded([Kernels.STATES])
        start = lifelab.load("glider").with_rule("23/3/4")
        engine = loaded(AutoEngine("tiles", AT_ONCE), start)
        engine.advance(1)
        assert ready.acquire(timeout=200)
        engine.advance(2)
        assert engine.name == "tiles"
        assert engine.snapshot() == start.advance(3, "scipy").board
    finally:
        background.stop()


def test_the_window_compiles_the_rest_at_the_lowest_priority(module_of, monkeypatch, tmp_path):
    module = module_of("import psutil; here.with_name('nice').write_text(f'{psutil.Process().nice():d}')")
    monkeypatch.setattr(warmup, "Kernels", [module])
    background = warmup.BackgroundWarmup(lambda: None)
    background.start()
    try:
        until(lambda: is_cached(module))
    finally:
        background.stop()
    lowest = psutil.IDLE_PRIORITY_CLASS if sys.platform == "win32" else 19
    assert int((tmp_path / "nice").read_text()) == lowest
    assert module not in sys.modules


def test_what_is_asked_for_does_not_wait_for_the_idle_compiler(module_of, tmp_path):
    """The module keeps its first compiler busy for ever."""
    module = module_of("if not here.with_name('begun').exists(): here.with_name('begun').touch(); time.sleep(1000)")
    with ThreadPoolExecutor() as pool:
        idle = pool.submit(compiling.compile_when_idle, [module], Progress())
        until((tmp_path / "begun").exists)
        compiling.compile_now([module], Progress())
        assert is_cached(module)
        idle.result()


def test_two_threads_that_want_one_module_compile_it_once(module_of, tmp_path):
    module = module_of("here.with_name(f'by-{os.getpid()}').touch()")
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: compiling.compile_now([module], Progress()), range(2)))
    assert len(list(tmp_path.glob("by-*"))) == 1


def test_a_compile_says_so_and_can_be_cancelled(module_of):
    module = module_of("time.sleep(1000)")
    progress = Progress()
    with ThreadPoolExecutor() as pool:
        wait = pool.submit(warmup.load, [module], progress)
        until(lambda: progress.remark)
        assert progress.remark == "Compiling, for the first use only: 0%"
        progress.cancel()
        with pytest.raises(Cancelled):
            wait.result()
    assert not progress.remark
    assert not is_cached(module)


def test_the_error_of_a_module_that_cannot_be_compiled_reaches_the_caller(module_of):
    with pytest.raises(ZeroDivisionError):
        warmup.load([module_of("1 / 0")], Progress())


def test_a_small_methuselah_is_classified_with_nothing_compiled(tmp_path):
    script = """
import sys, lifelab
print(lifelab.classify(lifelab.load("r-pentomino")).lifespan, "numba" in sys.modules, "scipy" in sys.modules)
"""
    assert python(script, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}).stdout == "1103 False False\n"

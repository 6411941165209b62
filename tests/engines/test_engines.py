import itertools
import os
import subprocess
import sys
import tracemalloc

import pytest

import lifelab
from lifelab.core import QuadTree
from lifelab.engines.auto import AutoEngine
from lifelab.engines.binary import tiles
from lifelab.engines.binary.hashlife import HashLifeEngine
from lifelab.engines.protocol import EngineOptions
from tests.support import golly, loaded, needs_golly, python, soup


@pytest.mark.parametrize("engine", ["scipy", "tiles", "hashlife", "auto"])
def test_published_populations(engine):
    assert lifelab.load("r-pentomino").advance(1103, engine).population == 116
    assert lifelab.load("acorn").advance(5206, engine).population == 633
    assert [lifelab.load("diehard").advance(n, engine).population for n in (129, 130)] == [2, 0]
    assert [lifelab.load("gun").advance(n, engine).population for n in (0, 30, 60, 300)] == [36, 41, 46, 86]


@pytest.mark.parametrize("engine", ["scipy", "tiles"])
def test_no_memory_goes_to_the_space_between_gliders(engine):
    glider = lifelab.load("glider")
    pair = glider.shift(10**12, 10**12) | glider.rotate(180)
    pair.advance(1, engine)
    tracemalloc.start()
    later = pair.advance(400, engine)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert later == glider.shift(10**12 + 100, 10**12 + 100) | glider.shift(100, 100).rotate(180)
    assert peak < 2_000_000


@pytest.mark.parametrize("engine", ["scipy", "tiles"])
def test_a_glider_wraps_round_a_vast_torus(engine):
    side = 1_000_000_001
    glider = lifelab.load("glider").with_rule(f"B3/S23:T{side},{side}").shift(side // 2 - 4, side // 2 - 4)
    assert glider.advance(40, engine) == glider.shift(10, 10)
    assert glider.advance(40, engine).bounds.x < 0


@pytest.mark.parametrize("engine", ["hashlife", "auto"])
def test_a_gun_after_ten_to_the_thirty_generations(engine):
    gun = lifelab.load("gun")
    later = gun.advance(10**30, engine)
    assert later.population == gun.advance(10**30 % 30 + 300).population + (10**30 // 30 - 10) * 5 > 2**64


@pytest.mark.parametrize("budget", [1, 300_000])
def test_hashlife_stays_right_when_it_outgrows_its_budget(budget):
    start = soup(100)
    engine = loaded(HashLifeEngine(EngineOptions(memory_budget=budget)), start)
    engine.advance(1500)
    assert engine.store.collections > 2
    assert engine.store.arrays.pool.nbytes + engine.store.arrays.table.nbytes <= 300_000
    assert engine.snapshot() == start.advance(1500, "tiles").board


@pytest.mark.parametrize("name", ["scipy", "tiles", "hashlife", "auto"])
def test_a_step_stopped_at_every_chance_ends_the_same(name, monkeypatch):
    monkeypatch.setattr(tiles, "_VISITS_PER_PAUSE", 100)
    start, count = soup(900), 7 if name == "scipy" else 67
    engine = loaded(AutoEngine(name, EngineOptions(memory_budget=2_000_000)), start)
    for calls in itertools.count(1):
        engine.advance(count - engine.generation, lambda: True)
        if engine.generation == count:
            break
        if calls % 16 == 1:
            assert engine.snapshot() == start.advance(engine.generation, "tiles").board
    assert calls > 3
    assert engine.snapshot() == start.advance(count, "hashlife").board


def test_threads_change_nothing(monkeypatch):
    monkeypatch.setattr(tiles, "_VISITS_FOR_THREADS", 1)
    start = soup(1500, rule="B3/S23:T1500,1501")
    engines = [loaded(tiles.TilesEngine(EngineOptions(threads=count)), start) for count in (1, 3)]
    for engine in engines:
        engine.advance(101)
    assert engines[0].snapshot() == engines[1].snapshot()


def test_what_is_still_costs_nothing():
    ash = lifelab.load("traffic light").with_rule("B3/S23:T100,100")
    assert ash.advance(10**30 + 1, "tiles") == ash.advance(1)


def test_auto_moves_to_hashlife_for_a_gun_and_back_for_chaos():
    engine = loaded(AutoEngine(), lifelab.load("gun"))
    engine.advance(10**9)
    assert engine.name == "hashlife"
    loaded(engine, soup(512)).advance(8)
    assert engine.name == "tiles"


@pytest.mark.parametrize(
    ("engine", "rule", "cause"),
    [("hashlife", "B3/S23:T30,30", "bounded grids.*use auto or scipy or tiles"), ("tiles", "B03/S23", "B0"),
     ("tiles", "B3/S23:K30,30", "Klein bottle"), ("turbo", "B3/S23", "unknown engine")],
)  # fmt: skip
def test_an_engine_that_cannot_says_why(engine, rule, cause):
    with pytest.raises(lifelab.PatternError, match=cause):
        lifelab.load("glider").with_rule(rule).advance(1, engine)


def test_an_empty_board_stays_empty_for_ever():
    for engine in ("scipy", "tiles", "hashlife"):
        assert lifelab.Pattern(QuadTree()).advance(10**20, engine).generation == 10**20


def test_a_second_process_runs_the_kernels_from_the_cache():
    script = """
import lifelab
from lifelab.engines.kernels import hash_kernels, tile_kernels
print([lifelab.load("acorn").advance(5206, engine).population for engine in ("tiles", "hashlife")],
      len({lifelab.load("acorn").with_rule("tlife").advance(9, engine) for engine in ("tiles", "scipy")}) == 1,
      [sum(kernel.stats.cache_misses.values()) for kernel in (hash_kernels.evaluate, tile_kernels.run)])
"""
    assert python(script, env=os.environ).stdout == "[633, 633] True [0, 0]\n"


@needs_golly
@pytest.mark.parametrize(
    "rule",
    ["B3/S23", "B2ek3-ajny4ajqr5a/S02ack3ackny4aq5y", "B2/S34H", "B2/S013V", "B0134/S25", "B0123478/S01234678",
     "MAPFgFoF2gXgH5oF4B+gH4A6A", "B3/S23:P20,17", "B3/S23:T20+3,17", "B3/S23:T20,17-4", "B3/S23:K20*,17",
     "B3/S23:K20*+1,17", "B3/S23:K17,20*+1", "B3/S23:C20,17", "B3/S23:S17", "B3/S23:T0,17", "B0134/S25:T20,17"],
)  # fmt: skip
def test_golly_agrees(rule, tmp_path):
    start = soup(17, rule=rule)
    start.save(tmp_path / "in.rle")
    theirs, ours = golly(tmp_path / "in.rle", 31, tmp_path / "out.rle"), start.advance(31)
    assert ours.population
    assert theirs.alive.moved_to(0, 0) == ours.alive.moved_to(0, 0)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("rule", ["Seeds", "Seeds:T1500,1500"])
def test_tiles_that_are_needed_in_a_paused_round_are_made_after_it(rule, threads, monkeypatch):
    """Light-speed fronts enter a new tile at once, so a visit that comes a round early or late shows."""
    monkeypatch.setattr(tiles, "_VISITS_PER_PAUSE", 50)
    monkeypatch.setattr(tiles, "_VISITS_FOR_THREADS", 1)
    sparks = soup(1300, density=0.003, rule=rule)
    engine = loaded(tiles.TilesEngine(EngineOptions(threads=threads)), sparks | soup(40, rule=rule))
    reference = loaded(AutoEngine("scipy"), sparks | soup(40, rule=rule))
    for each in (engine, reference):
        each.advance(80)
    assert engine.snapshot() == reference.snapshot()


@pytest.mark.parametrize(
    ("rule", "period"), [("B3/S23:T20,20", 80), ("B3/S23:K12*,12", 96), ("B3/S23Minority:T7,11", 308)]
)
def test_a_finite_board_skips_its_laps(rule, period):
    glider = lifelab.load("glider").with_rule(rule)
    later = glider.advance(10**30 + 7)
    assert later == glider.advance((10**30 + 7) % period)
    assert later.generation == 10**30 + 7


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_process_has_threads_of_its_own():
    program = """if True:
        import multiprocessing, numpy, lifelab
        from lifelab.core import QuadTree
        from lifelab.engines.stepping import EngineOptions, advanced
        soup = lifelab.Pattern(QuadTree.from_array(numpy.random.default_rng(1).integers(0, 2, (3000, 3000))))
        def run(_=None):
            return advanced(soup, 8, EngineOptions(threads=2), name="tiles").population
        first = run()
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert pool.apply_async(run).get(60) == first"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_kernels_are_kept_for_each_processor_and_old_ones_removed(tmp_path, monkeypatch):
    from lifelab.engines.kernels import cache

    monkeypatch.setattr(cache, "cache_folders", lambda: [tmp_path])
    first = cache.cache_folder.__wrapped__()
    monkeypatch.setattr(cache, "_processor", lambda: "another")
    assert cache.cache_folder.__wrapped__() != first
    assert first.exists()
    os.utime(first, (0, 0))
    assert [cache.cache_folder.__wrapped__()] == list(tmp_path.iterdir())

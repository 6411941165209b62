"""The engines beside each other."""

import time
from itertools import pairwise

import lifelab
from lifelab.engines.auto import AutoEngine
from lifelab.engines.protocol import EngineOptions
from tests.benchmarks.measuring import best, heading, row, seconds, warm_up
from tests.support import golly_path, soup


def loaded(pattern, name, **options):
    engine = AutoEngine(name, EngineOptions(**{"threads": 1} | options))
    engine.load(pattern.board, pattern.rule, 0)
    return engine


def run(pattern, generations, name, runs=3, **options):
    return best(lambda: loaded(pattern, name, **options).advance(generations), runs)


def torus():
    heading("Measure", "Figure")
    small, large = (soup(side, rule=f"B3/S23:T{side},{side}") for side in (2048, 8192))
    fast, slow = run(small, 2000, "tiles") / 2000, run(small, 20, "scipy") / 20
    row("2048×2048 torus, tiles", f"{2048**2 / fast / 1e9:.1f} billion cells a second, {slow / fast:.0f} × scipy")
    one, two = (run(large, 1000, "tiles", threads=count) for count in (1, 2))
    row("8192×8192 torus, 1,000 generations", f"{one:.2f} s on one thread, {two:.2f} s on two: {one / two:.2f} ×")
    for rule in ("B36/S23", "B3/S2-i34q"):
        row(f"2048×2048 soup under {rule}, 2,000 generations", f"{run(soup(2048, rule=rule), 2000, 'tiles'):.2f} s")


def choice():
    heading("Pattern", "Generations", "auto, s", "tiles, s", "hashlife, s", "auto ÷ better")
    for name, pattern, generations, has_tiles in [
        ("4096×4096 soup", soup(4096), 20_000, True),
        ("2048×2048 soup", soup(2048), 120_000, True),
        ("2048×2048 soup", soup(2048), 1_000_000, True),
        ("B34/S34 explosion", soup(20, rule="B34/S34"), 9000, True),
        ("Day & Night soup", soup(4096, rule="Day & Night"), 10_000, True),
        ("line-puffer-unstable.rle", lifelab.load(golly_path("line-puffer-unstable.rle"), pick=1), 100_000, True),
        ("metacatacryst.mc", lifelab.load(golly_path("metacatacryst.mc")), 2**32, False),
    ]:
        auto, hashlife = (run(pattern, generations, engine, 2) for engine in ("auto", "hashlife"))
        tiles = run(pattern, generations, "tiles", 2) if has_tiles else float("inf")
        row(name, f"{generations:,}", auto, tiles if has_tiles else "", hashlife, auto / min(tiles, hashlife))


def longest_deafness(engine, duration):
    """The longest time between two chances to stop."""
    engine.advance(1)
    times = [time.perf_counter()]
    seconds(lambda: engine.advance(10**9, lambda: times.append(time.perf_counter()) or times[-1] - times[0] > duration))
    return max(later - earlier for earlier, later in pairwise([*times, time.perf_counter()]))


def cancelling():
    heading("Engine and board", "Longest wait to cancel, ms")
    for name, board, pattern, options in [
        ("scipy", "2048×2048 soup", soup(2048), {}),
        ("tiles", "8192×8192 soup", soup(8192), {}),
        ("hashlife", "4096×4096 soup", soup(4096), {}),
        ("hashlife", "4096×4096 soup in 200 MB", soup(4096), {"memory_budget": 200 << 20}),
        ("auto", "4096×4096 soup", soup(4096), {}),
    ]:
        row(f"{name}, {board}", round(1000 * longest_deafness(loaded(pattern, name, **options), 5)))


def main():
    warm_up()
    torus()
    choice()
    cancelling()

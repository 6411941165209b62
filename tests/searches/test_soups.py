import json
import shutil
import subprocess
import sys
import threading
import time
from collections import Counter, deque
from contextlib import closing
from itertools import product
from pathlib import Path

import pytest

import lifelab
from lifelab.core import ORIENTATIONS, Cancelled, Progress, parse_rule
from lifelab.engines.kernels.modules import Kernels
from lifelab.engines.warmup import load_kernels
from lifelab.formats.reader import read_text
from lifelab.searches.soups import stored
from lifelab.searches.soups.census import census_of_soups, run_soups
from lifelab.searches.soups.generator import SYMMETRIES, Soups, layout_of
from lifelab.searches.soups.origin import origin_in
from lifelab.searches.soups.replicators import has_replicator
from lifelab.searches.soups.search import SoupSearch
from lifelab.searches.soups.speed_limit import glider_headings
from tests.support import MAIN, cells_of, census, records, run, table
from tests.systems import OWN_TERMINAL, press_ctrl_c

SWITCH_ENGINE = "yl144_1_16_afb5f3db909e60548f086e22ee3353ac"


def finish(search, progress=None):
    return deque(search.run(progress or Progress()), maxlen=1)[0]


def search_of(series, count, workers=None):
    return SoupSearch(count, series.seed, series.symmetry, str(series.rule), workers=workers)


def unfinished():
    search, results = SoupSearch.last_unfinished() or (None, None)
    return search and (search.series, search.soups, results.census)


def public(pattern):
    return lifelab.Pattern(pattern.alive, pattern.rule)


@pytest.mark.parametrize(
    ("symmetry", "populations"),
    [
        ("C2_4", [262, 70, 276, 190, 234, 44]),
        ("C4_4", [524, 164, 552, 40, 468, 32]),
        ("D2_+2", [262, 148, 276, 128, 234, 26]),
        ("D4_+4", [524, 48, 552, 516, 468, 12]),
        ("D8_1", [520, 112, 472, 68, 444, 108]),
    ],
)
def test_symmetric_soups_are_catagolues(symmetry, populations):
    soups = [public(Soups("k_test", symmetry).pattern(number)) for number in range(3)]
    assert [soup.advance(generations).population for soup in soups for generations in (0, 100)] == populations


def test_the_census_of_catagolues_sample_soups():
    assert [census_of_soups(Soups("k_test"), range(number, number + 1)).counts for number in range(3)] == [
        census("xp2_7:7 xs4_33:1 xs6_696:1"),
        census("xs4_33:30 xp2_7:25 xs6_696:9 xq4_153:6 xs5_253:3 xs7_2596:2 xs4_252:1 xs6_356:1"),
        census("xp2_7:3 xs4_33:2 xs5_253:1"),
    ]


def test_ten_thousand_soups_against_apgsearch():
    (record,) = records(run("search", "--soups", "1e4", "--seed", "lifelab", "--json"))
    theirs = Counter({row["apgcode"]: int(row["count"]) for row in table("apgsearch-10000.tsv")})
    # Running these soups in lifelib lets exactly 19,000 gliders escape; see docs/laboratory.md.
    theirs.update({"xq4_153": -18, "xs5_253": 18})
    assert record["soups"] == 10_000
    assert record["seed"] == "lifelab"
    assert record["census"] == theirs
    assert record["census"]["xq4_153"] == 19_000
    for apgcode in list(record["census"])[-5:]:
        number = int(record["samples"][apgcode][0].removeprefix("lifelab"))
        assert apgcode in lifelab.classify(Soups("lifelab").pattern(number)).census


@pytest.mark.parametrize(
    ("rule", "symmetry"), [("B3/S23", "C1"), ("B3/S23", "D8_1"), ("B36/S125", "C1"), ("B3/S2-i34q", "C2_4")]
)
def test_the_soup_runner_agrees_with_the_classifier(rule, symmetry):
    soups = Soups("other", symmetry, parse_rule(rule))
    for number in range(12):
        assert census_of_soups(soups, range(number, number + 1)).counts == (
            lifelab.classify(soups.pattern(number)).census or {}
        )


@pytest.mark.parametrize("number", [1053, 23_656, 47_994, 59_193, 63_199, 82_359])
def test_the_soups_that_apgsearch_cuts_short(number):
    soups = Soups("lifelab")
    assert census_of_soups(soups, range(number, number + 1)).counts == lifelab.classify(soups.pattern(number)).census


def test_a_switch_engine_counts_once():
    assert census_of_soups(Soups("lifelab"), range(67_050, 67_051)).counts[SWITCH_ENGINE] == 1


@pytest.mark.parametrize("rule", ["B2/S", "B3/S12345", "B1357/S1357"])
def test_a_soup_that_explodes_is_counted_as_such(rule):
    (code,) = finish(search_of(Soups("boom", rule=parse_rule(rule)), 1)).census.counts
    assert code.startswith("zz_")


def test_the_result_does_not_depend_on_the_workers():
    whole = census_of_soups(Soups("crew"), range(1500))
    assert [finish(search_of(Soups("crew"), 1500, workers)).census for workers in (1, 5)] == [whole, whole]


def test_a_cancelled_search_goes_on_where_it_stopped(home):
    search, progress = search_of(Soups("cancel"), 3000, 1), Progress()
    with pytest.raises(Cancelled):
        for finds in search.run(progress):
            if finds.census.soups > 50:
                progress.cancel()
    assert unfinished() == (search.series, 3000, finds.census)
    assert finish(search_of(search.series, 20)).census == census_of_soups(search.series, range(20))
    with closing(search.run(Progress())) as again:
        assert next(again).census == finds.census
    assert finish(search).census == census_of_soups(search.series, range(3000))
    assert unfinished() is None


@pytest.mark.parametrize("stop", [subprocess.Popen.kill, press_ctrl_c])
def test_a_killed_search_counts_no_soup_twice(home, stop):
    command = [sys.executable, "-c", MAIN, "search", "--soups", "1e9", "--seed", "kill", "--workers", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **OWN_TERMINAL) as process:
        while not (first := unfinished()) and process.poll() is None:
            time.sleep(0.05)
        stop(process)
        assert "Traceback" not in process.stderr.read()
    soups, _, done = unfinished()
    assert done.soups >= first[2].soups
    count = done.soups + 100
    assert finish(search_of(soups, count)).census == census_of_soups(soups, range(count))


def new_runner(rule):
    load_kernels(Kernels.SOUPS)
    from lifelab.searches.soups.shapes import ShapeCache
    from lifelab.searches.soups.soup_runner import SoupRunner

    return SoupRunner(ShapeCache(rule))


def run_on(runner, soups, numbers):
    return runner.run_soups(soups.bits(numbers), layout_of(soups.symmetry), Progress())


def test_a_soup_ends_alike_whatever_shapes_its_runner_has_met():
    soups = Soups("kill")
    runner = new_runner(soups.rule)
    first = run_on(runner, soups, range(1500, 1700))
    again = run_on(runner, soups, range(1500, 1700))
    assert again.ends.tolist() == first.ends.tolist()
    assert again.lifespans.tolist() == first.lifespans.tolist()
    assert first.lifespans[1662 - 1500] == 10_920


@pytest.mark.parametrize("name", ["pulsar", "pentadecathlon", "lwss", "xs8_rr", "xp2_s01110szw222"])
def test_a_shape_has_the_same_objects_in_every_phase_and_orientation(name):
    pattern = lifelab.load(name)
    expected = lifelab.classify(pattern).census
    load_kernels(Kernels.SOUPS)
    from lifelab.searches.soups.shapes import ShapeCache

    cache = ShapeCache(pattern.rule)
    for key, (generation, orientation) in enumerate(product(range(4), ORIENTATIONS)):
        cells = orientation.of_cells(pattern.advance(generation).cells)
        assert Counter(cache.study(key, cells, Progress()).objects) == expected


def test_the_tiles_of_an_earlier_soup_are_not_counted():
    soups = Soups("kill")
    runner = new_runner(soups.rule)
    for number in range(60):
        run_on(runner, soups, range(number, number + 1))
        assert runner.world.populations[0] == soups.pattern(number).population


def test_the_first_format_of_checkpoint_opens_and_a_damaged_one_is_ignored(home):
    soups = Soups("sample")
    stored.checkpoint_of(soups).save(stored.SoupRecord.of(soups, 500, census_of_soups(soups, range(1))))
    (path,) = (home / "searches").glob("search-*")
    shutil.copy(Path(__file__).parent.parent / "data/search-1.json", path)
    assert unfinished() == (soups, 500, census_of_soups(soups, range(40)))
    for damage in ("", "[]", json.dumps({"version": 1, "census": {"xs4_33": 1}, "samples": {}})):
        path.write_text(damage)
        assert finish(search_of(soups, 3)).census == census_of_soups(soups, range(3))


def test_an_unwritable_folder_only_warns(home):
    home.mkdir()
    (home / "searches").write_text("in the way")
    result = run("search", "--soups", 5, "--json")
    assert result.exit_code == 0
    assert records(result)[0]["soups"] == 5
    assert "not being kept" in result.stderr


def test_a_failing_batch_is_reported_as_a_failure(monkeypatch):
    monkeypatch.setattr("lifelab.searches.soups.plan.census_of_soups", lambda *_: bytearray(2**62))
    progress = Progress()
    with pytest.raises(MemoryError):
        finish(search_of(Soups("fail"), 99), progress)
    assert not progress.cancelled


def test_pausing_stops_the_work():
    progress, seen = Progress(), []
    progress.pause(True)
    is_waiting, check = threading.Event(), progress.check
    progress.check = lambda: (is_waiting.set(), check())
    thread = threading.Thread(target=lambda: seen.extend(search_of(Soups("pause"), 30).run(progress)))
    thread.start()
    is_waiting.wait()
    assert not any(finds.census.soups for finds in seen)
    progress.pause(False)
    thread.join()
    assert seen[-1].census.soups == 30


def test_only_what_no_other_search_has_shown_is_new():
    first, second = (finish(search_of(Soups(seed), count)) for seed, count in (("one", 5), ("two", 200)))
    new = {find.apgcode for find in second.object_counts() if find.is_first_find}
    assert all(find.is_first_find for find in first.object_counts())
    assert new == set(second.census.counts) - set(first.census.counts) != set()
    assert {row.record["apgcode"] for row in second.rows("First finds")[: len(new)]} == new


@pytest.mark.parametrize("apgcode", ["xs7_2596", "xq4_153", "xp2_7"])
def test_an_origin_is_where_and_when_the_object_appears(apgcode):
    origin = origin_in(Soups("k_test"), 1, apgcode, Progress())
    start = public(read_text(origin.start)[0].pattern)
    before, then = (start.advance(origin.generation + ago) for ago in (-1, 0))
    area = lifelab.core.geometry.Rect(*origin.area)
    assert lifelab.classify(then.with_cells(then.alive.inside(area))).apgcode == apgcode
    assert lifelab.classify(before.with_cells(before.alive.inside(area.grown(2)))).apgcode != apgcode


def test_rare_finds_can_go_to_the_catalogue(tmp_path):
    result = run("search", "--soups", 9000, "--seed", "lifelab", "--catalogue", "--csv", tmp_path / "finds.csv")
    (entry,) = records(run("catalogue", "list", "tag:soup", "--json"))
    origin = records(run("catalogue", "show", entry["id"], "--json"))[0]["origin"]
    assert entry["name"] == "Cis-mirrored worm"
    assert origin["detail"] == "lifelab8824 (C1)"
    assert "Cis-mirrored worm" in result.stdout
    assert (tmp_path / "finds.csv").read_text("utf-8-sig").splitlines()[1].startswith("xs22_69b88cz69d113,Cis-mirrored")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--rule", "B3/S23:T9,9"], "unbounded plane"), (["--rule", "B9"], "invalid rule"), (["--seed", "a\nb"], "seed")],
)
def test_a_bad_search_is_refused_in_one_line(arguments, cause):
    result = run("search", "--soups", 5, *arguments)
    assert result.exit_code == 1
    assert result.stderr.count("\n") == 1
    assert cause in result.stderr


def test_a_clock_that_does_not_tick_stops_nothing(monkeypatch):
    for module in ("runner", "soups.census"):
        monkeypatch.setattr(f"lifelab.searches.{module}.perf_counter", lambda: 5.0)
    assert list(search_of(Soups("clock"), 20).run(Progress()))[-1].census.soups == 20


def test_every_symmetry_is_that_of_its_name():
    for name, group in SYMMETRIES.items():
        cells = cells_of(Soups("k_test", name).pattern(0))
        images = [{way.of_cell(2 * x - group.x, 2 * y - group.y) for x, y in cells} for way in ORIENTATIONS]
        assert images.count(images[0]) == int(name[1]), name
    assert len(SYMMETRIES) == 16


def test_a_replicator_ends_a_soup_early_and_a_ship_does_not():
    highlife = parse_rule("B36/S23")
    outcomes = run_soups(Soups("lifelab", "C1", highlife), range(1500), Progress())
    assert outcomes.census()["zz_REPLICATOR"] == len(outcomes.unsettled) == 4
    assert outcomes.ends[outcomes.unsettled].max() < 6000
    replicator = lifelab.parse("2b3o$bo2bo$o3bo$o2bo$3o!").shift(500, 0)
    assert has_replicator(replicator.cells, highlife)
    assert not has_replicator(lifelab.load("lwss").shift(500, 0).cells, highlife)


def test_gliders_are_taken_off_only_where_nothing_can_catch_them():
    counts = [(glider_headings(parse_rule(rule)) >= 0).sum() for rule in ("B3/S23", "B36/S23", "B3/S0234", "B2/S")]
    assert counts == [16, 16, 0, 0]

"""The ship search: under rules that lack symmetries, on bounded grids, in shards and from its checkpoint."""

import base64
import json
import pickle
import shutil
from collections import defaultdict
from contextlib import closing
from functools import cache
from operator import itemgetter
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

import lifelab
from lifelab.core import LIFE, Progress, Rect, parse_rule
from lifelab.searches.ships.courses import courses
from lifelab.searches.ships.options import Speed, parse_speed
from lifelab.searches.ships.phases import layout_for
from lifelab.searches.ships.shards import _ShardSearch
from lifelab.searches.ships.tables import SharedTables, ShipProblem, kernel_rule
from lifelab.searches.ships.task import Ships
from tests.searches.brute_force import World, are_equal

EASTBOUND = "MAPARIAHBIAMMAAIAAAAAAAgABACgAAAIAAAIAAgIAAgAAAACCACAAIAAAAAIAAAAAAAIAgAIAAAACAAAAAAAAAAA"
THREE_QUARTERS = "MAPFkCWFCAAAhAAAAAAAAAAAAAAAAAAgAAAAAAAAAAAAAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
WEIGHTS = (1 << np.arange(8, -1, -1)).reshape(3, 3)
DIRECTIONS = [(0, -1), (1, 0), (0, 1), (-1, 0)]
# A search of some dozens of shards, and a checkpoint from the middle of a round, with interrupted nodes.
SEARCH = Ships("c/4", 7, "odd", workers=1)
SAMPLE = Path(__file__).parent.parent / "data/ship-search-1.json"


@pytest.fixture
def set_limit(monkeypatch):
    return lambda name, value: monkeypatch.setattr(f"lifelab.searches.ships.{name}", value)


@pytest.fixture
def tiny_shards(set_limit):
    """Nodes are interrupted at all sorts of rows, rounds leave nodes waiting, and every round is pruned."""
    set_limit("shards._LOOKUPS_PER_CALL", 97)
    set_limit("shards._MAX_ROWS", 25)
    set_limit("frontier._GROWTH_NODES_PER_ROUND", 9)
    set_limit("shards._MAX_NEW_NODES", 12)
    set_limit("frontier._LAST_ROOTS_PER_SHARD", 4)
    set_limit("frontier._MAX_ROOTS_PER_ROUND", 24)
    set_limit("frontier._MAX_SHARDS_PER_ROUND", 3)
    set_limit("frontier._UNPRUNED_NODES", 0)


def map_rule(table):
    return "MAP" + base64.b64encode(np.packbits(table)).decode().rstrip("=")


def mirrored(half, symmetry):
    left = {
        "none": half[..., :0],
        "odd": half[..., :0:-1],
        "even": half[..., ::-1],
        "gutter": np.pad(half[..., ::-1], ((0, 0), (0, 0), (0, 1))),
    }
    return np.concatenate([left[symmetry], half], axis=2)


def random_phases(chance, cells, period, width, symmetry):
    """Random cells for each generation of a period, and then the first again, further north."""
    half = chance.random((period, 2, width)) < 0.6
    shapes = np.pad(mirrored(half, symmetry), ((0, 0), (cells + 2, 2), (2, 2)))
    return [np.roll(shapes[time % period], -(cells * time // period), 0) for time in range(period + 1)]


def lopsided_rule(seed, *ship):
    """A random rule. Few have a small ship, so it is changed to fit random phases, if some soon fit any rule."""
    chance = np.random.default_rng(seed)
    table = (chance.random(512) < 0.1) & (np.bitwise_count(np.arange(512)) > 1)
    for _ in range(300):
        phases = np.rot90(random_phases(chance, *ship), seed, (1, 2))
        before = ndimage.correlate(phases[:-1].astype(int), WEIGHTS[None], mode="constant")
        changed = table.copy()
        changed[before] = phases[1:]
        if phases.any() and not changed[0] and (changed[before] == phases[1:]).all():
            return map_rule(changed)
    return map_rule(table)


def has_small_ship(rule, cells, period, width, symmetry):
    """Whether a ship starts three rows long and keeps to that width and symmetry, in any direction."""
    halves = np.arange(1, 1 << 3 * width)[:, None] >> np.arange(3 * width) & 1
    starts = mirrored(halves.reshape(-1, 3, width).astype(bool), symmetry)
    lane = np.pad(starts.any(axis=(0, 1)), 1)
    first = np.pad(starts, ((0, 0), (period, period), (1, 1)))
    for turns in range(4):
        world = World(lifelab.Pattern(rule=rule), Rect(0, 0, *np.rot90(first[0], turns).shape[::-1]))
        board, fits = first, np.ones(len(first), bool)
        for generation in range(1, period + 1):
            board = np.rot90(world.stepped(np.rot90(board, turns, (1, 2))), -turns, (1, 2))
            fits &= are_equal(board & lane, board)
            if symmetry != "none":
                fits &= are_equal(board, board[..., ::-1])
            if cells * generation % period == 0:
                is_back = are_equal(board, np.roll(first, -cells * generation // period, 1))
                fits &= is_back == (generation == period)
        if fits.any():
            return True
    return False


@pytest.mark.parametrize(("width", "symmetry"), [(3, "none"), (2, "odd"), (2, "even"), (3, "gutter")])
def test_no_ship_of_a_lopsided_rule_is_missed(width, symmetry):
    directions = set()
    for seed in range(12):
        cells, period = [(1, 2), (1, 3), (2, 4)][seed // 4]
        rule = lopsided_rule(seed, cells, period, width, symmetry)
        for narrower in width, width - 1:
            ship = lifelab.ships(f"{cells}c/{period}", narrower, symmetry, rule=rule).pattern
            if has_small_ship(rule, cells, period, narrower, symmetry):
                assert ship
                [direction] = [
                    (x, y) for x, y in DIRECTIONS if ship.advance(period) == ship.shift(cells * x, cells * y)
                ]
                directions.add(direction)
    assert directions == set(DIRECTIONS)


def test_a_ship_that_flies_only_east():
    ship = lifelab.ships("2c/4", 5, rule=EASTBOUND).pattern
    assert ship.advance(4) == ship.shift(2, 0)


def test_a_ship_faster_than_two_thirds_of_c():
    ship = lifelab.ships("3c/4", 4, rule=THREE_QUARTERS).pattern
    assert ship.advance(4) == ship.shift(0, -3)


def test_a_mirrored_ship_under_a_rule_with_no_mirror():
    table = np.frombuffer(LIFE.step_table(0), np.uint8).copy()
    table[0b110_101_101] = 1
    rule = map_rule(table)
    assert len(parse_rule(rule).orientations) == 1
    ship = lifelab.ships("c/3", 6, "even", rule=rule).pattern
    assert lifelab.classify(ship).speed == "c/3 orthogonal"


@pytest.mark.parametrize(("rule", "count"), [("B3/S23", 1), ("B2/S34H", 1), ("B3/S23:T30,20", 2), (EASTBOUND, 3)])
def test_directions_that_are_alike_are_searched_once(rule, count):
    assert len(courses(parse_rule(rule), 5, "none")) == count


@pytest.mark.parametrize(("width", "status"), [(4, "none"), (5, "found")])
def test_no_node_is_dropped_when_all_hashes_collide(set_limit, width, status):
    set_limit("tree._MAX_CHAINS", 1)
    assert lifelab.ships("2c/4", width).status == status


def test_a_ship_must_fit_its_grid():
    ship = lifelab.ships("2c/4", 5, rule="B3/S23:P0,5").pattern
    assert str(ship.rule) == "B3/S23:P0,5"
    assert ship.advance(40) in (ship.shift(20, 0), ship.shift(-20, 0))
    cramped = lifelab.ships("2c/4", 5, rule="B3/S23:T6,6")
    assert cramped.status == "none"
    assert "a torus of 6 × 6; the widths searched were 4 going north" in cramped.summary


def test_a_ship_that_is_too_long_for_its_grid_proves_nothing():
    answer = lifelab.ships("c/3", 6, "even", rule="B3/S23:P12,6")
    assert answer.status == "unknown"
    assert "too long for" in answer.summary
    assert lifelab.classify(answer.partial).speed == "c/3 orthogonal"


def partial_ships(search):
    """The rows of every node that a search without a ship makes, and of its parent, in all phases."""
    made = set()
    growth = _ShardSearch.growth

    def note_nodes(self):
        nodes = self._nodes
        for node in range(self._first_new, self._queue.end):
            made.add(nodes.rows[[nodes.parents[node], node]].tobytes())
        return growth(self)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_ShardSearch, "growth", note_nodes)
        assert search.run_to_end().status == "none"
    return made


@pytest.mark.parametrize(
    "search", [Ships("c/4", 6, "odd"), Ships("2c/6", 5, "even"), Ships("c/2", 6, rule="B3/S1245678")]
)
def test_the_size_of_shards_loses_no_partial_ship(search, request):
    usual = partial_ships(search)
    request.getfixturevalue("tiny_shards")
    assert len(usual) > 20
    assert partial_ships(search) == usual


def lasting_partial_ships(rule, speed, width, symmetry):
    """Those that can be made three rows longer, which is as far as the lookahead sees. They are found without one."""
    rows = np.indices((1 << width,) * 3).reshape(3, -1).T
    cells = np.pad(mirrored(rows[..., None] >> np.arange(width) & 1, symmetry), ((0, 0), (0, 0), (1, 1)))
    table = np.frombuffer(parse_rule(rule).step_table(0), np.uint8)
    results = table[ndimage.correlate(cells, WEIGHTS[None], mode="constant")[:, 1]]
    halves = results[:, -1 - width : -1]
    keeps_shape = (np.pad(mirrored(halves[:, None], symmetry)[:, 0], ((0, 0), (1, 1))) == results).all(axis=1)
    third_rows = defaultdict(list)
    for (above, middle, below), half in zip(rows[keeps_shape].tolist(), halves[keeps_shape], strict=True):
        third_rows[above, middle, int(half @ (1 << np.arange(width)))].append(below)
    period = speed.period
    later = layout_for(speed).later.tolist()

    @cache
    def children(last_rows):
        grown = [last_rows]
        for phase in range(period):
            key = itemgetter(phase, period + phase, later[period + phase])
            grown = [(*each, row) for each in grown for row in third_rows[key(each)]]
        return {each[period:] for each in grown}

    def lasts(node, levels):
        return not levels or any(lasts(child, levels - 1) for child in children(node) if any(child))

    found = set()
    level = {node for node in children((0,) * 2 * period) if node[period]}
    while level := {node for node in level - found if lasts(node, 3)}:
        found |= level
        level = set().union(*map(children, level))
    return {np.array(node, np.uint16).tobytes() for node in found}


@pytest.mark.parametrize(
    ("rule", "speed", "width", "symmetry"),
    [
        ("B3/S23", "c/4", 5, "even"),
        ("B3/S23", "c/5", 5, "odd"),
        ("B3/S23", "2c/5", 6, "odd"),
        ("B3/S23", "2c/6", 5, "even"),
        ("B3/S23", "c/3", 6, "gutter"),
        ("B3/S1245678", "c/2", 6, "none"),
    ],
)
def test_the_lookahead_drops_no_partial_ship_that_lasts(rule, speed, width, symmetry, set_limit):
    set_limit("frontier.shifted_repeats", lambda nodes, *_: np.zeros(len(nodes.parents), bool))
    lasting = lasting_partial_ships(rule, parse_speed(speed), width, symmetry)
    assert lasting
    assert lasting <= partial_ships(Ships(speed, width, symmetry, rule=rule))


def test_pauses_and_a_small_cache_change_nothing(set_limit):
    usual = lifelab.ships("c/4", 7, "odd", workers=1)
    set_limit("shards._LOOKUPS_PER_CALL", 30_000)
    set_limit("tables._MAX_CACHE_WORD_BITS", 8)
    assert lifelab.ships("c/4", 7, "odd", workers=3).rle == usual.rle


@pytest.mark.parametrize("symmetry", ["none", "odd", "even", "gutter"])
@pytest.mark.parametrize("width", [1, 6, 8, 9, 12])
def test_the_tables_give_just_the_rows_that_the_rule_does(width, symmetry):
    chance = np.random.default_rng(width)
    table = np.frombuffer(LIFE.step_table(0), np.uint8)
    rule = kernel_rule(table.reshape((2,) * 9), is_mirrored=symmetry != "none")
    tables = SharedTables(ShipProblem(rule, Speed(1, 3), width, symmetry)).tables
    third_rows = np.arange(1 << width)
    for above, middle, below in chance.integers(1 << width, size=(5, 3)) & chance.integers(1 << width, size=(5, 3)):
        rows = np.stack(np.broadcast_arrays(above, middle, third_rows), axis=1)
        cells = np.pad(mirrored(rows[..., None] >> np.arange(width) & 1, symmetry), ((0, 0), (0, 0), (1, 1)))
        results = table[ndimage.correlate(cells, WEIGHTS[None], mode="constant")[:, 1]]
        wanted = results[below, -1 - width : -1]
        whole = np.pad(mirrored(wanted[None, None], symmetry)[0, 0], 1)
        key = (
            tables.row_keys[above] | tables.row_keys[middle] << 2 | tables.result_keys[wanted @ (1 << np.arange(width))]
        )
        entries = [(group % 4 << 10) + (key >> 6 * group & 1023) for group in range(7)]
        vector = np.bitwise_and.reduce(tables.low_groups.reshape(-1, 4)[entries[:4]])
        words = np.bitwise_and.reduce(tables.high_groups[entries[4:]])
        in_vector, in_words = (np.unpackbits(each.view(np.uint8), bitorder="little") for each in (vector, words[None]))
        assert (in_vector[third_rows % 256] & in_words[third_rows // 64] == (results == whole).all(axis=1)).all()


def test_a_ship_is_found_among_rows_of_several_vectors():
    ship = lifelab.ships("c/3", 9, "odd").pattern
    assert lifelab.classify(ship).speed == "c/3 orthogonal"


def test_partial_ships_that_repeat_out_of_step_are_dropped(set_limit):
    """The ships of this search have few ways to go on, and reach each of them in all six phases."""
    search = Ships("c/6", 6, "even")
    with_shifts = len(partial_ships(search))
    set_limit("frontier.shifted_repeats", lambda nodes, *_: np.zeros(len(nodes.parents), bool))
    assert len(partial_ships(search)) > 2 * with_shifts


@pytest.mark.parametrize("limit", ["_MAX_OPEN_NODES", "_MAX_SHIP_ROWS"])
def test_a_search_that_leaves_something_out_proves_nothing(set_limit, limit):
    set_limit(f"frontier.{limit}", 3)
    answer = lifelab.ships("c/4", 6, "odd")
    assert answer.status == "unknown"
    assert "outgrew its memory" in answer.summary


def test_the_work_goes_to_a_cluster_without_its_tables():
    packed = pickle.dumps(SEARCH.plan(Progress()).work)
    assert len(packed) < 2000
    assert pickle.loads(packed) is pickle.loads(packed)


def answers_at_a_second_a_shard(search, monkeypatch):
    answers = []
    monkeypatch.setattr("lifelab.searches.runner.perf_counter", lambda: len(answers))
    for answer in search.run(Progress()):
        answers.append(answer)
    return answers


def test_looking_further_goes_on_from_the_checkpoint(monkeypatch):
    whole = answers_at_a_second_a_shard(SEARCH.with_time_limit(1000), monkeypatch)
    first = answers_at_a_second_a_shard(SEARCH.with_time_limit(4), monkeypatch)
    assert first[-1].summary == "Nothing found in 4 seconds"
    assert first[-1].status == "unknown"
    assert first[-1].is_cut_short
    assert first[-1].partial

    further = answers_at_a_second_a_shard(SEARCH.with_time_limit(1000), monkeypatch)
    assert further[0].partial == first[-1].partial
    # Besides one for each shard, a run gives an answer at its start and at its end.
    assert len(further) == len(whole) - (len(first) - 2)
    assert further[-1].status == "found"
    assert further[-1].rle == whole[-1].rle


def first_answer(search):
    with closing(search.run(Progress())) as answers:
        return next(answers)


def install_sample():
    path = SEARCH.plan(Progress()).checkpoint.path
    path.parent.mkdir(parents=True, exist_ok=True)
    return shutil.copy(SAMPLE, path)


def test_a_checkpoint_of_version_1_resumes():
    whole = SEARCH.run_to_end()
    path = install_sample()
    assert path.name == "ships-52bf566143050608.json"
    assert first_answer(SEARCH).summary == "The longest partial ship so far has 2 rows"
    assert SEARCH.run_to_end().rle == whole.rle
    assert not path.exists()


def test_a_checkpoint_with_a_changed_tree_is_passed_over():
    path = install_sample()
    stored = json.loads(path.read_text())
    stored["frontiers"][0]["open_nodes"] = base64.b64encode(b"\xff" * 4).decode()
    path.write_text(json.dumps(stored))
    assert first_answer(SEARCH).partial is None
    assert SEARCH.run_to_end().status == "found"


@pytest.mark.parametrize("rule", ["B38/S23", "B3/S23:T40,40"])
def test_another_rule_or_grid_has_another_checkpoint(rule):
    install_sample()
    assert first_answer(Ships("c/4", 7, "odd", rule=rule)).partial is None


def test_a_checkpoint_that_cannot_be_written_is_a_warning(home, monkeypatch):
    home.mkdir()
    (home / "searches").touch()
    answer = answers_at_a_second_a_shard(SEARCH.with_time_limit(2), monkeypatch)[-1]
    assert "is not being kept" in answer.warning

"""`pattern:` finds just the entries in which Find has a match, and gives them as they come."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import lifelab
from lifelab.catalogue import browsing, stored_cells
from lifelab.catalogue.browsing import ListRequest
from lifelab.catalogue.containing import CellSource, PatternFilter, passing
from lifelab.catalogue.entry import Entry, text_in_record
from lifelab.catalogue.ordering import Ordering
from lifelab.catalogue.sql.database import catalogue_path
from lifelab.core import Cancelled, PatternError, Progress, parse_rule
from lifelab.formats.reader import read_stored
from lifelab.formats.writer import pattern_text
from tests.support import marked_soup, records, run, soup, soup_of_states

EATER = lifelab.parse("2o$obo$2bo$2b2o!")
BLOCK = lifelab.parse("2o$2o!")
FAR = 20_000_000
NEEDLES = {
    "still life": EATER,
    "common": BLOCK,
    "one cell": lifelab.parse("x = 1, y = 1\no!"),
    "oscillator": lifelab.parse("3o!"),
    "ship": lifelab.parse("bo$2bo$3o!"),
    "several tiles": lifelab.load("pulsar"),
    "wider than a torus": BLOCK | BLOCK.shift(9, 0),
    "wider than a sheet": BLOCK | BLOCK.shift(FAR, 5),
    "marked": lifelab.parse("x = 4, y = 2, rule = LifeHistory\n2C.D$C!"),
    "component": lifelab.load("snark"),
    "many states": lifelab.parse("x = 2, y = 1, rule = /2/3\nAB!"),
    "state with a prefix": lifelab.parse("x = 1, y = 1, rule = /2/40\npC!"),
}


@cache
def boards():
    snark = lifelab.load("snark").rotate(90)
    across_seams = EATER.with_rule("B3/S23:T12,10").shift(5, 3)
    return [
        *(soup(12, seed=seed).advance(20 * seed) for seed in range(6)),
        *(soup(20, seed=1, density=0.1, rule=f"B3/S23{grid}") for grid in (":T20,20", ":T20,0", ":P20,20", ":K20*,20")),
        *(marked_soup(12, seed).with_cells(marked_soup(12, seed).board & soup(12).alive) for seed in range(2)),
        *(soup_of_states(parse_rule(rule), 1, 16, 0.15) for rule in ("/2/3", "/2/3:T16,16", "/2/40", "B3/S23Majority")),
        lifelab.parse("x = 3, y = 1, rule = /2/40\npC.A!"),
        lifelab.parse("x = 4, y = 2, rule = /2/3\nA2.B$3.A!"),
        lifelab.Pattern(),
        across_seams,
        BLOCK.with_rule("B3/S23:T9,9"),
        BLOCK.with_rule("B3/S23:T2,2"),
        EATER.with_rule("B36/S23").flip(),
        EATER.with_rule("B2/S34H").flip(),
        EATER.with_rule("R2,C0,M1,S3..5,B4..4,NM"),
        replace(EATER.shift(-7, 10**15), name="x = 3, y = 1", comments=("", "3o!")),
        BLOCK | BLOCK.shift(5, FAR),
        lifelab.load("pulsar").advance(1).shift(3, 5),
        lifelab.load("pulsar") | BLOCK.shift(13, 3),
        snark.advance(30),
        snark.advance(300),
    ]


def has_match(board, needle):
    can_have = (board.rule.is_life_like and needle.rule.is_life_like) or board.rule.states == needle.rule.states
    return can_have and len(board.find(needle)) > 0


def passed(needle, texts, load):
    source = CellSource(lambda numbers: (texts[number] for number in numbers), load)
    masks = passing([PatternFilter(needle, False, Progress())], source, list(range(len(texts))), Progress())
    return np.concatenate(list(masks)).tolist()


@pytest.mark.parametrize("name", NEEDLES)
def test_it_agrees_with_find_whether_it_has_the_texts_or_the_patterns(name):
    needle = NEEDLES[name]
    expected = [has_match(board, needle) for board in boards()]
    assert any(expected)
    assert passed(needle, list(map(pattern_text, boards())), boards().__getitem__) == expected
    assert passed(needle, [""] * len(expected), boards().__getitem__) == expected


def test_only_what_does_not_fit_on_a_sheet_is_made_a_pattern():
    loaded = []
    passed(BLOCK, list(map(pattern_text, boards())), lambda number: loaded.append(number) or boards()[number])
    assert [boards()[number].bounds.height for number in loaded] == [FAR + 2]


def test_apgcodes_are_searched_as_they_are_spelled():
    assert passed(EATER, ["xs4_33", "xs7_178c", "xp2_7"], None) == [False, True, False]


@pytest.mark.parametrize(
    "text",
    [
        "x = 2, y = 2, rule = B3/S23\n2o$2o!\nA remark",
        "x = 2, y = 2, rule = B3/S23\n0o2o$0b2o3!",
        "x = 2, y = 2, rule = B3/S23\n2o$2o3$" + "4000000o$" * 2 + "!",
    ],
    ids=["more text", "odd counts", "many cells"],
)
def test_an_odd_text_means_what_it_does_to_the_reader(text):
    texts = [pattern_text(EATER), text, pattern_text(BLOCK)]
    assert passed(BLOCK, texts, lambda number: read_stored(texts[number])) == [False, True, True]


@pytest.mark.parametrize("body", ["B3/S23\n" + "9" * 30 + "o!", "/2/3\nAX!"], ids=["count", "state"])
def test_a_faulty_text_is_left_to_the_reader(body):
    texts = [f"x = 1, y = 1, rule = {body}"]
    with pytest.raises(PatternError):
        passed(BLOCK, texts, lambda number: read_stored(texts[number]))


@pytest.mark.parametrize(
    "change", [{}, {"name": "a\0"}, {"population": "4"}, {"keys": None}, {"other": 1}, {"notes": "\ud800"}]
)
def test_the_text_of_a_record_is_given_only_if_the_record_is_sound(change):
    record = json.loads(json.dumps(Entry.of(BLOCK, lifelab.classify(BLOCK), "Block").as_record() | change))
    if change:
        with pytest.raises(PatternError, match="malformed"):
            Entry.from_record(record)
    assert text_in_record(json.dumps(record).encode()) == ("" if change else pattern_text(BLOCK))


@pytest.fixture
def one_at_a_time(monkeypatch):
    """A catalogue in which entries 2, 4 and 5 have a block, and whose batches hold one entry each."""
    monkeypatch.setattr(stored_cells, "_BATCH_CHARACTERS", 1)
    blinker = NEEDLES["oscillator"]
    for pattern in (EATER, BLOCK | blinker.shift(9, 0), blinker, BLOCK | EATER.shift(9, 0), BLOCK):
        lifelab.Catalogue().add(pattern)


def stages(ordering, progress=None):
    shown = []
    request = ListRequest(text="pattern:block", ordering=ordering)
    found = browsing.find_ordered(request, (), progress or Progress(), show=shown.append)
    return [(each.numbers.tolist(), each.group_starts.tolist()) for each in (*shown, found)]


@pytest.mark.usefixtures("one_at_a_time")
def test_matches_come_in_their_final_order_and_groups():
    *parts, whole = stages(Ordering("cells", group="period"))
    assert parts == [([5], [0]), ([5], [0]), ([5, 4], [0]), ([5, 4], [0])]
    assert whole == ([5, 4, 2], [0, 2])


@pytest.mark.usefixtures("one_at_a_time")
def test_the_smallest_are_picked_from_all_the_matches():
    assert stages(Ordering(best="period")) == [([5, 2], [])]


@pytest.mark.usefixtures("one_at_a_time")
def test_a_cancelled_search_stops_and_is_not_taken_for_the_answer():
    progress = Progress()
    with pytest.raises(Cancelled):
        browsing.find_ordered(ListRequest(text="pattern:block"), (), progress, show=lambda _: progress.cancel())
    assert stages(Ordering())[-1] == ([5, 4, 2], [])


@pytest.mark.usefixtures("one_at_a_time")
def test_another_order_does_not_read_the_cells_again_but_a_change_does(monkeypatch):
    stages(Ordering())
    with monkeypatch.context() as patch:
        patch.delattr(stored_cells.Batch, "fill")
        assert stages(Ordering(descending=True))[-1] == ([2, 4, 5], [])
    with closing(sqlite3.connect(catalogue_path())) as connection, connection:
        connection.execute("UPDATE records SET json = json_set(json, '$.text', ?) WHERE id = 1", [pattern_text(BLOCK)])
    assert stages(Ordering())[-1] == ([5, 4, 2, 1], [])


@pytest.mark.usefixtures("one_at_a_time")
def test_the_command_prints_each_match_and_each_heading_once():
    lines = run("catalogue", "list", "pattern:block", "--group", "period", "--sort", "cells").stdout.splitlines()
    assert [line[:8].strip() for line in lines] == ["Period 1", "5", "4", "Period 2", "2"]


@pytest.mark.usefixtures("one_at_a_time")
def test_the_command_has_printed_the_first_matches_before_it_reads_on(monkeypatch):
    fill = stored_cells.Batch.fill

    def fill_once(batch, texts):
        fill(batch, texts)
        monkeypatch.setattr(stored_cells.Batch, "fill", lambda *_: lifelab.parse("no pattern"))

    monkeypatch.setattr(stored_cells.Batch, "fill", fill_once)
    result = run("catalogue", "list", "pattern:block", "--json")
    assert [record.get("id") for record in records(result)] == [5, None]

from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lifelab
from lifelab.core import Rect, parse_rule
from lifelab.editor import edits
from lifelab.editor.history import document as documents
from lifelab.editor.history.document import Document
from lifelab.editor.history.events import Checkpoints
from lifelab.editor.history.population_history import MAX_SAMPLES, PopulationHistory, Sample
from lifelab.editor.history.recovery import recovery_of
from lifelab.editor.selection import FloatingSelection
from tests.support import soup

BLOCK = lifelab.load("block").shift(60, 0)


def go(document, generation):
    document.aim(generation)
    document.work()
    return document.pattern


def after(document, move):
    move()
    document.work()
    return document.pattern


def test_edits_made_mid_run_are_replayed():
    start = soup(12)
    document = Document(start)
    go(document, 40)
    document.edit("Place", edits.paste(BLOCK.alive))
    end = go(document, 90)
    assert go(document, 39) == start.advance(39)
    assert go(document, 90) == end == (start.advance(40) | BLOCK).advance(50)


def test_editing_the_past_starts_a_new_future_and_undo_brings_the_old_one_back():
    document = Document(soup(12))
    go(document, 40)
    document.edit("Place", edits.paste(BLOCK.alive))
    old_end = go(document, 90)
    go(document, 10)
    document.edit("Clear", partial(FloatingSelection(Rect(-99, -99, 200, 200)).cleared, True))
    assert document.log.reach == 10
    assert go(document, 90).population == 0
    assert after(document, document.undo).generation == 10
    assert document.log.reach == 90
    assert go(document, 90) == old_end


def test_reset_drops_later_edits_and_can_be_undone():
    document = Document(soup(12))
    document.edit("Place", edits.paste(BLOCK.alive))
    go(document, 30)
    document.edit("Rule", edits.change_rule(parse_rule("Seeds")))
    end = go(document, 33)
    assert after(document, document.reset) == document.start == soup(12) | BLOCK
    assert go(document, 33) == (soup(12) | BLOCK).advance(33)
    assert after(document, document.undo) == end


def test_a_reset_that_is_redone_can_be_undone_again():
    document = Document(soup(12))
    document.edit("Place", edits.paste(BLOCK.alive))
    end = go(document, 100)
    for move in (document.reset, document.undo, document.redo, document.undo):
        after(document, move)
    assert document.pattern == end


def test_edits_ahead_on_the_timeline_are_neither_saved_nor_forgotten():
    document = Document(soup(12))
    go(document, 50)
    document.edit("Place", edits.paste(BLOCK.alive))
    edited = document.pattern
    go(document, 10)
    document.mark_saved(document.shown_version)
    assert document.is_modified
    assert recovery_of(document, "", None)().current == edited


def test_only_edits_count_as_unsaved_work():
    document = Document(soup(12))
    go(document, 5)
    assert not document.is_modified
    document.edit("Place", edits.paste(BLOCK.alive))
    assert document.is_modified
    document.undo()
    assert not document.is_modified


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["go", "draw", "fill", "clear", "reset", "undo", "redo", "name"]), st.integers(0, 40)
        ),
        max_size=25,
    )
)
def test_undoing_everything_restores_the_start_and_redoing_the_end(moves):
    start = soup(8)
    document = Document(start)
    document._checkpoints = Checkpoints(max_nodes=0)
    for move, number in moves:
        {
            "go": lambda n: document.aim(n),
            "draw": lambda n: document.edit("Draw", edits.stroke({(n % 7, n // 7)}, "toggle")),
            "fill": lambda n: document.edit("Fill", edits.random_fill(Rect(n, 0, 5, 5), 0.5, seed=n)),
            "clear": lambda _: document.edit("Clear", edits.clear_all, restarts=True),
            "name": lambda n: document.edit("Name", edits.describe(documents.Description(str(n)))),
        }.get(move, lambda _, move=move: getattr(document, move)())(number)
        document.work()
    end, steps = document.pattern, 0
    while document.undo_label:
        after(document, document.undo)
        steps += 1
    assert document.pattern == start
    assert document.generation == 0
    assert document.description.name == ""
    for _ in range(steps):
        after(document, document.redo)
    assert document.pattern == end
    assert document.generation == end.generation
    assert document.description.name == end.name


def test_checkpoints_keep_to_their_memory_and_every_generation_stays_in_reach(monkeypatch):
    monkeypatch.setattr(documents, "_SECONDS_BETWEEN_CHECKPOINTS", 0)
    start = soup(100)
    document = Document(start)
    document._checkpoints = checkpoints = Checkpoints(max_nodes=3000)
    for generation in range(0, 600, 5):
        document._snapshot_time = 0
        go(document, generation)
        assert checkpoints.nodes <= 3000
    assert checkpoints.nodes > 0
    assert all(go(document, generation) == start.advance(generation) for generation in (590, 301, 2, 444))


def test_the_log_keeps_to_its_size():
    log = PopulationHistory([Sample(0, 0)])
    for generation in range(1, 20_000):
        log.record(Sample(generation, generation))
    assert MAX_SAMPLES / 2 <= len(log.samples) <= MAX_SAMPLES
    assert log.samples[0].generation == 0
    assert log.reach == 19_999


def test_a_refused_edit_leaves_no_trace():
    document = Document(soup(8, rule="B3/S23:P8,8"))
    with pytest.raises(lifelab.PatternError, match="off the board"):
        document.edit("Move", partial(FloatingSelection(Rect(-4, -4, 8, 8)).moved, 3, 0))
    assert document.pattern == soup(8, rule="B3/S23:P8,8")
    assert document.undo_label is None

"""What we write, we read: through every format, figures and recovery."""

import warnings
from dataclasses import replace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import lifelab
from lifelab.core import LIFE, Note, Pattern, PatternError, Photo, PhotoSettings
from lifelab.core.cells.notes import MAX_NOTE_LENGTH, MAX_NOTES
from lifelab.core.limits import MAX_STORED_DIGITS
from lifelab.editor.history.recovery import Recovery, read_recovery, write_recovery
from lifelab.formats.builder import MAX_COMMENTS
from lifelab.formats.reader import read_file
from lifelab.formats.writer import write_file
from tests.strategies import fewer_examples, patterns
from tests.support import soup

GLIDER = lifelab.parse("bo$2bo$3o!")


def assert_same_words(again, pattern):
    assert again.name == pattern.name
    assert again.author == pattern.author
    assert again.comments == pattern.comments


def assert_same(again, pattern):
    assert again.board == pattern.board
    assert again.rule == pattern.rule
    assert again.rule.states == pattern.rule.states
    assert again.generation == pattern.generation
    assert_same_words(again, pattern)


def read_back(path):
    (found,) = results = read_file(path)
    assert results.skipped == []
    assert set(found.warnings) <= {"the pattern has no live cells"}
    return found.pattern


def through(pattern, path):
    write_file(pattern, path)
    return read_back(path)


@given(patterns(), st.sampled_from([".rle", ".mc", ".rle.gz"]))
@example(GLIDER.with_text(0, 0, "Look! @RULE x"), ".rle")
@example(GLIDER.with_text(0, 0, "[a] @RULE x"), ".mc")
def test_rle_and_macrocell_hold_everything(tmp_path, pattern, extension):
    assert_same(through(pattern, tmp_path / f"a{extension}"), pattern)


@fewer_examples
@given(patterns(), st.sampled_from([".png", ".svg"]))
def test_a_figure_holds_everything(tmp_path, pattern, extension):
    with warnings.catch_warnings(action="ignore"):
        pattern.save(path := tmp_path / f"a{extension}", cell_size=1, notes=False)
    assert_same(read_back(path), pattern)


@given(patterns(), st.sampled_from([".cells", ".py"]))
@example(replace(GLIDER, comments=("Rule = B36/S23",)), ".cells")
@example(replace(GLIDER, comments=("Rule = B36/S23",)), ".py")
def test_plain_formats_hold_the_live_cells_and_the_words(tmp_path, pattern, extension):
    again = through(pattern, tmp_path / f"a{extension}")
    assert again.alive.moved_to(0, 0) == pattern.alive.moved_to(0, 0)
    assert again.rule == LIFE
    assert again.notes == ()
    assert_same_words(again, pattern)


@fewer_examples
@given(patterns())
def test_life_106_holds_the_live_cells_in_place(tmp_path, pattern):
    assert through(pattern, tmp_path / "a.lif").alive == pattern.alive


@fewer_examples
@given(patterns())
def test_a_picture_holds_its_words(tmp_path, words):
    pixels = soup(6).to_array()[None].repeat(3, axis=0) * 255
    picture = Pattern.on_photo(Photo(pixels, PhotoSettings()))
    picture = replace(picture, name=words.name, author=words.author, comments=words.comments)
    assert_same(through(picture, tmp_path / "a.lifepic"), picture)


@fewer_examples
@given(patterns(), patterns())
def test_recovery_holds_everything(tmp_path, current, start):
    current = replace(current, generation=start.generation + 1)
    write_recovery(Recovery(current, start, current.name, tmp_path / "é.rle"), file := tmp_path / "copy.json")
    again = read_recovery(file)
    assert_same(again.current, current)
    assert_same(again.start, start)
    assert again.title == current.name
    assert again.path == tmp_path / "é.rle"


FULL_OF_NOTES = GLIDER.with_notes(Note.label((x, 0), "#") for x in range(MAX_NOTES))
AT_THE_LIMITS = {
    "notes and comments": replace(FULL_OF_NOTES, comments=("c",) * MAX_COMMENTS),
    "a long note": GLIDER.with_text(0, 0, ('#" \\n' * MAX_NOTE_LENGTH)[:MAX_NOTE_LENGTH]),
    "generation": replace(GLIDER, generation=10**MAX_STORED_DIGITS - 1),
    "place": GLIDER.with_box(0, 0, 3, 3).shift(10**1200, -(10**1200)),
}


@pytest.mark.parametrize("extension", [".rle", ".mc"])
@pytest.mark.parametrize("limit", AT_THE_LIMITS)
def test_at_the_limits(tmp_path, limit, extension):
    assert_same(through(AT_THE_LIMITS[limit], tmp_path / f"a{extension}"), AT_THE_LIMITS[limit])


@pytest.mark.parametrize("extension", [".rle", ".mc", ".cells"])
def test_what_could_not_be_read_is_not_written(tmp_path, extension):
    with pytest.raises(PatternError, match="too many comments"):
        replace(GLIDER, comments=("c\n" * MAX_COMMENTS,)).save(tmp_path / f"a{extension}")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("operation", ["__or__", "__xor__"])
def test_no_operation_passes_the_limit_of_notes(operation):
    with pytest.raises(PatternError, match="too many notes"):
        getattr(FULL_OF_NOTES, operation)(GLIDER.with_text(0, 1, "one more"))


def test_a_file_with_more_notes_than_the_editor_adds_opens_whole_and_can_be_saved(tmp_path):
    lines = "".join(f'#C [[ LABEL {x} 0 16 "a" ]]\n' for x in range(MAX_NOTES + 5))
    pattern = lifelab.parse(f"{lines}x = 3, y = 1\n3o!").advance(1).shift(1, 1)
    assert len(pattern.notes) == MAX_NOTES + 5
    assert_same(through(pattern, tmp_path / "a.rle"), pattern)


def test_a_note_that_a_script_has_changed_is_made_fit_for_a_file():
    (note,) = GLIDER.with_text(0, 0, "a").notes
    assert GLIDER.with_notes([note._replace(text="b \t c")]).notes[0].text == "b c"
    with pytest.raises(PatternError, match="from 1 to 500"):
        GLIDER.with_notes([note._replace(text="b" * 501)])

"""Marks and notes on their way through files, and under the operations of a pattern."""

import re
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lifelab
from lifelab.core import Note, Rect
from lifelab.formats.writer import write_text
from tests.strategies import fewer_examples
from tests.support import (
    MARKED_CONDUIT,
    cells_of,
    golly,
    marked_soup,
    needs_golly,
    places,
    records,
    reread,
    run,
    states_of,
)

CONDUIT = lifelab.parse(MARKED_CONDUIT)
SCRIPTED = """#C [[ COLOR LABEL Green LABELSIZE 20 ]]
#C [[ LABEL 4 1 8 FIXED "in ## \\n two ]] PASTE lines" COLOR ARROW Red ARROW 0.25 0 9 1 4 "a message" ]]
#C LABEL 1 1 8 "outside a script" [[ POLYLINE 0 0 3 0 5 5 8 ]]
#CXRLE Pos=10,20
x = 6, y = 3
$3b3o!"""
words = st.sampled_from(['"', " ", "\\", "n", "#", "]]", "[[", "\n", "[/code]", "```", "é", "LABEL 1 2 3", "&lt;", "!"])


@fewer_examples
@given(st.integers(0, 99), places, st.sampled_from(["B3/S23", "B36/S23", "B2-a/S12", "B2/S34H", "B3/S23:K12*,12"]))
def test_marks_come_back_from_rle_and_macrocell(seed, place, rule):
    pattern = marked_soup(12, seed, rule).shift(*((0, 0) if ":" in rule else place)).with_box(1, 2, 3, 4)
    for extension in (".rle", ".mc"):
        again = reread(pattern, extension)
        assert again.board == pattern.board
        assert str(again.rule) == rule


def test_all_states_of_lifesuper_survive_and_a_line_never_ends_inside_one():
    text = "x = 0, y = 0, rule = LifeSuper\nABCDEFGHIJKLMNOPQRSTUVWX" + "pA.2pA." * 40 + "!"
    pattern = lifelab.parse(text)
    assert pattern.marks == dict.fromkeys(range(1, 25), 1) | {25: 120}
    assert pattern.population == 132
    assert reread(pattern, ".rle").board == reread(pattern, ".mc").board == pattern.board
    assert all(len(line) <= 70 and line[-1] != "p" for line in write_text(pattern).splitlines())


def test_a_large_marked_board_is_written_in_bands():
    pattern = marked_soup(1400, 1)
    assert reread(pattern, ".rle").board == pattern.board


def test_info_keeps_its_released_keys_and_counts_the_marks():
    [info] = records(run("info", "-", "--json", stdin=MARKED_CONDUIT))
    assert info["rule"] == "B3/S23"
    assert info["population"] == 23
    assert info["bounds"] == [1, 0, 22, 16]
    assert info["marks"] == {"1": 16, "2": 13, "3": 7, "4": 6}


def test_run_turns_marks_on_and_off_and_clears_the_envelope():
    def marks(*options, source="blinker"):
        return records(run("run", source, "--json", *options, stdin=MARKED_CONDUIT))[0].get("marks")

    assert marks("-g", 1, "--marks") == marks("-g", 1, "--rule", "LifeHistory") == {"1": 3, "2": 2}
    assert marks("-g", 0, "--no-marks", source="-") is None
    assert marks("-g", 0, "--clear-envelope", source="-") == {"1": 16, "3": 7, "4": 6}


@pytest.mark.parametrize("extension", [".cells", ".lif", ".py"])
def test_a_format_without_marks_or_notes_says_so(tmp_path, extension):
    with pytest.warns(lifelab.PatternWarning) as caught:
        CONDUIT.with_text(0, 0, "in").save(tmp_path / f"a{extension}")
    assert [str(each.message)[-5:] for each in caught] == ["marks", "notes"]
    assert lifelab.load(tmp_path / f"a{extension}").population == 23


def test_an_envelope_too_large_for_rle_is_left_out_with_a_warning(tmp_path):
    far = lifelab.load("glider").with_marks().advance(10**12)
    with pytest.warns(lifelab.PatternWarning, match="envelope is too large"):
        far.save(tmp_path / "far.rle")
    assert lifelab.load(tmp_path / "far.rle") == far
    assert reread(far, ".mc").board == far.board


def test_an_oscillator_equals_itself_a_period_on_although_its_envelope_has_grown():
    pulsar = lifelab.load("pulsar").with_marks()
    assert pulsar.advance(3) == pulsar == lifelab.load("pulsar").with_text(0, 0, "a")
    assert len({pulsar.advance(3), pulsar}) == 1


@fewer_examples
@given(st.integers(0, 99), st.integers(100, 199))
def test_set_operations_treat_the_live_cells_as_ever(first, second):
    a, b = marked_soup(8, first), marked_soup(8, second).shift(2, 1)
    for operation in ("__or__", "__and__", "__sub__", "__xor__"):
        expected = getattr(cells_of(a), operation)(cells_of(b))
        for left, right in ((a, b), (a.plain, b), (a, b.plain)):
            assert cells_of(getattr(left, operation)(right)) == expected


def test_pasting_keeps_the_marks_of_both():
    under, over = (lifelab.parse(f"x = 0, y = 0, rule = LifeHistory\n{row}!") for row in ("ADCDAB.F", "DAABB.EA"))
    assert [state for _, state in sorted(states_of(under | over).items())] == [3, 3, 3, 4, 1, 2, 5, 1]


def test_labels_and_arrows_are_read_from_lifeviewers_script():
    pattern = lifelab.parse(SCRIPTED)
    assert pattern.notes == (Note("arrow", (0, 0), (9, 1)), Note.label((4, 1), "in #\ntwo ]] PASTE lines"))
    assert len(pattern.comments) == 3


def test_a_script_keeps_its_order_and_its_other_commands():
    pattern = lifelab.parse(SCRIPTED).shift(-3, -1)
    text = write_text(pattern)
    assert (
        '[[ LABEL 1 0 8 FIXED "in ## \\n two ]] PASTE lines" COLOR ARROW Red ARROW -2.75 -1 6 0 4 "a message" ]]'
        in text
    )
    assert lifelab.parse(text).notes == pattern.notes
    assert text.count("LABEL ") == 3
    assert '[[  COLOR ARROW Red "a message" ]]' in write_text(pattern.with_notes([]))


def test_notes_count_from_the_origin_as_in_lifeviewer():
    box = "POLYLINE -5.5 -4.5 4.5 -4.5 4.5 3.5 -5.5 3.5 -5.5 -4.5 16"
    pattern = lifelab.parse(f"#CXRLE Pos=-5,-4\n#C [[ {box} ]]\nx = 10, y = 8\n2o6b2o$2o6b2o5$2o6b2o$2o6b2o!")
    assert pattern.notes == (Note.box(pattern.bounds),)
    assert write_text(pattern).startswith(f"#CXRLE Pos=-5,-4 Notes=absolute\n#C [[ {box} ]]\n")


def unmarked(corner, label):
    return f'#CXRLE Pos={corner},{corner}\n#C [[ LABEL {label} "a" ]]\nx = 3, y = 1, rule = B3/S23\n3o!'


@pytest.mark.parametrize("label", ["1 2 16", "501 502 16"])
def test_a_file_without_the_marker_has_its_notes_where_they_lie_beside_the_cells(label):
    with warnings.catch_warnings(action="error"):
        assert lifelab.parse(unmarked(500, label)).notes[0].start == (501, 502)


def test_a_file_that_can_be_read_both_ways_is_read_as_it_was_saved_and_says_so():
    with pytest.warns(lifelab.PatternWarning, match="where its notes count from"):
        assert lifelab.parse(unmarked(3, "1 2 16")).notes[0].start == (4, 5)


def test_lifeviewer_finds_no_variable_in_a_label():
    text = write_text(CONDUIT.with_text(0, 0, "#G ##P #"))
    assert re.findall("#(.)", text[text.index("LABEL") :]) == ["\u2060"] * 4


def test_a_note_has_the_zoom_at_which_lifeviewer_shows_the_whole_grid():
    on_torus = lifelab.load("glider").with_rule("B3/S23:T1000,1000").with_text(0, 0, "a")
    assert '[[ LABEL 0 0 0.5 "a" ]]' in write_text(on_torus)


@pytest.mark.parametrize("command", ["PASTE 3o! 5 5", "paste 3o! 5 5", "Randomize2", "killgliders"])
def test_a_command_that_changes_cells_is_warned_of(command):
    with pytest.warns(lifelab.PatternWarning, match="adds or removes cells"):
        lifelab.parse(f"#C [[ {command} ]]\nx = 3, y = 1\n3o!")


def test_the_same_word_outside_a_script_is_only_a_word():
    with warnings.catch_warnings(action="error"):
        lifelab.parse("#C [[ ZOOM 4 ]] Just paste it in.\nx = 3, y = 1\n3o!")


@given(st.lists(words, max_size=8), st.text(max_size=20), st.sampled_from([".rle", ".mc"]))
def test_any_text_comes_back_as_it_was(pieces, text, extension):
    pattern = (
        CONDUIT.with_text(3, -4, "a" + "".join(pieces)).with_text(0, 0, text + "z").with_arrow(1, 1, 1, 9).shift(21, -7)
    )
    again = reread(pattern, extension)
    assert reread(again.shift(3, 3), ".rle").shift(-3, -3).notes == again.notes == pattern.notes


def test_notes_turn_move_and_are_cropped_with_their_cells():
    pattern = lifelab.Pattern([(0, 0)]).with_box(0, 0, 3, 2).with_arrow(0, 0, 9, 0)
    assert pattern.rotate(90).shift(1, 0).notes == (Note("arrow", (1, 0), (1, 9)), Note("box", (0, 0), (1, 2)))
    assert [note.kind for note in pattern.inside(Rect(0, 0, 5, 5)).notes] == ["box"]
    assert len(pattern.with_rule("B3/S23:T30,30").shift(29, 0).notes) == 2


@needs_golly
@pytest.mark.parametrize("extension", [".rle", ".mc"])
def test_golly_opens_a_file_with_notes(tmp_path, extension):
    CONDUIT.with_text(0, 0, 'x = 3, y = 3 "é" ' + "long " * 90).with_box(0, 0, 2, 2).save(
        source := tmp_path / f"a{extension}"
    )
    assert states_of(golly(source, 0, tmp_path / "out.mc", "RuleLoader")) == states_of(CONDUIT)

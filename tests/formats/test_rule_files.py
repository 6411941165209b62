"""Patterns of many states in files, and where their rule tables are found."""

import warnings
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lifelab
from lifelab.core import PatternError, parse_rule
from lifelab.formats.reader import read_file, read_stored, read_text
from tests.support import DRIFT, DRIFTERS, golly, needs_golly, records, reread, run, soup_of_states, states_of

MOVED = {(1, 0): 1, (3, 0): 2}
RULES = ["/2/3", "345/2/256", "2-a3/2a/30:T50,44", "R3,C40,M1,S9..20,B9..14,NC", "R2,C0,M0,S5..9,B6..8,NM", "WireWorld"]


@given(st.sampled_from(RULES), st.integers(0, 999), st.sampled_from([".rle", ".mc"]))
def test_every_state_survives_a_file(rule, seed, extension):
    pattern = soup_of_states(parse_rule(rule), seed)
    assert reread(pattern, extension) == pattern


@pytest.mark.parametrize(
    ("game", "rule", "cells", "canonical", "states"),
    [
        ("Generations", "345/2/40", "A.2BaA", "345/2/40", [1, 2, 2, 25]),
        ("Larger than Life", "R2,C3,M1,S2..5,B3..4,NN", "AB", "R2,C3,M1,S2..5,B3..4,NN", [1, 2]),
        ("Special rules", "WireWorld", "ABC", "WireWorld", [1, 2, 3]),
    ],
)
def test_mcell(game, rule, cells, canonical, states):
    own = f"#GOLLY {rule}\n" * (game == "Special rules")
    pattern = lifelab.parse(f"#MCell 4.20\n#GAME {game}\n#RULE {rule}\n{own}#L {cells}\n")
    assert str(pattern.rule) == canonical
    assert [state for _, state in sorted(states_of(pattern).items())] == states


def test_a_state_that_the_rule_lacks_is_refused():
    with pytest.raises(PatternError, match=r"line 3: .*state 3"):
        lifelab.parse("x = 2, y = 2, rule = /2/3\nAB$\nC!")


@pytest.mark.parametrize(
    "text",
    [
        DRIFTERS + DRIFT,
        DRIFT + DRIFTERS,
        (DRIFTERS + DRIFT).replace("\n", "\r\n").encode("utf-16"),
        f"My rule:\n[code]{DRIFT}[/code]\nand a ship in it:\n[code]{DRIFTERS}[/code]",
    ],
)
def test_a_table_in_the_patterns_own_text(text):
    assert states_of(lifelab.parse(text).advance()) == MOVED


@pytest.mark.parametrize("place", ["beside", "home/rules", "chosen"])
def test_a_table_in_a_folder(place, tmp_path, monkeypatch):
    monkeypatch.setenv("LIFELAB_RULES", str(tmp_path / "chosen"))
    for folder, name, text in (("beside", "ships.rle", DRIFTERS), (place, "Drift.rule", DRIFT)):
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        (tmp_path / folder / name).write_text(text, "utf-8-sig")
    assert states_of(lifelab.load(tmp_path / "beside/ships.rle").advance()) == MOVED


def test_a_table_in_the_patterns_zip(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "both.zip", "w") as archive:
        archive.writestr("patterns/ships.rle", DRIFTERS)
        archive.writestr("rules/Drift.rule", DRIFT)
    assert states_of(lifelab.load(path).advance()) == MOVED
    assert lifelab.Catalogue().import_(path)["added"] == 1


def test_a_missing_table_is_named_with_where_it_was_looked_for(tmp_path, home):
    (path := tmp_path / "ships.rle").write_text(DRIFTERS)
    error = records(run("info", path, "--json"))[0]["error"]
    assert f"no 'Drift.rule' in {tmp_path}, {home / 'rules'}" in error


def test_a_mistake_is_reported_in_the_file_that_has_it(tmp_path):
    faulty, line = DRIFT.replace("a,b,c,d,e,e", "a,b,c,d,e"), DRIFT.splitlines().index("a,b,c,d,e,e") + 1
    with pytest.raises(PatternError, match=f"line {line + 2}: a transition"):
        lifelab.parse(DRIFTERS + faulty)
    (tmp_path / "Drift.rule").write_text(faulty)
    (tmp_path / "ships.rle").write_text(DRIFTERS)
    with pytest.raises(PatternError, match=f"Drift.rule: line {line}: a transition"):
        lifelab.load(tmp_path / "ships.rle")


def test_a_rule_file_alone_opens_as_an_empty_board():
    with pytest.warns(lifelab.PatternWarning, match="no pattern"):
        assert str(lifelab.parse(DRIFT).rule) == "Drift"


def test_a_table_that_the_pattern_does_not_use_is_mentioned():
    with pytest.warns(lifelab.PatternWarning, match="'Drift' is not used"):
        lifelab.parse("x = 3, y = 1\n3o!\n" + DRIFT)


@pytest.mark.parametrize("extension", [".rle", ".mc", ".png", ".svg"])
def test_a_saved_pattern_keeps_its_table(extension, tmp_path):
    pattern = lifelab.parse(DRIFTERS + DRIFT)
    pattern.save(path := tmp_path / f"ships{extension}")
    again = lifelab.load(path)
    assert again == pattern
    assert again.rule.states == pattern.rule.states
    assert again.comments == ()


def test_a_format_without_states_says_what_it_loses(tmp_path):
    with pytest.warns(lifelab.PatternWarning) as caught:
        lifelab.parse(DRIFTERS + DRIFT).save(tmp_path / "ships.cells")
    assert any("cannot hold the states" in str(each.message) for each in caught)
    assert lifelab.load(tmp_path / "ships.cells").population == 2


@needs_golly
@pytest.mark.parametrize(
    ("rule", "algorithm", "extension"),
    [
        ("345/2/60", "Generations", ".rle"),
        ("2-a3/2a/5", "Generations", ".mc"),
        ("R3,C4,M1,S9..20,B9..14,NC:T60,60", "Larger than Life", ".rle"),
        ("R2,C2,S4-8,B6-8", "Larger than Life", ".rle"),
        ("WireWorld", "RuleLoader", ".mc"),
    ],
)
def test_golly_runs_what_we_write(rule, algorithm, extension, tmp_path):
    pattern = soup_of_states(parse_rule(rule), 1)
    pattern.save(path := tmp_path / f"ours{extension}")
    with warnings.catch_warnings(action="ignore"):
        theirs = golly(path, 12, tmp_path / f"theirs{extension}", algorithm)
    assert theirs.population
    assert theirs.board.moved_to(0, 0) == pattern.advance(12).board.moved_to(0, 0)


def blinking(name="Mine"):
    return f"@RULE {name}\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n"


DYING = blinking().replace("0,2\n", "0,0\n")
DOT = "x = 1, y = 1, rule = Mine\nA!\n"
BLUE = "@RULE Drift\n@COLORS\n1 0 0 255\n"


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return path


def populations_a_step_on(found):
    assert [each.warnings for each in found] == [()] * len(found)
    return [each.pattern.advance().population for each in found]


@pytest.mark.parametrize(
    "parts",
    [
        (DOT, blinking(), DOT, DYING),
        (blinking(), DOT, DYING, DOT),
        (DOT, blinking(), DYING, DOT),
        [f"[code]{part}[/code]\n" for part in (blinking(), DOT, DYING, DOT)],
    ],
)
def test_each_pattern_of_a_text_has_its_own_table(parts):
    assert populations_a_step_on(read_text("".join(parts))) == [1, 0]


def test_a_pattern_between_different_tables_says_which_it_took():
    with pytest.warns(lifelab.PatternWarning, match="different tables named 'Mine'.* line 1$"):
        assert lifelab.parse(blinking() + DOT + DYING).advance().population == 1


@pytest.mark.parametrize("folder", ["", "patterns/"])
def test_each_pattern_of_a_zip_has_the_nearest_table(tmp_path, folder):
    members = {"v1/Mine.rule": blinking(), f"v1/{folder}a.rle": DOT, "v2/Mine.rule": DYING, f"v2/{folder}a.rle": DOT}
    members["v1/own.rle"] = DOT + DYING
    assert populations_a_step_on(read_file(zipped(tmp_path / "a.zip", members))) == [1, 0, 0]


def test_a_pattern_equally_near_different_tables_says_which_it_took(tmp_path):
    path = zipped(tmp_path / "a.zip", {"v1/Mine.rule": blinking(), "v2/Mine.rule": DYING, "a.rle": DOT})
    with pytest.warns(lifelab.PatternWarning, match="read with v1/Mine.rule"):
        lifelab.load(path)


def test_the_users_table_goes_before_a_name_that_lifelab_knows(home):
    assert str(lifelab.parse(DOT.replace("Mine", "Snake")).rule) == "03467/25/6"
    (home / "rules").mkdir(parents=True)
    (home / "rules/Snake.rule").write_text(blinking("Snake"))
    assert str(lifelab.parse(DOT.replace("Mine", "Snake")).rule) == "Snake"
    assert str(lifelab.Pattern().with_rule("Snake:T9,9").rule) == "Snake:T9,9"


def test_a_slip_in_a_table_is_warned_of_with_its_file_and_line(tmp_path):
    slipped = blinking().replace("0,2\n", "0,2 grows\n")
    with pytest.warns(lifelab.PatternWarning, match="^line 8: "):
        assert lifelab.parse(DOT + slipped).advance().states == {2: 1}
    (tmp_path / "Mine.rule").write_text(slipped)
    (tmp_path / "dot.rle").write_text(DOT)
    with pytest.warns(lifelab.PatternWarning, match="Mine.rule: line 6: "):
        lifelab.load(tmp_path / "dot.rle")


@pytest.mark.parametrize(("grid", "extension"), [("", ".mc"), (":T0,20", ".rle")])
def test_saving_what_golly_will_not_run_says_so(tmp_path, grid, extension):
    pattern = lifelab.load("block").with_rule(f"R2,C0,M1,S5..9,B6..8,NM{grid}")
    with pytest.warns(lifelab.PatternWarning, match="Golly"):
        pattern.save(tmp_path / f"a{extension}")
    assert lifelab.load(tmp_path / f"a{extension}") == pattern


def test_the_users_table_does_not_change_what_was_saved_under_a_built_in_one(home):
    wire = lifelab.parse(DOT.replace("Mine", "WireWorld"))
    stored = wire.to_rle()
    (home / "rules").mkdir(parents=True)
    (home / "rules/WireWorld.rule").write_text(blinking("WireWorld"))
    assert read_stored(stored) == wire
    assert reread(wire, ".rle") == wire


@pytest.mark.parametrize("place", ["beside", "in the text"])
def test_a_file_of_colours_alone_recolours_the_real_table(tmp_path, home, place):
    (home / "rules").mkdir(parents=True)
    (home / "rules/Drift.rule").write_text(DRIFT)
    (tmp_path / ("Drift.rule" if place == "beside" else "unused")).write_text(BLUE)
    (tmp_path / "ships.rle").write_text(DRIFTERS + ("" if place == "beside" else BLUE))
    pattern = lifelab.load(tmp_path / "ships.rle")
    assert states_of(pattern.advance()) == MOVED
    assert pattern.rule.states.colours[0][0] == "#0000ff"


def test_a_zip_of_a_rule_alone_opens_as_an_empty_board(tmp_path):
    with pytest.warns(lifelab.PatternWarning, match="no pattern"):
        pattern = lifelab.load(zipped(tmp_path / "a.zip", {"Drift/Drift.rule": DRIFT}))
    assert str(pattern.rule) == "Drift"


def test_a_zips_pattern_files_go_before_what_its_scripts_show(tmp_path):
    members = {"a.py": "'''\n.O.\n..O\nOOO\n'''\n", "Drift.rule": DRIFT, "ships.rle": DRIFTERS}
    assert read_file(zipped(tmp_path / "a.zip", members))[0].member == "ships.rle"


@pytest.mark.parametrize("words", ["#C See! @RULE x\n{}", "{}That was [it] @RULE x\n", "{}Wow! @RULE x\n"])
def test_words_about_a_table_are_no_table(words):
    pattern = lifelab.parse(words.format(DRIFTERS) + DRIFT)
    assert states_of(pattern.advance()) == MOVED
    assert pattern.comments[0].endswith(" @RULE x")


def test_a_table_straight_after_the_cells():
    assert states_of(lifelab.parse(DRIFTERS.rstrip() + DRIFT).advance()) == MOVED

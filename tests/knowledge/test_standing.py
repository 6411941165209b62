"""The one answer to whether something is known."""

import pytest

import lifelab
from lifelab.analysis.component_facts import component_facts
from lifelab.analysis.objects.board_objects import find_objects
from lifelab.catalogue.packs.sampled_phases import sample_phases
from lifelab.core import LIFE, Progress
from lifelab.editor.view.classifier_report import examine
from lifelab.editor.view.object_kinds import kinds_of
from lifelab.engines.stepping import AT_ONCE
from lifelab.knowledge.asking import standings_of
from lifelab.render.themes import THEMES
from lifelab.storage.folders import RESOURCES
from tests.packs import EATER_GUN, LONG_SHIP, LONGER_SHIP, LONGEST_SHIP, barberpole, pair_of, tied_to_a_ship
from tests.support import records, run, soup

OTHER_SNARK = (
    "8b2o$8bobo5b2o$10bo4bobo$6b4ob2o2bo$6bo2bobobob2o$9bobobobo$10b2obobo$14bo2$2o$bo7b2o$bobo5b2o$2b2o7$12b2o$"
    "3b2o7bo$2bobo8b3o$4bo10bo!"
)
# A bipole that shares its stator with two eaters.
PRODUCT = "xp6_0g0kc32acz32y3354c"


def beside(first, second):
    return lifelab.load(first) | lifelab.load(second).shift(-40, 30)


def disguised(pattern, generations):
    return lifelab.Pattern(pattern.alive).rotate(90).flip().shift(1000, -77).advance(generations)


@pytest.mark.parametrize("name", ["glider", "r-pentomino", "snark", "gosper glider gun", "space rake", "40P690"])
def test_what_the_library_names_is_known(name):
    result = lifelab.classify(name)
    assert result.known == "library"
    assert result.is_new is False
    assert result.known_as == lifelab.load(name).name


def test_every_object_of_every_component_is_known():
    codes = {code for facts in component_facts().values() for code in facts.objects}
    assert {standing.known for standing in standings_of(codes, LIFE, {}).values()} == {"library"}
    assert {standings_of([code], LIFE, {})[code].known for code in codes} == {"library"}


def test_the_snarks_catalyst_is_known():
    catalyst = max(lifelab.load("snark").objects(), key=lambda each: each.population)
    result = lifelab.classify(catalyst)
    assert result.known == "library"
    assert result.is_new is False
    assert "Snark" in result.standing


def test_what_has_a_rarity_is_known():
    lines = (RESOURCES / "rarity.tsv").read_text().splitlines()[1:]
    codes = [line.split()[0] for line in lines if line.startswith("x")]
    assert {standing.known for standing in standings_of(codes, LIFE, {}).values()} == {"library"}


@pytest.mark.parametrize(
    ("make", "standing"),
    [
        (lambda: lifelab.parse("3o$obo$b3o$4bo!"), None),
        (lambda: soup(8), None),
        (lifelab.Pattern, None),
        (lambda: lifelab.recipe("pond").pattern, None),
        (lambda: beside("block", "pulsar"), "2 known objects side by side"),
        (lambda: beside("block", "glider"), "2 known objects side by side"),
        (lambda: beside("gosper glider gun", "block"), "2 known objects side by side"),
        (lambda: beside("block", LONG_SHIP), "2 objects side by side, 1 of them known"),
        (lambda: beside("snark", "block"), "Made with the library's “Snark”"),
        (lambda: lifelab.load(OTHER_SNARK), "“Snark” of the library with another stator"),
        (lambda: lifelab.load("xp2_y4oga13zwg8ka53z6521"), "“Bipole” of the library with another stator"),
        (lambda: lifelab.load(PRODUCT), "A mere product of periods 2 and 3: no cell takes the full period"),
        (
            lambda: lifelab.load(LONG_SHIP).with_rule("B3/S23-a5"),
            "Nothing to compare with: LifeLab has no collection for B3/S23-a5",
        ),
        (
            lambda: lifelab.parse("x = 6, y = 3, rule = B3/S23:T6,4\n6o2$6o!"),
            "Nothing to compare with: the collections hold only what needs no edges",
        ),
    ],
)
def test_what_is_neither_known_nor_new(make, standing):
    result = lifelab.classify(make())
    assert result.standing == standing
    assert result.known is None
    assert result.is_new is False


@pytest.mark.parametrize("make", [lambda: LONG_SHIP, lambda: barberpole(15), lambda: EATER_GUN])
def test_a_single_object_is_new_until_it_is_catalogued(make):
    result = lifelab.classify(make())
    assert result.standing == "New: not in the library or your catalogue"
    assert result.is_new is True
    entry = lifelab.Catalogue().add(make(), "Mine")
    result = lifelab.classify(make())
    assert result.standing == "In your catalogue as “Mine”; not in the library"
    assert result.known == "catalogue"
    assert result.is_new is False
    assert "is_new" not in records(run("catalogue", "show", entry.id, "--json"))[0]


@pytest.mark.parametrize(
    ("make", "known", "standing"),
    [
        (lambda: lifelab.load(LONG_SHIP), "census", "In the census pack (seen 3 times)"),
        (lambda: lifelab.load(LONGER_SHIP), "syntheses", "In the syntheses pack"),
        (lambda: barberpole(15), "oscillators", "In the oscillators pack as “Flagpole” (AB 4/23/93)"),
        (lambda: barberpole(16), "oscillators", "In the oscillators pack"),
        (lambda: pair_of(3, 32), "oscillators", "In the oscillators pack as “Odd couple” (Carol Day, 2021)"),
        (lambda: pair_of(35, 44), "oscillators", "In the oscillators pack as “Slow couple” (EF 1/2/24)"),
        (lambda: tied_to_a_ship(barberpole(15)), None, "“Flagpole” of the oscillators pack with another stator"),
        (
            lambda: barberpole(17),
            None,
            "New: not in the library, your catalogue, or the oscillators, census or syntheses pack",
        ),
    ],
)
def test_the_packs_know_their_objects_in_any_disguise(packs, make, known, standing):
    result = lifelab.classify(disguised(make(), 11))
    assert result.standing == standing
    assert result.known == known


@pytest.mark.parametrize("generations", [0, 7, 29, 1001, 10**5])
def test_a_gun_of_the_pack_is_known_at_any_generation(packs, generations):
    result = lifelab.classify(disguised(lifelab.load(EATER_GUN), generations))
    assert result.known == "guns"
    assert result.known_as == "Period-30 glider gun"


def test_a_sparker_that_keeps_step_with_the_samples_is_no_anchor():
    pattern = lifelab.load("block") | lifelab.load("figure eight").shift(10, 0)
    assert sorted(sample_phases(pattern, 8, 0, Progress()).anchors) == [(0, 0), (0, 1), (1, 0), (1, 1)]


def test_a_gun_of_the_pack_has_its_filed_box(packs):
    assert lifelab.classify(EATER_GUN).record["yours"] == 37 * 12


def test_a_gun_with_more_beside_it_is_not_that_gun(packs):
    result = lifelab.classify(beside(EATER_GUN, "block"))
    assert result.known is None
    assert result.standing == "2 objects side by side"


def test_a_pack_says_nothing_of_another_rule(packs):
    assert lifelab.classify(lifelab.load(LONG_SHIP).with_rule("HighLife")).known is None


def test_records():
    assert lifelab.classify("pulsar").record == {
        "kind": "oscillator",
        "period": 3,
        "smallest": 12,
        "yours": 48,
        "year": 2023,
    }
    assert (
        "The smallest known oscillator of period 3 has 12 cells (2023); yours has 48"
        in run("classify", "pulsar").output
    )
    assert "glider gun of period 30 has a box of 324 cells (2019); yours has 407" in run("classify", EATER_GUN).output
    assert "has 70 cells (2023); so has this one" in run("classify", "smallest p43").output
    assert lifelab.classify(PRODUCT).record is None
    assert lifelab.classify(pair_of(3, 32)).record is None
    assert lifelab.classify(lifelab.load("blinker").with_rule("HighLife")).record is None


@pytest.mark.parametrize(
    ("make", "address"),
    [
        (lambda: "glider", "https://catagolue.hatsya.com/object/xq4_153/b3s23"),
        (lambda: lifelab.load("block").with_marks(), "https://catagolue.hatsya.com/object/xs4_33/b3s23"),
        (lambda: lifelab.load("block").with_rule("B3/S23:T9,9"), "https://catagolue.hatsya.com/object/xs4_33/b3s23"),
        (lambda: lifelab.load("tub").with_rule("B3/S23-a5"), "https://catagolue.hatsya.com/object/xs4_252/b3s23-a5"),
        (lambda: beside("block", "pulsar"), None),
        (lambda: "r-pentomino", None),
    ],
)
def test_the_address_on_catagolue(make, address):
    assert lifelab.classify(make()).catagolue == address


def test_the_command_offers_a_pack_once():
    [record] = records(run("classify", LONG_SHIP, "--json"))
    assert record["known"] is None
    assert record["is_new"] is True
    assert "lifelab packs install" not in run("classify", "block").output
    assert run("classify", LONG_SHIP, LONGER_SHIP).output.count("lifelab packs install census") == 1
    assert "lifelab packs install" not in run("classify", LONG_SHIP).output


def test_the_list_of_objects_gives_the_same_answer(packs):
    things = [LONG_SHIP, LONGEST_SHIP, PRODUCT, barberpole(15).to_rle()]
    board = lifelab.Pattern()
    for place, text in enumerate(things):
        board |= lifelab.parse(text).shift(60 * place, 0)
    words = {kind.title: kind.subtitle for kind in kinds_of(find_objects(board), LIFE)}
    assert words == {
        f"1 × {LONG_SHIP}": "In the census pack · still life",
        f"1 × {LONGEST_SHIP}": "New · still life",
        f"1 × {PRODUCT}": "A product of periods · period 6",
        "1 × Flagpole": "In the oscillators pack · period 2",
    }


def test_design_tasks_say_whether_their_find_is_known(packs):
    ship = lifelab.load(LONG_SHIP)
    answer = lifelab.solve("complete", ship - lifelab.Pattern(ship.cells[14:15].tolist()), margin=1)
    assert answer.known == "census"
    assert answer.is_new is False
    assert answer.rows()[0].standing_in_words == "In the census pack (seen 3 times)."
    assert records(run("solve", "complete", LONGEST_SHIP, "--margin", 1, "--json"))[0]["is_new"] is True
    assert lifelab.solve("periodic", period=2, size="3x3").known == "library"


def test_soups_of_another_rule_find_nothing_new():
    census = lifelab.search(20, "a", rule="B3/S23-a5", workers=1)
    assert census.census
    assert census.new_objects == []
    assert not any(each.is_new for each in census.objects)


def test_the_lab_says_where_an_object_is_known_from():
    assert set(lifelab.search(5, "a", workers=1).known.values()) == {"library"}
    assert {(each.known, each.is_new) for each in lifelab.enumerate(6)} == {("library", False)}


def report_on(pattern):
    return examine(pattern, None, 10_000, AT_ONCE, 32, THEMES[0], Progress())


def test_a_loop_of_the_librarys_reflectors_is_not_new():
    report = report_on(lifelab.build("oscillator", period=499).pattern)
    assert report.title == "Glider loop"
    assert report.standing_line.startswith("Made with the library's")
    assert not report.standing.is_new


def test_a_gun_that_fires_into_an_eater_is_no_loop():
    board = lifelab.load("simkin glider gun") | lifelab.parse("2o$bo$bobo$2b2o!").shift(-52, -68)
    assert report_on(board.advance(600)).title == "Glider circuit"


def test_a_contest_of_species_is_no_broken_circuit():
    board = lifelab.load("r-pentomino") | lifelab.parse("2o5b2o$2o5b2o!").shift(9, 9)
    assert report_on(board).may_be_broken_circuit
    assert not report_on(board.with_rule("B3/S23Minority")).may_be_broken_circuit

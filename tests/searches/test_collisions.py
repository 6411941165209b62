from collections import Counter

import pytest

import lifelab
from lifelab.analysis.objects.board_objects import census_of, find_objects
from lifelab.core import Cancelled, Progress
from lifelab.searches.syntheses.workbench.collide import Collide
from tests.support import census, records, run

# Each ash, with its collisions at right angles and head-on: the Life Lexicon's and Mark Niemiec's counts.
PUBLISHED = {
    "": (11, 17), "xs4_33:1": (3, 3), "xs6_696:4": (3, 2), "xp2_7:1": (2, 1), "xp2_7:4": (2, 1),
    "xs4_33:6 xp2_7:5 xs8_6996:2": (2, 1), "xs4_33:3 xq4_153:2 xs6_356:1": (1, 2), "xq4_153:1": (1, 1),
    "xs8_6996:1": (1, 1), "xs6_696:1": (1, 0), "xs4_33:2": (2, 0), "xs7_178c:1": (1, 0), "xp2_7:6": (1, 0),
    "xs4_33:4": (1, 1), "xs6_696:2": (1, 0), "xs5_253:1": (0, 1), "xs7_2596:1": (0, 1), "xp2_7:8 xs6_696:4": (0, 1),
    "xp2_7:1 xs7_2596:1": (2, 0), "xp2_7:4 xq4_153:1": (1, 0), "xp2_7:1 xs4_252:1 xs4_33:1 xs7_2596:1": (1, 0),
    "xp2_7:8 xq4_153:4 xs4_33:4 xs6_356:1 xs6_696:1": (1, 0),
}  # fmt: skip


def collide(*arguments):
    return records(run("collide", *arguments, "--json"))


def test_the_71_collisions_of_two_gliders():
    found = collide("--gliders", 2)
    expected = {
        (frozenset(census(ash).items()), approach): count
        for ash, counts in PUBLISHED.items()
        for approach, count in zip(("right angle", "head-on"), counts, strict=True)
        if count
    }
    assert Counter((frozenset(each["census"].items()), each["approach"]) for each in found) == expected
    for each in found[::7]:
        pattern = lifelab.parse(each["rle"])
        assert census_of(find_objects(pattern)) == {"xq4_153": 2}
        assert lifelab.classify(pattern).lifespan == each["lifespan"]


def test_a_sweep_against_a_block_finds_the_six_known_reactions():
    found = collide("--target", "block")
    assert Counter(each["outcome"] for each in found) == {
        "is destroyed cleanly": 3, "moves": 1, "becomes something else": 2
    }  # fmt: skip
    assert all(f"lane {each['lane']}, heading {each['heading']}" == each["approach"] for each in found)
    assert found[0]["product"] in [f"Target moves by ({dx}, {dy})" for dx, dy in ((-1, -2), (-2, -1))]
    assert [each["product"] for each in collide("--target", "block", "--product", "honey farm")] == ["Honey farm"]


def test_a_sweep_against_a_moving_glider_finds_the_71_again():
    assert len(collide("--target", "glider")) == 71


def test_an_eater_eats_on_one_lane():
    survivors = [each for each in collide("--target", "eater 1") if each["outcome"] == "survives"]
    assert [each["census"] for each in survivors].count({"xs7_178c": 1}) == 1


def test_a_sample_repeats_from_its_seed_and_filters_by_product():
    first, again, other = (collide("--gliders", 4, "--count", 12, "--seed", seed) for seed in "aab")
    assert first == again != other
    assert len({each["rle"] for each in first}) == 12
    assert all(lifelab.parse(each["rle"]).population == 20 for each in first)
    boats = collide("--gliders", 4, "--count", 12, "--seed", "a", "--product", "boat")
    assert boats == [each for each in first if "xs5_253" in each["census"]] != []


@pytest.mark.parametrize(
    ("arguments", "text", "cause"),
    [
        (["--gliders", 13], None, "limit of 12"),
        (["--target", "nonesuch"], None, "no such file"),
        (["--target", "-"], "x = 2, y = 2, rule = B2/S\n2o$2o!", "does not fly"),
        (["--target", "-"], "o999bo!", "limit of 400"),
    ],
)
def test_refusals(arguments, text, cause):
    result = run("collide", *arguments, stdin=text)
    assert result.exit_code == 1
    assert cause in result.stderr


def test_a_sweep_at_a_long_period_gives_results_at_once_and_can_be_cancelled():
    progress = Progress()
    steps = Collide(target="p576 R-pentomino hassler").run(progress)
    assert len(next(each for each in steps if each.collisions).collisions) < 100
    progress.cancel()
    with pytest.raises(Cancelled):
        next(steps)


@pytest.mark.parametrize("gliders", [3, 7])
def test_the_compiled_loop_agrees_with_the_classifier(gliders):
    for each in collide("--gliders", gliders, "--count", 40):
        result = lifelab.classify(lifelab.parse(each["rle"]))
        assert each["lifespan"] == result.lifespan
        assert each["census"] == (result.census or {})


def test_a_seed_gives_the_sample_that_it_gave_in_the_first_release():
    assert [each["rle"].splitlines()[1] for each in collide("--gliders", 3, "--count", 3)] == [
        "2bo$obo$b2o3$6b3o$6bo$7bo6$11b3o$11bo$12bo!",
        "5bo$6bo$4b3o3$b2o$obo5bobo$2bo5b2o$9bo!",
        "8bo$8bobo$8b2o4$bobo$2b2o$2bo3$bo$b2o$obo!",
    ]

import random
from dataclasses import replace

import pytest

import lifelab
from lifelab.analysis.known_patterns import _rarities
from tests.recipes import built_in_products
from tests.support import records, run

# The still lifes of two and three gliders, from the ConwayLife community's table of costs.
PUBLISHED = {
    "xs4_33": 2, "xs5_253": 2, "xs6_696": 2, "xs7_178c": 2, "xs7_2596": 2, "xs8_6996": 2, "xs4_252": 3,
    "xs6_25a4": 3, "xs6_356": 3, "xs7_25ac": 3, "xs8_25ak8": 3, "xs8_69ic": 3, "xs9_25ako": 3, "xs9_4aar": 3,
    "xs14_69bqic": 3, "xs14_g88m952z121": 3, "xs16_g88m996z1221": 3,
}  # fmt: skip


def test_a_sample_of_built_in_recipes_make_their_products_from_gliders_alone():
    for apgcode in random.Random(1).sample(built_in_products(), 15):
        found = lifelab.recipe(apgcode)
        cost = found.cost
        recipe = found.pattern
        result = lifelab.classify(recipe)
        assert result.reaction["cost"] == cost
        assert result.reaction["inputs"] == ["glider"] * cost
        assert lifelab.classify(recipe.advance(result.lifespan)).apgcode == apgcode


def test_the_cheap_still_lifes_come_at_their_published_cost_and_most_common_objects_have_a_recipe():
    assert len(PUBLISHED) == 17
    assert {apgcode: lifelab.recipe(apgcode).cost for apgcode in PUBLISHED} == PUBLISHED
    moving = ["blinker", "toad", "beacon", "pulsar", "pentadecathlon", "glider", "lwss", "mwss", "hwss"]
    assert [lifelab.recipe(name).cost for name in moving] == [2, 3, 3, 3, 3, 2, 3, 3, 3]
    assert len(set(built_in_products()).intersection(sorted(_rarities(), key=_rarities().get)[:50])) >= 46


def test_the_command_answers_in_any_orientation_and_with_null():
    turned = lifelab.load("lwss").rotate(90).advance(3)
    assert lifelab.recipe(turned).cost == 3
    known, unknown = records(run("recipe", "paperclip", "sir robin", "--json"))
    assert known["cost"] == 3
    assert lifelab.parse(known["rle"]).population == 15
    assert unknown["cost"] is None
    assert unknown["rle"] is None
    with pytest.raises(lifelab.PatternError, match="recipes are for still lifes"):
        lifelab.recipe("acorn")


def test_a_catalogued_synthesis_answers_for_its_own_arrangement_only(tmp_path):
    [collision] = records(run("collide", "--json", "--product", "1 × blinker, 1 × loaf"))[:1]
    (tmp_path / "mine.rle").write_text(collision["rle"])
    product = lifelab.parse(collision["rle"]).advance(200)
    assert lifelab.recipe(product).cost != 2
    run("catalogue", "add", tmp_path / "mine.rle")
    assert lifelab.recipe(product.rotate(90).advance(1)).cost == 2
    assert lifelab.recipe(lifelab.load("loaf") | lifelab.load("blinker").shift(20, 0)).cost == 4


PARTS = {"Makes a paperclip from 3 gliders", "Makes a pulsar from 3 gliders", "Makes a boat from 2 gliders"}


def three_recipes():
    sheet = lifelab.Pattern()
    for row, name in enumerate(["paperclip", "pulsar", "boat"]):
        sheet |= lifelab.recipe(name).pattern.shift(130 * row, 17 * row)
    return sheet


def test_a_file_of_several_recipes_is_split(tmp_path):
    three_recipes().save(tmp_path / "sheet.rle")
    assert "3 added" in run("catalogue", "import", tmp_path / "sheet.rle").stdout
    assert {entry["name"] for entry in records(run("catalogue", "list", "--json"))} == PARTS


@pytest.mark.parametrize(
    "with_more",
    [
        lambda sheet: sheet | lifelab.load("block").shift(-60, -60),
        lambda sheet: sheet | lifelab.Pattern((x, -9) for x in range(0, 300, 3)),
        lambda sheet: sheet.with_text(5, -20, "my recipes"),
        lambda sheet: sheet.mark([(-20, -20)]),
        lambda sheet: replace(sheet, name="Three cheap ones"),
    ],
    ids=["still life", "frame", "note", "mark", "name"],
)
def test_a_sheet_is_kept_too_if_its_recipes_lack_anything_of_it(with_more, tmp_path):
    sheet = with_more(three_recipes())
    sheet.save(tmp_path / "sheet.rle")
    catalogue = lifelab.Catalogue()
    assert catalogue.import_(tmp_path / "sheet.rle", quick=True) == {"added": 4, "skipped": []}
    assert {entry.name for entry in catalogue.list("tag:recipe")} == PARTS
    (whole,) = catalogue.list("-tag:recipe")
    assert whole.pattern.board == sheet.board


def imported_recipes(sheet, tmp_path):
    sheet.save(tmp_path / "sheet.rle")
    catalogue = lifelab.Catalogue()
    catalogue.import_(tmp_path / "sheet.rle", quick=True)
    return {entry.name for entry in catalogue.list("tag:recipe")}


@pytest.mark.parametrize(
    ("name", "title"), [("boat", "Makes a boat from 2 gliders"), ("pulsar", "Makes a pulsar from 3 gliders")]
)
def test_a_synthesis_beside_its_product_is_a_recipe(name, title, tmp_path):
    sheet = lifelab.recipe(name).pattern | lifelab.load(name).shift(90, 0)
    assert imported_recipes(sheet, tmp_path) == {title}


def test_a_collision_beside_something_else_is_no_recipe(tmp_path):
    sheet = lifelab.recipe("boat").pattern | lifelab.load("loaf").shift(90, 0)
    assert imported_recipes(sheet, tmp_path) == set()


def test_a_recipe_that_takes_long_is_still_named_for_what_it_makes(tmp_path):
    longest = max(records(run("collide", "--json")), key=lambda each: each["lifespan"])
    collision = lifelab.parse(longest["rle"])
    verdict = lifelab.classify(collision)
    title = f"Makes {sum(verdict.census.values())} objects from 2 gliders"
    assert verdict.summary.startswith("Methuselah")
    assert title in imported_recipes(collision | lifelab.recipe("boat").pattern.shift(900, 0), tmp_path)


def test_the_search_finds_a_constellation_and_keeps_it(tmp_path):
    [collision] = records(run("collide", "--json", "--product", "1 × blinker, 1 × loaf"))[:1]
    lifelab.parse(collision["rle"]).advance(200).save(tmp_path / "wanted.rle")
    found = records(run("collide", "--gliders", 3, "--make", tmp_path / "wanted.rle", "--tries", 6000, "--json"))
    assert found
    assert all(each["census"] == {"xp2_7": 1, "xs7_2596": 1} for each in found)
    assert lifelab.recipe(tmp_path / "wanted.rle").cost == 3


def test_a_search_that_runs_out_of_collisions_ends():
    assert "None of 71 collisions made a pulsar" in run("collide", "--gliders", 2, "--make", "pulsar").stdout


def test_gliders_that_span_a_bounded_grid_are_one_entry():
    pair = lifelab.recipe("block").pattern
    gliders = (pair.shift(-20, 0) | pair.shift(20, 0)).with_rule("B3/S23:T80,40")
    assert lifelab.Catalogue().add(gliders).kind == "settles"
    assert len(records(run("catalogue", "list", "--json"))) == 1

import pytest

import lifelab
from lifelab.analysis.known_patterns import known_patterns
from lifelab.catalogue import library, library_search
from lifelab.catalogue.folding import name_key
from lifelab.catalogue.library_contents import contents_of, entry_of, stored_contents
from lifelab.catalogue.recognition import recognise
from lifelab.core import Progress


@pytest.mark.parametrize(
    ("asked", "name"),
    [
        ("R_PENTOMINO", "R-pentomino"), ("r pentomino", "R-pentomino"), ("lwss", "Lightweight spaceship"),
        ("spaceship", "Lightweight spaceship"), ("MWSS", "Middleweight spaceship"), ("hwss", "Heavyweight spaceship"),
        ("eater 1", "Eater 1"), ("block_switch_engine", "10-cell infinite growth"), ("max", "Max"),
        ("koks galaxy", "Kok's galaxy"),
    ],
)  # fmt: skip
def test_names_in_any_spelling(asked, name):
    assert lifelab.load(asked).name == library_search.search(asked)[0].name == name


def test_no_name_or_apgcode_is_stored_twice():
    names = [name_key(name) for known in known_patterns() for name in (known.name, *known.aliases)]
    codes = [known.apgcode for known in known_patterns() if known.apgcode]
    assert len(set(names)) == len(names)
    assert len(set(codes)) == len(codes)


def test_a_near_miss_gets_a_suggestion():
    with pytest.raises(lifelab.PatternError, match="did you mean 'Pulsar'"):
        lifelab.load("pulsr")


def test_a_gun_is_recognised_in_any_orientation():
    def known_as(pattern):
        return recognise(pattern, lifelab.classify(pattern), Progress())

    gun = lifelab.load("gun")
    assert known_as(gun.rotate(90).flip().shift(5, 5).advance(101)).name == "Gosper glider gun"
    assert known_as(gun | lifelab.load("block").shift(-20, 0)) is None
    assert known_as(lifelab.load("acorn").with_rule("HighLife")) is None


@pytest.mark.parametrize(
    ("text", "sort", "first"),
    [
        ("p3", "cells", "Caterer"),
        ("c/4 cells<20", None, "Glider"),
        ("kind:gun p120", None, "Simkin glider gun"),
        ("kind:still cells > 4 cells<=5", None, "Boat"),
        ("michael simkin kind:gun", "name", "Simkin glider gun"),
        ("xq4_6frc", "cells", "Lightweight spaceship"),
        ("(2,1)c/6", "cells", "Sir Robin"),
        ("kind:gun", "period", "Period-22 glider gun"),
        ("tag:favourite", None, "Lei"),
        ("", None, "Lei"),
        ("cells<5", "rarity", "Tub"),
    ],
)
def test_filters_and_orders(text, sort, first):
    assert library_search.search(text, sort=sort, favourites=["Lei"])[0].name == first


def test_it_opens_on_the_classics_and_holds_over_1200():
    assert 90 < len(library_search.search("")) < 150 < 1200 < len(known_patterns())
    assert all(known.note for known in library_search.search(""))
    assert all(
        library_search.listing_of(known).cells <= library.pattern_of(known).population
        for known in known_patterns()[::9]
    )


def test_a_component_is_found_by_what_it_does():
    for query in "conduit", "kind:conduit", "herschel kind:component":
        names = {known.name for known in library_search.search(query)}
        assert "R64" in names
        assert "Snark" not in names


def test_the_table_of_contents_is_up_to_date():
    """If this fails, run scripts/list_contents.py."""
    stored = stored_contents()
    assert stored.keys() == {known.name for known in known_patterns()}
    for known in (*known_patterns()[::150], library.named("Gosper glider gun"), library.named("Bi-block")):
        assert stored[known.name] == contents_of(known), known.name


def test_a_search_by_contents_classifies_nothing():
    entry_of.cache_clear()
    assert library.named("Fx119") in library_search.search("contains:block makes:glider")
    assert entry_of.cache_info().currsize == 0

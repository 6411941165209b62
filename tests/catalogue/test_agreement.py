"""A filter finds the same patterns in the library as in a catalogue that holds them."""

import pytest

import lifelab
from lifelab.catalogue import library, library_search

NAMES = [
    "Block", "Eater 1", "Blinker", "Pulsar", "Pentadecathlon", "Glider", "Lightweight spaceship", "Gosper glider gun",
    "R-pentomino", "Diehard",
]  # fmt: skip
FAVOURITES = ["Pulsar", "Glider"]
QUERIES = [
    "p3", "p2-15", "period>4", "c/4", "c/4 diagonal", "2c/4", "kind:gun", "kind:still", "kind:s", "kind:methuselah",
    "kind:settles", "kind:diehard", "kind:dies", "cells<6", "cells=9", "box<4", "box:13-36", "heat<5", "heat>4.5",
    "author:gosper", "contains:block", "contains:xq4_153", "makes:glider", "pattern:glider", "tag:favourite",
    "kind:osc cells<20", "year<1970", "year:1970-1971", "discoverer:conway",
]  # fmt: skip


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    """A catalogue of those patterns, and a library that has no others."""
    folder = tmp_path_factory.mktemp("agreement")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LIFELAB_HOME", str(folder))
        patch.setattr(library_search, "known_patterns", lambda: [library.named(name) for name in NAMES])
        for name in NAMES:
            lifelab.Catalogue().add(name, tags=[library.FAVOURITE] if name in FAVOURITES else [])
        yield folder


@pytest.fixture
def catalogue(filled, monkeypatch):
    monkeypatch.setenv("LIFELAB_HOME", str(filled))
    return lifelab.Catalogue()


def built_in(query):
    return {known.name for known in library_search.search(query, favourites=FAVOURITES)}


@pytest.mark.parametrize("query", QUERIES)
def test_a_filter_and_its_negation_find_the_same_in_both(catalogue, query):
    found = {entry.name for entry in catalogue.list(query)}
    assert 0 < len(found) < len(NAMES)
    assert built_in(query) == found
    assert built_in(f"-{query}") == {entry.name for entry in catalogue.list(f"-{query}")}


@pytest.mark.parametrize(("query", "names"), [("rule:life", NAMES), ("rule:highlife", []), ("collection:none", [])])
def test_a_filter_that_takes_all_or_none_does_so_in_both(catalogue, query, names):
    assert built_in(query) == set(names)
    assert {entry.name for entry in catalogue.list(query)} == set(names)

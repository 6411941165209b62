"""The editor's exports of a catalogued board carry its entry's name, author and notes."""

from dataclasses import replace

import pytest

import lifelab
from lifelab.editor.history.document import Description

SHIP = lifelab.parse("o2bo$4bo$o3bo$b4o!")
CATALOGUED = Description("My ship", "Me", ("Found on", "a Tuesday"))


@pytest.fixture(autouse=True)
def entry():
    catalogue = lifelab.Catalogue()
    return catalogue.edit(catalogue.add(SHIP), name="My ship", author="Me", notes="Found on\na Tuesday")


def exported(workspace, pattern, path):
    workspace.files.open_loaded(lambda: pattern)
    workspace.wait()
    workspace.exports.save_pattern(workspace.tab, path)
    workspace.wait()
    return Description.of(lifelab.load(path))


@pytest.mark.parametrize("pattern", [SHIP, SHIP.advance(9).rotate(90)], ids=["as stored", "run and turned"])
@pytest.mark.parametrize("name", ["out.rle", "out.mc"])
def test_a_pattern_file_is_described_as_its_entry_is(workspace, tmp_path, pattern, name):
    assert exported(workspace, pattern, tmp_path / name) == CATALOGUED


def test_what_the_board_says_of_itself_stays(workspace, tmp_path):
    named = replace(SHIP, name="Its own")
    assert exported(workspace, named, tmp_path / "out.rle") == CATALOGUED._replace(name="Its own")


def test_another_board_gets_no_description(workspace, tmp_path):
    assert exported(workspace, lifelab.parse("3o!"), tmp_path / "out.rle") == Description()


def test_a_picture_is_made_of_the_described_pattern(workspace):
    workspace.files.open_loaded(lambda: SHIP)
    workspace.wait()
    given = []
    workspace.exports.with_pattern(given.append)
    workspace.wait()
    assert list(map(Description.of, given)) == [CATALOGUED]


def test_a_tab_follows_every_edit_of_the_entry_made_from_it(workspace, tmp_path):
    workspace.files.open_loaded(lambda: lifelab.parse("3o!"))
    workspace.wait()
    workspace.catalogue.add()
    workspace.wait()
    for name in ("First", "Second"):
        workspace.catalogue.edit([2], lambda entry, name=name: replace(entry, name=name))
        workspace.wait()
    workspace.exports.save_pattern(workspace.tab, tmp_path / "out.rle")
    workspace.wait()
    assert lifelab.load(tmp_path / "out.rle").name == "Second"

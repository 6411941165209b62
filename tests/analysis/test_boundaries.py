"""Analysis among boundary cells is right, or says that it cannot tell."""

import warnings

import pytest

import lifelab
from lifelab.analysis.neighbours import CellChange, cell_changes
from lifelab.analysis.objects.board_objects import find_objects
from lifelab.core import Rect
from tests.support import MARKED_CONDUIT, records, run

GLIDER = lifelab.parse("bo$2bo$3o!")


def test_marks_change_no_verdict():
    conduit = lifelab.parse(MARKED_CONDUIT)
    assert lifelab.classify(conduit) == lifelab.classify(conduit.plain)


@pytest.mark.parametrize(
    ("pattern", "wall", "kind"),
    [
        (GLIDER, (-9, -9), "spaceship"),
        (GLIDER, (10**6, 10**6), "undecided"),
        (GLIDER.with_rule("B3/S23:T30,30"), (-9, -9), "undecided"),
        (lifelab.parse("3o!"), (1, 3), "oscillator"),
        (lifelab.parse("3o!"), (1, 2), "undecided"),
        (lifelab.load("r-pentomino"), (900, 0), "settles"),
        (lifelab.load("r-pentomino"), (9, 0), "undecided"),
        (lifelab.load("gosper glider gun"), (-9, 30), "gun"),
        (lifelab.load("gosper glider gun"), (514, 500), "undecided"),
    ],
)
def test_a_verdict_stands_only_if_nothing_ever_touches_a_boundary_cell(pattern, wall, kind):
    result = lifelab.classify(pattern.mark([wall], 6))
    assert result.kind == kind
    assert ("boundary" in result.summary) == (kind == "undecided")


def test_an_object_beside_a_boundary_cell_is_not_named():
    blocks = lifelab.parse("2o8b2o$2o8b2o!").mark([(2, 0)], 6)
    assert sorted(each.kind for each in find_objects(blocks)) == ["active", "still life"]
    assert cell_changes(blocks, Rect(0, 0, 3, 1))[1].tolist() == [[CellChange.SURVIVES, CellChange.DIES, 0]]


def test_the_catalogue_keeps_marks_and_tells_walled_patterns_apart(tmp_path):
    conduit = lifelab.parse(MARKED_CONDUIT).with_text(0, 0, "in")
    versions = {
        "plain": conduit.plain,
        "marked": conduit,
        "other": conduit.without_envelope(),
        "walled": conduit.mark([(9, 0)], 6),
    }
    told = []
    for name, pattern in versions.items():
        pattern.save(tmp_path / f"{name}.rle")
        told.append(run("catalogue", "add", tmp_path / f"{name}.rle").stdout)
    assert "now has these marks" in told[1]
    assert "without these marks" in told[2]
    assert "Added" in told[3]
    run("catalogue", "export", tmp_path / "all.zip")
    assert len(records(run("catalogue", "list", "--json"))) == 2
    with warnings.catch_warnings(action="error"):
        boards = [lifelab.load(tmp_path / "all.zip", pick=number).board for number in (1, 2)]
    assert {conduit.board, versions["walled"].board} == set(boards)

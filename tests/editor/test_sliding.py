"""Dragging the selected parts of a circuit."""

import pytest

from lifelab.core import Rect
from tests.circuits.building import snark_loop

# It has a lap of 488, and the box holds its two Snarks to the north-east.
LOOP = snark_loop(100)
U_TURN = Rect(0, -5, 65, 55)
START = (30, 20)


@pytest.fixture
def editor(workspace):
    workspace.open(LOOP, margin=60).select(U_TURN)
    workspace.use_tool("select")
    workspace.wait()
    return workspace


def drag(editor, dx, dy):
    """It is dropped before any worker can have answered."""
    camera = editor.tab.camera
    editor.input.press(camera.pixel_of(*START))
    editor.input.release(camera.pixel_of(START[0] + dx, START[1] + dy))


def test_a_quick_drag_slides_although_the_board_runs_on_and_the_selection_goes(editor):
    drag(editor, 3, -1)
    editor.run.go_to(150)
    editor.tab.select(None)
    editor.wait()
    slid = editor.tab.pattern
    assert slid.generation == 150
    assert slid.advance(488 + 2 * 8) == slid
    editor.edit.undo()
    editor.wait()
    assert editor.tab.pattern == LOOP.advance(150)


def test_a_slide_that_breaks_the_circuit_changes_nothing(editor):
    drag(editor, -28, 28)
    editor.wait()
    assert editor.notices.texts[0].startswith("Not slid: the circuit does not work there")
    assert editor.tab.pattern == LOOP
    assert editor.tab.view.lifted is None


def test_a_free_drag_only_moves_the_cells(editor):
    editor.circuits.set_free(True)
    drag(editor, 5, 0)
    editor.wait()
    assert editor.tab.board == LOOP.board.outside(U_TURN) | LOOP.board.inside(U_TURN).shifted(5, 0)

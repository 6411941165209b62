"""The editor, driven by its named operations with no window."""

import subprocess
import sys

import lifelab
from lifelab.core import FLIP_X, Grid, Rect, Surface, parse_rule
from tests.support import cells_of

GLIDER, BLOCK = lifelab.load("glider"), lifelab.load("block")


def shown(workspace):
    workspace.wait()
    return workspace.tab.frame.pattern


def pixel_of(workspace, cell):
    return workspace.tab.camera.pixel_of(*cell)


def test_it_runs_without_qt():
    program = "import sys, lifelab.lessons.runner; print([name for name in sys.modules if 'PySide' in name])"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "[]\n"


def test_the_spare_tab_makes_way_only_while_untouched(workspace):
    workspace.files.open("glider")
    assert (shown(workspace), len(workspace.tabs)) == (GLIDER, 1)
    workspace.close_tab(workspace.tab)
    workspace.tab.stroke({(0, 0)}, "draw", object())
    workspace.files.open("block")
    assert (shown(workspace), len(workspace.tabs)) == (BLOCK, 2)


def test_a_drag_draws_a_line_that_is_one_undo_step(workspace):
    workspace.input.press(pixel_of(workspace, (0, 0)))
    workspace.input.hover(pixel_of(workspace, (2, 0)))
    workspace.input.release(pixel_of(workspace, (4, 0)))
    assert cells_of(shown(workspace)) == {(x, 0) for x in range(5)}
    workspace.edit.undo()
    assert shown(workspace).population == 0


def test_a_ghost_is_turned_carried_to_another_tab_and_placed(workspace):
    workspace.ghost.take(GLIDER)
    workspace.turn(FLIP_X)
    workspace.new_tab()
    workspace.ghost.place()
    assert shown(workspace).board.moved_to(0, 0) == GLIDER.flip("x").board.moved_to(0, 0)
    assert workspace.ghost.ghost is None


def test_the_selection_is_cut_only_once_it_has_been_delivered(workspace):
    workspace.open(GLIDER | BLOCK.shift(10, 0)).select(Rect(9, -1, 4, 4))
    delivered = []
    workspace.edit.copy(delivered.append, cuts=True)
    assert (shown(workspace), lifelab.parse(*delivered)) == (GLIDER, BLOCK)


def test_the_brush_paints_its_state(workspace):
    workspace.open(lifelab.Pattern(rule=parse_rule("Three species")))
    workspace.use_brush(3)
    workspace.tab.stroke({(0, 0)}, "draw", object())
    assert shown(workspace).scores == {"red": 0, "white": 0, "blue": 1}


def test_escape_leaves_one_mode_at_a_time(workspace):
    workspace.tab.select(Rect(0, 0, 2, 2))
    workspace.notices.fault("No.")
    workspace.ghost.take(GLIDER)
    left = [
        (workspace.escape(), bool(workspace.ghost.ghost), bool(workspace.notices.shown), bool(workspace.tab.selection))
        for _ in range(4)
    ]
    assert left == [(True, False, True, True), (True, False, False, True), (True, False, False, False), (False,) * 4]


def test_a_smaller_board_asks_before_it_cuts(workspace):
    workspace.open(BLOCK | BLOCK.shift(30, 0) | BLOCK.shift(15, 0))
    workspace.edit.set_grid(Grid(Surface.TORUS, 10, 10))
    assert shown(workspace).population == 12
    workspace.notices.answer(*workspace.notices.shown, "Cut off")
    assert shown(workspace).population == 4


def test_a_save_writes_the_generation_shown(workspace, tmp_path):
    tab = workspace.open(GLIDER)
    workspace.run.go_to(4)
    workspace.files.save(tab, tmp_path / "later.rle")
    workspace.wait()
    assert (lifelab.load(tab.path), tab.is_modified) == (GLIDER.shift(1, 1), False)

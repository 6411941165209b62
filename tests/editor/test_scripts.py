"""The console and scripts, on a workspace with no window."""

import queue
import re
import time
from contextlib import suppress

import pytest

import lifelab
from lifelab.core import Rect
from lifelab.editor.commands.scripts import EXAMPLES
from tests.support import records, run


class Console:
    def __init__(self, workspace):
        self.workspace, self.written, self.answers = workspace, [], []
        workspace.scripts.written.connect(self._take)
        workspace.changed.connect(self._answer)

    def _take(self, output):
        self.written.append(output)

    def _answer(self):
        if self.workspace.scripts.is_asking and self.answers:
            self.workspace.scripts.enter(self.answers.pop(0))

    @property
    def pattern(self):
        self.workspace.wait()
        return self.workspace.tab.frame.pattern

    def _result(self):
        self.workspace.wait()
        text = "".join(each.content for each in self.written if each.kind in ("text", "error", "remark"))
        self.written.clear()
        return text

    def enter(self, source):
        self.workspace.scripts.enter(source)
        return self._result()

    def example(self, name, *answers):
        self.answers = list(answers)
        self.workspace.scripts.run_file(EXAMPLES / f"{name}.py")
        text = self._result()
        assert "Error" not in text, text
        return text

    def start(self, source):
        """Return once the script has printed something."""
        self.workspace.scripts.enter(source)
        while not any(each.kind == "text" for each in self.written):
            self.workspace._mailbox.get(timeout=60)()

    def wait_until(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline, "timed out"
            with suppress(queue.Empty):
                self.workspace._mailbox.get(timeout=0.01)()

    def stop(self):
        self.workspace.escape()
        return self._result()


@pytest.fixture
def console(workspace):
    return Console(workspace)


def test_a_script_is_one_undo_step_and_a_failure_is_none(console, workspace):
    assert (
        console.enter(
            "x = 20\nfor i in range(3): board.place('glider', x * i, 0)\nboard.step(8)\nboard.draw([(-9, -9)])"
        )
        == ""
    )
    assert console.pattern.population == 16
    assert console.pattern.generation == 8
    assert workspace.tab.frame.undo_label == "Script"
    workspace.run.go_to(4)
    assert console.pattern.population == 15
    workspace.run.go_to(8)
    before = console.pattern
    text = console.enter("board.clear()\nboard.select(0, 0, 3, 3)\nboard.rotate(45)")
    # From Python 3.13 on, a line of carets points at the call.
    assert re.search(r"line 3, in <module>\n    board\.rotate\(45\)\n( +[~^]+\n)?ValueError: a selection turns", text)
    assert "api" not in text
    assert "SyntaxError" in console.enter("1 +* 2")
    assert console.pattern == before
    assert workspace.tab.selection is None
    assert console.enter("x + board.generation") == "28\n"
    workspace.edit.undo()
    assert console.pattern == lifelab.Pattern()
    assert console.pattern.generation == 0
    assert workspace.tab.frame.undo_label is None
    workspace.edit.redo()
    assert console.pattern == before


def test_the_board_has_its_selection_marks_camera_and_rule(console, workspace):
    workspace.open(lifelab.parse("3o$o!"))
    workspace.tab.select(Rect(0, 0, 3, 2))
    assert console.enter("board.selection[2:], board.selected.population, board.marks") == "((3, 2), 4, None)\n"
    console.enter("board.flip(); board.move(10, 0); board.mark(); board.rule = 'HighLife'")
    assert console.pattern == lifelab.parse("3o$2bo!").shift(10, 0).with_rule("B36/S23")
    assert console.pattern.marks == {3: 4}
    assert workspace.tab.selection == (10, 0, 3, 2)
    console.enter("board.camera.centre = 10**20, 5; board.camera.zoom = 8; board.open('acorn')")
    old = workspace.tabs[-2]
    assert old.camera.centre_cell == (10**20, 5)
    assert old.camera.scale == 8
    assert workspace.tab.title == "Acorn"
    assert "AttributeError" in console.enter("board.patern = 3")
    assert console.enter("catalogue.add('pulsar').name, len(catalogue)") == "('Pulsar', 1)\n"


def test_any_endless_loop_can_be_stopped(console, tmp_path):
    console.enter("kept = 7")
    for loop in "while True: pass", "import time; time.sleep(999)", "while True: print('more' * 50)", "input()":
        console.start(f"board.place('block'); print('go')\n{loop}")
        assert "Stopped" in console.stop()
        assert console.pattern.population == 0
        assert console.enter("kept") == "7\n"
    # Each makes a folder once it is past heeding an interrupt: within its `try`, or within one endless call into C.
    catches_all = "while True:\n try:\n  os.makedirs(sign, exist_ok=True); time.sleep(9)\n except BaseException: pass"
    stays_in_c = "any(itertools.chain(map(os.mkdir, [sign]), itertools.repeat(0)))"
    for number, loop in enumerate((catches_all, stays_in_c)):
        sign = tmp_path / f"sign{number}"
        console.enter(f"import itertools, os, time; sign = {str(sign)!r}")
        console.workspace.scripts.enter(f"board.place('block')\n{loop}")
        console.wait_until(sign.exists)
        assert "variables are gone" in console.stop()
        assert console.pattern.population == 0
        assert console.enter("1 + 1") == "2\n"
    assert "has ended" in console.enter("import os; os._exit(3)")


def test_a_script_that_still_waits_for_the_board_stops_at_once(console, workspace):
    workspace.scripts.enter("board.place('block')")
    workspace.scripts.stop()
    assert not workspace.scripts.is_running
    assert console.enter("board.pattern.population") == "Stopped. The board is as it was.\n0\n"


def test_a_script_can_be_stopped_before_python_has_started(console, workspace, capfd):
    workspace.scripts.enter("board.place('block')\nwhile True: pass")
    while workspace.scripts._waiting:
        workspace._mailbox.get(timeout=60)()
    assert "has ended" not in console.stop()
    assert console.pattern.population == 0
    assert capfd.readouterr().err == ""


def test_an_edit_made_while_a_script_runs_is_kept(console, workspace):
    first = workspace.tab
    console.start("board.place('block'); print('go'); input()")
    first.stroke({(5, 5)}, "draw", object())
    console.answers = [""]
    workspace.changed.emit()
    assert console.pattern.population == 4
    assert first.frame.population == 1
    assert len(workspace.tabs) == 2


def test_a_late_result_and_an_opened_pattern_count_as_unsaved(console, workspace):
    first = workspace.tab
    console.start("board.place('block'); board.open('acorn'); print('go'); input()")
    first.stroke({(5, 5)}, "draw", object())
    console.enter("")
    assert [tab.frame.population for tab in workspace.tabs] == [1, 4, 7]
    assert [tab.is_modified for tab in workspace.tabs] == [True, True, True]


def test_lines_typed_ahead_run_in_turn_and_see_what_the_earlier_ones_did(console, workspace):
    lines = ["board.place('block'); board.select_all()", "1 / 0", "", "board.move(int(input()), 0)", "7"]
    for line in [*lines, "board.open('acorn')", "board.pattern.population"]:
        workspace.scripts.enter(line)
    assert console.enter("").endswith("ZeroDivisionError: division by zero\n7\n7\n")
    assert workspace.tabs[0].pattern == lifelab.load("block").shift(7, 0)


def test_a_line_typed_ahead_keeps_to_its_tab(console, workspace):
    first = workspace.tab
    workspace.scripts.enter("board.place('block')")
    workspace.scripts.enter("board.place('glider', 20, 20)")
    workspace.new_tab()
    assert console.pattern.population == 0
    assert first.pattern.population == 9


def test_stop_drops_the_lines_typed_ahead_and_keeps_them_in_the_history(console, workspace):
    console.start("print('go')\nwhile True: pass")
    workspace.scripts.enter("board.place('block')")
    assert "Not run: 1 line" in console.stop()
    assert console.pattern.population == 0
    assert workspace.settings.console[-1] == "board.place('block')"


def test_completion_knows_the_board_and_the_variables(console, workspace):
    console.enter("gun = lifelab.load('gosper glider gun')")
    found = []
    for source in "board.sel", "gun.advance(3).to_":
        workspace.scripts.complete(source, found.append)
    workspace.wait()
    assert found == [(["select", "select_all", "selected", "selection"], 3), (["to_array", "to_rle"], 3)]


def test_the_examples_do_their_jobs(console, workspace):
    assert len(list(EXAMPLES.glob("*.py"))) == 5
    console.example("write_text", "Life, 2026")
    assert console.pattern.population > 400
    assert console.pattern.advance(1) == console.pattern

    workspace.open(lifelab.parse("bo$2bo$3o!"))
    assert "Select the tile first" in console.example("tile_the_selection")
    lines = console.example("try_neighbouring_rules").splitlines()[1:]
    assert len(lines) == 17
    assert {line.split()[0] for line in lines if "c/4" in line} == {
        "B36/S23",
        "B37/S23",
        "B38/S23",
        "B3/S023",
        *(f"B3/S23{n}" for n in "5678"),
    }
    workspace.tab.select(Rect(0, 0, 40, 25))
    console.example("tile_the_selection", "3", "2")
    assert [match.bounds[:2] for match in console.pattern.find("glider")] == [
        (x, y) for y in (0, 25) for x in (0, 40, 80)
    ]

    workspace.open(console.pattern | lifelab.load("glider").advance(1).rotate(90).shift(-50, 0))
    assert "Eaters placed: 7" in console.example("eat_the_gliders")
    assert lifelab.classify(console.pattern.advance(60)).census == {"xs7_178c": 7}

    unnamed = next(each.pattern for each in lifelab.enumerate(14) if not each.name)
    workspace.open(unnamed | lifelab.load("block").shift(30, 0))
    assert "New entries: 1" in console.example("catalogue_new_objects")
    assert [(entry.population, entry.tags) for entry in lifelab.Catalogue()] == [(14, ("found",))]


def test_a_script_also_runs_from_the_command_line_and_from_python(tmp_path):
    script, out = tmp_path / "mine é.py", tmp_path / "out.rle"
    script.write_bytes("# é\r\nprint('hello')\r\nboard.move(5, 0)\r\nboard.step(4)\r\n".encode("utf-8-sig"))
    (record,) = records(run("script", script, "glider", "-o", out, "--json"))
    assert record["generation"] == 4
    assert lifelab.load(out) == lifelab.load("glider").shift(6, 1)
    assert (
        lifelab.script(script, "glider", selection=(-9, -9, 20, 20))
        == lifelab.script(script, "glider")
        == lifelab.load(out)
    )
    failed = run("script", script)
    assert failed.exit_code == 1
    assert "line 3" in failed.stderr
    assert "nothing is selected" in failed.stderr
    assert "cannot be read" in run("script", tmp_path / "none.py").stderr


def test_no_pattern_file_or_entry_is_ever_run(workspace, tmp_path):
    trace = tmp_path / "ran"
    code = f"open({str(trace)!r}, 'w')"
    (path := tmp_path / "cells.py").write_text(f"{code}\n# {code}\ncells = [[1, 1, 1], [0, 1, 0]]\n")
    workspace.files.open(path)
    workspace.wait()
    workspace.catalogue.add()
    workspace.find.find_named(code)
    workspace.wait()
    assert workspace.tab.frame.population == 4
    assert len(lifelab.Catalogue()) == 1
    assert not trace.exists()

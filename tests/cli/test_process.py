"""The command as a process: pipes, signals, slips, and what other systems' shells leave to it."""

import json
import os
import shlex
import signal
import subprocess
import sys
import types
from pathlib import Path

import pytest

from lifelab.cli.app import build_app, run_command
from lifelab.core import Pattern
from lifelab.formats.writer import file_stem, write_file
from tests.support import MAIN, python

LIFELAB = f"{shlex.quote(sys.executable)} -m lifelab"
posix = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and a POSIX shell")


def shell(line):
    done = subprocess.run(line, shell=True, capture_output=True, text=True)
    return done.returncode, done.stdout, done.stderr


@posix
@pytest.mark.parametrize("command", ["info glider", "enumerate --cells 6", "--help"])
def test_a_full_disk_costs_one_line(command):
    assert shell(f"{LIFELAB} {command} > /dev/full") == (
        1,
        "",
        "lifelab: the output cannot be written: No space left on device\n",
    )


@posix
def test_closed_pipes():
    assert shell(f"{LIFELAB} info - <&-") == (1, "", "standard input: it is closed\n")
    _, output, errors = shell(f"{LIFELAB} enumerate --cells 14 --json | head -c 1")
    assert output == "{"
    assert ("Traceback" in errors or "None" in errors) is False


@posix
def test_ctrl_c_during_the_imports_is_quiet():
    program = """if True:
        import os, sys
        sys.addaudithook(lambda event, names: event == "import" and names[0] == "numpy" and os.kill(os.getpid(), 2))
        from lifelab.__main__ import main
        sys.argv[1:] = ["info", "glider"]
        main()"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert done.returncode == -signal.SIGINT
    assert done.stderr == b""


def test_a_slip_is_answered_with_the_command():
    slip = python(MAIN, "clasify", "glider")
    assert slip.returncode == 2
    assert "did you mean 'lifelab classify'" in slip.stderr
    assert "--generations" in python(MAIN, "help", "run").stdout
    assert "classify" in python(MAIN, "help").stdout


def test_piped_output_keeps_every_letter(tmp_path):
    path = tmp_path / "glider.rle"
    path.write_text("#N Планер\nx = 3, y = 3\nbo$2bo$3o!", encoding="utf-8")
    done = python(MAIN, "info", path, "Нет.rle", encoding="utf-8")
    assert "Планер" in done.stdout
    assert "Нет.rle" in done.stderr


def test_a_pipe_that_its_reader_has_closed_ends_the_command_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([sys.executable, "-c", MAIN, "info", "glider"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""
    assert done.returncode == 1


@pytest.fixture
def windows_command(tmp_path, monkeypatch, capsys):
    """Runs a command with its wildcards as Windows leaves them, beside `a.rle`, `b.rle` and `old [1]/c.rle`."""
    monkeypatch.setattr("lifelab.cli.wildcards.sys", types.SimpleNamespace(platform="win32"))
    monkeypatch.chdir(tmp_path)
    Path("old [1]").mkdir()
    for name, cells in (("b.rle", "3o!"), ("a.rle", "2o$2o!"), ("old [1]/c.rle", "bo$2bo$3o!")):
        Path(name).write_text(cells)

    def command(*arguments):
        with pytest.raises(SystemExit):
            run_command(build_app(arguments[0]), [*arguments, "--json"])
        output, errors = capsys.readouterr()
        return types.SimpleNamespace(records=[json.loads(line) for line in output.splitlines()], errors=errors)

    return command


def test_wildcards_are_expanded_for_windows(windows_command):
    records = windows_command("info", "*.rle", "old [1]/?.rle", "none*.rle").records
    assert [Path(record["file"]).name for record in records] == ["a.rle", "b.rle", "c.rle", "none*.rle"]
    assert len(windows_command("catalogue", "import", "*.rle").records) == 2
    assert windows_command("run", "a*", "-g", "1").records[0]["file"] == "a.rle"


def test_wildcards_never_make_a_second_file_the_output(windows_command):
    assert "matches 2 files" in windows_command("convert", "*.rle", "out.rle").errors
    windows_command("convert", "*.rle")
    assert Path("b.rle").read_text() == "3o!"


def test_only_inputs_are_expanded(windows_command):
    assert windows_command("catalogue", "add", "a.rle", "--name", "*").records[0]["name"] == "*"
    assert windows_command("catalogue", "save-search", "all", "*").records[0]["query"] == "*"


def test_windows_devices_are_no_file_names(tmp_path, monkeypatch):
    assert [file_stem(name) for name in ("CON", "nul.rle", "Conway")] == ["_CON", "_nul", "Conway"]
    monkeypatch.setattr("lifelab.storage.atomic.sys", types.SimpleNamespace(platform="win32"))
    with pytest.raises(OSError, match="for a device"):
        write_file(Pattern(), tmp_path / "NUL.rle")


def test_a_file_that_a_script_leaves_open_is_written(tmp_path):
    script = tmp_path / "log.py"
    script.write_text("log = open('log.txt', 'w')\ndef note(text): log.write(text)\nnote('kept')\n")
    python(MAIN, "script", script, cwd=tmp_path, check=True)
    assert (tmp_path / "log.txt").read_text() == "kept"

"""The command as a process: pipes, signals, slips, and what other systems' shells leave to it."""

import shlex
import signal
import subprocess
import sys
import types
from pathlib import Path

import pytest

from lifelab.__main__ import expanded
from lifelab.core import Pattern
from lifelab.formats.writer import file_stem, write_file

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
    assert (output, "Traceback" in errors or "None" in errors) == ("{", False)


@posix
def test_ctrl_c_during_the_imports_is_quiet():
    program = """if True:
        import os, sys
        sys.addaudithook(lambda event, names: event == "import" and names[0] == "numpy" and os.kill(os.getpid(), 2))
        from lifelab.__main__ import main
        sys.argv[1:] = ["info", "glider"]
        main()"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert (done.returncode, done.stderr) == (-signal.SIGINT, b"")


def test_a_slip_is_answered_with_the_command():
    status, _, errors = shell(f"{LIFELAB} clasify glider")
    assert (status, "did you mean 'lifelab classify'" in errors) == (2, True)
    assert "--generations" in shell(f"{LIFELAB} help run")[1]
    assert "classify" in shell(f"{LIFELAB} help")[1]


def test_wildcards_are_expanded_for_windows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b.rle", "a.rle"):
        Path(name).touch()
    assert expanded(["info", "*.rle", "Life:K9*,9"]) == ["info", "a.rle", "b.rle", "Life:K9*,9"]


def test_windows_devices_are_no_file_names(tmp_path, monkeypatch):
    assert [file_stem(name) for name in ("CON", "nul.rle", "Conway")] == ["_CON", "_nul", "Conway"]
    monkeypatch.setattr("lifelab.storage.atomic.sys", types.SimpleNamespace(platform="win32"))
    with pytest.raises(OSError, match="for a device"):
        write_file(Pattern(), tmp_path / "NUL.rle")

"""The tests of this folder hold LifeLab to its releases, so they are added to and never changed.

They use only what docs/scripting.md and python.md offer. What the window alone reads is reached through
`internals.py`, the one file here that follows the code.
"""

import io
import json
import runpy
import shutil
import sys
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parent / "40438f7"


class Outcome:
    def __init__(self, status, out, err):
        self.status, self.out, self.err = status, out, err

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    """Runs `python -m lifelab` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["lifelab", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        monkeypatch.delitem(sys.modules, "lifelab.__main__", raising=False)
        try:
            runpy.run_module("lifelab", run_name="__main__")
            status = 0
        except SystemExit as ending:
            status = ending.code or 0
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def records(command):
    """Runs a command that must succeed, with --json."""

    def run(*arguments, stdin=""):
        outcome = command(*arguments, "--json", stdin=stdin)
        assert outcome.status == 0, outcome.err
        return outcome.records

    return run


@pytest.fixture
def old_home(home):
    """The data folder as the release left it."""
    return Path(shutil.copytree(SAMPLES / "home", home))

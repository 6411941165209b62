"""A catalogue on a full disk can be read, and exported to another."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import lifelab
from lifelab.catalogue.sql import database
from tests.support import python

RELEASED = Path(__file__).parents[1] / "release/43b2194/home/catalogue.sqlite"
# SQLite's lock file takes 32 kB, and a copy of a catalogue more; the export takes less.
WITH_NO_ROOM = """
import json, resource, sys, lifelab
catalogue = lifelab.Catalogue()
resource.setrlimit(resource.RLIMIT_FSIZE, (16_000, 16_000))
try:
    catalogue.remove(1)
except lifelab.PatternError as error:
    refusal = error.cause
print(json.dumps([refusal, len(catalogue.list()), catalogue.export(sys.argv[1])]))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on the size of a process's files")
@pytest.mark.parametrize("is_migrated", [True, False])
def test_it_is_listed_and_exported_and_refuses_changes(is_migrated, home, tmp_path):
    home.mkdir()
    shutil.copy(RELEASED, database.catalogue_path())
    if is_migrated:
        assert len(lifelab.Catalogue()) == 6
    refusal, listed, exported = json.loads(python(WITH_NO_ROOM, tmp_path / "all.zip").stdout)
    assert refusal.startswith("the catalogue cannot be changed: its disk is full")
    assert listed == 6
    assert exported == 6
    assert list(home.glob("*.tmp*")) == []
    assert len(lifelab.Catalogue()) == 6

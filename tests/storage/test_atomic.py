"""Saves that are killed, and files that other programs hold."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from lifelab.storage import atomic, temporary
from lifelab.storage.atomic import atomic_file, replace_file, write_failure
from lifelab.storage.temporary import temporary_path

WAITING_SAVE = """
import sys
from lifelab.storage.atomic import atomic_file

with atomic_file(sys.argv[1]) as file:
    file.write(b"theirs")
    print("writing", flush=True)
    sys.stdin.read()
"""


def save(path, content=b"ours"):
    with atomic_file(path) as file:
        file.write(content)


def start_saving(path):
    """A process in the middle of a save, which it finishes when its input is closed."""
    command = [sys.executable, "-c", WAITING_SAVE, path]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    assert process.stdout.readline() == "writing\n"
    return process


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_the_next_save_in_a_folder_removes_what_a_killed_one_left(tmp_path):
    save(tmp_path / "first.rle")
    with start_saving(tmp_path / "first.rle") as process:
        process.kill()
        process.stdout.read()
    assert len(names(tmp_path)) > 1
    save(tmp_path / "second.rle")
    assert names(tmp_path) == ["first.rle", "second.rle"]
    assert (tmp_path / "first.rle").read_bytes() == b"ours"


def test_a_temporary_file_without_a_lock_is_removed_and_the_users_files_are_not(tmp_path):
    own = [".lifelab-notes.tmp", "draft.tmp"]
    for name in [*own, ".lifelab-0123456789ab.tmp", ".backup-0123456789ab.tmp-journal"]:
        (tmp_path / name).touch()
    save(tmp_path / "new.rle")
    assert names(tmp_path) == [*own, "new.rle"]


def test_saves_under_way_are_left_alone(tmp_path):
    with start_saving(tmp_path / "a.rle"), atomic_file(tmp_path / "b.rle"):
        save(tmp_path / "c.rle")
    assert names(tmp_path) == ["a.rle", "b.rle", "c.rle"]


def test_many_saves_in_a_row_list_their_folder_once(tmp_path, monkeypatch):
    listed = []
    monkeypatch.setattr(temporary, "remove_abandoned", listed.append)
    for number in range(5):
        save(tmp_path / f"{number}.rle")
    assert len(listed) == 1


def test_sqlite_can_write_a_temporary_file(tmp_path):
    with closing(sqlite3.connect(":memory:")) as connection, temporary_path(tmp_path) as path:
        connection.execute("VACUUM INTO ?", (str(path),))
        replace_file(path, tmp_path / "copy.sqlite")
    assert names(tmp_path) == ["copy.sqlite"]


@pytest.fixture
def reader(tmp_path, monkeypatch):
    """Has a file open. Where that does not stop it from being replaced, Windows' refusal is imitated."""
    path = tmp_path / "held.rle"
    path.write_bytes(b"old")
    replace = Path.replace

    def replace_unless_open(source, target):
        if not file.closed:
            error = PermissionError(13, "Access is denied")
            error.winerror = 5
            raise error
        return replace(source, target)

    if sys.platform != "win32":
        monkeypatch.setattr(Path, "replace", replace_unless_open)
    with path.open("rb") as file:
        yield file


def test_a_save_waits_for_a_program_that_holds_the_file_for_a_moment(reader, monkeypatch):
    monkeypatch.setattr(atomic.time, "sleep", lambda _: reader.close())
    save(reader.name)
    assert Path(reader.name).read_bytes() == b"ours"


def test_a_file_that_stays_open_is_kept_and_the_user_is_told_what_to_do(reader, tmp_path, monkeypatch):
    monkeypatch.setattr(atomic, "_RETRY_SECONDS", 0)
    with pytest.raises(PermissionError) as caught:
        save(reader.name)
    assert "another program has the file open" in write_failure(caught.value)
    assert names(tmp_path) == ["held.rle"]
    assert reader.read() == b"old"

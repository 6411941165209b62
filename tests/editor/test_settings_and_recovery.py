import json
from pathlib import Path

import pytest

import lifelab
from lifelab.editor.history.quick_save import quick_load, quick_save, quick_saves
from lifelab.editor.history.recovery import DamagedCopy, Recovery, read_recovery, write_recovery
from lifelab.editor.settings import Settings, SettingsFile
from lifelab.formats.writer import file_stem

DATA = Path(__file__).parents[1] / "data"


@pytest.mark.parametrize("damage", [b"{oops", b"[1, 2]", b"\xff\xfe\x00", b"", b"[" * 100_000])
def test_a_damaged_settings_file_is_set_aside(damage, home):
    home.mkdir()
    (home / "settings.json").write_bytes(damage)
    file = SettingsFile()
    assert file.settings == Settings()
    assert "defaults" in file.complaint
    assert (home / "settings.damaged").read_bytes() == damage


def test_one_bad_setting_spoils_no_other_and_unknown_ones_are_kept(home):
    home.mkdir()
    (home / "settings.json").write_text(json.dumps({"theme": "Neon", "speed": "fast", "soup_percent": 500, "later": 1}))
    file = SettingsFile()
    assert file.settings == Settings(theme="Neon")
    file.save()
    assert json.loads((home / "settings.json").read_text())["later"] == 1


def test_version_1_files_open(home):
    home.mkdir()
    (home / "settings.json").write_bytes((DATA / "settings-1.json").read_bytes())
    settings = SettingsFile().settings
    assert settings.theme == "Heatmap"
    assert settings.speed == 60
    assert settings.recent == ("patterns/mine.rle",)
    recovery = read_recovery(DATA / "recovery-1.json")
    assert recovery.start == lifelab.load("glider")
    assert recovery.current.generation == 8
    assert recovery.title == "Glider"


def test_a_recovery_file_of_a_newer_version_is_refused(tmp_path):
    (tmp_path / "new.json").write_text('{"version": 99}')
    with pytest.raises(lifelab.PatternError, match="newer LifeLab"):
        read_recovery(tmp_path / "new.json")


@pytest.mark.parametrize(
    ("title", "stem"), [("../../etc/x", "_.._etc_x"), ("a.rle.gz", "a"), ("14P2.1", "14P2.1"), ("..", "pattern")]
)
def test_titles_make_safe_file_names(title, stem):
    assert file_stem(title) == stem


def test_a_copy_that_reads_back_as_another_board_is_refused(tmp_path):
    pattern = lifelab.load("glider").with_text(0, 0, "a")
    write_recovery(Recovery(pattern, pattern, "A", None), file := tmp_path / "a.json")
    file.write_text(file.read_text().replace("LABEL", "LOST"))
    with pytest.raises(DamagedCopy, match="should hold 5 cells, 1 notes"):
        read_recovery(file)


def test_the_last_ten_quick_saves_are_kept():
    for generation in range(12):
        for _ in range(2):
            quick_save(lifelab.load("glider").advance(generation))
    assert [each.pattern.generation for each in quick_saves()] == list(range(11, 1, -1))
    assert quick_load().generation == 11


def test_a_quick_save_that_fails_leaves_the_others_as_they_were():
    quick_save(glider := lifelab.load("glider"))
    with pytest.raises(lifelab.PatternError, match="limit"):
        quick_save(glider.shift(10**2000, 0))
    assert [each.pattern for each in quick_saves()] == [glider]

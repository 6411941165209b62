import json
from pathlib import Path

import pytest

import lifelab
from lifelab.editor.history.recovery import read_recovery
from lifelab.editor.settings import Settings, SettingsFile
from lifelab.formats.writer import file_stem

DATA = Path(__file__).parents[1] / "data"


@pytest.mark.parametrize("damage", [b"{oops", b"[1, 2]", b"\xff\xfe\x00", b"", b"[" * 100_000])
def test_a_damaged_settings_file_is_set_aside(damage, home):
    home.mkdir()
    (home / "settings.json").write_bytes(damage)
    file = SettingsFile()
    assert (file.settings, "defaults" in file.complaint) == (Settings(), True)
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
    assert (settings.theme, settings.speed, settings.recent) == ("Heatmap", 60, ("patterns/mine.rle",))
    recovery = read_recovery(DATA / "recovery-1.json")
    assert (recovery.start, recovery.current.generation, recovery.title) == (lifelab.load("glider"), 8, "Glider")


def test_a_recovery_file_of_a_newer_version_is_refused(tmp_path):
    (tmp_path / "new.json").write_text('{"version": 99}')
    with pytest.raises(lifelab.PatternError, match="newer LifeLab"):
        read_recovery(tmp_path / "new.json")


@pytest.mark.parametrize(
    ("title", "stem"), [("../../etc/x", "_.._etc_x"), ("a.rle.gz", "a"), ("14P2.1", "14P2.1"), ("..", "pattern")]
)
def test_titles_make_safe_file_names(title, stem):
    assert file_stem(title) == stem

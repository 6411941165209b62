import errno
import os
import threading
from collections import Counter

import lifelab
from lifelab.core import Rect
from lifelab.render.animation import Animation, AnimationPeriod, AnimationRenderer
from lifelab.render.image import ImageStyle
from lifelab.searches.soups import stored as checkpoints
from tests.support import records as records_of
from tests.support import run, soup
from tests.ui.driver import wait_until
from tests.ui.walk import Walk
from tests.ui.walk_steps import names_to_walk


def test_a_random_walk_raises_nothing_and_can_all_be_undone(app, tmp_path):
    (tmp_path / "files").mkdir()
    done = Counter()
    Walk(app, tmp_path / "files", seed=1, done=done).go(50, tries_everything=True)
    assert done.keys() == names_to_walk(app.window)


def test_quitting_during_every_kind_of_long_work(app, tmp_path):
    window, lab, folder = app.window, app.window.lab, tmp_path / "files"
    folder.mkdir()
    for seed in range(40):
        soup(200, seed=seed).save(folder / f"{seed}.rle")
    app.open(soup(64, rule="B3/S23Minority"))
    lab.pages["soups"].count.setText("1e9")
    lab.pages["collisions"].form.mode_choice.setCurrentIndex(3)
    lab.pages["collisions"].form.fields["count"].setValue(50_000)
    lab.pages["still_lifes"].form.fields["cells"].setValue(20)
    for page in (lab.pages["soups"], lab.pages["collisions"], lab.pages["still_lifes"]):
        page.start()
    window.workspace.run.go_to(10**12)
    window.workspace.catalogue.import_path(folder)
    shoot = AnimationRenderer(soup(300), Animation(9000), ImageStyle(), AnimationPeriod(), Rect(0, 0, 300, 300))
    window.workspace.file_worker.submit(lambda progress: shoot.write(tmp_path / "film.gif", progress), print)
    soups, collisions = lab.pages["soups"], lab.pages["collisions"]
    wait_until(lambda: soups.table.rows and collisions.table.rows and list(tmp_path.glob(".lifelab-*")))
    collisions.run.toggle_pause()

    app.window.abandon()
    wait_until(lambda: not window.isVisible())
    assert not {"worker", "simulation"} & {thread.name for thread in threading.enumerate()}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["files", "home"]
    assert checkpoints.last_unfinished().soups >= lab.pages["soups"].run.table.outcome.census.soups


def test_a_data_folder_that_cannot_be_written_gives_messages_and_the_work_stays(start, home, tmp_path, choose_file):
    home.write_text("in the way")
    app = start().open(glider := lifelab.load("glider"))
    # Recovery complains only once, and the loop below would dismiss a tick's complaint.
    app.window.recovery.timer.stop()
    app.click((9, 9))
    for key in ("S", "P", "Ctrl+D"):
        app.window.workspace.notices.dismiss_faults()
        app.key(key)
        assert f"{home}" in app.notices
        assert "cannot be written" in app.notices
    app.window.recovery.keep()
    assert "save it yourself" in app.notices
    path = choose_file(tmp_path / "größer & ünd 日本.rle")
    app.key("Ctrl+S")
    assert lifelab.load(path).population == glider.population + 1


def test_a_full_disk_leaves_the_old_file_and_the_work(app, tmp_path, choose_file, monkeypatch):
    def refuse(_descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    path = choose_file(tmp_path / "mine.rle")
    app.click((0, 0))
    app.key("Ctrl+S")
    app.click((1, 0))
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", refuse)
        app.key("Ctrl+S")
    assert "no space left" in app.notices
    assert lifelab.load(path).population == 1
    assert app.frame.population == 2
    assert app.tab.is_modified is True


def test_two_windows_keep_each_others_work(app, start):
    other = start()
    for window, name in ((app, "glider"), (other, "beacon")):
        window.open(lifelab.load(name)).key("Ctrl+D")
        window.window.patterns.library.toggle_star(window.window.patterns.library.model.items[name == "beacon"])
        window.settle()
    app.window.workspace.view.set("theme", "Neon")
    app.window.shut_down()
    other.window.shut_down()
    third = start().window
    assert third.workspace.settings.theme == "Neon"
    assert set(third.workspace.settings.favourites) == {"Glider", "Pulsar"}
    assert len(records_of(run("catalogue", "list", "--json"))) == 2


def test_an_explosive_rule_is_paused_before_it_fills_the_memory(app):
    app.window.workspace.settings.memory_megabytes = 16
    app.open(first := soup(20, rule="B2/S"))
    app.window.workspace.run.set_speed(99)
    app.key("Space")
    wait_until(lambda: "before it fills the memory" in " ".join(app.window.workspace.notices.texts))
    assert app.frame.is_playing is False
    assert app.frame.population > 400_000
    app.key("Ctrl+R")
    assert app.pattern == first

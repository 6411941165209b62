import shutil

import numpy as np
from PIL import Image
from PySide6.QtTest import QTest

import lifelab
from tests.support import golly
from tests.ui.driver import LEFT, NONE, wait_until


def test_the_first_start_shows_a_pattern_what_it_is_and_what_to_do(start):
    app = start()
    assert app.window.classifier.summary.text() == "Oscillator, period 3"
    assert "Press Space" in app.notices
    assert app.window.windowTitle() == "Untitled – LifeLab"


def test_place_run_classify_export(app, tmp_path, choose_file, in_dialog):
    entries, point = app.window.library.list.viewport(), app.find("pulsar")
    over_canvas = entries.mapFromGlobal(app.viewport.mapToGlobal(app.at((3, 2))))
    QTest.mousePress(entries, LEFT, NONE, point)
    QTest.mouseMove(entries, over_canvas)
    app.settle()
    assert (app.frame.ghost.area, app.cells) == ((-3, -4, 13, 13), set())
    assert app.colour_at((-1, -4)) not in (app.frame.view.theme.background, app.frame.view.theme.ramp[0])
    QTest.mouseRelease(entries, LEFT, NONE, over_canvas)
    pulsar = lifelab.load("pulsar").shift(-3, -4)
    assert (app.pattern, app.frame.ghost) == (pulsar, None)
    assert app.colour_at((-1, -4)) == app.frame.view.theme.ramp[0]

    app.key("Space")
    wait_until(lambda: app.board.frame.generation >= 4)
    assert (app.window.classifier.title.text(), app.window.classifier.summary.text()) == (
        "Pulsar",
        "Oscillator, period 3",
    )
    app.key("Space")
    now = pulsar.advance(app.frame.generation)
    assert (app.window.status.generation.text(), app.window.status.population.text()) == (
        f"Gen {now.generation}",
        f"Pop {now.population}",
    )

    rle = choose_file(tmp_path / "pulsar.rle")
    app.key("Ctrl+Shift+E")
    assert lifelab.load(rle) == now
    if shutil.which("bgolly"):
        assert golly(rle, 0, tmp_path / "golly.mc", "HashLife") == now

    def set_up(dialog):
        dialog.cell_size.setValue(5)
        dialog.margin.setValue(1)
        dialog.theme.setCurrentText("Print")
        dialog.grid.setChecked(False)
        wait_until(lambda: dialog.preview.pixmap().width() == 5 * (now.bounds.width + 2))
        QTest.mouseClick(dialog.ok, LEFT)

    png = choose_file(tmp_path / "pulsar.png")
    in_dialog(set_up)
    app.key("Ctrl+E")
    wait_until(png.exists)
    assert np.array_equal(np.asarray(Image.open(png))[::5, ::5, 0] == 0, now.tree.window(now.bounds.grown(1)))

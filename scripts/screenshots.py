"""Makes the manual's screenshots: `scripts/screenshots`.

With `--review FOLDER WIDTHxHEIGHT Light|Dark`, it saves every screen there instead, for looking at after a change.
"""

import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from PIL import Image, ImageQt
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import lifelab
from lifelab.catalogue import library_search
from lifelab.editor.browsing.rules import RuleChoice, rule_choices
from lifelab.engines import warmup
from lifelab.engines.kernels.modules import Kernels
from tests.ui.driver import SHIFT, Driver, wait_until


def window(app):
    app.open(lifelab.load("gosper glider gun").advance(150), margin=6).key("O")


def preview(app):
    app.menu("snapping")
    app.open(lifelab.load("gosper glider gun"), margin=14).take("eater 1")
    app.hover((36, 22))


def species(app):
    app.open(lifelab.load("confrontation"), margin=0).window.workspace.run.go_to(48)


def photo(app):
    app.menu("photo.sample")
    app.window.workspace.run.go_to(60)


def laboratory(app):
    page = app.window.lab.pages["soups"]
    page.seed.setText("lifelab")
    page.count.setText("9,000")
    app.key("F7", "Space")
    app.choose_row(page.table, page.table.rows[1].title)
    app.press(page.where)


def discover(app):
    """With two searches that can go on."""
    searches = app.window.workspace.searches
    ships = searches.run_of("ships")
    ships.start({"speed": "3c/7", "width": 9})
    wait_until(lambda: ships.table and ships.table.outcome.partial)
    ships.cancel()
    app.menu("workspace.discover")
    page = app.window.lab.pages["soups"]
    page.count.setText("1,000,000")
    page.start()
    wait_until(lambda: len(page.table.rows) > 20)
    app.press(page.stop)
    app.choose_row(page.table, page.table.rows[0].title)


def lessons(app):
    app.key("Shift+F1")
    app.window.lessons.runner.go(1, 0)
    app.settle()
    app.click((0, -1))
    app.press(app.window.lessons.act)


def marks(app):
    r64 = lifelab.parse("10b2o$10b2o5b2o$17b2o3$15b2o$15b2o$21b2o$21b2o4$bo$bobo$b3o$3bo!")
    marked = r64.mark(r64.inside(lifelab.core.Rect(0, 11, 5, 5))).advance(64)
    marked = marked.with_text(2, 10, "Input").with_text(21, 23, "Output").with_arrow(19, 23, 15, 23)
    app.open(marked, margin=2)


def circuit(app):
    app.open(lifelab.load("snark"), margin=36).take("snark")
    app.tab.look(app.tab.camera.panned(60, 100))
    for cell in (50, 32), (24, 58):
        app.hover(cell)
        app.click(cell, SHIFT)
    app.hover((-14, 36))


def conduits(app):
    app.open(lifelab.load("r64"), margin=22).take("fx77")
    app.hover((12, 24))


def recipe(app):
    app.open(lifelab.load("xs14_32qczx1248c")).key("Shift+Q")


def meeting(app):
    app.open(lifelab.recipe("paperclip").pattern.rewind(60), margin=6).key("K", "O")


def gun_lanes(app):
    app.open(lifelab.load("gosper glider gun"), margin=25).take("eater 1")
    app.hover((42, 28))


def find(app):
    app.open(lifelab.run("r-pentomino", 1103).inside(lifelab.core.Rect(-50, -30, 120, 70)), margin=0).key("F12")
    QTest.keyClicks(app.window.desk.console.field, 'len(board.find("blinker"))')
    app.key("Return")
    wait_until(lambda: not app.window.workspace.scripts.is_running)
    app.window.canvas.setFocus()
    app.key("/")
    QTest.keyClicks(app.window.desk.find_bar.sought, "block")
    app.key("Return")
    app.window.canvas.setFocus()
    app.key("F")


def design(app):
    app.open(lifelab.parse("2b2o$bo2bo$bob2o$2o$3b3o!"), margin=5).key("U")


def catalysts(app):
    app.open(lifelab.load("herschel"), margin=18).menu("design.catalysts")
    page = app.window.design.pages["catalysts"]
    app.press(page.go)
    app.choose_row(page.table, max(page.run.table.outcome.groups.values(), key=len)[0].title)


def ships(app):
    app.menu("design.ships")
    app.window.design.pages["ships"].form.fields["width"].setValue(6)
    app.press(app.window.design.pages["ships"].go)


def conflict(app):
    app.open(lifelab.parse("3o$3o$3o3b2o!"), margin=6).key("U")


def question(app):
    app.key("Shift+F1")
    app.window.lessons.runner.go(0, 3)
    app.settle()
    app.press(app.window.lessons.choices[2])


def ash(app):
    app.open(lifelab.load("acorn").advance(6000).inside(lifelab.core.Rect(-90, -90, 200, 180)), margin=0).key("O", "W")


def catalogue(app):
    shelves = {"Guns": "kind:gun", "Fleet": "kind:spaceship cells<40", "Small oscillators": "kind:osc p4-30 cells<22"}
    for collection, query in shelves.items():
        for known in library_search.search(query)[:12]:
            lifelab.Catalogue().add(known.name, tags="small" if "<" in query else (), collections=collection)
    lifelab.Catalogue().save_search("Long periods", "period>20")
    app.key("Ctrl+K")
    app.sort_by("period")
    app.sort_by("period")
    app.click_entry(3)


def gallery(app):
    app.menu("catalogue.browse_library")
    app.press(app.window.desk.browser.view_buttons[1])
    app.click_entry(2)


def wires(app):
    app.open(RuleChoice("WireWorld", "").sample(), margin=3)


def fading(app):
    app.open(next(each for each in rule_choices() if each.name == "Star Wars").sample(3).advance(60), margin=0)


def many_states(app):
    app.open(next(each for each in rule_choices() if each.name == "Modern Art").sample().advance(20), margin=0)


def details(app):
    app.press(app.window.classifier.details.toggle)
    app.window.patterns.setCurrentIndex(1)


MANUAL = (
    window,
    preview,
    find,
    species,
    photo,
    laboratory,
    lessons,
    marks,
    circuit,
    design,
    catalysts,
    recipe,
    catalogue,
    wires,
)
OTHERS = {
    "first": lambda app: None,
    "home": lambda app: app.menu("home"),
    "workspace-play": lambda app: app.key("N"),
    "workspace-design": lambda app: app.menu("workspace.design"),
    "workspace-discover": discover,
    "workspace-catalogue": lambda app: app.menu("workspace.catalogue"),
    "workspace-learn": lambda app: app.menu("workspace.learn"),
    "collisions": lambda app: app.key("F8", "Space"),
    "still-lifes": lambda app: app.key("F9", "Space"),
    "help": lambda app: app.key("F1"),
    "palette": lambda app: app.palette("gli", "Down"),
    "context-bar": lambda app: app.key("Ctrl+A"),
    "full-screen": lambda app: app.key("F11"),
    **{
        scene.__name__: scene
        for scene in (question, ash, details, conduits, meeting, gun_lanes, ships, conflict, gallery)
    },
    **{scene.__name__: scene for scene in (fading, many_states)},
}
DIALOGS = (
    "about",
    "export",
    "export_picture",
    "export_animation",
    "board_size",
    "preferences",
    "open",
    "catalogue.compare",
    "rules",
)


def shoot(scene, path, size, appearance):
    os.environ["LIFELAB_HOME"] = tempfile.mkdtemp()
    app = Driver(size=size)
    app.menu(f"appearance.{appearance.lower()}")
    if isinstance(scene, str):

        def grab_dialog():
            if dialog := QApplication.activeModalWidget():
                dialog.grab().save(str(path))
                dialog.reject()
            else:
                QTimer.singleShot(2000, grab_dialog)

        QTimer.singleShot(2000, grab_dialog)
        if scene.startswith("export"):
            marks(app)
        if scene == "catalogue.compare":
            app.open(lifelab.load("gosper glider gun")).open(lifelab.load("queen bee shuttle"))
        app.menu(scene)
        wait_until(path.exists)
    else:
        scene(app)
        app.settle()
        app.window.grab().save(str(path))
    app.close()


def film(path):
    """The README's animation: a loop is closed by snapping, and a drawing is made a still life."""
    os.environ["LIFELAB_HOME"] = tempfile.mkdtemp()
    app, frames, times = Driver(size=(1080, 640)), [], []

    def frame(milliseconds):
        app.settle()
        frames.append(ImageQt.fromqpixmap(app.window.grab()).convert("RGB"))
        times.append(milliseconds)

    app.menu("appearance.light")
    app.open(lifelab.load("snark"), margin=36).take("snark")
    app.tab.look(app.tab.camera.panned(45, 75))
    for path_of_pointer in ((40, 22), (45, 27), (50, 32)), ((36, 46), (30, 52), (24, 58)), ((-8, 42), (-14, 36)):
        for cell in path_of_pointer:
            app.hover(cell)
            frame(500)
        app.click(cell, SHIFT)
    app.key("Esc", "O")
    frame(1200)
    for generation in range(8, 200, 8):
        app.window.workspace.run.go_to(generation)
        frame(90)
    app.key("O", "Ctrl+N", "+")
    frame(300)
    for stroke in (
        ((0, -2), (1, -2)),
        ((-1, -1), (-1, 0)),
        ((2, -1), (2, 0), (1, 0)),
        ((-2, 1), (-1, 1)),
        ((1, 2), (3, 2)),
    ):
        app.drag(*stroke)
        frame(300)
    for key in "UV":
        app.key(key)
        frame(1800)
    app.close()
    frames = [each.quantize(128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE) for each in frames]
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=times, loop=0)


def main():
    application = QApplication([])
    warmup.load_kernels(*Kernels)
    scenes = {scene.__name__: scene for scene in MANUAL}
    folder, size, appearance = Path(__file__).parent.parent / "docs/images", (1280, 760), "Light"
    if sys.argv[1:2] == ["--review"]:
        folder, size, appearance = Path(sys.argv[2]), tuple(map(int, sys.argv[3].split("x"))), sys.argv[4]
        scenes |= OTHERS | {name: name for name in DIALOGS}
        scenes = {name: scene for name, scene in scenes.items() if name in sys.argv[5:] or not sys.argv[5:]}
    folder.mkdir(parents=True, exist_ok=True)
    for name, scene in scenes.items():
        (path := folder / f"{name}.png").unlink(missing_ok=True)
        shoot(scene, path, size, "Dark" if name == "species" and not sys.argv[1:] else appearance)
    if not sys.argv[1:] or "film" in sys.argv[5:]:
        film(folder / "designing.gif")
    application.quit()


if __name__ == "__main__":
    main()

"""Makes the manual's screenshots: `scripts/screenshots`.

With `--review FOLDER WIDTHxHEIGHT Light|Dark`, it saves every screen there instead, for looking at after a change.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from PIL import Image, ImageQt
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import lifelab
from lifelab.catalogue import library_search
from lifelab.editor.browsing.rules import RuleChoice, rule_choices
from lifelab.engines import warmup
from lifelab.engines.kernels.modules import Kernels
from lifelab.searches.registry import all_searches
from lifelab.searches.ships.task import Ships
from lifelab.searches.specification import Page
from tests.ui.driver import SHIFT, Driver, wait_until

EATER_CELL = (54, -30)
ROUTE_ITEM = "Route a Signal into This"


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


def route_steps(app):
    """Build a gun and route it into an eater. Yields whenever there is something to see."""
    app.key("Ctrl+N", "Ctrl+2")
    yield
    app.palette("build a gun")
    app.write("120")
    app.key("Return")
    app.hover((0, 0))
    yield
    app.click((0, 0))
    app.key("O")
    app.tab.look(app.tab.camera.fitted(lifelab.core.Rect(-35, -80, 110, 100)))
    app.palette("eater 1")
    app.hover(EATER_CELL)
    yield
    app.click(EATER_CELL)
    app.hover(EATER_CELL)
    app.drag(EATER_CELL, button=Qt.MouseButton.RightButton)
    menu = QApplication.activePopupWidget()
    menu.setActiveAction(next(action for action in menu.actions() if action.text() == ROUTE_ITEM))
    yield
    app.choose_from_menu(ROUTE_ITEM)
    yield


def route(app):
    for _ in route_steps(app):
        app.settle()


def hunt(app):
    app.palette("hunt for hasslers")
    page = app.window.lab.pages["hunt"]
    page.form.fill({"objects": "3o$bo!", "symmetries": "half-turn", "use": "eater 1", "count": 1})
    app.press(page.go)
    app.choose_row(page.table, "Period 36: 22P36")


def console(app):
    app.key("F12")
    QTest.keyClicks(app.window.desk.console.field, "board.pattern.population")
    app.key("Return")
    wait_until(lambda: not app.window.workspace.scripts.is_running)


def find(app):
    app.open(lifelab.run("r-pentomino", 1103).inside(lifelab.core.Rect(-50, -30, 120, 70)), margin=0).key("/")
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


def started(app, name, **values):
    app.menu(f"design.{name}")
    page = app.window.design.pages[name]
    page.form.fill(values)
    app.press(page.go)


def gun(app):
    started(app, "gun", period=120)


def hasslers(app):
    app.open(lifelab.parse("7b3o$8bo$bo$3o!"), margin=12)
    started(app, "hasslers", use="eater 1", count=1)


def out_of_time(app):
    app.window.workspace.searches.start(Ships(speed="3c/7", width=9, seconds=0.5))


def soup_recipe(app):
    app.menu("lab.soup_recipe")
    app.window.lab.pages["soup_recipe"].start_with({"make": "tub", "seed": "k_test", "numbers": "0, 1"})
    app.settle()
    app.press(app.window.lab.pages["soup_recipe"].steps)
    app.key("Space")


def task_page(name):
    def scene(app):
        app.menu(f"design.{name}")
        app.settle()
        app.press(app.window.design.pages[name].more)

    return scene


MANUAL = (
    window,
    preview,
    find,
    species,
    photo,
    laboratory,
    lessons,
    marks,
    route,
    hunt,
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
    **{scene.__name__: scene for scene in (fading, many_states, console, gun, hasslers, out_of_time, soup_recipe)},
    **{f"task-{kind.name}": task_page(kind.name) for kind in all_searches() if kind.page is Page.ANSWER},
}
DIALOGS = (
    "about",
    "export_pattern",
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

        if scene.startswith("export"):
            marks(app)
        if scene == "catalogue.compare":
            app.open(lifelab.load("gosper glider gun")).open(lifelab.load("queen bee shuttle"))
        QTimer.singleShot(2000, grab_dialog)
        app.menu(scene)
        wait_until(path.exists)
    else:
        scene(app)
        app.settle()
        app.window.grab().save(str(path))
    app.close()


def grab_with_menu(window):
    """A menu is a window of its own, which `grab` leaves out."""
    picture = window.grab()
    if menu := QApplication.activePopupWidget():
        with QPainter(picture) as painter:
            top = min(window.mapFromGlobal(menu.pos()).y(), window.height() - menu.height())
            painter.drawPixmap(window.mapFromGlobal(menu.pos()).x(), top, menu.grab())
    return ImageQt.fromqpixmap(picture).convert("RGB")


def film(path):
    """The README's animation: a gun is built and routed into an eater, and a still life is made from gliders."""
    os.environ["LIFELAB_HOME"] = tempfile.mkdtemp()
    app = Driver(size=(1080, 640))
    frames = []
    times = []

    def frame(milliseconds):
        app.settle()
        frames.append(grab_with_menu(app.window).quantize(128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE))
        times.append(milliseconds)

    app.menu("appearance.light")
    for _ in route_steps(app):
        frame(1500)
    app.key("V")
    app.menu("target.unpin")
    app.key("K", "N")
    app.menu("panel.timeline")
    app.key("F")
    for generation in range(12, 600, 12):
        app.window.workspace.run.go_to(generation)
        frame(80)
    frame(1200)
    # A viewer that does not play animations shows the first frame, so that is the circuit at work.
    frames.insert(0, frames[-1])
    times.insert(0, 800)
    app.key("K", "O", "Ctrl+1")
    recipe(app)
    frame(2500)
    app.close()
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=times, loop=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--review", nargs=3, metavar=("FOLDER", "WIDTHxHEIGHT", "Light|Dark"))
    parser.add_argument("names", nargs="*", help="only these screens; `film` is the README's animation")
    arguments = parser.parse_args()
    scenes = {scene.__name__: scene for scene in MANUAL} | {"export": "export_picture"}
    folder, size, appearance = Path(__file__).parent.parent / "docs/images", "1280x760", "Light"
    if arguments.review:
        folder, size, appearance = arguments.review
        scenes |= OTHERS | {name: name for name in DIALOGS}
    names = arguments.names or [*scenes, *([] if arguments.review else ["film"])]

    application = QApplication([])
    warmup.load_kernels(*Kernels)
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name in names:
        if name == "film":
            film(Path(folder, "designing.gif"))
            continue
        path = Path(folder, f"{name}.png")
        path.unlink(missing_ok=True)
        is_dark = name == "species" and not arguments.review
        shoot(scenes[name], path, tuple(map(int, size.split("x"))), "Dark" if is_dark else appearance)
    application.quit()


if __name__ == "__main__":
    main()

"""The searches of Discover, three species, and Life on a photograph."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from lifelab.analysis.known_patterns import known_patterns
from lifelab.catalogue import library
from lifelab.catalogue.folding import name_key
from lifelab.core import Pattern, parse_rule
from lifelab.searches.specification import Mode
from lifelab.ui.actions import Action
from lifelab.ui.context import Context
from lifelab.ui.dialogs.paths import ask_photo_path
from lifelab.ui.dialogs.photo import ask_squares, ask_start_pattern
from lifelab.ui.lab.page import SearchPage
from lifelab.ui.lab.panel import LabPanel
from lifelab.ui.shell.docks import Docks

_SPECIES = "File/Three Species"
_PHOTO = "File/Life on a Picture"
_DISCOVER = "Design/Discover"


# fmt: off
def lab_actions(context: Context, docks: Docks, lab: LabPanel) -> Iterator[Action]:
    workspace = context.workspace

    def show_page(name: str) -> SearchPage[Any]:
        page = lab.show_page(name)
        docks.show_panel("Lab")
        page.go.setFocus()
        return page

    def start_in_mode(name: str, mode: Mode) -> None:
        page = show_page(name)
        page.form.choose_mode(mode)
        page.start()

    for kind in lab.kinds:
        name = kind.name
        title = kind.menu_title or kind.title
        yield Action(f"lab.{name}", _DISCOVER, title, partial(show_page, name), kind.key, works_at_home=True,
                     words=kind.words, about=kind.blurb)
        for mode in (mode for mode in kind.modes if mode.name):
            start = partial(start_in_mode, name, mode)
            yield Action(f"lab.{mode.name}", _DISCOVER, mode.menu_title, start, mode.key, needs="a selection",
                         is_enabled=lambda: workspace.tab.selection,
                         fits=lambda chosen: chosen.population and chosen.rule.is_life_like and not chosen.is_in_hand)


def other_board_actions(context: Context) -> Iterator[Action]:
    """The boards that are not plain Life: three species, and photographs."""
    workspace, parent = context.workspace, context.parent
    photos = workspace.photos
    anywhere = partial(Action, works_at_home=True)
    of_photo = partial(Action, is_enabled=lambda: workspace.tab.has_photo, needs="a picture on the board")

    def open_photo() -> None:
        if path := ask_photo_path(parent, workspace.settings.in_folder()):
            photos.open(path)
            workspace.settings.note_recent(path)

    def open_squares() -> None:
        if size := ask_squares(parent):
            photos.open_squares(*size)

    def start_from_pattern() -> None:
        if name := ask_start_pattern(parent):
            photos.start_from_pattern(name)

    yield anywhere("species.new", _SPECIES, "New Board of Three Species",
                   lambda: workspace.files.open_loaded(lambda: Pattern(rule=parse_rule("Three species"))))
    for scene in (known for known in known_patterns() if known.kind == "scene"):
        yield anywhere(f"scene.{name_key(scene.name)}", _SPECIES, f"Scene: {scene.name}",
                       partial(workspace.files.open_loaded, partial(library.pattern_of, scene), plays=True))
    yield anywhere("photo.open", _PHOTO, "Open a Photograph…", open_photo)
    yield anywhere("photo.sample", _PHOTO, "Sample Picture", photos.open_sample)
    yield anywhere("photo.squares", _PHOTO, "Random Colour Squares…", open_squares)
    yield of_photo("photo.start", _PHOTO, "Start from a Pattern…", start_from_pattern, starts_group=True)
    yield of_photo("photo.threshold", _PHOTO, "Turn into a Pattern by Threshold", partial(photos.make_pattern, False))
    yield of_photo("photo.dither", _PHOTO, "Turn into a Pattern by Dithering", partial(photos.make_pattern, True))

"""Every action, once. The menus, the toolbar, the keys and the help are all built from this table."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lifelab.core import ANTICLOCKWISE, CLOCKWISE, FLIP_X, FLIP_Y, SPECIES, Orientation, Surface
from lifelab.editor.settings import APPEARANCES
from lifelab.editor.strokes import SYMMETRIES
from lifelab.engines.registry import ENGINE_NAMES
from lifelab.render.themes import THEMES
from lifelab.ui.canvas.tools import TOOLS

if TYPE_CHECKING:
    from lifelab.ui.window import MainWindow


@dataclass(frozen=True)
class ActionSpec:
    """`menu` is a path such as `View/Theme`. `text` may follow the window's state, as Play and Pause do."""

    id: str
    menu: str
    title: str
    run: Callable[[MainWindow], object]
    keys: tuple[str, ...] = ()
    icon: str = ""
    is_enabled: Callable[[MainWindow], object] | None = None
    is_checked: Callable[[MainWindow], object] | None = None
    text: Callable[[MainWindow], str] | None = None
    repeats: bool = False
    starts_group: bool = False
    # The others act on the board, and do nothing while the home screen hides it.
    works_at_home: bool = False


def _has_selection(window: MainWindow) -> object:
    return window.board.selection


def _has_ghost(window: MainWindow) -> object:
    return window.board.view.ghost


def _has_either(window: MainWindow) -> object:
    return _has_ghost(window) or _has_selection(window)


def _undo_label(window: MainWindow, which: str) -> str:
    return getattr(window.board.frame, f"{which}_label", None) or ""


def _history(which: str, keys: tuple[str, ...]) -> ActionSpec:
    return ActionSpec(
        which, "Edit", which.capitalize(), lambda w: getattr(w.editing, which)(), keys,
        is_enabled=lambda w: _undo_label(w, which) or not w.board.is_current,
        text=lambda w: f"{which.capitalize()} {_undo_label(w, which)[:40]}".strip(), repeats=True,
    )  # fmt: skip


def _tool(name: str) -> ActionSpec:
    return ActionSpec(
        f"tool.{name}", "Edit", f"{name.capitalize()} Tool", lambda w: w.use_tool(name), (TOOLS[name].key,),
        TOOLS[name].icon, is_checked=lambda w: w.canvas.tool == name, starts_group=name == "draw",
    )  # fmt: skip


def _turn(how: str, way: Orientation, title: str, starts_group: bool = False) -> ActionSpec:
    return ActionSpec(
        f"turn.{how}",
        "Edit/Selection",
        title,
        lambda w: w.editing.turn(way),
        (how.upper(),),
        is_enabled=_has_either,
        starts_group=starts_group,
    )


def _nudge(side: str, dx: int, dy: int) -> ActionSpec:
    return ActionSpec(
        f"nudge.{side.lower()}", "Edit/Selection", f"Nudge {side}", lambda w: w.editing.nudge(dx, dy), (f"Alt+{side}",),
        is_enabled=_has_either, repeats=True, starts_group=side == "Left",
    )  # fmt: skip


def _pan(side: str, dx: int, dy: int) -> ActionSpec:
    return ActionSpec(
        f"pan.{side.lower()}",
        "View/Pan",
        f"Pan {side}",
        lambda w: w.viewing.pan(dx, dy),
        (side,),
        repeats=True,
    )


def _steer(side: str, dx: int, dy: int) -> ActionSpec:
    return ActionSpec(
        f"pointer.{side.lower()}", _POINTER, f"Pointer One Cell {side}", lambda w: w.canvas.keyboard.steer(dx, dy),
        (f"Shift+{side}",), repeats=True,
    )  # fmt: skip


def _switch(setting: str, title: str, key: str = "", icon: str = "", starts_group: bool = False) -> ActionSpec:
    return ActionSpec(
        setting, "View", title, lambda w: w.viewing.toggle(setting), (key,) if key else (), icon,
        is_checked=lambda w: getattr(w.settings, setting), starts_group=starts_group,
    )  # fmt: skip


def _choice(setting: str, value: str) -> ActionSpec:
    return ActionSpec(
        f"{setting}.{value.lower()}", f"View/{setting.capitalize()}", value, lambda w: w.viewing.set(setting, value),
        is_checked=lambda w: getattr(w.settings, setting) == value,
    )  # fmt: skip


def _symmetry(name: str) -> ActionSpec:
    return ActionSpec(
        f"symmetry.{name.lower()}",
        "Edit/Symmetry",
        name,
        lambda w: w.editing.set_symmetry(name),
        is_checked=lambda w: w.board.symmetry.moves == SYMMETRIES[name],
    )


def _engine(name: str) -> ActionSpec:
    return ActionSpec(
        f"engine.{name}",
        "Run/Engine",
        name,
        lambda w: w.running.pin_engine(name),
        is_checked=lambda w: w.board.frame and w.board.frame.pinned == name,
    )


def _colour(index: int) -> ActionSpec:
    return ActionSpec(
        f"species.{SPECIES.names[index]}", "Lab/Three Species", f"Draw in {SPECIES.names[index].capitalize()}",
        lambda w: w.variants.set_colour(index), (COLOUR_KEYS[index],), is_enabled=lambda w: w.board.rule.suffix,
        is_checked=lambda w: w.board.colour == index, starts_group=index == 0,
    )  # fmt: skip


def _has_picture(window: MainWindow) -> object:
    return window.board.has_picture


def _panel(name: str) -> ActionSpec:
    return ActionSpec(
        f"panel.{name.lower()}",
        "View/Panels",
        name,
        lambda w: w.docks.toggle(name),
        is_checked=lambda w: w.docks.is_open(name),
    )


_SIDES = (("Left", -1, 0), ("Right", 1, 0), ("Up", 0, -1), ("Down", 0, 1))
COLOUR_KEYS = ("3", "4", "5")
_PHOTO, _POINTER = "Lab/Life on a Picture", "Edit/Without a Mouse"
_A = ActionSpec

# fmt: off
ACTIONS = (
    _A("new", "File", "New", lambda w: w.tabs.new(), ("Ctrl+N",), works_at_home=True),
    _A("open", "File", "Open…", lambda w: w.files.open(), ("Ctrl+O",), works_at_home=True),
    _A("save", "File", "Save", lambda w: w.files.save(w.board), ("Ctrl+S",), starts_group=True, works_at_home=True),
    _A("save_as", "File", "Save As…", lambda w: w.files.save(w.board, asks=True), ("Ctrl+Shift+S",)),
    _A("describe", "File", "Name and Comments…", lambda w: w.editing.describe(), ("Ctrl+I",)),
    _A("export_picture", "File", "Export Picture…", lambda w: w.exporting.export_picture(), ("Ctrl+E",),
       starts_group=True),
    _A("export_animation", "File", "Export Animation…", lambda w: w.exporting.export_animation(), ("Ctrl+M",)),
    _A("export_pattern", "File", "Export RLE or Other Format…", lambda w: w.files.export_pattern(),
       ("Ctrl+Shift+E",)),
    _A("frame_picture", "File", "Picture of This Frame", lambda w: w.exporting.picture_of_frame(), ("P",)),
    _A("quick_save", "File", "Quick Save", lambda w: w.files.quick_save(), ("S",), starts_group=True),
    _A("quick_load", "File", "Quick Load", lambda w: w.files.quick_load(), ("L",)),
    _A("preferences", "File", "Preferences…", lambda w: w.viewing.edit_preferences(), starts_group=True,
       works_at_home=True),
    _A("close", "File", "Close Tab", lambda w: w.tabs.close_board(w.board), ("Ctrl+W",), starts_group=True),
    _A("quit", "File", "Quit", lambda w: w.close(), ("Ctrl+Q",), works_at_home=True),

    _history("undo", ("Ctrl+Z",)),
    _history("redo", ("Ctrl+Shift+Z", "Ctrl+Y")),
    _A("cut", "Edit", "Cut", lambda w: w.editing.copy(cuts=True), ("Ctrl+X",), is_enabled=_has_selection,
       starts_group=True),
    _A("copy", "Edit", "Copy", lambda w: w.editing.copy(), ("Ctrl+C",)),
    _A("paste", "Edit", "Paste", lambda w: w.files.paste(), ("Ctrl+V",), works_at_home=True),
    _A("select_all", "Edit", "Select All", lambda w: w.editing.select_all(), ("Ctrl+A",)),
    _turn("x", FLIP_X, "Flip Left and Right"),
    _turn("y", FLIP_Y, "Flip Top and Bottom"),
    _turn(">", CLOCKWISE, "Rotate Clockwise"),
    _turn("<", ANTICLOCKWISE, "Rotate Anticlockwise"),
    *(_nudge(*side) for side in _SIDES),
    _A("clear_inside", "Edit/Selection", "Clear Inside", lambda w: w.editing.clear_selection(True), ("Del",),
       is_enabled=_has_selection, starts_group=True),
    _A("clear_outside", "Edit/Selection", "Clear Outside", lambda w: w.editing.clear_selection(False),
       ("Shift+Del",), is_enabled=_has_selection),
    _A("advance_inside", "Edit/Selection", "Advance Inside", lambda w: w.editing.advance_part(True),
       ("Ctrl+Space",), is_enabled=_has_selection, repeats=True),
    _A("advance_outside", "Edit/Selection", "Advance Outside", lambda w: w.editing.advance_part(False),
       ("Shift+Space",), is_enabled=_has_selection, repeats=True),
    _A("place", "Edit/Pattern in Hand", "Place It", lambda w: w.placing.place(), ("V",), is_enabled=_has_ghost),
    _A("phase.previous", "Edit/Pattern in Hand", "Previous Phase", lambda w: w.placing.step_phase(-1), (",",),
       is_enabled=_has_ghost, repeats=True),
    _A("phase.next", "Edit/Pattern in Hand", "Next Phase", lambda w: w.placing.step_phase(1), (".",),
       is_enabled=_has_ghost, repeats=True),
    _A("paste_mode", "Edit/Pattern in Hand", "Paste Mode", lambda w: w.placing.cycle_mode(), ("Shift+M",),
       text=lambda w: f"Paste Mode: {w.placing.mode}"),
    _A("preview.further", "Edit/Pattern in Hand", "Preview Further", lambda w: w.placing.scale_preview(2), ("}",)),
    _A("preview.nearer", "Edit/Pattern in Hand", "Preview Nearer", lambda w: w.placing.scale_preview(0.5), ("{",)),
    *(_steer(*side) for side in _SIDES),
    _A("pointer.click", _POINTER, "Click at the Pointer", lambda w: w.canvas.keyboard.click(), ("D",),
       starts_group=True),
    _A("pointer.hold", _POINTER, "Start or End a Drag", lambda w: w.canvas.keyboard.click(holds=True), ("Shift+D",)),
    *map(_tool, TOOLS),
    *map(_symmetry, SYMMETRIES),
    _A("random", "Edit", "Random Soup", lambda w: w.editing.random_fill(), ("R",), "dice-5-outline",
       starts_group=True),
    _A("clear", "Edit", "Clear the Board", lambda w: w.editing.clear(), ("C",), "trash-can-outline"),
    _A("wrap", "Edit", "Wrap Edges", lambda w: w.editing.toggle_wrap(), ("W",), "all-inclusive",
       is_checked=lambda w: w.board.rule.grid.surface is not Surface.PLANE, starts_group=True),
    _A("board_size", "Edit", "Board Size…", lambda w: w.editing.choose_board_size(), ("Ctrl+B",), "crop"),

    _A("zoom_in", "View", "Zoom In", lambda w: w.canvas.zoom(1), ("+", "="), repeats=True),
    _A("zoom_out", "View", "Zoom Out", lambda w: w.canvas.zoom(-1), ("-",), repeats=True),
    _A("fit", "View", "Fit", lambda w: w.viewing.fit(), ("F",), "fit-to-screen-outline"),
    _A("fit_selection", "View", "Fit Selection", lambda w: w.viewing.fit_selection(), ("Shift+F",),
       is_enabled=_has_selection),
    _A("follow", "View", "Follow the Pattern", lambda w: w.viewing.toggle_follow(), ("T",),
       is_checked=lambda w: w.board.view.follows),
    *(_pan(*side) for side in _SIDES),
    _switch("grid", "Grid Lines", "G", starts_group=True),
    _switch("labels", "Object Labels", "O", "label-outline"),
    _A("fates", "View", "Neighbour Counts", lambda w: w.viewing.toggle_neighbours(), ("Shift+N",),
       is_checked=lambda w: w.board.view.shows_neighbours),
    _switch("trails", "Trails", "Shift+T"),
    _switch("legend", "Legend"),
    _switch("preview", "Outcome Preview", "Shift+P"),
    *(_choice("theme", theme.name) for theme in THEMES),
    *(_choice("appearance", name) for name in APPEARANCES),
    *map(_panel, ("Library", "Classifier", "Lab", "Lessons", "Timeline")),
    _A("search", "View", "Search Patterns", lambda w: w.search_library(), ("Ctrl+F",), starts_group=True),
    _A("next_tab", "View", "Next Tab", lambda w: w.tabs.cycle(1), ("Ctrl+Tab", "Ctrl+PgDown")),
    _A("previous_tab", "View", "Previous Tab", lambda w: w.tabs.cycle(-1), ("Ctrl+Shift+Tab", "Ctrl+PgUp")),
    _A("full_screen", "View", "Full Screen", lambda w: w.viewing.toggle_full_screen(), ("F11",),
       is_checked=lambda w: w.isFullScreen(), works_at_home=True),
    _A("escape", "View", "Cancel, or Go Home", lambda w: w.viewing.escape(), ("Esc",), works_at_home=True),

    _A("play", "Run", "Play or Pause", lambda w: w.running.play_or_pause(), ("Space", "Return", "Enter"), "play",
       text=lambda w: "Pause" if w.board.is_playing else "Play"),
    _A("step", "Run", "Step", lambda w: w.running.step(1), ("N",), "step-forward", repeats=True),
    _A("back", "Run", "Step Back", lambda w: w.running.step(-1), ("B", "Backspace"), "step-backward", repeats=True),
    _A("reset", "Run", "Reset", lambda w: w.running.reset(), ("Ctrl+R",), "restore"),
    _A("go_to", "Run", "Go to Generation…", lambda w: w.running.choose_generation(), ("Ctrl+G",)),
    _A("faster", "Run", "Faster", lambda w: w.running.set_speed(w.running.speed + 1), ("]",), repeats=True,
       starts_group=True),
    _A("slower", "Run", "Slower", lambda w: w.running.set_speed(w.running.speed - 1), ("[",), repeats=True),
    _A("longer", "Run", "Double the Step", lambda w: w.running.set_step_exponent(w.running.step_exponent + 1),
       ("Ctrl+]",), repeats=True),
    _A("shorter", "Run", "Halve the Step", lambda w: w.running.set_step_exponent(w.running.step_exponent - 1),
       ("Ctrl+[",), repeats=True),
    *map(_engine, ENGINE_NAMES),
    _A("classify", "Run", "Classify Now", lambda w: w.classify_now(), ("F6",), starts_group=True),

    _A("catalogue.add", "Catalogue", "Add to Catalogue", lambda w: w.cataloguing.add(), ("Ctrl+D",)),
    _A("catalogue.edit", "Catalogue", "Edit or Tag…", lambda w: w.cataloguing.edit(), ("F3",), "tag-edit-outline",
       is_enabled=lambda w: w.cataloguing.chosen, starts_group=True),
    _A("catalogue.origin", "Catalogue", "Show Origin", lambda w: w.cataloguing.show_origin(), (), "history",
       is_enabled=lambda w: len(w.cataloguing.chosen) == 1),
    _A("catalogue.delete", "Catalogue", "Move to Trash", lambda w: w.cataloguing.set_trashed(True), ("Ctrl+Del",),
       "delete-outline", is_enabled=lambda w: w.cataloguing.chosen and not w.mine.in_trash),
    _A("catalogue.restore", "Catalogue", "Restore from Trash", lambda w: w.cataloguing.set_trashed(False), (),
       "delete-restore", is_enabled=lambda w: w.cataloguing.chosen and w.mine.in_trash),
    _A("catalogue.empty", "Catalogue", "Empty the Trash…", lambda w: w.cataloguing.empty_trash()),
    _A("catalogue.import_folder", "Catalogue", "Import a Folder…", lambda w: w.cataloguing.import_folder(), (),
       "import", starts_group=True),
    _A("catalogue.import_zip", "Catalogue", "Import a Zip or Backup…", lambda w: w.cataloguing.import_archive()),
    _A("catalogue.export", "Catalogue", "Export Entries…", lambda w: w.cataloguing.export(), (), "export"),

    _A("lab.soups", "Lab", "Soup Search", lambda w: w.lab.show_page(w.lab.soups), ("F7",), works_at_home=True),
    _A("lab.collisions", "Lab", "Glider Collisions", lambda w: w.lab.show_page(w.lab.collisions), ("F8",),
       works_at_home=True),
    _A("lab.sweep", "Lab", "Sweep a Glider at the Selection", lambda w: w.lab.sweep_selection(), ("Shift+F8",),
       is_enabled=_has_selection),
    _A("lab.still_lifes", "Lab", "Every Still Life", lambda w: w.lab.show_page(w.lab.still_lifes), ("F9",),
       works_at_home=True),
    _A("species.new", "Lab/Three Species", "New Board", lambda w: w.variants.new_species_board(), works_at_home=True),
    *map(_colour, range(len(SPECIES.names))),
    _A("photo.open", _PHOTO, "Open a Photograph…", lambda w: w.variants.choose_image(), works_at_home=True),
    _A("photo.sample", _PHOTO, "Sample Picture", lambda w: w.variants.open_sample(), works_at_home=True),
    _A("photo.squares", _PHOTO, "Random Colour Squares…", lambda w: w.variants.open_squares(), works_at_home=True),
    _A("photo.start", _PHOTO, "Start from a Pattern…", lambda w: w.variants.start_from_pattern(),
       is_enabled=_has_picture, starts_group=True),
    _A("photo.threshold", _PHOTO, "Turn into a Pattern by Threshold", lambda w: w.variants.make_pattern(False),
       is_enabled=_has_picture),
    _A("photo.dither", _PHOTO, "Turn into a Pattern by Dithering", lambda w: w.variants.make_pattern(True),
       is_enabled=_has_picture),

    _A("help", "Help", "Rules, Mouse and Keys", lambda w: w.docks.toggle("Help"), ("F1",), works_at_home=True),
    _A("lessons", "Help", "Lessons", lambda w: w.lessons.begin(), ("Shift+F1",), works_at_home=True),
    _A("lessons.check", "Help", "Check My Answer", lambda w: w.lessons.act.click(), ("Ctrl+Return", "Ctrl+Enter"),
       is_enabled=lambda w: w.lessons.is_under_way and w.lessons.act.isVisible()),
    _A("lessons.next", "Help", "Next Step of the Lesson", lambda w: w.lessons.next.click(), ("Ctrl+Right",),
       is_enabled=lambda w: w.lessons.is_under_way),
    _A("lessons.forget", "Help", "Forget My Progress…", lambda w: w.lessons.forget_progress()),
    _A("about", "Help", "About LifeLab", lambda w: w.show_about(), works_at_home=True),
)
# fmt: on

# Action ids, the names of the toolbar's own controls, and None for a gap.
TOOLBAR = (
    "play", "step", "back", "reset", None, "speed", "step_size", None, *(f"tool.{name}" for name in TOOLS), None,
    "rule", "wrap", None, "random", "clear", None, "fit", "labels", "theme",
)  # fmt: skip

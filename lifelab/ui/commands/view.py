"""The View menu."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt

from lifelab.editor.settings import APPEARANCES
from lifelab.render.themes import THEMES
from lifelab.ui.actions import SIDES, Action
from lifelab.ui.context import Context
from lifelab.ui.panels.pattern_tabs import PatternTabs
from lifelab.ui.shell.desk import Desk
from lifelab.ui.shell.docks import Docks
from lifelab.ui.shell.pages import Pages


# fmt: off
def view_actions(context: Context, docks: Docks, pages: Pages, patterns: PatternTabs, desk: Desk) -> Iterator[Action]:
    workspace, window = context.workspace, context.parent
    view, settings, catalogue = workspace.view, workspace.settings, workspace.catalogue

    def switch(setting: str, title: str, *key_and_icon: Any, starts_group: bool = False) -> Action:
        return replace(Action(setting, "View", title, partial(view.toggle, setting), *key_and_icon),
                       is_checked=partial(getattr, settings, setting), starts_group=starts_group)

    def choice(setting: str, value: str) -> Action:
        def choose() -> None:
            view.set(setting, value)
            if setting == "appearance":
                context.appearance.apply()

        return Action(f"{setting}.{value.lower()}", f"View/{setting.capitalize()}", value, choose,
                      is_checked=lambda: getattr(settings, setting) == value, choice=setting, works_in_catalogue=True)

    def is_life_like() -> bool:
        return workspace.tab.rule.is_life_like

    def search() -> None:
        if not catalogue.is_in_front:
            docks.show("Library")
        field = (desk.browser if catalogue.is_in_front else patterns.current).search
        field.setFocus()
        field.selectAll()

    def cycle_tabs(direction: int) -> None:
        workspace.board_wanted.emit() if catalogue.is_in_front else workspace.cycle_tabs(direction)

    def toggle_full_screen() -> None:
        pages.show_board()
        window.setWindowState(window.windowState() ^ Qt.WindowState.WindowFullScreen)

    def escape() -> None:
        if pages.is_at_home:
            pages.show_board()
        elif catalogue.is_in_front:
            if workspace.notices.has_faults:
                workspace.notices.dismiss_faults()
            else:
                workspace.board_wanted.emit()
        elif not workspace.escape():
            toggle_full_screen() if window.isFullScreen() else pages.show_home()

    yield Action("zoom_in", "View", "Zoom In", partial(view.zoom, 1), "+ =", repeats=True)
    yield Action("zoom_out", "View", "Zoom Out", partial(view.zoom, -1), "-", repeats=True)
    yield Action("fit", "View", "Fit", view.fit, "F", "fit-to-screen-outline")
    yield Action("fit_selection", "View", "Fit Selection", view.fit_selection, "Shift+F",
                 is_enabled=lambda: workspace.tab.selection)
    yield Action("follow", "View", "Follow the Pattern", view.toggle_follow, "T",
                 is_checked=lambda: workspace.tab.view.follows)
    for side, dx, dy in SIDES:
        yield Action(f"pan.{side.lower()}", "View/Pan", f"Pan {side}", partial(view.pan, dx, dy), side, repeats=True)
    yield switch("grid", "Grid Lines", "G", starts_group=True)
    yield replace(switch("labels", "Object Labels", "O", "label-outline"), is_enabled=is_life_like)
    yield Action("neighbours", "View", "Neighbour Counts", view.toggle_neighbours, "Shift+N", is_enabled=is_life_like,
                 is_checked=lambda: workspace.tab.view.shows_neighbours)
    yield switch("trails", "Trails", "Shift+T")
    yield switch("legend", "Legend")
    yield switch("preview", "Outcome Preview", "Shift+P")
    yield from (choice("theme", theme.name) for theme in THEMES)
    yield from (choice("appearance", name) for name in APPEARANCES)
    for name in "Library", "Classifier", "Design", "Lab", "Lessons", "Timeline":
        yield Action(f"panel.{name.lower()}", "View/Panels", name, partial(docks.toggle, name),
                     is_checked=partial(docks.is_open, name))
    yield Action("search", "View", "Search Patterns", search, "Ctrl+F", starts_group=True, works_in_catalogue=True)
    yield Action("next_tab", "View", "Next Tab", partial(cycle_tabs, 1), "Ctrl+Tab Ctrl+PgDown",
                 works_in_catalogue=True)
    yield Action("previous_tab", "View", "Previous Tab", partial(cycle_tabs, -1), "Ctrl+Shift+Tab Ctrl+PgUp",
                 works_in_catalogue=True)
    yield Action("full_screen", "View", "Full Screen", toggle_full_screen, "F11", "fullscreen-exit",
                 is_checked=window.isFullScreen, works_at_home=True)
    yield Action("home", "View", "Home", pages.show_home, "Ctrl+Home", "home-outline")
    yield Action("escape", "View", "Cancel, or Go Home", escape, "Esc", works_at_home=True)

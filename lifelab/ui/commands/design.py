"""The Design menu."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from lifelab.editor.workspace import Workspace
from lifelab.searches.specification import Search
from lifelab.ui.actions import Action
from lifelab.ui.commands.circuits import circuit_actions
from lifelab.ui.context import Context
from lifelab.ui.controls import focus_first_in
from lifelab.ui.dialogs.forms import ask_rewind
from lifelab.ui.panels.design import DesignPanel
from lifelab.ui.shell.docks import Docks


def _open_task(workspace: Workspace, docks: Docks, panel: DesignPanel, kind: type[Search[Any]]) -> None:
    if not kind.needs_cells():
        workspace.clear_spare()
    docks.show_panel("Design")
    page = panel.show_task(kind.name)
    if kind.starts_from_menu and workspace.tab.frame and workspace.tab.frame.population:
        page.start()
    elif kind.starts_by_typing:
        focus_first_in(page.form)


# fmt: off
def design_actions(context: Context, docks: Docks, panel: DesignPanel) -> Iterator[Action]:
    workspace = context.workspace
    circuits, settings = workspace.circuits, workspace.settings

    def switch(setting: str, title: str, words: str, key: str = "", icon: str = "") -> Action:
        return Action(setting, "Design", title, partial(workspace.view.toggle, setting), key, icon,
                      is_checked=partial(getattr, settings, setting), words=words)

    def phase(name: str, key: str, generations: int, direction: str, icon: str) -> Action:
        title = f"{name.capitalize()} Phase"
        return Action(f"phase.{name}", "Design", title, partial(workspace.step_phase, generations), key, icon,
                      repeats=True, starts_group=generations < 0, needs="a selection or a pattern in hand",
                      words=f"move selected ships {direction}, timing",
                      is_enabled=lambda: workspace.tab.view.ghost or workspace.tab.selection,
                      text=lambda: title if workspace.tab.view.ghost else f"Move Selected Ships {direction}")

    def rewind() -> None:
        if generations := ask_rewind(context.parent):
            circuits.rewind(generations)

    def look_up_recipe() -> None:
        ghost = workspace.ghost.ghost
        workspace.recipes.look_up(ghost.as_pattern if ghost else None)

    for kind in panel.kinds:
        menu = "Design" if kind.builds_from_parts else "Design/Search for Cells"
        open_task = partial(_open_task, workspace, docks, panel, kind)
        yield Action(f"design.{kind.name}", menu, kind.menu_title or kind.title, open_task, kind.key,
                     words=kind.words, about=kind.blurb, fits=kind.fits)
    yield Action("suggests", "Design", "Suggest as I Draw", workspace.design.toggle_suggestions, "Shift+U",
                 is_checked=lambda: settings.suggests)
    yield replace(switch("lanes", "Lanes", "paths of gliders", "K", "sign-direction"), starts_group=True,
                  is_enabled=lambda: workspace.tab.rule.is_life_like, needs="a two-state rule like Life's")
    yield switch("snapping", "Snap to Lanes", "snapping")
    yield Action("snap.next", "Design", "Next Alternative", workspace.next_alternative, "E",
                 is_enabled=lambda: workspace.tab.view.snap or workspace.design.has_alternatives,
                 needs="a snapped part or a design's answer", is_in_menu=False,
                 fits=lambda chosen: chosen.is_in_hand)
    yield Action("check", "Design", "Where Does It Break?", workspace.check.start, "Shift+B", starts_group=True,
                 is_enabled=lambda: workspace.tab.rule.is_life_like, needs="a two-state rule like Life's",
                 words="check a circuit, debug, broken gun, damage, fault, does it work",
                 about="Finds the first lasting damage to a circuit, or proves that it works.")
    yield phase("previous", ",", -1, "Back", "step-backward")
    yield phase("next", ".", 1, "Forward", "step-forward")
    yield Action("rewind", "Design", "Rewind All Ships…", rewind, "Ctrl+,")
    yield Action("backdate", "Design", "As If There from the Start", workspace.ghost.backdate,
                 is_enabled=lambda: workspace.ghost.can_backdate, needs="a pattern that was just placed late",
                 is_in_menu=False, words="backdate")
    yield Action("recipe", "Design", "How Do I Make This?", look_up_recipe, "Shift+Q", starts_group=True,
                 fits=lambda chosen: chosen.period and chosen.rule.is_life_like,
                 words="recipe, glider synthesis, construct from gliders")
    yield from circuit_actions(context)

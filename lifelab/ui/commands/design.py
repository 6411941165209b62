"""The Design menu."""

from collections.abc import Iterator
from functools import partial

from lifelab.ui.actions import Action
from lifelab.ui.context import Context
from lifelab.ui.dialogs.forms import ask_rewind


# fmt: off
def design_actions(context: Context) -> Iterator[Action]:
    workspace = context.workspace
    circuits, settings = workspace.circuits, workspace.settings

    def switch(setting: str, title: str, key: str = "", icon: str = "") -> Action:
        return Action(setting, "Design", title, partial(workspace.view.toggle, setting), key, icon,
                      is_checked=partial(getattr, settings, setting))

    def phase(name: str, key: str, generations: int, words: str) -> Action:
        title = f"{name.capitalize()} Phase"
        return Action(f"phase.{name}", "Design", title, partial(workspace.step_phase, generations), key, repeats=True,
                      starts_group=generations < 0,
                      is_enabled=lambda: workspace.tab.view.ghost or workspace.tab.selection,
                      text=lambda: title if workspace.tab.view.ghost else f"Move Selected Ships {words}")

    def rewind() -> None:
        if generations := ask_rewind(context.parent):
            circuits.rewind(generations)

    yield switch("lanes", "Lanes", "K", "sign-direction")
    yield switch("snapping", "Snap to Lanes")
    yield Action("snap.next", "Design", "Snap Another Way", circuits.next_alternative, "E",
                 is_enabled=lambda: workspace.tab.view.snap)
    yield phase("previous", ",", -1, "Back")
    yield phase("next", ".", 1, "Forward")
    yield Action("rewind", "Design", "Rewind All Ships…", rewind, "Ctrl+,")
    yield Action("recipe", "Design", "How Do I Make This?", workspace.recipes.look_up, "Q", starts_group=True)

"""The Design menu's commands for the target and for loops."""

from collections.abc import Callable, Iterator

from lifelab.circuits.adjusting.filling import Filling
from lifelab.searches.specification import ChosenCells
from lifelab.ui.actions import Action
from lifelab.ui.context import Context
from lifelab.ui.dialogs.fillings import choose_filling
from lifelab.ui.dialogs.forms import ask_generation

# Filling is not offered for a selection of fewer cells.
_FEWEST_CELLS_IN_LOOP = 30
# A Herschel or the like has so many cells in its first generations.
_CELLS_OF_ACTIVE_SIGNALS = range(5, 30)
_LIFE_LIKE = "a two-state rule like Life's"


def _may_be_signal(chosen: ChosenCells) -> bool:
    return chosen.is_ship or (not chosen.period and chosen.population in _CELLS_OF_ACTIVE_SIGNALS)


# fmt: off
def circuit_actions(context: Context) -> Iterator[Action]:
    workspace = context.workspace

    def set_target_generation() -> None:
        target = workspace.tab.view.target
        assert target
        generation = ask_generation(context.parent, target.generation, 0, "Target's Generation", "Set")
        if generation is not None:
            workspace.target.set_generation(generation)

    def offer_fillings(fillings: list[Filling], fill: Callable[[Filling], None]) -> None:
        if filling := choose_filling(context.parent, fillings):
            fill(filling)

    workspace.sliding.fillings_found.connect(offer_fillings)
    yield Action("fill", "Design", "Fill This Loop…", workspace.sliding.offer_fillings, "Shift+L", starts_group=True,
                 is_enabled=lambda: workspace.tab.rule.is_life_like, needs=_LIFE_LIKE,
                 fits=lambda chosen: not chosen.is_in_hand and chosen.population >= _FEWEST_CELLS_IN_LOOP,
                 words="period of a loop or gun, space gliders evenly, more signals, slide, trombone",
                 about="Spaces signals evenly round a loop or a gun, and offers the periods that work.")
    yield Action("target.pin", "Design", "Pin as Target", workspace.target.pin, "Shift+K", "target",
                 is_enabled=lambda: workspace.tab.rule.is_life_like, needs=_LIFE_LIKE,
                 fits=_may_be_signal, words="goal, destination, measure against",
                 about="Marks where a signal must be: the one in hand or chosen, or the input of a part.")
    yield Action("target.generation", "Design", "Target's Generation…", set_target_generation,
                 is_enabled=lambda: workspace.tab.view.target, needs="a pinned target", words="when, arrival time")
    yield Action("target.unpin", "Design", "Unpin the Target", workspace.target.unpin,
                 is_enabled=lambda: workspace.tab.view.target, needs="a pinned target", words="remove, clear the goal")

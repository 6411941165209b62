"""The Run menu."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtGui import QIcon

from lifelab.engines.registry import ENGINE_NAMES
from lifelab.ui.actions import Action
from lifelab.ui.context import Context
from lifelab.ui.dialogs.forms import ask_generation
from lifelab.ui.shell.docks import Docks


# fmt: off
def run_actions(context: Context, docks: Docks) -> Iterator[Action]:
    workspace = context.workspace
    run = context.workspace.run
    repeating = partial(Action, repeats=True)

    def choose_generation() -> None:
        frame = workspace.tab.frame
        generation = ask_generation(context.parent, frame.generation, frame.first_generation) if frame else None
        if generation is not None:
            run.go_to(generation)

    def engine(name: str) -> Action:
        return Action(f"engine.{name}", "Run/Engine", name, partial(run.pin_engine, name),
                      is_checked=lambda: workspace.tab.frame and workspace.tab.frame.pinned == name, choice="engine",
                      words="algorithm")

    def play_icon() -> QIcon:
        return context.appearance.icon("pause" if workspace.tab.is_playing else "play", "#ffffff")

    def classify() -> None:
        docks.show_panel("Classifier")
        workspace.classifier.classify_now()

    yield Action("play", "Run", "Play or Pause", run.play_or_pause, "Space Return Enter", live_icon=play_icon,
                 text=lambda: "Pause" if workspace.tab.is_playing else "Play",
                 words="play, pause, run, start, stop, go, resume, animate")
    yield repeating("step", "Run", "Step", partial(run.step, 1), "N", "chevron-right",
                    words="next generation, step forward, advance, one generation")
    yield repeating("back", "Run", "Step Back", partial(run.step, -1), "B Backspace", "chevron-left",
                    words="previous generation, go back, backwards")
    yield Action("reset", "Run", "Reset", run.reset, "Ctrl+R", "page-first",
                 words="restart, rewind, back to the start, first generation, go to the beginning")
    yield Action("go_to", "Run", "Go to Generation…", choose_generation, "Ctrl+G",
                 words="go to, jump, skip ahead, fast forward")
    yield repeating("faster", "Run", "Faster", lambda: run.set_speed(workspace.speed + 1), "]", starts_group=True,
                    words="speed up, increase the speed, quicker")
    yield repeating("slower", "Run", "Slower", lambda: run.set_speed(workspace.speed - 1), "[",
                    words="slow down, decrease the speed")
    yield repeating("longer", "Run", "Double the Step", lambda: run.set_step(workspace.step_exponent + 1), "Ctrl+]",
                    is_in_menu=False, words="larger step size, increase the step")
    yield repeating("shorter", "Run", "Halve the Step", lambda: run.set_step(workspace.step_exponent - 1), "Ctrl+[",
                    is_in_menu=False, words="smaller step size, decrease the step")
    yield from map(engine, ENGINE_NAMES)
    yield Action("classify", "Run", "Classify Now", classify, "F6", starts_group=True,
                 words="classify, identify, analyse, what is this, find the period, census, count objects, "
                       "how many cells, population")

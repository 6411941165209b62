"""What a reaction is called, and its figures."""

from collections import Counter
from typing import TypedDict

from lifelab.analysis.objects.signals import GLIDER, HERSCHEL, Signal
from lifelab.analysis.reactions.passage import Passage
from lifelab.analysis.words import in_sentence, things_in_words
from lifelab.core import counted

# Which way a Herschel that goes to the right is sent.
_TURNS = {(1, 0): "F", (0, 1): "R", (0, -1): "L", (-1, 0): "B"}
_TURN_WORDS = {"F": "straight on", "R": "to the right", "L": "to the left", "B": "back"}


class Reaction(TypedDict):
    """The value of a classification's `reaction`. What does not apply to its role is None."""

    role: str
    inputs: list[str]
    outputs: list[str]
    angle: int | None
    colour: str | None
    turn: str | None
    delay: int | None
    repeat_time: int | None
    cost: int | None
    product: dict[str, int] | None


def plain_reaction(role: str, inputs: list[str], outputs: list[str]) -> Reaction:
    return Reaction(
        role=role, inputs=inputs, outputs=outputs, angle=None, colour=None, turn=None, delay=None, repeat_time=None,
        cost=None, product=None,
    )  # fmt: skip


def name_of_signal(signal: Signal) -> str:
    return in_sentence(signal.kind.name)


def reaction_of(passage: Passage) -> Reaction:
    """All but the repeat time, which takes more work."""
    inputs, outputs = passage.inputs, [output.signal for output in passage.outputs]
    names = {signal.kind.name for signal in (*inputs, *outputs)}
    if not all(signal.is_ship for signal in (*inputs, *outputs)):
        role = "conduit"
    elif not outputs:
        role = "eater"
    else:
        role = "splitter" if len(outputs) > len(inputs) else "reflector" if names == {GLIDER} else "conduit"
    reaction = plain_reaction(role, [*map(name_of_signal, inputs)], [*map(name_of_signal, outputs)])
    active = [signal for signal in outputs if not signal.is_ship]
    if role == "reflector" and len(inputs) == 1:
        (before,), (after,) = inputs, outputs
        reaction["angle"] = 90 - 45 * (before.move[0] * after.move[0] + before.move[1] * after.move[1])
        reaction["colour"] = "preserving" if _colour(before) == _colour(after) else "changing"
    elif len(inputs) == len(active) == 1 and inputs[0].kind.name == active[0].kind.name == HERSCHEL:
        orientation = active[0].orientation.then(inputs[0].orientation.inverse)
        reaction["turn"] = _TURNS[orientation.of_cell(1, 0)] + "x" * orientation.mirrors
        reaction["delay"] = active[0].birth - inputs[0].birth
    return reaction


def _colour(glider: Signal) -> int:
    x, y = glider.orientation.of_cell(2, 0)
    return (glider.x + x + glider.y + y) % 2


def title_of(reaction: Reaction, name: str | None) -> str:
    """What to call it, given the library's name for its scaffold."""
    if reaction["turn"]:
        return f"Herschel conduit {reaction['turn']}{reaction['delay']}"
    return name or reaction["role"].capitalize()


def describe_reaction(reaction: Reaction) -> str:
    """What a scaffold does, as the rest of a sentence that it begins."""
    inputs, outputs, turn = (
        things_in_words(Counter(reaction["inputs"])),
        things_in_words(Counter(reaction["outputs"])),
        reaction["turn"],
    )
    if reaction["colour"]:
        does = f"turns a glider by {reaction['angle']}°" if reaction["angle"] else "passes a glider straight on"
        does += f" and {'keeps' if reaction['colour'] == 'preserving' else 'changes'} its colour"
    elif turn:
        mirrored = ", mirrored," if turn.endswith("x") else ""
        does = f"sends a Herschel {_TURN_WORDS[turn[0]]}{mirrored} in {counted(reaction['delay'] or 0, 'generation')}"
    elif not outputs:
        does = f"swallows {inputs}"
    else:
        does = f"{'splits' if reaction['role'] == 'splitter' else 'turns'} {inputs} into {outputs}"
    return does + (f"; repeat time {reaction['repeat_time']:,}" if reaction["repeat_time"] else "")

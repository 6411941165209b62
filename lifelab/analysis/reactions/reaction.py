"""What a reaction is called, and its figures."""

from collections import Counter
from collections.abc import Iterable, Sequence

from lifelab.analysis.budget import Budget
from lifelab.analysis.known_patterns import name_of
from lifelab.analysis.objects.signals import GLIDER, HERSCHEL, Signal
from lifelab.analysis.reaction_findings import Reaction
from lifelab.analysis.reactions.contents import take_apart
from lifelab.analysis.reactions.glider_paths import glider_path
from lifelab.analysis.reactions.passage import Passage
from lifelab.analysis.words.names import in_sentence
from lifelab.core import Rule

# By the direction in which a Herschel comes out that went in to the right.
_TURNS = {(1, 0): "F", (0, 1): "R", (0, -1): "L", (-1, 0): "B"}
# This follows the turn's letter if the Herschel comes out mirrored.
_MIRRORED = "x"


def plain_reaction(role: str, inputs: list[str], outputs: list[str]) -> Reaction:
    """A reaction with none of the figures."""
    return Reaction(
        role=role,
        inputs=inputs,
        outputs=outputs,
        every=None,
        angle=None,
        colour=None,
        turn=None,
        delay=None,
        lane_shift=None,
        paths=None,
        repeat_time=None,
        blocked_gaps=None,
        cost=None,
        product=None,
        product_names=None,
    )


def reaction_of(*passages: Passage) -> Reaction:
    """The reaction of a passage, or of the passages of a round. It lacks the spacing, which takes more work."""
    first = passages[0]
    outputs = [output.signal for passage in passages for output in passage.outputs]
    outputs.sort(key=lambda signal: signal.is_ship)
    reaction = plain_reaction(role_of(first.inputs, outputs), names_of(first.inputs), names_of(outputs))
    reaction["every"] = len(passages)
    if len(first.inputs) != 1:
        return reaction
    before = first.inputs[0]
    active = [signal for signal in outputs if not signal.is_ship]
    if reaction["role"] == "reflector":
        path = glider_path(before, outputs[0], first.contact)
        reaction["angle"] = path["angle"]
        reaction["colour"] = path["colour"]
        reaction["delay"] = path["delay"]
        reaction["lane_shift"] = path["lane_shift"]
    elif reaction["role"] == "splitter" and before.kind.name == GLIDER:
        gliders = [signal for signal in outputs if signal.kind.name == GLIDER]
        reaction["paths"] = [glider_path(before, glider, first.contact) for glider in gliders]
    elif len(active) == 1 and not before.is_ship:
        reaction["delay"] = active[0].formed - before.formed
        if before.kind.name == active[0].kind.name == HERSCHEL:
            reaction["turn"] = _turn(before, active[0])
    return reaction


def factory_of(passage: Passage, product: dict[str, int], rule: Rule) -> Reaction:
    """The reaction of a passage that leaves a product with that census."""
    outputs = [output.signal for output in passage.outputs]
    reaction = plain_reaction("factory", names_of(passage.inputs), names_of(outputs))
    reaction["every"] = 1
    reaction["product"] = product
    reaction["product_names"] = [in_sentence(name_of(code, rule) or code) for code in Counter(product).elements()]
    return reaction


def reaction_of_round(passages: Sequence[Passage], rule: Rule) -> Reaction:
    """The reaction of a `working_round`, which may be a factory's."""
    if passages[-1].is_whole:
        return reaction_of(*passages)
    made = take_apart(passages[0].left_over, rule, Budget()).objects
    return factory_of(passages[0], dict(Counter(each.apgcode for each in made)), rule)


def names_of(signals: Iterable[Signal]) -> list[str]:
    return [in_sentence(signal.kind.name) for signal in signals]


def role_of(inputs: Sequence[Signal], outputs: Sequence[Signal]) -> str:
    signals = [*inputs, *outputs]
    if not all(signal.is_ship for signal in signals):
        return "conduit"
    if not outputs:
        return "eater"
    if len(outputs) > len(inputs):
        return "splitter"
    if len(outputs) == len(inputs) and all(signal.kind.name == GLIDER for signal in signals):
        return "reflector"
    return "conduit"


def _turn(before: Signal, after: Signal) -> str:
    """The letters by which a Herschel conduit is named, such as `R` or `Fx`."""
    change = after.orientation.then(before.orientation.inverse)
    letter = _TURNS[change.of_cell(1, 0)]
    return letter + _MIRRORED if change.mirrors else letter

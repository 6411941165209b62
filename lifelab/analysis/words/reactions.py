"""Reactions in words: their titles, sentences and rows of detail."""

from collections import Counter

from lifelab.analysis.reaction_findings import DELAY_MODULUS, Damage, DamagedObject, GliderPath, Reaction
from lifelab.analysis.words.names import in_sentence, things_in_words, with_article
from lifelab.analysis.words.objects import census_words, objects_in_words
from lifelab.core import Rule, counted

# A label and its text.
Row = tuple[str, str]
# More damaged objects than this are only counted: in a sentence, and in a row of details.
_MAX_DAMAGED_IN_SENTENCE = 2
_MAX_DAMAGED_IN_ROW = 6
_ORDINALS = {2: "second", 3: "third", 4: "fourth", 5: "fifth"}
_TURN_WORDS = {
    "F": "straight on",
    "R": "to the right",
    "L": "to the left",
    "B": "back",
    "Fx": "straight on, mirrored,",
    "Rx": "to the right, mirrored,",
    "Lx": "to the left, mirrored,",
    "Bx": "back, mirrored,",
}


def title_of(reaction: Reaction, name: str | None) -> str:
    """What to call it, given the library's name for its scaffold."""
    if reaction["turn"]:
        designation = f"{reaction['turn']}{reaction['delay']}"
        # A name may go on from the designation, as F194-2 does.
        if not name or name.startswith(designation):
            return f"Herschel conduit {name or designation}"
    return name or reaction["role"].capitalize()


def reaction_summary(reaction: Reaction, name: str | None) -> str:
    return f"{title_of(reaction, name)}: {describe_reaction(reaction)}"


def describe_reaction(reaction: Reaction) -> str:
    """What a scaffold does, as the rest of a sentence that it begins."""
    words = effect_of(reaction)
    if reaction["repeat_time"]:
        words += f"; repeat time {reaction['repeat_time']:,}"
    if blocked := reaction["blocked_gaps"]:
        span = _range_words([blocked[0][0], blocked[-1][1]])
        words += f", but not {span}" if len(blocked) == 1 else f", but not every gap from {span}"
    return words


def effect_of(reaction: Reaction) -> str:
    """The same without the repeat time."""
    inputs = _inputs_in_words(reaction)
    outputs = things_in_words(Counter(reaction["outputs"]))
    if reaction["colour"]:
        path = f"turns {inputs} by {reaction['angle']}°" if reaction["angle"] else f"passes {inputs} straight on"
        return f"{path} and {'keeps' if reaction['colour'] == 'preserving' else 'changes'} its colour"
    if reaction["turn"]:
        return f"sends {inputs} {_TURN_WORDS[reaction['turn']]} in {counted(reaction['delay'] or 0, 'generation')}"
    if reaction["role"] == "factory":
        made = f"makes {things_in_words(Counter(reaction['product_names']))} from {inputs}"
        return f"{made}, and sends out {outputs}" if outputs else made
    if not outputs:
        return f"swallows {inputs}"
    verb = "splits" if reaction["role"] == "splitter" else "turns"
    if reaction["delay"]:
        return f"{verb} {inputs} into {outputs} in {counted(reaction['delay'], 'generation')}"
    return f"{verb} {inputs} into {outputs}"


def _inputs_in_words(reaction: Reaction) -> str:
    """Such as `a glider`, `3 gliders`, `every second glider` or `every 2 gliders`."""
    every = reaction["every"] or 1
    first = reaction["inputs"][0]
    follows_one_signal = bool(reaction["colour"] or reaction["turn"])
    if every == 1:
        return with_article(first) if follows_one_signal else things_in_words(Counter(reaction["inputs"]))
    if follows_one_signal:
        return f"every {_ORDINALS.get(every, f'{every}th')} {first}"
    return f"every {things_in_words({first: every})}"


def _range_words(gaps: list[int]) -> str:
    first, last = gaps
    return f"{first:,}" if first == last else f"{first:,} to {last:,}"


def reaction_rows(reaction: Reaction) -> list[Row]:
    """The details of a reaction, each as a label and its text."""
    rows = [("Role", reaction["role"]), ("Takes", things_in_words(Counter(reaction["inputs"])))]
    if reaction["outputs"]:
        rows.append(("Gives", things_in_words(Counter(reaction["outputs"]))))
    if reaction["product_names"]:
        rows.append(("Makes", things_in_words(Counter(reaction["product_names"]))))
    if (reaction["every"] or 1) > 1:
        rows.append(("Whole after", counted(reaction["every"] or 1, "signal")))
    if reaction["cost"]:
        rows.append(("Cost", counted(reaction["cost"], "glider")))
    rows += _path_rows(reaction)
    if reaction["repeat_time"]:
        rows.append(("Repeat time", counted(reaction["repeat_time"], "generation")))
    if reaction["blocked_gaps"]:
        rows.append(("Blocked gaps", ", ".join(map(_range_words, reaction["blocked_gaps"]))))
    return rows


def _path_rows(reaction: Reaction) -> list[Row]:
    """Where the outputs go, and when."""
    rows = []
    delay = reaction["delay"]
    if reaction["colour"] and delay is not None:
        rows += [("Angle", f"{reaction['angle']}°"), ("Colour", reaction["colour"])]
        rows.append(("Delay", f"{counted(delay, 'generation')}, or {delay % DELAY_MODULUS} mod {DELAY_MODULUS}"))
    elif reaction["turn"]:
        rows.append(("Turn, delay", f"{reaction['turn']}, {counted(delay or 0, 'generation')}"))
    elif delay:
        rows.append(("Delay", counted(delay, "generation")))
    if reaction["lane_shift"] is not None:
        rows.append(("Lane shift", _shift_words(reaction["lane_shift"])))
    for number, path in enumerate(reaction["paths"] or (), start=1):
        rows.append((f"Glider {number}", _path_words(path)))
    return rows


def _shift_words(lanes: int) -> str:
    if not lanes:
        return "none"
    return f"{counted(abs(lanes), 'lane')} to the {'left' if lanes > 0 else 'right'}"


def _path_words(path: GliderPath) -> str:
    words = f"{path['angle']}°, colour-{path['colour']}, delay {path['delay']:,}"
    return f"{words}, {_shift_words(path['lane_shift'])}" if path["lane_shift"] else words


def recipe_title(synthesis: Reaction, rule: Rule) -> str:
    """Such as `Makes a ship from a pond and 1 glider`."""
    cost = synthesis["cost"] or 0
    used = " and ".join([*map(with_article, synthesis["inputs"][:-cost]), counted(cost, "glider")])
    made = things_in_words(Counter(synthesis["product_names"])) or objects_in_words(synthesis["product"] or {}, rule)
    return f"Makes {made} from {used}"


def summary_with_cost(summary: str, cost: int) -> str:
    """The summary of a gun, puffer or rake that gliders make."""
    return f"{summary}; made from {counted(cost, 'glider')}"


def damage_title(damage: Damage) -> str | None:
    """What to call a board that is nearly a reaction; None if it is far from one."""
    return f"Nearly {with_article(damage['role'])}" if damage["role"] else None


def damage_summary(damage: Damage, summary: str, rule: Rule) -> str:
    """The summary of a board with damage, given that of what becomes of it."""
    if title := damage_title(damage):
        return f"{title}: {describe_damage(damage, rule)}"
    return f"{summary}; {describe_damage(damage, rule)}"


def describe_damage(damage: Damage, rule: Rule) -> str:
    """What goes wrong, as the rest of a sentence."""
    faults = []
    if objects := damage["objects"]:
        damaged = _objects_in_sentence(objects)
        faults.append(f"{damaged} {'is' if len(objects) == 1 else 'are'} left damaged")
    if not damage["role"]:
        return faults[0]
    if debris := damage["debris"]:
        faults.append(f"{objects_in_words(debris, rule)} {'is' if sum(debris.values()) == 1 else 'are'} left over")
    inputs = things_in_words(Counter(damage["inputs"]))
    return f"turns {inputs} into {things_in_words(Counter(damage['outputs']))}, but {' and '.join(faults)}"


def _objects_in_sentence(objects: list[DamagedObject]) -> str:
    phrases = [f"the {_object_with_place(each)}" for each in objects]
    if len(objects) > _MAX_DAMAGED_IN_SENTENCE:
        return f"{phrases[0]} and {len(objects) - 1:,} more objects"
    return " and ".join(phrases)


def damage_rows(damage: Damage, rule: Rule) -> list[Row]:
    """The details of a board that is nearly a reaction."""
    rows = []
    if damage["role"]:
        rows.append(("Nearly", with_article(damage["role"])))
    if objects := damage["objects"]:
        words = ", ".join(map(_object_with_place, objects[:_MAX_DAMAGED_IN_ROW]))
        if len(objects) > _MAX_DAMAGED_IN_ROW:
            words += f" and {len(objects) - _MAX_DAMAGED_IN_ROW:,} more"
        rows.append(("Damaged", words))
    if damage["debris"]:
        rows.append(("Debris", census_words(damage["debris"], rule)))
    return rows


def _object_with_place(damaged: DamagedObject) -> str:
    x, y, _, _ = damaged["bounds"]
    return f"{in_sentence(damaged['name'] or 'object')} at ({x}, {y})"

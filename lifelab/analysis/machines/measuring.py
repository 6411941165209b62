"""Working out the facts of the library's components by running them."""

from collections import Counter
from collections.abc import Iterator
from functools import reduce
from operator import and_

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.component_facts import ComponentFacts
from lifelab.analysis.known_patterns import COMPONENT, component_rows, known_patterns
from lifelab.analysis.machines.working_part import WorkingPart
from lifelab.analysis.objects.symmetry import among
from lifelab.analysis.reactions.contents import take_apart
from lifelab.analysis.reactions.naming import scaffold_key
from lifelab.analysis.reactions.passage import Passage, scaffold_states, working_round
from lifelab.analysis.reactions.reaction import reaction_of_round
from lifelab.analysis.reactions.repeat_time import spacing_of
from lifelab.analysis.words.components import component_sentences
from lifelab.core import LIFE, Ints, PatternError
from lifelab.formats.codecs.apgcode import least_body
from lifelab.formats.reader import read_text


def measure_library() -> Iterator[ComponentFacts]:
    """The facts of the components that have files, and then of those in the table."""
    taken_keys = {known.apgcode for known in known_patterns() if known.kind != COMPONENT}
    for name, text in component_texts().items():
        facts = measure_component(name, text)
        yield facts._replace(shares_scaffold=not taken_keys.isdisjoint(facts.scaffold_keys))
        taken_keys.update(facts.scaffold_keys)


def component_texts() -> dict[str, str]:
    """The RLE of each, by name."""
    in_files = {
        known.name: known.path.read_text("utf-8")
        for known in known_patterns()
        if known.kind == COMPONENT and known.path
    }
    return in_files | {row.name: row.rle for row in component_rows()}


def measure_component(name: str, text: str) -> ComponentFacts:
    """All its facts but `shares_scaffold`, which depends on the rest of the library."""
    budget = Budget()
    contents = take_apart(read_text(text)[0].pattern.cells, LIFE, budget)
    scaffold = contents.scaffold
    if not scaffold or len(contents.signals) != 1 or len(contents.active):
        raise PatternError(f"{name} is not a scaffold with one signal")
    [signal] = contents.signals
    passages = working_round(scaffold, [signal], LIFE, budget)
    if not passages:
        raise PatternError(f"{name} does not survive its signal")
    reaction = reaction_of_round(passages, LIFE)
    blocked_gaps: list[int] = []
    if passages[-1].is_whole:
        spacing = spacing_of(passages, LIFE, budget)
        reaction["repeat_time"] = spacing.repeat_time
        blocked_gaps = [gap for gaps in spacing.blocked_gaps for gap in gaps]
    states = scaffold_states(passages)
    objects = [contents.objects, *(take_apart(state.phases[0], LIFE, budget).objects for state in states[1:])]
    census = reduce(and_, (Counter(each.apgcode for each in of_state) for of_state in objects))
    is_tidied = any(not output.signal.is_ship and output.taken > output.since for output in passages[0].outputs)
    return ComponentFacts(
        name=name,
        role=reaction["role"],
        period=scaffold.period,
        input=reaction["inputs"][0],
        lead=signal.kind.lead,
        outputs=tuple(reaction["outputs"]),
        products=tuple(reaction["product_names"] or ()),
        every=len(passages),
        turn=reaction["turn"],
        angle=reaction["angle"],
        colour=reaction["colour"],
        delay=reaction["delay"],
        repeat_time=reaction["repeat_time"],
        blocked_gaps=tuple(blocked_gaps),
        objects=tuple(sorted(census.elements())),
        scaffold_keys=tuple(scaffold_key(state, LIFE) for state in states),
        shares_scaffold=False,
        scaffold_cells=_spelled(scaffold.phases[0]),
        signal_cells=_spelled(signal.cells()),
        steady_cells=_spelled(_steady_cells(passages)),
        sentence=component_sentences(reaction, scaffold.period, signal.kind.lead, is_tidied),
    )


def _steady_cells(passages: list[Passage]) -> Ints:
    first, *others = WorkingPart.of(passages, LIFE).steady
    cells = first.live
    for template in others:
        cells = cells[among(cells, template.live)]
    return cells


def _spelled(cells: Ints) -> str:
    """An empty set of cells is spelled as one dead cell."""
    width, height = cells.max(axis=0, initial=0) + 1
    array = np.zeros((height, width), np.uint8)
    array[cells[:, 1], cells[:, 0]] = 1
    return least_body([array]) or "0"

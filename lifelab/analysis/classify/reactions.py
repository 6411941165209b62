"""Telling whether a board that settles is a reaction: an eater, reflector, splitter, conduit or synthesis."""

from dataclasses import replace

from lifelab.analysis.budget import Budget
from lifelab.analysis.classify.classification import Classification
from lifelab.analysis.classify.verdicts import objects_in_words
from lifelab.analysis.known_patterns import name_of
from lifelab.analysis.objects.apgcodes import apgcode_of
from lifelab.analysis.reactions.contents import Contents, may_hold_signals, take_apart
from lifelab.analysis.reactions.passage import follow
from lifelab.analysis.reactions.reaction import describe_reaction, plain_reaction, reaction_of, title_of
from lifelab.analysis.reactions.repeat_time import repeat_time
from lifelab.analysis.reactions.synthesis import are_gliders_from_afar
from lifelab.analysis.words import in_sentence, with_article
from lifelab.core import Pattern, counted
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.stepping import advanced

_MOST_CELLS = 20_000


def with_reaction(pattern: Pattern, result: Classification, budget: Budget, options: EngineOptions) -> Classification:
    """The verdict on a two-state pattern, with its reaction and a sentence about that if it is one."""
    rule = pattern.rule
    if result.kind != "settles" or not result.lifespan or rule.grid.is_bounded or pattern.population > _MOST_CELLS:
        return result
    cells = pattern.alive.moved_to(0, 0).cells()
    if not may_hold_signals(cells, rule):
        return result
    parts = take_apart(cells, rule, budget)
    if len(parts.active) or not parts.signals:
        return result
    if parts.scaffold and (passage := follow(parts.scaffold, parts.signals, rule, budget)):
        # Ships that merely fly past are no part of it.
        passers = {output.signal.identity for output in passage.outputs}
        inputs = [signal for signal in parts.signals if signal.identity not in passers]
        if 0 < len(inputs) < len(parts.signals):
            passage = follow(parts.scaffold, inputs, rule, budget) or passage
        reaction = reaction_of(passage)
        if len(passage.inputs) == 1:
            reaction["repeat_time"] = repeat_time(passage, budget)
        name = name_of(apgcode_of(parts.scaffold, rule), rule)
        summary = f"{title_of(reaction, name)}: {describe_reaction(reaction)}"
        return replace(result, reaction=reaction, name=name, summary=summary, is_methuselah=False, ends_as=None)
    return _as_synthesis(pattern, parts, result, budget, options) or result


def _as_synthesis(
    pattern: Pattern, parts: Contents, result: Classification, budget: Budget, options: EngineOptions
) -> Classification | None:
    gliders, product, rule, lifespan = parts.signals, result.census or {}, pattern.rule, result.lifespan or 0
    is_one_object = sum(product.values()) == 1
    # A step turns one object into another. Gliders that merely wreck something make nothing.
    is_step = len(parts.objects) == 1 and is_one_object and parts.objects[0][0] not in product
    start = pattern.with_cells(pattern.alive.moved_to(0, 0))
    if (parts.objects and not is_step) or not are_gliders_from_afar(start, parts, budget, options):
        return None
    if any(code.startswith("xq") for code in product):
        left = set(map(tuple, advanced(start, lifespan, options, budget.progress).cells.tolist()))
        if any(left.issuperset(map(tuple, glider.cells(lifespan).tolist())) for glider in gliders):
            return None
    starts = [name_of(code, rule) or code for code, _ in parts.objects]
    reaction = plain_reaction("synthesis", [*map(in_sentence, starts), *["glider"] * len(gliders)], [])
    reaction["cost"], reaction["product"] = len(gliders), dict(product)
    name = result.outcome and result.outcome.name
    made = with_article(name) if name else objects_in_words(product, rule)
    used = " and ".join([*map(with_article, starts), counted(len(gliders), "glider")])
    if result.is_methuselah and not name:
        return replace(result, reaction=reaction)
    return replace(result, reaction=reaction, summary=f"Makes {made} from {used}")

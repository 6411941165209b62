"""Telling whether a board is a reaction: an eater, reflector, splitter, conduit, factory or synthesis."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from lifelab.analysis.budget import Budget, OutOfBudget
from lifelab.analysis.classify.classification import Classification
from lifelab.analysis.counted_engine import run_for
from lifelab.analysis.known_patterns import name_of
from lifelab.analysis.objects.apgcodes import is_spaceship_code
from lifelab.analysis.reaction_findings import Reaction
from lifelab.analysis.reactions.contents import Contents, may_hold_signals, take_apart
from lifelab.analysis.reactions.damage import Aftermath, aftermath_of, damage_of
from lifelab.analysis.reactions.naming import name_of_reaction
from lifelab.analysis.reactions.passage import Passage, follow_round
from lifelab.analysis.reactions.reaction import factory_of, plain_reaction, reaction_of
from lifelab.analysis.reactions.repeat_time import spacing_of
from lifelab.analysis.reactions.run import RunEnding
from lifelab.analysis.reactions.streams import IncomingStream, stream_by_outcome, stream_by_trial
from lifelab.analysis.reactions.synthesis import any_flies_on, are_gliders_from_afar
from lifelab.analysis.words.names import in_sentence
from lifelab.analysis.words.reactions import damage_summary, reaction_summary, recipe_title, summary_with_cost
from lifelab.core import Pattern, Rect
from lifelab.engines.protocol import EngineOptions

# A larger board is not taken apart to see whether it is a reaction, and that takes at most this much work.
_MAX_CELLS = 20_000
_WORK_TO_TAKE_APART = 3_000_000
# A board that does not settle is far more often a machine, which cannot be taken apart, than a reaction.
_WORK_TO_TAKE_MACHINE_APART = 100_000
# A splitter leaves more ships than went in.
_MAX_ENDING_CELLS = 100_000
# While a scaffold is at work, at most this many of its objects, with so many cells, are out of shape.
_MAX_OBJECTS_AT_WORK = 12
_MAX_CELLS_AT_WORK = 400
_SOURCES = ("gun", "puffer", "rake")


def with_reaction(pattern: Pattern, result: Classification, budget: Budget, options: EngineOptions) -> Classification:
    """The verdict on a two-state pattern, with its reaction if it is one, or its damage if it nearly is.

    If the budget runs out, the verdict is left as it was, or has a reaction without a repeat time.
    """
    if not _may_be_reaction(result) or pattern.rule.grid.is_bounded or not 0 < pattern.population <= _MAX_CELLS:
        return result
    with suppress(OutOfBudget):
        return _ReactionFinder(pattern, result, budget, options).verdict()
    return result


def _may_be_reaction(result: Classification) -> bool:
    """Whether the board changes for good. A conduit's output, left alone, may turn into anything."""
    if result.kind == "settles":
        return bool(result.lifespan)
    return result.is_delayed or result.kind in ("growing", "undecided")


class _ReactionFinder:
    """Tries each kind of reaction on a board. Its cells are counted from the corner of the board's box."""

    def __init__(self, pattern: Pattern, result: Classification, budget: Budget, options: EngineOptions) -> None:
        bounds = pattern.bounds or Rect(0, 0, 0, 0)
        self._origin = bounds.x, bounds.y
        self._start = pattern.with_cells(pattern.alive.moved_to(0, 0))
        self._rule = pattern.rule
        self._result = result
        self._budget = budget
        self._options = options
        # The generation by which it has settled, or 0 if it does not.
        self._lifespan = (result.lifespan or 0) if result.kind == "settles" else 0

    def verdict(self) -> Classification:
        if not may_hold_signals(self._start, self._budget) or not self._contents.signals:
            return self._result
        if stream := self._stream():
            return self._with_round(stream.passages, stream.length)
        if len(self._contents.active):
            return self._result
        passages = self._passages()
        if passages and passages[-1].is_whole:
            return self._with_round(passages)
        if self._is_synthesis():
            return self._with_synthesis()
        if not passages:
            return self._result
        return self._with_product(passages[0]) or self._with_damage(passages[0]) or self._result

    @cached_property
    def _contents(self) -> Contents:
        work = _WORK_TO_TAKE_APART if self._lifespan else _WORK_TO_TAKE_MACHINE_APART
        return take_apart(self._start.cells, self._rule, self._budget.at_most(work))

    @property
    def _has_small_ending(self) -> bool:
        return bool(self._lifespan) and (self._result.final_population or 0) <= _MAX_ENDING_CELLS

    @cached_property
    def _ending(self) -> Contents:
        """The contents of the board once it has settled."""
        settled = run_for(self._start, self._lifespan, self._budget, self._options)
        return take_apart(settled.cells, self._rule, self._budget)

    def _stream(self) -> IncomingStream | None:
        contents = self._contents
        ships = [signal for signal in contents.signals if signal.is_ship]
        is_at_work = 0 < len(contents.active) <= _MAX_CELLS_AT_WORK
        has_several_ships = bool(contents.objects) and len(ships) > 1
        if not ships or not (is_at_work or has_several_ships):
            return None
        if self._keeps_its_objects():
            cells = self._start.cells
            if stream := stream_by_outcome(cells, contents, self._ending, self._lifespan, self._rule, self._budget):
                return stream
        stream = stream_by_trial(contents, self._rule, self._budget)
        # Ships may meet far from the scaffold, so where all outputs are ships, the board's own run decides.
        if stream and self._lifespan and _gives_only_ships(stream.passages):
            return None
        return stream

    def _keeps_its_objects(self) -> bool:
        """A quick test, by the census, of whether it may settle into its scaffold and ships."""
        census = self._result.census or {}
        staying = sum(count for apgcode, count in census.items() if not is_spaceship_code(apgcode))
        return self._has_small_ending and 0 < staying <= len(self._contents.objects) + _MAX_OBJECTS_AT_WORK

    def _passages(self) -> list[Passage]:
        """The round of all the signals together. Ships that merely fly past are no part of a reaction."""
        scaffold = self._contents.scaffold
        if not scaffold:
            return []
        signals = self._contents.signals
        passages = follow_round(scaffold, signals, self._rule, self._budget)
        outputs = {output.signal.identity for passage in passages[:1] for output in passage.outputs}
        inputs = [signal for signal in signals if signal.identity not in outputs]
        if 0 < len(inputs) < len(signals):
            return follow_round(scaffold, inputs, self._rule, self._budget) or passages
        return passages

    def _with_round(self, passages: list[Passage], stream_length: int = 1) -> Classification:
        reaction = reaction_of(*passages)
        if len(passages[0].inputs) == 1:
            with suppress(OutOfBudget):
                spacing = spacing_of(passages, self._rule, self._budget)
                if spacing.repeat_time:
                    reaction["repeat_time"] = spacing.repeat_time
                    reaction["blocked_gaps"] = [list(gaps) for gaps in spacing.blocked_gaps]
        if len(passages) == 1:
            reaction["inputs"] *= stream_length
            reaction["outputs"] *= stream_length
        return self._with(reaction, passages[0])

    def _with(self, reaction: Reaction, passage: Passage) -> Classification:
        name = name_of_reaction(passage.scaffold, reaction, self._rule)
        summary = reaction_summary(reaction, name)
        result = replace(self._result, reaction=reaction, scaffold=passage.scaffold)
        return replace(result, name=name, summary=summary, is_methuselah=False)

    def _with_product(self, passage: Passage) -> Classification | None:
        if not passage.leaves_product or len(passage.inputs) != 1:
            return None
        aftermath = self._aftermath(passage)
        if not aftermath or aftermath.lost or not aftermath.new:
            return None
        return self._with(factory_of(passage, aftermath.new, self._rule), passage)

    def _with_damage(self, passage: Passage) -> Classification | None:
        has_parts = len(self._contents.objects) > 1 or passage.is_partly_working
        if not has_parts or passage.ending is RunEnding.ENDLESS:
            return None
        aftermath = self._slight_aftermath(passage) or self._aftermath_of_whole_run()
        if not aftermath or not (aftermath.lost or aftermath.new):
            return None
        damage = damage_of(passage, aftermath, self._origin, self._rule)
        if not damage["role"] and not damage["objects"]:
            return None
        result = replace(self._result, damage=damage, summary=damage_summary(damage, self._result.summary, self._rule))
        return replace(result, is_methuselah=False) if damage["role"] else result

    def _aftermath(self, passage: Passage) -> Aftermath | None:
        """What a passage leaves of the scaffold, once its outputs are taken away."""
        if not passage.ending.is_settled:
            return None
        ending = take_apart(passage.last_board, self._rule, self._budget)
        return aftermath_of(self._contents, ending, passage.last_generation) if ending.can_be_rewound else None

    def _slight_aftermath(self, passage: Passage) -> Aftermath | None:
        """The aftermath of a passage that is nearly a reaction."""
        aftermath = self._aftermath(passage) if passage.is_partly_working else None
        return aftermath if aftermath and aftermath.is_slight else None

    def _aftermath_of_whole_run(self) -> Aftermath | None:
        if not self._has_small_ending or not self._ending.can_be_rewound:
            return None
        return aftermath_of(self._contents, self._ending, self._lifespan)._replace(is_of_whole_run=True)

    def _is_synthesis(self) -> bool:
        """Whether gliders from afar all take part, and either meet alone or turn one object into another."""
        result = self._result
        contents = self._contents
        product = result.census or {}
        is_source = result.kind in _SOURCES
        if not is_source and not self._lifespan:
            return False
        if contents.objects:
            # Gliders that merely wreck something make nothing.
            is_one_to_one = len(contents.objects) == sum(product.values()) == 1
            if is_source or not is_one_to_one or contents.objects[0].apgcode in product:
                return False
        if not are_gliders_from_afar(self._start, contents, self._budget, self._options):
            return False
        if not is_source and not any(map(is_spaceship_code, product)):
            return True
        generation = self._lifespan or max(result.steady_from, result.generations or 0)
        return not any_flies_on(self._start, contents.signals, generation, self._budget, self._options)

    def _with_synthesis(self) -> Classification:
        cost = len(self._contents.signals)
        objects = [in_sentence(name_of(each.apgcode, self._rule) or each.apgcode) for each in self._contents.objects]
        reaction = plain_reaction("synthesis", objects + ["glider"] * cost, [])
        reaction["cost"] = cost
        result = self._result
        if result.kind in _SOURCES:
            reaction["product_names"] = [in_sentence(result.name or result.family or result.kind)]
            return replace(result, reaction=reaction, summary=summary_with_cost(result.summary, cost))
        reaction["product"] = dict(result.census or {})
        if result.outcome and result.outcome.name:
            reaction["product_names"] = [in_sentence(result.outcome.name)]
        elif result.is_methuselah:
            return replace(result, reaction=reaction)
        return replace(result, reaction=reaction, summary=recipe_title(reaction, self._rule))


def _gives_only_ships(passages: list[Passage]) -> bool:
    return all(output.signal.is_ship for passage in passages for output in passage.outputs)

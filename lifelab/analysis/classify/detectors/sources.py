"""Guns, puffers, rakes and wickstretchers: boards that grow by the same in every span of generations."""

import math
from collections import Counter
from contextlib import suppress

from lifelab.analysis.budget import MAX_POPULATION, OutOfBudget
from lifelab.analysis.classify.growth.fitting import fitted_models
from lifelab.analysis.classify.growth.joint_lag import joint_lag
from lifelab.analysis.classify.growth.model import GrowingLine, GrowthModel
from lifelab.analysis.classify.growth.parts import PartFinder
from lifelab.analysis.classify.growth.proof import FIRST_TESTED_STEP, ModelStatus, try_model
from lifelab.analysis.classify.growth.streams import Stream, stream_of
from lifelab.analysis.classify.growth.stretchers import without_stretchers
from lifelab.analysis.classify.population_series import observed_growth
from lifelab.analysis.classify.sampled_run import SAMPLE_EVERY
from lifelab.analysis.classify.watch import Look, Watch
from lifelab.analysis.findings import BoardPart, Doubt, Emits, Finding, Stretches, Undecided
from lifelab.analysis.objects.apgcodes import ranked

# The multiples of the population's lag that are tried as the span. The population can repeat sooner than the cells,
# as when an engine comes back mirrored halfway.
_MULTIPLES = (1, 2, 4, 3)
# The parts' own rhythms are first sought at this generation, and then each time the run is so many times as long.
_FIRST_JOINT_TRY_GENERATION = 6000
_GROWTH_BETWEEN_JOINT_TRIES = 4
_JOINT_TRY_BUDGET_SHARE = 0.15


class SourceDetector:
    def __init__(self, watch: Watch) -> None:
        self._watch = watch
        self._next_joint_try = _FIRST_JOINT_TRY_GENERATION
        self._has_seen_a_meeting = False

    def examine(self, look: Look) -> Finding | None:
        watch = self._watch
        if watch.rule.grid.is_bounded or watch.run.populations[-1] > MAX_POPULATION:
            return None
        model = None
        if look.gain > 0 and look.is_due:
            model = self._model(look.now, [look.lag * multiple for multiple in _MULTIPLES])
        if not model and (lag := self._joint_lag(look.now)):
            # After one such lag, every line has a whole unit.
            model = self._model(look.now + lag, [lag])
        if not model:
            return None
        status, held_until, broken_at = try_model(model, watch)
        if status is ModelStatus.BROKEN:
            self._has_seen_a_meeting = True
            watch.wait_for(broken_at)
            return None
        if status is ModelStatus.MEETING_AHEAD:
            return Undecided(min(held_until, watch.limit), Doubt.MEETING_AHEAD)
        return self._finding(model, seen_until=None if status is ModelStatus.PROVED else held_until)

    def _model(self, start: int, spans: list[int]) -> GrowthModel | None:
        watch = self._watch
        for span in spans:
            for model in fitted_models(watch, start, span):
                board = watch.run.board(model.generation(FIRST_TESTED_STEP))
                if board == model.board(FIRST_TESTED_STEP, watch.budget):
                    return model
        return None

    def _joint_lag(self, now: int) -> int | None:
        watch = self._watch
        if now < self._next_joint_try or watch.rule.has_b0 or not watch.rule.takes_marks:
            return None
        if observed_growth(watch.run.populations) != "linear":
            return None
        self._next_joint_try = _GROWTH_BETWEEN_JOINT_TRIES * now
        with suppress(OutOfBudget):
            return joint_lag(watch, now, watch.budget.at_most(_JOINT_TRY_BUDGET_SHARE * watch.budget.left))
        return None

    def _finding(self, model: GrowthModel, seen_until: int | None) -> Finding:
        streams = []
        wicks = []
        for line in model.lines:
            stream = stream_of(line, self._watch, model.start, model.span)
            self._watch.budget.check()
            if stream and stream.source_move in model.bodies:
                streams.append(stream)
            else:
                wicks.append(line)
        if wicks:
            return Stretches(
                model.span, wicks[0].moves, wicks[0].is_wick, seen_until, self._beside(model, wicks, streams)
            )
        return self._emits(model, streams, seen_until)

    def _beside(self, model: GrowthModel, wicks: list[GrowingLine], streams: list[Stream]) -> tuple[BoardPart, ...]:
        """The parts of a board other than what stretches those lines."""
        rest = without_stretchers(model, wicks, self._watch)
        if not rest:
            return ()
        parts = PartFinder(rest, self._watch).find(streams)
        return (*parts.sources, *parts.others_with_debris)

    def _emits(self, model: GrowthModel, streams: list[Stream], seen_until: int | None) -> Emits:
        parts = PartFinder(model, self._watch).find(streams)
        sources = parts.sources
        is_delayed = self._is_delayed(model)
        others = parts.others
        # What a moving source leaves at its start is lost in its trail, but a synthesis of a gun should leave nothing.
        if all(source.kind == "gun" for source in sources) and (is_delayed or parts.has_staying_debris):
            is_delayed = True
            others = parts.others_with_debris
        period = math.lcm(*(source.period or 1 for source in sources))
        emits: Counter[str] = Counter()
        for source in sources:
            for apgcode, count in (source.emits or {}).items():
                emits[apgcode] += count * period // (source.period or 1)
        is_consumed = any(stream.is_consumed for stream in streams)
        return Emits(sources, others, period, ranked(emits), is_delayed, model.start, seen_until, is_consumed)

    def _is_delayed(self, model: GrowthModel) -> bool:
        """A source that works from the start gains the same in every span."""
        run = self._watch.run
        if self._has_seen_a_meeting or run.sampled_from:
            return True
        gain = sum(len(line.unit) for line in model.lines)
        sampled = run.populations[:: model.span // SAMPLE_EVERY]
        first_spans = [run.board(step * model.span).population for step in range(3)]
        series = max(sampled, first_spans, key=len)
        return any(population != series[0] + step * gain for step, population in enumerate(series))

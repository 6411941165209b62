"""From a period to the answers that a user sees."""

import math
from collections.abc import Iterable
from dataclasses import replace

from lifelab.analysis.objects.signals import glider_of
from lifelab.analysis.reactions.repeat_time import shortest_gap_in_flight
from lifelab.analysis.records import GUN_RECORD_YEAR, OSCILLATOR_RECORD_YEAR, records_for
from lifelab.circuits.run import CircuitRun
from lifelab.core import Rule, counted
from lifelab.formats.writer import write_text
from lifelab.searches.answer import FOUND, NONE, UNKNOWN
from lifelab.searches.building.built import BUILT, Built
from lifelab.searches.building.gun_designer import GunDesigner
from lifelab.searches.building.known import has_guns_pack, known_guns_of_period, known_oscillators_of_period
from lifelab.searches.building.oscillators import smallest_loop
from lifelab.searches.deadline import Deadline
from lifelab.searches.track_answers import TrackAnswer, TrackSolution, parts_in_words


def oscillator_answer(period: int, rule: Rule, alternatives: int, deadline: Deadline) -> TrackAnswer:
    run = CircuitRun.for_trials(rule, deadline.budget())
    found = list(known_oscillators_of_period(period, run))
    # Where there is a choice, a loop is offered even if it is larger, since it can be taken apart and changed.
    max_cells = min((each.size for each in found if alternatives == 1), default=math.inf)
    if loop := smallest_loop(period, run, deadline, max_cells):
        found.append(loop)
    if not found:
        return TrackAnswer(UNKNOWN, f"No oscillator of period {period:,} is known or could be built{_in_rule(rule)}")
    records = records_for(period) if rule.is_life else None
    record = f"{counted(records.oscillator_cells, 'cell')} in {OSCILLATOR_RECORD_YEAR}" if records else ""
    return _answer(found, f"Period-{period} oscillator", record, alternatives)


def gun_answer(period: int, rule: Rule, alternatives: int, deadline: Deadline) -> TrackAnswer:
    glider = glider_of(rule)
    if not glider:
        return TrackAnswer(NONE, f"There is no glider gun{_in_rule(rule)}, since the glider does not fly there")
    least_gap = shortest_gap_in_flight(glider, rule, deadline.budget())
    if period < least_gap:
        reason = f"gliders on one lane collide if they are fewer than {least_gap} generations apart"
        return TrackAnswer(NONE, f"There is no glider gun of period {period}: {reason}")
    found = list(known_guns_of_period(period, rule, deadline))
    if built := GunDesigner(rule, deadline).smallest(period):
        found.append(built)
    if not found:
        summary = f"No glider gun of period {period:,} is known or could be built{_in_rule(rule)}"
        if rule.is_life and records_for(period) and not has_guns_pack():
            summary = f"The parts are too slow for a gun of period {period}; install the guns pack, which has one"
        return TrackAnswer(UNKNOWN, summary)
    records = records_for(period) if rule.is_life else None
    record = f"a box of {records.gun_area:,} cells in {GUN_RECORD_YEAR}" if records and records.gun_area else ""
    return _answer(found, f"Period-{period} glider gun", record, alternatives)


def _in_rule(rule: Rule) -> str:
    return "" if rule.is_life else f" in {rule.name or rule}"


def _answer(found: Iterable[Built], name: str, record: str, alternatives: int) -> TrackAnswer:
    """A gun whose mechanism has the very period comes before a smaller one whose stream alone has it."""
    ranked = sorted(found, key=lambda built: (built.true_period is not None, built.size))[:alternatives]
    solutions = tuple(_solution(built, name) for built in ranked)
    summary = f"{name}: {solutions[0].title}, {solutions[0].subtitle}"
    return TrackAnswer(FOUND, f"{summary}. The record was {record}" if record else summary, solutions)


def _solution(built: Built, name: str) -> TrackSolution:
    pattern = built.pattern
    title = counted(pattern.population, "cell")
    if built.box:
        title = f"{built.box.width:,}×{built.box.height:,}"
    if built.source == BUILT:
        subtitle = f"built from {parts_in_words(built.parts)}"
        pattern = replace(pattern, name=name, comments=(f"Built from {parts_in_words(built.parts)}.",))
        pattern = pattern.with_cells(pattern.board.moved_to(0, 0))
    else:
        subtitle = f"{pattern.name} {built.source}"
    if built.true_period:
        subtitle += f", whose mechanism has period {built.true_period:,}"
    return TrackSolution(
        write_text(pattern), pattern.population, title, f"{name}, {subtitle}", subtitle, built.parts, size=built.size
    )

"""Finding out whether, and which way, the selected parts of a board can slide."""

import math
from dataclasses import replace

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.counted_engine import run_for
from lifelab.analysis.known_patterns import rarity_of
from lifelab.analysis.objects.clusters import clusters_with
from lifelab.analysis.objects.cycle import NO_CELLS, among_any, within
from lifelab.analysis.reactions.contents import take_apart
from lifelab.circuits.adjusting.filling import limited_work
from lifelab.circuits.adjusting.finding import FoundTrack, clusters_at_trail, differences, find_tracks, loop_on_board
from lifelab.circuits.adjusting.gates import Entrance, TracedBoard
from lifelab.circuits.adjusting.open_tracks import past_times, running_track
from lifelab.circuits.adjusting.scaffold import Scaffold
from lifelab.circuits.adjusting.sliding import OpenTraffic, Slider
from lifelab.circuits.adjusting.track import FollowedTrack, follow_signal
from lifelab.circuits.circuit import as_traced, check_traceable
from lifelab.circuits.signals import without_ships
from lifelab.circuits.tracing import TraceEnding
from lifelab.core import Area, Board, Grid, Pattern, PatternError, Progress, QuadTree, divisors
from lifelab.engines.stepping import AT_ONCE
from lifelab.engines.warmup import wait_for_kernels

# In a circuit, at least this share of the cells that are no ship's are alive again after this long.
_MIN_STEADY_SHARE = 0.25
_STEADY_GENERATIONS = 120
# A part has an object that is rarer than one in so many of those that soups leave, as eater 1 is.
_MIN_RARITY_OF_PART = 5000
# No smaller thing puts out a signal.
_MIN_GROUP_CELLS = 8
# The longest step that is tried, in periods of the ship.
_MAX_PERIODS_PER_STEP = 60
# A signal that is being eaten makes no flight any more, and is left out. It has no more cells than this.
_MAX_EATEN_CELLS = 24
# A signal that is about to come to the gate lies this near to it.
_NEAR_GATE_CELLS = 6


class NoSlider(PatternError):
    """The selection is nothing that slides."""


class NoDirection(NoSlider):
    """A signal goes through the selected parts, but there is no direction in which they can slide."""


def find_slider(pattern: Pattern, area: Area, progress: Progress) -> Slider:
    """Raises NoSlider, with the reason, if the parts cannot slide."""
    check_traceable(pattern)
    with limited_work(progress) as budget:
        if not _may_be_parts(as_traced(pattern), area, budget):
            raise NoSlider("the selection holds no parts of a circuit, or holds all the board")
        board = TracedBoard.of(pattern, budget)
        if entrances := board.entrances(area):
            wait_for_kernels(progress)
            slider = _slider_on_whole_track(board, area, entrances, budget)
            slider = slider or _slider_on_group_alone(board, area, entrances[0], budget)
        elif board.traced.ending is TraceEnding.SETTLED and board.has_ship_from(area):
            wait_for_kernels(progress)
            slider = _slider_on_whole_track(board, area, board.entrances_by_ports(area, budget), budget)
        else:
            raise NoSlider("no ship flies into the selected parts, or out of them")
        if not slider:
            raise NoSlider("the selected parts are not whole parts of a working circuit")
        if _is_whole_circuit(slider):
            raise NoSlider("the selection holds a whole circuit with its signal, which can simply be moved")
        return _with_step(slider, board, budget)


def _may_be_parts(pattern: Pattern, area: Area, budget: Budget) -> bool:
    """A quick test, which spares most selections from being traced."""
    if pattern.inside(area).population < _MIN_GROUP_CELLS or not pattern.board.outside(area).alive:
        return False
    others = pattern.with_cells(without_ships(pattern.alive, pattern.rule))
    later = run_for(pattern, _STEADY_GENERATIONS, budget, AT_ONCE)
    steady = others & later
    if steady.population < _MIN_STEADY_SHARE * others.population:
        return False
    if steady.inside(area).population <= _MIN_STEADY_SHARE * others.inside(area).population:
        return False
    # A signal may hide an object at one time.
    return any(_has_more_than_ash(board.inside(area), budget) for board in (pattern, later))


def _has_more_than_ash(pattern: Pattern, budget: Budget) -> bool:
    """Whatever takes a ship and recovers has an eater, or something else that soups seldom leave."""
    objects = take_apart(pattern.cells, pattern.rule, budget).objects if pattern.alive else []
    return any((rarity_of(each.apgcode, pattern.rule) or math.inf) > _MIN_RARITY_OF_PART for each in objects)


def _slider_on_whole_track(board: TracedBoard, area: Area, entrances: list[Entrance], budget: Budget) -> Slider | None:
    tracks = find_tracks(board, [entrance.gate for entrance in entrances], budget)
    # If a track enters the selection twice, only the first entrance has all of it ahead.
    for found in sorted(tracks, key=lambda found: -len(found.track.parts)):
        traffic = loop_on_board(found, board, budget) if found.track.lap else _open_traffic(found, board, budget)
        if traffic and not _has_strangers(traffic.other_cells, found.track, area):
            entrance = next(entrance for entrance in entrances if entrance.gate is found.track.gate)
            return Slider(board.pattern, area, entrance, found.track, traffic)
    return None


def _slider_on_group_alone(board: TracedBoard, area: Area, entrance: Entrance, budget: Budget) -> Slider | None:
    """For a track that is not left whole: it is unfinished, or ends in a Herschel, a factory or a collision."""
    if not board.contents.can_be_rewound:
        return None
    whole = Scaffold(tuple(board.contents.objects), board.plain.rule.on(Grid()))
    group = Scaffold(tuple(whole.objects[index] for index in sorted(whole.selected_by(area))), whole.rule)
    if not group.objects:
        return None
    track = follow_signal(group, entrance.gate, entrance.flight + board.longest_way, budget)
    if not isinstance(track, FollowedTrack) or track.lap:
        return None
    flights = track.flights(budget)
    if len(flights) < 2:
        return None
    # The signals that are further on may have met the other parts, so they are left as they are.
    within_group = [flight for flight in flights if flight.last is not None]
    times = past_times(track, within_group, board.traced.lanes)
    running = running_track(track, times, flights[-1], 0, budget)
    if not running or running.cells - board.plain.alive:
        return None
    traffic = OpenTraffic(times, flights[-1], board.plain.alive ^ running.cells, is_cut_short=True)
    return Slider(board.pattern, area, entrance, track, traffic)


def _open_traffic(found: FoundTrack, board: TracedBoard, budget: Budget) -> OpenTraffic | None:
    """None if nothing comes out of the first part, or if the board is not the track with signals going through."""
    track = found.track
    flights = track.flights(budget)
    if len(flights) < 2:
        return None
    times = past_times(track, flights, board.traced.lanes)
    if not (times or found.arrivals) or not (running := running_track(track, times, flights[-1], 0, budget)):
        return None
    ships, cells = differences(board.plain, running.cells, track)
    ship_cells = QuadTree.from_cells(np.concatenate([NO_CELLS, *(ship.cells() for ship in ships)]))
    eaten = clusters_at_trail(cells, track)
    if len(eaten):
        eaten = eaten[~among_any(eaten, clusters_with(eaten, within(eaten, track.gate.box.grown(_NEAR_GATE_CELLS))))]
    if ship_cells - board.plain.alive or len(eaten) > _MAX_EATEN_CELLS:
        return None
    return OpenTraffic(times, flights[-1], ship_cells | (QuadTree.from_cells(cells) - QuadTree.from_cells(eaten)))


def _has_strangers(other_cells: QuadTree, track: FollowedTrack, area: Area) -> bool:
    """Whether the selection holds something that is neither the track's nor a ship, and would be left behind."""
    return bool(Pattern(without_ships(other_cells, track.scaffold.rule)).inside(area).alive)


def _is_whole_circuit(slider: Slider) -> bool:
    traffic = slider.traffic
    if not isinstance(traffic, OpenTraffic) or traffic.is_cut_short or not traffic.times:
        return False
    signals = slider.pattern.alive ^ traffic.other_cells ^ slider.track.scaffold.at(0)
    return slider.track.parts <= slider.group and not Board.of(signals).outside(slider.area)


def _with_step(slider: Slider, board: TracedBoard, budget: Budget) -> Slider:
    """With the least step that works, outwards or else inwards."""
    is_cut_short = isinstance(slider.traffic, OpenTraffic) and slider.traffic.is_cut_short
    # The parts beyond a track that is cut short are not run, so a delay must suit every object of the board.
    other_period = board.contents.period if is_cut_short else 1
    for periods in divisors(math.lcm(slider.track.period, other_period)):
        if periods > _MAX_PERIODS_PER_STEP or not slider.group & slider.track.parts:
            break
        trial = replace(slider, periods_per_step=periods)
        for steps in 1, -1:
            moved = trial.moved_track(steps, budget)
            if moved and (moved.delay or 0) % other_period == 0:
                return replace(trial, delay_per_step=None if moved.delay is None else moved.delay * steps)
    raise NoDirection("these parts cannot slide: select whole parts whose lanes in and out are parallel")

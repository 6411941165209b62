"""The design of a gun: a source of gliders, and any *multipliers*, which let only every so many of them through."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from lifelab.analysis.objects.cycle import NO_CELLS, longer_side, within
from lifelab.analysis.objects.signals import GLIDER_GENERATIONS_PER_CELL, Signal, find_signals
from lifelab.circuits.run import CircuitRun
from lifelab.circuits.tracks.clearance import Obstacles
from lifelab.circuits.tracks.eaters import along_lane, pieces_in_the_way, strays_of, with_eaters
from lifelab.circuits.tracks.kit import pieces_taking
from lifelab.circuits.tracks.measured import MeasuredPart
from lifelab.circuits.tracks.pieces import Piece, anchor_before, cells_of, flown
from lifelab.circuits.tracks.track import Flight, Track
from lifelab.core import Pattern, QuadTree, Rect
from lifelab.searches.building.built import BUILT, Built
from lifelab.searches.building.loops import fill, is_gun, least_phase, without_leavers

# A multiplier lies at most this far down the lane.
_MAX_MULTIPLIER_FLIGHT_CELLS = 200


class GunDesign(NamedTuple):
    """The source is either the track's loop, with so many `signals` at the `gap`, or a `known` gun of that period."""

    # Its pieces end with the multipliers.
    track: Track
    gap: int
    signals: int
    period: int
    output: Signal
    known: Built | None = None

    @property
    def box(self) -> Rect:
        box = Rect.around([self.track.box, self.known.box if self.known else None])
        assert box
        return box

    def built(self, run: CircuitRun) -> Built | None:
        """None unless the engine confirms it."""
        names = self.track.names
        if self.known:
            names = *self.known.parts, *names
            run.start(self.known.pattern.alive | QuadTree.from_cells(cells_of(self.track.pieces, 0)))
            run.advance_to(self.track.end + self.gap)
        else:
            fill(self.track, self.gap, self.signals, run)
        cells = without_leavers(least_phase(run.alive, self.gap, run), self.box)
        if not is_gun(cells, self.period, self.output, run):
            return None
        return Built(Pattern(cells, run.rule), names, BUILT, self.box)

    def multiplied(self, part: MeasuredPart) -> Iterator[GunDesign]:
        """With one more multiplier, in each place where it has room, the nearest first."""
        track = self.track
        takers = list(pieces_taking(Piece.alone(part, 0), self.output))
        known_box = self.known.box if self.known else None
        obstacles = Obstacles(QuadTree.filled(known_box).cells() if known_box else NO_CELLS)
        lengths = range(_MAX_MULTIPLIER_FLIGHT_CELLS)
        for length, multiplier in along_lane(self.output, lengths, takers, track.all_pieces, track.flights):
            way_out = Flight(multiplier.output, 0).without_end()
            if obstacles.touch(multiplier.footprint) or way_out.meets(obstacles):
                continue
            if not any(way_out.meets_piece(piece) for piece in track.all_pieces):
                longer = Track((*track.pieces, multiplier), (*track.flights, Flight(self.output, length)), track.eaters)
                yield self._replace(track=longer, period=self.period * part.every, output=multiplier.output)


def guns_of_loop(track: Track, period: int, signals: int) -> list[GunDesign]:
    """One for each escaping glider that has a free way out, with the others eaten. The smallest comes first."""
    designs = []
    for index, output in strays_of(track):
        way_out = Flight(output, 0).without_end()
        if any(way_out.meets_scaffold(piece) for piece in pieces_in_the_way(track, index)):
            continue
        if finished := with_eaters(track, Obstacles(NO_CELLS), spared=output):
            designs.append(GunDesign(finished, period, signals, period, output))
    return sorted(designs, key=lambda design: design.box.area)


def design_of_known(gun: Built, period: int, glider: Signal, run: CircuitRun) -> GunDesign | None:
    """A gun whose mechanism has that period, as a source. None if its output cannot be told from the rest."""
    box = gun.box
    assert box
    cells = without_leavers(gun.pattern.alive, box)
    run.start(cells)
    run.advance_to(period * (2 + GLIDER_GENERATIONS_PER_CELL * longer_side(box) // period))
    gliders, _ = find_signals((run.alive - cells).cells(), [glider.kind])
    if not gliders:
        return None
    output = anchor_before(gliders[0].moved(0, 0, run.generation), run.generation)
    while output.birth >= output.period and not within(output.cells(output.birth), box).any():
        output = flown(output, -1)
    return GunDesign(Track(()), period, 0, period, output, gun._replace(pattern=gun.pattern.with_cells(cells)))

"""Looks for small guns of every period to 1,000, and writes their loops into patterns/gun-loops.jsonl.

A gun's loop has a *core*, which turns a glider into a Herschel and that into two gliders, and reflectors that bring one
of those back to the core. Cores are tried from the most compact on, each with many orders of reflectors and many
layouts. A loop serves every period that divides its lap and that its parts keep up with. In the end, the smallest of
each period that the engine confirms is kept.

`python scripts/find_guns.py FIRST LAST` tries the cores of those ranks, and improves on the loops that the file has.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.objects.signals import Signal, glider_of
from lifelab.circuits.run import CircuitRun
from lifelab.circuits.tracks.joints import Joints, barest, is_in_the_way
from lifelab.circuits.tracks.kit import Kit
from lifelab.circuits.tracks.layout import Layouts
from lifelab.circuits.tracks.library import library_parts
from lifelab.circuits.tracks.pieces import Chain, Piece, is_glider, period_of
from lifelab.circuits.tracks.sketch import FlightTotal
from lifelab.circuits.tracks.track import Track
from lifelab.core import LIFE, Ints, Mask, Rect, divisors
from lifelab.searches.building.gun_table import MAX_TABLED_PERIOD, GunLoop, gun_loops, store_gun_loops
from lifelab.searches.building.guns import GunDesign, guns_of_loop
from lifelab.searches.building.loops import loop_sketch
from lifelab.searches.track_parts import keeps_up

MAX_CORE_PIECES = 4
MAX_CORE_AREA = 7500
# In ranking cores, a generation of delay is worth this much area, since the reflectors then need less.
AREA_PER_GENERATION = 5
# The way back has Snarks, and at most one of the other reflectors, which change the colour or the timing.
SNARK = "Snark"
OTHER_REFLECTORS = ("Bandersnatch", "Rectifier", "Boojum reflector")
# By the pieces of a core: the most reflectors, and the layouts drawn for each order of them. Short cores are few.
# One of the other reflectors counts as two, since it is large.
MAX_REFLECTORS = {2: 5, 3: 3, 4: 2}
LAYOUTS_DRAWN = {2: 4000, 3: 600, 4: 60}
MAX_DETOUR_CELLS = 60
MAX_LAP = 2000
# No larger gun is kept.
MAX_AREA = 20_000
# Of one order of parts, the most layouts that are tried in vain.
MAX_FAILURES = 4
CORES_PER_ROUND = 5000


def cores(kit: Kit, joints: Joints, glider: Signal) -> list[Chain]:
    """The shortest first, and of those the most compact. Only the first joint of each has been run."""
    firsts = {piece.part: piece for piece in kit.pieces_after(glider) if not piece.output.is_ship}.values()
    chains: list[Chain] = [(first,) for first in firsts]
    ranked = []
    for length in range(2, MAX_CORE_PIECES + 1):
        longer = []
        for chain in chains:
            box = Rect.around(piece.box for piece in chain)
            assert box
            for move in kit.moves_from(signal := chain[-1].output):
                is_done = is_glider(move.output)
                if not is_done and (move.output.is_ship or length == MAX_CORE_PIECES):
                    continue
                piece = move.after(signal)
                area = box.union(barest(piece).box).area
                if area > MAX_CORE_AREA or (length == 2 and not joints.fitted(chain[0], piece)):
                    continue
                if is_done:
                    ranked.append((area - AREA_PER_GENERATION * (signal.birth + move.output.birth), (*chain, piece)))
                elif has_room((*chain, piece)):
                    longer.append((*chain, piece))
        chains = longer
    return [chain for _, chain in sorted(ranked, key=lambda each: (len(each[1]), each[0]))]


def has_room(chain: Chain) -> bool:
    """Whether the last piece is clear of all but its neighbour."""
    return not any(is_in_the_way(barest(earlier), barest(chain[-1])) for earlier in chain[:-2])


def ways_back(kit: Kit, glider: Signal, room: int, has_other: bool = False) -> Iterator[Chain]:
    """The orders of reflectors that count as at most so many pieces."""
    yield ()
    for piece in kit.pieces_after(glider):
        is_other = piece.part.name in OTHER_REFLECTORS and not has_other
        size = 2 if is_other else 1
        if (is_other or piece.part.name == SNARK) and size <= room:
            for rest in ways_back(kit, piece.output, room - size, has_other or is_other):
                yield piece, *rest


class GunSearch:
    def __init__(self) -> None:
        self.loops = dict(gun_loops())
        self._run = CircuitRun.for_trials(LIFE, Budget())
        self._joints = Joints(self._run)
        self._kit = Kit(library_parts().values())
        self._random = np.random.default_rng(0)
        # By the period; 0 for one that is not wanted.
        self._areas = np.zeros(MAX_LAP + 1, np.int64)
        self._areas[1 : MAX_TABLED_PERIOD + 1] = MAX_AREA
        for period, loop in self.loops.items():
            self._areas[period] = guns_of_loop(loop.track, period, loop.signals)[0].box.area
        self._confirmed_areas = self._areas.copy()
        self._to_beat: dict[tuple[int, int], Ints] = {}
        glider = glider_of(LIFE)
        assert glider
        self._glider = glider
        # By the length of the core: each way back, and the glider that it gives.
        self._ways_back = {
            length: [(way, way[-1].output if way else glider) for way in ways_back(self._kit, glider, room)]
            for length, room in MAX_REFLECTORS.items()
        }
        # By the period, ever smaller guns that have yet to be run.
        self._candidates: dict[int, list[tuple[Track, GunDesign]]] = defaultdict(list)
        laps = range(1, MAX_LAP + 1)
        self._laps, self._periods = np.transpose([(lap, period) for lap in laps for period in divisors(lap)])

    def run(self, first: int, last: int) -> None:
        chains = filter(has_room, cores(self._kit, self._joints, self._glider))
        for rank, core in enumerate(islice(chains, first, last), first + 1):
            self._try_core(core)
            if rank % CORES_PER_ROUND == 0:
                self._confirm(rank)
        self._confirm(last)

    def _confirm(self, rank: int) -> None:
        """Run the candidates, and store the best."""
        for period, candidates in self._candidates.items():
            confirmed = ((track, design) for track, design in reversed(candidates) if design.built(self._run))
            for track, design in islice(confirmed, 1):
                self.loops[period] = GunLoop.of(period, design.signals, track)
                self._confirmed_areas[period] = design.box.area
        self._candidates.clear()
        self._to_beat.clear()
        self._areas = self._confirmed_areas.copy()
        store_gun_loops(self.loops.values())
        median = np.median(self._areas[list(self.loops)])
        print(f"{rank:,} cores: {len(self.loops)} periods, with a median area of {median:,.0f}", flush=True)

    def _fitted(self, core: Chain) -> Chain | None:
        """The core with the fewest gliders that escape, but at least one; None if a joint fails."""
        chains = (chain for chain in self._joints.chains(core[0], core[1:]) if any(piece.escaping for piece in chain))
        return min(chains, key=lambda chain: sum(len(piece.escaping) for piece in chain), default=None)

    def _try_core(self, core: Chain) -> None:
        bare = tuple(map(barest, core))
        for reflectors in self._closing(core):
            sketch = loop_sketch([*bare, *reflectors], None)
            layouts = Layouts.drawn(sketch, LAYOUTS_DRAWN[len(core)], self._random, MAX_DETOUR_CELLS)
            layouts = layouts.only(
                layouts.areas < self._areas_to_beat(sketch.pieces)[_laps_of(layouts)]
            ).without_clashes()
            if not layouts:
                continue
            if not (fitted := self._fitted(core)):
                return
            self._try_layouts(Layouts.of(loop_sketch([*fitted, *reflectors], None), layouts.lengths))

    def _closing(self, core: Chain) -> Iterator[list[Piece]]:
        """The ways back that arithmetic allows."""
        output = core[-1].output
        # The core's input, as seen by a glider at the origin.
        goal = core[0].input.moved(-output.x, -output.y).placed(output.orientation.inverse, 0, 0)
        for reflectors, end in self._ways_back[len(core)]:
            if end.orientation == goal.orientation and (goal.x - end.x + goal.y - end.y) % 2 == 0:
                headings = frozenset([self._glider.move, *(piece.output.move for piece in reflectors)])
                if FlightTotal(goal.x - end.x, goal.y - end.y, None).can_be_flown(headings):
                    yield [piece.placed(output.orientation, output.x, output.y, output.birth) for piece in reflectors]

    def _areas_to_beat(self, pieces: Sequence[Piece]) -> Ints:
        """By the lap: the area of the largest gun that a loop with those pieces might replace."""
        key = max(piece.part.repeat_time for piece in pieces), period_of(pieces)
        if key not in self._to_beat:
            is_served = _all_keep_up(pieces, self._periods)
            self._to_beat[key] = np.zeros(MAX_LAP + 1, np.int64)
            np.maximum.at(self._to_beat[key], self._laps[is_served], self._areas[self._periods[is_served]])
        return self._to_beat[key]

    def _try_layouts(self, layouts: Layouts) -> None:
        laps = _laps_of(layouts).tolist()
        areas = layouts.areas
        # Layouts of one order of parts tend to fail alike, and so do those with one period.
        failures: list[int] = []
        for row in np.argsort(areas, kind="stable").tolist():
            periods = np.array(divisors(laps[row]))
            periods = periods[_all_keep_up(layouts.sketch.pieces, periods) & (self._areas[periods] > areas[row])]
            for period in periods.tolist():
                if period not in failures and not self._try_loop(layouts.track(row), period, laps[row] // period):
                    failures.append(period)
                if len(failures) == MAX_FAILURES:
                    return

    def _try_loop(self, track: Track, period: int, signals: int) -> bool:
        for design in islice(guns_of_loop(track, period, signals), 1):
            if design.box.area < self._areas[period]:
                self._areas[period] = design.box.area
                self._candidates[period].append((track, design))
                self._to_beat.clear()
                return True
        return False


def _all_keep_up(pieces: Sequence[Piece], periods: Ints) -> Mask:
    return np.all([keeps_up(piece.part, periods) for piece in pieces], axis=0)


def _laps_of(layouts: Layouts) -> Ints:
    """0 for one that is too long."""
    pieces = layouts.sketch.pieces
    laps = pieces[-1].output.birth - pieces[0].input.birth + layouts.generations
    return np.where(laps <= MAX_LAP, laps, 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int)
    parser.add_argument("last", type=int)
    arguments = parser.parse_args()
    GunSearch().run(arguments.first, arguments.last)


if __name__ == "__main__":
    main()

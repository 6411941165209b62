"""Guns, puffers and rakes: activity that comes back unchanged while the objects round it pile up."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from time import monotonic

import numpy as np

from lifelab.analysis.classify.sampled_run import SampledRun
from lifelab.analysis.objects.contact import Trajectory, first_contact, trajectories_of
from lifelab.analysis.objects.cycle import box_of
from lifelab.analysis.objects.partition import Group, Partition, Partitioner
from lifelab.analysis.objects.symmetry import form_of
from lifelab.core import Cell, Rect, divisors

# The population can repeat sooner than the cells, as when an engine comes back mirrored halfway.
MULTIPLES = (1, 2, 4, 3)
_HORIZON, _PATIENCE = 31, 0.7
_MAX_SOURCES = 8
_MARGIN = 16


@dataclass(frozen=True)
class Emission:
    """What a gun, puffer or rake sends out in each period."""

    period: int
    displacement: tuple[int, int]
    emits: dict[str, int]
    # The period and the move of each kind of ship among them.
    ships: frozenset[tuple[int, Cell]] = field(compare=False)

    @property
    def kind(self) -> str:
        only_ships = all(apgcode.startswith(("xq", "ov_q")) for apgcode in self.emits)
        return "gun" if not any(self.displacement) else "rake" if only_ships else "puffer"


@dataclass(frozen=True)
class _Source:
    """Active regions that move together, and the box round them."""

    area: Rect
    displacement: tuple[int, int]
    size: int


def find_emission(
    run: SampledRun, partitioner: Partitioner, start: int, lag: int
) -> tuple[Emission, int | None] | None:
    """What the board emits from `start` on, and in how long something may first get in the way."""
    partitions: dict[int, Partition] = {}
    began = monotonic()

    def partition(span: int) -> Partition:
        if span not in partitions:
            partitions[span] = partitioner.partition(
                run.cells(start + span), run.start + start + span, _HORIZON, run.budget, _PATIENCE
            )
            run.budget.check()
        return partitions[span]

    def recurs(sources: list[_Source], span: int, whole: int) -> bool:
        """Whether, `span` generations on, each source's box has moved its share and holds the same cells."""
        for source in sources:
            (dx, left_x), (dy, left_y) = (divmod(distance * span, whole) for distance in source.displacement)
            if left_x or left_y or (run.rule.alternates and span % 2):
                return False
            if run.board(start).inside(source.area) != run.board(start + span).shifted(-dx, -dy).inside(source.area):
                return False
        return True

    for whole in (lag * multiple for multiple in MULTIPLES if partition(0).active):
        # A board that is mostly still unsorted will not be any better a period later.
        if whole > lag and monotonic() - began > 2 * _PATIENCE:
            break
        sources = _match(partition(0).active, partition(whole).active, whole)
        if not sources or not recurs(sources, whole, whole) or not recurs(sources, 2 * whole, whole):
            continue
        main = max(sources, key=lambda source: (any(source.displacement), source.size, source.displacement))
        for period in (period for period in divisors(whole) if recurs(sources, period, whole)):
            emits = partition(period).census() - partition(0).census()
            in_all = Counter({apgcode: count * whole // period for apgcode, count in emits.items()})
            if emits and partition(0).census() + in_all == partition(whole).census():
                dx, dy = (distance * period // whole for distance in main.displacement)
                emission = Emission(period, (dx, dy), dict(emits.most_common()), ships_in(partition(0)))
                return emission, _obstacle(partition(0), sources, whole)
    return None


def ships_in(partition: Partition) -> frozenset[tuple[int, Cell]]:
    cycles = {group.cycle for group in partition.repeating}
    return frozenset((cycle.period, cycle.displacement) for cycle in cycles if any(cycle.displacement))


def _match(before: list[Group], after: list[Group], span: int) -> list[_Source]:
    """Pair every active region with its copy `span` generations on, using few moves; else no sources."""
    if not before or len(before) != len(after):
        return []
    copies: dict[bytes, set[tuple[int, int]]] = defaultdict(set)
    for group in after:
        copies[form_of(group.cells)].add(group.corner)
    moves = {}
    for group in before:
        shifts = ((x - group.corner[0], y - group.corner[1]) for x, y in copies[form_of(group.cells)])
        moves[group] = {step for step in shifts if max(map(abs, step)) <= span}
    sources: list[_Source] = []
    while moves and all(moves.values()) and len(sources) < _MAX_SOURCES:
        votes: Counter[tuple[int, int]] = Counter()
        for group, steps in moves.items():
            votes.update(dict.fromkeys(steps, len(group.cells)))
        step = max(votes, key=lambda step: (votes[step], -abs(step[0]) - abs(step[1])))
        cells = np.concatenate([group.cells for group in moves if step in moves[group]])
        sources.append(_Source(box_of(cells).grown(_MARGIN), step, len(cells)))
        moves = {group: steps for group, steps in moves.items() if step not in steps}
    return [] if moves else sources


def _obstacle(partition: Partition, sources: list[_Source], span: int) -> int | None:
    """When the objects outside the sources may first meet each other, or a source."""
    outside = trajectories_of(
        [group for group in partition.repeating if not any(s.area.contains(*group.corner) for s in sources)]
    )
    contacts = [first_contact(outside)]
    for source in sources:
        (dx, dy), (x, y) = source.displacement, source.area.centre
        box = source.area.grown(4 - _MARGIN) if dx or dy else source.area
        own = Trajectory(box.x, box.y, box.right, box.bottom, dx / span, dy / span)
        # What the source has just let go of is still close by, but draws away.
        closing = [c for c in outside if (c.vx - own.vx) * (x - c.left) + (c.vy - own.vy) * (y - c.top) > 0]
        contacts.append(first_contact([own], closing))
    return min((contact for contact in contacts if contact is not None), default=None)

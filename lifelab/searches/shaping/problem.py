"""What a catalyst of any shape is asked to do, as the board and its marks say."""

from dataclasses import dataclass, field, replace

import numpy as np

from lifelab.analysis.budget import DEFAULT_WORK
from lifelab.analysis.objects.clusters import REACH
from lifelab.analysis.objects.cycle import NO_CELLS
from lifelab.analysis.objects.signals import GLIDER_CELLS, Signal
from lifelab.analysis.reactions.contents import Contents
from lifelab.analysis.reactions.rewinding import contents_of
from lifelab.core import Cell, Grid, Ints, Pattern, PatternError, QuadTree, Rect, counted
from lifelab.searches.catalysts.options import ANYTHING, GLIDER, HOLD_GENERATIONS, NOTHING
from lifelab.searches.constraints.drawing import NO_LIVE_CELLS, Drawing, check_board, check_volume, envelope_of
from lifelab.searches.constraints.outputs import marked_output
from lifelab.searches.constraints.patch import Patch
from lifelab.searches.constraints.terrain import Terrain
from lifelab.searches.deadline import Deadline

MAX_REGION_CELLS = 900
MAX_SHIPS = 8
# A glider has left once it has flown for this long, which is ten cells.
_FLIGHT_GENERATIONS = 40
# Once the catalyst is whole, sparks have this long to die, and a marked output has this long to appear.
_SETTLING_GENERATIONS = 40
_GENERATIONS_TO_OUTPUT = 150
# A marked ship is looked for no further than this from the still lifes and the region.
_OUTPUT_DISTANCE_CELLS = 6
_HOW_TO_PAINT = "turn marks on, and paint with the envelope where the still life may lie"


@dataclass(frozen=True)
class ShapeGoal:
    """What must come of the reaction."""

    want: str
    # The last generation in which the catalyst may first be met, and for how many it may then be disturbed.
    last_contact: int
    recovery: int
    # The generation in which the marked output is due, if that matters; and its cells, if there is one.
    generation: int | None = None
    output: QuadTree = field(default_factory=QuadTree)

    @property
    def settling(self) -> int:
        """How long after the catalyst is whole again the goal may begin to hold."""
        if self.generation is not None:
            return max(self.generation, _SETTLING_GENERATIONS)
        return _GENERATIONS_TO_OUTPUT if self.output else _SETTLING_GENERATIONS

    @property
    def population(self) -> int | None:
        """How many cells are left besides the still lifes, if that matters."""
        return {NOTHING: 0, GLIDER: GLIDER_CELLS}.get(self.want)

    @property
    def duration(self) -> int:
        """For how many generations on end it must hold."""
        return _FLIGHT_GENERATIONS if self.want == GLIDER else HOLD_GENERATIONS


@dataclass(frozen=True, eq=False)
class ShapeProblem:
    terrain: Terrain
    # The still lifes that are on the board already, which must recover too.
    fixtures: QuadTree
    # The cells that the new still life may have.
    region: QuadTree
    # The other live cells with which each stage starts. The last is the board as it is drawn.
    stages: tuple[QuadTree, ...]
    goal: ShapeGoal
    # What the marks and the grid add to a proof's bounds.
    conditions: tuple[str, ...]

    @classmethod
    def of(cls, pattern: Pattern, avoid: QuadTree | None, goal: ShapeGoal, deadline: Deadline) -> "ShapeProblem":
        """Raises PatternError if the board sets no such task."""
        check_board(pattern)
        if not pattern.alive:
            raise PatternError(NO_LIVE_CELLS)
        painted = _painted_region(pattern)
        box = Rect.around([pattern.bounds, painted.bounds])
        assert box
        check_volume(box.width, box.height)
        terrain = Terrain.of(pattern)
        plane = Pattern(pattern.alive, pattern.rule.on(Grid()))
        contents, origin = contents_of(plane, deadline.budget(DEFAULT_WORK))
        still = [cycle.phases[0] for _, cycle in contents.objects if cycle.period == 1]
        fixtures = _tree_of(still, origin)
        if unstable := (terrain.after(fixtures, 1) ^ fixtures).bounds:
            raise PatternError(f"the still life near {unstable.centre} is not stable on this board")
        # A ghost Herschel only marks the output's place.
        ghosts = _tree_of([ghost.cells() for ghost in contents.ghosts], origin)
        active = pattern.alive - fixtures - ghosts
        if not active:
            raise PatternError("nothing happens on this board; add the signal or reaction that the catalyst is to meet")
        if contents.period > 1 and goal.population is not None:
            raise PatternError(f"an oscillator on the board would be left over; want {ANYTHING}, or mark the output")
        drawing = Drawing.over(Patch.of(painted, pattern.rule.grid), pattern, avoid)
        region = drawing.patch.where(drawing.free & ~drawing.patch.is_near(active, REACH)).tree
        if not region:
            raise PatternError("no painted cell is free; the region must be two cells clear of all that moves")
        goal = _with_output(goal, marked_output(pattern), region | fixtures)
        alone = [] if goal.output else [_tree_of([ship.cells()], origin) for ship in _ships_in_convoy(contents)]
        conditions = (*drawing.limits, *drawing.conditions)
        if alone:
            conditions += ("of each ship alone and of all together",)
        return cls(terrain, fixtures, region, (*alone, active), goal, conditions)

    def board_with(self, catalyst: QuadTree) -> Pattern:
        return self.terrain.pattern(self.fixtures | self.stages[-1] | catalyst)


def _tree_of(groups: list[Ints], origin: Cell) -> QuadTree:
    return QuadTree.from_cells(np.concatenate([NO_CELLS, *groups])).shifted(*origin)


def _with_output(goal: ShapeGoal, output: Signal | None, still: QuadTree) -> ShapeGoal:
    """A ship that is marked far from the still cells is wanted further back on its lane, and that much earlier."""
    if not output:
        if goal.generation is not None:
            raise PatternError("no output is marked, so none can be due; draw a signal in marked dead cells")
        return goal
    if goal.want == NOTHING:
        raise PatternError("an output is marked, so the reaction cannot leave nothing")
    cells = _tree_of([output._replace(x=0, y=0).cells()], (output.x, output.y))
    box = still.bounds
    assert box
    assert cells.bounds
    periods = _periods_past(box.grown(_OUTPUT_DISTANCE_CELLS), cells.bounds, output.move)
    dx, dy = output.move
    goal = replace(goal, output=cells.shifted(-periods * dx, -periods * dy))
    if goal.generation is None:
        return goal
    if goal.generation <= periods * output.period:
        raise PatternError(f"the marked output is too far away to get there by generation {goal.generation:,}")
    return replace(goal, generation=goal.generation - periods * output.period)


def _periods_past(box: Rect, ship: Rect, move: Cell) -> int:
    """For how many periods a ship has been wholly past some side of a box, flying away from it."""
    periods = [0]
    gaps = (ship.x - box.right, box.x - ship.right), (ship.y - box.bottom, box.y - ship.bottom)
    for (gap_after, gap_before), step in zip(gaps, move, strict=True):
        if step:
            periods.append((gap_after if step > 0 else gap_before) // abs(step))
    return max(periods)


def _painted_region(pattern: Pattern) -> QuadTree:
    painted = envelope_of(pattern)
    if not painted:
        raise PatternError(f"no region is painted: {_HOW_TO_PAINT}")
    if painted.population > MAX_REGION_CELLS:
        size = counted(painted.population, "cell")
        raise PatternError(f"the painted region, {size}, is past the limit of {MAX_REGION_CELLS:,}")
    return painted


def _ships_in_convoy(contents: Contents) -> list[QuadTree]:
    """The cells of each ship, if several fly the same way and nothing else moves. The catalyst must take each alone."""
    ships = contents.signals
    if len(ships) < 2 or not contents.can_be_rewound or contents.period > 1:
        return []
    if len({ship.velocity for ship in ships}) > 1:
        return []
    if len(ships) > MAX_SHIPS:
        raise PatternError(f"there are {len(ships):,} ships, which is past the limit of {MAX_SHIPS}")
    return [QuadTree.from_cells(ship.cells()) for ship in ships]

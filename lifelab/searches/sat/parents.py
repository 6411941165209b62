"""Finding what a pattern could have come from, or proving that it is a Garden of Eden."""

from collections.abc import Iterator
from dataclasses import replace

from lifelab.core import Ints, Mask, Pattern, PatternError, QuadTree, counted
from lifelab.searches.answer import FOUND, NONE, UNKNOWN, Answer, Solution
from lifelab.searches.constraints.drawing import MAX_VOLUME, Drawing
from lifelab.searches.constraints.patch import Patch
from lifelab.searches.constraints.terrain import StepConstraint
from lifelab.searches.deadline import Deadline
from lifelab.searches.sat.minimising import confirm, smallest
from lifelab.searches.solver.client import first_model
from lifelab.searches.solver.formula import Formula, known, values_of

# Most patterns have parents, and CaDiCaL finds one several times sooner if it does not work toward a refutation.
_OPTIONS = {"stabilizeonly": 1, "rephase": 0, "elim": 0, "subsume": 0, "probe": 0, "vivify": 0}


class ParentSearch:
    """A room is the cells that may be alive in one generation. The ancestor's is the drawing's; later ones may grow."""

    def __init__(self, pattern: Pattern, margin: int, avoid: QuadTree | None, generations: int) -> None:
        if generations < 1:
            raise PatternError(f"a parent is at least 1 generation back, not {generations}")
        self._pattern = pattern
        self._generations = generations
        self._drawing = drawing = Drawing.of(pattern, margin, avoid, generations=generations)
        self._room = drawing.patch.where(drawing.free | drawing.alive)
        self._noun = "parent" if generations == 1 else f"ancestor {generations:,} generations back"
        self._article = "a" if generations == 1 else "an"

    def answers(self, max_solutions: int | None, deadline: Deadline) -> Iterator[Answer]:
        """Any one parent; or, given `max_solutions`, up to that many of the smallest."""
        confined = [self._room] * self._generations
        spreading = self._spreading_rooms(deadline)
        if spreading is None:
            attempts = [confined]
        elif max_solutions or self._generations == 1:
            attempts = [spreading]
        else:
            # A confined history is much sooner found, and any ancestor will do.
            attempts = [confined, spreading]
        for rooms in attempts:
            is_found = False
            for answer in self._found_in(rooms, max_solutions, rooms is spreading, deadline):
                is_found = True
                yield answer
            if is_found:
                return
        yield from self._no_parent(spreading is not None, deadline)

    def _spreading_rooms(self, deadline: Deadline) -> list[Patch] | None:
        """The cells that can be alive in each generation before the pattern; None if they are too many."""
        rooms = [self._room]
        while len(rooms) < self._generations:
            deadline.check()
            reach = rooms[-1].grown()
            rooms.append(reach.where(~self._drawing.is_crowded(reach)))
            if sum(map(len, rooms)) > MAX_VOLUME:
                return None
        return rooms

    def _formula(self, rooms: list[Patch], deadline: Deadline) -> tuple[Formula, Ints]:
        """A formula by which cells within those rooms lead to the pattern, and the literals of the first room."""
        drawing = self._drawing
        formula = Formula(_OPTIONS)
        patches = [*rooms, drawing.patch]
        literals = [*(formula.new(len(room)) for room in rooms), known(drawing.alive)]
        for time in range(len(rooms)):
            deadline.check()
            step = StepConstraint(drawing.terrain, patches[time], patches[time + 1])
            drawing.terrain.obey(formula, step.transitions(literals[time], literals[time + 1]))
        return formula, literals[0]

    def _found_in(
        self, rooms: list[Patch], max_solutions: int | None, is_exhaustive: bool, deadline: Deadline
    ) -> Iterator[Answer]:
        formula, ancestor = self._formula(rooms, deadline)
        if max_solutions:
            for found, is_proved in smallest(formula, ancestor, max_solutions, deadline):
                is_minimal = is_proved and is_exhaustive
                remark = f"; none has fewer {self._drawing.bounds}" if is_minimal else "; one may have fewer"
                yield self._answer(found, remark, is_minimal, deadline)
        elif (model := first_model(formula, deadline)) is not None:
            yield self._answer([values_of(ancestor, model)], "", False, deadline)

    def _answer(self, found: list[Mask], remark: str, is_minimal: bool, deadline: Deadline) -> Answer:
        words = f"{self._article.title()} {self._noun} has {counted(int(found[0].sum()), 'cell')}{remark}"
        return Answer(FOUND, words, tuple(self._solution(alive, deadline) for alive in found), is_minimal)

    def _solution(self, alive: Mask, deadline: Deadline) -> Solution:
        terrain = self._drawing.terrain
        found = terrain.pattern(self._room.where(alive).tree)
        confirm(terrain.after(found.alive, self._generations, deadline.progress) == self._pattern.alive, found)
        origin = f"as {self._article} {self._noun} of {self._pattern.name or 'a drawing'}"
        return Solution.of(found, counted(found.population, "cell"), origin)

    def _no_parent(self, is_exhaustive: bool, deadline: Deadline) -> Iterator[Answer]:
        drawing = self._drawing
        grid = self._room.grid
        words = f"It has no {self._noun} {drawing.bounds}"
        if not is_exhaustive:
            limit = f"following them further out is past the limit of {MAX_VOLUME:,} cells in all"
            answer = Answer(UNKNOWN, f"{words} whose later generations stay there too; {limit}")
        elif len(self._room) == grid.width * grid.height:
            answer = Answer(NONE, words)
        else:
            answer = Answer(NONE, f"{words}, though it may have one that reaches further")
        # This stands if the time runs out during the stronger proof.
        yield replace(answer, is_cut_short=True)
        if self._is_orphan(deadline):
            words = ", ".join(["It is a Garden of Eden: it has no parent of any size", *drawing.terrain.conditions])
            answer = Answer(NONE, words, orphan=True)
        yield answer

    def _is_orphan(self, deadline: Deadline) -> bool:
        """Whether even the cells in and round the drawing cannot come about, whatever happens further out."""
        drawing = self._drawing
        formula = Formula()
        child = drawing.patch.grown()
        parent = child.grown()
        step = StepConstraint(drawing.terrain, parent, drawing.patch, checked=child)
        drawing.terrain.obey(formula, step.transitions(formula.new(len(parent)), known(drawing.alive)))
        return first_model(formula, deadline) is None

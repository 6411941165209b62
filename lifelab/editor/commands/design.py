"""Giving the board to a design task, showing its answers there, and suggesting cells while the user draws."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from lifelab.core import Pattern, Progress, QuadTree, Surface, counted
from lifelab.core.cells.board import BOUNDARY, MARKED_DEAD
from lifelab.design.answer import Answer, Solution
from lifelab.design.drawing import envelope_of, runs_into_its_envelope
from lifelab.design.sat.client import warm_up
from lifelab.design.suggestions import suggestion
from lifelab.design.tasks import Complete, Periodic, Task, Weld
from lifelab.editor.commands.ghost import GhostCommands
from lifelab.editor.proposal import Proposal
from lifelab.editor.state import EditorState
from lifelab.editor.tab import Tab

# Answers keep clear of the cells this near the selection.
_SURROUNDINGS = 110


def _with_obstacles(inside: Pattern, outside: Pattern) -> Pattern:
    """The selection, with the boundary cells and marked dead cells round it, which a margin can reach."""
    if not outside.board.has_marks:
        return inside
    board = inside.board
    for state in BOUNDARY, MARKED_DEAD:
        board = board.repainted(outside.board.cells_in(state), state)
    return inside.with_cells(board)


class DesignCommands:
    def __init__(self, editor: EditorState, ghost: GhostCommands) -> None:
        self._editor, self._ghost = editor, ghost
        self._worker, self._suggester = editor.new_worker(), editor.new_worker()
        # The board for which the proposal holds, and what shows the next of its group.
        self._board: object = None
        self._next: Callable[[], None] | None = None
        editor.frame_changed.connect(self._update)
        editor.overlay_changed.connect(self._update)

    @property
    def proposal(self) -> Proposal | None:
        return self._editor.tab.view.proposal

    @property
    def has_alternatives(self) -> bool:
        return bool(self.proposal and self._next)

    def _present(self) -> tuple[Tab, object]:
        tab = self._editor.tab
        return tab, tab.frame and (tab.frame.revision, tab.frame.generation)

    def posed(self, task: Task) -> Callable[[], Task]:
        """For a worker to call: the task, with the selection or else the board as its pattern."""
        tab = self._editor.tab
        board, area = tab.pattern, tab.area
        tab.pause()
        self.dismiss()

        def pose() -> Task:
            if not task.works_in_place or (isinstance(task, Periodic) and not area):
                return replace(task, pattern=Pattern(rule=board.rule))
            if not area:
                return replace(task, pattern=board)
            # Across a joined edge, any part of the board may be near.
            is_joined = board.rule.grid.surface is not Surface.PLANE
            near = board if is_joined else board.inside(area.box.grown(_SURROUNDINGS))
            inside, outside = board.inside(area), near.with_cells(near.board.outside(area))
            around = outside.alive
            if isinstance(task, Complete | Weld) and runs_into_its_envelope(outside):
                # Within a conduit the envelope is the signal's way, which new cells must keep clear of.
                inside, around = inside.without_envelope(), around | envelope_of(near)
            posed = replace(task, pattern=_with_obstacles(inside, outside), surroundings=around)
            return replace(posed, box=area.box) if isinstance(posed, Periodic) else posed

        return pose

    def propose(self, task: Task, group: Sequence[Solution], position: int = 0) -> None:
        """Show one of a group of solutions: in its place if the task's cells are still there, and else in hand."""
        tab, present, solution = self._editor.tab, self._present(), group[position]
        board = tab.pattern

        def work(_progress: Progress) -> Proposal | Pattern:
            before, after = task.pattern.alive, solution.pattern.alive
            has_place = task.works_in_place and (before or getattr(task, "box", None))
            if not has_place or before - board.alive or not board.rule.steps_like(task.pattern.rule):
                return solution.pattern
            places = [each.added for each in group if each.added is not None]
            others = QuadTree.from_cells(np.concatenate(places)) if len(places) > 1 else QuadTree()
            hints = [solution.title * (solution.recovered is None), solution.subtitle, "V accepts"]
            hints += [f"{position + 1:,} of {len(group):,}, E for the next"] * (len(group) > 1)
            caption = " · ".join(filter(None, hints)) if before != after else "This is what the board has already"
            return Proposal(task.title, caption, after - before, before - after, others)

        def show(found: Proposal | Pattern) -> None:
            if isinstance(found, Pattern):
                self._ghost.take(found)
            elif present == self._present():
                self._show(found)
                self._next = partial(self.propose, task, group, (position + 1) % len(group)) if len(group) > 1 else None

        self._worker.replace(work, show)

    def blame(self, answer: Answer) -> None:
        """Point out the cells that conflict."""
        caption = "The red cells cannot all be as they are drawn"
        self._show(Proposal("", caption, conflict=QuadTree.from_cells(answer.conflict)))

    def _show(self, proposal: Proposal) -> None:
        self._board, self._next = self._present(), None
        if not proposal.is_suggestion:
            self._ghost.drop()
        self._editor.tab.show(proposal=proposal)
        self._editor.changed.emit()

    def next_alternative(self) -> None:
        if self._next:
            self._next()

    def accept(self) -> None:
        if (proposal := self.proposal) and proposal.changes:
            self.dismiss()
            self._editor.tab.edit(proposal.label, proposal.applied_to)

    def dismiss(self) -> None:
        self._worker.cancel()
        if self.proposal:
            self._editor.tab.show(proposal=None)

    def toggle_suggestions(self) -> None:
        settings = self._editor.settings
        settings.suggests = not settings.suggests
        if settings.suggests:
            self._suggester.submit(lambda _: warm_up())
            self._editor.notices.tell("After each stroke, faint cells show what would make it stable. V accepts them.")
        else:
            self.dismiss()

    def _update(self) -> None:
        editor, tab, present = self._editor, self._editor.tab, self._present()
        if self.proposal and (present != self._board or tab.view.ghost):
            tab.show(proposal=None)
        frame, pointer = tab.frame, editor.pointer
        is_drawn = frame and frame.undo_label == "Draw" and not frame.is_playing and not frame.treatment
        if not (frame and pointer and editor.settings.suggests and is_drawn and tab.is_current) or editor.gesture:
            return

        def show(added: QuadTree) -> None:
            if added and present == self._present() and editor.settings.suggests and not tab.view.ghost:
                caption = f"V adds {counted(added.population, 'cell')}, and makes it a still life"
                self._show(Proposal("Accept suggestion", caption, added, is_suggestion=True))
            self._update()

        # Cancelling would cost the solver's process, so a search under way is left to finish.
        if self._suggester.renew((tab, frame.version), tab):
            self._suggester.submit(partial(suggestion, frame.pattern, pointer.cell), show)

"""Showing a design task's answers on the board, and suggesting cells while the user draws."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from lifelab.core import Pattern, QuadTree, Rect, counted
from lifelab.editor.commands.ghost import GhostCommands
from lifelab.editor.commands.view import ViewCommands
from lifelab.editor.keys import KeyNames
from lifelab.editor.proposal import Proposal
from lifelab.editor.state import EditorState
from lifelab.editor.tab import Tab
from lifelab.searches.answer import Answer, Solution
from lifelab.searches.sat.suggestions import suggestion
from lifelab.searches.solver.client import warm_up
from lifelab.searches.task import Task


class DesignCommands:
    def __init__(self, editor: EditorState, ghost: GhostCommands, view: ViewCommands) -> None:
        self._editor = editor
        self._ghost = ghost
        self._view = view
        self._worker = editor.new_worker()
        self._suggester = editor.new_worker()
        # The board for which the proposal holds, and what shows the next of its group.
        self._board: object = None
        self._next: Callable[[], None] | None = None
        # The answer that was last put in hand, for want of a place on the board.
        self._in_hand: Pattern | None = None
        editor.tab_switched.connect(self._leave_answers_behind)
        editor.frame_changed.connect(self._update)
        editor.overlay_changed.connect(self._update)

    @property
    def proposal(self) -> Proposal | None:
        return self._editor.tab.view.proposal

    @property
    def is_proposing(self) -> bool:
        """Whether a proposal is on the board, or on its way there."""
        return bool(self.proposal) or not self._worker.is_idle

    @property
    def has_alternatives(self) -> bool:
        return bool(self.proposal and self._next)

    def _leave_answers_behind(self) -> None:
        """Any other pattern in hand comes along to the next tab."""
        self._worker.cancel()
        ghost = self._ghost.ghost
        if ghost and ghost.source is self._in_hand:
            self._ghost.drop()

    def _present(self) -> tuple[Tab, object]:
        tab = self._editor.tab
        return tab, tab.frame and (tab.frame.revision, tab.frame.generation)

    def propose(self, task: Task, group: Sequence[Solution], position: int = 0) -> None:
        """Show one of a group of solutions: in its place if the task's cells are still there, and else in hand."""
        board = self._editor.tab.pattern
        keys = self._editor.key_names
        present = self._present()

        def show(found: Proposal | Pattern) -> None:
            if task.builds_from_parts and not self._editor.settings.labels:
                self._view.set("labels", True)
            if isinstance(found, Pattern):
                self._ghost.take(found, takes_focus=False)
                self._in_hand = self._ghost.ghost.source if self._ghost.ghost else None
            elif present == self._present():
                self._show(found)
                self._make_room(Rect.around([found.added.bounds, task.focus]))
                if len(group) > 1:
                    self._next = partial(self.propose, task, group, (position + 1) % len(group))

        self._worker.replace(lambda _: _proposal_or_pattern(task, group, position, board, keys), show)

    def _make_room(self, area: Rect | None) -> None:
        """Zoom out if an answer reaches beyond the view."""
        tab = self._editor.tab
        if area and tab.camera.whole_cells.overlap(area) != area:
            self._view.bring_into_view(area)

    def blame(self, task: Task, answer: Answer) -> None:
        """Point out the cells that conflict, if the task's cells are still there."""
        board = self._editor.tab.pattern
        present = self._present()

        def show(missing: QuadTree) -> None:
            if not missing and present == self._present():
                caption = "The outlined red cells cannot all be as they are drawn"
                self._show(Proposal("", caption, conflict=QuadTree.from_cells(answer.conflict)))

        self._worker.replace(lambda _: task.pattern.alive - board.alive, show)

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
            accepting = self._editor.key_names.phrase("place", " {} accepts them.")
            self._editor.notices.tell(f"After each stroke, faint cells show what would make it stable.{accepting}")
        else:
            self.dismiss()

    def _update(self) -> None:
        editor, tab = self._editor, self._editor.tab
        present = self._present()
        if self.proposal and (present != self._board or tab.view.ghost):
            tab.show(proposal=None)
        frame, pointer = tab.frame, editor.pointer
        is_drawn = frame and frame.was_just_drawn and not frame.is_playing and not frame.has_photo
        if not (frame and pointer and editor.settings.suggests and is_drawn and tab.is_current) or editor.gesture:
            return

        def show(added: QuadTree) -> None:
            if added and present == self._present() and editor.settings.suggests and not tab.view.ghost:
                command = editor.key_names.phrase("place", "{}") or "“Place It”"
                caption = f"{command} adds {counted(added.population, 'cell')}, and makes it a still life"
                self._show(Proposal("Accept suggestion", caption, added, is_suggestion=True))
            self._update()

        # Cancelling would cost the solver's process, so a search under way is left to finish.
        if self._suggester.renew((tab, frame.version), tab):
            self._suggester.submit(partial(suggestion, frame.pattern, pointer.cell), show)


def _proposal_or_pattern(
    task: Task, group: Sequence[Solution], position: int, board: Pattern, keys: KeyNames
) -> Proposal | Pattern:
    solution = group[position]
    before, after = task.pattern.alive, solution.pattern.alive
    if not task.has_place or before - board.alive or not board.rule.steps_like(task.pattern.rule):
        return solution.pattern
    if before == after:
        return Proposal(task.title, "This is what the board has already", QuadTree(), QuadTree())
    hints = [solution.caption, keys.phrase("place", "{} accepts")]
    others = QuadTree()
    if len(group) > 1:
        stepping = keys.phrase("snap.next", ", {} for the next")
        hints.append(f"{position + 1:,} of {len(group):,} with this outcome{stepping}")
        others = QuadTree.from_cells(np.concatenate([each.cells_added_to(before) for each in group]))
    return Proposal(task.title, " · ".join(filter(None, hints)), after - before, before - after, others)

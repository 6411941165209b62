"""The bar over a board of three species: the brush's colour, the scores, and how the contest ends."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPixmap
from PySide6.QtWidgets import QToolButton, QWidget

from lifelab.core import SPECIES, parse_rule
from lifelab.editor.history.events import Replay
from lifelab.editor.view.final_score import FinalScore, final_score
from lifelab.editor.workspace import Workspace
from lifelab.ui.controls import STRETCH, choice_box, column, described, label, row

# The end of a larger board is not looked for while it runs, so that the run has the processor.
_MAX_CELLS_RUNNING = 20_000
BRUSH_KEYS = ("3", "4", "5")


def _swatch(colour: str) -> QPixmap:
    pixmap = QPixmap(28, 28)
    pixmap.fill(QColor("#77778c"))
    with QPainter(pixmap) as painter:
        painter.fillRect(2, 2, 24, 24, QColor(colour))
    return pixmap


class Scoreboard(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._worker = workspace, workspace.new_worker()
        self._final: FinalScore | None = None
        self.colours = [self._colour_button(index) for index in range(len(SPECIES.names))]
        self.birth = choice_box("Newborns", ("Minority", "Majority"), "Which colour among its parents a newborn takes")
        self.birth.textActivated.connect(
            lambda word: workspace.edit.set_rule(parse_rule(f"B3/S23{word}{workspace.tab.rule.grid}"))
        )
        self.result = label(role="strong", wraps=True)
        self.setLayout(column(row(*self.colours, STRETCH, self.birth), self.result, margin=6, spacing=2))
        self.hide()
        workspace.changed.connect(self.refresh)

    def _colour_button(self, index: int) -> QToolButton:
        name = SPECIES.names[index]
        choice = described(QToolButton(), name.capitalize(), f"Draw and place in {name} ({BRUSH_KEYS[index]})")
        choice.setIcon(_swatch(SPECIES.colours[0][index]))
        choice.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        choice.setCheckable(True)
        choice.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        choice.setMinimumWidth(choice.fontMetrics().horizontalAdvance("White 1,000") + 38)
        choice.clicked.connect(lambda: self._workspace.use_brush(index + 1))
        return choice

    def refresh(self) -> None:
        tab = self._workspace.tab
        frame = tab.frame
        self.setVisible(bool(tab.rule.suffix))
        if not frame or not frame.rule.suffix:
            self._worker.renew(None)
            return
        for index, (choice, score) in enumerate(zip(self.colours, frame.counts, strict=True)):
            choice.setText(f"{SPECIES.names[index].capitalize()} {score:,}")
            choice.setChecked(index + 1 == tab.brush)
        self.birth.setCurrentText(frame.rule.suffix)
        if frame.is_playing and frame.population > _MAX_CELLS_RUNNING and not self._final:
            self._worker.renew(None)
        elif self._worker.renew(subject := (tab, frame.version)):
            self._final = None
            tab.ask(lambda document: document.future_edits() or document.last_edit(), partial(self._find_end, subject))
        final = self._final
        # The line keeps its room, so that the canvas does not jump when the result comes.
        self.result.setText(str(final) if final and frame.generation >= final.generation else " ")

    def _find_end(self, subject: object, replay: Replay) -> None:
        options = self._workspace.engine_options

        def take(final: FinalScore | None) -> None:
            self._final = final
            self.refresh()

        if subject == self._worker.key:
            self._worker.replace(lambda progress: final_score(replay.run(options, progress), options, progress), take)

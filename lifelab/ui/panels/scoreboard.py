"""The bar over a board of three species: the brush's colour, the scores, and how the contest ends."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPixmap
from PySide6.QtWidgets import QToolButton, QWidget

from lifelab.core import SPECIES, parse_rule
from lifelab.editor.history.events import Replay
from lifelab.editor.view.final_score import FinalScore, final_score
from lifelab.ui.actions import COLOUR_KEYS
from lifelab.ui.widgets.controls import STRETCH, choice_box, column, described, label, row

if TYPE_CHECKING:
    from lifelab.ui.window import MainWindow


# The end of a larger board is not looked for while it runs, so that the run has the processor.
_MAX_CELLS_RUNNING = 20_000


def _swatch(colour: str) -> QPixmap:
    pixmap = QPixmap(28, 28)
    pixmap.fill(QColor("#77778c"))
    with QPainter(pixmap) as painter:
        painter.fillRect(2, 2, 24, 24, QColor(colour))
    return pixmap


class Scoreboard(QWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window, self._worker = window, window.new_worker()
        self._subject: object = None
        self._final: FinalScore | None = None
        self.colours = [self._colour_button(index) for index in range(len(SPECIES.names))]
        self.birth = choice_box("Newborns", ("Minority", "Majority"), "Which colour among its parents a newborn takes")
        self.birth.textActivated.connect(
            lambda word: window.editing.set_rule(parse_rule(f"B3/S23{word}{window.board.rule.grid}"))
        )
        self.result = label(role="strong", wraps=True)
        self.setLayout(column(row(*self.colours, STRETCH, self.birth), self.result, margin=6, spacing=2))
        self.hide()

    def _colour_button(self, index: int) -> QToolButton:
        name = SPECIES.names[index]
        choice = described(QToolButton(), name.capitalize(), f"Draw and place in {name} ({COLOUR_KEYS[index]})")
        choice.setIcon(_swatch(SPECIES.colours[0][index]))
        choice.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        choice.setCheckable(True)
        choice.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        choice.setMinimumWidth(choice.fontMetrics().horizontalAdvance("White 1,000") + 38)
        choice.clicked.connect(lambda: self._window.variants.set_colour(index))
        return choice

    def refresh(self) -> None:
        board = self._window.board
        frame = board.frame
        self.setVisible(bool(board.rule.suffix))
        if not frame or not frame.rule.suffix:
            self._subject = None
            self._worker.cancel()
            return
        for index, (choice, score) in enumerate(zip(self.colours, frame.counts, strict=True)):
            choice.setText(f"{SPECIES.names[index].capitalize()} {score:,}")
            choice.setChecked(index == board.colour)
        self.birth.setCurrentText(frame.rule.suffix)
        if frame.is_playing and frame.population > _MAX_CELLS_RUNNING and not self._final:
            self._subject = None
            self._worker.cancel()
        elif (board, frame.version) != self._subject:
            self._subject, self._final = (board, frame.version), None
            self._worker.cancel()
            board.simulation.ask(lambda document: document.future_edits() or document.last_edit(), self._foresee)
        final = self._final
        # The line keeps its room, so that the canvas does not jump when the result comes.
        self.result.setText(str(final) if final and frame.generation >= final.generation else " ")

    def _foresee(self, replay: Replay) -> None:
        options, subject = self._window.engine_options, self._subject

        def take(final: FinalScore | None) -> None:
            if subject == self._subject:
                self._final = final
                self.refresh()

        self._worker.replace(lambda progress: final_score(replay.run(options, progress), options, progress), take)

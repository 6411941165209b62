"""The bar over a board of three species: the brush's colour, the scores, and how the contest ends."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QToolButton, QWidget

from lifelab.core import SPECIES, parse_rule
from lifelab.editor.tools import BRUSH_KEYS
from lifelab.editor.workspace import Workspace
from lifelab.ui.appearance import TIGHT, USUAL
from lifelab.ui.controls import STRETCH, choice_box, column, described, label, row, swatch

_EXPLANATIONS = {
    "Minority": "Newborns take the rarer colour: two reds and a blue make a blue.",
    "Majority": "Newborns take the commoner colour: two reds and a blue make a red.",
}


class _ScoreBar(QWidget):
    """Each colour's share of the live cells."""

    def __init__(self) -> None:
        super().__init__()
        self.scores: tuple[int, ...] = ()
        self.setFixedHeight(12)
        self.setAccessibleName("Shares of the live cells")

    def show_scores(self, scores: tuple[int, ...]) -> None:
        if scores != self.scores:
            self.scores = scores
            self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        outline = QPainterPath()
        left = 0.0
        outline.addRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipPath(outline)
            for score, colour in zip(self.scores, SPECIES.colours[1], strict=False):
                width = self.width() * score / max(1, sum(self.scores))
                painter.fillRect(QRectF(left, 0, width, self.height()), QColor(colour))
                left += width
            painter.setClipping(False)
            painter.strokePath(outline, QPen(QColor("#77778c")))


class Scoreboard(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.colours = [self._colour_button(index) for index in range(len(SPECIES.names))]
        self.birth = choice_box("Newborns", ("Minority", "Majority"), "Which colour among its parents a newborn takes")
        self.birth.textActivated.connect(
            lambda word: workspace.edit.set_rule(parse_rule(f"B3/S23{word}{workspace.tab.rule.grid}"))
        )
        self.result = label(role="strong", wraps=True)
        self.bar = _ScoreBar()
        self.explanation = label(role="small", wraps=True)
        # The result takes the explanation's place and room, so that the canvas does not jump when it comes.
        for line in (self.explanation, self.result):
            line.setMinimumHeight(self.fontMetrics().height())
        self.setLayout(
            column(
                row(*self.colours, STRETCH, self.birth),
                self.bar,
                self.explanation,
                self.result,
                margin=USUAL,
                spacing=TIGHT,
            )
        )
        self.hide()
        workspace.changed.connect(self.refresh)
        workspace.score.changed.connect(self.refresh)

    def _colour_button(self, index: int) -> QToolButton:
        name = SPECIES.names[index]
        choice = described(QToolButton(), name.capitalize(), f"Draw and place in {name} ({BRUSH_KEYS[index]})")
        choice.setIcon(swatch(SPECIES.colours[0][index]))
        choice.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        choice.setCheckable(True)
        choice.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        choice.setMinimumWidth(choice.fontMetrics().horizontalAdvance("White 100") + 30)
        choice.clicked.connect(lambda: self._workspace.use_brush(index + 1))
        return choice

    def refresh(self) -> None:
        tab = self._workspace.tab
        frame = tab.frame
        self.setVisible(bool(tab.rule.suffix))
        if not frame or not frame.rule.suffix:
            return
        for index, (choice, score) in enumerate(zip(self.colours, frame.counts, strict=True)):
            choice.setText(f"{SPECIES.names[index].capitalize()} {score:,}")
            choice.setChecked(index + 1 == tab.brush)
        self.birth.setCurrentText(frame.rule.suffix)
        self.explanation.setText(_EXPLANATIONS[frame.rule.suffix])
        self.bar.show_scores(frame.counts)
        final = self._workspace.score.final
        self.result.setText(str(final) if final else "")
        self.result.setVisible(final is not None)
        self.explanation.setVisible(final is None)

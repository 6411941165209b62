"""The Export sheet."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QPushButton, QTabBar

from lifelab.core import Pattern, PatternError
from lifelab.editor.errors import explain
from lifelab.editor.exporting.choices import ExportPiece, ExportSubject, Offer, formats_for, with_description
from lifelab.editor.exporting.drafts import Draft, FigureDraft, PatternDraft
from lifelab.editor.history.document import Description
from lifelab.editor.keys import platform_keys
from lifelab.editor.settings import ExportKind
from lifelab.formats.writer import file_stem, usual_extension
from lifelab.render.animation import AnimationPeriod
from lifelab.ui.appearance import USUAL, WIDE
from lifelab.ui.clipboard import copy_image
from lifelab.ui.context import Context
from lifelab.ui.controls import STRETCH, choice_box, column, described, holding, letter_width, plain_tip, row
from lifelab.ui.dialogs.forms import Form
from lifelab.ui.dialogs.paths import ask_draft_path
from lifelab.ui.export.description import DescriptionFields
from lifelab.ui.export.pages import AnimationPage, OptionsPage, PatternPage, PicturePage
from lifelab.ui.export.preview import PreviewPane

_KINDS = list(ExportKind)
# Wide enough for every kind, so that the sheet keeps its size.
_FORM_WIDTH_CHARACTERS = 62


class ExportSheet(Form):
    """It opens at once. Workers then find the pattern's name and period, and Save and Copy wait for those."""

    def __init__(self, context: Context, offer: Offer, kind: ExportKind) -> None:
        super().__init__(context.parent, "Export", "Save…")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._workspace = context.workspace
        self._exports = context.workspace.exports
        self._offer = offer
        self._subjects: list[ExportSubject] = []
        self._descriptions: dict[ExportPiece, Description] = {}
        self._periods: dict[ExportPiece, AnimationPeriod] = {}
        # What the user has asked for while the name or the period was still being looked for.
        self._waiting_action: Callable[[], object] | None = None
        self._make_fields()
        self._make_buttons()
        self._lay_out()
        self.kinds.setCurrentIndex(_KINDS.index(kind))
        self._show_kind()
        self._connect()
        self.words.name.setFocus()
        self.words.name.selectAll()

    def _make_fields(self) -> None:
        self.kinds = described(QTabBar(), "Kind of file")
        self.kinds.setDrawBase(False)
        self.kinds.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for kind in _KINDS:
            self.kinds.addTab(kind.value)
        self.subject = choice_box("What to export", ())
        self.format = choice_box("Format", ())
        self.words = DescriptionFields(self)
        self.pattern_page = PatternPage(self, self._workspace)
        self.picture_page = PicturePage(self, self._workspace, self._offer.whole.pattern)
        self.animation_page = AnimationPage(self, self._workspace)
        self._pages: dict[ExportKind, OptionsPage] = {
            ExportKind.PATTERN: self.pattern_page,
            ExportKind.PICTURE: self.picture_page,
            ExportKind.ANIMATION: self.animation_page,
        }
        self.preview = PreviewPane()

    def _make_buttons(self) -> None:
        self.copy = self._add_button("&Copy", "Copy a pattern as text, or a picture as an image", self._copy)
        self.copy_post = self._add_button(
            "Copy as For&um Post", "Copy it as RLE in a [code] block, for the ConwayLife forums", self._copy_post
        )

    def _add_button(self, text: str, tip: str, action: Callable[[], object]) -> QPushButton:
        button = self.buttons.addButton(text, QDialogButtonBox.ButtonRole.ActionRole)
        button.setToolTip(plain_tip(tip))
        button.clicked.connect(lambda: self._when_ready(action))
        return button

    def _lay_out(self) -> None:
        self.body.removeItem(self.rows)
        self.rows.setParent(None)
        left = holding(column(self.kinds, self.rows, STRETCH, spacing=WIDE))
        self.rows.setVerticalSpacing(USUAL)
        left.setMinimumWidth(_FORM_WIDTH_CHARACTERS * letter_width(self))
        self.body.insertLayout(0, row(left, self.preview, spacing=16))
        self.add("&What", self.subject)
        self.add("&Format", self.format)
        self.add("&Name", self.words.name)
        self.add("", self.words.reuse)
        self.add("&Author", self.words.author)
        self.add("Co&mments", self.words.comments)
        for page in self._pages.values():
            for title, field in page.rows:
                self.add(title, field)

    def _connect(self) -> None:
        self.kinds.currentChanged.connect(self._show_kind)
        for box in (self.subject, self.format):
            box.currentIndexChanged.connect(self._update)
        self.words.changed.connect(self._update)
        for page in self._pages.values():
            page.changed.connect(self._update)
        for keys, step in (("Ctrl+Tab Ctrl+PgDown", 1), ("Ctrl+Shift+Tab Ctrl+PgUp", -1)):
            for key in platform_keys(keys):
                QShortcut(QKeySequence(key), self, partial(self._step_kind, step))

    @property
    def kind(self) -> ExportKind:
        return _KINDS[self.kinds.currentIndex()]

    @property
    def _subject(self) -> ExportSubject:
        return self._subjects[self.subject.currentIndex()]

    def _step_kind(self, step: int) -> None:
        self.kinds.setCurrentIndex((self.kinds.currentIndex() + step) % len(_KINDS))

    def _show_kind(self) -> None:
        kind = self.kind
        # All are hidden first, or the sheet would grow to hold two pages.
        for page in self._pages.values():
            for _, field in page.rows:
                self.rows.setRowVisible(field, False)
        self.rows.setRowVisible(self.words.comments, kind is ExportKind.PATTERN)
        for _, field in self._pages[kind].rows:
            self.rows.setRowVisible(field, True)
        self._list_subjects()
        self._list_formats()
        self.preview.clear()
        self._update()

    def _list_subjects(self) -> None:
        chosen = self.subject.currentText()
        self._subjects = self._offer.subjects(self.kind)
        with QSignalBlocker(self.subject):
            self.subject.clear()
            self.subject.addItems([subject.title for subject in self._subjects])
            self.subject.setCurrentText(chosen)
        self.rows.setRowVisible(self.subject, len(self._subjects) > 1)

    def _list_formats(self) -> None:
        pattern = self._subject.piece.pattern
        with QSignalBlocker(self.format):
            self.format.clear()
            for extension, name in formats_for(self.kind, pattern).items():
                self.format.addItem(f"{name} ({extension})", extension)
            if self.kind is ExportKind.PATTERN:
                usual = usual_extension(bool(pattern.photo), pattern.population)
                self.format.setCurrentIndex(self.format.findData(usual))

    def _update(self) -> None:
        """Take the next step: find the name, then the period of an animation, and then make the preview."""
        piece = self._subject.piece
        self.words.show_known(self._descriptions.get(piece, Description.of(piece.pattern)), piece.outdated_description)
        self.rows.setRowVisible(self.words.reuse, self.words.can_reuse)
        self._allow_export(True)
        if piece not in self._descriptions:
            self.preview.show_remark("Looking for its name…")
            self.own(self._exports.find_description(piece, partial(self._take_description, piece)))
        elif not self._is_ready:
            self.preview.show_remark("Looking for its period…")
            self.own(self._exports.find_period(piece, partial(self._take_period, piece), self._refuse))
        else:
            self._make_preview()

    @property
    def _is_ready(self) -> bool:
        piece = self._subject.piece
        return piece in self._descriptions and (self.kind is not ExportKind.ANIMATION or piece in self._periods)

    def _take_description(self, piece: ExportPiece, description: Description) -> None:
        self._descriptions[piece] = description
        self._go_on()

    def _take_period(self, piece: ExportPiece, period: AnimationPeriod) -> None:
        self._periods[piece] = period
        self._go_on()

    def _go_on(self) -> None:
        self._update()
        if action := self._waiting_action:
            self._when_ready(action)

    def _when_ready(self, action: Callable[[], object]) -> None:
        self._waiting_action = None
        if not self._is_ready:
            self._waiting_action = action
        elif self.ok.isEnabled():
            action()

    def _make_preview(self) -> None:
        if self.kind is ExportKind.ANIMATION:
            with QSignalBlocker(self.animation_page):
                self.animation_page.use_period(self._periods[self._subject.piece])
            self.preview.show_remark("Measuring the run…")
        try:
            draft = self.draft()
        except PatternError as error:
            self.own()
            self._refuse(error)
            return
        self.own(self._exports.preview(draft, self.preview.room, self.preview.show_preview, self._refuse))

    def _refuse(self, error: Exception) -> None:
        self._waiting_action = None
        self.preview.clear()
        self.preview.show_remark(explain(error), "error")
        self._allow_export(False)

    def _allow_export(self, is_allowed: bool) -> None:
        self.ok.setEnabled(is_allowed)
        self.copy_post.setEnabled(is_allowed)
        # Next to no program takes an animation from the clipboard.
        self.copy.setEnabled(is_allowed and self.kind is not ExportKind.ANIMATION)

    @property
    def _pattern(self) -> Pattern:
        return with_description(self._subject.piece.pattern, self.words.description)

    def draft(self) -> Draft:
        """The export as it is now set up."""
        extension = self.format.currentData()
        if self.kind is ExportKind.PATTERN:
            return self.pattern_page.draft(self._pattern, extension)
        if self.kind is ExportKind.PICTURE:
            return self.picture_page.draft(self._pattern, extension, self._subject)
        return self.animation_page.draft(self._pattern, extension, self._subject)

    def accept(self) -> None:
        self._when_ready(self._save)

    def done(self, result: int) -> None:
        self.own()
        super().done(result)

    def _save(self) -> None:
        """The sheet stays open if the user chooses no file."""
        draft = self.draft()
        name = file_stem(draft.pattern.name or self._offer.label) + draft.extension
        if path := ask_draft_path(self, self._workspace.settings.in_folder(name), self.kind, self.format.currentData()):
            self._exports.save(draft, path)
            self._finish()

    def _copy(self) -> None:
        draft = self.draft()
        if isinstance(draft, PatternDraft):
            self._exports.copy_text(QApplication.clipboard().setText, draft)
        elif isinstance(draft, FigureDraft):
            self._exports.copy_figure(copy_image, draft.lay_out)
        self._finish()

    def _copy_post(self) -> None:
        self._exports.copy_forum_post(QApplication.clipboard().setText, self._pattern)
        self._finish()

    def _finish(self) -> None:
        self._exports.remember_kind(self.kind)
        super().accept()

"""The help panel: the four rules in pictures, the mouse, and the keys from the action table."""

import html
from itertools import groupby
from string import Template
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTextBrowser

from lifelab.storage.folders import RESOURCES
from lifelab.ui.context import Context
from lifelab.ui.widgets.rule_pictures import rule_picture

_KEY_ROW = '<tr><td width="40%"><b>{}</b></td><td>{}</td></tr>'


class HelpPanel(QTextBrowser):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.setAccessibleName("Help")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.document().setDocumentMargin(10)
        context.appearance.changed.connect(self.fill)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.document().isEmpty():
            self.fill()

    def fill(self) -> None:
        self.clear()
        if not self.isVisible():
            return
        tables = []
        for menu, specs in groupby(
            (spec for spec in self._context.menus.specs if spec.keys), lambda spec: spec.menu.partition("/")[0]
        ):
            rows = (_KEY_ROW.format(html.escape(spec.keys_in_words), html.escape(spec.title)) for spec in specs)
            tables.append(f'<h4>{menu}</h4><table width="100%" cellspacing="0" cellpadding="2">{"".join(rows)}</table>')
        self.setHtml(Template((RESOURCES / "help.html").read_text("utf-8")).substitute(keys="".join(tables)))

    def loadResource(self, _kind: int, name: QUrl | str) -> Any:
        return rule_picture(QUrl(name).path(), self._context.appearance.colours, self.devicePixelRatioF())

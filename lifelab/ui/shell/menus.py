"""Turns the action table into Qt actions and menus, and keeps them in step with the window."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from lifelab.ui.actions import ACTIONS, ActionSpec
from lifelab.ui.widgets.controls import menu_text, plain_tip

if TYPE_CHECKING:
    from lifelab.ui.window import MainWindow


def keys_in_words(spec: ActionSpec) -> str:
    return " or ".join(QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText) for key in spec.keys[:2])


class Menus:
    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self._menus: dict[str, QMenu] = {}
        self._states: dict[str, object] = {}
        self.actions: dict[str, QAction] = {}
        for spec in ACTIONS:
            action = self.actions[spec.id] = QAction(spec.title, window)
            action.setShortcuts([QKeySequence(key) for key in spec.keys])
            action.setAutoRepeat(spec.repeats)
            action.setCheckable(spec.is_checked is not None)
            action.setIconVisibleInMenu(False)
            action.triggered.connect(partial(self._run, spec))
            menu = self.menu(spec.menu)
            if spec.starts_group:
                menu.addSeparator()
            menu.addAction(action)
            window.addAction(action)
            if spec.id == "open":
                self.menu("File/Open Recent").aboutToShow.connect(self._list_recent)

    def menu(self, path: str) -> QMenu:
        if path not in self._menus:
            parent, _, title = path.rpartition("/")
            self._menus[path] = (
                self.menu(parent).addMenu(title) if parent else self._window.menuBar().addMenu(f"&{title}")
            )
        return self._menus[path]

    def _run(self, spec: ActionSpec, *_checked: object) -> None:
        # Things may have changed since the menus were last refreshed.
        if not spec.is_enabled or spec.is_enabled(self._window):
            spec.run(self._window)
        # Qt has flipped the tick of its own accord.
        self._states.pop(spec.id, None)
        self._window.refresh()

    def _list_recent(self) -> None:
        menu = self._menus["File/Open Recent"]
        menu.clear()
        for path in self._window.settings.recent:
            menu.addAction(menu_text(path), partial(self._window.files.open_source, Path(path)))
        if menu.isEmpty():
            menu.addAction("No files yet").setEnabled(False)

    def refresh(self) -> None:
        window = self._window
        is_at_home, is_dark = window.is_at_home, window.appearance.is_dark
        for spec in ACTIONS:
            is_enabled = (spec.works_at_home or not is_at_home) and (
                not spec.is_enabled or bool(spec.is_enabled(window))
            )
            is_checked = bool(spec.is_checked and spec.is_checked(window))
            text = spec.text(window) if spec.text else spec.title
            if self._states.get(spec.id) == (state := (is_enabled, is_checked, text, is_dark)):
                continue
            self._states[spec.id] = state
            action = self.actions[spec.id]
            action.setEnabled(is_enabled)
            action.setChecked(is_checked)
            action.setText(menu_text(text))
            action.setToolTip(plain_tip(f"{text} ({keys_in_words(spec)})" if spec.keys else text))
            if spec.icon:
                action.setIcon(
                    window.appearance.icon(text.lower(), "accent")
                    if spec.id == "play"
                    else window.appearance.icon(spec.icon)
                )

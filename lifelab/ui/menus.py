"""Turns the descriptions of actions into Qt actions and menus, and keeps them in step with the editor."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMainWindow, QMenu, QToolButton, QWidget

from lifelab.editor.workspace import Workspace
from lifelab.ui.actions import Action
from lifelab.ui.appearance import Appearance
from lifelab.ui.controls import menu_text, plain_tip

# The id of an action or a function, and its title in this menu; None is a line.
MenuEntry = tuple[str | Callable[[], object], str] | None


class Menus:
    """A Qt action can be had by its id before `add` has described it, so parts can be built in any order."""

    def __init__(self, window: QMainWindow, workspace: Workspace, appearance: Appearance) -> None:
        self._window = window
        self._workspace = workspace
        self._appearance = appearance
        self._menus: dict[str, QMenu] = {}
        # What each action last showed, so that only changes need be passed to Qt.
        self._states: dict[str, object] = {}
        self._groups: defaultdict[str, QActionGroup] = defaultdict(lambda: QActionGroup(window))
        self.specs: list[Action] = []
        self.actions: defaultdict[str, QAction] = defaultdict(lambda: QAction(window))

    def add(self, specs: Iterable[Action]) -> None:
        for spec in specs:
            self.specs.append(spec)
            action = self.actions[spec.id]
            menu = self.menu(spec.menu)
            action.setShortcuts(spec.shortcuts)
            action.setAutoRepeat(spec.repeats)
            action.setCheckable(spec.is_checked is not None)
            action.setIconVisibleInMenu(False)
            action.triggered.connect(partial(self._run, spec))
            if spec.choice:
                action.setActionGroup(self._groups[spec.choice])
            if spec.starts_group:
                menu.addSeparator()
            menu.addAction(action)
            self._window.addAction(action)

    def menu(self, path: str) -> QMenu:
        if path not in self._menus:
            parent, _, title = path.rpartition("/")
            self._menus[path] = (
                self.menu(parent).addMenu(title) if parent else self._window.menuBar().addMenu(f"&{title}")
            )
        return self._menus[path]

    def popup(self, parent: QWidget, entries: Iterable[MenuEntry], position: QPoint) -> QMenu:
        """Show a menu at that place on the screen."""
        menu = QMenu(parent)
        for entry in entries:
            if not entry:
                menu.addSeparator()
                continue
            target, title = entry
            if isinstance(target, str):
                action = self.actions[target]
                menu.addAction(title, action.trigger).setEnabled(action.isEnabled())
            else:
                menu.addAction(title, target)
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(position)
        return menu

    def button(self, name: str) -> QToolButton:
        """A button for the action of that id."""
        button = QToolButton()
        action = self.actions[name]
        button.setDefaultAction(action)
        button.setAccessibleName(action.text())
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        action.changed.connect(lambda: button.setAccessibleName(action.text()))
        return button

    def _run(self, spec: Action, *_checked: object) -> None:
        # Things may have changed since the menus were last refreshed.
        if spec.is_enabled():
            spec.run()
        # Qt has flipped the tick of its own accord.
        if spec.choice:
            self._states.clear()
        else:
            self._states.pop(spec.id, None)
        self._workspace.changed.emit()

    def refresh(self, is_at_home: bool) -> None:
        is_in_catalogue = self._workspace.catalogue.is_in_front
        for spec in self.specs:
            works_here = spec.works_at_home or not (is_at_home or (is_in_catalogue and not spec.works_in_catalogue))
            is_enabled = works_here and bool(spec.is_enabled())
            is_checked = bool(spec.is_checked and spec.is_checked())
            text = spec.text() if spec.text else spec.title
            state = (is_enabled, is_checked, text, self._workspace.is_dark)
            if self._states.get(spec.id) == state:
                continue
            self._states[spec.id] = state
            action = self.actions[spec.id]
            action.setEnabled(is_enabled)
            action.setChecked(is_checked)
            action.setText(menu_text(text))
            action.setToolTip(plain_tip(f"{text} ({spec.keys_in_words})" if spec.keys else text))
            if spec.live_icon:
                action.setIcon(spec.live_icon())
            elif spec.icon:
                action.setIcon(self._appearance.icon(spec.icon))

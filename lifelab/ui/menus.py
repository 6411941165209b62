"""Turns the descriptions of actions into Qt actions and menus, and keeps them in step with the editor."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QToolButton, QWidget

from lifelab.editor.keys import KeyBindings, KeyNames, platform_keys
from lifelab.editor.runtime.events import Event
from lifelab.editor.workspace import Workspace
from lifelab.ui.actions import MENUS, Action
from lifelab.ui.appearance import Appearance
from lifelab.ui.controls import menu_text, plain_tip
from lifelab.ui.keys import keys_in_words, usable_keys

_Context = Qt.ShortcutContext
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
        self.keys = KeyBindings()
        self.keys_changed = Event[()]()
        self._is_at_home = False
        for title in MENUS:
            self._menus[title] = window.menuBar().addMenu(f"&{title}")

    def add(self, specs: Iterable[Action]) -> None:
        """They have no keys until `bind_keys` is called."""
        for spec in specs:
            self.specs.append(spec)
            action = self.actions[spec.id]
            action.setAutoRepeat(spec.repeats)
            action.setCheckable(spec.is_checked is not None)
            action.setIconVisibleInMenu(False)
            action.triggered.connect(partial(self.run_anywhere, spec))
            if spec.choice:
                action.setActionGroup(self._groups[spec.choice])
            if spec.is_in_menu:
                self._list(spec)
            self._window.addAction(action)

    def _list(self, spec: Action) -> None:
        menu = self.menu(spec.menu)
        if spec.starts_group:
            menu.addSeparator()
        menu.addAction(self.actions[spec.id])

    def bind_keys(self) -> None:
        """Give each action its default keys, or those that the settings have for it."""
        defaults = {spec.id: tuple(platform_keys(spec.keys)) for spec in self.specs}
        chosen = {name: usable_keys(keys) for name, keys in self._workspace.settings.keys.items()}
        self.keys = KeyBindings(defaults, chosen)
        for name in defaults:
            self.actions[name].setShortcuts([QKeySequence(key) for key in self.keys.keys_of(name)])
        first_keys = {name: self.keys.keys_of(name)[:1] for name in defaults}
        self._workspace.key_names = KeyNames({name: keys_in_words(key) for name, key in first_keys.items() if key})
        # The tooltips name the keys.
        self._states.clear()
        self.keys_changed.emit()

    def keys_in_words(self, name: str) -> str:
        """The keys that the action of that id has now; empty if it has none."""
        return keys_in_words(self.keys.keys_of(name))

    def give_tip(self, widget: QWidget, text: str, name: str) -> None:
        """Give a lasting widget a tooltip that ends in whichever key the action of that id has."""

        def show_key() -> None:
            widget.setToolTip(plain_tip(self._workspace.key_names.tip(text, name)))

        self.keys_changed.connect(show_key)
        show_key()

    def menu(self, path: str) -> QMenu:
        if path not in self._menus:
            parent, _, title = path.rpartition("/")
            if not parent:
                raise KeyError(f"{path} is not one of MENUS")
            self._menus[path] = self.menu(parent).addMenu(title)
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

    def run_anywhere(self, spec: Action, *_checked: object) -> None:
        """Run an action. If it works on the board, that first comes out from behind the home screen or catalogue."""
        if not self._works_here(spec):
            self._workspace.board_wanted.emit()
        self._run(spec)

    def _works_here(self, spec: Action) -> bool:
        if spec.works_at_home:
            return True
        if self._is_at_home:
            return False
        return spec.works_in_catalogue or not self._workspace.catalogue.is_in_front

    def _run(self, spec: Action) -> None:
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
        self._is_at_home = is_at_home
        for spec in self.specs:
            works_here = self._works_here(spec)
            is_enabled = (works_here or not is_at_home) and bool(spec.is_enabled())
            is_checked = bool(spec.is_checked and spec.is_checked())
            text = spec.text() if spec.text else spec.title
            state = (works_here, is_enabled, is_checked, text, self._workspace.is_dark)
            if self._states.get(spec.id) == state:
                continue
            self._states[spec.id] = state
            action = self.actions[spec.id]
            action.setEnabled(is_enabled)
            # From the catalogue a menu item brings the board back. A key must not: Ctrl+Z would undo unseen.
            action.setShortcutContext(_Context.WindowShortcut if works_here else _Context.WidgetShortcut)
            action.setChecked(is_checked)
            action.setText(menu_text(text))
            keys = self.keys_in_words(spec.id)
            action.setToolTip(plain_tip(f"{text} ({keys})" if keys else text))
            if spec.live_icon:
                action.setIcon(spec.live_icon())
            elif spec.icon:
                action.setIcon(self._appearance.icon(spec.icon))

"""The description of an action. Menus, the toolbar, keys and help are all built from those in `ui.commands`."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtGui import QIcon, QKeySequence

from lifelab.editor.keys import platform_keys

BOARD_MENU = "Edit/Board"
SIDES = (("Left", -1, 0), ("Right", 1, 0), ("Up", 0, -1), ("Down", 0, 1))


@dataclass(frozen=True)
class Action:
    """A command of the window. `menu` is a path such as `View/Theme`; `keys` are separated by spaces."""

    id: str
    menu: str
    title: str
    run: Callable[[], object]
    keys: str = ""
    icon: str = ""
    is_enabled: Callable[[], object] = lambda: True
    is_checked: Callable[[], object] | None = None
    # A title that follows the editor's state, as Play and Pause do.
    text: Callable[[], str] | None = None
    # The same for the icon.
    live_icon: Callable[[], QIcon] | None = None
    repeats: bool = False
    starts_group: bool = False
    # Other actions work on the board, and do nothing while the home screen hides it.
    works_at_home: bool = False
    # The same for the catalogue's tab, where all that works at home works too.
    works_in_catalogue: bool = False
    # Actions with one `choice` exclude each other, and get radio marks.
    choice: str = ""

    @property
    def shortcuts(self) -> list[QKeySequence]:
        return [QKeySequence(key) for key in platform_keys(self.keys)]

    @property
    def keys_in_words(self) -> str:
        return " or ".join(key.toString(QKeySequence.SequenceFormat.NativeText) for key in self.shortcuts[:2])

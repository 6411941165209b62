"""The middle of the window, which shows the board or the home screen; and the layout that suits each activity."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QStackedWidget, QWidget

from lifelab.ui.context import Context
from lifelab.ui.panels.home import Home
from lifelab.ui.shell.desk import Desk
from lifelab.ui.shell.docks import Activity, Docks


class Pages(QStackedWidget):
    """Hides the parts that the present activity does not need, and brings them back after it.

    `unneeded` gives those parts for each activity.
    """

    def __init__(
        self, context: Context, desk: Desk, docks: Docks, unneeded: Mapping[Activity, Sequence[QWidget]]
    ) -> None:
        super().__init__()
        self._context = context
        self._docks = docks
        self._unneeded = unneeded
        self._desk = desk
        self._activity = Activity.USUAL
        self._hidden: list[QWidget] = []
        self.home = Home(context)
        self.addWidget(desk)
        self.addWidget(self.home)
        context.workspace.board_wanted.connect(self.show_board)
        context.workspace.catalogue.tab_wanted.connect(lambda *_: self.show_board())
        context.workspace.changed.connect(self.arrange)

    @property
    def is_at_home(self) -> bool:
        return self.currentWidget() is self.home

    @property
    def is_usual(self) -> bool:
        """Whether the layout is the user's own, and so the one to store."""
        return self._activity is Activity.USUAL

    def _present_activity(self) -> Activity:
        workspace = self._context.workspace
        if self.is_at_home:
            return Activity.HOME
        if workspace.catalogue.is_in_front:
            return Activity.CATALOGUE
        if self.window().isFullScreen():
            return Activity.FULL_SCREEN
        if workspace.tab.guide.board_name:
            return Activity.LESSON
        if workspace.tab.first.photo or workspace.tab.has_photo:
            return Activity.PHOTO
        return Activity.USUAL

    def arrange(self) -> None:
        activity = self._present_activity()
        if activity is self._activity:
            return
        if self.is_usual:
            self._context.workspace.saving_settings.emit()
        self._activity = activity
        unneeded = self._unneeded.get(activity, ())
        for part in [part for part in self._hidden if part not in unneeded]:
            self._hidden.remove(part)
            part.show()
            part.raise_()
        # Of docks that share their place, the one raised last is in front.
        shown = sorted((part for part in unneeded if not part.isHidden()), key=self._docks.is_front_tab)
        for part in shown:
            part.hide()
        self._hidden += shown
        self._docks.suit(activity)

    def show_home(self) -> None:
        workspace = self._context.workspace
        workspace.notices.dismiss_plain()
        workspace.tab.pause()
        self.setCurrentWidget(self.home)
        workspace.changed.emit()
        self.home.fill()

    def show_board(self) -> None:
        """Leave the home screen for the tab in front."""
        self.setCurrentIndex(0)
        self._context.workspace.changed.emit()
        self._desk.take_focus()

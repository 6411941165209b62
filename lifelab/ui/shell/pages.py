"""The middle of the window, which shows the board or the home screen; and the layout that suits each job."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QStackedWidget, QWidget

from lifelab.ui.context import Context
from lifelab.ui.panels.home import Home
from lifelab.ui.shell.desk import Desk
from lifelab.ui.shell.docks import Docks


class Pages(QStackedWidget):
    """Hides the parts that the present job does not need, and brings them back after it.

    `unneeded` gives those parts for each job: `home`, `catalogue`, `full screen`, `lesson` and `photo`.
    """

    def __init__(self, context: Context, desk: Desk, docks: Docks, unneeded: Mapping[str, Sequence[QWidget]]) -> None:
        super().__init__()
        self._context, self._docks, self._unneeded = context, docks, unneeded
        self._desk, self._job = desk, ""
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
        return not self._job

    def arrange(self) -> None:
        workspace, tab = self._context.workspace, self._context.workspace.tab
        jobs = {
            "home": self.is_at_home,
            "catalogue": workspace.catalogue.is_in_front,
            "full screen": self.window().isFullScreen(),
            "lesson": tab.guide.board_name,
            "photo": tab.first.photo or tab.has_photo,
        }
        if (job := next((name for name, is_on in jobs.items() if is_on), "")) == self._job:
            return
        if self.is_usual:
            workspace.saving_settings.emit()
        self._job, unneeded = job, self._unneeded.get(job, ())
        for part in [part for part in self._hidden if part not in unneeded]:
            self._hidden.remove(part)
            part.show()
            part.raise_()
        # Of docks that share their place, the one raised last is in front.
        shown = sorted((part for part in unneeded if not part.isHidden()), key=self._docks.is_front_tab)
        for part in shown:
            part.hide()
        self._hidden += shown
        self._docks.suit(job)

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

"""Messages and questions for the user, which the window shows in place."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from lifelab.editor.runtime.events import Event
from lifelab.editor.runtime.workers import Job

# What each button of a notice says, and does.
Choices = Mapping[str, Callable[[], object]]
# Of the notices that await no answer, no more than this are up at once.
_MAX_PLAIN_NOTICES = 4
# A passing message stays for one of these, and for the time that it takes to read.
_SECONDS_SHOWN = 2.5
_SECONDS_SHOWN_WITH_CHOICES = 12
_CHARACTERS_READ_PER_SECOND = 20


@dataclass(eq=False)
class Notice:
    text: str
    choices: Choices
    is_fault: bool = False
    # Whether it holds only for the board as it is, and so goes with the next edit.
    is_fleeting: bool = False
    # How long it is to be shown; None for until it is answered or dismissed.
    seconds: float | None = None
    # The tab with which it shows; None if it concerns the whole program.
    owner: object = None
    # A notice with a Cancel of its own needs none.
    has_close_button: bool = True


class Notices:
    """The notices that are up, oldest first."""

    def __init__(self) -> None:
        self._all: list[Notice] = []
        self.current_owner: object = None
        self.added = Event[Notice]()
        self.removed = Event[Notice]()
        # A job that deserves progress and a Cancel button if it does not end at once, with words for it.
        self.job_started = Event[str, Job]()

    @property
    def shown(self) -> list[Notice]:
        """The notices of the current tab and of the program."""
        return [notice for notice in self._all if notice.owner in (None, self.current_owner)]

    @property
    def texts(self) -> list[str]:
        return [notice.text for notice in self.shown]

    def tell(self, text: str, choices: Choices | None = None) -> None:
        """Show a message that goes away by itself, or when the next such message comes."""
        self._dismiss_where(lambda notice: notice.seconds)
        seconds = _SECONDS_SHOWN_WITH_CHOICES if choices else _SECONDS_SHOWN
        seconds += len(text) / _CHARACTERS_READ_PER_SECOND
        self.show(Notice(text, choices or {}, seconds=seconds, owner=self.current_owner))

    def fault(self, text: str, owner: object = None) -> None:
        """Show what has gone wrong, until the user edits the board, opens or saves something, or dismisses it."""
        self.show(Notice(text, {}, is_fault=True, is_fleeting=True, owner=owner))

    def ask(self, text: str, choices: Choices | None = None, owner: object = None) -> Notice:
        """Show a message that stays until it is answered or dismissed."""
        return self.show(Notice(text, choices or {}, owner=owner))

    def watch(self, text: str, job: Job) -> None:
        self.job_started.emit(text, job)

    def show(self, notice: Notice) -> Notice:
        plain = [other for other in self.shown if not other.choices]
        oldest = plain[: -(_MAX_PLAIN_NOTICES - 1)]
        self._dismiss_where(lambda other: other.text == notice.text or other in oldest)
        self._all.append(notice)
        self.added.emit(notice)
        return notice

    def answer(self, notice: Notice, choice: str) -> None:
        self.dismiss(notice)
        notice.choices[choice]()

    def dismiss(self, notice: Notice | None) -> None:
        if notice and notice in self._all:
            self._all.remove(notice)
            self.removed.emit(notice)

    def dismiss_plain(self) -> None:
        """Take away all that awaits no answer."""
        self._dismiss_where(lambda notice: not notice.choices)

    def dismiss_owned(self, owner: object) -> None:
        for notice in [notice for notice in self._all if notice.owner is owner]:
            self.dismiss(notice)

    @property
    def has_faults(self) -> bool:
        return any(notice.is_fleeting for notice in self.shown)

    def dismiss_faults(self) -> None:
        """Take away the faults and questions about the board."""
        self._dismiss_where(lambda notice: notice.is_fleeting)

    def _dismiss_where(self, test: Callable[[Notice], object]) -> None:
        for notice in self.shown:
            if test(notice):
                self.dismiss(notice)

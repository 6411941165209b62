"""How a search is declared: a dataclass of its parameters, with what it is called and what it gives.

Its page, its command and its Python function are built from that. A declaration imports its work only when it runs,
so that a command starts quickly.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import KW_ONLY, dataclass, fields, replace
from enum import Enum, Flag, auto
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, NamedTuple, Self, get_args, get_origin

from lifelab.core import Area, Pattern, PatternError, Progress, Rule
from lifelab.searches.outcome import Outcome
from lifelab.searches.parameters import BoardPattern, Parameter, Scheduler, TargetPattern, Workers

if TYPE_CHECKING:
    from lifelab.searches.bookmarks import Bookmark
    from lifelab.searches.plan import Plan
    from lifelab.searches.results import Report, Row

# Is told the file of a search's checkpoint, once that is known.
OnPlanned = Callable[[Path], object]


class UsageError(PatternError):
    """Parameters that do not go together."""


class Page(Enum):
    """How the window shows a search's results."""

    # In Discover, as a table or a gallery.
    TABLE = auto()
    # In Discover, with a plot and the soups that made each object.
    CENSUS = auto()
    # In Discover, with the strip of a recipe's steps.
    RECIPE = auto()
    # In Design, and on the board.
    ANSWER = auto()


class Output(Flag):
    """What a search's command can write, besides its report."""

    NOTHING = 0
    CSV = auto()
    PATTERN = auto()
    CATALOGUE = auto()


class Mode(NamedTuple):
    """One way to set a search up in the window."""

    title: str
    parameters: tuple[str, ...] = ()
    # The parameter that the selection is given to, and the word for it.
    selection_as: str = ""
    selection_noun: str = ""
    # A mode that has a name and a title for the menu can be started from there.
    name: str = ""
    menu_title: str = ""
    key: str = ""


class BoardInput(NamedTuple):
    """What the window gives a search: the board, and the selection and the pinned target if there are any."""

    pattern: Pattern
    area: Area | None
    # One signal in its place. Its generation is that of the board in which it must stand so.
    target: Pattern | None = None


class StoppedSearch(NamedTuple):
    """A search with a checkpoint. `load` sets it up again, and raises PatternError if it cannot."""

    kind: "type[Search[Any]]"
    subject: str
    fraction: float | None
    checkpoint: Path
    load: "Callable[[], Search[Any]]"


class ChosenCells(NamedTuple):
    """What a glance tells of the selection or the pattern in hand. It decides which tasks are offered for that."""

    is_in_hand: bool
    rule: Rule
    population: int
    # 1 for a still life; None if it does not soon repeat.
    period: int | None
    is_ship: bool
    has_target: bool = False


@dataclass(frozen=True)
class Search(Generic[Outcome]):
    """A subclass adds a field for each parameter, annotated with its `Parameter`, and gives a `plan`.

    The fields stand in the order of the Python function's arguments. The docstring is the command's help.
    """

    # Names it in code: its actions, its page and its checkpoints.
    name: ClassVar[str]
    title: ClassVar[str]
    # What its page says before the first run.
    question: ClassVar[str]
    # The short sentence on its card.
    blurb: ClassVar[str]
    # The picture on its card, row by row: "o" is a cell that it is given, and "+" one that it finds.
    picture: ClassVar[tuple[str, ...]]
    # What its results are tagged with in the catalogue.
    tag: ClassVar[str]
    page: ClassVar[Page] = Page.TABLE
    outputs: ClassVar[Output] = Output.CSV
    # Its item in the menu, where that is not its title, and its key.
    menu_title: ClassVar[str] = ""
    key: ClassVar[str] = ""
    # What the button that starts it says.
    verb: ClassVar[str] = "Start"
    # Other things that a user may call it in the palette, separated by commas.
    words: ClassVar[str] = ""
    # Whether it needs nothing but the board, so that its menu item can start it.
    starts_from_menu: ClassVar[bool] = False
    # Whether its answers are made of components, which the window then labels.
    builds_from_parts: ClassVar[bool] = False
    # Whether its first field gets the keyboard when its page opens.
    starts_by_typing: ClassVar[bool] = False
    # The headings of the table of results; none for a gallery.
    headings: ClassVar[tuple[str, ...]] = ()
    # What the field that filters the results says while it is empty; there is no such field without it.
    filter_hint: ClassVar[str] = ""
    modes: ClassVar[tuple[Mode, ...]] = ()
    catalogue_help: ClassVar[str] = "Add the first result to your catalogue."

    _: KW_ONLY
    workers: Workers = None
    scheduler: Scheduler = ""

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        """Its own in their order, and then those that searches share."""
        declared = [each for each in fields(cls) if get_origin(each.type) is Annotated]
        shared = ["workers", "scheduler", "seconds"]
        declared.sort(key=lambda each: shared.index(each.name) if each.name in shared else -1)
        return {each.name: get_args(each.type)[1] for each in declared}

    @classmethod
    def last_unfinished(cls) -> "tuple[Self, Outcome] | None":
        """The search that was stopped most recently, and its results, if it can be set up from its checkpoint."""
        return None

    @classmethod
    def fits(cls, chosen: ChosenCells) -> bool:
        """Whether the context bar offers it for those cells. One that suits only some narrows this."""
        takes_selection = any(isinstance(each, BoardPattern) for each in cls.parameters().values())
        has_work = bool(chosen.population) or not cls.needs_cells()
        return takes_selection and has_work and chosen.rule.is_life_like and not chosen.is_in_hand

    @classmethod
    def needs_cells(cls) -> bool:
        """Whether it works on cells of the board, and so has nothing to do on an empty one."""
        return any(isinstance(each, BoardPattern) and not each.is_optional for each in cls.parameters().values())

    @classmethod
    def takes_target(cls) -> bool:
        return any(isinstance(each, TargetPattern) for each in cls.parameters().values())

    @classmethod
    def stopped(cls) -> Iterator[StoppedSearch]:
        """The searches of this kind that can go on from a checkpoint."""
        from lifelab.searches.bookmarks import bookmarks_of

        for path, bookmark in bookmarks_of(cls.name):
            yield StoppedSearch(cls, bookmark.subject, bookmark.fraction, path, partial(cls._from_bookmark, bookmark))

    @classmethod
    def _from_bookmark(cls, bookmark: "Bookmark") -> Self:
        try:
            return cls(**bookmark.values())
        except TypeError:
            raise PatternError("that search was set up by another version of LifeLab, and cannot go on here") from None

    def note_checkpoint(self, checkpoint: Path, fraction: float | None) -> None:
        """Its checkpoint has been written or removed, so store what `stopped` needs to know."""
        from lifelab.searches.bookmarks import remove_stale_bookmarks, write_bookmark

        if checkpoint.exists():
            # Where the work is done makes no difference to a search, and a cluster is never contacted unasked.
            names = {each.name for each in fields(self)} - {"workers", "scheduler"}
            values = {name: getattr(self, name) for name in sorted(names)}
            write_bookmark(checkpoint, self.name, self.subject, fraction, values)
        remove_stale_bookmarks()

    @property
    def subject(self) -> str:
        """A few words that tell it from other searches of its kind."""
        return ""

    @property
    def works_on_board(self) -> bool:
        """Whether its results are shown on the board, which is therefore paused when it starts."""
        return self.page is Page.ANSWER

    def given_board(self, board: BoardInput) -> Self:
        """The search with what it takes from the window's board. A worker calls this."""
        names = [name for name, parameter in self.parameters().items() if isinstance(parameter, BoardPattern)]
        selected: dict[str, Any] = dict.fromkeys(names, board.pattern.inside(board.area))
        return replace(self, **selected)

    def work_left_after(self, outcome: Outcome) -> int | None:
        """How much more it asks for than those results hold; None if they are another search's, or it cannot tell."""
        return None

    def going_on_from(self, outcome: Outcome) -> Self:
        """The search, spared whatever work those results of an earlier run already hold."""
        return self

    def plan(self, progress: Progress) -> "Plan[Any, Any, Any, Outcome]":
        """Its shards, and how their results add up. Raises PatternError if the parameters will not do."""
        raise NotImplementedError

    @property
    def time_limit(self) -> float | None:
        """In seconds, for a search that may not end."""
        return None

    def is_cut_short(self, outcome: Outcome) -> bool:
        """Whether more time might find more."""
        return False

    def with_time_limit(self, seconds: float) -> Self:
        """For a search that has a `time_limit`."""
        raise NotImplementedError

    def for_command(self) -> Self:
        """The search as a command runs it, without whatever only the window shows."""
        return self

    def run(self, progress: Progress, planned: OnPlanned | None = None) -> Generator[Outcome, None, None]:
        """Yield the results so far, again and again. The last are complete."""
        from lifelab.searches.runner import run_plan

        plan = self.plan(progress)
        if planned:
            planned(plan.checkpoint.path)
        on_stored = partial(self.note_checkpoint, plan.checkpoint.path)
        yield from run_plan(plan, progress, self.workers, self.scheduler.strip(), self.time_limit, on_stored)

    def run_to_end(self, progress: Progress | None = None) -> Outcome:
        with closing(self.run(progress or Progress())) as results:
            return deque(results, maxlen=1)[0]

    def rows(self, outcome: Outcome) -> "list[Row]":
        """The results that a command or a script gets."""
        return outcome.rows()

    def report(self, outcome: Outcome) -> "Report":
        """What its command prints."""
        from lifelab.searches.results import Report

        rows = self.rows(outcome)
        return Report([row.record for row in rows], (self.line_for(row) for row in rows), outcome.summary)

    def line_for(self, row: "Row") -> str:
        """How a terminal shows one result."""
        return " · ".join(filter(None, [row.title, row.subtitle, *row.figures]))

    def for_scripts(self, outcome: Outcome) -> object:
        """What its Python function returns."""
        from lifelab.searches.results import script_results

        return script_results(self.rows(outcome))

    def rows_to_catalogue(self, outcome: Outcome) -> "list[Row]":
        return self.rows(outcome)[:1]

    @property
    def how_to_resume(self) -> str:
        """What its command says after Ctrl+C; nothing if it keeps no checkpoint."""
        return "The same command goes on from here."

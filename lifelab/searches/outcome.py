"""What the results of any search must offer. Each search has a result type of its own."""

from typing import TYPE_CHECKING, Protocol, TypeVar

if TYPE_CHECKING:
    from lifelab.searches.results import Row


class Results(Protocol):
    """A search's results so far. They are immutable, so any thread may read them."""

    @property
    def summary(self) -> str: ...

    @property
    def warning(self) -> str:
        """What has gone wrong without stopping the search; usually nothing."""

    def rows(self, wanted: str = "") -> "list[Row]":
        """What `wanted` means is up to the search: an order, or words to look for."""


Outcome = TypeVar("Outcome", bound=Results)

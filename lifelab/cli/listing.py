"""Printing the entries that a search of the catalogue or a pack finds, as they come."""

import json
import sys
from collections.abc import Callable
from typing import Any

from lifelab.catalogue.entry import Listing
from lifelab.catalogue.library import subtitle_of
from lifelab.catalogue.ordering import Ordered, group_of, group_title
from lifelab.cli.common import printable
from lifelab.core import counted


class ListPrinter:
    """Prints a row for each entry or, if it has `record_of`, a JSON object. `group` is the column of the headings."""

    def __init__(
        self,
        listings_of: Callable[[list[int]], list[Listing]],
        record_of: Callable[[Listing], dict[str, Any]] | None,
        group: str | None = None,
    ) -> None:
        self._listings_of = listings_of
        self._record_of = record_of
        self._group = group
        self._printed = 0
        self._heading = ""

    def show(self, found: Ordered) -> None:
        """Print those that it has not printed yet."""
        for listing in self._listings_of(found.numbers[self._printed :].tolist()):
            if self._record_of:
                in_group = {"group": group_of(listing, self._group)} if self._group else {}
                print(json.dumps(self._record_of(listing) | in_group))
                continue
            if self._group and (heading := group_title(listing, self._group)) != self._heading:
                self._heading = heading
                print(printable(heading))
            print(printable(_row(listing)))
        self._printed = len(found.numbers)
        sys.stdout.flush()


def _row(listing: Listing) -> str:
    facts = subtitle_of(listing.role or listing.kind, listing.period, listing.speed)
    size = counted(listing.cells, "cell")
    credit = f"{listing.discoverer or '':<20}  {listing.year or '':<4}"
    return f"{listing.id:>6}  {listing.name:<32}  {facts:<28}  {size:>11}  {credit}  {', '.join(listing.tags)}".rstrip()

"""`lifelab packs`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from lifelab.catalogue.entry import Listing
from lifelab.catalogue.ordering import Ordering
from lifelab.catalogue.packs.registry import PACKS, Pack, pack_named
from lifelab.catalogue.packs.store import PackStatus, statuses
from lifelab.catalogue.query import Query
from lifelab.cli.catalogue import Best, Reverse, Sort, TakesQuery, Words, query_text
from lifelab.cli.common import Json, Result, fail, progress_bar, reporting, show
from lifelab.cli.listing import ListPrinter
from lifelab.core import PatternError, Progress, counted
from lifelab.formats.writer import write_text

command = typer.Typer(rich_markup_mode=None)

_NAMES_HELP = f"Any of {', '.join(PACKS)}."
Names = Annotated[list[str], typer.Argument(metavar="PACK...", help=_NAMES_HELP, show_default=False)]
Name = Annotated[str, typer.Argument(metavar="PACK", help=_NAMES_HELP, show_default=False)]
Copy = Annotated[
    Path | None, typer.Option("--from", metavar="FILE", help="Read a copy of the authors' file, with no network.")
]


@command.callback(invoke_without_command=True)
def packs(context: typer.Context, as_json: Json = False) -> None:
    """Get, search and remove the community's large collections."""
    if not context.invoked_subcommand:
        list_packs(as_json)


@command.command("list")
def list_packs(as_json: Json = False) -> None:
    """List the packs, and say which are installed."""
    for status in statuses():
        pack = status.pack
        rows = [
            ("Holds", f"{counted(status.count, pack.noun)}. {pack.description}"),
            ("Authors", pack.authors),
            ("Date, size", f"{pack.year}, {pack.size_in_words} to fetch"),
            ("Address", pack.address),
        ]
        show(Result(status.as_dict(), f"{pack.name}: {status.state.value}", rows), as_json)


def _for_each_pack(names: list[str], as_json: bool, work: Callable[[Pack], Result]) -> None:
    """A failure costs one line and the exit status; the other packs are still dealt with."""
    has_failed = False
    for name in names:
        try:
            show(work(pack_named(name)), as_json)
        except PatternError as error:
            has_failed = True
            fail(error, None, as_json)
    if has_failed:
        raise typer.Exit(1)


def _result(status: PackStatus, words: str) -> Result:
    return Result(status.as_dict(), f"{status.pack.name}: {words}")


@command.command("install")
def install_packs(names: Names, copy: Copy = None, as_json: Json = False) -> None:
    """Fetch packs from their authors."""
    from lifelab.catalogue.packs.installing import install

    if copy and len(names) > 1:
        raise typer.BadParameter("a file holds one pack, so name only one", param_hint="--from")

    def work(pack: Pack) -> Result:
        with progress_bar(f"Installing {pack.name}") as progress:
            status = install(pack, progress, copy)
        return _result(status, f"installed, with {counted(status.count, pack.noun)}")

    _for_each_pack(names, as_json, work)


@command.command("remove")
def remove_packs(names: Names, as_json: Json = False) -> None:
    """Delete packs. What you have added from them to your catalogue stays."""
    from lifelab.catalogue.packs.installing import remove

    _for_each_pack(names, as_json, lambda pack: _result(remove(pack), "removed"))


@command.command(cls=TakesQuery)
def search(
    name: Name,
    words: Words = None,
    sort: Sort = None,
    reverse: Reverse = False,
    best: Best = None,
    as_json: Json = False,
) -> None:
    """List the patterns of a pack that match."""
    from lifelab.catalogue.packs.searching import find_in_pack, listing_record, open_to_browse, pack_listings

    with reporting(as_json), open_to_browse(pack_named(name)) as store:

        def record_of(listing: Listing) -> dict[str, Any]:
            return listing_record(listing) | {"rle": write_text(store.pattern(listing.id))}

        query = Query.parse(query_text(words))
        printer = ListPrinter(partial(pack_listings, store.pack), record_of if as_json else None)
        printer.show(find_in_pack(store.pack, query, Ordering(sort, reverse, best=best), Progress(), printer.show))

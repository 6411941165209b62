"""`lifelab catalogue`."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer
import typer.core

from lifelab.analysis.budget import DEFAULT_GENERATIONS, DEFAULT_WORK, Budget
from lifelab.catalogue.credits import credit_of
from lifelab.catalogue.entry import Entry, Listing, Origin
from lifelab.catalogue.exchange.exporter import export_entries
from lifelab.catalogue.ordering import GROUPINGS, Ordering
from lifelab.catalogue.query import FILTER_HELP, Query
from lifelab.catalogue.sql.database import CatalogueDamaged
from lifelab.catalogue.sql.search import ORDERS
from lifelab.catalogue.store import CatalogueStore, edited, open_catalogue
from lifelab.cli.common import Json, Pick, Result, Sources, count, fail, for_each, one_of, progress_bar, show, warn
from lifelab.cli.listing import ListPrinter
from lifelab.core import Pattern, PatternError, counted

if TYPE_CHECKING:
    from lifelab.catalogue.exchange.importer import Importer

command = typer.Typer(help="Keep, find and exchange your own patterns.", rich_markup_mode=None)

Ids = Annotated[list[int], typer.Argument(metavar="ID...", show_default=False)]
Words = Annotated[
    list[str] | None, typer.Argument(metavar="[QUERY]", help=f"Words, and filters such as {FILTER_HELP}.")
]
Tags = Annotated[list[str] | None, typer.Option("--tag", metavar="TAG", help="May be given several times.")]
Text = Annotated[str | None, typer.Option(metavar="TEXT")]
Input = TypeVar("Input", int, Path)
Collections = Annotated[
    list[str] | None, typer.Option("--collection", metavar="NAME", help="Put it in this collection.")
]
Sort = Annotated[str | None, one_of("--sort", ORDERS)]
Reverse = Annotated[bool, typer.Option("--reverse", help="Sort the other way.")]
Then = Annotated[str | None, one_of("--then", ORDERS, "The second column to sort by.")]
ThenReverse = Annotated[bool, typer.Option("--then-reverse", help="Sort the second column the other way.")]
Group = Annotated[str | None, one_of("--group", GROUPINGS, "List them in groups.")]
Best = Annotated[str | None, one_of("--best", GROUPINGS, "Only the entry with the fewest cells of each.")]
Saved = Annotated[str | None, typer.Option("--saved", metavar="NAME", help="Search within this saved search.")]
Quick = Annotated[bool, typer.Option("--quick", help="Leave undecided entries for the window to finish.")]


class TakesQuery(typer.core.TyperCommand):
    """A filter such as -kind:still is a word of the query, and no option."""

    def parse_args(self, context: Any, arguments: list[str]) -> list[str]:
        return super().parse_args(context, [re.sub(r"^(?=-[^-].)", " ", each) for each in arguments])


def query_text(words: list[str] | None) -> str:
    """A shell takes the quotes off `author:"John Conway"`, so they are put back if a word is just such a filter."""
    spaced = r'^(-?(?:collection|author|discoverer|contains|makes|pattern|takes|gives):)([^":<>=]* [^":<>=]*)$'
    return " ".join(re.sub(spaced, r'\1"\2"', word.strip()) for word in words or ())


def _query(catalogue: CatalogueStore, words: list[str] | None, saved: str | None) -> Query:
    return Query.parse(query_text(words)) & (catalogue.saved_search(saved) if saved is not None else Query())


@contextmanager
def _catalogue(as_json: bool) -> Iterator[CatalogueStore]:
    try:
        with open_catalogue() as catalogue:
            yield catalogue
        warn("catalogue", catalogue.take_warnings())
    except (PatternError, OSError) as error:
        fail(error, None, as_json)
        if isinstance(error, CatalogueDamaged) and error.backup:
            print(f'To bring it back: lifelab catalogue import "{error.backup}"', file=sys.stderr)
        raise typer.Exit(1) from None


def _for_each_input(inputs: list[Input], as_json: bool, work: Callable[[CatalogueStore, Input], Result]) -> None:
    """A bad input costs one line and the exit status; the others still run."""
    has_failed = False
    with _catalogue(as_json) as catalogue:
        for each in inputs:
            try:
                result = work(catalogue, each)
            except PatternError as error:
                has_failed = True
                fail(error, str(each) if isinstance(each, Path) else None, as_json)
                continue
            warn(each, result.warnings)
            show(result, as_json)
    if has_failed:
        raise typer.Exit(1)


@command.command()
def add(
    sources: Sources,
    name: Text = None,
    tags: Tags = None,
    notes: Text = None,
    collections: Collections = None,
    pick: Pick = None,
    as_json: Json = False,
) -> None:
    """Add patterns, unless you have them already."""
    from lifelab.catalogue.addition import add_pattern

    def work(source: str, pattern: Pattern) -> Result:
        is_file = source != "-" and Path(source[:4000]).is_file()
        origin = Origin("file", str(Path(source).absolute())) if is_file else Origin("command line", source)
        details: dict[str, Any] = {"tags": tags or (), "collections": collections or (), "notes": notes}
        added = add_pattern(catalogue, pattern, origin, Budget(DEFAULT_WORK), name or "", **details)
        keys = {"id": added.entry.id, "new": added.is_new, "name": added.entry.name, "known_as": added.known_as}
        return Result(keys, f"{source}: {added} (id {added.entry.id})")

    with _catalogue(as_json) as catalogue:
        for_each(sources, pick, as_json, work)


@command.command("list", cls=TakesQuery)
def list_entries(
    words: Words = None,
    sort: Sort = None,
    reverse: Reverse = False,
    then: Then = None,
    then_reverse: ThenReverse = False,
    group: Group = None,
    best: Best = None,
    saved: Saved = None,
    trash: Annotated[bool, typer.Option("--trash", help="List the trash instead.")] = False,
    as_json: Json = False,
) -> None:
    """List the entries that match."""
    with _catalogue(as_json) as catalogue:
        ordering = Ordering(sort, reverse, then, then_reverse, group, best)
        printer = ListPrinter(catalogue.listings, Listing._asdict if as_json else None, group)
        printer.show(catalogue.ordered(_query(catalogue, words, saved), ordering, trash, show=printer.show))


def _described(entry: Entry) -> Result:
    credit = credit_of(entry)
    texts = {key: getattr(entry, key) for key in ("id", "name", "rule", "population", "author", "notes", "created")}
    keys: dict[str, Any] = (
        entry.classification
        | texts
        | {"tags": list(entry.tags), "origin": asdict(entry.origin), "pattern": entry.text}
        | {"collections": list(entry.collections)}
        | credit._asdict()
    )
    rows = {
        "Verdict": entry.classification["summary"],
        "apgcode": entry.classification["apgcode"],
        "Rule": entry.rule,
        "Population": f"{entry.population:,}",
        "Tags": ", ".join(entry.tags),
        "Collections": ", ".join(entry.collections),
        "Author": entry.author,
        "Discoverer": credit.discoverer,
        "Year": credit.year and str(credit.year),
        "Notes": entry.notes,
        "Added": entry.created,
        "Origin": str(entry.origin),
    }
    return Result(keys, f"{entry.id}: {entry.name}", [(label, value) for label, value in rows.items() if value])


@command.command("show")
def show_entries(ids: Ids, as_json: Json = False) -> None:
    """Show entries in full."""
    _for_each_input(ids, as_json, lambda catalogue, number: _described(catalogue.get(number)))


@command.command()
def edit(
    ids: Ids,
    name: Text = None,
    author: Text = None,
    notes: Text = None,
    tags: Tags = None,
    untags: Annotated[list[str] | None, typer.Option("--untag", metavar="TAG")] = None,
    collections: Collections = None,
    leaves: Annotated[
        list[str] | None, typer.Option("--uncollect", metavar="NAME", help="Take it out of this one.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Change the name, author, notes, tags or collections of entries."""
    texts = {"name": name, "author": author, "notes": notes}
    change = edited(texts, tags or (), untags or (), collections or (), leaves or ())

    def work(catalogue: CatalogueStore, number: int) -> Result:
        return _described(*catalogue.edit([number], change))

    _for_each_input(ids, as_json, work)


def _move(ids: list[int], to_trash: bool, as_json: bool) -> None:
    def work(catalogue: CatalogueStore, number: int) -> Result:
        catalogue.set_trashed([number], to_trash)
        done = f"moved to the trash; `lifelab catalogue restore {number}` undoes it" if to_trash else "restored"
        return Result({"id": number, "trashed": to_trash}, f"{number}: {done}")

    _for_each_input(ids, as_json, work)


@command.command()
def remove(ids: Ids, as_json: Json = False) -> None:
    """Move entries to the trash."""
    _move(ids, True, as_json)


@command.command()
def restore(ids: Ids, as_json: Json = False) -> None:
    """Take entries out of the trash."""
    _move(ids, False, as_json)


@command.command(cls=TakesQuery)
def export(
    output: Annotated[str, typer.Argument(metavar="OUT")],
    words: Words = None,
    sort: Sort = None,
    reverse: Reverse = False,
    then: Then = None,
    then_reverse: ThenReverse = False,
    best: Best = None,
    saved: Saved = None,
    title: Annotated[str, typer.Option(metavar="TEXT", help="The heading of a page, or the name of a sheet.")] = "",
    as_json: Json = False,
) -> None:
    """Write the entries that match: a .zip that imports back, .csv, an .html page, or an .rle or .png sheet."""
    with _catalogue(as_json) as catalogue, progress_bar("Exporting") as progress:
        ordering = Ordering(sort or best or "date", reverse, then, then_reverse, best=best)
        ids = catalogue.ordered(_query(catalogue, words, saved), ordering).numbers.tolist()
        report = export_entries(catalogue, ids, output, progress, title)
        warnings = catalogue.take_warnings()
    keys: dict[str, Any] = {"output": output, "count": report.count}
    if report.trashed:
        keys["trashed"] = report.trashed
    if warnings:
        keys["warnings"] = warnings
    warn(output, warnings)
    show(Result(keys, str(report)), as_json)


def _imported(
    catalogue: CatalogueStore, keys: dict[str, Any], is_quick: bool, work: Callable[["Importer"], None]
) -> Result:
    from lifelab.catalogue.exchange.importer import Importer, ImportReport

    report = ImportReport()
    with progress_bar("Importing") as progress:
        importer = Importer(catalogue, report, progress)
        work(importer)
    with progress_bar("Finishing undecided entries") as progress:
        if not is_quick:
            importer.finish(progress)
    rows = [("Skipped", f"{name}: {reason}") for name, reason in report.skipped]
    counts = report.as_dict()
    return Result(keys | counts, f"{next(iter(keys.values()))}: {report}", rows, counts.get("warnings", ()))


@command.command("import")
def import_paths(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...")], quick: Quick = False, as_json: Json = False
) -> None:
    """Add every pattern of a folder, a zip, or another catalogue or its backup."""

    def work(catalogue: CatalogueStore, path: Path) -> Result:
        return _imported(catalogue, {"file": str(path)}, quick, lambda importer: importer.run(path))

    _for_each_input(paths, as_json, work)


@command.command()
def split(ids: Ids, quick: Quick = False, as_json: Json = False) -> None:
    """Add each object of a stamp collection as an entry of its own."""

    def work(catalogue: CatalogueStore, number: int) -> Result:
        return _imported(catalogue, {"id": number}, quick, lambda importer: importer.split(number))

    _for_each_input(ids, as_json, work)


@command.command()
def reclassify(
    ids: Annotated[
        list[int] | None, typer.Argument(metavar="[ID]...", help="With none, all that are undecided.")
    ] = None,
    generations: Annotated[int, typer.Option("--max-generations", parser=count, metavar="N")] = DEFAULT_GENERATIONS,
    as_json: Json = False,
) -> None:
    """Classify entries again."""
    from lifelab.catalogue import reclassification

    def work(catalogue: CatalogueStore, number: int) -> Result:
        with progress_bar("Classifying") as progress:
            return _described(reclassification.reclassify(catalogue, number, progress, None, generations)[0])

    with _catalogue(as_json) as catalogue:
        ids = ids or catalogue.undecided()
    _for_each_input(ids, as_json, work)


@command.command("save-search", cls=TakesQuery)
def save_search(
    name: Annotated[str, typer.Argument(metavar="NAME")], words: Words = None, as_json: Json = False
) -> None:
    """Keep a query under a name. With no query, forget the search of that name."""
    text = query_text(words) if words else None
    with _catalogue(as_json) as catalogue:
        catalogue.save_search(name, text)
    show(Result({"name": name, "query": text}, f"{name}: {'saved' if words else 'forgotten'}"), as_json)


@command.command()
def groups(as_json: Json = False) -> None:
    """List the collections, tags and saved searches."""
    with _catalogue(as_json) as catalogue:
        found = catalogue.groups()
    rows = [
        *(
            (kind, f"{name} ({size:,})")
            for kind, sizes in (("Collection", found.collections), ("Tag", found.tags))
            for name, size in sizes.items()
        ),
        *(("Saved search", f"{name}: {text}") for name, text in found.searches.items()),
    ]
    show(
        Result(found._asdict(), f"{counted(found.entries, 'entry')}, and {found.trashed:,} in the trash", rows), as_json
    )

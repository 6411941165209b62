"""The command of each search: it reads the inputs, runs the search, and reports and saves what that has found."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import typer

from lifelab.catalogue.sources import read_source
from lifelab.cli.common import printable, progress_bar, read_other, reporting, warn
from lifelab.cli.search_options import FURTHER_NAMES, signature_of
from lifelab.core import Progress
from lifelab.formats.reader import choose
from lifelab.render.export import check_destination, export
from lifelab.searches.outcome import Results
from lifelab.searches.parameters import BoardPattern, OnePattern, SeveralPatterns
from lifelab.searches.registry import GROUPS, searches_of
from lifelab.searches.specification import Search, UsageError
from lifelab.storage.atomic import check_folder

if TYPE_CHECKING:
    from lifelab.searches.results import Report

_INTERRUPTED = 130


def command_for(name: str) -> Callable[..., None] | typer.Typer:
    searches = searches_of(name)
    if name not in GROUPS:
        return _command(searches[name])
    group = typer.Typer(help=GROUPS[name], rich_markup_mode=None)
    for word, kind in searches.items():
        group.command(word)(_command(kind))
    return group


def _command(kind: type[Search[Any]]) -> Callable[..., None]:
    def command(**options: Any) -> None:
        _Invocation(kind, options).run()

    vars(command)["__signature__"] = signature_of(kind)
    command.__doc__ = kind.__doc__
    return command


@dataclass
class _Invocation:
    kind: type[Search[Any]]
    options: dict[str, Any]
    warnings: list[str] = field(default_factory=list)

    @property
    def source(self) -> str | None:
        """The command's PATTERN, if it has one."""
        parameters = self.kind.parameters().items()
        return next((self.options[name] for name, each in parameters if isinstance(each, BoardPattern)), None)

    def run(self) -> None:
        output, csv = self.options.get("output"), self.options.get("csv")
        with reporting(self.options["as_json"], self.source):
            search = self._search()
            if output is not None:
                check_destination(output)
            check_folder(csv)
            outcome = _outcome_of(search)
            # Imported here, so that a mistake in the options is reported at once.
            from lifelab.searches.results import export_rows

            report = search.report(outcome)
            if outcome.warning:
                self.warnings.append(outcome.warning)
            if output is not None and report.pattern:
                self.warnings += export(report.pattern, output)
            self._print(report)
            if csv is not None:
                export_rows(search.rows(outcome), csv)
            if self.options.get("catalogue"):
                _catalogue(search, outcome)

    def _search(self) -> Search[Any]:
        values = {}
        for name, parameter in self.kind.parameters().items():
            value = self.options[name]
            if isinstance(parameter, SeveralPatterns):
                value = self._names(name)
            elif isinstance(parameter, OnePattern) and value is not None:
                value = self._read(value, is_main=isinstance(parameter, BoardPattern))
            if value is not None:
                values[name] = value
        try:
            return self.kind(**values).for_command()
        except UsageError as error:
            raise typer.BadParameter(str(error)) from None

    def _names(self, option: str) -> tuple[str, ...]:
        first, further = self.options[option] or [], self.options[FURTHER_NAMES] or []
        if further and not first:
            raise typer.BadParameter(f"give one PATTERN, and further names after --{option}")
        return SeveralPatterns.names_in(",".join([*first, *further]))

    def _read(self, source: str, is_main: bool) -> object:
        if is_main:
            found = choose(read_source(source), self.options["pick"], "--pick N")
            self.warnings += found.warnings
            return found.pattern
        pattern, warnings = read_other(source)
        self.warnings += warnings
        return pattern

    def _print(self, report: "Report") -> None:
        warn(self.source or "lifelab", self.warnings)
        as_json = self.options["as_json"]
        if report.summary:
            for line in map(json.dumps, report.records) if as_json else report.lines:
                print(printable(line.rstrip()))
            print(printable(report.summary), file=sys.stderr if as_json else sys.stdout, flush=True)
        elif as_json:
            print(json.dumps(self._with_source(*report.records)), flush=True)
        else:
            heading = f"{self.source}: " if self.source else ""
            print(printable(heading) + "\n".join(map(printable, report.lines)), flush=True)

    def _with_source(self, record: dict[str, Any]) -> dict[str, Any]:
        if self.source is not None:
            record = {"file": self.source, **record}
        if self.warnings:
            record = {**record, "warnings": self.warnings}
        return record


def _outcome_of(search: Search[Any]) -> "Results":
    try:
        with progress_bar("Searching") as progress:
            return search.run_to_end(progress)
    except KeyboardInterrupt:
        print(f"Stopped. {search.how_to_resume}".rstrip(), file=sys.stderr)
        raise typer.Exit(_INTERRUPTED) from None


def _catalogue(search: Search[Any], outcome: "Results") -> None:
    from lifelab.catalogue.store import open_catalogue
    from lifelab.searches.results import catalogue_row

    if rows := search.rows_to_catalogue(outcome):
        with open_catalogue() as catalogue:
            for row in rows:
                print(printable(str(catalogue_row(catalogue, row, search.tag, Progress()))), file=sys.stderr)

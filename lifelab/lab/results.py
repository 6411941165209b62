"""What the experiments have in common: each yields its results so far, again and again, as rows of a table."""

import os
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Protocol

from lifelab.analysis.budget import DEFAULT_SECONDS, Budget
from lifelab.catalogue.addition import Addition, add_pattern
from lifelab.catalogue.entry import Origin
from lifelab.catalogue.store import Catalogue
from lifelab.core import Pattern, PatternError, Progress
from lifelab.storage.atomic import atomic_file
from lifelab.storage.spreadsheet import write_csv


@dataclass(frozen=True, slots=True)
class Row:
    """One result. `figures` are the columns beside the title; `record` is the row in full, for CSV and JSON."""

    key: Hashable
    title: str
    subtitle: str
    figures: tuple[str, ...]
    record: dict[str, object]
    load: Callable[[], Pattern]
    trace_origin: Callable[[Progress], Origin]
    apgcode: str = ""
    # The numbers of soups that make the object, in a soup search.
    samples: tuple[int, ...] = ()


class Results(Protocol):
    """An experiment's results so far. They are immutable, so any thread may read them."""

    @property
    def summary(self) -> str: ...

    def rows(self, wanted: str = "") -> list[Row]:
        """What `wanted` means is up to the experiment: an order, or words to look for."""


def export_rows(rows: Sequence[Row], path: str | os.PathLike[str]) -> None:
    if not rows:
        raise PatternError("there are no results to export")

    def cell(value: object) -> object:
        if isinstance(value, dict):
            return " ".join(f"{key}:{count}" for key, count in value.items())
        return " ".join(map(str, value)) if isinstance(value, list) else value

    with atomic_file(path) as file:
        write_csv(file, [list(rows[0].record), *([*map(cell, row.record.values())] for row in rows)])


def catalogue_row(catalogue: Catalogue, row: Row, tag: str, progress: Progress) -> Addition:
    origin = row.trace_origin(progress)
    return add_pattern(catalogue, row.load(), origin, Budget(DEFAULT_SECONDS, progress), tags=(tag,))

"""The data packs, for scripts."""

from __future__ import annotations

import builtins
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from lifelab.api.arguments import check_texts
from lifelab.api.entries import StoredEntry, checked, parsed_query
from lifelab.catalogue.ordering import Ordering
from lifelab.catalogue.packs import installing
from lifelab.catalogue.packs.registry import Pack, pack_named
from lifelab.catalogue.packs.searching import find_in_pack, listing_record, pack_listings, pack_pattern
from lifelab.catalogue.packs.store import PackStatus, statuses
from lifelab.core import Pattern, Progress
from lifelab.core.backend import ResultList, ShownInNotebook


@dataclass(frozen=True)
class PackInfo(ShownInNotebook):
    """A pack as it was when it was asked about."""

    name: str
    installed: bool
    count: int
    description: str = field(repr=False)
    authors: str = field(repr=False)
    year: int = field(repr=False)
    size: int = field(repr=False)
    address: str = field(repr=False)

    def as_dict(self) -> dict[str, Any]:
        return dict(vars(self))


@dataclass(frozen=True)
class PackEntry(StoredEntry):
    """A pattern of a pack."""

    id: int
    name: str
    kind: str
    period: int | None
    speed: str | None = field(repr=False)
    apgcode: str | None = field(repr=False)
    population: int = field(repr=False)
    cells: int = field(repr=False)
    width: int = field(repr=False)
    height: int = field(repr=False)
    heat: float | None = field(repr=False)
    discoverer: str | None = field(repr=False)
    year: int | None = field(repr=False)
    _load: Callable[[], Pattern] = field(repr=False, compare=False)


def _pack(name: str) -> Pack:
    check_texts(name=name)
    return pack_named(name)


def _public(status: PackStatus) -> PackInfo:
    return PackInfo(**status.as_dict())


class Packs:
    """The community's large collections. Each method does what the command of its name does."""

    def __repr__(self) -> str:
        installed = [status.pack.name for status in statuses() if status.is_installed]
        return f"<Packs: {', '.join(installed) or 'none'} installed>"

    def list(self) -> builtins.list[PackInfo]:
        return ResultList(map(_public, statuses()))

    def install(self, name: str, from_: str | os.PathLike[str] | None = None) -> PackInfo:
        """Fetch a pack from its authors, or read a copy of their file."""
        return _public(installing.install(_pack(name), Progress(), None if from_ is None else Path(from_)))

    def remove(self, name: str) -> PackInfo:
        return _public(installing.remove(_pack(name)))

    def search(
        self, name: str, query: str = "", *, sort: str | None = None, reverse: bool = False, best: str | None = None
    ) -> builtins.list[PackEntry]:
        """The patterns of a pack that match."""
        pack = _pack(name)
        found = find_in_pack(pack, parsed_query(query), checked(Ordering(sort, reverse, best=best)), Progress())
        return ResultList(
            PackEntry(**listing_record(listing), _load=partial(pack_pattern, pack, listing.id))
            for listing in pack_listings(pack, found.numbers.tolist())
        )

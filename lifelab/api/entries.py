"""What the entries of the catalogue and of the packs have in common, for scripts."""

from collections.abc import Callable
from typing import Any

from lifelab.api.arguments import check_choice, check_texts
from lifelab.catalogue.ordering import GROUPINGS, Ordering
from lifelab.catalogue.query import Query
from lifelab.catalogue.sql.search import ORDERS
from lifelab.core import Pattern
from lifelab.core.backend import ShownInNotebook


class StoredEntry(ShownInNotebook):
    """The base of a dataclass whose cells are read, by its field `_load`, only when they are asked for."""

    _load: Callable[[], Pattern]

    @property
    def pattern(self) -> Pattern:
        return self._load()

    def as_dict(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if not key.startswith("_")}


def parsed_query(query: str) -> Query:
    check_texts(query=query)
    return Query.parse(query)


def checked(ordering: Ordering) -> Ordering:
    for name, choices in (("group", GROUPINGS), ("best", GROUPINGS), ("sort", ORDERS), ("then", ORDERS)):
        if (value := getattr(ordering, name)) is not None:
            check_choice(name, value, choices)
    return ordering

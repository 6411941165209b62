"""The one place where `core` reaches up to the layers above it.

`Pattern` has methods that need engines and writers, and a rule's name may be that of a file. `Backend` lists all such
needs. `lifelab/api/backend.py` meets them, and mypy holds it to this list.
"""

import os
import pkgutil
from functools import cache
from typing import Any, Protocol, TypeVar

Item = TypeVar("Item")
# These stand for `Pattern` and `Rule`, which cannot be imported here because their modules import this one.
PatternT = TypeVar("PatternT")
RuleT = TypeVar("RuleT", covariant=True)
Options = dict[str, Any]
FilePath = str | os.PathLike[str]


class Backend(Protocol[PatternT, RuleT]):
    """A method that has no docstring here is described by the method of `Pattern` of the same name."""

    def advance(self, pattern: PatternT, generations: int, engine: str) -> PatternT: ...

    def rewind(self, pattern: PatternT, generations: int) -> PatternT: ...

    def history(self, pattern: PatternT, generations: int) -> list[tuple[int, int, int, int]]: ...

    def objects(self, pattern: PatternT) -> list[PatternT]: ...

    def find(self, pattern: PatternT, needle: PatternT | FilePath, exact: bool) -> list[Any]: ...

    def replace(
        self, pattern: PatternT, old: PatternT | FilePath, new: PatternT | FilePath, align: bool, exact: bool
    ) -> PatternT: ...

    def save(self, pattern: PatternT, path: FilePath, style: Options, timing: Options, figure: Options) -> None: ...

    def to_rle(self, pattern: PatternT) -> str: ...

    def png_of(self, pattern: PatternT) -> bytes:
        """The picture that Jupyter shows."""

    def html_of(self, result: object) -> str | None:
        """The HTML that Jupyter shows, or None if it should show something plainer."""

    def installed_table(self, name: str, only_users: bool) -> RuleT:
        """The rule table in the file of that name."""


@cache
def backend() -> Backend[Any, Any]:
    """It is imported on first use, since `core` must load without the layers above it."""
    return pkgutil.resolve_name("lifelab.api.backend:BACKEND")


class ShownInNotebook:
    """A result that Jupyter shows as `api/notebook.py` lays it out."""

    __slots__ = ()

    def _repr_html_(self) -> str | None:
        return backend().html_of(self)


class ResultList(list[Item], ShownInNotebook):
    """A plain list, which Jupyter shows as a table."""

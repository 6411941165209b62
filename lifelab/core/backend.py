"""What the values of the public interface need of the layers above them. `lifelab.api` supplies it."""

import importlib
from typing import Any, TypeVar

Item = TypeVar("Item")


def backend(module: str) -> Any:
    """A module of `lifelab.api`. It is looked up on first use, since `core` must load without the layers above it."""
    return importlib.import_module(f"lifelab.api.{module}")


class ShownInNotebook:
    """A result that Jupyter shows as `api/notebook.py` lays it out."""

    __slots__ = ()

    def _repr_html_(self) -> str | None:
        return backend("notebook").html_of(self)


class ResultList(list[Item], ShownInNotebook):
    """A plain list, which Jupyter shows as a table."""

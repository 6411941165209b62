"""LifeLab: an editor and laboratory for Conway's Game of Life.

The names in `__all__`, `enumerate` and the command line are the public interface; all modules are internal.
"""

import importlib
from typing import TYPE_CHECKING, Any

from lifelab.searches.registry import COMMANDS as _SEARCHES

if TYPE_CHECKING:
    from lifelab.analysis.classify.classification import Classification
    from lifelab.api.catalogue import Catalogue
    from lifelab.api.desktop import desktop
    from lifelab.api.matching import find, replace
    from lifelab.api.patterns import classify, compare, convert, info, load, parse, recipe, rewind, run
    from lifelab.api.photos import photo
    from lifelab.api.scripts import script
    from lifelab.core import Pattern, PatternError, PatternWarning

__version__ = "0.3.0"
# `enumerate` is left out, or `from lifelab import *` would hide Python's own.
__all__ = [
    "Catalogue", "Classification", "Pattern", "PatternError", "PatternWarning", "__version__", "classify", "compare",
    "convert", "desktop", "find", "info", "load", "parse", "photo", "recipe", "replace", "rewind", "run", "script",
]  # fmt: skip
__all__ += [name for name in _SEARCHES if name != "enumerate"]
_NAMES = {
    "analysis.classify.classification": "Classification",
    "api.catalogue": "Catalogue",
    "api.desktop": "desktop",
    "api.matching": "find replace",
    "api.patterns": "classify compare convert info load parse recipe rewind run",
    "api.photos": "photo",
    "api.scripts": "script",
    "core": "Pattern PatternError PatternWarning",
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names.split()}


def __getattr__(name: str) -> Any:
    """The interface loads on first use, so that the command is already handling Ctrl+C while it does."""
    if name in _SEARCHES:
        return importlib.import_module("lifelab.api.searches").function_for(name)
    if name not in _MODULES:
        raise AttributeError(f"module 'lifelab' has no attribute {name!r}")
    return getattr(importlib.import_module(f"lifelab.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_MODULES, *_SEARCHES})

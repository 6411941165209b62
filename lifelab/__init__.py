"""LifeLab: an editor and laboratory for Conway's Game of Life.

The names in `__all__`, `enumerate` and the command line are the public interface; all modules are internal.
`__init__.pyi` lists the names, but for the searches' functions, which follow from their registry. Each name is loaded
on first use, so that a command starts quickly and is already handling Ctrl+C while it loads.
"""

import lazy_loader

from lifelab.searches.registry import COMMANDS as _SEARCHES

__version__ = "0.3.0"

_load_listed, _, _LISTED = lazy_loader.attach_stub(__name__, __file__)
__all__ = ["__version__", *_LISTED, *_SEARCHES]
# Otherwise `from lifelab import *` would hide Python's own `enumerate`.
__all__.remove("enumerate")


def __getattr__(name: str) -> object:
    if name in _SEARCHES:
        from lifelab.api.searches import function_for

        return function_for(name)
    return _load_listed(name)


def __dir__() -> list[str]:
    return sorted({*__all__, *_SEARCHES})

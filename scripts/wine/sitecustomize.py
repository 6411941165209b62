"""Works round Wine's own gaps. `scripts/test-wine` has every Python process under Wine run this first."""

import _winapi
import ctypes
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

# How often the clock of a real Windows moves on.
TICK_SECONDS = 1 / 64
# The place of the flags among the arguments of `CreateProcess`.
FLAGS_ARGUMENT = 5


def ignore_desktop_settings() -> None:
    """Qt aborts when it asks Wine for the desktop's colours."""
    from PySide6.QtGui import QGuiApplication

    QGuiApplication.setDesktopSettingsAware(False)


def coarsen_clock() -> None:
    """Dask reads the clock until it gets the same time five times over, which Wine's is too fine ever to give."""
    time.time = partial(last_tick, time.time)


def last_tick(clock: Callable[[], float]) -> float:
    return clock() // TICK_SECONDS * TICK_SECONDS


def create_with_priority(create: Callable[..., Any], *arguments: Any) -> Any:
    """Wine ignores the priority among the flags of a new process."""
    process, *others = create(*arguments)
    if arguments[FLAGS_ARGUMENT] & _winapi.IDLE_PRIORITY_CLASS:
        ctypes.windll.kernel32.SetPriorityClass(process, _winapi.IDLE_PRIORITY_CLASS)
    return process, *others


class BeforeImport:
    """Finds no module, but applies each workaround just before the module that needs it is loaded."""

    def __init__(self) -> None:
        self.workarounds = {"PySide6.QtWidgets": ignore_desktop_settings, "distributed": coarsen_clock}

    def find_spec(self, name: str, *_where: object) -> None:
        if workaround := self.workarounds.pop(name, None):
            workaround()


sys.meta_path.insert(0, BeforeImport())
_winapi.CreateProcess = partial(create_with_priority, _winapi.CreateProcess)

"""Finding out why Qt could not start before it tries, since it answers failure by aborting."""

import ctypes
import os
import re
import sys
from pathlib import Path

_PLUGINS = {"xcb": "libqxcb.so", "offscreen": "libqoffscreen.so", "wayland": "libqwayland*.so"}
_COMMANDS_WORK = "The commands need none: see lifelab --help."


def obstacle() -> str | None:
    """A sentence on what keeps the window from opening, or None."""
    try:
        import PySide6.QtWidgets
    except ImportError as error:
        return _missing_library(str(error))
    if not sys.platform.startswith("linux"):
        return None
    asked = [name.partition(":")[0] for name in os.environ.get("QT_QPA_PLATFORM", "").split(";") if name]
    usual = ["wayland", "xcb"] if os.environ.get("WAYLAND_DISPLAY") else ["xcb"]
    faults = [_platform_fault(name, Path(PySide6.__file__).parent / "Qt/plugins/platforms") for name in asked or usual]
    return faults[-1] if all(faults) else None


def _platform_fault(name: str, plugins: Path) -> str | None:
    if name == "xcb" and not os.environ.get("DISPLAY"):
        return f"There is no display to open a window on: DISPLAY is not set. {_COMMANDS_WORK}"
    if name == "wayland":
        socket = Path(os.environ.get("XDG_RUNTIME_DIR", ""), os.environ.get("WAYLAND_DISPLAY", "wayland-0"))
        if not socket.exists():
            return f"The Wayland display {socket} does not exist. {_COMMANDS_WORK}"
    try:
        for plugin in sorted(plugins.glob(_PLUGINS.get(name, "none")))[-1:]:
            ctypes.CDLL(str(plugin))
        if name == "xcb" and not _can_reach_x_server():
            return f"The display {os.environ['DISPLAY']} cannot be reached. {_COMMANDS_WORK}"
    except OSError as error:
        return _missing_library(str(error))
    return None


def _can_reach_x_server() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    is_reachable = not xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    return is_reachable


def _missing_library(message: str) -> str:
    match = re.search(r"(lib[\w.+-]+\.so[\d.]*): cannot open", message)
    if not match:
        return f"Qt could not be loaded: {message}"
    return (
        f"Qt needs the system library {match[1]}, which is missing. Install the package that provides it; "
        "in a checkout on Debian or Ubuntu, scripts/start does that."
    )

"""LifeLab's entry in the applications menu."""

import re
import sys

import platformdirs

from lifelab.core import PatternError
from lifelab.storage.atomic import atomic_file
from lifelab.storage.folders import RESOURCES


def desktop(remove: bool = False) -> list[str]:
    """Put LifeLab, with its icon, in the applications menu of a Linux desktop, and give the files' names."""
    if sys.platform in ("win32", "darwin"):
        raise PatternError("desktop entries are for Linux and its kin")
    data = platformdirs.user_data_path()
    entry = (RESOURCES / "lifelab.desktop").read_text("utf-8")
    files = {
        data / "applications/lifelab.desktop": entry.replace(
            "Exec=lifelab", f"Exec={_quoted(sys.executable)} -m lifelab"
        ),
        data / "icons/hicolor/scalable/apps/lifelab.svg": (RESOURCES / "icon.svg").read_text("utf-8"),
    }
    for path, text in files.items():
        if remove:
            path.unlink(missing_ok=True)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_file(path) as file:
                file.write(text.encode(errors="surrogateescape"))
    return [str(path) for path in files]


def _quoted(argument: str) -> str:
    """The specification escapes twice: once for the argument, and once for the string that holds it."""
    escaped = re.sub(r'(["`$\\])', r"\\\1", argument).replace("\\", "\\\\").replace("%", "%%")
    return f'"{escaped}"'

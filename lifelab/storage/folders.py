"""Where LifeLab's own data and the user's are kept."""

import os
from datetime import datetime
from itertools import count
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the data inside the package; a checkout keeps it beside the package.
_DATA = PACKAGE / "_data" if (PACKAGE / "_data").is_dir() else PACKAGE.parent

PATTERNS = _DATA / "patterns"
RESOURCES = _DATA / "resources"


def user_folder() -> Path:
    """The folder for settings and other things that the user stores. It may not exist yet."""
    home = os.environ.get("LIFELAB_HOME")
    return Path(home).expanduser() if home else platformdirs.user_data_path("LifeLab", appauthor=False)


def pictures_folder() -> Path:
    """The folder in which the P key puts its images."""
    return (
        user_folder() / "pictures" if os.environ.get("LIFELAB_HOME") else platformdirs.user_pictures_path() / "LifeLab"
    )


def cache_folders() -> list[Path]:
    """Places for what can be made again, best first."""
    chosen = [Path(folder) / "lifelab"] if (folder := os.environ.get("NUMBA_CACHE_DIR")) else []
    return [*chosen, PACKAGE / "__pycache__", platformdirs.user_cache_path("LifeLab", appauthor=False)]


def fresh_picture_path(folder: Path) -> Path:
    """Made empty at once, so that nothing else takes the name."""
    folder.mkdir(parents=True, exist_ok=True)
    stem = f"LifeLab {datetime.now():%Y-%m-%d %H.%M.%S}"
    for number in count(1):
        path = folder / (f"{stem}.png" if number == 1 else f"{stem} ({number}).png")
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            continue
        break
    return path

"""What tells this build of LifeLab from any other, even one with the same version number."""

import hashlib
from pathlib import Path

from lifelab.storage.folders import PACKAGE, PATTERNS, RESOURCES

# 48 bits: short enough for a message, and two builds will not share them by chance.
_DIGITS = 12


def fingerprint(package: Path, *data_folders: Path) -> str:
    """A digest of the code and the data, which is the same for a checkout and a wheel, on any system."""
    files = {path.relative_to(package).as_posix(): path for path in package.rglob("*.py")}
    # A wheel carries the data inside the package.
    files = {name: path for name, path in files.items() if not name.startswith("_data/")}
    for folder in data_folders:
        for path in filter(_is_data, folder.rglob("*")):
            files[f"_data/{path.relative_to(folder.parent).as_posix()}"] = path
    digest = hashlib.sha256()
    for name, path in sorted(files.items()):
        # Git on Windows changes the ends of lines.
        content = path.read_bytes().replace(b"\r\n", b"\n")
        digest.update(f"{name} {len(content)}\n".encode() + content)
    return digest.hexdigest()[:_DIGITS]


def _is_data(path: Path) -> bool:
    """Python and file managers leave files of their own among ours."""
    return path.is_file() and path.suffix != ".pyc" and not path.name.startswith(".")


BUILD = fingerprint(PACKAGE, PATTERNS, RESOURCES)

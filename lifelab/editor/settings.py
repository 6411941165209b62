"""What LifeLab remembers between starts, as one JSON file."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from lifelab.editor.runtime.pacing import SPEEDS, USUAL_SPEED
from lifelab.render.themes import THEMES
from lifelab.storage.atomic import atomic_file
from lifelab.storage.folders import user_folder

VERSION = 1
APPEARANCES = ("System", "Light", "Dark")
MAX_RECENT = 10
MAX_PREVIEW_GENERATIONS = 1_000_000


def _setting(default: Any, allowed: Collection[Any] | None = None) -> Any:
    def is_valid(value: Any) -> bool:
        if isinstance(default, tuple):
            return isinstance(value, list) and all(isinstance(item, str) for item in value)
        return type(value) is type(default) and (allowed is None or value in allowed)

    return field(default=default, metadata={"is_valid": is_valid})


@dataclass
class Settings:
    theme: str = _setting(THEMES[0].name, [theme.name for theme in THEMES])
    appearance: str = _setting("System", APPEARANCES)
    grid: bool = _setting(True)
    trails: bool = _setting(False)
    labels: bool = _setting(False)
    timeline: bool = _setting(True)
    legend: bool = _setting(True)
    # Generations a second; 0 is as fast as it can go.
    speed: int = _setting(SPEEDS[USUAL_SPEED], [speed or 0 for speed in SPEEDS])
    soup_percent: int = _setting(30, range(1, 101))
    preview: bool = _setting(True)
    preview_generations: int = _setting(200, range(1, MAX_PREVIEW_GENERATIONS + 1))
    memory_megabytes: int = _setting(2048, range(16, 1_000_001))
    catalogues_rare: bool = _setting(False)
    favourites: tuple[str, ...] = _setting(())
    recent: tuple[str, ...] = _setting(())
    folder: str = _setting("")
    geometry: str = _setting("")
    layout: str = _setting("")

    def note_recent(self, path: Path) -> None:
        self.recent = (str(path), *(other for other in self.recent if other != str(path)))[:MAX_RECENT]
        self.folder = str(path.parent)


class SettingsFile:
    """Only what this window has changed is written, so another window's changes and a later version's keys stay."""

    def __init__(self) -> None:
        self.path = user_folder() / "settings.json"
        self.complaint: str | None = None
        self.is_new = not os.path.lexists(self.path)
        self._stored: dict[str, Any] = {}
        try:
            self._stored = {**json.loads(self.path.read_bytes())}
        except FileNotFoundError:
            pass
        except (OSError, ValueError, TypeError, RecursionError):
            self.complaint = "The settings file could not be read, so LifeLab started with its defaults."
            with suppress(OSError):
                kept = self.path.replace(self.path.with_suffix(".damaged"))
                self.complaint += f" It is kept as {kept}."
        checks: dict[str, Callable[[Any], bool]] = {each.name: each.metadata["is_valid"] for each in fields(Settings)}
        values: dict[str, Any] = {
            key: tuple(value) if isinstance(value, list) else value
            for key, value in self._stored.items()
            if key in checks and checks[key](value)
        }
        self.settings = Settings(**values)
        self._saved = asdict(self.settings)

    def save(self) -> None:
        with suppress(OSError, ValueError, TypeError, RecursionError):
            self._stored = {**json.loads(self.path.read_bytes())}
        own = asdict(self.settings)
        changes = {key: value for key, value in own.items() if value != self._saved[key]}
        for key in changes.keys() & {"favourites", "recent"}:
            theirs = self._stored.get(key)
            added = (
                [item for item in theirs if item not in (*own[key], *self._saved[key])]
                if isinstance(theirs, list)
                else []
            )
            changes[key] = (*own[key], *added)[: MAX_RECENT if key == "recent" else None]
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_file(self.path) as file:
            file.write(json.dumps(own | self._stored | changes | {"version": VERSION}, indent=1).encode())
        self._saved = own

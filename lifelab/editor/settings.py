"""What LifeLab remembers between starts, as one JSON file."""

import os
from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from enum import Enum
from pathlib import Path
from typing import Annotated, Any

import msgspec

from lifelab.editor.runtime.pacing import SPEEDS, USUAL_SPEED
from lifelab.render.themes import THEMES
from lifelab.storage.folders import user_folder
from lifelab.storage.json_store import JsonStore

_STORE = JsonStore(dict[str, Any], is_extensible=True)
APPEARANCES = ("System", "Light", "Dark")
# The workspaces that show the board, and so are those that the window can start in.
BOARD_WORKSPACES = ("Play", "Design", "Discover", "Learn")
MAX_RECENT = 10
MAX_PREVIEW_GENERATIONS = 1_000_000


class ExportKind(Enum):
    PATTERN = "Pattern"
    PICTURE = "Picture"
    ANIMATION = "Animation"


def _one_of(allowed: Collection[Any], default: Any) -> Any:
    return field(default=default, metadata={"allowed": allowed})


@dataclass
class Settings:
    theme: str = _one_of([theme.name for theme in THEMES], THEMES[0].name)
    appearance: str = _one_of(APPEARANCES, "System")
    grid: bool = True
    trails: bool = False
    labels: bool = False
    lanes: bool = False
    snapping: bool = True
    suggests: bool = False
    timeline: bool = True
    legend: bool = True
    # Generations a second; 0 is as fast as it can go.
    speed: int = _one_of([speed or 0 for speed in SPEEDS], SPEEDS[USUAL_SPEED])
    soup_percent: int = _one_of(range(1, 101), 30)
    preview: bool = True
    preview_generations: int = _one_of(range(1, MAX_PREVIEW_GENERATIONS + 1), 200)
    memory_megabytes: int = _one_of(range(16, 1_000_001), 2048)
    # The page on which the Export sheet opens.
    export_kind: str = _one_of([kind.value for kind in ExportKind], ExportKind.PATTERN.value)
    catalogues_rare: bool = False
    favourites: tuple[str, ...] = ()
    recent: tuple[str, ...] = ()
    # The files and library names of the tabs at the last quit, the current one last; None before the first.
    tabs: tuple[str, ...] | None = None
    # The checkpoints of the searches that were running at the last quit.
    interrupted_searches: tuple[str, ...] = ()
    folder: str = ""
    geometry: str = ""
    workspace: str = _one_of(BOARD_WORKSPACES, BOARD_WORKSPACES[0])
    # Such as "Play/Library". None until the `layout` of an earlier release, Qt's state of its docks, has been read.
    hidden_panels: tuple[str, ...] | None = None
    layout: str = ""
    # In logical pixels, by such keys as "Play/left", for the columns that the user has dragged.
    column_widths: dict[str, Annotated[int, msgspec.Meta(gt=0, lt=100_000)]] = field(default_factory=dict)
    # What has been typed into the console, the latest last; and the script last run.
    console: tuple[str, ...] = ()
    script: str = ""
    # The keys that the user has given to commands, by the commands' ids.
    keys: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # The ids of what was last chosen in the palette, the latest first.
    palette: tuple[str, ...] = ()

    def in_folder(self, name: str = "") -> Path:
        """That name in the folder last used."""
        return Path(self.folder or Path.home(), name)

    def note_recent(self, path: Path) -> None:
        self.recent = (str(path), *(other for other in self.recent if other != str(path)))[:MAX_RECENT]
        self.folder = str(path.parent)


def _valid_settings(stored: dict[str, Any]) -> Settings:
    """The stored settings, with the default in place of each that is not valid."""
    settings = Settings()
    for each in fields(Settings):
        with suppress(KeyError, msgspec.ValidationError):
            value = msgspec.convert(stored[each.name], each.type)
            if value in each.metadata.get("allowed", [value]):
                setattr(settings, each.name, value)
    return settings


class SettingsFile:
    """Loads and saves the settings. Only this window's changes are written, so other keys and changes stay."""

    def __init__(self) -> None:
        self.path = user_folder() / "settings.json"
        self.complaint: str | None = None
        self.is_new = not os.path.lexists(self.path)
        stored = _STORE.read(self.path)
        if stored is None and os.path.exists(self.path):  # noqa: PTH110 - this one never raises
            self.complaint = "The settings file could not be read, so LifeLab started with its defaults."
            with suppress(OSError):
                self.complaint += f" It is kept as {self.path.replace(self.path.with_suffix('.damaged'))}."
        self.settings = _valid_settings(stored or {})
        self._saved = asdict(self.settings)

    def save(self) -> None:
        stored = _STORE.read(self.path) or {}
        own = asdict(self.settings)
        changes = {key: value for key, value in own.items() if value != self._saved[key]}
        for key in changes.keys() & {"favourites", "recent"}:
            # What another window has added to these lists meanwhile is kept.
            known = own[key] + self._saved[key]
            added = [item for item in getattr(_valid_settings(stored), key) if item not in known]
            changes[key] = (*own[key], *added)
        if "recent" in changes:
            changes["recent"] = changes["recent"][:MAX_RECENT]
        _STORE.write(self.path, own | stored | changes)
        self._saved = own

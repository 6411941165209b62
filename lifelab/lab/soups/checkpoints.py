"""What searches keep on disk: how far each unfinished one has got, and which objects the user has met."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from lifelab.core import PatternError, Rule, parse_rule
from lifelab.lab.soups.census import Census
from lifelab.lab.soups.generator import Soups
from lifelab.storage.atomic import atomic_file
from lifelab.storage.folders import user_folder

VERSION = 1
_DAMAGE = (OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError)


def _folder() -> Path:
    return user_folder() / "searches"


def _path(prefix: str, *identity: str) -> Path:
    return _folder() / f"{prefix}-{hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:16]}.json"


def _checkpoint_path(soups: Soups) -> Path:
    return _path("search", soups.seed, soups.symmetry, str(soups.rule))


def _read(path: Path) -> dict[str, Any]:
    record: dict[str, Any] = json.loads(path.read_bytes())
    if record["version"] > VERSION:
        raise PatternError("it is from a newer LifeLab")
    return record


def _write(path: Path, record: dict[str, Any]) -> None:
    """A newer LifeLab's file is left as it is."""
    with suppress(*_DAMAGE):
        if json.loads(path.read_bytes())["version"] > VERSION:
            return
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_file(path) as file:
        file.write(json.dumps({"version": VERSION} | record).encode())


def save_checkpoint(soups: Soups, wanted: int, tally: Census) -> None:
    plan = {"seed": soups.seed, "symmetry": soups.symmetry, "rule": str(soups.rule), "wanted": wanted}
    done = {"soups": tally.soups, "census": tally.census, "samples": tally.samples, "longest": tally.longest}
    _write(_checkpoint_path(soups), plan | done)


def load_checkpoint(soups: Soups) -> Census | None:
    """A damaged one counts for none: its soups can be run again."""
    try:
        record = _read(_checkpoint_path(soups))
        census = Counter({code: int(count) for code, count in record["census"].items()})
        samples = {code: (int(record["samples"][code][0]), *map(int, record["samples"][code][1:])) for code in census}
        longest = tuple((int(lifespan), int(number)) for lifespan, number in record["longest"])
        return Census(int(record["soups"]), census, samples, longest) if record["soups"] > 0 else None
    except (*_DAMAGE, IndexError):
        return None


def forget_checkpoint(soups: Soups) -> None:
    with suppress(*_DAMAGE):
        _read(_checkpoint_path(soups))
        _checkpoint_path(soups).unlink()


def last_unfinished() -> tuple[Soups, int, Census] | None:
    """The search that was stopped most recently, how many soups it was to run, and how far it got."""
    with suppress(*_DAMAGE):
        record = _read(max(_folder().glob("search-*.json"), key=lambda path: path.stat().st_mtime_ns))
        soups = Soups(record["seed"], record["symmetry"], parse_rule(record["rule"]))
        if tally := load_checkpoint(soups):
            return soups, int(record["wanted"]), tally
    return None


def _first_seeds(rule: Rule) -> dict[str, str]:
    try:
        return dict(_read(_path("seen", str(rule)))["seeds"])
    except _DAMAGE:
        return {}


def met_before(soups: Soups) -> frozenset[str]:
    """The objects that searches with other seeds have already shown to the user."""
    return frozenset(code for code, seed in _first_seeds(soups.rule).items() if seed != soups.seed)


def note_met(soups: Soups, apgcodes: Iterable[str]) -> None:
    seeds = dict.fromkeys(apgcodes, soups.seed) | _first_seeds(soups.rule)
    _write(_path("seen", str(soups.rule)), {"rule": str(soups.rule), "seeds": seeds})

"""What searches keep on disk: how far each unfinished one has got, and which objects the user has met."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lifelab.core import Rule, parse_rule
from lifelab.lab.soups.census import Census
from lifelab.lab.soups.generator import Soups
from lifelab.storage.folders import user_folder
from lifelab.storage.json_store import JsonStore


@dataclass(frozen=True)
class _Checkpoint:
    seed: str
    symmetry: str
    rule: str
    wanted: int
    soups: int
    census: dict[str, int]
    samples: dict[str, tuple[int, ...]]
    longest: tuple[tuple[int, int], ...]

    def __post_init__(self) -> None:
        if self.soups < 1 or not all(map(self.samples.get, self.census)):
            raise ValueError("every object needs a sample")

    def as_census(self) -> Census:
        return Census(self.soups, Counter(self.census), self.samples, self.longest)


@dataclass(frozen=True)
class _Seen:
    """For each apgcode, the seed of the search that first showed it."""

    rule: str
    seeds: dict[str, str]


_CHECKPOINTS, _SEEN = JsonStore(_Checkpoint), JsonStore(_Seen)


def _path(prefix: str, *identity: str) -> Path:
    return (
        user_folder() / "searches" / f"{prefix}-{hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:16]}.json"
    )


def _checkpoint_path(soups: Soups) -> Path:
    return _path("search", soups.seed, soups.symmetry, str(soups.rule))


def save_checkpoint(soups: Soups, wanted: int, census: Census) -> None:
    done = census.soups, dict(census.counts), census.samples, census.longest
    _CHECKPOINTS.write(_checkpoint_path(soups), _Checkpoint(soups.seed, soups.symmetry, str(soups.rule), wanted, *done))


def load_checkpoint(soups: Soups) -> Census | None:
    """The census so far of those soups. A damaged checkpoint counts for none, since they can be run again."""
    checkpoint = _CHECKPOINTS.read(_checkpoint_path(soups))
    return checkpoint.as_census() if checkpoint else None


def forget_checkpoint(soups: Soups) -> None:
    if load_checkpoint(soups):
        _checkpoint_path(soups).unlink(missing_ok=True)


def last_unfinished() -> tuple[Soups, int, Census] | None:
    """The search that was stopped most recently, how many soups it was to run, and how far it got."""
    with suppress(OSError, ValueError):
        newest = max(user_folder().glob("searches/search-*.json"), key=lambda path: path.stat().st_mtime_ns)
        if last := _CHECKPOINTS.read(newest):
            return Soups(last.seed, last.symmetry, parse_rule(last.rule)), last.wanted, last.as_census()
    return None


def _first_seeds(rule: Rule) -> dict[str, str]:
    seen = _SEEN.read(_path("seen", str(rule)))
    return seen.seeds if seen else {}


def met_before(soups: Soups) -> frozenset[str]:
    """The objects that searches with other seeds have already shown to the user."""
    return frozenset(code for code, seed in _first_seeds(soups.rule).items() if seed != soups.seed)


def note_met(soups: Soups, apgcodes: Iterable[str]) -> None:
    seeds = dict.fromkeys(apgcodes, soups.seed) | _first_seeds(soups.rule)
    _SEEN.write(_path("seen", str(soups.rule)), _Seen(str(soups.rule), seeds))

"""Looking objects up in the library and in the installed packs."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import lru_cache, partial
from typing import NamedTuple, TypeVar

from lifelab.analysis.objects.cycle import Cycle
from lifelab.analysis.objects.measures import Measures, measure
from lifelab.catalogue.packs.fingerprints import LONGEST_PERIOD_TRACED, Fingerprints, cycle_of, fingerprints_of
from lifelab.catalogue.packs.registry import CENSUS, GUNS, OSCILLATORS, PACKS, SYNTHESES
from lifelab.catalogue.packs.sampled_phases import is_a_phase
from lifelab.catalogue.packs.store import PackMatch, PackStore, UnreadablePack, connect, is_present
from lifelab.core import LIFE, Ints, Rect, Rule
from lifelab.formats.codecs.apgcode import kind_in, period_in
from lifelab.knowledge.in_library import library_sightings, oscillators_by_rotor, sighting_of
from lifelab.knowledge.standing import Sighting, Standing, Status

Found = TypeVar("Found")
# The packs that may have a thing of each kind. The first that is not installed is offered.
_PACKS_FOR = {
    "still life": (CENSUS, OSCILLATORS, SYNTHESES),
    "oscillator": (OSCILLATORS, CENSUS, SYNTHESES),
    "spaceship": (CENSUS,),
    "gun": (GUNS,),
}
_OSCILLATORS_REMEMBERED = 4096


class Motion(NamedTuple):
    """What tells an oscillator from the variants of others."""

    period: int
    # None if its period is longer than that of anything that has fingerprints.
    fingerprints: Fingerprints | None
    # The periods of its cells, leaving out any that divides another.
    cell_periods: tuple[int, ...]

    @classmethod
    def of(cls, cycle: Cycle, measures: Measures) -> Motion:
        assert measures.period_map is not None
        periods = sorted(set(measures.period_map[:, 2].tolist()))
        longest = tuple(each for each in periods if all(other % each for other in periods if other > each))
        fingerprints = fingerprints_of(cycle) if cycle.period <= LONGEST_PERIOD_TRACED else None
        return cls(cycle.period, fingerprints, longest)


@lru_cache(maxsize=_OSCILLATORS_REMEMBERED)
def _motion_of_code(apgcode: str) -> Motion | None:
    cycle = cycle_of(apgcode) if apgcode.startswith("xp") else None
    return Motion.of(cycle, measure(cycle, LIFE)) if cycle else None


@contextmanager
def open_sources(rule: Rule) -> Iterator[Sources]:
    with closing(Sources(rule)) as sources:
        yield sources


class Sources:
    """The library and the packs for one rule, on one thread. A pack that cannot be read counts as not installed."""

    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        # Each is opened when it is first asked. None stands for one that is absent or unreadable.
        self._stores: dict[str, PackStore | None] = {}

    def close(self) -> None:
        for store in filter(None, self._stores.values()):
            store.connection.close()

    def _store(self, name: str) -> PackStore | None:
        if name not in self._stores:
            self._stores[name] = None
            if self._rule.is_life and is_present(PACKS[name]):
                with suppress(UnreadablePack):
                    self._stores[name] = connect(PACKS[name])
        return self._stores[name]

    def _ask(self, name: str, question: Callable[[PackStore], Found]) -> Found | None:
        if not (store := self._store(name)):
            return None
        try:
            return question(store)
        except (sqlite3.DatabaseError, ValueError):
            store.connection.close()
            self._stores[name] = None
            return None

    def of_objects(self, apgcodes: Collection[str], motions: Mapping[str, Motion] | None = None) -> dict[str, Standing]:
        """The standings of single objects. `motions` spares running those oscillators again."""
        in_library = library_sightings(apgcodes, self._rule)
        standings = {code: Standing(Status.KNOWN, (sighting,)) for code, sighting in in_library.items()}
        others: dict[str, list[str]] = defaultdict(list)
        for code in apgcodes:
            if code not in standings:
                others[kind_in(code)].append(code)
        for kind, codes in others.items():
            standings |= self._of_kind(kind, codes, motions or {})
        return standings

    def _of_kind(self, kind: str, codes: list[str], motions: Mapping[str, Motion]) -> dict[str, Standing]:
        """The standings of objects of one kind that the library lacks."""
        if not self._rule.is_life:
            return dict.fromkeys(codes, Standing(Status.NOTHING_TO_COMPARE))
        spelled = [code for code in codes if code.startswith("x")]
        names = [name for name in PACKS if name in _PACKS_FOR[kind]]
        matches = {name: self._ask(name, partial(PackStore.with_apgcodes, apgcodes=spelled)) or {} for name in names}
        not_found = self.not_found(kind)
        standings = {}
        for code in codes:
            sightings = tuple(_sighting(name, found[code]) for name, found in matches.items() if code in found)
            if kind == "oscillator" and (motion := motions.get(code) or _motion_of_code(code)):
                standings[code] = self._of_oscillator(motion, sightings) or not_found
            else:
                standings[code] = Standing(Status.KNOWN, sightings) if sightings else not_found
        return standings

    def _of_oscillator(self, motion: Motion, sightings: tuple[Sighting, ...]) -> Standing | None:
        """`sightings` are those that its apgcode has found."""
        if all(each.source != OSCILLATORS for each in sightings) and (sighting := self._by_fingerprint(motion)):
            sightings = (sighting, *sightings)
        if sightings:
            return Standing(Status.KNOWN, sightings)
        if len(motion.cell_periods) > 1:
            return Standing(Status.PRODUCT_OF_PERIODS, periods=motion.cell_periods)
        if relative := self._with_same_rotor(motion):
            return Standing(Status.OTHER_STATOR, relatives=(relative,))
        return None

    def _by_fingerprint(self, motion: Motion) -> Sighting | None:
        if not (fingerprints := motion.fingerprints):
            return None
        match = self._ask(OSCILLATORS, lambda store: store.with_fingerprint(fingerprints.whole))
        return _sighting(OSCILLATORS, match) if match else None

    def _with_same_rotor(self, motion: Motion) -> Sighting | None:
        if not motion.fingerprints:
            return None
        rotor = motion.fingerprints.rotor
        if known := oscillators_by_rotor(motion.period).get(rotor):
            return sighting_of(known)
        for name in OSCILLATORS, CENSUS:
            if match := self._ask(name, lambda store: store.with_rotor(rotor)):
                return _sighting(name, match)
        return None

    def in_oscillators_pack(self, apgcode: str, cycle: Cycle | None) -> Sighting | None:
        """That pack alone. It also has several objects as one pattern."""
        period = period_in(apgcode)
        if match := (self._ask(OSCILLATORS, lambda store: store.with_apgcodes([apgcode])) or {}).get(apgcode):
            return _sighting(OSCILLATORS, match)
        if not cycle or any(cycle.displacement):
            return None
        cells = min(map(len, cycle.phases))
        if self._ask(OSCILLATORS, lambda store: store.has_oscillator_of(period, cells)):
            return self._by_fingerprint(Motion(period, fingerprints_of(cycle), ()))
        return None

    def of_running(self, kind: str, period: int, board: Callable[[], tuple[Ints, Rect]]) -> Sighting | None:
        """A gun, or an oscillator of a very long period. `board` gives its cells, and the box of all but its stream."""
        name = GUNS if kind == "gun" else OSCILLATORS
        for match, sampled in self._ask(name, lambda store: store.sampled_with_period(period)) or ():
            if is_a_phase(*board(), sampled):
                return _sighting(name, match)
        return None

    def not_found(self, kind: str) -> Standing:
        """The standing of a thing of that kind which has been sought in vain. No pack has components."""
        if not self._rule.is_life:
            return Standing(Status.NOTHING_TO_COMPARE)
        wanted = _PACKS_FOR.get(kind, ())
        searched = tuple(name for name in PACKS if name in wanted and self._store(name))
        helpful = next((name for name in wanted if name not in searched and name != SYNTHESES), None)
        return Standing(Status.NOT_FOUND, searched_packs=searched, helpful_pack=helpful)


def _sighting(pack_name: str, match: PackMatch) -> Sighting:
    return Sighting(pack_name, match.name, match.author, occurrences=match.occurrences, box_area=match.box_area)

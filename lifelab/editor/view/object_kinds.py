"""The objects of a board, grouped by kind and put into words for a list."""

from collections import defaultdict
from dataclasses import dataclass

from lifelab.analysis.classify.verdicts import motion_words
from lifelab.analysis.known_patterns import COMPONENT, look_up
from lifelab.analysis.objects.board_objects import BoardObject
from lifelab.catalogue.store import catalogue_if_usable
from lifelab.core import Pattern, Rect, counted


@dataclass(frozen=True)
class Kind:
    """All the objects of one apgcode or name, or all the other active regions, in reading order."""

    apgcode: str | None
    title: str
    subtitle: str
    example: BoardObject
    things: list[BoardObject]
    areas: list[Rect]

    @property
    def key(self) -> str:
        return self.apgcode or self.example.name


def kinds_of(objects: list[BoardObject], pattern: Pattern, gun: tuple[str, Rect] | None) -> list[Kind]:
    alike: dict[str, list[BoardObject]] = defaultdict(list)
    for thing in objects:
        alike[thing.apgcode or thing.name].append(thing)
    kinds = []
    with catalogue_if_usable() as catalogue:
        own = catalogue.names_of(filter(None, alike), pattern.rule) if catalogue else {}
    for key, things in sorted(alike.items(), key=lambda item: (bool(item[1][0].cycle), -len(item[1]), item[0])):
        apgcode, cycle, count = things[0].apgcode, things[0].cycle, len(things)
        if cycle:
            known = look_up(apgcode, pattern.rule)
            name = known and known.name
            title = f"{count:,} × {name or own.get(apgcode or '') or apgcode}"
            standing = "In your catalogue" if apgcode in own else "In the library" if name else "New"
            motion = (
                motion_words(cycle.period, cycle.displacement, has_heading=False)
                if things[0].kind != "still life"
                else "still life"
            )
            subtitle = f"{standing} · {COMPONENT if known and known.kind == COMPONENT else motion}"
        elif key:
            title, subtitle = f"{count:,} × {key}", "Gun" if gun and key == gun[0] else "Still changing"
        else:
            title, subtitle = counted(count, "active region"), "Still changing"
        things.sort(key=lambda thing: (thing.reach.y, thing.reach.x))
        areas = [thing.reach for thing in things]
        kinds.append(
            Kind(apgcode, title, subtitle, max(things[:200], key=lambda thing: len(thing.cells)), things, areas)
        )
    return kinds

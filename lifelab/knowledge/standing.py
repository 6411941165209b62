"""The answer to "is it known?", before it is put into words."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

LIBRARY = "library"
CATALOGUE = "catalogue"


class Status(Enum):
    """What the library and the packs make of something. The user's catalogue has no say in this."""

    KNOWN = auto()
    # It is a single periodic object, gun or component, and in none of the sources that were searched.
    NOT_FOUND = auto()
    # There is no collection for its rule, or for what needs the edges of its grid.
    NOTHING_TO_COMPARE = auto()
    SEVERAL_OBJECTS = auto()
    OTHER_STATOR = auto()
    # No cell of it takes the full period to repeat.
    PRODUCT_OF_PERIODS = auto()
    # It is a circuit with components of the library in it.
    HOLDS_COMPONENTS = auto()
    # It is nothing of which the question is asked, such as a soup.
    NO_OBJECT = auto()


class Sighting(NamedTuple):
    """What one source says of an object."""

    # The library, or a pack's name.
    source: str
    name: str | None = None
    credit: str = ""
    # Whether the name and credit are those of a component that has the object in it.
    is_a_part: bool = False
    # How often the soups of the census pack left it.
    occurrences: int | None = None
    # The area of its box, as a pack has filed it.
    box_area: int | None = None


class Record(NamedTuple):
    """The record for a period, beside the pattern's own figure: cells of an oscillator, or the area of a gun's box."""

    kind: str
    period: int
    smallest: int
    yours: int
    year: int


@dataclass(frozen=True)
class Standing:
    status: Status
    # Where it is known from, the library first.
    sightings: tuple[Sighting, ...] = ()
    # Its name in the user's catalogue.
    own_name: str | None = None
    is_catalogue_searched: bool = True
    # The packs that were searched in vain.
    searched_packs: tuple[str, ...] = ()
    # A pack that is not installed, and might know it.
    helpful_pack: str | None = None
    # What has the same rotor, or the components that it holds.
    relatives: tuple[Sighting, ...] = ()
    # Of several objects: how many, and how many of those are known. The second is None where that cannot be told.
    object_count: int = 0
    known_count: int | None = None
    # Of a product: the periods of its parts.
    periods: tuple[int, ...] = ()
    record: Record | None = None

    @property
    def known(self) -> str | None:
        """The first source that has it: the library, the catalogue, or a pack by its name."""
        first = self.sightings[0].source if self.sightings else None
        return CATALOGUE if self.own_name and first != LIBRARY else first

    @property
    def is_new(self) -> bool:
        return self.status is Status.NOT_FOUND and not self.own_name

    @property
    def name(self) -> str | None:
        """What the library or a pack calls it."""
        return next((each.name for each in self.sightings if each.name and not each.is_a_part), None)

    def as_dict(self) -> dict[str, object]:
        """The keys that a search's result gains."""
        return {"known": self.known, "is_new": self.is_new}

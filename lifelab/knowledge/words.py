"""A standing in words: a sentence for a verdict, and a label for a list."""

from collections.abc import Sequence

from lifelab.analysis.words.names import capitalised
from lifelab.core import Rule, counted
from lifelab.knowledge.standing import LIBRARY, Record, Sighting, Standing, Status

_LABELS = {
    Status.NOT_FOUND: "New",
    Status.OTHER_STATOR: "Known, with another stator",
    Status.PRODUCT_OF_PERIODS: "A product of periods",
    Status.SEVERAL_OBJECTS: "Several objects",
    Status.HOLDS_COMPONENTS: "Made with known components",
}
_OWN_CATALOGUE = "your catalogue"


def label_of(standing: Standing) -> str:
    """A few words for a row of a list. They are empty where there is nothing to say."""
    if standing.own_name:
        return f"In {_OWN_CATALOGUE}"
    if standing.sightings:
        return f"In {_source_in_words(standing.sightings[0].source)}"
    return _LABELS.get(standing.status, "")


def standing_in_words(standing: Standing, rule: Rule, name_shown: str | None = None) -> str:
    """One line, without a full stop. It does not repeat the name that is shown beside it."""
    public = _public_words(standing, rule, name_shown)
    if not standing.own_name:
        return capitalised(public)
    own = f"in {_OWN_CATALOGUE} as “{standing.own_name}”"
    if standing.status is Status.KNOWN:
        return capitalised(f"{public}, and {own}")
    if standing.status in (Status.NOT_FOUND, Status.OTHER_STATOR, Status.PRODUCT_OF_PERIODS):
        return capitalised(f"{own}; {public}")
    return capitalised(own)


def standing_with_record(standing: Standing, rule: Rule) -> str:
    """Whole sentences, for a result of a search."""
    lines = [standing_in_words(standing, rule)]
    if standing.record:
        lines.append(record_in_words(standing.record))
    return " ".join(f"{line}." for line in lines if line)


def _public_words(standing: Standing, rule: Rule, name_shown: str | None) -> str:
    match standing.status:
        case Status.KNOWN:
            return ", and ".join(_sighting_in_words(each, name_shown) for each in standing.sightings)
        case Status.NOT_FOUND:
            return _not_found_in_words(standing)
        case Status.NOTHING_TO_COMPARE if rule.is_life:
            return "nothing to compare with: the collections hold only what needs no edges"
        case Status.NOTHING_TO_COMPARE:
            return f"nothing to compare with: LifeLab has no collection for {rule.name or rule.notation}"
        case Status.SEVERAL_OBJECTS:
            return _several_in_words(standing.object_count, standing.known_count)
        case Status.OTHER_STATOR:
            return f"{_relative_in_words(standing.relatives[0])} with another stator"
        case Status.PRODUCT_OF_PERIODS:
            periods = _listed([f"{period:,}" for period in standing.periods], "and")
            return f"a mere product of periods {periods}: no cell takes the full period"
        case Status.HOLDS_COMPONENTS:
            return f"made with the library's {_listed([f'“{each.name}”' for each in standing.relatives], 'and')}"
        case Status.NO_OBJECT:
            return ""


def _source_in_words(source: str) -> str:
    return "the library" if source == LIBRARY else f"the {source} pack"


def _sighting_in_words(sighting: Sighting, name_shown: str | None) -> str:
    words = f"in {_source_in_words(sighting.source)}"
    if sighting.is_a_part:
        words += f" as a part of “{sighting.name}”"
    elif sighting.name and sighting.name != name_shown:
        words += f" as “{sighting.name}”"
    elif sighting.source == LIBRARY and not sighting.name:
        words += " among the commonest objects of Catagolue's census"
    if sighting.occurrences:
        return f"{words} (seen {counted(sighting.occurrences, 'time')})"
    return f"{words} ({sighting.credit})" if sighting.credit else words


def _not_found_in_words(standing: Standing) -> str:
    opening = "not in" if standing.own_name else "new: not in"
    sources = ["the library"]
    if standing.is_catalogue_searched and not standing.own_name:
        sources.append(_OWN_CATALOGUE)
    if not standing.searched_packs:
        return f"{opening} {_listed(sources, 'or')}"
    return f"{opening} {', '.join(sources)}, or the {_listed(standing.searched_packs, 'or')} pack"


def _several_in_words(count: int, known_count: int | None) -> str:
    if known_count == count:
        return f"{counted(count, 'known object')} side by side"
    words = f"{counted(count, 'object')} side by side"
    return words if known_count is None else f"{words}, {known_count:,} of them known"


def _relative_in_words(relative: Sighting) -> str:
    source = _source_in_words(relative.source)
    return f"“{relative.name}” of {source}" if relative.name else f"an oscillator of {source}"


def _listed(phrases: Sequence[str], conjunction: str) -> str:
    if len(phrases) == 1:
        return phrases[0]
    return f"{', '.join(phrases[:-1])} {conjunction} {phrases[-1]}"


def record_in_words(record: Record) -> str:
    """One line, without a full stop."""
    if record.kind == "gun":
        smallest = f"glider gun of period {record.period:,} has a box of {counted(record.smallest, 'cell')}"
    else:
        smallest = f"oscillator of period {record.period:,} has {counted(record.smallest, 'cell')}"
    yours = f"yours has {record.yours:,}"
    if record.yours == record.smallest:
        yours = "so has this one"
    elif record.yours < record.smallest and record.kind == "gun":
        yours += ", though the community may measure a row more"
    elif record.yours < record.smallest:
        yours = f"yours has only {record.yours:,}"
    return f"The smallest known {smallest} ({record.year}); {yours}"

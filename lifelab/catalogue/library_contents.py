"""The objects that each built-in pattern contains and makes. `scripts/list_contents.py` writes the table of them.

With it, the library is searched by `contains:` and `makes:` before any of its patterns has been classified.
"""

from functools import cache
from typing import NamedTuple

from lifelab.analysis.budget import Budget
from lifelab.analysis.classify.classification import PERIODIC
from lifelab.analysis.component_facts import component_facts
from lifelab.analysis.known_patterns import KnownPattern, known_patterns
from lifelab.catalogue.entry import Entry, Origin
from lifelab.catalogue.features import objects_in_oscillator
from lifelab.catalogue.folding import name_key
from lifelab.catalogue.library import pattern_of
from lifelab.storage.folders import PATTERNS

CONTENTS_PATH = PATTERNS / "contents.tsv"
_WORK_TO_CLASSIFY = 2_000_000


class Contents(NamedTuple):
    """Each object is given by the `name_key` of its apgcode or, if it has none, of its name."""

    contains: frozenset[str]
    makes: frozenset[str] = frozenset()


@cache
def stored_contents() -> dict[str, Contents]:
    """By the pattern's name."""
    contents = {known.name: _only_itself(known) for known in known_patterns() if _is_plain_object(known)}
    for line in CONTENTS_PATH.read_text("utf-8").splitlines()[1:]:
        name, contains, makes = line.split("\t")
        contents[name] = Contents(frozenset(contains.split()), frozenset(makes.split()))
    return contents


def _is_plain_object(known: KnownPattern) -> bool:
    """Whether it is stored as nothing but its apgcode. It then has a row only if it has more than itself."""
    return not (known.path or known.rle)


def _only_itself(known: KnownPattern) -> Contents:
    return Contents(frozenset([name_key(known.apgcode or "")]))


def contents_table() -> str:
    """The text of the table, worked out afresh."""
    lines = ["name\tcontains\tmakes\n"]
    for known in known_patterns():
        contents = contents_of(known)
        if not _is_plain_object(known) or contents != _only_itself(known):
            lines.append("\t".join([known.name, *(" ".join(sorted(keys)) for keys in contents)]) + "\n")
    return "".join(lines)


def contents_of(known: KnownPattern) -> Contents:
    """Worked out by running the pattern."""
    if known.is_only_a_record:
        # Their periods are long, so they are not classified for this.
        return Contents(frozenset(map(name_key, objects_in_oscillator(pattern_of(known), known.apgcode or ""))))
    if known.rle:
        return _contents_of_component(known)
    memberships = entry_of(known).memberships()
    contains = frozenset(value for key, value in memberships if key == "contains")
    if known.kind in PERIODIC:
        return Contents(contains)
    return Contents(contains, frozenset(value for key, value in memberships if key == "makes"))


def _contents_of_component(component: KnownPattern) -> Contents:
    """Its objects, its input, the components within it, and what it gives. None of these needs a verdict."""
    from lifelab.analysis.machines.finder import component_names_in

    facts = component_facts()[component.name]
    contained = {*facts.objects, facts.input, *component_names_in(pattern_of(component))}
    return Contents(frozenset(map(name_key, contained)), frozenset(map(name_key, {*facts.outputs, *facts.products})))


@cache
def entry_of(known: KnownPattern) -> Entry:
    """A built-in pattern as if it were in the catalogue."""
    from lifelab.analysis.classify.classifier import classify

    pattern = pattern_of(known)
    return Entry.of(
        pattern,
        classify(pattern, budget=Budget(_WORK_TO_CLASSIFY)),
        known.name,
        author=known.credit,
        notes=known.note,
        origin=Origin("library", known.name),
        created="",
    )

"""Adding a pattern to the catalogue: classifying it, naming it, and seeing whether it is known."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from lifelab.analysis.budget import DEFAULT_GENERATIONS, Budget
from lifelab.analysis.classify.classification import Classification
from lifelab.analysis.classify.classifier import classify
from lifelab.analysis.reactions.reaction import title_of
from lifelab.catalogue.entry import Entry, Origin, tidy_names
from lifelab.catalogue.recipes import TAG, recipes_in
from lifelab.catalogue.recognition import recognise
from lifelab.catalogue.store import Catalogue, regrouped
from lifelab.core import Pattern, PatternError, counted
from lifelab.core.progress import Progress
from lifelab.engines.protocol import EngineOptions
from lifelab.formats.registry import FORMATS

_EXTENSIONS = "|".join(re.escape(extension) for format in FORMATS for extension in format.extensions)
_EXTENSION = re.compile(rf"({_EXTENSIONS})(\.gz)?$", re.IGNORECASE)


@dataclass(frozen=True)
class Addition:
    """The outcome of adding a pattern: a new entry, or the one that it duplicates."""

    entry: Entry
    is_new: bool
    known_as: str | None
    # What has become of the marks and notes of a duplicate.
    remark: str = ""
    # The further entries that its recipes have become.
    parts: tuple["Addition", ...] = ()

    def __str__(self) -> str:
        if not self.is_new:
            return f"You have this already, as “{self.entry.name}”. {self.remark}".strip()
        if self.parts:
            return f"Added as “{self.entry.name}”, and its {len(self.parts):,} recipes each on its own."
        if self.known_as == self.entry.name:
            return f"Added as “{self.entry.name}”, the name by which it is known."
        return f"Added as “{self.entry.name}”." + (f" This is known as {self.known_as}." if self.known_as else "")


class Candidate(NamedTuple):
    """A pattern that has been classified and named, which needs no catalogue. With no `entry`, it is only recipes."""

    pattern: Pattern
    entry: Entry | None
    known_as: str | None
    recipes: tuple[Entry, ...]


def add_pattern(
    catalogue: Catalogue,
    pattern: Pattern,
    origin: Origin,
    budget: Budget,
    name: str = "",
    tags: Sequence[str] = (),
    generations: int = DEFAULT_GENERATIONS,
    options: EngineOptions | None = None,
    collections: Sequence[str] = (),
) -> Addition:
    candidate = candidate_of(pattern, origin, budget, name, tags, generations, options, collections)
    return add_candidate(catalogue, candidate, budget.progress, options)


def candidate_of(
    pattern: Pattern,
    origin: Origin,
    budget: Budget,
    name: str = "",
    tags: Sequence[str] = (),
    generations: int = DEFAULT_GENERATIONS,
    options: EngineOptions | None = None,
    collections: Sequence[str] = (),
    last_resort_name: str = "",
    keeps_whole: bool = True,
) -> Candidate:
    """The pattern's comments become the entry's notes. Several recipes side by side also become an entry each.

    If it holds nothing else, and unless it `keeps_whole`, only those do.
    """
    if pattern.photo:
        raise PatternError("the catalogue holds patterns, not pictures; save this as a file, or turn it into a pattern")
    if not pattern.population:
        raise PatternError("there are no live cells to add to the catalogue")
    result = classify(pattern, generations, budget, options)
    known = recognise(pattern, result, budget.progress, options)
    known_as = known.name if known else None
    name = name or without_extension(pattern.name) or known_as or last_resort_name or name_from(result, pattern)
    more: dict[str, Any] = {"author": pattern.author, "notes": "\n".join(pattern.comments), "origin": origin}
    more |= {"tags": tuple(tags), "collections": tuple(collections), "progress": budget.progress}
    recipes, are_all = recipes_in(pattern, result, budget.progress, options)
    of_recipe: dict[str, Any] = more | {"tags": (*tags, TAG)}
    parts = tuple(Entry.of(part, verdict, verdict.summary, **of_recipe) for part, verdict in recipes)
    entry = None if are_all and not keeps_whole else named_entry(Entry.of(pattern, result, name, **more), known_as)
    return Candidate(pattern, entry, known_as, parts)


def add_candidate(
    catalogue: Catalogue, candidate: Candidate, progress: Progress, options: EngineOptions | None = None
) -> Addition:
    """Of a candidate that is only recipes, the first stands for the whole."""
    pattern, entry, known_as, recipes = candidate
    parts = tuple(Addition(*catalogue.add(recipe), None) for recipe in recipes)
    if not entry:
        return replace(parts[0], parts=parts[1:])
    if duplicate := catalogue.duplicate_of(pattern, entry.keys, progress, options):
        if set(tidy_names(entry.collections)) - set(duplicate.collections):
            [duplicate] = catalogue.edit([duplicate.id], regrouped(entry.collections))
        duplicate, remark = _annotated(catalogue, duplicate, entry, pattern)
        return Addition(duplicate, False, known_as, remark)
    progress.check()
    return Addition(*catalogue.add(entry), known_as, parts=parts)


def _annotated(catalogue: Catalogue, stored: Entry, new: Entry, pattern: Pattern) -> tuple[Entry, str]:
    """The stored entry, which takes the marks and notes of its duplicate if that replaces nothing; and a remark."""
    if not (pattern.board.has_marks or pattern.board.notes):
        return stored, ""
    old = stored.pattern().board
    if old.moved_to(0, 0) == pattern.board.moved_to(0, 0):
        return stored, ""
    if old.has_marks or old.notes or stored.keys.form != new.keys.form:
        return stored, "It was left as it is, without these marks and notes; trash it first to store them."
    [stored] = catalogue.edit(
        [stored.id], lambda entry: replace(entry, text=new.text, classification=new.classification)
    )
    return stored, "It now has these marks and notes."


def named_entry(entry: Entry, known_as: str | None) -> Entry:
    """The entry, which `contains` also finds by the library's name for it."""
    if not (known_as and entry.features):
        return entry
    return replace(entry, features=entry.features._replace(objects=tuple(sorted({*entry.features.objects, known_as}))))


def without_extension(name: str) -> str:
    """Many files give their own file name as the pattern's name."""
    return _EXTENSION.sub("", name) or name


def name_from(result: Classification, pattern: Pattern) -> str:
    """The verdict, where that says what the pattern is and not merely how far it was followed."""
    if result.reaction and not result.reaction["cost"]:
        return title_of(result.reaction, result.name)
    is_known = result.kind not in ("undecided", "growing")
    return (
        result.summary
        if is_known
        else f"{'Growing pattern' if result.growth else 'Pattern'} of {counted(pattern.population, 'cell')}"
    )

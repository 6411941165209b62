"""Adding a pattern to the catalogue: classifying it, naming it, and seeing whether it is known."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from lifelab.analysis.budget import DEFAULT_GENERATIONS, Budget
from lifelab.analysis.classify.classification import Classification
from lifelab.analysis.classify.classifier import classify
from lifelab.analysis.words.reactions import recipe_title, title_of
from lifelab.catalogue.entry import Entry, Origin
from lifelab.catalogue.merging import UserDetails, merged
from lifelab.catalogue.recipes import TAG, recipes_in
from lifelab.catalogue.recognition import recognise
from lifelab.catalogue.store import CatalogueStore
from lifelab.core import Pattern, PatternError, counted
from lifelab.core.progress import Progress
from lifelab.engines.protocol import EngineOptions
from lifelab.formats.registry import FORMATS

_EXTENSIONS = "|".join(re.escape(extension) for format in FORMATS for extension in format.extensions)
_EXTENSION = re.compile(rf"({_EXTENSIONS})(\.gz)?$", re.IGNORECASE)
# The kinds of verdict that more work may improve, the less telling first.
UNFINISHED = ("undecided", "growing")


@dataclass(frozen=True)
class Addition:
    """The outcome of adding a pattern: a new entry, or the one that it duplicates."""

    entry: Entry
    is_new: bool
    known_as: str | None
    # What has become of the name, tags, notes and marks that came with a duplicate.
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


class EntryCandidate(NamedTuple):
    """A pattern that has been classified and named, which needs no catalogue. With no `entry`, it is only recipes."""

    pattern: Pattern
    entry: Entry | None
    known_as: str | None
    recipes: tuple[Entry, ...]
    # The name that LifeLab gives it when the user gives none.
    automatic_name: str


def add_pattern(
    catalogue: CatalogueStore,
    pattern: Pattern,
    origin: Origin,
    budget: Budget,
    name: str = "",
    tags: Sequence[str] = (),
    generations: int = DEFAULT_GENERATIONS,
    options: EngineOptions | None = None,
    collections: Sequence[str] = (),
    notes: str | None = None,
) -> Addition:
    """`notes` take the place of the pattern's comments. A duplicate gains the name, tags, collections and notes."""
    if notes is not None:
        pattern = replace(pattern, comments=tuple(notes.splitlines()))
    candidate = candidate_of(pattern, origin, budget, name, tags, generations, options, collections)
    details = UserDetails(name, "", "\n".join((notes or "").splitlines()), tuple(tags), tuple(collections))
    return add_candidate(catalogue, candidate, details, budget.progress, options)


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
) -> EntryCandidate:
    """The pattern's comments become the entry's notes. Several recipes side by side also become an entry each.

    If it holds nothing that those lack, and unless it `keeps_whole`, only those do.
    """
    if pattern.photo:
        raise PatternError("the catalogue holds patterns, not pictures; save this as a file, or turn it into a pattern")
    if not pattern.population:
        raise PatternError("there are no live cells to add to the catalogue")
    result = classify(pattern, generations, budget, options)
    known = recognise(pattern, result, budget.progress, options)
    known_as = known.name if known else None
    automatic_name = known_as or last_resort_name or name_from(result, pattern)
    name = name or without_extension(pattern.name) or automatic_name
    more: dict[str, Any] = {"author": pattern.author, "notes": "\n".join(pattern.comments), "origin": origin}
    more |= {"tags": tuple(tags), "collections": tuple(collections), "progress": budget.progress}
    recipes = recipes_in(pattern, result, budget.progress, options)
    of_recipe: dict[str, Any] = more | {"tags": (*tags, TAG)}
    parts = tuple(Entry.of(part, verdict, name_from(verdict, part), **of_recipe) for part, verdict in recipes)
    entry = None
    if keeps_whole or not _is_only(pattern, [part for part, _ in recipes]):
        entry = named_entry(Entry.of(pattern, result, name, **more), known_as)
    return EntryCandidate(pattern, entry, known_as, parts, automatic_name)


def _is_only(pattern: Pattern, parts: Sequence[Pattern]) -> bool:
    """Whether those parts of a pattern keep all of it: it has no other cell, and no name, mark or note."""
    has_more = pattern.name or pattern.board.has_marks or pattern.board.notes
    return not has_more and sum(part.population for part in parts) == pattern.population


def add_candidate(
    catalogue: CatalogueStore,
    candidate: EntryCandidate,
    details: UserDetails,
    progress: Progress,
    options: EngineOptions | None = None,
) -> Addition:
    """A duplicate gains the `details`. Of a candidate that is only recipes, the first stands for the whole."""
    pattern, entry, known_as, recipes, automatic_name = candidate
    parts = tuple(_add_recipe(catalogue, recipe) for recipe in recipes)
    if not entry:
        return replace(parts[0], parts=parts[1:])
    stored = catalogue.duplicate_of(pattern, entry.keys, progress, options)
    if not stored:
        progress.check()
        # Another process may have added it meanwhile.
        stored, is_new = catalogue.add(entry)
        if is_new:
            return Addition(stored, True, known_as, parts=parts)
    stored, gains = merged(catalogue, stored, details, may_rename=stored.name == automatic_name)
    stored, of_marks = _annotated(catalogue, stored, entry, pattern)
    return Addition(stored, False, known_as, f"{gains} {of_marks}".strip(), parts)


def _add_recipe(catalogue: CatalogueStore, recipe: Entry) -> Addition:
    stored, is_new = catalogue.add(recipe)
    if is_new:
        return Addition(stored, True, None)
    # The sheet may not be kept, so what it says must go with the recipe.
    stored, gains = merged(catalogue, stored, UserDetails.of(recipe)._replace(name=""))
    return Addition(stored, False, None, gains)


def _annotated(catalogue: CatalogueStore, stored: Entry, new: Entry, pattern: Pattern) -> tuple[Entry, str]:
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
    if result.reaction and result.reaction["cost"]:
        return recipe_title(result.reaction, pattern.rule)
    if result.reaction:
        return title_of(result.reaction, result.name)
    if result.kind not in UNFINISHED:
        return result.summary
    return f"{'Growing pattern' if result.growth else 'Pattern'} of {counted(pattern.population, 'cell')}"

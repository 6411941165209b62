"""Giving an entry what came with its duplicate, without overwriting anything that the user has written."""

from dataclasses import replace
from typing import NamedTuple

from lifelab.catalogue.entry import Entry, clean_text, tidy_names, tidy_tags
from lifelab.catalogue.store import CatalogueStore


class UserDetails(NamedTuple):
    """What a user says of a pattern."""

    name: str = ""
    author: str = ""
    notes: str = ""
    tags: tuple[str, ...] = ()
    collections: tuple[str, ...] = ()

    @classmethod
    def of(cls, entry: Entry) -> "UserDetails":
        return cls(entry.name, entry.author, entry.notes, entry.tags, entry.collections)


def merged(
    catalogue: CatalogueStore, stored: Entry, details: UserDetails, may_rename: bool = False
) -> tuple[Entry, str]:
    """The stored entry once it has those details too, and a sentence on what it has gained, if anything."""
    if _with_details(stored, details, may_rename) == stored:
        return stored, ""
    [changed] = catalogue.edit([stored.id], lambda entry: _with_details(entry, details, may_rename))
    gains = [field for field in UserDetails._fields if getattr(changed, field) != getattr(stored, field)]
    listed = " and ".join(filter(None, [", ".join(gains[:-1]), *gains[-1:]]))
    sentence = f"Its {listed} now {'has' if gains in (['name'], ['author']) else 'have'} what came with this one."
    if _one_line(details.name) not in ("", changed.name):
        sentence += " It keeps its name; the other is in its notes."
    return changed, sentence


def _one_line(text: str) -> str:
    return " ".join(clean_text(text).split())


def _with_details(entry: Entry, details: UserDetails, may_rename: bool) -> Entry:
    """A name or an author for which the entry has no room goes into its notes."""
    name, author = _one_line(details.name), _one_line(details.author)
    paragraphs = [clean_text(details.notes)]
    if name and may_rename:
        entry = replace(entry, name=name)
    elif name and name != entry.name:
        paragraphs.append(f"Also named: {name}")
    if author and not entry.author:
        entry = replace(entry, author=author)
    elif author and author != _one_line(entry.author):
        paragraphs.append(f"Also credited to: {author}")
    new_paragraphs = [each for each in paragraphs if each.strip() and f"\n{each}\n" not in f"\n{entry.notes}\n"]
    return replace(
        entry,
        notes="\n".join(filter(None, [entry.notes, *new_paragraphs])),
        tags=tidy_tags([*entry.tags, *details.tags]),
        # Of two spellings of a collection's name, the later one stays.
        collections=tidy_names([*details.collections, *entry.collections]),
    )

"""Finding the rule table of a name: in the text or zip that a pattern came in, beside it, or among those installed."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path, PurePosixPath

import platformdirs

from lifelab.core import PatternError, Rule, quoted
from lifelab.core.rules.families import NoSuchTable
from lifelab.core.rules.tables.rule_file import MAX_RULE_CHARACTERS, TABLE_NAME, TableRule, parse_rule_file
from lifelab.core.rules.tables.sections import sections_of
from lifelab.formats.decoding import decode
from lifelab.storage.folders import RESOURCES, user_folder

EXTENSION = ".rule"
BUILT_IN = RESOURCES / "rules"
_GOLLY_INSTALLS = ("/usr/share/golly", "/usr/local/share/golly", "/Applications/Golly", "C:/Program Files/Golly")
_TRANSITIONS = re.compile(r"^[ \t]*@(?:TABLE|TREE)\b", re.MULTILINE)
_LOOKS = re.compile(r"^[ \t]*@(?:COLORS|NAMES|ICONS)\b", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class RuleFile:
    """A `.rule` file, which is read when it is first wanted.

    `source` is its path on disk or in a zip. One that stands in a pattern's text has none, and begins at `first_line`.
    """

    name: str
    read: Callable[[], str]
    source: str | None = None
    first_line: int = 1

    @cached_property
    def text(self) -> str:
        try:
            return self.read().removeprefix("\ufeff")
        except PatternError as error:
            raise PatternError(error.cause, source=self.source) from None

    @property
    def place(self) -> str:
        return self.source or f"line {self.first_line}"

    @property
    def only_recolours(self) -> bool:
        """Whether it has colours or names but no transitions, which is Golly's way to recolour a rule."""
        return not _TRANSITIONS.search(self.text) and bool(_LOOKS.search(self.text))

    def slips(self) -> list[str]:
        """The mistakes in it that are passed over, as Golly does."""
        where = f"{self.source}: " if self.source else ""
        return [f"{where}line {self.first_line + slip.line - 1}: {slip.cause}" for slip in self.rule().slips]

    def rule(self) -> TableRule:
        try:
            return parse_rule_file(self.text)
        except PatternError as error:
            raise PatternError(error.cause, self.first_line + (error.line or 1) - 1, self.source) from None


def _on_disk(path: Path) -> RuleFile:
    return RuleFile(path.stem, partial(_read, path), str(path))


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return decode(file.read(MAX_RULE_CHARACTERS + 1))
    except OSError as error:
        raise PatternError(f"it cannot be read: {error.strerror}") from None


def _users_folders() -> list[Path]:
    """Where the user puts tables: LifeLab's folder, those of LIFELAB_RULES, and the user's folder of Golly's."""
    chosen = [Path(each).expanduser() for each in os.environ.get("LIFELAB_RULES", "").split(os.pathsep) if each]
    gollys = Path.home() / ".golly", platformdirs.user_data_path("Golly", appauthor=False, roaming=True)
    return [user_folder() / "rules", *chosen, *_rules_folders_in(gollys)]


def _rules_folders_in(parents: Iterable[str | Path]) -> list[Path]:
    return list(filter(os.path.isdir, (Path(parent, "Rules") for parent in parents)))


def rule_folders() -> list[Path]:
    """The user's folders, LifeLab's own, and those of a Golly that is installed."""
    return [*_users_folders(), BUILT_IN, *_rules_folders_in(_GOLLY_INSTALLS)]


def installed_names() -> list[str]:
    """The built-in tables first."""
    names = sorted({path.stem for folder in rule_folders() for path in _paths_in(folder)}, key=str.casefold)
    own = [path.stem for path in _paths_in(BUILT_IN)]
    return [*own, *(name for name in names if name not in own and TABLE_NAME.fullmatch(name))]


def _paths_in(folder: Path) -> Iterator[Path]:
    with suppress(OSError):
        yield from (path for path in sorted(folder.iterdir()) if path.suffix.lower() == EXTENSION)


def _named(name: str, folders: Iterable[Path]) -> Iterator[RuleFile]:
    """The files of exactly that name. No folder is listed, since one of patterns can be long."""
    for folder in folders if TABLE_NAME.fullmatch(name) else ():
        path = folder / f"{name}{EXTENSION}"
        if os.path.isfile(path):  # noqa: PTH113 - this never raises
            yield _on_disk(path)


def text_to_keep(rule: Rule) -> str:
    """The rule file that must go with a pattern for it to open anywhere; empty if none need."""
    if not isinstance(rule, TableRule):
        return ""
    is_built_in = any(file.rule().text == rule.text for file in _named(rule.notation, [BUILT_IN]))
    is_hidden = any(_named(rule.notation, _users_folders()))
    return "" if is_built_in and not is_hidden else rule.text


@dataclass(frozen=True)
class RuleFinder:
    """Finds tables for one pattern, the nearest first."""

    # Where the pattern's file lies.
    folder: Path | None = None
    # The tables of the zip that it came in, and its own path in there.
    in_zip: tuple[RuleFile, ...] = ()
    member: str = ""
    # The tables of its own text, the likeliest first.
    in_text: tuple[RuleFile, ...] = ()
    # LifeLab stores every table with its pattern but the built-in ones, so it looks in no folder of the user's.
    is_for_stored_text: bool = False
    # What the user should know of the tables that have been found.
    warnings: list[str] = field(default_factory=list)

    def for_member(self, member: str) -> RuleFinder:
        return replace(self, member=member)

    def find(self, name: str, only_users: bool = False) -> Rule:
        """The table of that name, in another letter case if need be; else `NoSuchTable`.

        With `only_users` it must have exactly that name, and be neither LifeLab's nor that of a Golly installation.
        """
        if not TABLE_NAME.fullmatch(name):
            raise NoSuchTable("it is not a known name")
        folders = self._folders(_users_folders() if only_users else rule_folders())
        colours = None
        for file in self._candidates(name, folders, in_any_case=not only_users):
            if not file.only_recolours:
                self.warnings.extend([*self._doubts(file), *file.slips()])
                return _recoloured(file.rule(), colours) if colours else file.rule()
            colours = colours or file
        places = ", ".join(str(folder) for folder in folders if folder != BUILT_IN)
        raise NoSuchTable(
            f"it is not a known name, and there is no {quoted(name + EXTENSION, 60)} in {places or 'its text'}"
        )

    def _doubts(self, chosen: RuleFile) -> Iterator[str]:
        """A warning, if the zip has a different table of that name that lies as near the pattern."""
        namesakes = (file for file in self.in_zip if file.name == chosen.name and not file.only_recolours)
        if chosen in self.in_zip and any(
            self._distance(file) == self._distance(chosen) and file.text != chosen.text for file in namesakes
        ):
            yield f"the zip has different tables named {quoted(chosen.name)}; the pattern is read with {chosen.place}"

    def _folders(self, folders: list[Path]) -> list[Path]:
        if self.is_for_stored_text:
            return [folder for folder in folders if folder == BUILT_IN]
        return [self.folder, *folders] if self.folder else folders

    def _brought(self) -> list[RuleFile]:
        return [*self.in_text, *sorted(self.in_zip, key=self._distance)]

    def _distance(self, file: RuleFile) -> tuple[int, int]:
        """How many folders of the zip lead up from the pattern, and then down to the table."""
        own, other = (set(PurePosixPath(path).parents) for path in (self.member, file.place))
        return len(own - other), len(other - own)

    def _candidates(self, name: str, folders: list[Path], in_any_case: bool) -> Iterator[RuleFile]:
        yield from (file for file in self._brought() if file.name == name)
        if in_any_case:
            yield from (file for file in self._brought() if file.name.lower() == name.lower())
        yield from _named(name, folders)
        for folder in folders if in_any_case else ():
            yield from (_on_disk(path) for path in _paths_in(folder) if path.stem.lower() == name.lower())


def _recoloured(rule: TableRule, colours: RuleFile) -> TableRule:
    sections = sections_of(colours.text)
    lines = [f"@RULE {rule.notation}", rule.about]
    for key in ("COLORS", "NAMES"):
        if key in sections:
            lines += [f"@{key}", *(line.text for line in sections[key].lines)]
    try:
        # Of two sections of one name, the first counts.
        return parse_rule_file("\n".join([*lines, rule.text]))
    except PatternError as error:
        raise PatternError(error.cause, source=colours.place) from None

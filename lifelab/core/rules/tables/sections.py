"""The numbered lines of a rule file's sections."""

import re
from typing import NamedTuple

from lifelab.core.errors import PatternError, quoted

_HEADING = re.compile(r"@([A-Z]+)\b")
_LEADING_NUMBER = re.compile(r"\+?([0-9]{1,9})(?![0-9])")
# The sections whose lines are data, so that it matters where they end.
_DATA_SECTIONS = ("TABLE", "TREE", "COLORS", "NAMES")


class Slip(NamedTuple):
    """A mistake in a rule file that Golly passes over. `cause` also says how the line was read."""

    line: int
    cause: str


class RuleLine(NamedTuple):
    """A line without its comment and the space round it."""

    number: int
    text: str

    def error(self, cause: str) -> PatternError:
        return PatternError(cause, self.number)

    def whole_number(self, word: str, what: str, least: int, most: int) -> int:
        if not re.fullmatch("[0-9]{1,9}", word) or not least <= int(word) <= most:
            raise self.error(f"{what} must be a number from {least} to {most:,}, not {quoted(word)}")
        return int(word)


class Section(NamedTuple):
    """`heading` is its line that starts with @, and `lines` leaves out the empty ones. Its reader adds to `slips`."""

    heading: RuleLine
    lines: list[RuleLine]
    slips: list[Slip]

    def warn(self, line: RuleLine, cause: str) -> None:
        self.slips.append(Slip(line.number, cause))

    def leading_number(self, line: RuleLine, word: str, what: str, least: int, most: int) -> int:
        """The number that a word starts with. Golly reads no further."""
        digits = _LEADING_NUMBER.match(word)
        number = line.whole_number(digits[1] if digits else word, what, least, most)
        if not word.isdigit():
            self.warn(line, f"{quoted(word)} is read as {number}")
        return number


def starts_with_number(word: str) -> bool:
    return bool(re.match(r"\+?[0-9]", word))


def sections_of(text: str) -> dict[str, Section]:
    """The first section of each name, in order.

    Any line that starts with @ ends a section. Golly takes a heading only if it has its line to itself, without
    indentation. So such a one is preferred, and one that is written more loosely serves only where there is none.
    """
    found: list[Section] = []
    exact_lines: set[int] = set()
    for number, whole in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = RuleLine(number, whole.partition("#")[0].strip())
        if line.text.startswith("@"):
            if found and _name_of(found[-1]) in _DATA_SECTIONS and not _HEADING.match(line.text):
                found[-1].warn(line, f"{quoted(line.text)} starts with @, so @{_name_of(found[-1])} ends here")
            found.append(Section(line, [], []))
            if whole.startswith("@") and (_HEADING.fullmatch(line.text) or _name_of(found[-1]) == "RULE"):
                exact_lines.add(number)
        elif line.text and found:
            found[-1].lines.append(line)
    return _chosen(found, exact_lines)


def _name_of(section: Section) -> str:
    heading = _HEADING.match(section.heading.text)
    return heading[1] if heading else ""


def _chosen(found: list[Section], exact_lines: set[int]) -> dict[str, Section]:
    def role_of(section: Section) -> str:
        return "TABLE" if _name_of(section) == "TREE" else _name_of(section)

    exact = {role_of(section): section for section in reversed(found) if section.heading.number in exact_lines}
    sections: dict[str, Section] = {}
    for section in filter(_name_of, found):
        if section.heading.number in exact_lines or role_of(section) not in exact:
            sections.setdefault(_name_of(section), section)
        elif _name_of(section) in _DATA_SECTIONS:
            real = exact[role_of(section)]
            real.warn(section.heading, f"{quoted(section.heading.text)} is read as prose, not as a heading")
    return sections

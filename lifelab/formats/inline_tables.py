"""Rule tables that stand in a pattern's own text, and which pattern each belongs to."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import pairwise

from lifelab.core import quoted
from lifelab.formats.rule_files import RuleFile

# A table can also be written as comments, each line after this mark, which other programs pass over.
COMMENT_MARK = "#T "
# A table starts on a line of its own, or straight after an RLE's "!" or a forum's "[code]".
_START = re.compile(
    rf"^(?:(?P<mark>{COMMENT_MARK})|[ \t]*|(?P<before>[^#\n]*?[\]!][ \t]?))(?P<rule>@RULE)[ \t]+(?P<name>\S+)",
    re.MULTILINE,
)
_SECTION = re.compile(r"^[ \t]*@(?:TABLE|TREE|COLORS|NAMES|ICONS)\b", re.MULTILINE)
_CLOSER = r"^[ \t]*(?:@RULE\s|```|~~~)|\[/code\]|</pre>|</code>"
_END = re.compile(_CLOSER, re.MULTILINE | re.IGNORECASE)
# A description may hold patterns as examples; after the first section, a pattern ends the table.
_END_OF_SECTIONS = re.compile(rf"{_CLOSER}|^(?:#(?:[NOC]|CXRLE)\s.*\n){{0,200}}[ \t]*x\s*=\s*[0-9]|^\[M2\]", _END.flags)
_END_OF_COMMENTS = re.compile(rf"^(?!{COMMENT_MARK.strip()}(?: |$))", re.MULTILINE)
_MARKS = re.compile(rf"^{COMMENT_MARK}?", re.MULTILINE)
# The line of an RLE or a macrocell that names its rule.
_USE = re.compile(r"^(?:#R[ \t]+|[^#\n]*?\brule[ \t]*=[ \t]*)(?P<name>[^\s:,;]+)", re.MULTILINE | re.IGNORECASE)


def as_comments(table: str) -> str:
    return "".join(f"{COMMENT_MARK}{line}\n" for line in table.removesuffix("\n").split("\n"))


@dataclass(frozen=True)
class InlineTables:
    """A text's tables by name, and the lines that ask for each name. Names are in lower case."""

    tables: dict[str, list[RuleFile]] = field(default_factory=dict)
    recolourings: dict[str, list[RuleFile]] = field(default_factory=dict)
    uses: dict[str, list[int]] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return [files[0].name for files in (self.recolourings | self.tables).values()]

    def for_pattern(self, name: str, line: int) -> tuple[RuleFile, ...]:
        """The colours and the table for the pattern that asks for that name on that line."""
        colours = self.recolourings.get(name.lower(), [])[:1]
        tables, uses = self.tables.get(name.lower(), []), self.uses.get(name.lower(), [])
        if len(tables) < 2:
            return *colours, *tables
        if len(uses) == len(tables):
            return *colours, tables[min(bisect_left(uses, line), len(tables) - 1)]
        after = bisect_left(tables, line, key=lambda table: table.first_line)
        # A text keeps to one order: each table after its patterns, or each before them.
        if uses and uses[0] < tables[0].first_line:
            return *colours, tables[min(after, len(tables) - 1)]
        return *colours, tables[max(after - 1, 0)]

    def doubt(self, name: str, line: int) -> str | None:
        """A warning, if it is not clear which table of that name the pattern on that line has."""
        if name.lower() not in self._unclear_names:
            return None
        chosen = self.for_pattern(name, line)[-1]
        return f"the text has different tables named {quoted(name)}; the pattern is read with that of {chosen.place}"

    @cached_property
    def _unclear_names(self) -> set[str]:
        return {
            name
            for name, tables in self.tables.items()
            if len({table.text.strip() for table in tables}) > 1
            and not _take_turns(self.uses.get(name, []), [table.first_line for table in tables])
        }


def _take_turns(uses: list[int], tables: list[int]) -> bool:
    """Whether each pattern and its table come before the next pattern and its table."""
    if len(uses) != len(tables):
        return False
    pairs = zip(uses, tables, strict=True)
    return all(max(pair) <= min(following) for pair, following in pairwise(pairs))


def take_tables(text: str) -> tuple[str, InlineTables]:
    """The text with blank lines where it had rule tables, and those tables."""
    if "@RULE" not in text:
        return text, InlineTables()
    tables: dict[str, list[RuleFile]] = {}
    recolourings: dict[str, list[RuleFile]] = {}
    kept = []
    position = 0
    line = 1
    for heading, start, end in _tables_in(text):
        line += text.count("\n", position, start)
        own = text[start:end]
        read = partial(_MARKS.sub, "", own) if heading["mark"] else partial(str, own)
        file = RuleFile(heading["name"], read, first_line=line)
        (recolourings if file.only_recolours else tables).setdefault(file.name.lower(), []).append(file)
        kept += [text[position:start], "\n" * own.count("\n")]
        position, line = end, line + own.count("\n")
    rest = "".join(kept) + text[position:]
    has_namesakes = any(len(namesakes) > 1 for namesakes in tables.values())
    return rest, InlineTables(tables, recolourings, _uses_in(rest) if has_namesakes else {})


def _tables_in(text: str) -> Iterator[tuple[re.Match[str], int, int]]:
    """The heading, start and end of each table."""
    sections = [section.start() for section in _SECTION.finditer(text)]
    position = 0
    while heading := _START.search(text, position):
        position = heading.end()
        if heading["mark"]:
            position = _place_of(_END_OF_COMMENTS, text, position)
            yield heading, heading.start(), position
            continue
        following = bisect_left(sections, position)
        section = sections[following] if following < len(sections) else len(text)
        if heading["before"]:
            # Within a line, "@RULE" may well be somebody's words; only a section before the next one tells.
            rival = _START.search(text, position, section)
            if section == len(text) or rival or _END.search(text, position, section):
                continue
        position = _place_of(_END, text, position, section)
        if position == section:
            position = _place_of(_END_OF_SECTIONS, text, section)
        yield heading, heading.start("rule"), position


def _place_of(expression: re.Pattern[str], text: str, start: int, stop: int | None = None) -> int:
    """Where the expression next matches, else `stop` or the end of the text."""
    stop = len(text) if stop is None else stop
    match = expression.search(text, start, stop)
    return match.start() if match else stop


def _uses_in(text: str) -> dict[str, list[int]]:
    uses = defaultdict(list)
    position, line = 0, 1
    for use in _USE.finditer(text):
        line += text.count("\n", position, use.start())
        position = use.start()
        uses[use["name"].lower()].append(line)
    return dict(uses)

"""A whole `.rule` file as a rule: its table or tree, and the names and colours of its states."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile

import numpy as np

from lifelab.core.cells.board import StateSet
from lifelab.core.cells.orientation import IDENTITY, Orientation
from lifelab.core.errors import PatternError, quoted
from lifelab.core.rules.grid import Grid
from lifelab.core.rules.rule import Lookup, Rule
from lifelab.core.rules.tables.sections import Section, Slip, sections_of
from lifelab.core.rules.tables.table_section import read_table
from lifelab.core.rules.tables.tree_section import read_tree

MAX_RULE_CHARACTERS = 16 << 20
# More than the largest decision tree that fits into that size has, and few enough to be split in a second or two.
MAX_RULE_LINES = 1_500_000
# A name is also that of a file, and is followed by a grid.
TABLE_NAME = re.compile(r"\w[^\s/\\:]{0,199}")
# What Golly shows for states that @COLORS leaves out: dark grey, and then red to yellow.
_BACKGROUND = (48, 48, 48)
_FIRST_COLOUR = (255, 0, 0)
_LAST_COLOUR = (255, 255, 0)
# A state's name, and the rule's description, are cut to these lengths.
_MAX_NAME_CHARACTERS = 40
_MAX_ABOUT_CHARACTERS = 300
_MOST_SLIPS = 6
_NUMBER = re.compile("-?[0-9]{1,18}")


@dataclass(frozen=True, repr=False)
class TableRule(Rule):
    """`text` is the file without comments and icons. `about` is how it begins to describe itself."""

    text: str = field(compare=False)
    # Tables are equal if their name and transitions are, whatever their colours.
    digest: str
    transitions: Lookup = field(compare=False)
    own_states: StateSet = field(compare=False)
    own_orientations: tuple[Orientation, ...] = field(compare=False)
    about: str = field(compare=False)
    # The mistakes that were passed over, by their lines in the text that was read.
    slips: tuple[Slip, ...] = field(default=(), compare=False)
    family = "Rule tables"

    @property
    def states(self) -> StateSet:
        return self.own_states

    @property
    def name(self) -> str:
        return self.notation

    @property
    def unlikeness(self) -> str:
        return f"{self.notation} is a rule table"

    @property
    def orientations(self) -> tuple[Orientation, ...]:
        return self.own_orientations

    @property
    def lookup(self) -> Lookup:
        return self.transitions

    def _meaning(self) -> list[str]:
        return [f"a rule table of {len(self.states.names) + 1} states.", *filter(None, [self.about])]


@lru_cache(maxsize=32)
def parse_rule_file(text: str) -> TableRule:
    """Raises PatternError, with the line of the mistake."""
    if len(text) > MAX_RULE_CHARACTERS:
        raise PatternError(f"a rule file is at most {MAX_RULE_CHARACTERS >> 20} MB")
    if max(text.count("\n"), text.count("\r")) > MAX_RULE_LINES:
        raise PatternError(f"a rule file has at most {MAX_RULE_LINES:,} lines")
    sections = sections_of(text)
    if "RULE" not in sections:
        raise PatternError("a rule file starts with @RULE and the rule's name", 1)
    heading = sections["RULE"].heading
    words = heading.text.split()
    name = words[1] if len(words) > 1 else ""
    if not TABLE_NAME.fullmatch(name):
        raise heading.error(
            f"@RULE needs a name that starts with a letter or digit and has no / \\ or :, not {quoted(name)}"
        )
    if not (kind := next((key for key in sections if key in ("TABLE", "TREE")), None)):
        raise heading.error(f"the rule {quoted(name)} has neither a @TABLE nor a @TREE")
    if kind == "TABLE":
        lookup, orientations = read_table(sections[kind])
    else:
        lookup = read_tree(sections[kind])
        orientations = (IDENTITY,)
    if lookup.next_states(np.zeros((1, 1), np.uint8)).any():
        raise sections[kind].heading.error("empty space comes alive in this rule, which a rule table may not do")
    count = lookup.state_count
    about = _about(sections["RULE"])
    states = StateSet(_names(sections.get("NAMES"), count), are_numbered=True)
    if "COLORS" in sections:
        background, *colours = _colours(sections["COLORS"], count)
        states = states._replace(colours=(tuple(colours),) * 2, background=background)
    parts = [f"@RULE {name}\n{about}\n" if about else f"@RULE {name}\n"]
    parts += [_text_of(key, sections[key]) for key in (kind, "NAMES", "COLORS") if key in sections]
    digest = hashlib.sha256(f"{name} {lookup.cells}".encode(errors="replace") + lookup.tobytes()).hexdigest()[:16]
    slips = _slips_in(sections.values())
    return TableRule(name, Grid(), "\n".join(parts), digest, lookup, states, orientations, about, slips)


def _slips_in(sections: Iterable[Section]) -> tuple[Slip, ...]:
    """The first few in order, and then one that counts the rest."""
    slips = sorted(slip for section in sections for slip in section.slips)
    if len(slips) > _MOST_SLIPS:
        rest = slips[_MOST_SLIPS - 1 :]
        slips[_MOST_SLIPS - 1 :] = [Slip(rest[0].line, f"{len(rest):,} more mistakes are passed over, from here on")]
    return tuple(slips)


def _text_of(key: str, section: Section) -> str:
    return "".join(f"{line}\n" for line in (f"@{key}", *(line.text for line in section.lines)))


def _about(section: Section) -> str:
    """The first sentences of its first paragraph, without anything that could be taken for markup or a pattern."""
    lines = [line.text for place, line in enumerate(section.lines) if line.number == section.lines[0].number + place]
    whole = " ".join(" ".join(lines).split())[:_MAX_ABOUT_CHARACTERS]
    sentences = re.match(r"[^\W\d][^@<>\[\]`~$=]*\.(?= |$)", whole)
    return sentences[0] if sentences and sentences[0].isprintable() else ""


def _names(section: Section | None, count: int) -> tuple[str, ...]:
    names = {str(state): f"state {state}" for state in range(1, count)}
    for line in section.lines if section else ():
        state, *words = line.text.split()
        if state in names and words:
            names[state] = "".join(filter(str.isprintable, " ".join(words)))[:_MAX_NAME_CHARACTERS]
    return tuple(names.values())


def _colours(section: Section, count: int) -> list[str]:
    """A line has a state and its red, green and blue; or two colours, for a gradient over the live states."""
    colours = np.zeros((count, 3))
    colours[0] = _BACKGROUND
    colours[1:] = np.linspace(_FIRST_COLOUR, _LAST_COLOUR, count - 1)
    for line in section.lines:
        # Any words after the numbers are a comment, and so is a line of nothing else.
        words = takewhile(_NUMBER.fullmatch, line.text.replace(",", " ").split())
        numbers = [int(word) for word in words][:6]
        if len(numbers) < 4:
            if numbers:
                section.warn(line, "a colour is a state and then its red, green and blue, so this line is passed over")
            continue
        is_gradient = len(numbers) == 6
        levels = numbers if is_gradient else numbers[1:4]
        if not all(0 <= level <= 255 for level in levels):
            section.warn(line, "red, green and blue go from 0 to 255, so the nearest value is taken")
            levels = np.clip(levels, 0, 255).tolist()
        if is_gradient:
            colours[1:] = np.linspace(levels[:3], levels[3:], count - 1)
        elif 0 <= numbers[0] < count:
            colours[numbers[0]] = levels
    return ["#" + bytes(colour).hex() for colour in colours.round().astype(np.uint8)]

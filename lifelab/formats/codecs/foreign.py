"""Files of search programs, whose rows or codes only look like a pattern. They are refused by name."""

import re
from typing import NoReturn

from lifelab.formats.segments import SEARCH_RANGE, TextSegment

_CODE = r"(?:x[spq][0-9]+_[0-9a-z]+)"
# What each file is, and the start of a line that only it has.
_SIGNATURES = {
    "a list of Shinjuku's synthesis steps": rf"{_CODE}?>[-+0-9 /]*/[^>\n]*>{_CODE}?",
    "a table of synthesis steps from glider_synth": rf"(?:0|{_CODE});(?:0|{_CODE});[0-9]+;[-0-9,]*;",
    "a file of the search program Bellman": r"#S [a-z]+(?:-[a-z]+)+ [0-9]|#F [0-9]+ -?[0-9]+ -?[0-9]+\n[.*?@ ]+$",
    "an input file of the search program CatForce": r"(?:max-gen|num-catalyst|search-area) -?[0-9]",
    "an input file of the search program Barrister": r"(?:first-active-range|active-window-range) *= *\[",
    "a file of the search program JavaLifeSearch": r"# JavaLifeSearch status file|\[CellArray\]",
}
_ANY = re.compile("|".join(f"^({signature})" for signature in _SIGNATURES.values()), re.MULTILINE)


def find(segment: TextSegment, position: int) -> int | None:
    match = _ANY.search(segment.text, 0, SEARCH_RANGE) if position == 0 and not segment.is_stored else None
    return match.start() if match else None


def read(segment: TextSegment, start: int) -> NoReturn:
    match = _ANY.match(segment.text, start)
    assert match
    assert match.lastindex
    what = list(_SIGNATURES)[match.lastindex - 1]
    raise segment.error(f"this is {what}, which LifeLab does not read", start)

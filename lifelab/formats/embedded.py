"""The pattern that an exported PNG or SVG holds: a line with the version, and then RLE or macrocell."""

import base64
import gzip
import re
from xml.etree import ElementTree

from lifelab.core import Pattern, PatternError, Progress
from lifelab.formats.decoding import without_gzip
from lifelab.formats.writer import pattern_text

# In version 1, the notes of an RLE count from its first cell; see `note_origin`.
VERSION = 2
PNG_KEY = "LifeLab pattern"
SVG_START = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!(?:--.*?--|DOCTYPE[^>]*)>\s*)*<(?:svg:)?svg\b", re.DOTALL)
_NAMESPACE = "urn:lifelab:figure"
# Pillow reads up to 64 MB of text in a PNG.
_MAX_CHARACTERS = 48 * 2**20


def held_text(pattern: Pattern) -> str:
    """The text for a picture to hold; PatternError if it would be too long."""
    text = pattern_text(pattern)
    if len(text) > _MAX_CHARACTERS:
        raise PatternError(f"its text is past the limit of {_MAX_CHARACTERS >> 20} MB")
    return f"LifeLab figure {VERSION}\n{text}"


def pattern_part(held: str) -> str:
    """The pattern's own text within what a picture holds."""
    if not (head := re.match(r"LifeLab figure ([0-9]{1,9})\n", held)):
        raise PatternError("the pattern in this picture is damaged")
    if int(head[1]) > VERSION:
        raise PatternError("this picture was saved by a newer LifeLab")
    return held[head.end() :]


def svg_element(held: str) -> str:
    packed = base64.b64encode(gzip.compress(held.encode(), 6, mtime=0)).decode()
    return f'<pattern xmlns="{_NAMESPACE}">{packed}</pattern>'


def text_in_svg(svg: str, progress: Progress) -> str:
    try:
        packed = ElementTree.fromstring(svg.lstrip()).findtext(f".//{{{_NAMESPACE}}}pattern")
        data = without_gzip(base64.b64decode(packed or ""), progress)
    except (ElementTree.ParseError, ValueError) as error:
        raise PatternError(f"this SVG is damaged: {error}") from None
    if not packed:
        raise PatternError("this SVG holds no pattern: only those that LifeLab has exported do")
    return pattern_part(data.decode(errors="replace"))

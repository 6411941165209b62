"""LifeLab's own format for Life on a picture: the pixels, the cells of each channel and the settings."""

import base64
import json
import math
import re
import zlib
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np

from lifelab.core import CHANNELS, AnyArray, Pattern, PatternError, Photo, PhotoSettings, Progress
from lifelab.core.limits import MAX_PIXELS
from lifelab.formats.builder import PatternBuilder, tag_lines
from lifelab.formats.segments import TextSegment

VERSION = 1
EXTENSION = ".lifepic"
_SIGNATURE = re.compile(r"\s*#LifeLab picture ([0-9]{1,9})[ \t]*\n")
_TYPES = {"bytes": "u1", "floats": "<f8"}


def find(segment: TextSegment, position: int) -> int | None:
    return 0 if position == 0 and _SIGNATURE.match(segment.text) else None


def read(segment: TextSegment, start: int) -> PatternBuilder:
    builder, signature = PatternBuilder(segment, start, end=len(segment.text)), _SIGNATURE.match(segment.text)
    assert signature
    if int(signature[1]) > VERSION:
        raise segment.error("this picture was saved by a newer LifeLab", start)
    lines = []
    for _, line in segment.lines(signature.end()):
        if line.startswith("#"):
            builder.take_tag(line)
        elif line.strip():
            lines.append(line)
    try:
        head, pixels, cells = lines
        facts = json.loads(head)
        pattern = _pattern(facts, pixels, cells)
        generation = str(facts["generation"])
    except (ValueError, TypeError, KeyError, RecursionError, zlib.error) as error:
        cause = error.cause if isinstance(error, PatternError) else "the picture's data is damaged or truncated"
        raise segment.error(cause, start) from None
    builder.set_generation(generation, start)
    builder.cells = pattern.board
    builder.rule = pattern.rule
    builder.rule_at = start
    return builder


def _pattern(facts: dict[str, Any], pixels: str, cells: str) -> Pattern:
    settings, (depth, height, width) = PhotoSettings(**facts["treatment"]), facts["shape"]
    layers = len(CHANNELS[settings.channels])
    if not (max(layers, 3) <= depth <= 4 and height > 0 and 0 < width * height <= MAX_PIXELS):
        raise ValueError
    values = _unpacked(pixels, _TYPES[facts["values"]], (depth, height, width))
    if type(settings.effect) is not str or not 0 <= values.min() <= values.max() <= (1 if values.itemsize > 1 else 255):
        raise ValueError
    return Pattern.on_photo(Photo(values, settings), _unpacked(cells, "u1", (layers, height, width)))


def _unpacked(text: str, kind: str, shape: tuple[int, int, int]) -> AnyArray:
    unpacker = zlib.decompressobj()
    data = unpacker.decompress(base64.b64decode(text), math.prod(shape) * np.dtype(kind).itemsize + 1)
    if not unpacker.eof:
        raise ValueError
    return np.frombuffer(data, kind).reshape(shape)


def write(pattern: Pattern, progress: Progress) -> Iterator[bytes]:
    if not (photo := pattern.photo):
        raise PatternError(f"{EXTENSION} is for Life on a picture, and this board has none")
    values = "bytes" if photo.pixels.dtype == np.uint8 else "floats"
    facts = {"shape": photo.pixels.shape, "values": values, "generation": pattern.generation}
    head = json.dumps(facts | {"treatment": asdict(photo.settings)})
    yield f"#LifeLab picture {VERSION}\n{tag_lines(pattern)}{head}\n".encode()
    for array in (photo.pixels.astype(_TYPES[values], copy=False), pattern.board.window(photo.area)):
        progress.check()
        yield base64.b64encode(zlib.compress(array.tobytes(), 1)) + b"\n"

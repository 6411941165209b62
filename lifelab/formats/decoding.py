"""From bytes, packed or not and in whatever encoding, to text with plain line ends."""

from __future__ import annotations

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from typing import BinaryIO

from lifelab.core import PatternError, Progress
from lifelab.core.limits import MAX_TEXT_BYTES

_GZIP = b"\x1f\x8b"
_MAX_PACKINGS = 3
_PIECE = 1 << 22
_SNIFFED = 8192
_SIGNATURES = {
    b"\x89PNG": "a PNG picture",
    b"\xff\xd8\xff": "a JPEG picture",
    b"GIF8": "a GIF picture",
    b"PK\x03\x04": "a zip archive or an office document",
    b"%PDF": "a PDF document",
    b"\x93NUMPY": "a NumPy file",
}
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f]")


def too_much_text() -> PatternError:
    return PatternError(f"too much text: the limit is {MAX_TEXT_BYTES >> 20} MB after unpacking")


def read_bytes(stream: BinaryIO, progress: Progress) -> bytes:
    return b"".join(_pieces(stream, progress))


def _pieces(stream: BinaryIO | gzip.GzipFile, progress: Progress) -> Iterator[bytes]:
    total = 0
    while piece := stream.read(_PIECE):
        total += len(piece)
        if total > MAX_TEXT_BYTES:
            raise too_much_text()
        progress.check()
        yield piece


def decode(data: bytes, progress: Progress) -> str:
    for _ in range(_MAX_PACKINGS):
        if data.startswith(_GZIP):
            data = _unpacked(data, progress)
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise PatternError(f"this is {kind}: binary data, not a pattern")
    text = _text_of(data).rstrip("\x00\x1a")
    start = text[:_SNIFFED]
    if "\x00" in text or len(_CONTROL.findall(start)) * 50 > len(start):
        raise PatternError("this is binary data, not a pattern")
    return text


def _unpacked(data: bytes, progress: Progress) -> bytes:
    try:
        # A first pass that keeps nothing finds a stream past the limit without taking the memory.
        for _ in _pieces(gzip.GzipFile(fileobj=io.BytesIO(data)), progress):
            pass
        return b"".join(_pieces(gzip.GzipFile(fileobj=io.BytesIO(data)), progress))
    except EOFError:
        raise PatternError("the gzip data is truncated: the file ends early") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise PatternError(f"the gzip data is damaged ({error})") from None


def _text_of(data: bytes) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None) or _unmarked_utf16(data)
    if encoding:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            raise PatternError(f"the {encoding.upper()} text is damaged or truncated") from None
    data = data.removeprefix(codecs.BOM_UTF8)
    # Windows-1252 is Latin-1 with printable characters in place of most control codes.
    for encoding in ("utf-8", "cp1252"):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    return data.decode("latin-1")


def _unmarked_utf16(data: bytes) -> str | None:
    even, odd = data[0:_SNIFFED:2], data[1:_SNIFFED:2]
    for zeros, others, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if zeros.count(0) * 10 > len(zeros) * 7 and others.count(0) * 10 < len(others):
            return encoding
    return None

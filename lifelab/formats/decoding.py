"""From bytes, packed or not, to text."""

import gzip
import io
import os
import zlib
from collections.abc import Iterator
from typing import IO, BinaryIO, cast

from lifelab.core import PatternError, Progress
from lifelab.core.limits import MAX_TEXT_BYTES

_GZIP = b"\x1f\x8b"
_MAX_PACKINGS = 3
_PIECE = 1 << 22
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_BINARY_KINDS = {
    "image/jpeg": "a JPEG picture",
    "application/zip": "a zip archive",
    "application/pdf": "a PDF document",
}
# DOS ended its text files with this byte.
_END_OF_FILE = b"\x1a"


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


def unpacked_size(stream: IO[bytes], limit: int, progress: Progress) -> int:
    """The length of a stream once any gzip is undone; or, as soon as that is known, some number above the limit."""
    for _ in range(_MAX_PACKINGS):
        is_packed = stream.read(len(_GZIP)) == _GZIP
        stream.seek(0)
        if is_packed:
            stream = cast(IO[bytes], gzip.GzipFile(fileobj=stream, mode="rb"))
    size = 0
    while size <= limit and (piece := stream.read(_PIECE)):
        progress.check()
        size += len(piece)
    return size


def without_gzip(data: bytes, progress: Progress) -> bytes:
    for _ in range(_MAX_PACKINGS):
        if data.startswith(_GZIP):
            data = _unpacked(data, progress)
    return data


def decode(data: bytes) -> str:
    """The text of a file's bytes; PatternError if they hold none."""
    # Imported here, since it takes a tenth of a second that library names and apgcodes need not wait.
    import chardet

    data = data.removesuffix(_END_OF_FILE)
    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    if not found["encoding"]:
        kind = _BINARY_KINDS.get(found["mime_type"] or "")
        raise PatternError(f"this is {f'{kind}: ' if kind else ''}binary data, not a pattern")
    try:
        return data.decode(found["encoding"])
    except UnicodeDecodeError:
        raise PatternError(
            "the text is damaged, or in an encoding other than UTF-8, UTF-16, UTF-32 and Windows-1252"
        ) from None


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


def read_failure(error: OSError) -> str:
    """Why a file could not be read, for the user."""
    if isinstance(error, FileNotFoundError):
        return "no such file"
    # Windows reports a folder as a lack of permission.
    if error.filename and os.path.isdir(error.filename):  # noqa: PTH112 (pathlib's raises on a name that is too long)
        return "this is a folder, not a file"
    return f"cannot be read: {(error.strerror or str(error)).lower()}"

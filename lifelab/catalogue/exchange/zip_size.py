"""Holding a zip that is imported to the limit for text, before anything in it is classified."""

import io
import zipfile
import zlib
from contextlib import suppress

from lifelab.core import PatternError, Progress
from lifelab.core.limits import MAX_TEXT_BYTES
from lifelab.formats import archives
from lifelab.formats.decoding import too_much_text, unpacked_size


def check_zip_size(archive: zipfile.ZipFile, progress: Progress) -> None:
    """Unlike the reader of one file, an import also opens the zips within a zip, so their contents count too."""
    members = archives.members_of(archive)
    if sum(member.file_size for member in members) > MAX_TEXT_BYTES:
        raise too_much_text()
    room = MAX_TEXT_BYTES
    for member in members:
        room -= _size_of(archive, member, room, progress, opens_zips=True)
        if room < 0:
            raise too_much_text()


def _size_of(archive: zipfile.ZipFile, member: zipfile.ZipInfo, room: int, progress: Progress, opens_zips: bool) -> int:
    """A member's bytes once it is unpacked; or, as soon as that is known, some number above `room`."""
    size = member.file_size
    # A damaged member is reported when it is read.
    with suppress(PatternError, OSError, EOFError, zlib.error):
        if size > room:
            return size
        data = archives.unpacked(archive, member, progress)
        if not (opens_zips and data.startswith(archives.SIGNATURES)):
            return unpacked_size(io.BytesIO(data), room, progress)
        with archives.open_zip(io.BytesIO(data)) as inner:
            for each in archives.members_of(inner):
                size += _size_of(inner, each, room - size, progress, opens_zips=False)
    return size

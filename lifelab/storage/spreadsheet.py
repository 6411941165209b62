"""CSV that a spreadsheet opens as it was meant."""

import csv
import io
from collections.abc import Iterable
from typing import BinaryIO


def _as_text(value: object) -> object:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ")[:1] in tuple("=+-@\t\r\n") else value


def write_csv(file: BinaryIO, rows: Iterable[Iterable[object]]) -> None:
    """Write CSV that a spreadsheet opens as UTF-8, and in which no text is taken for a formula."""
    # The byte order mark tells Excel that this is UTF-8.
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    try:
        csv.writer(text).writerows(map(_as_text, row) for row in rows)
    finally:
        text.detach()

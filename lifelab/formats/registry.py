"""The table of formats. A new one is a module and a row here. Of two that start at one place, the earlier wins."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from lifelab.core import Pattern, Progress
from lifelab.formats.builder import PatternBuilder
from lifelab.formats.codecs import (
    apgcode,
    coordinates,
    dblife,
    foreign,
    life10x,
    lifepic,
    macrocell,
    mcell,
    nested_list,
    plaintext,
    rle,
    table,
)
from lifelab.formats.segments import TextSegment

# Gives the position of the format's next pattern at or after a position, if there is one.
Finder = Callable[[TextSegment, int], int | None]


@dataclass(frozen=True)
class Format:
    """A file format. `find` looks for its signature; `find_bare` goes by looks, and is asked only after that fails."""

    name: str
    extensions: tuple[str, ...]
    read: Callable[[TextSegment, int], PatternBuilder]
    find: Finder | None = None
    find_bare: Finder | None = None
    write: Callable[[Pattern, Progress], Iterator[bytes]] | None = None
    keeps_rule: bool = False
    keeps_text: bool = False
    lists_cells: bool = True
    is_multiline: bool = True


FORMATS = (
    Format("Another program's file", (), foreign.read, foreign.find),
    Format("RLE", (".rle",), rle.read, rle.find, rle.find_bare, rle.write, keeps_rule=True, keeps_text=True),
    Format(
        "Macrocell",
        (".mc",),
        macrocell.read,
        macrocell.find,
        write=macrocell.write,
        keeps_rule=True,
        keeps_text=True,
        lists_cells=False,
    ),
    Format("dbLife", (".l",), dblife.read, dblife.find),
    Format("Life 1.06", (".lif", ".life"), life10x.read, life10x.find, life10x.find_bare, life10x.write),
    Format(
        "Plaintext", (".cells",), plaintext.read, plaintext.find, plaintext.find_bare, plaintext.write, keeps_text=True
    ),
    Format("Coordinates", (".json",), coordinates.read, find_bare=coordinates.find_bare),
    Format("Python list", (".py",), nested_list.read, None, nested_list.find_bare, nested_list.write, keeps_text=True),
    Format(
        "Life on a picture",
        (lifepic.EXTENSION,),
        lifepic.read,
        lifepic.find,
        write=lifepic.write,
        keeps_rule=True,
        keeps_text=True,
        lists_cells=False,
    ),
    Format("MCell", (".mcl",), mcell.read, mcell.find),
    Format("Table", (".csv", ".tsv"), table.read, find_bare=table.find_bare),
    Format("Apgcode", (), apgcode.read, find_bare=apgcode.find_bare, is_multiline=False),
)
WRITABLE = tuple(format for format in FORMATS if format.write)

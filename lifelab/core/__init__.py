"""Values with no I/O: cells, rules, grids and patterns. The names that all layers use are gathered here."""

from lifelab.core.arrays import AnyArray, Bytes, Indices, Ints, Mask, Words, group_pairs
from lifelab.core.cells.blocks import Blocks
from lifelab.core.cells.board import TWO_STATES, Board, Cells, StateSet
from lifelab.core.cells.notes import Note
from lifelab.core.cells.orientation import (
    ANTICLOCKWISE,
    BOTH_DIAGONALS,
    BOTH_FLIPS,
    CLOCKWISE,
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    HALF_TURN,
    IDENTITY,
    ORIENTATIONS,
    TURNS,
    Cell,
    Orientation,
    Symmetry,
)
from lifelab.core.cells.photo import CHANNELS, DIRECTIONS, Photo, PhotoSettings
from lifelab.core.cells.quadtree import QuadTree
from lifelab.core.cells.region import Area, Region
from lifelab.core.errors import Cancelled, PatternError, PatternWarning, quoted
from lifelab.core.geometry import Rect, Viewport
from lifelab.core.numbers import counted, parse_count, short_number
from lifelab.core.pattern import Pattern
from lifelab.core.periods import divisors
from lifelab.core.progress import Progress
from lifelab.core.rules.families import parse_rule
from lifelab.core.rules.grid import Grid, Surface
from lifelab.core.rules.life_like import LIFE
from lifelab.core.rules.rule import Rule
from lifelab.core.rules.species import SPECIES

__all__ = [
    "ANTICLOCKWISE", "BOTH_DIAGONALS", "BOTH_FLIPS", "CHANNELS", "CLOCKWISE", "DIRECTIONS", "FLIP_DIAGONAL", "FLIP_X",
    "FLIP_Y", "HALF_TURN", "IDENTITY", "LIFE", "ORIENTATIONS", "SPECIES", "TURNS", "TWO_STATES", "AnyArray", "Area",
    "Blocks", "Board", "Bytes", "Cancelled", "Cell", "Cells", "Grid", "Indices", "Ints", "Mask", "Note", "Orientation",
    "Pattern", "PatternError", "PatternWarning", "Photo", "PhotoSettings", "Progress", "QuadTree", "Rect", "Region",
    "Rule", "StateSet", "Surface", "Symmetry", "Viewport", "Words", "counted", "divisors", "group_pairs", "parse_count",
    "parse_rule", "quoted", "short_number",
]  # fmt: skip

"""The table of engines, and which boards each can run. Asking imports none of them."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass

from lifelab.core import Board, PatternError, QuadTree, Rule, Surface
from lifelab.core.cells.marks import HISTORY
from lifelab.core.geometry import Rect
from lifelab.core.limits import MAX_LISTED_CELLS, MAX_LISTED_SPAN
from lifelab.engines.kernels.modules import ENGINE_KERNELS, Kernels
from lifelab.engines.protocol import Engine, EngineOptions

# A tile takes some 300 bytes, and a sparse pattern has about one for each block.
MAX_TILE_BLOCKS = 16_000_000
# The cells that tiles of bytes may cover.
_MAX_TILED_AREA = 1 << 34
# The cells of the one array in which the scipy engine runs Larger than Life.
MAX_BOX_AREA = 1 << 27
# Tiles in NumPy take some milliseconds for a generation of this many blocks, and cannot stop within one.
_MAX_NUMPY_BLOCKS = 20_000
# Says what of a board or its rule an engine cannot run, or gives None.
Obstacle = Callable[[QuadTree, Rule], str | None]


def _b0(_cells: QuadTree, rule: Rule) -> str | None:
    return "rules with B0" if rule.has_b0 else None


def _edges(_cells: QuadTree, rule: Rule) -> str | None:
    return "bounded grids" if rule.grid.is_bounded else None


def _twisted_edges(_cells: QuadTree, rule: Rule) -> str | None:
    return None if rule.grid.surface is Surface.PLANE or rule.grid.is_plain_torus else rule.grid.describe()


def _span(cells: QuadTree, _rule: Rule) -> str | None:
    return "cells that lie more than 10^18 apart" if cells.bounds and max(cells.bounds[2:]) > MAX_LISTED_SPAN else None


def _cell_count(cells: QuadTree, _rule: Rule) -> str | None:
    return f"as many as {cells.population:,} cells" if cells.population > MAX_LISTED_CELLS else None


def _block_count(cells: QuadTree, _rule: Rule) -> str | None:
    return f"as many as {cells.population:,} cells" if cells.block_count > MAX_TILE_BLOCKS else None


def _numpy_block_count(cells: QuadTree, _rule: Rule) -> str | None:
    return f"as many as {cells.population:,} cells" if cells.block_count > _MAX_NUMPY_BLOCKS else None


def _wide(_cells: QuadTree, rule: Rule) -> str | None:
    return None if rule.is_life_like or rule.lookup else "Larger than Life"


def tile_side(rule: Rule) -> int:
    """The side of a tile of bytes. The margin that is read round it should not dwarf it."""
    return 64 if rule.reach == 1 else max(128, 1 << (2 * rule.reach - 1).bit_length())


def _tile_count(cells: QuadTree, rule: Rule) -> str | None:
    side = tile_side(rule)
    if rule.fills_space:
        area = rule.grid.width * rule.grid.height
    else:
        area = cells.square_count(side.bit_length() - 1) * side**2
    return f"a board that covers as many as {area:,} cells" if area > _MAX_TILED_AREA else None


def _box_area(cells: QuadTree, rule: Rule) -> str | None:
    if rule.is_life_like or rule.lookup:
        return None
    _, _, width, height = rule.grid.limits(cells.bounds or Rect(0, 0, 1, 1))
    return f"Larger than Life on a box of {width:,} × {height:,}" if width * height > MAX_BOX_AREA else None


@dataclass(frozen=True)
class EngineSpec:
    """A row of `ENGINES`. `path` names the class, so that nothing pays for Numba or SciPy until it steps."""

    name: str
    path: str
    takes: Callable[[Board, Rule], object]
    obstacles: tuple[Obstacle, ...] = ()
    can_be_pinned: bool = False
    kernels: tuple[Kernels, ...] = ()

    def obstacle(self, board: Board, rule: Rule) -> str | None:
        """The first thing about the board or its rule that this engine cannot run."""
        for find_obstacle in self.obstacles:
            if obstacle := find_obstacle(board.occupied, rule):
                return obstacle
        return None

    def can_run(self, board: Board, rule: Rule) -> bool:
        return bool(self.takes(board, rule)) and not self.obstacle(board, rule)

    def make(self, options: EngineOptions) -> Engine:
        return pkgutil.resolve_name(f"lifelab.engines.{self.path}")(options)


def _has_two_states(board: Board, rule: Rule) -> bool:
    return rule.is_life_like and (board.is_plain or board.states == HISTORY)


def _has_many_states(board: Board, rule: Rule) -> bool:
    """Whether it takes a byte for each cell, as LifeSuper and every rule that is not Life-like do."""
    return not (_has_two_states(board, rule) or board.photo)


TILES = EngineSpec(
    name="tiles",
    path="binary.tiles:TilesEngine",
    takes=_has_two_states,
    obstacles=(_b0, _twisted_edges, _span, _block_count),
    can_be_pinned=True,
    kernels=(Kernels.TILES,),
)
STATE_TILES = EngineSpec(
    name="tiles",
    path="multistate.tiles:StateTilesEngine",
    takes=_has_many_states,
    obstacles=(_span, _tile_count),
    can_be_pinned=True,
    kernels=(Kernels.STATES,),
)
# `auto` takes the first that can run the board. The first without kernels stands in until those are loaded.
ENGINES = (
    EngineSpec(
        name="adaptive",
        path="binary.adaptive:AdaptiveEngine",
        takes=_has_two_states,
        obstacles=(_b0, _edges),
        kernels=ENGINE_KERNELS,
    ),
    TILES,
    EngineSpec(
        name="hashlife",
        path="binary.hashlife:HashLifeEngine",
        takes=_has_two_states,
        obstacles=(_b0, _edges),
        can_be_pinned=True,
        kernels=(Kernels.HASHLIFE,),
    ),
    EngineSpec(
        name="adaptive",
        path="multistate.adaptive:StateAdaptiveEngine",
        takes=_has_many_states,
        obstacles=(_wide, _b0, _edges),
        kernels=(Kernels.STATES, *ENGINE_KERNELS),
    ),
    STATE_TILES,
    EngineSpec(
        name="hashlife",
        path="multistate.hashlife:StateHashLifeEngine",
        takes=_has_many_states,
        obstacles=(_wide, _b0, _edges),
        can_be_pinned=True,
        kernels=(Kernels.HASHLIFE,),
    ),
    EngineSpec(
        name="numpy tiles",
        path="binary.numpy_tiles:NumpyTilesEngine",
        takes=lambda board, rule: rule.is_life_like and board.is_plain,
        obstacles=(_b0, _edges, _span, _numpy_block_count),
    ),
    EngineSpec(
        name="scipy",
        path="reference.scipy_engine:ScipyEngine",
        takes=lambda board, _: not board.photo,
        obstacles=(_span, _cell_count, _box_area),
        can_be_pinned=True,
    ),
    EngineSpec(name="picture", path="multistate.photo:PhotoEngine", takes=lambda board, _: board.photo),
)
ENGINE_NAMES = ("auto", "scipy", "tiles", "hashlife")


def engines_for(board: Board, rule: Rule, pinned: str = "auto") -> list[EngineSpec]:
    """The engines for that kind of board, best first; only the pinned one, if it is among them."""
    specs = [spec for spec in ENGINES if spec.takes(board, rule)]
    return [spec for spec in specs if spec.name == pinned] or specs


def require(name: str, board: Board, rule: Rule) -> None:
    """Raise PatternError, naming the engines that would do, if the board cannot be run with `name` pinned."""
    if rule.grid_fault:
        raise PatternError(rule.grid_fault)
    spec, *others = engines_for(board, rule, name)
    if others or not (obstacle := spec.obstacle(board, rule)):
        return
    able = [other for other in ENGINE_NAMES[1:] if engines_for(board, rule, other)[0].can_run(board, rule)]
    advice = f"use {' or '.join(['auto', *able])}" if able else "no engine can"
    raise PatternError(f"the {name} engine cannot run {obstacle} ({rule}); {advice}")

"""The table of engines, and which boards each can run. Asking imports none of them."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass

from lifelab.core import SPECIES, Board, PatternError, QuadTree, Rule, Surface
from lifelab.core.limits import MAX_LISTED_CELLS, MAX_LISTED_SPAN
from lifelab.engines.protocol import Engine, EngineOptions

# A tile takes some 300 bytes, and a sparse pattern has about one for each block.
MAX_TILE_BLOCKS = 16_000_000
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


@dataclass(frozen=True)
class EngineSpec:
    """A row of `ENGINES`. `path` names the class, so that nothing pays for Numba or SciPy until it steps."""

    name: str
    path: str
    takes: Callable[[Board], object]
    obstacles: tuple[Obstacle, ...] = ()
    can_be_pinned: bool = False
    # An engine may use the kernels and yet run without them, more slowly.
    uses_kernels: bool = True
    needs_kernels: bool = True
    # What a refusal calls the boards, where no other engine takes them.
    subject: str = ""

    def obstacle(self, board: Board, rule: Rule) -> str | None:
        return next(filter(None, (obstacle(board.occupied, rule) for obstacle in self.obstacles)), None)

    def can_run(self, board: Board, rule: Rule) -> bool:
        return bool(self.takes(board)) and not self.obstacle(board, rule)

    def make(self, options: EngineOptions) -> Engine:
        return pkgutil.resolve_name(f"lifelab.engines.{self.path}")(options)


def _has_two_states(board: Board) -> bool:
    return board.is_plain or board.has_marks


TILES = EngineSpec(
    "tiles", "binary.tiles:TilesEngine", _has_two_states, (_b0, _twisted_edges, _span, _block_count), True
)
# `auto` takes the first that can run the board.
ENGINES = (
    EngineSpec("adaptive", "binary.adaptive:AdaptiveEngine", _has_two_states, (_b0, _edges)),
    TILES,
    EngineSpec("hashlife", "binary.hashlife:HashLifeEngine", _has_two_states, (_b0, _edges), True),
    EngineSpec(
        "scipy",
        "binary.scipy_engine:ScipyEngine",
        _has_two_states,
        (_span, _cell_count),
        True,
        uses_kernels=False,
        needs_kernels=False,
    ),
    EngineSpec(
        "species",
        "multistate.species:SpeciesEngine",
        lambda board: board.states == SPECIES,
        (_span, _cell_count),
        needs_kernels=False,
        subject="three species",
    ),
    EngineSpec(
        "picture", "multistate.photo:PhotoEngine", lambda board: board.photo, uses_kernels=False, needs_kernels=False
    ),
)
ENGINE_NAMES = ("auto", "scipy", "tiles", "hashlife")


def engines_for(board: Board, pinned: str = "auto") -> list[EngineSpec]:
    """The engines for that kind of board, best first; only the pinned one, if it is among them."""
    specs = [spec for spec in ENGINES if spec.takes(board)]
    return [spec for spec in specs if spec.name == pinned] or specs


def require(name: str, board: Board, rule: Rule) -> None:
    """Raise PatternError, naming the engines that would do, if the board cannot be run with `name` pinned."""
    spec, *others = engines_for(board, name)
    if others or not (obstacle := spec.obstacle(board, rule)):
        return
    if spec.subject:
        raise PatternError(f"{spec.subject} cannot be run with {obstacle}")
    able = [other for other in ENGINE_NAMES[1:] if engines_for(board, other)[0].can_run(board, rule)]
    advice = f"use {' or '.join(['auto', *able])}" if able else "no engine can"
    raise PatternError(f"the {name} engine cannot run {obstacle} ({rule}); {advice}")

"""Which boards each engine can run. Asking imports none of them."""

from __future__ import annotations

from lifelab.core.cells.board import Layered
from lifelab.core.cells.quadtree import QuadTree
from lifelab.core.errors import PatternError
from lifelab.core.limits import MAX_LISTED_CELLS, MAX_LISTED_SPAN
from lifelab.core.rules.grid import Surface
from lifelab.core.rules.rule import Rule

ENGINE_NAMES = ("auto", "scipy", "tiles", "hashlife")
# A tile takes some 300 bytes, and a sparse pattern has about one for each block.
MAX_TILE_BLOCKS = 16_000_000


def rule_obstacle(engine: str, rule: Rule) -> str | None:
    """Why that engine cannot run the rule, or None if it can."""
    if engine in ("auto", "scipy"):
        return None
    grid = rule.grid
    if rule.has_b0:
        return "rules with B0"
    if engine == "hashlife" and grid.is_bounded:
        return "bounded grids"
    if grid.surface is not Surface.PLANE and not grid.is_plain_torus:
        return grid.describe()
    return None


def size_obstacle(engine: str, tree: QuadTree) -> str | None:
    """Why that engine cannot hold the cells, or None if it can."""
    if engine in ("auto", "hashlife") or not tree.bounds:
        return None
    if max(tree.bounds.width, tree.bounds.height) > MAX_LISTED_SPAN:
        return "cells that lie more than 10^18 apart"
    too_many = tree.population > MAX_LISTED_CELLS if engine == "scipy" else tree.block_count > MAX_TILE_BLOCKS
    return f"as many as {tree.population:,} cells" if too_many else None


def can_run(engine: str, tree: QuadTree, rule: Rule) -> bool:
    return not (rule_obstacle(engine, rule) or size_obstacle(engine, tree))


def require(engine: str, tree: QuadTree, rule: Rule) -> None:
    """Raise PatternError, naming the engines that would do, unless this one can run the board."""
    if isinstance(tree, Layered):
        if rule.species and (obstacle := size_obstacle("scipy", tree)):
            raise PatternError(f"three species cannot be run with {obstacle}")
    elif obstacle := rule_obstacle(engine, rule) or size_obstacle(engine, tree):
        able = [name for name in ENGINE_NAMES[1:] if can_run(name, tree, rule)]
        advice = f"use {' or '.join(['auto', *able])}" if able else "no engine can"
        raise PatternError(f"the {engine} engine cannot run {obstacle} ({rule}); {advice}")

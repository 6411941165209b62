"""The edits, each as a function from the pattern before to the pattern after."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

import numpy as np

from lifelab.core.cells.board import SPECIES, Species
from lifelab.core.cells.quadtree import QuadTree
from lifelab.core.errors import PatternError
from lifelab.core.geometry import Rect
from lifelab.core.limits import MAX_LISTED_CELLS
from lifelab.core.numbers import short_number
from lifelab.core.pattern import Pattern
from lifelab.core.rules.photo import Photo, Treatment
from lifelab.core.rules.rule import Rule
from lifelab.editor.history.document import Change, Description, Document
from lifelab.editor.strokes import Cell, Symmetry, turned_in_place
from lifelab.engines.auto import AutoEngine
from lifelab.engines.protocol import EngineOptions

Combine = Callable[[QuadTree, QuadTree], QuadTree]
STROKES: dict[str, Combine] = {"toggle": operator.xor, "draw": operator.or_, "erase": operator.sub}
PASTE_MODES = {
    "or": "adds to what is there",
    "xor": "toggles what is there",
    "copy": "replaces what is there",
    "and": "keeps only where both are alive",
}


def stroke(cells: Collection[Cell], mode: str, colour: int = 0) -> Change:
    """Among species, toggling erases the cells of that colour and paints over the others."""

    def change(pattern: Pattern) -> Pattern:
        board, brush = pattern.tree, pattern.on_grid(QuadTree.from_cells(cells))
        if not isinstance(board, Species) or mode == "erase":
            return pattern.with_tree(STROKES[mode](board, brush))
        painted = board | Species.painted(brush, colour)
        return pattern.with_tree(painted - (brush & board.layers[colour]) if mode == "toggle" else painted)

    return change


def onto_grid(pattern: Pattern, tree: QuadTree) -> QuadTree:
    """Cells to be placed: wrapped round a torus, and refused if they would fall off any other grid."""
    grid = pattern.rule.grid
    if not tree.bounds or grid.holds(tree.bounds):
        return tree
    x, y = tree.bounds[:2]
    at_corner = tree.moved_to(*grid.corner)
    if not grid.holds(at_corner.bounds):
        raise PatternError(f"it is larger than the board, {grid.describe()}")
    if not grid.is_plain_torus:
        raise PatternError("part of it would lie off the board")
    return pattern.with_tree(at_corner).shift(x - grid.corner[0], y - grid.corner[1]).tree


def paste(tree: QuadTree, mode: str = "or") -> Change:
    def change(pattern: Pattern) -> Pattern:
        board, cells = pattern.tree, onto_grid(pattern, tree)
        if mode in ("or", "xor") or not tree.bounds:
            return pattern.with_tree(board ^ cells if mode == "xor" else board | cells)
        around = board - onto_grid(pattern, QuadTree.filled(tree.bounds))
        return pattern.with_tree(around | (cells if mode == "copy" else board & cells))

    return change


def clear(area: Rect, inside: bool = True) -> Change:
    return lambda pattern: pattern.with_tree(pattern.tree.outside(area) if inside else pattern.tree.inside(area))


def clear_all(pattern: Pattern) -> Pattern:
    """A picture stays."""
    return Pattern(pattern.tree & QuadTree(), pattern.rule)


def move(area: Rect, dx: int, dy: int) -> Change:
    return _rearrange(area, lambda part: part.shifted(dx, dy))


def turn(area: Rect, how: str) -> Change:
    return _rearrange(area, lambda part: turned_in_place(part, area, how)[0])


def _rearrange(area: Rect, rearranged: Callable[[QuadTree], QuadTree]) -> Change:
    def change(pattern: Pattern) -> Pattern:
        return pattern.with_tree(pattern.tree.outside(area) | onto_grid(pattern, rearranged(pattern.tree.inside(area))))

    return change


def advance_part(area: Rect, inside: bool) -> Change:
    """One generation for the cells inside the area, or outside it, as if the others were not there."""

    def change(pattern: Pattern) -> Pattern:
        if pattern.rule.alternates:
            raise PatternError("under this rule all of empty space flashes, so no part can advance alone")
        part = pattern.tree.inside(area) if inside else pattern.tree.outside(area)
        engine = AutoEngine(
            options=EngineOptions(waits_for_kernels=part.nodes.size > 10_000 or part.population > 10**6)
        )
        engine.load(part, pattern.rule, pattern.generation)
        engine.advance(1)
        return pattern.with_tree(pattern.tree - part | engine.snapshot())

    return change


def random_fill(area: Rect, density: float, symmetry: str = "None", seed: int | None = None) -> Change:
    def change(pattern: Pattern) -> Pattern:
        room = pattern.rule.grid.limits(area).overlap(area)
        if not room:
            raise PatternError("the area to fill lies off the board")
        if room.area > 2 * MAX_LISTED_CELLS:
            raise PatternError(
                f"{short_number(room.width)} × {short_number(room.height)} is past the limit of "
                f"{2 * MAX_LISTED_CELLS:,} cells for a soup; zoom in or select an area"
            )
        soup = _soup(room, density, Symmetry(symmetry), bool(pattern.rule.species), np.random.default_rng(seed))
        return pattern.with_tree(pattern.tree.outside(room) | soup)

    return change


def _soup(area: Rect, density: float, symmetry: Symmetry, is_coloured: bool, random: np.random.Generator) -> QuadTree:
    if any(swaps for swaps, _, _ in symmetry.moves):
        side = min(area.width, area.height)
        area = Rect(area.x + (area.width - side) // 2, area.y + (area.height - side) // 2, side, side)
    noise = random.integers(0, 1 << 16, (area.height, area.width), np.uint16)
    # The sum over a cell's images is the same for each of them and, as it wraps round, still uniform.
    total = np.zeros_like(noise)
    for swaps, x_sign, y_sign in symmetry.moves:
        total += (noise.T if swaps else noise)[::y_sign, ::x_sign]
    alive = total < density * (1 << 16)
    if is_coloured:
        colours = total % len(SPECIES)
        return Species.of(QuadTree.from_array(alive & (colours == each), *area[:2]) for each in range(len(SPECIES)))
    return QuadTree.from_array(alive, area.x, area.y)


def change_rule(rule: Rule, keep: Rect | None = None) -> Change:
    """`keep` is the area that becomes the board; without it, cells stay put or are centred if they must."""

    def change(pattern: Pattern) -> Pattern:
        tree, grid = pattern.tree, rule.grid
        if isinstance(tree, Photo) and rule != tree.rule:
            raise PatternError("a picture always runs Life on a torus of its own size; turn it into a pattern first")
        if keep:
            tree = tree.shifted(grid.corner[0] - keep.x, grid.corner[1] - keep.y)
        elif tree.bounds and not grid.holds(tree.bounds):
            x, y = tree.bounds.centre
            tree = tree.shifted(-x if grid.width else 0, -y if grid.height else 0)
        return replace(pattern, tree=Pattern(rule=rule).on_grid(tree), rule=rule)

    return change


def treat(**changes: Any) -> Change:
    """Other fields for a picture's `Treatment`, from here on."""
    return lambda pattern: pattern.with_tree(photo_of(pattern).treated(**changes))


def reset(document: Document) -> None:
    """A picture keeps the effect that it has now, so that this can be tried from the start."""
    tree = document.engine.snapshot() if document.engine.is_layered else None
    document.reset()
    if isinstance(tree, Photo) and isinstance(document.engine.snapshot(), Photo):
        now = tree.treatment
        document.edit("Change effect", treat(effect=now.effect, direction=now.direction, rate=now.rate))


def reseeded(pattern: Pattern, treatment: Treatment, start: QuadTree | None = None) -> Pattern:
    """Cells that did not come from the threshold stay, if it is only the channels that change."""
    old = photo_of(pattern)
    new = Photo.of(old.pixels, treatment, start)
    was = old.treatment
    is_same_start = start is None and (treatment.threshold, treatment.is_inverted) == (was.threshold, was.is_inverted)
    if (
        is_same_start
        and all(layer == old.plain for layer in old.layers)
        and old.plain != Photo.of(old.pixels, was).plain
    ):
        return pattern.with_tree(new.with_layers([old.plain] * len(new.layers)))
    return pattern.with_tree(new)


def photo_of(pattern: Pattern) -> Photo:
    if not isinstance(pattern.tree, Photo):
        raise PatternError("this board has no picture")
    return pattern.tree


def describe(description: Description) -> Change:
    return lambda pattern: replace(pattern, **description._asdict())

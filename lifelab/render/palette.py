"""A viewport's samples as indices into a table of 256 colours, which is what canvases and PNGs take."""

from functools import lru_cache, reduce

import numpy as np

from lifelab.core import Board, Bytes, Grid, Rect, Viewport
from lifelab.core.cells.board import ALIVE, BOUNDARY, ENVELOPE, MARKED_DEAD, states_of
from lifelab.core.cells.marks import HISTORY
from lifelab.render.ages import DEAD
from lifelab.render.themes import Theme, Tone, mixed, rgb

BACKGROUND = 0
OFF_GRID = 1
GRID_LINE = 2
JUST_DIED = 3
# Cells that have died, from the latest to the faintest.
_FIRST_TRAIL = 8
_TRAILS = 24
# A cell with a mark has this index plus its state.
FIRST_MARK = 32
# Live cells: a few levels of density for each of many tones, or many levels of a single tone.
FIRST_LIVE = 64
_TONES = 48
_LEVELS = 4
# The age, in generations, that has the ramp's last colour.
_HOT_AGE = 100
# The diagonals of cells that share a hue.
_RAINBOW_STEP = 2


@lru_cache(maxsize=16)
def colour_table(theme: Theme) -> Bytes:
    """(256, 3) RGB."""
    table = np.zeros((256, 3))
    background = np.array(rgb(theme.background))
    table[:] = background
    table[OFF_GRID] = rgb(mixed(theme.background, "#808080", 0.25))
    table[GRID_LINE] = rgb(mixed(theme.background, theme.ink, 0.14))
    table[JUST_DIED] = rgb(theme.just_died or theme.background)
    table[_FIRST_TRAIL : _FIRST_TRAIL + _TRAILS] += np.linspace(1, 0.4, _TRAILS)[:, None] * (
        rgb(theme.trail) - background
    )
    if theme.tone is Tone.NUMBER:
        table[_by_number(theme)[len(theme.ramp) : 0 : -1]] = list(map(rgb, reversed(theme.ramp)))
        return table.round().astype(np.uint8)
    table[FIRST_MARK + 1 :][: len(theme.mark_colours)] = list(map(rgb, theme.mark_colours))
    tones, levels = (1, _TONES * _LEVELS) if theme.tone is Tone.NOTHING else (_TONES, _LEVELS)
    ramp = np.array([rgb(colour) for colour in theme.ramp])
    stops = np.linspace(0, 1, len(ramp))
    colours = np.stack([np.interp(np.linspace(0, 1, tones), stops, channel) for channel in ramp.T], axis=1)
    if theme.tone in (Tone.STATE, Tone.CHANNELS):
        colours[: len(ramp)] = ramp
    # Even the thinnest sprinkling must show, so density only varies the upper half of the strength.
    strength = np.linspace(0.45, 1, levels)
    table[FIRST_LIVE:] += (strength[None, :, None] * (colours - background)[:, None, :]).reshape(-1, 3)
    return table.round().astype(np.uint8)


@lru_cache(maxsize=16)
def _by_number(theme: Theme) -> Bytes:
    """The index of each state. If there are more colours than indices, some neighbours share one."""
    distinct = {colour: place for place, colour in enumerate(dict.fromkeys(theme.ramp))}
    places = np.ceil(np.array([distinct[colour] for colour in theme.ramp]) * min(1, (255 - FIRST_MARK) / len(distinct)))
    return np.pad(places + FIRST_MARK, (1, 255 - len(places))).astype(np.uint8)


@lru_cache(maxsize=16)
def _by_density(theme: Theme) -> Bytes:
    levels = _TONES * _LEVELS if theme.tone is Tone.NOTHING else _LEVELS
    # Life is rarely more than half full, so half counts as full.
    index = FIRST_LIVE + (np.sqrt(np.minimum(np.arange(256) / 127, 1)) * (levels - 1)).round()
    index[0] = BACKGROUND
    return index.astype(np.uint8)


@lru_cache(maxsize=32)
def _by_state(theme: Theme, trails: bool) -> Bytes:
    """What a cell's age adds to its index."""
    extra = np.zeros(256)
    ages = np.arange(1, DEAD)
    if theme.needs_history:
        warmth = np.minimum(np.log(ages) / np.log(_HOT_AGE), 1) if theme.tone is Tone.AGE else ages > 1
        extra[1:DEAD] = (warmth * (_TONES - 1)).round() * _LEVELS
    if trails:
        extra[DEAD + 1 :] = _FIRST_TRAIL + np.minimum(ages // 3, _TRAILS - 1)
    if theme.just_died:
        extra[DEAD + 1] = JUST_DIED
    return extra.astype(np.uint8)


def samples_of(board: Board, view: Viewport, theme: Theme) -> tuple[Bytes, Bytes | None]:
    """The samples, and where the theme goes by layers, each one's place in its ramp."""
    if theme.tone is Tone.NUMBER:
        # From afar, a sample takes each bit that is about as common in it as the commonest.
        planes = np.stack([plane.draw(view) for plane in board.planes])
        densest = planes.max(axis=0)
        return densest, np.clip(states_of((planes > densest >> 1).view(np.uint8)), 1, len(theme.ramp)) - np.uint8(1)
    if theme.tone not in (Tone.STATE, Tone.CHANNELS):
        return board.alive.draw(view), None
    first, second, third, *more = (layer.draw(view) for layer in board.layers)
    most = reduce(np.maximum, [first, second, third, *more])
    if theme.tone is Tone.CHANNELS:
        return most, (first != 0) + (second != 0) * np.uint8(2) + (third != 0) * np.uint8(4)
    return most, (first != most) * (np.uint8(1) + (second != most))


def marks_of(board: Board, view: Viewport) -> Bytes | None:
    """The state of each sample, if the board has marks. From afar, live cells hide the marks, and have none."""
    if not board.has_marks:
        return None
    if not view.shrink:
        return states_of(board.window(view.cells))
    states = np.zeros((view.height, view.width), np.uint8)
    # Among LifeHistory's states a single plane will do, since the states that share it are painted over it.
    is_history = board.states == HISTORY
    for state, cells in (
        (ENVELOPE, board.planes[1] if is_history else board.occupied),
        (MARKED_DEAD, board.planes[2] if is_history else board.cells_in(MARKED_DEAD)),
        (BOUNDARY, board.boundary),
        (ALIVE, board.alive),
    ):
        states[cells.draw(view) != 0] = state
    return states


def paint_board(
    board: Board, view: Viewport, theme: Theme, grid: Grid, ages: Bytes | None = None, trails: bool = False
) -> Bytes:
    """The colour index of each sample of a board, in a theme that is `showing` it."""
    image = paint(*samples_of(board, view, theme), view, theme, grid, ages, trails)
    if (marks := marks_of(board, view)) is not None:
        np.putmask(image, marks > ALIVE, marks + np.uint8(FIRST_MARK))
    return image


def paint(
    samples: Bytes,
    tones: Bytes | None,
    view: Viewport,
    theme: Theme,
    grid: Grid,
    states: Bytes | None = None,
    trails: bool = False,
) -> Bytes:
    """The colour index of each sample. Without `states`, the cells' ages, every cell is shown as surviving."""
    indices = _by_density(theme)
    if tones is not None and theme.tone is Tone.NUMBER:
        # Each state has a colour of its own, so the states take the place of the densities.
        samples = (tones + np.uint8(1)) * (samples != 0)
        tones = None
        indices = _by_number(theme)
    # This is `indices[samples]`, but quicker.
    image = np.frombuffer(bytearray(samples.data).translate(indices.tobytes()), np.uint8).reshape(samples.shape)
    if states is None and theme.tone is Tone.NEWNESS:
        states = (samples != 0) * np.uint8(2)
    if states is not None:
        image += _by_state(theme, trails).take(states)
    if tones is not None:
        image += tones * np.uint8(_LEVELS)
    if theme.tone is Tone.POSITION:
        diagonals = np.arange(view.width + view.height) + (view.x + view.y) % (_TONES * _RAINBOW_STEP)
        hues = (diagonals // _RAINBOW_STEP % _TONES * _LEVELS).astype(np.uint8)
        image += np.lib.stride_tricks.sliding_window_view(hues, view.width)[: view.height] * (samples != 0)
    if grid.is_bounded:
        board = Rect(*Viewport.covering(grid.limits(view.cells), view.shrink)[:4])
        seen = board.shifted(-view.x, -view.y).overlap(Rect(0, 0, view.width, view.height)) or Rect(0, 0, 0, 0)
        for part in (image[: seen.y], image[seen.bottom :], image[:, : seen.x], image[:, seen.right :]):
            # Only the background has a lower index.
            np.maximum(part, OFF_GRID, out=part)
    return image

"""A run as an animation: which generations, what the camera shows, and the file."""

import math
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from PIL import Image

from lifelab.analysis.budget import Budget
from lifelab.core import Grid, Pattern, PatternError, Progress, Rect, Viewport, quoted, short_number
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.stepping import advance, engine_for, phases_of
from lifelab.render.ages import Ages
from lifelab.render.animation_writers import AnimationWriter, ApngWriter, GifWriter
from lifelab.render.image import ImageStyle, KnownAges, layout_of, render_image, render_viewport
from lifelab.storage.atomic import atomic_file

EXTENSIONS = (".gif", ".apng")
LOOPS = ("loop", "once", "reflect")
USUAL_FRAMES = 100
MAX_FRAMES = 10_000
MAX_TOTAL_PIXELS = 4 * 10**9
# Browsers slow down a GIF that is any faster.
SHORTEST_FRAME_MILLISECONDS = 20
LONGEST_FRAME_MILLISECONDS = 60_000
# A GIF has 16 bits for a side.
_LONGEST_SIDE_PIXELS = 65_535
_FIT_PIXELS = 640
_LONGEST_LOOP_GENERATIONS = 2400
_WORK_TO_FIND_PERIOD = 2_000_000
# Ages are followed through steps of up to this length.
_EXACT_AGE_GENERATIONS = 32
# A loop is run for this long before its first frame, so that the ages are the same at both its ends.
_RUN_IN_GENERATIONS = 128


@dataclass(frozen=True)
class Animation:
    """The timing of an animation: by default one seamless period, if there is one. No frame is later than `last`."""

    frames: int | None = None
    every: int = 1
    milliseconds: int = 100
    loop: str = "loop"
    last: int | None = None

    def __post_init__(self) -> None:
        if self.loop not in LOOPS:
            raise PatternError(f"unknown kind of loop {quoted(self.loop)}: choose from {', '.join(LOOPS)}")
        if self.every < 1:
            raise PatternError(f"an animation shows every generation or fewer, so `every` cannot be {self.every}")
        if not SHORTEST_FRAME_MILLISECONDS <= self.milliseconds <= LONGEST_FRAME_MILLISECONDS:
            raise PatternError(f"a frame lasts from {SHORTEST_FRAME_MILLISECONDS} ms to a minute")
        if self.frames is not None:
            _check_frames(self.frames)


def _check_frames(frames: int) -> None:
    if not 1 <= frames <= MAX_FRAMES:
        raise PatternError(
            f"an animation has a limit of {MAX_FRAMES:,} frames, and this has {short_number(frames)}; "
            "show only every k-th generation"
        )


@dataclass(frozen=True)
class AnimationPeriod:
    """The generations, or 0, after which the picture is the same once the camera has made that `move`."""

    period: int = 0
    move: tuple[int, int] = (0, 0)
    # False where the cells come back but their colours do not.
    is_seamless: bool = True

    def frames(self, every: int) -> int:
        return self.period // math.gcd(self.period, every) if self.period else USUAL_FRAMES


def animation_period(pattern: Pattern, progress: Progress, options: EngineOptions | None = None) -> AnimationPeriod:
    from lifelab.analysis.classify.classifier import classify

    if pattern.photo:
        return AnimationPeriod()
    result = classify(pattern, 4 * _LONGEST_LOOP_GENERATIONS, Budget(_WORK_TO_FIND_PERIOD, progress), options)
    grid = pattern.rule.grid
    if not result.period or result.emits or not result.displacement:
        return AnimationPeriod()
    period = result.period
    dx, dy = result.displacement
    is_whole = _is_shown_whole(grid)
    pattern = pattern.with_marks(False)
    if pattern.board.is_plain and not (is_whole and (dx or dy)):
        return AnimationPeriod(period, (dx, dy))
    # On a small torus the camera stands still while a ship goes round; and colours may take many periods to come back.
    dx, dy = (0, 0) if is_whole else (dx, dy)
    lap_ends = islice(phases_of(pattern, options, progress, period), _LONGEST_LOOP_GENERATIONS // period + 1)
    for laps, later in enumerate(lap_ends):
        if laps and later.board.shifted(-dx * laps, -dy * laps) == pattern.board:
            return AnimationPeriod(period * laps, (dx * laps, dy * laps))
    return AnimationPeriod() if is_whole else AnimationPeriod(period, (dx, dy), is_seamless=False)


def _is_shown_whole(grid: Grid) -> bool:
    return grid.is_finite and max(grid.width, grid.height) <= _FIT_PIXELS


def _check_size(width: int, height: int, frames: int) -> None:
    if max(width, height) > _LONGEST_SIDE_PIXELS or width * height * frames > MAX_TOTAL_PIXELS:
        raise PatternError(
            f"{frames:,} frames of {width:,} × {height:,} pixels are past the limit of {MAX_TOTAL_PIXELS // 10**9} "
            f"gigapixels in all and {_LONGEST_SIDE_PIXELS:,} across; choose fewer frames or a smaller cell size"
        )


class AnimationRenderer:
    """Draws one animation. With no `area` it shows the board, or all that the run covers; it follows a ship."""

    def __init__(
        self,
        pattern: Pattern,
        animation: Animation,
        style: ImageStyle,
        timing: AnimationPeriod,
        area: Rect | None = None,
        options: EngineOptions | None = None,
    ) -> None:
        self._pattern = pattern
        self._animation = animation
        self._options = options
        self._style = replace(style, fit=_FIT_PIXELS)
        self._timing = replace(timing, move=(0, 0)) if area else timing
        self._frames = animation.frames or timing.frames(animation.every)
        _check_frames(self._frames)
        grid = pattern.rule.grid
        is_small_board = _is_shown_whole(grid)
        self._area = area or (grid.limits(Rect(0, 0, 1, 1)) if is_small_board else None)
        if not area and is_small_board:
            self._style = replace(self._style, margin=0)
        # The frames, in the order in which the file has them.
        self._order = list(range(self._frames))
        if animation.loop == "reflect":
            self._order += range(self._frames - 2, 0, -1)

    def measure(self, progress: Progress) -> tuple[int, int, int]:
        """The width, the height and the number of frames; PatternError if that is too much. It may take a run."""
        size = self._size()
        if self._area or self._pattern.photo:
            return size
        self._area = self._covered(progress)
        return self._size()

    def _size(self) -> tuple[int, int, int]:
        view, size = layout_of(self._pattern, self._style, self._area)
        panes = 2 if self._pattern.photo and self._style.shows == "both" else 1
        width, height = view.width * size * panes, view.height * size
        _check_size(width, height, len(self._order))
        return width, height, len(self._order)

    def write(self, path: str | os.PathLike[str], progress: Progress) -> int:
        """Write the animation, and give its number of frames."""
        self.measure(progress)
        # Where each frame starts in the spool, and its length. A reflected loop writes frames twice.
        spans = []
        texts = {"Title": self._pattern.name, "Author": self._pattern.author}
        texts = {key: text for key, text in texts.items() if text}
        new_writer = GifWriter if Path(path).suffix.lower() == ".gif" else ApngWriter
        writer: AnimationWriter = new_writer(self._animation.milliseconds, texts)
        with atomic_file(path) as file, tempfile.TemporaryFile(dir=Path(file.name).parent) as spool:
            for image in self._images(self._style, progress):
                spans.append((spool.tell(), spool.write(writer.encode(image))))
                progress.report(len(spans) / self._frames)

            def stored(index: int) -> bytes:
                progress.check()
                start, length = spans[index]
                spool.seek(start)
                return spool.read(length)

            file.writelines(writer.pieces(map(stored, self._order), len(self._order), self._animation.loop != "once"))
        return len(self._order)

    def first_images(self, count: int, max_pixels: int, progress: Progress) -> Iterator[Image.Image]:
        """Up to `count` frames for a preview. Cells are made smaller if the frames would pass `max_pixels` across."""
        width, height, _ = self.measure(progress)
        style = self._style
        if max(width, height) > max_pixels:
            style = replace(style, cell_size=None, fit=max_pixels, largest_cell=style.cell_size or style.largest_cell)
        return islice(self._images(style, progress), count)

    def _times(self) -> Iterator[int]:
        every = self._animation.every
        last = self._animation.last
        return (index * every if last is None else min(index * every, last) for index in range(self._frames))

    def _drift(self, time: int, scale: int = 1) -> tuple[int, int]:
        dx, dy = self._timing.move
        period = self._timing.period or 1
        return dx * time * scale // period, dy * time * scale // period

    def _covered(self, progress: Progress) -> Rect | None:
        engine = engine_for(self._pattern, self._options)
        area = self._pattern.board.bounds
        for time in self._times():
            advance(engine, self._pattern.generation + time - engine.generation, progress)
            if bounds := engine.bounds:
                bounds = bounds.shifted(*(-part for part in self._drift(time)))
                area = bounds.union(area or bounds)
        return area

    def _images(self, style: ImageStyle, progress: Progress) -> Iterator[Image.Image]:
        pattern = self._pattern
        area = self._area
        ages = Ages()
        engine = engine_for(pattern, self._options)
        view, size = layout_of(pattern, style, area)
        has_ages = style.trails or style.theme.showing(pattern.board).needs_history
        period = self._timing.period
        # A camera that glides needs one more cell each way.
        extra = 1 if any(self._timing.move) else 0
        run_in = math.ceil(_RUN_IN_GENERATIONS / period) * period if has_ages and period else 0

        def seen(time: int) -> Viewport:
            dx, dy = (part >> view.shrink for part in self._drift(time))
            return Viewport(view.x + dx, view.y + dy, view.width + extra, view.height + extra, view.shrink)

        now = 0
        if has_ages:
            ages.observe(engine.draw, seen(0), 0, 1)
        for time in (run_in + each for each in self._times()):
            while now < time:
                stride = time - now
                if has_ages:
                    # One leap, and then the last generations one by one.
                    watched = _EXACT_AGE_GENERATIONS if now else _RUN_IN_GENERATIONS
                    stride = max(1, stride - watched)
                advance(engine, stride, progress)
                now += stride
                if has_ages:
                    ages.observe(engine.draw, seen(now), stride)
            board = pattern.with_cells(engine.snapshot())
            if board.photo:
                yield render_image(board, style, area)
                continue
            known = KnownAges(seen(now), ages.states(seen(now))) if has_ages else None
            # The camera glides by pixels, not by cells.
            x, y = (part % size for part in self._drift(now, size))
            image = render_viewport(board, style, seen(now), size, known)
            yield image.crop((x, y, x + view.width * size, y + view.height * size))

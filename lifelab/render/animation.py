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
USUAL_FRAMES, MAX_FRAMES, MAX_TOTAL_PIXELS = 100, 10_000, 4 * 10**9
# Browsers slow down a GIF that is any faster.
SHORTEST_FRAME, LONGEST_FRAME = 20, 60_000
_LONGEST_SIDE = 65_535
_FIT = 640
_LONGEST_LOOP = 2400
# Ages are followed through steps of up to this length, and a loop is run in for as long as they take to mature.
_EXACT_AGES, _RUN_IN = 32, 128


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
        if not SHORTEST_FRAME <= self.milliseconds <= LONGEST_FRAME:
            raise PatternError(f"a frame lasts from {SHORTEST_FRAME} ms to a minute")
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
    result, grid = classify(pattern, 4 * _LONGEST_LOOP, Budget(2, progress), options), pattern.rule.grid
    if not result.period or result.emits or not result.displacement:
        return AnimationPeriod()
    period, (dx, dy) = result.period, result.displacement
    is_whole = _is_shown_whole(grid)
    pattern = pattern.with_marks(False)
    if pattern.board.is_plain and not (is_whole and (dx or dy)):
        return AnimationPeriod(period, (dx, dy))
    # On a small torus the camera stands still while a ship goes round; and colours may take many periods to come back.
    dx, dy = (0, 0) if is_whole else (dx, dy)
    for laps, later in enumerate(islice(phases_of(pattern, options, progress, period), _LONGEST_LOOP // period + 1)):
        if laps and later.board.shifted(-dx * laps, -dy * laps) == pattern.board:
            return AnimationPeriod(period * laps, (dx * laps, dy * laps))
    return AnimationPeriod() if is_whole else AnimationPeriod(period, (dx, dy), is_seamless=False)


def _is_shown_whole(grid: Grid) -> bool:
    return grid.is_finite and max(grid.width, grid.height) <= _FIT


def _check_size(width: int, height: int, frames: int) -> None:
    if max(width, height) > _LONGEST_SIDE or width * height * frames > MAX_TOTAL_PIXELS:
        raise PatternError(
            f"{frames:,} frames of {width:,} × {height:,} pixels are past the limit of {MAX_TOTAL_PIXELS // 10**9} "
            f"gigapixels in all and {_LONGEST_SIDE:,} across; choose fewer frames or a smaller cell size"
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
        self._pattern, self._animation, self._options = pattern, animation, options
        self._style = replace(style, fit=_FIT)
        self._rhythm = replace(timing, move=(0, 0)) if area else timing
        self._frames = animation.frames or timing.frames(animation.every)
        _check_frames(self._frames)
        grid = pattern.rule.grid
        is_small_board = _is_shown_whole(grid)
        self._area = area or (grid.limits(Rect(0, 0, 1, 1)) if is_small_board else None)
        if not area and is_small_board:
            self._style = replace(self._style, margin=0)
        self._order = [*range(self._frames), *(range(self._frames - 2, 0, -1) if animation.loop == "reflect" else ())]

    def measure(self, progress: Progress) -> tuple[int, int, int]:
        """The width, the height and the number of frames; PatternError if that is too much. It may take a run."""
        size = self._size()
        if self._area or self._pattern.photo:
            return size
        self._area = self._covered(progress)
        return self._size()

    def _size(self) -> tuple[int, int, int]:
        view, size = layout_of(self._pattern, self._style, self._area)
        is_double = bool(self._pattern.photo) and self._style.shows == "both"
        width, height = view.width * size * (1 + is_double), view.height * size
        _check_size(width, height, len(self._order))
        return width, height, len(self._order)

    def write(self, path: str | os.PathLike[str], progress: Progress) -> int:
        """Write the animation, and give its number of frames."""
        self.measure(progress)
        is_gif, spans = Path(path).suffix.lower() == ".gif", []
        writer: AnimationWriter = (GifWriter if is_gif else ApngWriter)(self._animation.milliseconds)
        with atomic_file(path) as file, tempfile.TemporaryFile(dir=Path(file.name).parent) as spool:
            for image in self._images(self._area, progress):
                spans.append((spool.tell(), spool.write(writer.encode(image))))
                progress.report(len(spans) / self._frames)

            def stored(index: int) -> bytes:
                progress.check()
                spool.seek(spans[index][0])
                return spool.read(spans[index][1])

            file.writelines(writer.pieces(map(stored, self._order), len(self._order), self._animation.loop != "once"))
        return len(self._order)

    def _times(self) -> Iterator[int]:
        every, last = self._animation.every, self._animation.last
        return (index * every if last is None else min(index * every, last) for index in range(self._frames))

    def _drift(self, time: int, scale: int = 1) -> tuple[int, int]:
        (dx, dy), period = self._rhythm.move, self._rhythm.period or 1
        return dx * time * scale // period, dy * time * scale // period

    def _covered(self, progress: Progress) -> Rect | None:
        engine, area = engine_for(self._pattern, self._options), self._pattern.board.bounds
        for time in self._times():
            advance(engine, self._pattern.generation + time - engine.generation, progress)
            if bounds := engine.bounds:
                bounds = bounds.shifted(*(-part for part in self._drift(time)))
                area = bounds.union(area or bounds)
        return area

    def _images(self, area: Rect | None, progress: Progress) -> Iterator[Image.Image]:
        pattern, style, ages = self._pattern, self._style, Ages()
        engine, (view, size) = engine_for(pattern, self._options), layout_of(pattern, style, area)
        has_ages = style.trails or style.theme.showing(pattern.board).needs_history
        period, extra = self._rhythm.period, int(any(self._rhythm.move))
        run_in = -(-_RUN_IN // period) * period if has_ages and period else 0

        def seen(time: int) -> Viewport:
            dx, dy = (part >> view.shrink for part in self._drift(time))
            return Viewport(view.x + dx, view.y + dy, view.width + extra, view.height + extra, view.shrink)

        now = 0
        if has_ages:
            ages.observe(engine.draw, seen(0), 0, 1)
        for time in (run_in + each for each in self._times()):
            while now < time:
                stride = max(1, time - now - (_EXACT_AGES if now else _RUN_IN)) if has_ages else time - now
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

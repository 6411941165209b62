"""Laying out a figure: its panels, their notes and names, and the legend and caption under them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from lifelab.core import Bytes, Pattern, PatternError, Progress, Rect, Viewport, short_number
from lifelab.core.cells.board import ALIVE
from lifelab.engines.stepping import phases_of
from lifelab.render.figures.colouring import cell_groups, recolour, repaint
from lifelab.render.figures.figure import Figure, FigureOptions, Panel
from lifelab.render.figures.footer import lay_out_footer
from lifelab.render.figures.names import gun_boxes_in, name_shapes
from lifelab.render.fonts import font_of
from lifelab.render.image import ImageStyle, KnownAges, check_pixels, indices_of, layout_of, render_image
from lifelab.render.notes import note_shapes
from lifelab.render.palette import BACKGROUND, colour_table
from lifelab.render.shapes import Shape, TextShape, moved
from lifelab.render.themes import mixed

if TYPE_CHECKING:
    from lifelab.render.figures.lanes import FigureLanes

_LEAST_TEXT_PIXELS = 13
_LEAST_PANEL_PIXELS = 400
# Names may stand this many times their size outside a panel.
_ROOM_FOR_NAMES = 12


@dataclass(frozen=True)
class _PanelProjection:
    """A panel with `border` pixels round it, into which names may reach."""

    view: Viewport
    size: int
    border: int = 0

    @property
    def width(self) -> int:
        return self.view.width * self.size + 2 * self.border

    @property
    def height(self) -> int:
        return self.view.height * self.size + 2 * self.border

    def pixels_of(self, area: Rect) -> Rect:
        x, y, width, height, _ = Viewport.covering(area, self.view.shrink)
        left = self.border + (x - self.view.x) * self.size
        top = self.border + (y - self.view.y) * self.size
        return Rect(left, top, width * self.size, height * self.size)


def lay_out_figure(
    pattern: Pattern,
    style: ImageStyle,
    options: FigureOptions,
    progress: Progress,
    area: Rect | None = None,
    ages: KnownAges | None = None,
) -> Figure:
    """The figure of `area`, or else of all that its generations cover. `ages` are those of the first."""
    return _Layout(pattern, style, options, progress, area).figure(ages)


class _Layout:
    def __init__(
        self, pattern: Pattern, style: ImageStyle, options: FigureOptions, progress: Progress, area: Rect | None
    ) -> None:
        self._pattern = pattern
        self._options = options
        self._progress = progress
        shown = pattern if options.notes else pattern.with_notes(())
        self._groups = cell_groups(pattern, options.colour_by, style.theme, progress.quiet())
        shown = shown.plain.with_notes(shown.notes) if self._groups else shown
        phases = islice(phases_of(shown, None, progress.quiet(), options.every), options.phases)
        self._phases = [phase if options.marks else phase.with_marks(False) for phase in phases]
        self._gun_boxes = gun_boxes_in(pattern, progress.quiet()) if options.labels and not pattern.photo else ()
        self._lanes = _traced_lanes(pattern, progress.quiet()) if options.lanes else None
        self._theme = style.theme.showing(self._phases[0].board)
        self._columns = min(options.columns or options.phases, options.phases)
        self._rows = math.ceil(options.phases / self._columns)
        fit = max(style.fit // max(self._columns, self._rows), min(style.fit, _LEAST_PANEL_PIXELS))
        self._style = replace(style, fit=fit)
        self._area, self._projection = self._project(area)
        self._is_photo = bool(pattern.photo) and style.shows != "cells"
        across = 2 if self._is_photo and style.shows == "both" else 1
        self._panel = Rect(0, 0, self._projection.width * across, self._projection.height)
        sides = (self._panel.width * self._columns, self._panel.height * self._rows)
        check_pixels(*sides)
        # Letters are a little smaller than a cell, but stay in proportion to the whole figure.
        smallest, largest = max(sides) / 110, max(sides) / 30
        self._text_size = round(max(_LEAST_TEXT_PIXELS, smallest, min(0.85 * self._projection.size, largest)))

    def _project(self, area: Rect | None) -> tuple[Rect | None, _PanelProjection]:
        if self._pattern.photo:
            return area, _PanelProjection(*layout_of(self._pattern, self._style, area))
        besides = [group.cells.bounds for group in self._groups]
        if self._lanes:
            besides.append(self._lanes.box)
        whole = area or Rect.around([*besides, *(phase.board.extent for phase in self._phases)])
        try:
            return whole, _PanelProjection(*layout_of(self._pattern, self._style, whole))
        except PatternError:
            # An envelope soon outgrows any picture, and is then shown only round the live cells.
            live = area or Rect.around([*besides, *(phase.bounds for phase in self._phases)])
            return live, _PanelProjection(*layout_of(self._pattern, self._style, live))

    def figure(self, ages: KnownAges | None) -> Figure:
        options = self._options
        size = self._projection.size
        overlays = [list(self._overlay(index)) for index in range(options.phases)]
        slot = Rect.around([self._panel, *map(_box_of, chain(*overlays))]) or self._panel
        gap = self._text_size if options.phases > 1 else 0
        across, down = self._columns * (slot.width + gap) + gap, self._rows * (slot.height + gap) + gap // 2
        footer = lay_out_footer(self._legend(), options.caption, across, self._text_size, self._theme)
        check_pixels(footer.width, down + footer.height)
        panels = []
        shapes = [moved(shape, 0, down) for shape in footer.shapes]
        for index, overlay in enumerate(overlays):
            x = (footer.width - across) // 2 + gap + index % self._columns * (slot.width + gap) - slot.x
            y = gap + index // self._columns * (slot.height + gap) - slot.y
            panels.append(Panel(x, y, self._content(self._phases[index], None if index else ages)))
            shapes += [moved(shape, x, y) for shape in overlay]
        colours = np.pad(colour_table(self._theme), ((0, 0), (0, 1)), constant_values=255)
        if options.transparent:
            colours[BACKGROUND, 3] = 0
        recolour(colours, self._groups, self._theme)
        cells = size, self._style.line_width(size), self._projection.view.shrink
        return Figure(self._pattern, footer.width, down + footer.height, panels, shapes, colours, *cells)

    def _content(self, phase: Pattern, ages: KnownAges | None) -> Bytes | Image.Image:
        self._progress.check()
        if self._is_photo:
            return render_image(phase, self._style, self._area)
        indices = indices_of(phase, self._style, self._projection.view, ages)
        repaint(indices, self._groups, phase.alive, self._projection.view)
        return indices

    def _overlay(self, index: int) -> Iterator[Shape]:
        self._progress.report(index / len(self._phases))
        phase = self._phases[index]
        size = self._text_size
        seen = self._projection.view.cells
        shapes: list[Shape] = []
        if self._lanes:
            shapes += self._lanes.shapes(
                phase.generation, self._projection.view, self._projection.size, self._theme, size
            )
        if self._options.labels and not phase.photo:
            roomy = replace(self._projection, border=_ROOM_FOR_NAMES * size)
            names = name_shapes(phase, self._gun_boxes, seen, roomy, self._theme, size, self._progress.quiet())
            shapes += (moved(shape, -roomy.border, -roomy.border) for shape in names)
        shapes += note_shapes(
            (note for note in phase.board.notes if note.lies_in(seen)),
            self._projection,
            self._theme.note_colour,
            self._theme.background,
            size,
        )
        yield from sorted(shapes, key=lambda shape: isinstance(shape, TextShape))
        if len(self._phases) > 1:
            bottom = max(box.bottom for box in (self._panel, *map(_box_of, shapes)))
            ink = mixed(self._theme.background, self._theme.ink, 0.65)
            yield TextShape(
                self._panel.width / 2, bottom + size, f"Generation {short_number(phase.generation)}", size, ink
            )

    def _legend(self) -> list[tuple[str, tuple[str, ...]]]:
        if self._groups and self._options.legend is not False:
            return [(group.name, (group.colour,)) for group in self._groups]
        if not self._options.legend:
            return []
        used = {ALIVE, *chain.from_iterable(phase.marks or () for phase in self._phases)}
        return self._theme.legend(self._style.trails, marks_used=used, has_dead=False)


def _traced_lanes(pattern: Pattern, progress: Progress) -> "FigureLanes":
    # Imported here, since it takes time to load that a plain picture need not wait.
    from lifelab.render.figures.lanes import FigureLanes

    return FigureLanes(pattern, progress)


def _box_of(shape: Shape) -> Rect:
    if isinstance(shape, TextShape):
        x, y, width, height = shape.box(font_of(shape.size).getlength(shape.text))
        return Rect(math.floor(x), math.floor(y), math.ceil(width), math.ceil(height)).grown(2)
    xs, ys = zip(*shape.points, strict=True)
    return Rect.spanning((round(min(xs)), round(min(ys))), (round(max(xs)), round(max(ys)))).grown(
        math.ceil(shape.width)
    )

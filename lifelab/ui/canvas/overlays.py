"""What is drawn over the cells. Lines are laid on device pixels, so they stay sharp on any screen."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache

import numpy as np
import pyqtgraph
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from lifelab.analysis.matching.matches import Matches
from lifelab.analysis.neighbours import CellChange
from lifelab.core import Area, Cell, Note, Rect, Region, Surface, Symmetry, Viewport
from lifelab.editor.tab import NOTE_SIZE, Guide
from lifelab.editor.view.camera import Camera
from lifelab.editor.view.circuits import CircuitAnswer
from lifelab.editor.view.frames import Frame, Layer
from lifelab.render.labels import Label, label_shapes
from lifelab.render.lanes import LaneShapes, PixelGrid
from lifelab.render.notes import note_shapes
from lifelab.render.palette import FIRST_MARK
from lifelab.render.shapes import Shape
from lifelab.render.themes import Tone, mixed
from lifelab.ui.canvas.shapes import draw_shapes, tinted

# Grid lines fade in between these cell sizes, in logical pixels.
_GRID_UNSEEN_PIXELS = 3
_GRID_FULL_PIXELS = 12
_BOLD_EVERY_CELLS = 10
# Beyond these numbers, cells and matches are only tinted, since lines round them would be slow to draw.
_MOST_EDGES = 4000
_MOST_BOXES = 300
# The generations for which the outline of an active region is still roughly right.
_ACTIVE_GENERATIONS = 12
# Text this many pixels off the canvas may still reach onto it.
_NOTE_REACH_PIXELS = 400
_HINT_WIDTH_PIXELS = 360
BORN_COLOUR = "#16a34a"
DIES_COLOUR = "#ff4d4d"
_FOUND_COLOUR = "#10b981"


@lru_cache(maxsize=1)
def _grid_lines(camera: Camera, area: Rect, background: str, ink: str, strength: float) -> QImage:
    """Kept while the camera rests, since blending upright lines takes longer than all the rest of a frame."""
    image = QImage(camera.width, camera.height, QImage.Format.Format_ARGB32_Premultiplied)
    box = camera.pixels_of(area)
    image.fill(0)
    # Close to the background's own colour, the lines also part neighbouring live cells.
    thin, bold = (tinted(mixed(background, ink, share), 0.6 * strength) for share in (0.15, 0.3))
    with QPainter(image) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
        for index, x in enumerate(range(box.x, box.right, camera.sample_size)):
            painter.fillRect(x, box.y, 1, box.height, thin if (area.x + index) % _BOLD_EVERY_CELLS else bold)
        for index, y in enumerate(range(box.y, box.bottom, camera.sample_size)):
            painter.fillRect(box.x, y, box.width, 1, thin if (area.y + index) % _BOLD_EVERY_CELLS else bold)
    return image


class Overlays:
    def __init__(self, painter: QPainter, frame: Frame, pixel_ratio: float) -> None:
        self._painter = painter
        self._frame = frame
        self._ratio = pixel_ratio
        self._camera = frame.camera
        self._theme = frame.theme

    def _logical(self, pixels: Rect) -> QRectF:
        return QRectF(*(value / self._ratio for value in pixels))

    def _box(self, area: Rect) -> QRectF:
        return self._logical(self._camera.pixels_of(area).overlap(self._beyond_canvas) or Rect(-99, -99, 1, 1))

    @property
    def _beyond_canvas(self) -> Rect:
        return Rect(0, 0, self._camera.width, self._camera.height).grown(40)

    def grid(self) -> None:
        camera = self._camera
        cell_pixels = camera.sample_size / self._ratio
        strength = min(1.0, (cell_pixels - _GRID_UNSEEN_PIXELS) / (_GRID_FULL_PIXELS - _GRID_UNSEEN_PIXELS))
        cells = camera.viewport.cells
        area = self._frame.rule.grid.limits(cells).overlap(cells)
        if strength > 0 and not camera.shrink and area:
            lines = _grid_lines(camera, area, self._theme.background, self._theme.ink, strength)
            self._painter.drawImage(self._logical(Rect(0, 0, camera.width, camera.height)), lines)

    def edge(self) -> None:
        """Solid where the board ends, dashed where it is joined to another edge."""
        grid = self._frame.rule.grid
        if grid.is_bounded:
            style = Qt.PenStyle.SolidLine if grid.surface is Surface.PLANE else Qt.PenStyle.DashLine
            around = self._camera.viewport.cells.grown(50 << self._camera.shrink)
            self._outline(self._box(grid.limits(around)), QPen(tinted(self._theme.ink, 0.7), 2, style))

    def _outline(self, box: QRectF, pen: QPen, fill: QColor | None = None) -> None:
        self._painter.setPen(pen)
        self._painter.setBrush(fill or Qt.BrushStyle.NoBrush)
        self._painter.drawRect(box)

    def layer(self, layer: Layer | None, colour: str, opacity: float) -> None:
        if layer:
            height, width = layer.samples.shape
            image = QImage(layer.samples.data, width, height, width, QImage.Format.Format_Indexed8)
            colours = [tinted(each, opacity).rgba() for each in layer.colours or [colour]]
            image.setColorTable([0, *(colours * 255)[:255]])
            self._painter.drawImage(self._logical(self._camera.pixels_of(layer.view.cells)), image)

    def _contours(self, layer: Layer | None, colour: str, opacity: float) -> None:
        """Draw lines round a layer's cells, which keep their own colours; or if they are too fine, tint them."""
        if not layer:
            return
        if (side := self._camera.sample_size / self._ratio) < 2:
            self.layer(layer, colour, 0.3)
            return
        alive = np.pad(layer.samples != 0, 1)
        is_across = alive[1:, 1:-1] != alive[:-1, 1:-1]
        is_down = alive[1:-1, 1:] != alive[1:-1, :-1]
        if np.count_nonzero(is_across) > _MOST_EDGES:
            self.layer(layer, colour, 0.3)
            return
        # The two ends of each edge, as (row, column).
        across = np.argwhere(is_across)[:, None] + ((0, 0), (0, 1))
        down = np.argwhere(is_down)[:, None] + ((0, 0), (1, 0))
        y, x = side * np.concatenate([across, down]).reshape(-1, 2).T
        left, top = (value / self._ratio for value in self._camera.pixels_of(layer.view.cells)[:2])
        path = pyqtgraph.arrayToQPath(left + x, top + y, connect="pairs", finiteCheck=False)
        self._painter.strokePath(path, QPen(tinted(colour, opacity), 1.5 if side > 7 else 1))

    def hover(self, area: Rect) -> None:
        self._outline(self._box(area).adjusted(-3, -3, 3, 3), QPen(tinted(self._theme.accent, 0.6), 1))

    def ghost(self) -> None:
        self._contours(self._frame.outcome, self._theme.ink, 0.75)
        self.layer(self._frame.ghost, self._theme.accent, 0.65)
        self.notes(self._frame.ghost.notes if self._frame.ghost else (), are_in_hand=True)
        if self._frame.ghost and not self._frame.view.lifted:
            self._outline(
                self._box(self._frame.ghost.area), QPen(tinted(self._theme.accent, 0.7), 1, Qt.PenStyle.DotLine)
            )

    def proposal(self) -> None:
        if proposal := self._frame.view.proposal:
            others, added, removed, conflict = self._frame.proposal
            self.layer(others, self._theme.accent, 0.16)
            self.layer(added, self._theme.accent, 0.35 if proposal.is_suggestion else 0.75)
            self.layer(removed, self._theme.background, 0.75)
            self.layer(conflict, DIES_COLOUR, 0.75)
            self._contours(conflict, self._theme.ink, 1)

    def neighbours(self) -> None:
        """Draw each cell's count of neighbours, with a cross where it will die and a ring where one will be born."""
        neighbours = self._frame.neighbours
        painter = self._painter
        if not neighbours:
            return
        side = self._camera.sample_size / self._ratio
        with self._lettering(side / 2):
            for y, x in np.argwhere(neighbours.counts | neighbours.changes).tolist():
                box = self._box(Rect(neighbours.area.x + x, neighbours.area.y + y, 1, 1))
                change = neighbours.changes[y, x]
                inner = box.adjusted(side / 8, side / 8, -side / 8, -side / 8)
                painter.setPen(
                    QPen(QColor(BORN_COLOUR if change == CellChange.IS_BORN else DIES_COLOUR), max(1.5, side / 14))
                )
                if change == CellChange.IS_BORN:
                    painter.drawEllipse(inner)
                elif change == CellChange.DIES:
                    for corner in (inner.topLeft(), inner.topRight(), inner.bottomLeft(), inner.bottomRight()):
                        painter.drawLine(corner, QLineF(corner, box.center()).center())
                is_alive = change in (CellChange.DIES, CellChange.SURVIVES)
                is_on_dark = is_alive != self._theme.is_dark and not (is_alive and self._theme.tone is Tone.STATE)
                painter.setPen(tinted("#ffffff" if is_on_dark else "#000000", 0.95 if change else 0.5))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(neighbours.counts[y, x]))

    def guide(self, guide: Guide) -> None:
        """Draw a lesson's dots and rings, on the board that it set up."""
        painter = self._painter
        side = self._camera.sample_size / self._ratio
        if (self._frame.generation and guide.dots) or guide.board_name != self._frame.description.name:
            return
        with self._lettering(side / 3):
            for number, (x, y) in enumerate(guide.rings, 1):
                box = self._box(Rect(x, y, 1, 1))
                self._outline(
                    box.adjusted(1, 1, -1, -1),
                    QPen(QColor(DIES_COLOUR if guide.is_numbered else self._theme.accent), 4),
                )
                if guide.is_numbered:
                    badge = QRectF(box.topLeft(), box.size() * 0.45)
                    painter.fillRect(badge, QColor(DIES_COLOUR).darker(130))
                    painter.setPen(QColor("#ffffff"))
                    painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, str(number))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(self._theme.accent))
            for x, y in guide.dots:
                painter.drawEllipse(self._box(Rect(x, y, 1, 1)).center(), side / 7, side / 7)

    @contextmanager
    def _lettering(self, pixels: float) -> Iterator[None]:
        font = self._painter.font()
        font.setPixelSize(max(1, round(pixels)))
        self._painter.save()
        self._painter.setFont(font)
        self._painter.setBrush(Qt.BrushStyle.NoBrush)
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        yield
        self._painter.restore()

    def sketch(self, cells: Iterable[Cell]) -> None:
        for x, y in cells:
            self._painter.fillRect(self._box(Rect(x, y, 1, 1)), tinted(self._theme.accent, 0.65))

    def cursor(self, cell: Cell) -> None:
        box = self._box(Rect(*cell, 1, 1)).adjusted(-2, -2, 2, 2)
        self._outline(box, QPen(QColor(self._theme.background), 4))
        self._outline(box, QPen(QColor(self._theme.accent), 2))

    def selection(self, area: Area | None) -> None:
        if isinstance(area, Region):
            self.layer(self._frame.region, self._theme.accent, 0.12)
            self._contours(self._frame.region, self._theme.accent, 1)
        elif area:
            area = area.shifted(*self._frame.view.cell) if self._frame.view.lifted else area
            self._outline(self._box(area), QPen(QColor(self._theme.accent), 1.5), tinted(self._theme.accent, 0.12))

    def path(self, cells: list[Cell]) -> None:
        self._painter.setPen(QPen(QColor(self._theme.accent), 1.5, Qt.PenStyle.DashLine))
        self._painter.setBrush(tinted(self._theme.accent, 0.12))
        half = self._camera.sample_size / 2
        corners = (self._camera.pixel_of(*cell) for cell in cells)
        self._painter.drawPolygon([QPointF((x + half) / self._ratio, (y + half) / self._ratio) for x, y in corners])

    def matches(self, matches: Matches | None, current: int | None) -> None:
        """Each has a tint and, unless they are too many, a box. The board may have run on since they were found."""
        if not matches:
            return
        self.layer(self._frame.found, _FOUND_COLOUR, 0.4)
        widest = max(max(form.template.box[2:]) for form in matches.forms)
        seen = matches.indices_in(self._camera.viewport.cells.grown(widest))
        boxed = set(seen.tolist()) if len(seen) <= _MOST_BOXES else set()
        if current is not None:
            boxed.add(current)
        for index in boxed:
            pen = QPen(QColor(self._theme.accent), 3) if index == current else QPen(QColor(_FOUND_COLOUR), 1.5)
            self._outline(self._box(matches[index].bounds.grown(1)).adjusted(-2, -2, 2, 2), pen)

    def axes(self, symmetry: Symmetry) -> None:
        if len(symmetry.moves) == 1:
            return
        half = self._camera.sample_size / 2
        left, top = self._camera.pixel_of(symmetry.x // 2, symmetry.y // 2)
        centre = QPointF(left + half * (1 + symmetry.x % 2), top + half * (1 + symmetry.y % 2)) * (1 / self._ratio)
        # The direction of the axis of each orientation that is a reflection.
        mirrors = {(False, -1, 1): (0, 1), (False, 1, -1): (1, 0), (True, 1, 1): (1, 1), (True, -1, -1): (1, -1)}
        self._painter.setPen(QPen(tinted(self._theme.accent, 0.7), 1, Qt.PenStyle.DashLine))
        self._painter.setBrush(Qt.BrushStyle.NoBrush)
        self._painter.drawEllipse(centre, 6, 6)
        for reach in (QPointF(*mirrors[move]) * 4000 for move in symmetry.moves if move in mirrors):
            self._painter.drawLine(QLineF(centre - reach, centre + reach))

    def highlights(self, areas: Iterable[Rect], current: Rect | None) -> None:
        for area in areas:
            width = 3 if area == current else 1.5
            pen = QPen(QColor(self._theme.accent), width)
            self._outline(self._box(area).adjusted(-4, -4, 4, 4), pen, tinted(self._theme.accent, 0.2))

    def labels(self, labels: Iterable[Label], elapsed: int) -> None:
        """Ships' labels move on by the generations that have passed since they were laid out.

        In a fast run, a label whose object has gone meanwhile is left out.
        """
        size = self._painter.fontInfo().pixelSize() * self._ratio
        shapes = list[Shape]()
        for label in labels:
            vx, vy = label.velocity
            area = label.area.shifted(round(Fraction(vx) * elapsed), round(Fraction(vy) * elapsed))
            if not elapsed or (not (label.is_active and abs(elapsed) > _ACTIVE_GENERATIONS) and self._has_life(area)):
                shapes += label_shapes(label, self._camera.pixels_of(area), self._theme, size)
        draw_shapes(self._painter, shapes, self._ratio)

    def lanes(self, answer: CircuitAnswer) -> None:
        camera = self._camera
        # Lanes are traced only near the origin, and from further off their pixels would not fit a float.
        if max(abs(camera.x), abs(camera.y)) >= 2**50 or camera.shrink >= 30:
            return
        grid = PixelGrid(float(camera.scale), camera.left, camera.top, camera.width, camera.height)
        lanes = LaneShapes(grid, self._theme, self._ratio)
        shapes = list[Shape]()
        if answer.circuit:
            shapes += lanes.of_circuit(answer.circuit, answer.meetings, self._frame.generation)
        shapes += lanes.of_inputs(answer.inputs)
        if answer.snap:
            shapes += lanes.of_snap(answer.snap)
        if target := self._frame.view.pinned_target:
            shapes += lanes.of_target(target, self._frame.generation)
        draw_shapes(self._painter, shapes, self._ratio)

    def notes(self, notes: Iterable[Note], are_in_hand: bool = False) -> None:
        near = self._camera.viewport.cells.grown(_NOTE_REACH_PIXELS // self._camera.sample_size << self._camera.shrink)
        colour = self._theme.accent if are_in_hand else self._theme.note_colour
        size = NOTE_SIZE * self._ratio
        seen = [note for note in notes if note.area.overlap(near)]
        draw_shapes(self._painter, note_shapes(seen, self._camera, colour, self._theme.background, size), self._ratio)

    def _has_life(self, area: Rect) -> bool:
        view = self._camera.viewport
        box = Rect(*Viewport.covering(area, view.shrink)[:4]).shifted(-view.x, -view.y)
        seen = box.overlap(Rect(0, 0, view.width, view.height))
        return bool(seen and self._frame.image[seen.y : seen.bottom, seen.x : seen.right].max() >= FIRST_MARK)

    def hint(self, text: str) -> None:
        """Draw a sentence in the middle of an empty board."""
        painter = self._painter
        canvas = self._logical(Rect(0, 0, self._camera.width, self._camera.height))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        room = QRect(0, 0, int(min(canvas.width() - 32, _HINT_WIDTH_PIXELS)), int(canvas.height()))
        plate = QRectF(painter.fontMetrics().boundingRect(room, flags, text)).adjusted(-8, -4, 8, 4)
        plate.moveCenter(canvas.center())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(tinted(self._theme.ink, 0.25))
        painter.setBrush(tinted(self._theme.background, 0.94))
        painter.drawRoundedRect(plate, 4, 4)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(tinted(self._theme.ink, 0.9))
        painter.drawText(plate.adjusted(7, 3, -7, -3), flags, text)

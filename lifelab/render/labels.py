"""The names of objects: where they can go, and their shapes."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lifelab.analysis.known_patterns import name_of
from lifelab.analysis.objects.board_objects import BoardObject
from lifelab.core import Mask, Pattern, Rect, Rule
from lifelab.render.notes import text_box
from lifelab.render.shapes import LINE_HEIGHT, Line, Projection, Shape, Text, arrow, corners
from lifelab.render.themes import Theme, mixed

_MAX_OUTLINES, _MAX_NAMES = 500, 90
_LEAST_PIXELS = 5


class LabelMetrics(NamedTuple):
    """Sizes are in pixels. `source` names the gun or puffer that the active regions belong to, if any."""

    character_width: float
    line_height: int
    source: str


def title_of(thing: BoardObject, rule: Rule, source: str) -> str:
    if not thing.cycle:
        return source or thing.name or "Active"
    period = f"p{thing.cycle.period} " if thing.cycle.period > 1 else ""
    return name_of(thing.apgcode, rule) or f"Unnamed {period}{thing.kind}"


@dataclass(frozen=True, eq=False)
class Label:
    """An object's outline `area`, in cells, and if there is room its name's box, in pixels from that corner."""

    area: Rect
    title: str
    velocity: tuple[float, float]
    is_active: bool
    name_at: Rect | None


def lay_out_labels(
    objects: list[BoardObject], pattern: Pattern, camera: Projection, label_metrics: LabelMetrics
) -> Iterator[Label]:
    """Outline the objects, and name one of each kind where that covers no cells. Ships and rare things come first."""
    canvas, rule = Rect(0, 0, camera.width, camera.height), pattern.rule
    counts = Counter(thing.apgcode for thing in objects)
    seen = [(thing, box) for thing in objects if (box := camera.pixels_of(thing.reach)).overlap(canvas)]
    seen.sort(key=lambda pair: (not pair[0].cycle, pair[0].kind != "spaceship", counts[pair[0].apgcode]))
    # From afar, outlines round every common little thing would hide the board.
    if len(seen) > _MAX_NAMES:
        seen = [
            (thing, box)
            for thing, box in seen
            if max(box[2:]) >= _LEAST_PIXELS or counts[thing.apgcode] <= 20 or thing.kind == "spaceship"
        ]
    seen = seen[:_MAX_OUTLINES]
    taken = np.zeros((camera.height // 4 + 1, camera.width // 4 + 1), bool)

    def patch(box: Rect) -> Mask:
        return taken[max(box.y, 0) // 4 : max(box.bottom + 3, 0) // 4, max(box.x, 0) // 4 : max(box.right + 3, 0) // 4]

    for _, box in seen:
        patch(box)[:] = True
    for note in (note for note in pattern.board.notes if note.text):
        patch(text_box(note, camera, label_metrics.line_height / LINE_HEIGHT))[:] = True
    gap = max(7, label_metrics.line_height // 3)
    named: set[str] = set()
    has_name = {thing for thing, _ in seen if thing.cycle or (thing.name and label_metrics.source in ("", thing.name))}
    in_view = Counter(title_of(thing, rule, label_metrics.source) for thing in has_name)
    largest_active = max(
        (thing for thing, _ in seen if thing not in has_name), key=lambda thing: len(thing.cells), default=None
    )
    for thing, box in seen:
        title = name = title_of(thing, rule, label_metrics.source)
        name_at = None
        if name not in named and len(named) < _MAX_NAMES and (thing in has_name or thing is largest_active):
            title = f"{name} × {in_view[name]:,}" if in_view[name] > 1 else name
            width, height = round(label_metrics.character_width * (len(title) + 2)), label_metrics.line_height
            middle = (box.width - width) // 2
            for dx, dy in (
                (middle, 1 - height - gap),
                (middle, box.height + gap),
                (box.width + gap, 0),
                (-width - gap, 0),
            ):
                spot = Rect(box.x + dx, box.y + dy, width, height)
                if canvas.overlap(spot) == spot and not patch(spot).any():
                    patch(spot.grown(2))[:] = True
                    name_at = Rect(dx, dy, width, height)
                    named.add(name)
                    break
        dx, dy = thing.cycle.displacement if thing.cycle else (0, 0)
        period = thing.cycle.period if thing.cycle else 1
        yield Label(thing.reach, title, (dx / period, dy / period), thing not in has_name, name_at)


def label_shapes(label: Label, box: Rect, theme: Theme, size: float) -> Iterator[Shape]:
    """The outline, the arrow of a ship, and the name. `box` has the object's pixels, and `size` is that of the text."""
    unit, (vx, vy) = size / 13, label.velocity
    x, y, width, height = box.x - 2 * unit, box.y - 2 * unit, box.width + 4 * unit, box.height + 4 * unit
    colour, opacity = (theme.ink, 0.4) if label.is_active else (theme.accent, 0.75)
    yield Line(corners(x, y, width, height), colour, unit, opacity, is_dashed=label.is_active)
    if speed := math.hypot(vx, vy):
        dx, dy = vx / speed, vy / speed
        reach = min(width / 2 / max(abs(dx), 1e-6), height / 2 / max(abs(dy), 1e-6))
        tail, tip = ((x + width / 2 + dx * far, y + height / 2 + dy * far) for far in (reach, reach + 15 * unit))
        yield from arrow(tail, tip, theme.accent, 1.6 * unit, 7 * unit)
    if spot := label.name_at:
        ink = mixed(theme.background, theme.ink, 0.6 if label.is_active else 0.9)
        yield Text(
            box.x + spot.x + spot.width / 2, box.y + spot.y + spot.height / 2, label.title, size, ink, theme.background
        )

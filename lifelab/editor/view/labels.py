"""Which objects are in view, kept up to date during a run, and where their names can go."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lifelab.analysis.budget import Budget
from lifelab.analysis.known_patterns import name_of
from lifelab.analysis.objects.board_objects import BoardObject, find_objects
from lifelab.analysis.objects.measures import speed_of
from lifelab.analysis.objects.partition import Partitioner
from lifelab.core import Ints, Mask, Pattern, Progress, Rect, Rule
from lifelab.editor.view.camera import Camera

# Objects that reach into the view are taken with this much round it, to be seen whole.
_MARGIN = 48
_MAX_CELLS = 150_000
_SECONDS_RUNNING, _SECONDS_PAUSED = 0.12, 2.0
_HORIZON_RUNNING, _HORIZON_PAUSED = 31, 320
_MAX_OUTLINES, _MAX_NAMES = 500, 90
_LEAST_PIXELS = 5


class LabelMetrics(NamedTuple):
    """Sizes are in pixels. `source` names the gun or puffer that the active regions belong to, if any."""

    character_width: float
    line_height: int
    source: str


def title_of(thing: BoardObject, rule: Rule, source: str) -> str:
    if not thing.cycle:
        return source or "Active"
    return name_of(thing.apgcode, rule) or f"Unnamed {thing.kind}"


def caption_of(thing: BoardObject, rule: Rule, source: str) -> str:
    """What hovering over it says."""
    if not thing.cycle:
        return f"{source}: a working part" if source else "Still active: not yet a settled object"
    period, speed = thing.cycle.period, speed_of(thing.cycle.period, thing.cycle.displacement)
    name = name_of(thing.apgcode, rule) or str(thing.apgcode)[:40]
    return f"{name}: {thing.kind}, period {period:,}{f', {speed}' if speed else ''}"


@dataclass(frozen=True, eq=False)
class Label:
    """An object's outline `area`, in cells, and if there is room its name's box, in pixels from that corner."""

    area: Rect
    title: str
    velocity: tuple[float, float]
    is_active: bool
    name_at: Rect | None


@dataclass(frozen=True, eq=False)
class ObjectsInView:
    """The objects round the view at one generation."""

    pattern: Pattern
    objects: list[BoardObject]
    labels: list[Label]
    origin: tuple[int, int]
    # For each object, the left, top, right and bottom of all that it covers, from `origin`.
    boxes: Ints

    def object_at(self, x: int, y: int, slack: int = 0) -> BoardObject | None:
        """The smallest object whose box holds that cell, or comes within `slack` of it."""
        x, y = x - self.origin[0], y - self.origin[1]
        if max(abs(x), abs(y), slack) >> 60:
            return None
        left, top, right, bottom = self.boxes.T
        hits = np.flatnonzero((left - slack <= x) & (x < right + slack) & (top - slack <= y) & (y < bottom + slack))
        return self.objects[hits[((right - left) * (bottom - top))[hits].argmin()]] if len(hits) else None


class LabelFinder:
    """Finds the objects in view, for one worker thread. It remembers shapes from one look to the next."""

    def __init__(self) -> None:
        self._partitioner: Partitioner | None = None

    def look(
        self,
        pattern: Pattern,
        area: Rect,
        camera: Camera,
        is_running: bool,
        label_metrics: LabelMetrics | None,
        progress: Progress,
    ) -> ObjectsInView:
        """Find the objects in an area and, given `label_metrics`, lay out their labels."""
        part = (
            pattern
            if pattern.rule.grid.is_finite and pattern.population < 5000
            else pattern.inside(area.grown(_MARGIN))
        )
        if not self._partitioner or self._partitioner.rule != pattern.rule:
            self._partitioner = Partitioner(pattern.rule)
        objects = []
        if part.bounds and part.population <= _MAX_CELLS and max(part.bounds[2:]) < 2**50:
            budget = Budget(_SECONDS_RUNNING if is_running else _SECONDS_PAUSED, progress)
            objects = find_objects(part, self._partitioner, budget, _HORIZON_RUNNING if is_running else _HORIZON_PAUSED)
        x, y = part.bounds[:2] if part.bounds else (0, 0)
        boxes = [(box.x - x, box.y - y, box.right - x, box.bottom - y) for box in (thing.reach for thing in objects)]
        labels = list(_lay_out(objects, pattern.rule, camera, label_metrics)) if label_metrics else []
        return ObjectsInView(pattern, objects, labels, (x, y), np.array(boxes, np.int64).reshape(-1, 4))


def _lay_out(objects: list[BoardObject], rule: Rule, camera: Camera, label_metrics: LabelMetrics) -> Iterator[Label]:
    """Outline the objects, and name one of each kind where that covers no cells. Ships and rare things come first."""
    canvas = Rect(0, 0, camera.width, camera.height)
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
    named: set[str] = set()
    in_view = Counter(title_of(thing, rule, label_metrics.source) for thing, _ in seen if thing.cycle)
    largest_active = max(
        (thing for thing, _ in seen if not thing.cycle), key=lambda thing: len(thing.cells), default=None
    )
    for thing, box in seen:
        title = name = title_of(thing, rule, label_metrics.source)
        name_at = None
        if name not in named and len(named) < _MAX_NAMES and (thing.cycle or thing is largest_active):
            title = f"{name} × {in_view[name]:,}" if in_view[name] > 1 else name
            width, height = round(label_metrics.character_width * (len(title) + 2)), label_metrics.line_height
            middle = (box.width - width) // 2
            for dx, dy in ((middle, -height - 6), (middle, box.height + 7), (box.width + 7, 0), (-width - 7, 0)):
                spot = Rect(box.x + dx, box.y + dy, width, height)
                if canvas.overlap(spot) == spot and not patch(spot).any():
                    patch(spot.grown(2))[:] = True
                    name_at = Rect(dx, dy, width, height)
                    named.add(name)
                    break
        dx, dy = thing.cycle.displacement if thing.cycle else (0, 0)
        period = thing.cycle.period if thing.cycle else 1
        yield Label(thing.reach, title, (dx / period, dy / period), not thing.cycle, name_at)

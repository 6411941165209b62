"""The names of the objects in a figure."""

from collections.abc import Iterator

from lifelab.analysis.budget import MAX_SPAN, Budget
from lifelab.core import Pattern, PatternError, Progress, Rect
from lifelab.render.shapes import LINE_HEIGHT, Projection, Shape
from lifelab.render.themes import Theme

_MOST_CELLS, _SECONDS = 150_000, 5
# Objects that reach into the figure are taken with this much round it, to be seen whole.
_MARGIN = 48


def name_shapes(
    pattern: Pattern, seen: Rect, projection: Projection, theme: Theme, size: int, progress: Progress
) -> Iterator[Shape]:
    """The outlines and names of the settled objects in `seen`."""
    # Imported here, since they take time to load that a plain picture need not wait.
    from lifelab.analysis.objects.board_objects import DEFAULT_HORIZON
    from lifelab.analysis.reactions.components import named_objects
    from lifelab.render.labels import LabelMetrics, label_shapes, lay_out_labels

    part = pattern.without_colours.inside(seen.grown(_MARGIN))
    if part.population > _MOST_CELLS or max(seen[2:]) > MAX_SPAN:
        raise PatternError(f"objects are named in figures of up to {_MOST_CELLS:,} cells; choose a part")
    found = named_objects(part, None, Budget(_SECONDS, progress), DEFAULT_HORIZON)
    progress.check()
    objects = [thing for thing in found if thing.reach.overlap(seen)]
    metrics = LabelMetrics(0.55 * size, round(LINE_HEIGHT * size), "")
    for label in lay_out_labels(objects, part, projection, metrics):
        if not label.is_active:
            yield from label_shapes(label, projection.pixels_of(label.area), theme, size)

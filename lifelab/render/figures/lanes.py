"""The lanes of the ships in a figure."""

from collections.abc import Iterator

from lifelab.analysis.objects.cycle import box_of
from lifelab.circuits.circuit import FULL_TRACING_WORK, as_traced, check_traceable, survey, with_lanes
from lifelab.core import Pattern, Progress, Rect, Viewport
from lifelab.render.lanes import LABEL_PIXELS, LaneShapes, PixelGrid
from lifelab.render.shapes import Shape
from lifelab.render.themes import Theme


class FigureLanes:
    """The lanes of a figure's first generation, which serve for the later ones too."""

    def __init__(self, pattern: Pattern, progress: Progress) -> None:
        self._circuit = None
        if pattern.alive:
            check_traceable(pattern)
            self._circuit = with_lanes(survey(as_traced(pattern), progress), progress, FULL_TRACING_WORK)

    @property
    def box(self) -> Rect | None:
        """That of the shadows of outputs, which a figure should have room for."""
        outputs = self._circuit.outputs if self._circuit else []
        return Rect.around(box_of(output.cells(output.birth)) for output in outputs)

    def shapes(self, generation: int, view: Viewport, cell_size: int, theme: Theme, text_size: int) -> Iterator[Shape]:
        """For a panel that shows the view, with `cell_size` pixels to each of its samples."""
        if self._circuit:
            grid = PixelGrid(cell_size / 2**view.shrink, *(samples * cell_size for samples in view[:4]))
            lanes = LaneShapes(grid, theme, unit=text_size / LABEL_PIXELS)
            yield from lanes.of_circuit(self._circuit, self._circuit.meetings, generation)

"""Exporting the board: as a pattern file, a figure or an animation, or as its population history."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from lifelab.catalogue.naming import with_catalogued_description
from lifelab.core import Pattern, Progress, counted
from lifelab.editor.commands.files import FileCommands
from lifelab.editor.history.document import Description, Document, measured
from lifelab.editor.history.events import Replay
from lifelab.editor.state import EditorState
from lifelab.editor.tab import Tab
from lifelab.engines.births import write_history
from lifelab.render.animation import AnimationPeriod, AnimationRenderer, animation_period
from lifelab.render.export import FIGURES, figure_bytes, write_figure
from lifelab.render.figures.figure import Figure, FigureOptions
from lifelab.render.figures.layout import lay_out_figure
from lifelab.render.image import ImageStyle
from lifelab.storage.folders import fresh_picture_path, pictures_folder


class ExportCommands:
    def __init__(self, editor: EditorState, files: FileCommands) -> None:
        self._editor = editor
        self._files = files
        # Animations and histories take long, and must not hold up a save.
        self._long_worker = editor.new_worker()

    def with_pattern(self, then: Callable[[Pattern], object]) -> None:
        """Pause, and call `then` with the pattern that is to be exported."""
        self._editor.tab.pause()
        self._editor.tab.ask(lambda document: document.own_pattern, lambda own: self._describe(own, then))

    def _describe(self, pattern: Pattern, then: Callable[[Pattern], object]) -> None:
        """Call `then` with the pattern, once it has what the catalogue says of it."""
        editor = self._editor
        options = self._editor.engine_options
        job = editor.file_worker.submit(
            lambda progress: measured(with_catalogued_description(pattern, progress, options)), then
        )
        editor.notices.watch("Looking for it in the catalogue…", job)

    def save_pattern(self, tab: Tab, path: Path) -> None:
        """Export a tab as a pattern file. A name, author or comments that it lacks come from its catalogue entry."""

        def write(own: Pattern, described: Pattern) -> None:
            if Description.of(described) == Description.of(own):
                self._files.export(tab, path)
            else:
                told = f"Saved {path}, described as in your catalogue."
                self._files.write(described, path, lambda _: self._editor.notices.tell(told))

        tab.ask(lambda document: document.own_pattern, lambda own: self._describe(own, partial(write, own)))

    def save_frame(self) -> None:
        """Save the view as it is to the pictures folder, with no questions."""
        editor = self._editor
        frame = self._editor.tab.frame
        if not frame:
            return
        camera = frame.camera
        style = ImageStyle(
            cell_size=None if frame.has_photo or camera.shrink else camera.sample_size,
            margin=0,
            grid=None if editor.settings.grid else False,
            theme=frame.view.theme,
            trails=frame.view.trails,
            fit=max(camera.viewport.width, camera.viewport.height),
        )
        area = None if frame.has_photo else camera.viewport.cells

        def write(progress: Progress) -> Path:
            path = fresh_picture_path(pictures_folder())
            try:
                write_figure(lay_out_figure(frame.pattern, style, FigureOptions(), progress, area, frame.ages), path)
            except BaseException:
                path.unlink(missing_ok=True)
                raise
            return path

        editor.file_worker.submit(
            write, lambda path: editor.notices.tell(f"Saved a picture as {path}"), must_finish=True
        )

    def save_figure(self, path: Path, lay_out: Callable[[Progress], Figure]) -> None:
        editor = self._editor
        editor.settings.folder = str(path.parent)
        job = editor.file_worker.submit(
            lambda progress: write_figure(lay_out(progress), path),
            lambda warnings: editor.notices.tell("; but ".join([f"Saved {path}", *warnings])),
            must_finish=True,
        )
        editor.notices.watch(f"Saving {path.name}…", job)

    def copy_figure(self, deliver: Callable[[bytes, bytes], object], lay_out: Callable[[Progress], Figure]) -> None:
        """Deliver a figure as PNG and as SVG."""

        def work(progress: Progress) -> list[tuple[bytes, list[str]]]:
            figure = lay_out(progress)
            return [figure_bytes(figure, extension) for extension in FIGURES]

        def finish(results: list[tuple[bytes, list[str]]]) -> None:
            (png, warnings), (svg, _) = results
            deliver(png, svg)
            self._editor.notices.tell("; but ".join(["Copied as an image", *warnings]) + ".")

        self._editor.notices.watch("Copying…", self._editor.file_worker.submit(work, finish))

    def copy_image(self, deliver: Callable[[bytes, bytes], object]) -> None:
        """Deliver a figure of the selection, or else the board, as the canvas shows it."""
        editor = self._editor
        area = self._editor.tab.area
        settings = self._editor.settings
        style = ImageStyle(grid=None if settings.grid else False, theme=editor.theme, largest_cell=24)

        options = FigureOptions(labels=settings.labels)

        def copy(part: Pattern) -> None:
            self.copy_figure(deliver, partial(lay_out_figure, part, style, options, area=area.box if area else None))

        def describe(whole: Pattern) -> None:
            self._describe(whole if whole.photo else whole.inside(area), copy)

        editor.tab.ask(lambda document: document.own_pattern, describe)

    def save_history(self, path: Path) -> None:
        """Write the population, births and deaths of every generation of the timeline as CSV."""
        editor = self._editor
        options = self._editor.engine_options

        def write(timeline: tuple[Replay, int]) -> None:
            replay, last_generation = timeline
            job = self._long_worker.submit(
                lambda progress: write_history(replay.counts(last_generation, options, progress), path),
                lambda _: editor.notices.tell(f"Saved {path}"),
            )
            editor.notices.watch(f"Counting for {path.name}…", job)

        editor.settings.folder = str(path.parent)
        editor.tab.ask(Document.whole_timeline, write)

    def find_period(self, then: Callable[[Pattern, AnimationPeriod], object], pattern: Pattern) -> None:
        work = partial(animation_period, pattern, options=self._editor.engine_options)
        self._editor.notices.watch(
            "Looking for its period…", self._editor.file_worker.submit(work, partial(then, pattern))
        )

    def save_animation(self, path: Path, renderer: AnimationRenderer) -> None:
        notices = self._editor.notices
        self._editor.settings.folder = str(path.parent)
        job = self._long_worker.submit(
            partial(renderer.write, path), lambda frames: notices.tell(f"Saved {counted(frames, 'frame')} as {path}")
        )
        notices.watch(f"Making {path.name}…", job)

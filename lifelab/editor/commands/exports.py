"""Images and animations of the board."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PIL import Image

from lifelab.core import Pattern, Progress, counted
from lifelab.editor.history.document import measured
from lifelab.editor.state import EditorState
from lifelab.render.animation import AnimationPeriod, AnimationRenderer, animation_period
from lifelab.render.image import ImageStyle, image_from_indices, render_image, write_png
from lifelab.storage.folders import fresh_picture_path, pictures_folder


class ExportCommands:
    def __init__(self, editor: EditorState) -> None:
        # Animations take long, and must not hold up a save.
        self._editor, self._animation_worker = editor, editor.new_worker()

    def with_pattern(self, then: Callable[[Pattern], object]) -> None:
        """Pause, and call `then` with the pattern that is to be exported."""
        self._editor.tab.pause()
        self._editor.tab.ask(lambda document: measured(document.own_pattern), then)

    def save_frame(self) -> None:
        """Save the view as it is to the pictures folder, with no questions."""
        editor, frame = self._editor, self._editor.tab.frame
        if not frame:
            return
        style = ImageStyle(grid=None if editor.settings.grid else False, theme=frame.theme)

        def write(_progress: Progress) -> Path:
            path, size = fresh_picture_path(pictures_folder()), frame.camera.sample_size
            try:
                image = (
                    render_image(frame.pattern, style)
                    if frame.treatment
                    else image_from_indices(frame.image, size, style)
                )
                write_png(image, path, frame.pattern)
            except BaseException:
                path.unlink(missing_ok=True)
                raise
            return path

        editor.file_worker.submit(
            write, lambda path: editor.notices.tell(f"Saved a picture as {path}"), must_finish=True
        )

    def save_image(self, path: Path, draw: Callable[[], Image.Image], pattern: Pattern) -> None:
        editor = self._editor
        editor.settings.folder = str(path.parent)
        job = editor.file_worker.submit(
            lambda _: write_png(draw(), path, pattern), lambda _: editor.notices.tell(f"Saved {path}"), must_finish=True
        )
        editor.notices.watch(f"Saving {path.name}…", job)

    def find_period(self, then: Callable[[Pattern, AnimationPeriod], object], pattern: Pattern) -> None:
        work = partial(animation_period, pattern, options=self._editor.engine_options)
        self._editor.notices.watch(
            "Looking for its period…", self._editor.file_worker.submit(work, partial(then, pattern))
        )

    def save_animation(self, path: Path, renderer: AnimationRenderer) -> None:
        notices, self._editor.settings.folder = self._editor.notices, str(path.parent)
        job = self._animation_worker.submit(
            partial(renderer.write, path), lambda frames: notices.tell(f"Saved {counted(frames, 'frame')} as {path}")
        )
        notices.watch(f"Making {path.name}…", job)

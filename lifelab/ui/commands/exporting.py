"""Pictures and animations of the board."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lifelab.core import Pattern, Progress, counted
from lifelab.render.animation import AnimationPeriod, animation_period
from lifelab.render.image import ImageStyle, image_from_indices, render_image, write_png
from lifelab.storage.folders import fresh_picture_path, pictures_folder
from lifelab.ui.commands.files import measured
from lifelab.ui.dialogs.animation import AnimationDialog
from lifelab.ui.dialogs.image import ImageDialog
from lifelab.ui.dialogs.paths import ask_animation_path, ask_picture_path

if TYPE_CHECKING:
    from lifelab.ui.window import MainWindow


class Exporting:
    def __init__(self, window: "MainWindow") -> None:
        # Animations take long, and must not hold up a save.
        self._window, self._filmer, self._measurer = window, window.new_worker(), window.new_worker()

    def picture_of_frame(self) -> None:
        frame = self._window.board.frame
        if not frame:
            return
        style = ImageStyle(grid=None if self._window.settings.grid else False, theme=frame.theme)

        def write(_progress: Progress) -> Path:
            path = fresh_picture_path(pictures_folder())
            try:
                size = frame.camera.sample_size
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

        self._window.files.worker.submit(
            write, lambda path: self._window.notices.tell(f"Saved a picture as {path}"), must_finish=True
        )

    def export_picture(self) -> None:
        window, board = self._window, self._window.board

        def ask(pattern: Pattern) -> None:
            if not board.frame:
                # A tab that has only just opened has its first frame on the way.
                board.simulation.ask(lambda _: pattern, ask)
                return
            dialog = ImageDialog(window, pattern, board.frame, board.selection)
            dialog.accepted.connect(lambda: write(dialog, pattern))
            dialog.open()

        def write(dialog: ImageDialog, pattern: Pattern) -> None:
            draw = dialog.drawing()
            if path := ask_picture_path(window, window.files.suggestion(board, ".png")):
                window.settings.folder = str(path.parent)
                job = self._window.files.worker.submit(
                    lambda _: write_png(draw(), path, pattern),
                    lambda _: window.notices.tell(f"Saved {path}"),
                    must_finish=True,
                )
                window.notices.watch(f"Saving {path.name}…", job)

        board.simulation.send(lambda session: session.play(False))
        board.simulation.ask(lambda document: measured(document.pattern), ask)

    def export_animation(self) -> None:
        """From the generation shown."""
        window, board, options = self._window, self._window.board, self._window.engine_options

        def study(pattern: Pattern) -> None:
            job = window.files.worker.submit(
                lambda progress: animation_period(pattern, progress, options), partial(ask, pattern)
            )
            window.notices.watch("Looking for its period…", job)

        def ask(pattern: Pattern, rhythm: AnimationPeriod) -> None:
            dialog = AnimationDialog(window, pattern, rhythm, self._measurer)
            shoot = dialog.shoot() if dialog.ask() else None
            if shoot and (path := ask_animation_path(window, window.files.suggestion(board, ".gif"))):
                window.settings.folder = str(path.parent)
                job = self._filmer.submit(
                    partial(shoot.write, path),
                    lambda frames: window.notices.tell(f"Saved {counted(frames, 'frame')} as {path}"),
                )
                window.notices.watch(f"Making {path.name}…", job)

        board.simulation.send(lambda session: session.play(False))
        board.simulation.ask(lambda document: measured(document.pattern), study)

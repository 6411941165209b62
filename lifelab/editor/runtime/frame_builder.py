"""Putting together the frames that a session publishes."""

from lifelab.core import Board, Pattern
from lifelab.editor.history.document import Description
from lifelab.editor.runtime.pacing import Clock
from lifelab.editor.runtime.playback import PROGRESS_SECONDS, Playback
from lifelab.editor.view.camera import Camera
from lifelab.editor.view.frames import Frame, SeekProgress, View
from lifelab.editor.view.painter import Painter, ghost_layer, layer_of, proposal_layers, region_layer

# During a run, snapshots of the board take at most this share of the time.
_SNAPSHOT_TIME_SHARE = 1 / 15


class FrameBuilder:
    """Makes a frame of the newest view, moving the camera along if that follows the pattern."""

    def __init__(self, playback: Playback, painter: Painter, clock: Clock) -> None:
        self._playback = playback
        self._painter = painter
        self._clock = clock
        # The view of the last frame, and the time at which that was finished.
        self.shown = View()
        self.built_at = 0.0
        self._camera = self.shown.camera
        self._pattern = playback.document.pattern
        self._next_snapshot_time = 0.0

    def build(self, commands_done: int) -> Frame:
        worked = self._clock.worked()
        playback = self._playback
        document = playback.document
        view = self._painter.view
        camera = self._camera_for(view)
        self.shown = view
        frame = Frame(
            camera=camera,
            view=view,
            **self._painter.paint(document, camera, view)._asdict(),
            ghost=ghost_layer(document, view, camera.viewport),
            outcome=layer_of(view.outcome, camera.viewport, view.theme),
            region=region_layer(view, camera.viewport),
            found=layer_of(Board.of(view.found) if view.found else None, camera.viewport, view.theme),
            proposal=proposal_layers(view, camera.viewport),
            generation=document.generation,
            population=document.engine.population,
            counts=document.engine.scores,
            rule=document.rule,
            description=document.description,
            engine=document.engine.name,
            pinned=document.engine.pinned,
            is_playing=playback.is_playing,
            rate=playback.pacer.rate if playback.is_playing else None,
            is_moving=playback.is_moving,
            seek=self._seek_progress(),
            revision=document.revision,
            version=document.version,
            is_modified=document.is_modified,
            undo_label=document.undo_label,
            redo_label=document.redo_label,
            was_just_drawn=document.was_just_drawn,
            samples=list(document.log.samples),
            pattern=self._current_pattern(),
            commands_done=commands_done,
        )
        self.built_at = self._clock.now()
        playback.pacer.painting_time = self._clock.worked() - worked
        return frame

    def _camera_for(self, view: View) -> Camera:
        if view.camera is not self.shown.camera or not view.follows:
            self._camera = view.camera
        if view.follows and (bounds := self._playback.document.engine.bounds):
            self._camera = self._camera.following(bounds)
        return self._camera

    def _seek_progress(self) -> SeekProgress | None:
        playback = self._playback
        document = playback.document
        seek = playback.seek
        if playback.is_playing or not playback.is_moving or self._clock.now() - seek.began <= PROGRESS_SECONDS:
            return None
        return SeekProgress(document.goal, (document.generation - seek.first) / max(1, document.goal - seek.first))

    def _current_pattern(self) -> Pattern:
        """A snapshot for the classifier and other analysis. In a run it is renewed only as often as costs little."""
        began = self._clock.now()
        document = self._playback.document
        is_stepping = self._playback.is_playing or self._playback.is_moving
        if is_stepping and document.engine.is_plain and began < self._next_snapshot_time:
            return self._pattern
        old, new = self._pattern, document.pattern
        # The old object stays if nothing has changed, since it has its population and bounds worked out.
        is_same = new.board is old.board and new.generation == old.generation and new.rule == old.rule
        if not is_same or Description.of(old) != document.description:
            self._pattern = new
        self._next_snapshot_time = began + (self._clock.now() - began) / _SNAPSHOT_TIME_SHARE
        return self._pattern

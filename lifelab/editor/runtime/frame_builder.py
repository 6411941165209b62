"""Putting together the frames that a session publishes."""

from lifelab.core import Board, Pattern
from lifelab.editor.history.document import Description
from lifelab.editor.runtime.pacing import Clock
from lifelab.editor.runtime.playback import PROGRESS_SECONDS, Playback
from lifelab.editor.view.frames import Frame, View
from lifelab.editor.view.painter import Painter, ghost_layer, layer_of, proposal_layers, region_layer


class FrameBuilder:
    """Makes a frame of the newest view, moving the camera along if that follows the pattern."""

    def __init__(self, playback: Playback, painter: Painter, clock: Clock) -> None:
        self._playback, self._painter, self._clock = playback, painter, clock
        self.shown, self.built_at = View(), 0.0
        self._camera = self.shown.camera
        self._pattern, self._pattern_due = playback.document.pattern, 0.0

    def build(self, commands_done: int) -> Frame:
        began, worked = self._clock.now(), self._clock.worked()
        playback, document, view = self._playback, self._playback.document, self._painter.view
        if view.camera is not self.shown.camera or not view.follows:
            self._camera = view.camera
        self.shown = view
        if view.follows and (bounds := document.engine.bounds):
            self._camera = self._camera.following(bounds)
        camera, journey = self._camera, playback.journey
        is_long = playback.is_moving and not playback.is_playing and began - journey.began > PROGRESS_SECONDS
        share = (document.generation - journey.first) / max(1, document.goal - journey.first)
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
            journey=(document.goal, share) if is_long else None,
            revision=document.revision,
            version=document.version,
            is_modified=document.is_modified,
            undo_label=document.undo_label,
            redo_label=document.redo_label,
            samples=list(document.log.samples),
            pattern=self._current_pattern(),
            commands_done=commands_done,
        )
        self.built_at, playback.pacer.painting_time = self._clock.now(), self._clock.worked() - worked
        return frame

    def _current_pattern(self) -> Pattern:
        """A snapshot for the classifier and its kin; in a run, only as often as costs little."""
        began, playback, document = self._clock.now(), self._playback, self._playback.document
        if (
            began >= self._pattern_due
            or not (playback.is_playing or playback.is_moving)
            or not document.engine.is_plain
        ):
            pattern, old = document.pattern, self._pattern
            is_same = pattern.board is old.board and pattern.generation == old.generation and pattern.rule == old.rule
            if not is_same or Description.of(old) != document.description:
                self._pattern = pattern
            self._pattern_due = began + 15 * (self._clock.now() - began)
        return self._pattern

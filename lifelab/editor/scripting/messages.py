"""What the window and the script's process say to each other, as pickles."""

from typing import Literal, NamedTuple

from lifelab.core import Area, Pattern
from lifelab.editor.view.camera import Camera


class BoardState(NamedTuple):
    """A document as a script gets it and leaves it. `stages` end with the present pattern.

    Any before that are the boards that the script edited and then ran on, for the timeline to pass through.
    """

    stages: tuple[Pattern, ...]
    selection: Area | None = None
    camera: Camera = Camera()
    # Patterns that are to get tabs of their own.
    opened: tuple[Pattern, ...] = ()
    # Whether the first stage begins a new timeline.
    restarts: bool = False


class RunRequest(NamedTuple):
    """Run the console's input or, if it `is_file`, the script of that path."""

    source: str
    is_file: bool
    board: BoardState


class CompletionRequest(NamedTuple):
    """List the ways to go on from the end of this text."""

    source: str


class InputLine(NamedTuple):
    """The line that `input` is waiting for."""

    text: str


class Interrupt(NamedTuple):
    """Raise KeyboardInterrupt in the script."""


class ScriptOutput(NamedTuple):
    """Something for the console to show. A picture is a PNG; a question is the prompt of `input`."""

    kind: Literal["input", "text", "error", "remark", "picture", "question"]
    content: str | bytes


class Completions(NamedTuple):
    """Whole names, each to stand in place of the last `typed` letters."""

    names: list[str]
    typed: int = 0


class Finished(NamedTuple):
    """The end of a run. After a failure there is no `board`; if the pattern is as it was, that has no stages."""

    board: BoardState | None

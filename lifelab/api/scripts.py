"""Running a script on a board. This and the console are the only places where text is run as code."""

import ast
import os
import sys
import traceback
from pathlib import Path
from typing import Any

import lifelab
from lifelab.api.arguments import Source, given, warn
from lifelab.api.board import ScriptBoard
from lifelab.api.catalogue import Catalogue
from lifelab.core import Pattern
from lifelab.editor.scripting.messages import BoardState

_PACKAGE = str(Path(__file__).parent.parent) + os.sep
# The frames that lead up to the user's own.
_OURS = (_PACKAGE, ast.__file__)


def namespace_of(board: ScriptBoard) -> dict[str, Any]:
    return {"__name__": "__main__", "lifelab": lifelab, "Pattern": Pattern, "board": board, "catalogue": Catalogue()}


def run_file(path: str | os.PathLike[str], board: ScriptBoard) -> None:
    """The script can import the modules beside it. To exit with status 0 is merely to end."""
    code, folder = compile(Path(path).read_bytes(), os.fspath(path), "exec"), str(Path(path).absolute().parent)
    namespace = namespace_of(board) | {"__file__": os.fspath(path)}
    sys.path.append(folder)
    try:
        exec(code, namespace)
    except SystemExit as exit:
        if exit.code:
            raise
    finally:
        sys.path.remove(folder)
        # This closes the files that the script left open. The garbage collector would drop what they still buffer.
        namespace.clear()


def traceback_of(error: BaseException) -> str:
    """Without LifeLab's own frames, unless the fault may be LifeLab's."""
    if isinstance(error, SystemExit):
        return f"{error.code if isinstance(error.code, str) else f'The script has exited with status {error.code}.'}\n"
    report = traceback.TracebackException.from_exception(error)
    is_plain = isinstance(error, ValueError | TypeError | OSError | SyntaxError | KeyboardInterrupt)
    first = next((index for index, frame in enumerate(report.stack) if not frame.filename.startswith(_OURS)), None)
    frames = report.stack[first:] if first is not None or not is_plain else []
    inner = next((index for index, frame in enumerate(frames) if frame.filename.startswith(_PACKAGE)), None)
    report.stack = traceback.StackSummary.from_list(frames[:inner] if is_plain else frames)
    return "".join(report.format()).replace("lifelab.core.errors.", "")


def script(
    path: str | os.PathLike[str], pattern: Source | None = None, *, selection: tuple[int, int, int, int] | None = None
) -> Pattern:
    """Run a script with a pattern as its `board`, and give what it leaves there. By default all is selected."""
    board = ScriptBoard(BoardState((Pattern() if pattern is None else given(pattern, "script"),)))
    board.selection = selection or board.pattern.board.extent
    run_file(path, board)
    if board._state().opened:
        warn(["board.open needs the window, and has done nothing"])
    return board.pattern

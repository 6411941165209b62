"""`lifelab [FILE...]` opens the window; `lifelab COMMAND ...` runs without one."""

import difflib
import errno
import io
import os
import signal
import sys

from lifelab.cli import COMMANDS
from lifelab.cli.wildcards import expand
from lifelab.jobs.garbage import collect_nothing_at_exit, collect_seldom


def main() -> None:
    """Run the command or the window. Ctrl+C, a closed pipe and a full disk end it without a traceback."""
    if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING"):
        _write_utf8()
    try:
        try:
            _run(sys.argv[1:])
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        if not _is_closed_pipe(error):
            print(
                f"lifelab: {error.filename or 'the output cannot be written'}: {error.strerror or error}",
                file=sys.stderr,
            )
        # Python flushes once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        sys.exit(1)


def _write_utf8() -> None:
    """Into a pipe or a file, Python on Windows would write a code page that lacks most of the world's letters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports a write to a closed pipe as an invalid argument."""
    is_invalid_write = error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and is_invalid_write)


def _run(arguments: list[str]) -> None:
    first = arguments[0] if arguments else "-"
    if first not in COMMANDS and (meant := _command_meant(first)):
        if first.lower() not in ("help", "version"):
            print(f"lifelab: there is no command or file '{first}'; did you mean 'lifelab {meant}'?", file=sys.stderr)
            sys.exit(2)
        arguments = [*arguments[1:], f"--{meant}"]
    if arguments and (arguments[0] in COMMANDS or (arguments[0].startswith("-") and arguments[0] != "-")):
        collect_seldom()
        collect_nothing_at_exit()
        # An interruption inside a compiled module's import would come out as some other error.
        handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
        from lifelab.cli.app import build_app, run_command

        app = build_app(arguments[0])
        signal.signal(signal.SIGINT, handler)
        run_command(app, arguments)
    else:
        from lifelab.ui.launch import launch

        sys.exit(launch(expand(arguments)))


def _command_meant(word: str) -> str | None:
    """The command that a word is a slip for, unless it names a file or a pattern."""
    similar = difflib.get_close_matches(word.lower(), [*COMMANDS, "help", "version"], 1, 0.66)
    if not similar or word.startswith("-") or "." in word or os.path.exists(word):  # noqa: PTH110 - this one never raises
        return None
    from lifelab.catalogue import library

    return None if library.named(word) else similar[0]


if __name__ == "__main__":
    main()

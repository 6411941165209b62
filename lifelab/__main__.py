"""`lifelab [FILE...]` opens the window; `lifelab COMMAND ...` runs without one."""

import difflib
import glob
import os
import signal
import sys

from lifelab.cli import COMMANDS


def main() -> None:
    """Run the command or the window. Ctrl+C, a closed pipe and a full disk end it without a traceback."""
    try:
        try:
            _run(expanded(sys.argv[1:]) if sys.platform == "win32" else sys.argv[1:])
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            print(
                f"lifelab: {error.filename or 'the output cannot be written'}: {error.strerror or error}",
                file=sys.stderr,
            )
        # Python flushes once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        sys.exit(1)


def expanded(arguments: list[str]) -> list[str]:
    """The arguments with wildcards replaced by the files that they match, which Windows' shells leave to us."""
    found = (glob.glob(each) if {"*", "?"} & set(each) else [] for each in arguments)  # noqa: PTH207
    return [name for each, names in zip(arguments, found, strict=True) for name in sorted(names) or [each]]


def _run(arguments: list[str]) -> None:
    first = arguments[0] if arguments else "-"
    if first not in COMMANDS and (meant := _command_meant(first)):
        if first.lower() not in ("help", "version"):
            print(f"lifelab: there is no command or file '{first}'; did you mean 'lifelab {meant}'?", file=sys.stderr)
            sys.exit(2)
        arguments = [*arguments[1:], f"--{meant}"]
    if arguments and (arguments[0] in COMMANDS or (arguments[0].startswith("-") and arguments[0] != "-")):
        # An interruption inside a compiled module's import would come out as some other error.
        handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
        from lifelab.cli.app import build_app, run_command

        app = build_app(arguments[0])
        signal.signal(signal.SIGINT, handler)
        run_command(app, arguments)
    else:
        from lifelab.ui.launch import launch

        sys.exit(launch(arguments))


def _command_meant(word: str) -> str | None:
    """The command that a word is a slip for, unless it names a file or a pattern."""
    similar = difflib.get_close_matches(word.lower(), [*COMMANDS, "help", "version"], 1, 0.66)
    if not similar or word.startswith("-") or "." in word or os.path.exists(word):  # noqa: PTH110 - this one never raises
        return None
    from lifelab.catalogue import library

    return None if library.named(word) else similar[0]


if __name__ == "__main__":
    main()

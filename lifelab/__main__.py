"""`lifelab [FILE...]` opens the window; `lifelab COMMAND ...` runs without one."""

import sys

from lifelab.cli import COMMANDS


def main() -> None:
    arguments = sys.argv[1:]
    if arguments and (arguments[0] in COMMANDS or (arguments[0].startswith("-") and arguments[0] != "-")):
        from lifelab.cli.app import run_command

        run_command(arguments)
    else:
        from lifelab.ui.launch import launch

        sys.exit(launch(arguments))


if __name__ == "__main__":
    main()

"""The command line. Each command is the function `command` of the module of its name."""

COMMANDS = ("info", "run", "convert", "classify")

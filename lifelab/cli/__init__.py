"""The command line. Each command is `command`, a function or a group, of the module of its name."""

COMMANDS = (
    "info",
    "run",
    "rewind",
    "convert",
    "classify",
    "compare",
    "find",
    "replace",
    "recipe",
    "catalogue",
    "solve",
    "ships",
    "catalysts",
    "search",
    "collide",
    "enumerate",
    "photo",
    "script",
    "desktop",
)

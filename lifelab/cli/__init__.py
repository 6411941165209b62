"""The command line. Each command is `command` of the module of its name, or is built from a search's declaration."""

from lifelab.searches.registry import COMMANDS as SEARCH_COMMANDS

COMMANDS = (
    "info",
    "run",
    "rewind",
    "convert",
    "forum",
    "classify",
    "check",
    "compare",
    "find",
    "replace",
    "recipe",
    "parts",
    "lanes",
    "slide",
    "fill",
    "catalogue",
    "packs",
    *SEARCH_COMMANDS,
    "photo",
    "script",
    "desktop",
)

"""The list of searches. Each gets its page, its command and its Python function from its line here.

This module loads nothing, so a command that is no search pays nothing for them.
"""

import pkgutil
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lifelab.searches.specification import Search

# The words of each command, and the class that declares it, in the order in which the window shows them.
_SEARCHES = {
    "search": "soups.search:SoupSearch",
    "collide": "syntheses.workbench.collide:Collide",
    "enumerate": "still_lifes.search:StillLifeList",
    "route": "routes.task:RouteTask",
    "build oscillator": "building.tasks:BuildOscillator",
    "build gun": "building.tasks:BuildGun",
    "hunt": "hasslers.hunt.search:Hunt",
    "solve complete": "sat.tasks:Complete",
    "solve weld": "stators.tasks:Weld",
    "solve stator": "stators.tasks:Stator",
    "solve parent": "sat.tasks:Parent",
    "solve steps": "syntheses.step_search.task:StepSearch",
    "catalysts": "catalysts.task:Catalysts",
    "solve catalyst": "shaping.task:AnyCatalyst",
    "hasslers": "hasslers.task:Hasslers",
    "ships": "ships.task:Ships",
    "solve periodic": "sat.tasks:Periodic",
    "solve cleanup": "syntheses.workbench.cleanup.task:Cleanup",
    "solve soup": "syntheses.workbench.from_soup.task:SoupRecipe",
}
# What a command is for that has several searches under it.
GROUPS = {
    "build": "Build a pattern of the period that you give.",
    "solve": "Search for the cells that do what you want.",
}
COMMANDS = tuple(dict.fromkeys(words.split()[0] for words in _SEARCHES))


def _load(words: str) -> "type[Search[Any]]":
    return pkgutil.resolve_name(f"{__package__}.{_SEARCHES[words]}")


def searches_of(command: str) -> "dict[str, type[Search[Any]]]":
    """The searches of a command, by their last word."""
    return {words.split()[-1]: _load(words) for words in _SEARCHES if words.split()[0] == command}


def all_searches() -> "list[type[Search[Any]]]":
    return [_load(words) for words in _SEARCHES]

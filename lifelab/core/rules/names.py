"""The names by which rules are known."""

import re

NAMED_RULES = {
    "Conway's Life": "B3/S23",
    "HighLife": "B36/S23",
    "Day & Night": "B3678/S34678",
    "Seeds": "B2/S",
    "2x2": "B36/S125",
    "Morley": "B368/S245",
    "Maze": "B3/S12345",
    "Replicator": "B1357/S1357",
    "DryLife": "B37/S23",
    "Diamoeba": "B35678/S5678",
    "Life without Death": "B3/S012345678",
    "tlife": "B3/S2-i34q",
    "Just Friends": "B2-a/S12",
    "Three species": "B3/S23Minority",
    "Three species, majority": "B3/S23Majority",
}


_ALIASES = {"Life": "B3/S23", "Conway": "B3/S23", "Move": "B368/S245", "DayNight": "B3678/S34678"}


def _name_key(name: str) -> str:
    return re.sub(r"[\s'’_-]", "", name.lower().replace("&", "and"))


_BY_NAME = {_name_key(name): notation for name, notation in (NAMED_RULES | _ALIASES).items()}


def notation_of(text: str) -> str:
    """The notation of the rule with that name; any other text is given back."""
    return _BY_NAME.get(_name_key(text), text)

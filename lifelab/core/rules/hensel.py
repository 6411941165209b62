"""Hensel's letters, which name the arrangements of neighbours up to rotation and reflection."""

from functools import cache

# The bit of each neighbour in a rule table's index.
NEIGHBOUR_BITS = {"NW": 256, "N": 128, "NE": 64, "W": 32, "E": 8, "SW": 4, "S": 2, "SE": 1}
CENTRE = 16
ALL_NEIGHBOURS = 511 - CENTRE
# The same bits by each cell's (dx, dy), in reading order.
BIT_OF_CELL = {(dx, dy): 256 >> (3 * dy + dx + 4) for dy in (-1, 0, 1) for dx in (-1, 0, 1)}

_CLOCKWISE = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
_EXAMPLES = {
    1: {"c": "NW", "e": "N"},
    2: {"a": "NW N", "c": "NW NE", "e": "N W", "i": "W E", "k": "NE W", "n": "NE SW"},
    3: {
        "a": "NW N W", "c": "NW NE SW", "e": "N W E", "i": "NW N NE", "j": "N NE W",
        "k": "N E SW", "n": "NW NE W", "q": "N NE SW", "r": "NW W E", "y": "NW E SW",
    },
    4: {
        "a": "NW N NE W", "c": "NW NE SW SE", "e": "N W E S", "i": "NW NE W E", "j": "N W E SW",
        "k": "NW N E SW", "n": "NW N NE SW", "q": "N NE E SW", "r": "NW N W E", "t": "NW W E SW",
        "w": "N NE W SW", "y": "NW NE E SW", "z": "NE W E SW",
    },
}  # fmt: skip


@cache
def arrangements(count: int) -> dict[str, frozenset[int]]:
    """The neighbour bits of the arrangements of each letter that `count` neighbours take."""
    if count > 4:
        return {
            letter: frozenset(ALL_NEIGHBOURS ^ bits for bits in group)
            for letter, group in arrangements(8 - count).items()
        }
    return {letter: _images(example.split()) for letter, example in _EXAMPLES.get(count, {}).items()}


def _images(neighbours: list[str]) -> frozenset[int]:
    places = [_CLOCKWISE.index(name) for name in neighbours]
    return frozenset(
        sum(NEIGHBOUR_BITS[_CLOCKWISE[(direction * place + turn) % 8]] for place in places)
        for direction in (1, -1)
        for turn in (0, 2, 4, 6)
    )

"""The symmetry under which a pattern is searched for hasslers."""

from lifelab.core import ORIENTATIONS, Orientation, Pattern, PatternError, Rect, Rule, Symmetry, quoted
from lifelab.searches.sat.symmetries import SYMMETRIES, symmetry_named

# The symmetry that the pattern has.
OWN = "own"
SYMMETRY_CHOICES = (OWN, *SYMMETRIES)
_HALVES_PER_CELL = 2


def choice_named(text: str) -> str:
    return OWN if text.strip().lower() == OWN else symmetry_named(text)


def moves_under(name: str, rule: Rule) -> tuple[Orientation, ...]:
    """The orientations of a named symmetry, which the rule must treat alike."""
    moves = SYMMETRIES[name]
    if not set(moves) <= set(rule.orientations):
        raise PatternError(f"the rule {rule} does not have the symmetry {quoted(name)}")
    return moves


def _own_symmetry(pattern: Pattern) -> Symmetry:
    box = pattern.bounds
    assert box
    cells = pattern.alive.window(box)
    moves = [each for each in pattern.rule.orientations if cells.tobytes() == each.of_array(cells).tobytes()]
    # A box that is not square may have the same bytes when it is turned.
    return Symmetry.about(tuple(each for each in moves if box.width == box.height or not each.transposes), box)


def _turned_versions(moves: tuple[Orientation, ...]) -> list[tuple[Orientation, ...]]:
    """The same kind of symmetry with its mirrors in each direction, the given one first."""
    return [tuple(turn.inverse.then(move).then(turn) for move in moves) for turn in ORIENTATIONS]


def symmetry_for(pattern: Pattern, choice: str, centre: str, selection: Rect | None) -> Symmetry:
    """A chosen symmetry lies about the `centre`; else the pattern's middle if it has it; else the selection's."""
    own = _own_symmetry(pattern)
    if choice == OWN:
        if centre.strip():
            raise PatternError("a centre is for a chosen symmetry; the pattern's own lies about its middle")
        return own
    moves = moves_under(choice, pattern.rule)
    if centre.strip():
        return _about(moves, centre)
    for version in _turned_versions(moves):
        if set(version) <= set(own.moves):
            return own._replace(moves=version)
    box = selection or pattern.bounds
    assert box
    return Symmetry.about(moves, box)


def _about(moves: tuple[Orientation, ...], centre: str) -> Symmetry:
    try:
        x, y = (_HALVES_PER_CELL * float(part) for part in centre.split(","))
        is_on_grid = x.is_integer() and y.is_integer()
    except ValueError:
        is_on_grid = False
    if not is_on_grid:
        raise PatternError(f"a centre is x and y in whole or half cells, such as 4,7.5; not {quoted(centre)}")
    if any(move.transposes for move in moves) and (x + y) % _HALVES_PER_CELL:
        raise PatternError(f"that symmetry lies about the middle or the corner of a cell, unlike {quoted(centre)}")
    return Symmetry(moves, int(x), int(y))


def symmetry_in_words(moves: tuple[Orientation, ...]) -> str:
    """Its name among the choices."""
    exact = [name for name, named in SYMMETRIES.items() if set(named) == set(moves)]
    # Only the rising diagonal has no name of its own.
    return exact[0] if exact else "diagonal"

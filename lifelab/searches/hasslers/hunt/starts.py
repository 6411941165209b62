"""The starts of a hunt, in their fixed order: each active object in each place beside each centre of symmetry."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lifelab.analysis.objects.shape import array_of
from lifelab.core import Ints, Orientation, Rule, Symmetry
from lifelab.engines.kernels.catalysts.layout import WIDTH
from lifelab.searches.catalysts.trials.boards import key_of_shape
from lifelab.searches.hasslers.hunt.objects import ActiveObject
from lifelab.searches.sat.symmetries import SYMMETRIES

# The middle of an object is at most this many cells from the centre, across and down.
_RADIUS_CELLS = 12
# The middle of the window's middle cell, in half cells as a symmetry counts them.
_MIDDLE_HALVES = WIDTH - 1
# The centres that differ for each symmetry, as half cells to add to that: a cell's middle, an edge's, or a corner.
_CELL_OR_CORNER = ((0, 0), (1, 1))
_CELL_EDGE_OR_CORNER = ((0, 0), (0, 1), (1, 1))
_CENTRES = {
    "none": ((0, 0),),
    "mirror": ((0, 0), (1, 0)),
    "mirror-y": ((0, 0), (0, 1)),
    "diagonal": ((0, 0),),
    "half-turn": _CELL_EDGE_OR_CORNER,
    "two-mirrors": _CELL_EDGE_OR_CORNER,
    "two-diagonals": _CELL_OR_CORNER,
    "quarter-turn": _CELL_OR_CORNER,
    "square": _CELL_OR_CORNER,
}
# The columns of the table of starts.
_OBJECT, _SYMMETRY, _FORM, _X, _Y, _DISTANCE = range(6)
# No doubled distance from the centre is this large, so three numbers can be packed into one for comparing.
_PACKING = 1000


class Start(NamedTuple):
    """An object with its copies. The cells and the symmetry are counted from the window's corner."""

    object_name: str
    symmetry_name: str
    symmetry: Symmetry
    cells: Ints


class Starts:
    """Those nearest to their centre come first, and none is another turned or mirrored."""

    def __init__(self, objects: Sequence[ActiveObject], symmetry_names: Sequence[str], rule: Rule) -> None:
        self._objects = objects
        self._symmetries = [
            (name, Symmetry(SYMMETRIES[name], _MIDDLE_HALVES + dx, _MIDDLE_HALVES + dy))
            for name in symmetry_names
            for dx, dy in _CENTRES[name]
        ]
        self._forms = [_forms_of(each, rule) for each in objects]
        tables = []
        for number, forms in enumerate(self._forms):
            for index, (_, symmetry) in enumerate(self._symmetries):
                places = _places(forms, symmetry, rule)
                tables.append(np.column_stack([np.full((len(places), 2), (number, index)), places]))
        table = np.concatenate(tables)
        self._table = table[np.argsort(table[:, _DISTANCE], kind="stable")]

    def __len__(self) -> int:
        return len(self._table)

    def __getitem__(self, index: int) -> Start:
        row = self._table[index].tolist()
        name, symmetry = self._symmetries[row[_SYMMETRY]]
        form = self._forms[row[_OBJECT]][row[_FORM]]
        cells = symmetry.images((row[_X] + x, row[_Y] + y) for y, x in np.argwhere(form).tolist())
        return Start(self._objects[row[_OBJECT]].name, name, symmetry, np.array(sorted(cells)))


def _forms_of(active: ActiveObject, rule: Rule) -> list[Ints]:
    """Its distinct orientations, as arrays."""
    upright = array_of(np.array(active.cells))
    forms = (orientation.of_array(upright) for orientation in rule.orientations)
    return list({key_of_shape(form): form for form in forms}.values())


def _keeps(turn: Orientation, symmetry: Symmetry) -> bool:
    """Whether a whole start, turned so about its centre, is a start of the same symmetry."""
    if turn.transposes and (symmetry.x + symmetry.y) % 2:
        return False
    return {turn.inverse.then(move).then(turn) for move in symmetry.moves} == set(symmetry.moves)


def _places(forms: list[Ints], symmetry: Symmetry, rule: Rule) -> Ints:
    """Rows of a form's number, the x and y of its corner, and the square of its doubled distance from the centre."""
    numbers = {key_of_shape(form): number for number, form in enumerate(forms)}
    turns = [turn for turn in rule.orientations if _keeps(turn, symmetry)]
    steps = np.arange(WIDTH)
    corners = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    rows = []
    for number, form in enumerate(forms):
        # In half cells, from the centre to the form's middle.
        offsets = 2 * corners + form.shape[::-1] - 1 - (symmetry.x, symmetry.y)
        is_near = (abs(offsets) <= 2 * _RADIUS_CELLS).all(axis=1)
        offsets = offsets[is_near]
        # To slide along a lone mirror changes nothing, so the middle of all the copies keeps to the centre.
        drift = sum(move.of_cells(offsets) for move in symmetry.moves)
        is_kept = (np.abs(drift) <= len(symmetry.moves)).all(axis=1)
        own = _packed(number, offsets)
        for turn in turns:
            is_kept &= own <= _packed(numbers[key_of_shape(turn.of_array(form))], turn.of_cells(offsets))
        distances = (offsets**2).sum(axis=1)
        rows.append(np.column_stack([np.full(len(offsets), number), corners[is_near], distances])[is_kept])
    return np.concatenate(rows)


def _packed(number: int, offsets: Ints) -> Ints:
    return (number * _PACKING + offsets[:, 0]) * _PACKING + offsets[:, 1]

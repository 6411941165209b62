"""Learning by simulation how a still life works as a catalyst.

It is tried in every place round some hundreds of small soups. Each time that it recovers shows a way to touch it, and
the damage that it then goes through. A cell that no damage includes may never change. A pruned search keeps to the
commoner contacts and damages, and so gives up on most places within a generation or two. The soups are always the
same, so every machine learns the same.
"""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lifelab.core import Ints, Mask, Orientation, Progress, Rule
from lifelab.engines.kernels.catalysts.layout import HEIGHT, WIDTH, Limits, Tables
from lifelab.searches.catalysts.options import HOLD_GENERATIONS, RECOVERY_GENERATIONS
from lifelab.searches.catalysts.trials.boards import border, grown, key_of_shape, mask_of, small_soup, stepping_for
from lifelab.searches.catalysts.trials.goal import goal_of
from lifelab.searches.catalysts.trials.room import room_for
from lifelab.searches.catalysts.trials.searching import Portion, Trials
from lifelab.searches.catalysts.trials.stock import (
    NEIGHBOURHOODS,
    Habits,
    contacts_of,
    keys_of_damages,
    neighbourhoods_of,
    stock_of,
    turned_habits,
)

# How many places are tried. A symmetric still life needs fewer, since each recovery shows its mirror images too.
_PLACES = 400_000
# Under some rules, soups die before they touch anything.
_MAX_SOUPS = 3000
_SOUP_SIDE = 6
_LAST_CONTACT = 60
# With fewer recoveries than this, too little is known of a still life to rule anything out.
_LEAST_RECOVERIES = 50
_STILL_LIFES_REMEMBERED = 64
# In a pruned search, a catalyst that fails this soon after its contact is helped by the very next one, or not at all.
URGENT_GENERATIONS = 8
_LIMITS = Limits(
    first_contact=_LAST_CONTACT,
    last_contact=_LAST_CONTACT,
    recovery=RECOVERY_GENERATIONS,
    hold=HOLD_GENERATIONS,
    must_last=False,
    waits_for_recovery=False,
    late_help=0,
    drops_idle=False,
    urgency=0,
    horizon=_LAST_CONTACT + RECOVERY_GENERATIONS + HOLD_GENERATIONS,
    allows_clashes=False,
)


class _Recoveries(NamedTuple):
    """What one still life has been seen to do, as masks over its box."""

    # For each recovery, the reaction just before the contact, with one more cell on each side.
    reactions: Mask
    # Each generation's damage, and the number of the recovery that it belongs to.
    damages: Mask
    owners: Ints

    def turned(self, orientations: Sequence[Orientation]) -> "_Recoveries":
        """All of them, in each of those orientations."""
        return _Recoveries(
            np.concatenate([each.of_array(self.reactions) for each in orientations]),
            np.concatenate([each.of_array(self.damages) for each in orientations]),
            np.concatenate([self.owners + index * len(self.reactions) for index in range(len(orientations))]),
        )


_remembered: dict[tuple[Rule, tuple[int, ...], bytes], _Recoveries] = {}
_remembered_lock = threading.Lock()


def habits_of(shapes: Sequence[Mask], rule: Rule, share: float, progress: Progress) -> list[Habits | None]:
    """For each shape, what the commonest `share` of its recoveries need. The rule is that of the open plane."""
    of_upright: dict[object, Habits | None] = {}
    habits = []
    for shape in shapes:
        # What is learned of one orientation holds for all that the rule treats alike.
        turn = min(rule.orientations, key=lambda each: key_of_shape(each.of_array(shape)))
        upright = turn.of_array(shape)
        if key_of_shape(upright) not in of_upright:
            of_upright[key_of_shape(upright)] = _commonest(
                _recoveries_of(upright, rule, progress), upright, rule, share
            )
        learned = of_upright[key_of_shape(upright)]
        habits.append(turned_habits(learned, turn.inverse) if learned else None)
    return habits


def _recoveries_of(shape: Mask, rule: Rule, progress: Progress) -> _Recoveries:
    key = (rule, *key_of_shape(shape))
    with _remembered_lock:
        recoveries = _remembered.get(key)
    if recoveries is None:
        recoveries = _simulated(shape, rule, progress)
        with _remembered_lock:
            if len(_remembered) >= _STILL_LIFES_REMEMBERED:
                _remembered.clear()
            _remembered[key] = recoveries
    return recoveries


def _soup(number: int) -> Ints:
    return small_soup(f"soup {number}", _SOUP_SIDE, (WIDTH - _SOUP_SIDE) // 2, (HEIGHT - _SOUP_SIDE) // 2)


def _simulated(shape: Mask, rule: Rule, progress: Progress) -> _Recoveries:
    height, width = shape.shape
    symmetries = [each for each in rule.orientations if np.array_equal(each.of_array(shape), shape)]
    # A trace takes in a cell beyond the shape's rim.
    room = room_for([shape], border(2))
    trials = Trials(Tables(stepping_for(rule), stock_of([shape], rule), room, _LIMITS, goal_of()))
    traces = [np.zeros((0, RECOVERY_GENERATIONS + 2, height + 2), np.int64)]
    lengths = [np.zeros(0, np.int64)]
    places = 0
    for number in range(_MAX_SOUPS):
        for batch in trials.proposals(_soup(number), Portion(1), progress):
            traces.append(trials.traces(batch, height + 2))
            lengths.append(batch.recovered[:, 0] - batch.places["contact"][:, 0] + 1)
        places += trials.dealt
        if places * len(symmetries) >= _PLACES:
            break
    boxes = np.concatenate(traces)
    owners, ages = np.nonzero(np.arange(1, boxes.shape[1]) < np.concatenate(lengths)[:, None])
    damages = (mask_of(boxes[owners, ages + 1, 1:-1] >> 1, width) ^ shape) & grown(shape)
    is_damaged = damages.any(axis=(1, 2))
    reactions = mask_of(boxes[:, 0], width + 2) & ~np.pad(shape, 1)
    return _Recoveries(reactions, damages[is_damaged], owners[is_damaged]).turned(symmetries)


def _contacts_in(reactions: Mask, shape: Mask, rule: Rule) -> tuple[Ints, Ints]:
    """For each contact: the number of its reaction, and its flat index in `Habits.contacts`."""
    neighbourhoods = neighbourhoods_of(reactions).reshape(len(reactions), shape.size)
    indices = neighbourhoods * shape.size + np.arange(shape.size)
    owners, cells = np.nonzero(contacts_of(shape, rule).ravel()[indices])
    return owners, indices[owners, cells]


def _commonest(recoveries: _Recoveries, shape: Mask, rule: Rule, share: float) -> Habits | None:
    """A recovery counts as being as rare as the rarest of its contacts and damages."""
    count = len(recoveries.reactions)
    if count < _LEAST_RECOVERIES:
        return None
    contact_owners, contact_indices = _contacts_in(recoveries.reactions, shape, rule)
    damage_keys = keys_of_damages(recoveries.damages)
    frequencies = np.full(count, count)
    for owners, keys in (contact_owners, contact_indices), (recoveries.owners, damage_keys):
        _, inverse, counts = np.unique(keys, return_inverse=True, return_counts=True)
        np.minimum.at(frequencies, owners, counts[inverse])
    is_kept = frequencies >= np.sort(frequencies)[int((1 - share) * count)]
    contacts = np.zeros((NEIGHBOURHOODS, *shape.shape), bool)
    contacts.ravel()[contact_indices[is_kept[contact_owners]]] = True
    kept_damages = np.flatnonzero(is_kept[recoveries.owners])
    _, distinct = np.unique(damage_keys[kept_damages], return_index=True)
    fixed = grown(shape) & ~recoveries.damages.any(axis=0)
    return Habits(contacts, recoveries.damages[kept_damages[distinct]], fixed)

"""What a set of catalysts does, in a few words, and which results come first."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from lifelab.analysis.objects.signals import Signal
from lifelab.analysis.reaction_findings import Reaction
from lifelab.analysis.words.names import capitalised, in_sentence
from lifelab.analysis.words.objects import census_words, objects_in_words
from lifelab.analysis.words.reactions import effect_of
from lifelab.core import Rule, counted
from lifelab.searches.catalysts.finds import Fate, Find

# A title is a phrase for up to this many kinds of object, and beyond that a list of the commonest.
_MAX_KINDS_IN_PHRASE = 3
_MAX_KINDS_IN_LIST = 4
# In ranking, an object that is lost is as bad as this many that are left over.
_WEIGHT_OF_LOSS = 2
_CENSUSES_REMEMBERED = 4096


def input_in_words(signals: Sequence[Signal]) -> str:
    """Such as `the glider`, `the 2 gliders` or `the reaction`."""
    names = Counter(in_sentence(signal.kind.name) for signal in signals)
    if len(names) != 1:
        return "the reaction"
    [(name, count)] = names.items()
    return f"the {name}" if count == 1 else f"the {counted(count, name)}"


def title_of(find: Find, input_words: str, rule: Rule) -> str:
    fate = find.fate
    if find.reaction and find.reaction["outputs"]:
        return _reaction_title(find.reaction)
    if fate is None:
        return "Not seen to settle"
    left_over = _left_over_words(frozenset(fate.left_over.items()), rule)
    if fate.is_clean:
        return f"Turns {input_words} into {left_over}" if fate.left_over else f"Eats {input_words}"
    title = f"Leaves {left_over}"
    if fate.lost_objects:
        title += f"; {counted(fate.lost_objects, 'object')} of the pattern lost"
    if fate.loses_catalyst:
        title += "; a catalyst is lost later"
    return title


def _reaction_title(reaction: Reaction) -> str:
    title = f"Conduit {reaction['turn']}{reaction['delay']}" if reaction["turn"] else capitalised(effect_of(reaction))
    if reaction["repeat_time"]:
        title += f", repeat time {reaction['repeat_time']:,}"
    return title


@lru_cache(maxsize=_CENSUSES_REMEMBERED)
def _left_over_words(census: frozenset[tuple[str, int]], rule: Rule) -> str:
    if not census:
        return "nothing"
    if len(census) > _MAX_KINDS_IN_PHRASE:
        return census_words(dict(census), rule, _MAX_KINDS_IN_LIST)
    return objects_in_words(dict(census), rule)


def rank_of(find: Find) -> tuple[int, float]:
    """Conduits and reflectors come first, the quickest of them first; then what else works; then the least mess."""
    if find.reaction and find.reaction["outputs"]:
        return 0, find.reaction["repeat_time"] or math.inf
    return 1 if find.works else 2, _mess(find.fate)


def _mess(fate: Fate | None) -> float:
    if fate is None:
        return math.inf
    return sum(fate.left_over.values()) + _WEIGHT_OF_LOSS * (fate.lost_objects + fate.loses_catalyst)

"""A ship's numbers, its distance from the target, and what a slide or a filling gives, in words."""

from collections.abc import Iterable, Sequence

from lifelab.analysis.objects.signals import Signal
from lifelab.analysis.words.names import in_sentence, things_in_words
from lifelab.circuits.adjusting.filling import Filling
from lifelab.circuits.adjusting.loops import RunningLoop
from lifelab.circuits.adjusting.sliding import Slide
from lifelab.circuits.measuring import ShipNumbers
from lifelab.circuits.target import Miss, Target
from lifelab.core import counted, short_number

# Of a loop's fillings, a sentence names no more than these, with the shortest periods.
_MAX_PERIODS_NAMED = 16


def numbers_words(numbers: ShipNumbers) -> str:
    """Such as `heading south-east, lane 7, colour 1, timing 34`."""
    phrases = [f"heading {numbers.heading}", f"lane {short_number(numbers.lane)}"]
    if numbers.colour is not None:
        phrases.append(f"colour {numbers.colour}")
    phrases.append(f"timing {short_number(numbers.timing)}")
    return ", ".join(phrases)


def miss_words(miss: Miss) -> str:
    """Such as `2 lanes left, 5 generations early, wrong colour`; empty for a hit."""
    phrases = []
    if miss.is_turned:
        phrases.append("faces another way")
    phrases += _signed(miss.lanes_left, "lane", "left", "right")
    phrases += _signed(miss.cells_right, "cell", "right", "left")
    phrases += _signed(miss.cells_down, "cell", "down", "up")
    phrases += _signed(miss.generations_early, "generation", "early", "late")
    if miss.has_wrong_colour:
        phrases.append("wrong colour")
    return ", ".join(phrases)


def countdown_words(signals: Iterable[Signal], generation: int, target: Target | None) -> str:
    """How the nearest of some signals misses the target. Empty if there is none, or no signal is of its kind."""
    miss = target.nearest_miss(signals, generation) if target else None
    if miss is None:
        return ""
    return f"Off target: {words}" if (words := miss_words(miss)) else "On target"


def signal_count_words(loop: RunningLoop, count: int) -> str:
    """Such as `8 gliders`."""
    name = loop.track.gate.signal.kind.name
    return f"1 {in_sentence(name)}" if count == 1 else things_in_words({name: count})


def loop_words(loop: RunningLoop) -> str:
    """Such as `period 61, with 8 gliders in a lap of 488`."""
    return f"period {loop.period:,}, with {signal_count_words(loop, len(loop.times))} in a lap of {loop.track.lap:,}"


def fillings_words(fillings: Sequence[Filling], loop: RunningLoop) -> str:
    """Such as `filling gives period 244, 122 or 61`; empty if none gives another period than the loop has."""
    periods = sorted({filling.period for filling in fillings} - {loop.period})[:_MAX_PERIODS_NAMED]
    if not periods:
        return ""
    *longer, shortest = (f"{period:,}" for period in reversed(periods))
    choices = f"{', '.join(longer)} or {shortest}" if longer else shortest
    return f"filling gives period {choices}"


def delay_words(delay: int) -> str:
    """Such as `delay +16`."""
    return f"delay {delay:+,}" if delay else "the same delay"


def slide_words(slide: Slide) -> str:
    if slide.loop:
        return loop_words(slide.loop.loop)
    if slide.delay is not None:
        return delay_words(slide.delay)
    [shift] = _signed(slide.lane_shift, "lane", "further left", "further right") or ["on the same lane"]
    return f"the output is {shift}"


def _signed(amount: int, noun: str, if_positive: str, if_negative: str) -> list[str]:
    """A phrase, or none if the amount is 0."""
    if not amount:
        return []
    return [f"{counted(abs(amount), noun)} {if_positive if amount > 0 else if_negative}"]

"""Building each kind of classification, with its sentence."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from lifelab.analysis.classify.classification import Classification
from lifelab.analysis.classify.emission import Emission
from lifelab.analysis.known_patterns import name_of
from lifelab.analysis.objects.cycle import Cycle, kind_of
from lifelab.analysis.objects.measures import Measures, heading_of, speed_of
from lifelab.analysis.words import in_sentence, things_in_words, with_article
from lifelab.core import Cell, Pattern, Rect, Rule, counted

# A methuselah is small and takes long: at least this many generations, and this many for each cell.
_LONG_LIFE, _LONG_LIFE_PER_CELL = 100, 10


def ranked(census: Mapping[str, int]) -> dict[str, int]:
    return dict(sorted(census.items(), key=lambda item: (-item[1], item[0])))


def motion_words(period: int, displacement: tuple[int, int], has_heading: bool = True) -> str:
    """A period and speed in words, such as `period 4, c/4 diagonal, heading south-east`."""
    speed = speed_of(period, displacement)
    heading = speed and has_heading and f"heading {heading_of(displacement)}"
    return ", ".join(part for part in (f"period {period:,}", speed, heading) if part)


def census_words(census: Mapping[str, int], rule: Rule, most: int = 12) -> str:
    """Such as `8 × block, 6 × glider`."""
    items = [f"{count:,} × {in_sentence(name_of(code, rule) or code)}" for code, count in ranked(census).items()]
    return ", ".join(items[:most]) + (f" and {counted(len(items) - most, 'more kind')}" if len(items) > most else "")


def objects_in_words(census: Mapping[str, int], rule: Rule) -> str:
    """Such as `a block` or `2 gliders and a beehive`; past three kinds, only their number."""
    if len(census) > 3:
        return counted(sum(census.values()), "object")
    names: Counter[str] = Counter()
    for code, count in ranked(census).items():
        names[name_of(code, rule) or "unnamed object"] += count
    return things_in_words(names)


def empty() -> Classification:
    return Classification("empty", "Empty")


def periodic(
    rule: Rule,
    period: int,
    displacement: tuple[int, int],
    apgcode: str | None,
    census: Mapping[str, int],
    cycle: Cycle | None,
    measures: Measures | None,
) -> Classification:
    """The verdict on a still life, an oscillator or a spaceship."""
    kind = kind_of(period, displacement)
    return Classification(
        kind,
        "Still life" if kind == "still life" else f"{kind.capitalize()}, {motion_words(period, displacement)}",
        period,
        displacement,
        speed_of(period, displacement),
        apgcode,
        name_of(apgcode, rule),
        ranked(census),
        measures.heat if measures else None,
        measures.volatility if measures else None,
        measures.mod if measures else None,
        cycle=cycle,
        measures=measures,
        rule=rule,
    )


def dies(pattern: Pattern, lifespan: int) -> Classification:
    return Classification("dies", f"Dies at generation {pattern.generation + lifespan:,}", lifespan=lifespan)


def settles(
    pattern: Pattern, lifespan: int, population: int, census: Mapping[str, int], outcome: Classification | None
) -> Classification:
    """The verdict on a pattern that settles. `outcome` is what the final board is, if it repeats as a whole."""
    when, count = f"generation {pattern.generation + lifespan:,}", sum(census.values())
    objects, ends_as, is_methuselah = counted(count, "object"), None, False
    if not lifespan:
        summary = f"{objects} that never meet"
    elif outcome and outcome.name:
        summary = f"Becomes {with_article(outcome.name)} at {when}"
    elif outcome and outcome.period and outcome.displacement and count <= 1:
        motion = f", {motion_words(outcome.period, outcome.displacement)}," if outcome.kind != "still life" else ""
        summary, ends_as = f"Becomes {with_article(outcome.kind)}{motion} at {when}", outcome.kind
    elif lifespan >= max(_LONG_LIFE, _LONG_LIFE_PER_CELL * pattern.population):
        summary, is_methuselah = f"Methuselah: settles at {when} into {objects}", True
    else:
        summary = f"Settles at {when} into {objects}"
    result = Classification("settles", summary, census=ranked(census), lifespan=lifespan, final_population=population)
    return replace(result, is_methuselah=is_methuselah, ends_as=ends_as, outcome=outcome)


def emits(rule: Rule, emission: Emission, from_the_start: bool) -> Classification:
    """The verdict on a gun, a puffer or a rake."""
    kind, period, displacement = emission.kind, emission.period, emission.displacement
    names = [name_of(apgcode, rule) for apgcode in emission.emits]
    title = f"{names[0]} gun" if kind == "gun" and len(names) == 1 and names[0] else kind.capitalize()
    return Classification(
        kind,
        f"{title if from_the_start else f'Becomes {with_article(title)}'}, {motion_words(period, displacement)}",
        period,
        None if kind == "gun" else displacement,
        speed_of(period, displacement),
        emits=ranked(emission.emits),
        is_delayed=not from_the_start,
    )


def growing(growth: str, generations: int) -> Classification:
    manner = {"linear": " linearly", "quadratic": " quadratically", "other": ""}[growth]
    return Classification("growing", f"Seen to grow{manner} over {generations:,} generations", growth=growth)


def with_box(gun: Classification, box: Rect, generation: int) -> Classification:
    return replace(gun, summary=f"{gun.summary}, in {box.width:,} × {box.height:,}", box=box, steady_from=generation)


def wickstretcher(period: int, moves: list[Cell]) -> Classification:
    speeds = sorted((speed_of(period, move) or "" for move in moves), reverse=True)
    ends = (
        f"its ends move at {speeds[0]} and {speeds[1]}"
        if all(speeds)
        else f"one end moves at {speeds[0]}, and the other stays"
    )
    ends = f"both ends move at {speeds[0]}" if speeds[0] == speeds[1] else ends
    return Classification(
        "growing", f"Wickstretcher: {ends}", growth="linear", family="wickstretcher", family_detail=ends
    )


def spacefiller(speeds: list[Fraction], generations: int) -> Classification:
    """`speeds` are those of the four sides of its box."""
    words = [speed_of(each.denominator, (each.numerator, 0)) or "0 " for each in sorted(set(speeds), reverse=True)]
    ends = " and ".join(each.split()[0] for each in words)
    detail = f"its ends move at {ends}, as seen over {generations:,} generations"
    return Classification(
        "growing", f"Spacefiller: {detail}", growth="quadratic", family="spacefiller", family_detail=detail
    )


def undecided(generations: int, reason: str = "") -> Classification:
    span = counted(generations, "generation")
    summary = f"Undecided{f' after {span}' if generations or not reason else ''}{f': {reason}' if reason else ''}"
    return Classification("undecided", summary, generations=generations, reason=reason)

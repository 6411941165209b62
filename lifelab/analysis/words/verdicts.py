"""A finding in words: the one line of its summary, and the panel's title and sentence."""

from collections.abc import Sequence

from lifelab.analysis.findings import (
    BoardPart,
    Dies,
    Doubt,
    Emits,
    Empty,
    Finding,
    Grows,
    Repeats,
    Settles,
    Stretches,
    Undecided,
)
from lifelab.analysis.known_patterns import name_of
from lifelab.analysis.objects.cycle import kind_of
from lifelab.analysis.objects.measures import fraction_of_light, heading_of, speed_of
from lifelab.analysis.words.names import capitalised, in_sentence, things_in_words, with_article
from lifelab.analysis.words.objects import motion_words, objects_in_words
from lifelab.core import Cell, Pattern, Rule, counted, short_number

# With more kinds of part than this, words only count them.
_MAX_KINDS_NAMED = 3
_DOUBTS = {
    Doubt.NOT_SETTLED: "it has not settled",
    Doubt.MEETING_AHEAD: "objects may meet later",
    Doubt.TOO_LARGE: "it is too large to take apart; select a part of it",
    Doubt.AMONG_BOUNDARIES: "LifeLab cannot tell what it does among its boundary cells",
    Doubt.OUTDATED: "it is yet to be classified again",
}
_MANNERS = {"linear": " linearly", "quadratic": " quadratically", "other": ""}


def summary_of(finding: Finding, pattern: Pattern) -> str:
    """One line that says all, but for the name of a pattern that is one named thing."""
    match finding:
        case Empty():
            return "Empty"
        case Dies():
            return f"Dies at generation {pattern.generation + finding.lifespan:,}"
        case Repeats():
            return _headed(_listed_parts(finding, pattern.rule), _kind_and_motion(finding.period, finding.move))
        case Settles():
            return _settling_summary(finding, pattern)
        case Emits():
            return _source_summary(finding, pattern)
        case Stretches() | Grows():
            return _headed(_family(finding), _growth_words(finding, pattern))
        case Undecided():
            return _undecided_summary(finding)


def title_of(finding: Finding, pattern: Pattern) -> str:
    """A few words for a pattern that has no name."""
    match finding:
        case Empty():
            return "Nothing here"
        case Dies():
            return "Dies out"
        case Repeats() | Settles() if finding.loose_count:
            return _listed_parts(finding, pattern.rule) or counted(finding.loose_count, "object")
        case Repeats():
            return capitalised(kind_of(finding.period, finding.move))
        case Settles():
            return _settling_title(finding, pattern)
        case Emits():
            return _source_title(finding, pattern.rule)
        case Stretches() | Grows():
            return _family(finding) or "Growing"
        case Undecided():
            return "Undecided"


def sentence_of(finding: Finding, pattern: Pattern, name: str | None) -> str:
    """One plain sentence to stand under the title, or under the `name` if there is one. It repeats neither."""
    match finding:
        case Empty():
            return "Draw or place a pattern, and this panel says what it is."
        case Dies():
            return f"The last cell goes at generation {short_number(pattern.generation + finding.lifespan)}."
        case Repeats():
            return _repeating_sentence(finding, name)
        case Settles():
            return _settling_sentence(finding, pattern, name)
        case Emits():
            return _source_sentence(finding, pattern, name)
        case Stretches() | Grows():
            return f"{_headed(_family(finding) if name else '', _growth_words(finding, pattern))}."
        case Undecided() if finding.generations:
            return f"After {counted(finding.generations, 'generation')}, {_DOUBTS[finding.doubt]}."
        case Undecided():
            return f"{capitalised(_DOUBTS[finding.doubt])}."


def part_name(part: BoardPart, rule: Rule) -> str:
    """Its name, or else what it is: `Glider gun`, `Oscillator of period 7`."""
    if part.name:
        return part.name
    if part.kind == "gun" and part.emits and len(part.emits) == 1:
        [ship] = part.emits
        if ship_name := name_of(ship, rule):
            return f"{ship_name} gun"
    if part.emits or not part.period or part.kind == "still life":
        return capitalised(part.kind)
    return f"{capitalised(part.kind)} of period {part.period:,}"


def parts_words(parts: Sequence[BoardPart], rule: Rule) -> str:
    """Such as `Gosper glider gun, Pulsar, 2 × Block`."""
    counts = _counts_by_name(parts, rule)
    return ", ".join(name if count == 1 else f"{count:,} × {name}" for name, count in counts.items())


def _counts_by_name(parts: Sequence[BoardPart], rule: Rule) -> dict[str, int]:
    counts: dict[str, int] = {}
    for part in parts:
        name = part_name(part, rule)
        counts[name] = counts.get(name, 0) + part.count
    return counts


def _headed(heading: str, words: str) -> str:
    return f"{heading}: {words}" if heading else capitalised(words)


def _listed_parts(finding: Repeats | Settles, rule: Rule) -> str:
    """The names of its parts, if it is a few loose ones."""
    if not finding.loose_count or len(finding.parts) > _MAX_KINDS_NAMED:
        return ""
    return parts_words(finding.parts, rule)


def _kind_and_motion(period: int, move: Cell) -> str:
    kind = kind_of(period, move)
    return kind if kind == "still life" else f"{kind}, {motion_words(period, move)}"


def _how_often(period: int) -> str:
    return f"every {counted(period, 'generation')}" if period > 1 else "every generation"


def _moving_words(move: Cell) -> str:
    return f"moves {counted(max(map(abs, move)), 'cell')} {heading_of(move)}"


def _subject(kind: str, name: str | None) -> str:
    """How a sentence begins. It gives the kind, unless the title does."""
    if name and kind not in name.lower():
        return f"{capitalised(with_article(kind))}: it"
    return "It"


def _repeating_sentence(finding: Repeats, name: str | None) -> str:
    is_moving = any(finding.move)
    if finding.loose_count and not name:
        if is_moving:
            return "They will never meet."
        if finding.period == 1:
            return "All have settled, and the board no longer changes."
        return f"All have settled, and the board repeats {_how_often(finding.period)}."
    subject = _subject(kind_of(finding.period, finding.move), name)
    if is_moving:
        return f"{subject} {_moving_words(finding.move)} {_how_often(finding.period)}."
    if finding.period == 1:
        return f"{subject} never changes."
    return f"{subject} repeats {_how_often(finding.period)}."


def _settling_summary(finding: Settles, pattern: Pattern) -> str:
    when = f"generation {pattern.generation + finding.lifespan:,}"
    objects = counted(finding.object_count, "object")
    whole = finding.as_one_object
    if not finding.lifespan:
        return _headed(_listed_parts(finding, pattern.rule), f"{objects} that never meet")
    if whole and whole.name:
        return f"Becomes {with_article(whole.name)} at {when}"
    if whole:
        kind = kind_of(whole.period, whole.move)
        motion = "" if kind == "still life" else f", {motion_words(whole.period, whole.move)},"
        return f"Becomes {with_article(kind)}{motion} at {when}"
    if finding.is_methuselah(pattern.population):
        return f"Methuselah: settles at {when} into {objects}"
    return f"Settles at {when} into {objects}"


def _settling_title(finding: Settles, pattern: Pattern) -> str:
    whole = finding.as_one_object
    if whole and not whole.name:
        return f"Ends as {with_article(kind_of(whole.period, whole.move))}"
    return "Methuselah" if finding.is_methuselah(pattern.population) else "Still changing"


def _settling_sentence(finding: Settles, pattern: Pattern, name: str | None) -> str:
    if not finding.lifespan:
        return "Its parts will never meet." if name else "They will never meet."
    when = f"generation {short_number(pattern.generation + finding.lifespan)}"
    whole = finding.as_one_object
    if whole and not whole.name and not name:
        period = f", with a period of {whole.period:,}" if whole.period > 1 else ""
        return f"It gets there at {when}{period}."
    if finding.census:
        made = objects_in_words(finding.census, pattern.rule)
    elif whole:
        made = with_article(kind_of(whole.period, whole.move))
    else:
        made = _few_parts(finding.parts, pattern.rule)
    return f"It settles at {when} into {made}."


def _few_parts(parts: Sequence[BoardPart], rule: Rule) -> str:
    """Such as `a pulsar and 2 blocks`; of many kinds, only their number."""
    counts = _counts_by_name(parts, rule)
    if len(counts) > _MAX_KINDS_NAMED:
        return counted(sum(counts.values()), "object")
    return things_in_words(counts)


def _seen_words(seen_until: int | None, pattern: Pattern) -> str:
    return "" if seen_until is None else f", as seen up to generation {pattern.generation + seen_until:,}"


def _source_title(finding: Emits, rule: Rule) -> str:
    parts = (*finding.sources, *finding.others)
    if finding.is_delayed:
        return f"Becomes {_few_parts(finding.sources, rule)}"
    if len(_counts_by_name(parts, rule)) <= _MAX_KINDS_NAMED:
        return parts_words(parts, rule)
    if len(_counts_by_name(finding.sources, rule)) <= _MAX_KINDS_NAMED:
        others = counted(sum(part.count for part in finding.others), "other object")
        return f"{parts_words(finding.sources, rule)} and {others}"
    return counted(sum(part.count for part in parts), "part")


def _source_summary(finding: Emits, pattern: Pattern) -> str:
    rule = pattern.rule
    main = finding.sources[0]
    figures = motion_words(finding.period, finding.move)
    if finding.stream_period not in (None, finding.period):
        figures += f", with a stream of period {finding.stream_period:,}"
    if len(finding.sources) > 1:
        figures = f"together period {finding.period:,}"
    elif main.box:
        figures += f", in {main.box.width:,} × {main.box.height:,}"
    seen = _seen_words(finding.seen_until, pattern)
    if finding.is_delayed:
        beside = f", beside {_few_parts(finding.others, rule)}" if finding.others else ""
        return f"{_source_title(finding, rule)}, {figures}{beside}{seen}"
    if len(finding.sources) > 1:
        return f"{_source_title(finding, rule)}: {figures}{seen}"
    if finding.others:
        return f"{_source_title(finding, rule)}: the {finding.kind} has {figures}{seen}"
    unnamed = BoardPart(main.kind, main.period, emits=main.emits)
    return f"{part_name(unnamed, rule)}, {figures}{seen}"


def _source_sentence(finding: Emits, pattern: Pattern, name: str | None) -> str:
    emitted = objects_in_words(finding.emits, pattern.rule)
    often = _how_often(finding.period)
    seen = _seen_words(finding.seen_until, pattern)
    is_in_parts = len(finding.sources) > 1 or (finding.others and not finding.is_delayed)
    apart = " The parts never meet." if is_in_parts and finding.seen_until is None else ""
    if len(finding.sources) > 1:
        subject = "In the end they" if finding.is_delayed else "Together they"
        return f"{subject} add {emitted} {often}{seen}.{apart}"
    action = f"leaves {emitted}" if finding.kind == "puffer" else f"sends out {emitted}"
    if finding.is_consumed:
        action = f"makes more than is used up, by {emitted}"
    if any(finding.move):
        action = f"{_moving_words(finding.move)} and {action}"
    stream = ""
    if finding.stream_period not in (None, finding.period):
        stream = f", in a stream of period {finding.stream_period:,}"
    subject = _subject(finding.kind, name)
    if finding.is_delayed:
        subject = "In the end it"
    elif finding.others:
        subject = f"The {in_sentence(finding.kind)}"
    return f"{subject} {action} {often}{stream}{seen}.{apart}"


def _family(finding: Stretches | Grows) -> str:
    if isinstance(finding, Stretches):
        return "Wickstretcher" if finding.is_wick else ""
    return "Spacefiller" if finding.filling_speeds else ""


def _growth_words(finding: Stretches | Grows, pattern: Pattern) -> str:
    seen = _seen_words(finding.seen_until, pattern)
    if isinstance(finding, Stretches):
        ends = _ends_words(finding)
        if finding.others:
            ends += f"; beside it {_few_parts(finding.others, pattern.rule)}"
        return f"{ends}{seen}" if finding.is_wick else f"a line that grows longer: {ends}{seen}"
    if finding.filling_speeds:
        speeds = sorted(set(finding.filling_speeds), reverse=True)
        ends = " and ".join(fraction_of_light(abs(speed)) if speed else "0" for speed in speeds)
        return f"its ends move at {ends}{seen}"
    return f"seen to grow{_MANNERS[finding.growth]} up to generation {pattern.generation + finding.seen_until:,}"


def _ends_words(finding: Stretches) -> str:
    first, second = sorted((speed_of(finding.span, move) or "" for move in finding.moves), reverse=True)
    if first == second:
        return f"both ends move at {first}"
    if second:
        return f"its ends move at {first} and {second}"
    return f"one end moves at {first}, and the other stays"


def _undecided_summary(finding: Undecided) -> str:
    after = f" after {counted(finding.generations, 'generation')}"
    if finding.doubt is Doubt.NOT_SETTLED:
        return f"Undecided{after}"
    return f"Undecided{after if finding.generations else ''}: {_DOUBTS[finding.doubt]}"

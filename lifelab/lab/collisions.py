"""What comes of it when gliders meet each other, or a target."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Generator, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import islice, starmap

from lifelab.analysis.budget import DEFAULT_SECONDS, Budget
from lifelab.analysis.classification import Classification
from lifelab.analysis.fate import classify
from lifelab.analysis.measures import heading_of
from lifelab.analysis.objects import stands_clear
from lifelab.analysis.recurrence import translation
from lifelab.analysis.verdicts import census_words, in_sentence
from lifelab.catalogue import library
from lifelab.catalogue.entry import Origin
from lifelab.core.errors import PatternError
from lifelab.core.geometry import Rect
from lifelab.core.grid import Grid
from lifelab.core.numbers import counted
from lifelab.core.pattern import Pattern
from lifelab.core.progress import Progress
from lifelab.core.quadtree import QuadTree
from lifelab.engines.auto import AutoEngine
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.warmup import prepare_kernels
from lifelab.formats.writer import write_text
from lifelab.lab import aiming
from lifelab.lab.aiming import Glider
from lifelab.lab.results import Row

MAX_GLIDERS, MAX_SAMPLE, MAX_TARGET_SIDE = 12, 100_000, 400
OUTCOMES = SURVIVES, MOVES, DESTROYED, CHANGES = ("survives", "moves", "is destroyed cleanly", "becomes something else")
_MAX_GENERATIONS = 40_000
_OPTIONS = EngineOptions(memory_budget=2**27, threads=1)
_NOTHING, _MOST_NAMED = "Nothing", 5


@dataclass(frozen=True)
class Collision:
    """`product` names what is left; `outcome` is what became of the target, if there was one."""

    pattern: Pattern
    approach: str
    fate: Classification
    product: str
    outcome: str | None = None

    def makes(self, wanted: str) -> bool:
        """An object's name must match whole, so that a boat is not a long boat; other words match anywhere."""
        key, known = library.name_key(wanted), library.named(wanted)
        if known and known.apgcode:
            return known.apgcode in (self.fate.census or ()) or known.name == self.product
        texts = [self.product, self.outcome or "", *(self.fate.census or ())]
        return any(key in library.name_key(text) for text in texts)

    @cached_property
    def row(self) -> Row:
        fate, rle = self.fate, write_text(replace(self.pattern, name=""))
        census = {} if fate.kind == "dies" else fate.census
        record = {"rle": rle, "lifespan": _lifespan(fate), "census": census, "product": self.product}
        return Row(
            rle,
            f"Target {self.outcome}" if self.outcome in (SURVIVES, DESTROYED) else self.product,
            f"{self.product} · {self.approach}" if self.outcome == SURVIVES else self.approach,
            (f"{fate.lifespan:,}" if fate.lifespan else "–",),
            record | {"outcome": self.outcome, "approach": self.approach},
            lambda: self.pattern,
            lambda _: Origin("collision", f"({self.approach})"),
        )


def _lifespan(fate: Classification) -> int | None:
    return 0 if fate.lifespan is None and fate.census else fate.lifespan


@dataclass(frozen=True)
class Collisions:
    collisions: tuple[Collision, ...] = ()

    @property
    def summary(self) -> str:
        outcomes = Counter(each.outcome for each in self.collisions)
        groups = ", ".join(f"{outcome} in {outcomes[outcome]:,}" for outcome in OUTCOMES if outcome in outcomes)
        return counted(len(self.collisions), "collision") + (f": the target {groups}" if groups else "")

    def rows(self, wanted: str = "") -> list[Row]:
        """Those that make what is `wanted`, grouped by outcome and then by product, the smallest first."""

        def order(each: Collision) -> tuple[int, float, str, int]:
            size = each.fate.final_population or float("inf")
            return OUTCOMES.index(each.outcome or SURVIVES), size, each.product, each.fate.lifespan or 0

        return [each.row for each in sorted(self.collisions, key=order) if each.makes(wanted)]


def _after(pattern: Pattern, generations: int) -> QuadTree:
    engine = AutoEngine("tiles" if generations < _MAX_GENERATIONS else "auto", _OPTIONS)
    engine.load(pattern.tree, pattern.rule, 0)
    engine.advance(generations)
    return engine.snapshot()


def _fate(pattern: Pattern, progress: Progress) -> Classification:
    # A pause must not use up the time, so the classifier is only ever cancelled.
    progress.check()
    return classify(pattern, _MAX_GENERATIONS, Budget(DEFAULT_SECONDS, progress.unpausable()), _OPTIONS)


def _collide(pattern: Pattern, approach: str, progress: Progress) -> Collision:
    fate = _fate(pattern, progress)
    if fate.kind == "dies":
        product = _NOTHING
    elif fate.census:
        # Some groups have a name as a whole, as four blinkers do.
        is_small = (fate.final_population or 0) <= 40
        whole = _fate(pattern.with_tree(_after(pattern, fate.lifespan or 0)), progress).name if is_small else None
        product = whole or census_words(fate.census, pattern.rule, _MOST_NAMED)
    else:
        product = fate.summary
    return Collision(replace(pattern, name=f"Collision: {in_sentence(product)[:80]}"), approach, fate, product)


def _gathered(
    collisions: Iterable[Collision | None], total: int, progress: Progress
) -> Generator[Collisions, None, None]:
    found: list[Collision] = []
    for done, collision in enumerate(collisions, 1):
        progress.report(done / total)
        if collision:
            found.append(collision)
            yield Collisions(tuple(found))
    yield Collisions(tuple(found))


def collide_gliders(gliders: int, count: int, seed: str, progress: Progress) -> Generator[Collisions, None, None]:
    """All the collisions of two; of more, `count` random ones in which every glider takes part."""
    if not 2 <= gliders <= MAX_GLIDERS:
        raise PatternError(f"a collision is of 2 to the limit of {MAX_GLIDERS} gliders, not of {gliders}")
    prepare_kernels(progress)
    if gliders == 2:
        pairs = aiming.pairs(progress)
        yield from _gathered((_collide(*_set_out(pair), progress) for pair in pairs), len(pairs), progress)
    else:
        fleets = (fleet for fleet in aiming.fleets(gliders, seed, progress) if _all_take_part(fleet))
        yield from _gathered((_collide(*_set_out(fleet), progress) for fleet in islice(fleets, count)), count, progress)


def _set_out(fleet: list[Glider]) -> tuple[Pattern, str]:
    (dx, dy), other = fleet[0].heading, fleet[1].heading
    approach = f"{len(fleet)} gliders" if len(fleet) > 2 else "head-on" if other == (-dx, -dy) else "right angle"
    return Pattern(aiming.fleet_tree(fleet).moved_to(0, 0)), approach


def _all_take_part(fleet: list[Glider]) -> bool:
    passed = 48 * (3 + len(fleet))
    board = _after(Pattern(aiming.fleet_tree(fleet)), passed)
    return not any(stands_clear(glider.tree(passed), board) for glider in fleet)


def sweep(target: Pattern, progress: Progress) -> Generator[Collisions, None, None]:
    """A glider from each side, on each lane that hits and at each phase of the target. Mirror images count once."""
    if not target.bounds:
        raise PatternError("the target has no live cells")
    if max(target.bounds[2:]) > MAX_TARGET_SIDE:
        raise PatternError(f"the target is past the limit of {MAX_TARGET_SIDE} cells across")
    target, probe = Pattern(target.tree.moved_to(0, 0), target.rule.on(Grid())).plain, Glider((1, 1), 0, 0)
    prepare_kernels(progress)
    if target.rule.has_b0 or any(_after(target.with_tree(probe.tree()), t) != probe.tree(t) for t in range(1, 5)):
        raise PatternError(f"the glider does not fly under the rule {target.rule}")
    own = _fate(target, progress)
    period, (dx, dy) = own.period or 1, own.displacement or (0, 0)
    phases = [target.with_tree(_after(target, t)) for t in range(period)]
    boxes = [
        box.shifted(-(dx * t // period), -(dy * t // period)) for t, each in enumerate(phases) if (box := each.bounds)
    ]
    zone = reduce(Rect.union, boxes).grown(4)
    shots = [
        # What never repeats is met by gliders of four timings.
        (t, glider.later(-delay))
        for t in range(period)
        for glider in aiming.arrivals(zone, (dx, dy), period, t)
        for delay in range(1 if own.period else 4)
    ]
    seen: set[bytes] = set()

    def shoot(phase: int, glider: Glider) -> Collision | None:
        closing = max(abs(way / 4 - move / period) for way, move in zip(glider.heading, (dx, dy), strict=True))
        # A glider that only keeps pace with the target never arrives.
        before = _before_contact(phases[phase], glider, int((max(zone[2:]) + 8) / closing)) if closing else None
        if not before or (form := aiming.form_up_to_symmetry(before)) in seen:
            return None
        seen.add(form)
        return _judge(phases, phase, glider, own, progress)

    yield from _gathered(starmap(shoot, shots), len(shots), progress)


def _before_contact(target: Pattern, glider: Glider, passed: int) -> QuadTree | None:
    """The last board on which the two have not met; None if they still have not when the glider has `passed`."""
    start = target.with_tree(target.tree | glider.tree())

    def have_met(generation: int) -> bool:
        alone, together = _after(target, generation), _after(start, generation)
        return together.population != alone.population + 5 or together != alone | glider.tree(generation)

    return _after(start, bisect_left(range(passed), True, key=have_met) - 1) if have_met(passed) else None


def _judge(phases: list[Pattern], phase: int, glider: Glider, own: Classification, progress: Progress) -> Collision:
    target, (across, down) = phases[phase], glider.heading
    start = target.with_tree(target.tree | glider.tree())
    lane = across * glider.x - down * glider.y
    approach = f"heading {heading_of(glider.heading)}, lane {lane}" + (f", phase {phase}" if len(phases) > 1 else "")
    collision = _collide(start, approach, progress)
    fate = collision.fate
    if fate.kind == "dies":
        return replace(collision, outcome=DESTROYED)
    if own.emits or not fate.census:
        is_same = bool(own.emits) and (fate.kind, fate.period, fate.speed) == (own.kind, own.period, own.speed)
        return replace(collision, outcome=SURVIVES if is_same else CHANGES)
    end = max(fate.lifespan or 0, own.lifespan or 0)
    board, futures = _after(start, end), [_after(target, end + t) for t in range(len(phases))]
    if any(stands_clear(future, board) for future in (futures[:1] if own.speed else futures)):
        return replace(collision, outcome=SURVIVES)
    if move := next(filter(None, (translation(future, board, Grid()) for future in futures)), None):
        return replace(collision, outcome=MOVES, product=f"Target moves by {move}")
    return replace(collision, outcome=CHANGES)

"""Shrinking the cells that never change, of an oscillator or a catalyst, while all the others do just as before."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np

from lifelab.analysis.budget import DEFAULT_SECONDS, Budget, OutOfTime
from lifelab.analysis.classify.classifier import classify
from lifelab.analysis.reactions.passage import follow
from lifelab.analysis.reactions.rewinding import parts_of, rewound
from lifelab.core import Grid, Ints, Mask, Pattern, PatternError, QuadTree, Rect, counted
from lifelab.design.answer import FOUND, Answer, Solution
from lifelab.design.drawing import NO_LIVE_CELLS, TRAIL_IGNORED, Drawing, check_rule, envelope_of
from lifelab.design.minimising import confirm, smallest
from lifelab.design.sat.formula import Formula, known, transitions
from lifelab.engines.stepping import AT_ONCE, advanced, phases_of

MAX_GENERATIONS = 2000
_MOST_CELLS_IN_ALL = 50_000_000
_TRAIL_SHARE = 0.8


def is_working_component(pattern: Pattern, budget: Budget) -> bool:
    """Whether it is a signal with catalysts that recover, so that a run shows which of their cells must stay."""
    start = Pattern(pattern.alive, pattern.rule.on(Grid()))
    try:
        parts, _ = parts_of(start, budget)
    except PatternError:
        return False
    if len(parts.active) or not parts.signals or not parts.scaffold:
        return False
    return bool(follow(parts.scaffold, parts.signals, start.rule, budget))


def smaller_stators(
    pattern: Pattern, margin: int, avoid: QuadTree | None, most: int, budget: Budget
) -> Iterator[Answer]:
    check_rule(pattern.rule)
    if not pattern.population:
        raise PatternError(NO_LIVE_CELLS)
    start = Pattern(pattern.alive, pattern.rule.on(Grid()))
    runs = _runs(start, margin, budget)
    stator = visited = start.alive
    for first, generations in runs:
        for phase in islice(phases_of(first, AT_ONCE, budget.progress), generations + 1):
            stator, visited = stator & phase.alive, visited | phase.alive
            budget.check()
    if not stator.bounds:
        raise PatternError("it has no stator: none of its cells stays alive throughout")
    # Cells that were painted free mostly lie beside the rotor, not in it.
    envelope = envelope_of(pattern).inside(stator.bounds.grown(1))
    has_trail = bool(envelope) and (envelope & visited).population >= _TRAIL_SHARE * envelope.population
    drawing = Drawing.of(pattern.without_envelope() if has_trail else pattern, margin, avoid, stator.bounds)
    if drawing.area.grown(2).area * sum(generations for _, generations in runs) > _MOST_CELLS_IN_ALL:
        raise PatternError(
            f"the task, {drawing.area.width:,} × {drawing.area.height:,} cells for that long, is too large"
        )
    films = [_film(first, generations, drawing.area.grown(2), budget) for first, generations in runs]
    is_steady = np.all([(film == films[0][0]).all(axis=0) for film in films], axis=0)[2:-2, 2:-2]
    free = is_steady & (drawing.free | (drawing.alive & ~drawing.kept))
    formula, before = Formula(), int((drawing.alive & is_steady).sum())
    cells = formula.cells(drawing.alive, free)
    rows: list[Ints] = []
    for film in films:
        earlier = None
        for frame in film:
            board = known(frame)
            board[2:-2, 2:-2][free] = cells[free]
            if earlier is not None:
                own = transitions(earlier, board[1:-1, 1:-1])
                # Most places are the same in each generation.
                rows.append(own if not rows else own[(own != rows[0]).any(axis=1)])
            earlier = board
            budget.check()
    formula.obey(np.unique(np.concatenate(rows), axis=0), drawing.table)
    solutions: dict[bytes, Solution] = {}

    def solution(alive: Mask) -> Solution:
        if (key := alive.tobytes()) not in solutions:
            change = drawing.pattern(alive ^ drawing.alive).alive
            result = Pattern(pattern.alive ^ change, pattern.rule)
            expected = (film ^ change.window(drawing.area.grown(2)).astype(bool) for film in films)
            actual = (
                _film(first.with_cells(first.alive ^ change), length, drawing.area.grown(2), budget.without_deadline())
                for first, length in runs
            )
            confirm(all(map(np.array_equal, expected, actual)), result)
            stays = int((alive & is_steady).sum())
            solutions[key] = Solution.of(
                result, counted(result.population, "cell"), "by shrinking a stator", f"stator of {stays:,}"
            )
        return solutions[key]

    for found, is_proved in smallest(formula, cells, most, budget):
        # The stator that it has is a solution too.
        found = found if (found[0] & is_steady).sum() <= before else [drawing.alive]
        after = int((found[0] & is_steady).sum())
        words = (
            f"The stator shrinks from {before:,} to {counted(after, 'cell')}"
            if after < before
            else f"The stator keeps its {counted(before, 'cell')}"
        )
        words += f"; no fewer do {drawing.bounds}" if is_proved else "; fewer may do"
        yield Answer(FOUND, words + TRAIL_IGNORED * has_trail, tuple(map(solution, found)), is_proved)


def _film(first: Pattern, generations: int, area: Rect, budget: Budget) -> Mask:
    frames = []
    for phase in islice(phases_of(first, AT_ONCE, budget.progress), generations + 1):
        frames.append(phase.alive.window(area).astype(bool))
        budget.check()
    return np.array(frames)


def _runs(pattern: Pattern, margin: int, budget: Budget) -> list[tuple[Pattern, int]]:
    """Boards, each with a number of generations, that between them show all that the stator has to bear."""
    result = classify(pattern, budget=budget.at_most(DEFAULT_SECONDS), options=AT_ONCE)
    budget.check()
    size = max((pattern.bounds or (0, 0, 0, 0))[2:]) + 2 * margin
    if result.kind == "still life":
        raise PatternError("a still life has no rotor; select an oscillator, or a catalyst together with its reaction")
    if result.kind in ("oscillator", "gun") and result.period and not result.is_delayed:
        # A gun's ships need time to leave the area.
        runs = [(pattern, result.period + (4 * size if result.emits else 0))]
    elif result.reaction and not result.reaction["cost"]:
        runs = _passage_runs(pattern, margin, budget)
    elif result.kind == "settles" and result.lifespan:
        runs = [(pattern, result.lifespan + 4 * size)]
    else:
        raise PatternError(f"only an oscillator, or a catalyst with its reaction, has a stator; this is: {result}")
    if (length := sum(generations for _, generations in runs)) > MAX_GENERATIONS:
        raise PatternError(f"it takes {length:,} generations, which is past the limit of {MAX_GENERATIONS:,}")
    return runs


def _passage_runs(pattern: Pattern, margin: int, budget: Budget) -> list[tuple[Pattern, int]]:
    """The signals from outside the margin, until they have left; and anew after each output that is taken away."""
    parts, origin = parts_of(pattern, budget)
    passage = parts.scaffold and follow(parts.scaffold, parts.signals, pattern.rule, budget)
    if not passage:
        raise OutOfTime
    time = passage.start
    cells = QuadTree.from_cells(
        np.concatenate([passage.scaffold.at(time), *(each.cells(time) for each in parts.signals)])
    )
    board, runs = pattern.with_cells(cells.shifted(*origin)), []
    with suppress(PatternError):
        board, time = rewound(board, 4 * margin, budget.progress, AT_ONCE), time - 4 * margin
    for signal, since, _ in (output for output in passage.outputs if not output.signal.is_ship):
        runs.append((board, since - time))
        later = advanced(board, since - time, AT_ONCE, budget.progress)
        board, time = later.with_cells(later.alive - QuadTree.from_cells(signal.cells(since)).shifted(*origin)), since
    return [*runs, (board, passage.start + len(passage.changes) + 4 * margin + passage.scaffold.period - time)]

"""Small work for every kernel. Run as a program, it prints the results, and the kernels that the work did not call."""

import importlib
import json
from pathlib import Path
from unittest import mock

import lifelab
from lifelab.core import Progress, Viewport, parse_rule
from lifelab.core.rules.tables import tree_builder
from lifelab.core.rules.tables.rule_file import parse_rule_file
from lifelab.engines import warmup
from lifelab.engines.kernels.modules import Kernels
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.stepping import engine_for
from tests.support import marked_soup, soup, soup_of_states

GENERATIONS = 37
# Grids whose tiles are of uneven sizes, and rules that take each of the kernels' methods.
TWO_STATE_GRIDS = ["B3/S23:T50,27", "B36/S23:P49,30"]
TWO_STATE_RULES = ["B3/S23", "B36/S23", "B3/S2-i34q"]
STATE_GRIDS = ["345/2/4:K67*,9", "WireWorld:S65", "R2,C3,M0,S1..2,B0..0,NM:T130,20"]
WIDE_RULES = [
    "R3,C2,S5-9,B7-9,NC",
    "R1,C3,S2-4,B3-4,NW110201013L",
    "R2,C2,S6-12,B7-9,NL",
    "R64,C0,M1,S9..99,B90..99,NM",
]
STATE_RULES = ["345/2/4", "WireWorld", "B3/S23Minority", "12/2/4V"]
TABLE = "@RULE Small\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:{}\n0,1,1,0,0,0,0,0,0,2\n2,0,0,0,0,0,0,0,0,1\n"


def tiles():
    starts = [soup(60, rule=rule) for rule in TWO_STATE_RULES]
    starts += [soup(26, rule=rule) for rule in TWO_STATE_GRIDS]
    starts += [soup(2, 20, rule="B3/S23:T2,70")]
    starts += [marked_soup(20, 1), marked_soup(20, 1, TWO_STATE_GRIDS[0])]
    return [start.advance(GENERATIONS, "tiles").population for start in starts]


def growing_tiles():
    """Threads share the rounds of a board that outgrows its room, and that is drawn across the view's edges."""
    engine = engine_for(soup(40, rule="Seeds"), EngineOptions(threads=2), "tiles")
    with mock.patch("lifelab.engines.binary.tiles._VISITS_FOR_THREADS", 1):
        engine.advance(240)
    return [engine.population, int(engine.draw(Viewport(-20, -20, 50, 30, 1)).sum())]


def hashlife():
    starts = [soup(40, rule=rule) for rule in TWO_STATE_RULES]
    starts += [marked_soup(20, 1), *(soup_of_states(parse_rule(rule), 1, 16) for rule in STATE_RULES)]
    return [start.advance(GENERATIONS, "hashlife").population for start in starts]


def hashlife_out_of_memory():
    engine = engine_for(soup(200), EngineOptions(memory_budget=1), "hashlife")
    engine.advance(1500)
    return engine.population


def many_states():
    starts = [soup_of_states(parse_rule(rule), 1, 24) for rule in STATE_RULES + STATE_GRIDS + WIDE_RULES]
    engines = [engine_for(start, name="tiles") for start in starts]
    for engine in engines:
        engine.advance(3)
    return [[engine.population, *engine.scores, engine.snapshot().alive.population] for engine in engines]


def lists_of_transitions():
    with mock.patch.object(tree_builder, "_MAX_STEPS", -1):
        rules = [parse_rule_file.__wrapped__(TABLE.format(symmetries)) for symmetries in ("none", "permute")]
    return [soup_of_states(rule, 1, 16).advance(4, name).population for rule in rules for name in ("tiles", "hashlife")]


def soups():
    # Importing a search loads its kernels, which must wait until their calls are recorded.
    from lifelab.searches.soups.census import run_soups
    from lifelab.searches.soups.generator import Soups

    kinds = [Soups("bounds"), Soups("bounds", "D8_1"), Soups("bounds", "C1", parse_rule("B36/S125"))]
    return [dict(run_soups(kind, range(20), Progress()).census()) for kind in kinds]


def collisions():
    return [each.lifespan for each in lifelab.collide(3, count=10, seed="bounds")]


def still_lifes():
    return len(lifelab.enumerate(10))


def catalysts():
    glider = lifelab.load("glider")
    starts = [glider, glider.with_rule("B36/S23:T30,30")]
    counts = [len(lifelab.catalysts(start, "eater 1", 1, 12, want="nothing", workers=1).solutions) for start in starts]
    return [*counts, len(lifelab.catalysts("herschel", "block", 2, 16, workers=1, seconds=600).solutions)]


def pruned_catalysts():
    pair = lifelab.load("glider") | lifelab.load("glider").rotate(180).shift(16, 16)
    with mock.patch("lifelab.searches.catalysts.trials.learning._PLACES", 20_000):
        welded = lifelab.catalysts(pair, "eater 1", 2, 8, want="nothing", workers=1, seconds=600)
        back = lifelab.catalysts("herschel", "block", want="comeback", workers=1)
        hasslers = lifelab.hasslers(lifelab.parse("7b3o$8bo$bo$3o!"), "eater 1", 2, generations=12, seconds=600)
    return [len(welded.solutions), back.status, [each.period for each in hasslers]]


def ships():
    searches = [("2c/4", 5, "none"), ("c/3", 4, "odd"), ("c/3", 6, "even"), ("c/2", 3, "gutter"), ("c/2", 9, "odd")]
    return [lifelab.ships(*search, seconds=600).status for search in searches]


def oscillators():
    return [lifelab.solve("periodic", period=period, size="4x4", seconds=600).status for period in (2, 3)]


def ingredients():
    from lifelab.searches.syntheses.workbench.from_soup.ancestry import ReactionPiece
    from lifelab.searches.syntheses.workbench.from_soup.index import block
    from lifelab.searches.syntheses.workbench.from_soup.ingredients import Ingredient
    from lifelab.searches.syntheses.workbench.from_soup.window import ProductGoal

    # In a corner of the window, three cells turn into a block.
    goal = ProductGoal(lifelab.parse("2o$2o!").cells + 62, 3)
    outline = Ingredient(ReactionPiece(goal.cells[1:], 0), [], goal).outline
    return block(0).closest(*outline, count=20).gliders.tolist()


def catalysts_of_any_shape():
    region = [(x, y) for x in range(5) for y in range(5)]
    gliders = lifelab.parse("bo$2bo$3o7$10bo$11bo$9b3o!").shift(-15, -15)
    starts = [gliders.mark(region, 2), gliders.with_rule("B36/S23:T40,40").mark(region, 2)]
    return [lifelab.solve("catalyst", start, want="nothing", seconds=600).population for start in starts]


def steps():
    from lifelab.searches.syntheses.steps.boards import boards_of
    from lifelab.searches.syntheses.steps.records import records_of
    from lifelab.searches.syntheses.steps.survey.plan import SurveyPlan
    from lifelab.searches.syntheses.steps.trials import projectiles, shards, waves
    from lifelab.searches.syntheses.table import read_table

    # The last two objects are as wide as a board allows, and too wide.
    wanted = boards_of(["xs7_25ac", "xs8_35ac", "xs8_33yk33", "xs8_33yz33"])
    plan = SurveyPlan(wanted, records_of(read_table(Path(__file__).parents[1] / "data/steps-1.tsv")))
    state = plan.start()
    with (
        mock.patch.object(shards, "_WAVES", 1),
        mock.patch.object(waves, "_TRIALS_PER_BACKGROUND", 10),
        mock.patch.multiple(waves, _BARE_BACKGROUNDS=1, _LEAD_BACKGROUNDS=2, _STEP_BACKGROUNDS=1),
        mock.patch.object(projectiles, "_collisions", projectiles._collisions.__wrapped__),
        mock.patch.object(projectiles, "_TRIPLES_TRIED", 1),
    ):
        while state.round < 2:
            for shard in plan.shards(state):
                state = plan.fold(state, shard, plan.work(shard, Progress()))
    return [state.trials, plan.stock_of(state).chains.totals.tolist()]


def results():
    works = [
        tiles, growing_tiles, hashlife, hashlife_out_of_memory, many_states, lists_of_transitions,
        soups, collisions, still_lifes, catalysts, ships, oscillators, ingredients,
        catalysts_of_any_shape, steps, pruned_catalysts,
    ]  # fmt: skip
    return {work.__name__: work() for work in works}


def record_calls():
    """Compile every kernel, and give a set of their names, from which each is removed when Python calls it."""
    from numba.extending import is_jitted

    never_called = set()

    def recording(name, kernel):
        def call(*arguments, **named):
            never_called.discard(name)
            return kernel(*arguments, **named)

        never_called.add(name)
        return call

    warmup.load_kernels(*Kernels)
    for module in map(importlib.import_module, Kernels):
        for name, value in list(vars(module).items()):
            if is_jitted(value) and not value.targetoptions.get("no_cpython_wrapper") and not name.startswith("_"):
                setattr(module, name, recording(f"{module.__name__}.{name}", value))
    return never_called


if __name__ == "__main__":
    never_called = record_calls()
    print(json.dumps({"results": results(), "never called": sorted(never_called)}))

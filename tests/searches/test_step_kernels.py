"""The kernels of the search for steps, held to the engine."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lifelab
from lifelab.core import ORIENTATIONS, Progress
from lifelab.engines.kernels.steps.layout import STEP, UNKNOWN_COST
from lifelab.engines.kernels.steps.loading import keys_of
from lifelab.searches.collisions.fleets import NAMED_HEADINGS, glider_cells, moved, oriented, split_off_gliders
from lifelab.searches.syntheses.step import NOTHING
from lifelab.searches.syntheses.steps.boards import apgcode_on, boards_of, cells_on, spelled_boards
from lifelab.searches.syntheses.steps.chains import cheapest_chains
from lifelab.searches.syntheses.steps.records import confirmed, records_of, row_of
from lifelab.searches.syntheses.table import TableRow, cells_of, fleet_as_text, fleet_from_text

BLOCK = "xs4_33"
POND = "xs8_6996"
SHIP = "xs6_356"

numbers = st.integers(-50, 50)
gliders = st.tuples(st.sampled_from(list(NAMED_HEADINGS.values())), numbers, numbers, numbers)
fleets = st.lists(gliders, min_size=1, max_size=4).map(lambda rows: np.array([(*way, *rest) for way, *rest in rows]))


def as_set(cells):
    return set(map(tuple, cells.reshape(-1, 2).tolist()))


def every_single_glider_at(apgcode, product):
    lanes = range(-9, 10)
    return [TableRow(product, apgcode, np.array([(1, 1, lane, 0, -40)])) for lane in lanes]


@given(fleets, st.sampled_from(ORIENTATIONS))
def test_a_fleet_turns_as_its_cells_do(fleet, orientation):
    assert as_set(glider_cells(oriented(fleet, orientation))) == as_set(orientation.of_cells(glider_cells(fleet)))


@given(fleets)
def test_a_fleet_comes_back_from_its_text(fleet):
    assert as_set(glider_cells(fleet_from_text(fleet_as_text(fleet)))) == as_set(glider_cells(fleet))


def test_gliders_are_told_from_a_still_life():
    fleet = np.array([(1, 1, 0, 0, -30), (-1, 1, 3, 0, -41)])
    found, rest = split_off_gliders(np.concatenate([cells_of(POND), *glider_cells(fleet)]))
    assert as_set(glider_cells(found)) == as_set(glider_cells(fleet))
    assert as_set(rest) == as_set(cells_of(POND))


@pytest.mark.parametrize("apgcode", [SHIP, "xs24_y1696z2552wgw2552zy1343", "xs16_ooy033zy1ooy033", "xs16_69egmiczx1"])
def test_a_board_has_the_cells_that_its_apgcode_spells(apgcode):
    assert as_set(cells_on(spelled_boards([apgcode])[0])) == as_set(cells_of(apgcode))
    assert apgcode_on(boards_of([apgcode])[0]) == apgcode


@pytest.mark.parametrize("apgcode", ["xs8_33yn33", "xs8_33yz33", "xs8_33zzzzzzz33"])
def test_an_object_that_is_too_large_gets_no_board(apgcode):
    assert len(boards_of([apgcode])) == 0


def test_each_still_life_has_a_key_of_its_own():
    apgcodes = [each.apgcode for each in lifelab.enumerate(11)]
    assert len(set(keys_of(boards_of(apgcodes)).tolist())) == 46


def test_a_replay_agrees_with_the_engine_on_every_lane():
    rows = every_single_glider_at(POND, SHIP)
    ashes = [row.step.pattern.advance(1000) for row in rows]
    still = [lifelab.classify(ash).apgcode for ash in ashes if ash.population and ash.advance(1) == ash]
    products = [apgcode_on(board) for board in records_of(rows)["product"]]
    assert SHIP in products
    assert products == still


def test_the_engine_confirms_only_a_step_that_leaves_its_product_alone():
    rows = every_single_glider_at(POND, SHIP)
    expected = [lifelab.classify(row.step.pattern.advance(1000)).apgcode == SHIP for row in rows]
    assert any(expected)
    assert confirmed(rows, Progress()) == expected


def test_the_engine_refuses_a_glider_that_would_have_come_through_the_start():
    [step] = [row for row in map(row_of, records_of(every_single_glider_at(POND, SHIP))) if row.product == SHIP][:1]
    leaving = np.array([(-1, -1, -30, -30, 0)])
    # Another glider meets the leaving one, and both vanish.
    killers = [np.array([(1, 1, x, -50, age)]) for x in range(-54, -46) for age in range(4)]
    rows = [step._replace(fleet=np.concatenate([moved(step.fleet, generations=-8), leaving, each])) for each in killers]
    working = [row for row in rows if row.step.pattern.advance(400).population == 6]
    assert working
    assert not any(confirmed(working, Progress()))


def test_chains_take_the_cheapest_way_and_drop_what_nothing_leads_to():
    keys = dict(zip([NOTHING, BLOCK, POND, SHIP], keys_of(spelled_boards([NOTHING, BLOCK, POND, SHIP])), strict=True))
    steps = np.zeros(4, STEP)
    steps["start_key"] = [keys[NOTHING], keys[NOTHING], keys[POND], keys[BLOCK]]
    steps["product_key"] = [keys[SHIP], keys[POND], keys[SHIP], keys[BLOCK]]
    steps["cost"] = [4, 2, 1, 1]
    chains = cheapest_chains(steps)
    assert chains.costs_of(np.array([keys[POND], keys[SHIP], keys[BLOCK]])).tolist() == [2, 3, UNKNOWN_COST]
    assert chains.steps_behind(np.array([keys[SHIP]]))["cost"].tolist() == [2, 1]

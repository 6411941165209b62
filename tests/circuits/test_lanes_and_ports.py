import math

import pytest

import lifelab
from lifelab.circuits.circuit import FULL_TRACING_WORK, can_trace, survey, with_lanes
from lifelab.circuits.ports import known_ports
from lifelab.circuits.signals import distance_from_lane, seen_at
from lifelab.circuits.tracing import TraceEnding
from lifelab.core import LIFE, Cancelled, Progress
from tests.circuits.building import BLOCK, GLIDER, part_named, pattern_of, snark_loop, traced, without_signal
from tests.support import golly_pattern


def test_a_point_is_measured_along_a_lane_and_across_it():
    [lane] = traced(GLIDER).lanes
    x, y = lane.ship.middle(120)
    assert lane.ship.time_of_passing((x + 5, y - 5)) == pytest.approx(120)
    assert distance_from_lane(lane.ship, (x + 5, y - 5)) == pytest.approx(50**0.5)


def test_a_ship_is_described_alike_whenever_it_is_seen():
    seen = {seen_at(survey(GLIDER.advance(time), Progress()).contents.signals[0], time) for time in range(0, 40, 3)}
    [ship] = seen
    assert pattern_of(ship.cells()) == GLIDER


def test_a_lane_ends_at_a_reflector_and_another_begins():
    circuit = traced(lifelab.load("snark").rewind(100))
    before, after = circuit.lanes
    assert before.first == 0
    assert 100 <= before.last < after.first
    assert after.last is None
    assert not circuit.is_unfinished
    assert circuit.lanes_at(1000) == [after]


def test_a_guns_gliders_are_one_stream_that_never_ends():
    circuit = traced(lifelab.load("gosper glider gun"))
    [stream] = circuit.streams
    assert len(stream) > 3
    assert all(lane.last is None for lane in stream)
    assert circuit.is_unfinished


def test_ships_meet_where_their_product_appears_and_not_at_an_object():
    recipe = lifelab.recipe("block").pattern.rewind(80)
    [meeting] = traced(recipe).meetings
    x, y = recipe.advance(200).bounds.centre
    assert abs(meeting.x - x) + abs(meeting.y - y) < 8
    assert not traced(GLIDER | BLOCK.shift(20, 20)).meetings


def test_gliders_that_pass_each_other_in_the_p59_gun_do_not_meet():
    gun = golly_pattern("p59-gun-with-Snark-reflectors.rle")
    short = with_lanes(survey(gun, Progress()), Progress(), work=200_000)
    assert short.ending is TraceEnding.CUT_SHORT
    assert not short.meetings


@pytest.mark.parametrize("flight", [300, 40_000])
def test_a_closed_loop_shows_its_whole_lane(flight):
    circuit = traced(snark_loop(flight))
    assert circuit.ending is TraceEnding.REPEATS
    assert len({stretch.ship.move for stretch in circuit.stretches}) == len(circuit.stretches) == 4
    assert all(flight - 30 < stretch.last - stretch.first < flight + 30 for stretch in circuit.stretches)


def test_a_lane_goes_on_after_a_long_way_through_conduits():
    reflector = lifelab.load("silver's reflector")
    circuit = traced(reflector | lifelab.load("pentadecathlon").shift(-300, 0))
    assert len(circuit.stretches) == len(traced(reflector).stretches)


def test_two_streams_that_destroy_each_other_far_away_end_there():
    gun = lifelab.load("gosper glider gun")
    circuit = with_lanes(survey(gun | gun.flip().shift(300, 1), Progress()), Progress(), work=FULL_TRACING_WORK)
    assert circuit.meetings
    assert all(stretch.last < math.inf for stretch in circuit.stretches[:2])


def test_tracing_can_be_cancelled():
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        survey(GLIDER, progress)


@pytest.mark.parametrize("pattern", [lifelab.Pattern(), GLIDER.shift(1 << 29, 0), GLIDER.with_rule("B0123/S01")])
def test_what_cannot_be_traced(pattern):
    assert not can_trace(pattern)


def test_the_ports_of_a_part_with_no_signal_are_found_by_trying_every_lane():
    eater = part_named("eater 1")
    swallowing = [port for port in eater.ports if port.reaction["role"] == "eater"]
    assert swallowing
    for port in swallowing:
        start = port.contact - 40
        scaffold = pattern_of(eater.scaffold.at(start))
        assert (scaffold | pattern_of(port.input.cells(start))).advance(port.end - start) == scaffold


@pytest.mark.parametrize("name", ["glider", "acorn"])
def test_what_is_no_part(name):
    assert part_named(name) is None


def test_the_librarys_parts_have_their_ports_in_any_orientation():
    board = without_signal("snark").flip().rotate(90) | BLOCK.shift(90, 0)
    known = known_ports(survey(board, Progress()).contents, LIFE, Progress())
    [port] = known.ports
    assert [each.apgcode for each in known.other_objects] == ["xs4_33"]
    assert lifelab.classify(board | pattern_of(port.input.cells(port.contact - 40))).reaction["angle"] == 90

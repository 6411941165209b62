import math

import lifelab
from lifelab.circuits.circuit import survey
from lifelab.circuits.fitting import Destination
from lifelab.circuits.ports import known_ports
from lifelab.circuits.snapping import Snapper
from lifelab.core import IDENTITY, LIFE, Progress
from tests.circuits.building import BLOCK, GLIDER, part_named, pattern_of, traced, without_signal

REACH = 9


def snaps(board, name, cell, held=IDENTITY):
    circuit = traced(board)
    snapper = Snapper(circuit, known_ports(circuit.contents, LIFE, Progress()).ports)
    return list(snapper.snap_part(snapper.candidates(part_named(name), held, cell, REACH), Progress()))


def test_a_reflector_snaps_near_the_pointer_in_two_ways_and_first_as_it_is_held():
    found = snaps(GLIDER, "snark", (40, 40))
    assert {snap.port.outputs[0].signal.move for snap in found} == {(1, -1), (-1, 1)}
    for snap in found:
        assert math.dist(pattern_of(snap.cells(0)).bounds.centre, (40, 40)) < REACH
        assert snaps(GLIDER, "snark", (40, 40), snap.orientation)[0].orientation == snap.orientation


def test_nothing_snaps_far_from_a_lane_or_behind_its_ship():
    assert not snaps(GLIDER, "snark", (80, 0))
    assert not snaps(GLIDER, "snark", (-80, -80))


def test_a_part_slides_clear_of_what_is_in_its_way():
    free = snaps(GLIDER, "eater 1", (40, 40))[0]
    x, y = max(free.cells(0).tolist(), key=sum)
    board = GLIDER | BLOCK.shift(x, y)
    snap = snaps(board, "eater 1", (40, 40))[0]
    eater = pattern_of(snap.cells(0))
    assert (board | eater).advance(400) == BLOCK.shift(x, y) | eater


def test_a_reflector_that_is_too_slow_for_a_stream_does_not_snap():
    gun = lifelab.load("gosper glider gun")
    assert not snaps(gun, "snark", (52, 38))
    eater = pattern_of(snaps(gun, "eater 1", (52, 40))[0].cells(0))
    assert lifelab.classify((gun | eater).advance(300)).period == 30


def test_the_fourth_reflector_is_drawn_to_where_it_closes_the_loop():
    board = GLIDER
    for cell, heading in [((25, 24), (1, -1)), ((50, 0), (-1, -1)), ((13, -37), (-1, 1))]:
        snap = next(each for each in snaps(board, "snark", cell) if each.port.outputs[0].signal.move == heading)
        board |= pattern_of(snap.cells(0))
    last = snaps(board, "snark", (-12, -12))[0]
    assert last.connection.destination is Destination.LOOP
    assert lifelab.classify(board | pattern_of(last.cells(0))).kind == "oscillator"


def test_a_glider_snaps_to_an_input_only_near_its_lane():
    bouncer = without_signal("p8 bouncer")
    circuit = survey(bouncer, Progress())
    [port] = (port for port in known_ports(circuit.contents, LIFE, Progress()).ports if port.input.is_ship)
    snapper = Snapper(circuit, [port])
    x, y = map(round, port.input.middle(port.contact - 90))

    [snap] = snapper.snap_signal([port], (x + 2, y), REACH, Progress())
    assert lifelab.classify(bouncer | pattern_of(snap.cells(0))).name == "p8 bouncer"
    assert not list(snapper.snap_signal([port], (x + 30, y), REACH, Progress()))


def test_a_wall_of_boundary_cells_ends_a_lane_and_nothing_snaps_behind_it():
    board = GLIDER.mark([(x, 30) for x in range(10, 50)], 6)
    assert not board.advance(400).alive
    (lane,) = traced(board).lanes
    assert 90 <= lane.last <= 115
    assert not snaps(board, "eater 1", (60, 60))
    before = snaps(board, "eater 1", (16, 16))[0]
    assert (board | pattern_of(before.cells(0))).advance(400).alive == pattern_of(before.cells(0)).alive


def test_a_part_does_not_snap_where_a_boundary_cell_would_break_it():
    free = snaps(GLIDER, "eater 1", (40, 40))[0]
    x, y = max(free.cells(0).tolist(), key=sum)
    board = GLIDER.mark([(x + 1, y + 1)], 6)
    eater = pattern_of(snaps(board, "eater 1", (40, 40))[0].cells(0))
    assert (board | eater).advance(400).alive == eater.alive


def test_the_conduit_that_closes_a_loop_has_its_period():
    board = lifelab.load("r64")
    periods = []
    for _ in range(3):
        [herschel] = traced(board).outputs
        snap = snaps(board, "r64", tuple(map(round, herschel.middle())))[0]
        board |= pattern_of(snap.cells(0))
        periods.append(snap.period)
    assert periods == [None, None, 256]

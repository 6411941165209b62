from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifelab
from lifelab.core import Cancelled, Pattern, PatternError, Progress, QuadTree, Rect
from lifelab.searches.routes.task import RouteTask
from tests.searches.signals import GLIDER, HERSCHEL, delivers, placed, plain

BLOCK = lifelab.parse("2o$2o!")


def route(start, goal, generation=None, **options):
    """The smallest only, as a command gives it."""
    return RouteTask(start, goal, generation, alternatives=1, **options).run_to_end()


def wall(x, rows):
    """Blocks, too close together for a glider to pass."""
    return Pattern(QuadTree.from_cells([(x + dx, y + dy) for y in rows for dx in (0, 1) for dy in (0, 1)]))


@settings(max_examples=3)
@given(st.integers(-300, 300), st.integers(200, 300), st.integers(0, 7), st.integers(0, 3), st.integers(5000, 5100))
def test_a_glider_reaches_any_heading_lane_colour_and_phase(x, y, orientation, age, generation):
    goal = placed(GLIDER, x, y, orientation, age)
    answer = route(GLIDER, goal, generation)
    assert answer.generation == generation
    assert delivers(answer, GLIDER, goal)
    parts = answer.pattern - GLIDER
    assert plain(parts.advance(1)) == plain(parts)


def test_alternatives_come_by_size_and_differ_in_their_parts():
    answer = lifelab.route(GLIDER, placed(GLIDER, 150, 20, 1))
    populations = [each.population for each in answer.patterns]
    assert populations == sorted(populations)
    assert len({tuple(sorted(each.parts)) for each in answer.solutions}) == 5


def test_one_snark_is_enough_for_a_turn_that_keeps_the_colour():
    snark = lifelab.load("snark")
    [glider] = (each for each in snark.objects() if each.population == 5)
    later = snark.advance(300)
    answer = route(glider, plain(later - (snark - glider)), 300)
    assert answer.parts == ["Snark"]
    assert answer.repeat_time == 43


@pytest.mark.parametrize("name", ["glider", "lwss"])
def test_a_ship_that_gets_there_by_itself_needs_no_parts(name):
    ship = lifelab.load(name)
    answer = route(ship, plain(ship.advance(401)))
    assert answer.parts == []
    assert answer.generation == 401


@pytest.mark.parametrize("name", ["snark", "rectifier", "r64"])
def test_a_route_goes_on_from_the_parts_on_the_signals_lane(name):
    board = lifelab.load(name)
    goal = placed(GLIDER, 170, -140, 1)
    answer = route(board, goal)
    assert answer.repeat_time >= lifelab.classify(board).reaction["repeat_time"]
    assert not board.advance(60).alive - answer.pattern.advance(60).alive
    assert not goal.alive - answer.pattern.advance(answer.generation).alive


@pytest.mark.parametrize("generation", [20, 600])
def test_a_goal_before_or_after_a_part_on_the_lane_needs_no_more(generation):
    snark = lifelab.load("snark")
    [glider] = (each for each in snark.objects() if each.population == 5)
    scaffold = snark - glider
    board = scaffold | glider.rewind(100)
    answer = route(board, plain(board.advance(generation) - scaffold))
    assert answer.parts == []
    assert answer.generation == generation


def test_a_route_finds_the_gap_in_a_wall():
    obstacles = wall(100, range(-400, -60, 4)) | wall(100, range(-30, 400, 4))
    goal = placed(GLIDER, 230, 200)
    answer = route(GLIDER | obstacles, goal, 2600)
    assert delivers(answer, GLIDER, goal)
    assert plain(answer.pattern.advance(2600) & obstacles) == obstacles


def test_boundary_cells_are_avoided_and_kept():
    board = GLIDER.with_marks().mark(wall(60, range(20, 100, 2)), 6)
    goal = plain(GLIDER.advance(800))
    answer = route(board, goal)
    assert answer.parts
    assert answer.pattern.board.boundary == board.board.boundary
    assert delivers(answer, GLIDER, goal)


def test_a_wanted_repeat_time_is_kept():
    goal = placed(GLIDER, 200, 41, 1)
    answer = route(GLIDER, goal, 3003, repeat_time=80)
    assert answer.repeat_time <= 80
    second = GLIDER.rewind(answer.repeat_time)
    arrived = (answer.pattern | second).advance(3003 + answer.repeat_time)
    assert plain(arrived) == plain(answer.pattern - GLIDER) | goal | plain(goal.advance(answer.repeat_time))


def test_periodic_parts_are_used_only_if_allowed():
    goal = placed(GLIDER, 200, 41, 1)
    refused = route(GLIDER, goal, repeat_time=40)
    assert refused.status == "none"
    assert "periodic parts" in refused.summary
    answer = route(GLIDER, goal, repeat_time=41, periodic=True)
    assert answer.repeat_time <= 41
    assert delivers(answer, GLIDER, goal)


def test_a_goal_that_is_too_soon_is_told_the_earliest_generation():
    goal = placed(GLIDER, 300, 100, 1)
    answer = route(GLIDER, goal, 500)
    assert answer.status == "none"
    assert f"earliest found arrives in generation {answer.generation:,}" in answer.summary
    assert answer.generation < 1400
    assert delivers(route(GLIDER, goal, answer.generation), GLIDER, goal)


def test_generations_are_the_boards_own():
    start = replace(GLIDER, generation=1000)
    assert route(start, plain(GLIDER.advance(40)), 1040).parts == []
    with pytest.raises(PatternError, match="generation 999 is past"):
        route(start, GLIDER, 999)


def test_a_chain_of_conduits_takes_a_herschel_to_its_place_and_time():
    # R64, F117 and L112 one after another end here.
    goal, generation = _after_conduits("R64", "F117", "L112")
    answer = route(HERSCHEL, goal, generation)
    assert "R64" in answer.parts
    assert delivers(answer, HERSCHEL, goal)
    assert lifelab.classify(answer.pattern).reaction["outputs"] == ["Herschel"]
    assert lifelab.classify(answer.pattern).reaction["repeat_time"] == answer.repeat_time


def _after_conduits(*names):
    """The last output and its generation, from the parts' ports."""
    signal = HERSCHEL
    generation = 0
    for name in names:
        [part] = (each for each in lifelab.parts(name) if each.name == name)
        taken, given = (Pattern.from_cells(map(tuple, port.cells)) for port in part.ports[:2])
        for orientation in range(8):
            turned = placed(taken, 0, 0, orientation)
            shift = signal.bounds.x - turned.bounds.x, signal.bounds.y - turned.bounds.y
            if turned.shift(*shift) == signal:
                output = placed(given, *shift, orientation)
        signal = output
        generation += part.delay
    return signal, generation


@pytest.mark.parametrize(
    ("start", "goal"),
    [(GLIDER, HERSCHEL), (HERSCHEL, GLIDER), (HERSCHEL, HERSCHEL), (GLIDER, lifelab.parse("3o$obo$obo!"))],
    ids=["glider to Herschel", "Herschel to glider", "far Herschel", "glider to pi"],
)
def test_a_signal_is_converted_for_a_flight(start, goal):
    goal = placed(goal, 40_000, 700, 2)
    answer = route(start, goal, 200_003)
    assert delivers(answer, start, goal)


def test_a_guns_stream_is_routed_and_keeps_coming():
    gun = lifelab.load("simkin glider gun").advance(700)
    goal = placed(GLIDER, 250, -180, 1)
    answer = route(gun, goal)
    for later in (0, 120, 1200):
        assert not goal.alive - answer.pattern.advance(answer.generation - 700 + later).alive
    result = lifelab.classify(answer.pattern)
    assert result.emits == {"xq4_153": 1}
    assert result.period == 120


def test_the_selection_chooses_among_signals():
    other = placed(GLIDER, -50, 0, 3)
    goal = placed(GLIDER, 150, 20, 1)
    with pytest.raises(PatternError, match="2 signals that are not one stream"):
        route(GLIDER | other, goal)
    answer = route(GLIDER | other, goal, selection=Rect(-1, -1, 5, 5))
    assert delivers(answer, GLIDER, goal)


def test_a_track_on_the_board_is_extended_from_its_output():
    conduit = lifelab.load("r64")
    [part] = lifelab.parts("takes:herschel gives:herschel delay:64")
    output = Pattern.from_cells(map(tuple, part.ports[1].cells))
    goal = placed(GLIDER, 150, 200)
    answer = route(conduit, goal, selection=output.bounds)
    assert not goal.alive - answer.pattern.advance(answer.generation).alive


def test_a_part_of_the_users_catalogue_is_used():
    """In this rule the library has no parts, and the glider and the Snark work as in Life."""
    rule = "B3/S238"
    snark = lifelab.load("snark").with_rule(rule)
    goal = placed(GLIDER, 150, 20, 1)
    goals = [goal, goal.shift(1, 0)]
    assert {route(GLIDER.with_rule(rule), each).status for each in goals} == {"none"}
    lifelab.Catalogue().add(snark, name="My reflector")
    assert ["My reflector"] in [route(GLIDER.with_rule(rule), each).parts for each in goals]


@pytest.mark.parametrize(
    ("start", "goal", "cause"),
    [
        (BLOCK, GLIDER, "nothing to route"),
        (Pattern(), GLIDER, "nothing to route"),
        (GLIDER, BLOCK, "the goal must be one ship"),
        (GLIDER, Pattern(), "the goal must be one ship"),
        (GLIDER | BLOCK.shift(90, 3), GLIDER.shift(88, 0), "no room"),
        (GLIDER, GLIDER.shift(10**8, 0), "more than 1,000,000 cells"),
        (GLIDER.with_rule("Brian's Brain"), GLIDER, "a rule like Life"),
    ],
)
def test_what_cannot_be_routed_is_refused_with_the_cause(start, goal, cause):
    with pytest.raises(PatternError, match=cause):
        route(start, goal)


def test_cancel_stops_it():
    progress = Progress()
    answers = RouteTask(GLIDER, placed(GLIDER, 150, 20, 1), 4000).run(progress)
    next(answers)
    progress.cancel()
    with pytest.raises(Cancelled):
        next(answers)

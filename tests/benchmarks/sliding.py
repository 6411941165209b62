"""Sliding and filling: their times, and the checks that are too slow for the tests."""

import statistics
import time
from functools import partial

import lifelab
from lifelab.circuits.adjusting.aiming import find_any_slider, slid_to_period
from lifelab.circuits.adjusting.filling import fillings_of
from lifelab.circuits.adjusting.sliders import find_slider
from lifelab.circuits.fitting import fits_to_signal
from lifelab.core import Progress
from tests.benchmarks.measuring import heading, row, warm_up
from tests.circuits.building import (
    GLIDER,
    area_round,
    boxes_of,
    built_slid,
    herschel_loop,
    part_named,
    reflectors,
    scaffold_of,
    signal_in,
    snark_loop,
    trombone,
)

PERIODS = range(43, 101)


def a_full_loop_keeps_its_signals_even_and_leaves_the_rest_of_the_board_alone():
    filling = lifelab.fill(snark_loop(100))
    others = lifelab.load("gosper glider gun").shift(100, 100) | lifelab.load("blinker").shift(-70, 0)
    result = lifelab.slide(filling.pattern | others, (0, -5, 65, 65), by=-3)
    assert result.signals == 8
    assert result.period == 58
    assert result.pattern & others == others
    assert lifelab.classify(result.pattern - others).period == 58


def a_slide_goes_in_steps_that_suit_the_periodic_parts_further_on():
    fits = trombone(("p8 bouncer", "p8 bouncer", "p5 bouncer", "p6 bouncer"), 160)
    board = GLIDER | scaffold_of(fits)
    slider = find_slider(board, area_round(fits[1:3]), Progress())
    slide = slider.slid(1, Progress())
    assert slide.delay == 24
    assert slide.pattern == built_slid(GLIDER, fits, slide.move, lateness=12)


def a_stream_from_a_gun_is_put_back():
    gun = lifelab.load("simkin glider gun")
    ships = [signal_in(each) for each in gun.advance(400).objects() if each.name == "Glider"]
    ship = max(ships, key=lambda ship: abs(ship.middle()[0] - gun.bounds.centre[0])).moved(0, 0, 400)
    fits = reflectors(ship, ["snark"] * 4, 140, since=400, mirrored=(0, 3))
    result = lifelab.slide((gun | scaffold_of(fits)).advance(1537), boxes_of(fits[1:3]), by=-4)
    assert result.delay == -32
    assert result.pattern == built_slid(gun, fits, result.move).advance(1537)


def a_track_that_ends_in_a_herschel_slides():
    fits = trombone()[:3]
    glider, since, *_ = fits[-1].port.outputs[0]
    syringe = next(fits_to_signal(part_named("syringe"), glider))
    fits.append(syringe.slid((since + 200 - syringe.port.contact) // 4))
    result = lifelab.slide(GLIDER | scaffold_of(fits), boxes_of(fits[1:3]), by=5)
    assert result.pattern == built_slid(GLIDER, fits, result.move)


def a_herschel_gun_is_filled_between_its_conduits():
    """An R-pentomino shows within L156, and at that gate only one signal would work."""
    fillings = lifelab.fill(herschel_loop(("L156",))).fillings
    assert [each["period"] for each in fillings] == [624, 312, 208, 156, 104, 78]


def cpu_seconds(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def try_position(slider, steps):
    """What the window does for each place of a drag."""
    fillings_of(slider.slid(steps, Progress()).loop, Progress())


def has_period(pattern, period):
    return [time for time in range(1, period + 1) if period % time == 0 and pattern.advance(time) == pattern] == [
        period
    ]


def main():
    warm_up()
    heading("Measure", "Figure")
    loop = snark_loop(100)
    slider = find_any_slider(loop, Progress())
    reached = sum(has_period(slid_to_period(slider, period, Progress()).pattern, period) for period in PERIODS)
    row(f"Periods from {PERIODS[0]} to {PERIODS[-1]} that a Snark loop is slid to", f"{reached} of {len(PERIODS)}")
    row("Finding that two Snarks slide", f"{cpu_seconds(partial(find_slider, loop, slider.area, Progress())):.2f} s")
    times = [cpu_seconds(partial(try_position, slider, steps)) for steps in range(-8, 9)]
    row("Running one place of a drag, with its fillings", f"median {statistics.median(times):.2f} s")
    for check in (
        a_full_loop_keeps_its_signals_even_and_leaves_the_rest_of_the_board_alone,
        a_slide_goes_in_steps_that_suit_the_periodic_parts_further_on,
        a_stream_from_a_gun_is_put_back,
        a_track_that_ends_in_a_herschel_slides,
        a_herschel_gun_is_filled_between_its_conduits,
    ):
        row(check.__name__.replace("_", " ").capitalize(), f"right, in {cpu_seconds(check):.1f} s")

"""Catalysts of any shape, and the weld of two Snarks."""

from functools import partial

import lifelab
from lifelab.core.cells.board import MARKED_DEAD
from tests.benchmarks.measuring import heading, row, seconds
from tests.searches.parts import GLIDER, clashing_snarks, gliders_on_four_lanes, part_and_signal, with_region

# The Snark's glider is on its way out by this generation. It first meets the large catalyst in the second.
_SNARK_OUTPUT_GENERATION = 60
_SNARK_CONTACT_GENERATION = 46
_LARGE_CATALYST_BOX = (6, 0, 11, 8)


def large_catalyst_of_the_snark():
    snark, glider = part_and_signal("Snark")
    output = (snark | glider).advance(_SNARK_OUTPUT_GENERATION) ^ snark
    others = snark - snark.crop(*_LARGE_CATALYST_BOX)
    board = with_region(others | glider, *_LARGE_CATALYST_BOX).mark(output, MARKED_DEAD)
    timing = {"generations": _SNARK_CONTACT_GENERATION, "recovery": 10, "due": _SNARK_OUTPUT_GENERATION}
    return lifelab.solve("catalyst", board, seconds=600, **timing)


def eater_for(gliders):
    return lifelab.solve("catalyst", with_region(gliders, 0, 0, 7, 7), want="nothing")


def weld_of_two_snarks():
    snarks, glider = clashing_snarks()
    return lifelab.solve("weld", snarks | glider)


TASKS = {
    "A 7×7 region that eats a glider": partial(eater_for, GLIDER),
    "A 7×7 region that eats gliders on four lanes": partial(eater_for, gliders_on_four_lanes()),
    "The Snark's large catalyst, given its others and the timing": large_catalyst_of_the_snark,
    "The weld of two Snarks": weld_of_two_snarks,
}


def timed(task):
    answers = []
    return seconds(lambda: answers.append(task())), answers[0]


def main():
    # The first search loads the kernels and starts the solver.
    eater_for(GLIDER)
    heading("Task", "Answer", "Seconds")
    for title, task in TASKS.items():
        taken, answer = timed(task)
        row(title, answer.solutions[0].title, taken)

"""Routes to seeded targets, as the command finds them: the smallest only. Each is checked by a run of its own."""

import math
import random
import statistics
import time

from lifelab.searches.routes.task import RouteTask
from tests.benchmarks.measuring import heading, row, warm_up
from tests.searches.signals import GLIDER, HERSCHEL, delivers, placed

GLIDER_TARGETS = 100
# For each shorter time, only the first so many targets are tried, since one that is missed takes long.
TARGETS_PER_SHORTER_TIME = 20
HERSCHEL_TARGETS = 50
SECONDS_ALLOWED = 10


def glider_target(chance):
    angle = chance.uniform(0, math.tau)
    distance = chance.uniform(200, 400)
    x = round(distance * math.cos(angle))
    y = round(distance * math.sin(angle))
    return placed(GLIDER, x, y, chance.randrange(8), chance.randrange(4))


def herschel_target(chance):
    return placed(HERSCHEL, chance.randint(-100, 100), chance.randint(-100, 100), chance.randrange(8))


def measure(title, start, draw_target, count, generations):
    chance = random.Random(1)
    seconds = []
    cells = []
    for _ in range(count):
        goal = draw_target(chance)
        task = RouteTask(start, goal, chance.randint(*generations), alternatives=1)
        began = time.process_time()
        answer = task.run_to_end()
        seconds.append(time.process_time() - began)
        if answer.status == "found" and seconds[-1] <= SECONDS_ALLOWED:
            assert delivers(answer, start, goal)
            cells.append(answer.population - start.population)
    median_cells = statistics.median(cells) if cells else ""
    first, last = generations
    row(
        title,
        f"{first:,} to {last:,}",
        f"{len(cells)} of {count}",
        statistics.median(seconds),
        max(seconds),
        median_cells,
    )


def main():
    warm_up()
    heading("Signal", "Generations", "Solved", "Median, s of CPU", "Longest", "Median cells")
    measure("Glider", GLIDER, glider_target, GLIDER_TARGETS, (6000, 7000))
    for generations in (3000, 4000), (2000, 2500), (1500, 2000), (1000, 1500):
        measure("Glider", GLIDER, glider_target, TARGETS_PER_SHORTER_TIME, generations)
    measure("Herschel", HERSCHEL, herschel_target, HERSCHEL_TARGETS, (900, 1200))

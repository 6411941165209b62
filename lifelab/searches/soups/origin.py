"""Tracing an object of a census back to where and when it appeared in its soup."""

from lifelab.analysis.budget import Budget
from lifelab.analysis.classify.sampled_run import SampledRun
from lifelab.analysis.objects.board_objects import BoardObject, find_objects, stands_clear
from lifelab.catalogue.entry import Origin
from lifelab.core import Pattern, Progress, QuadTree, Rect
from lifelab.engines.kernels.modules import Kernels
from lifelab.engines.protocol import EngineOptions
from lifelab.engines.warmup import prepare_kernels
from lifelab.formats.writer import pattern_text
from lifelab.searches.soups.census import run_soups
from lifelab.searches.soups.generator import Soups


def origin_in(series: Soups, number: int, apgcode: str, progress: Progress) -> Origin:
    """The soup, and the place and generation from which the object stays. With no such object, the soup's end."""
    prepare_kernels(progress, Kernels.SOUPS)
    soup = series.pattern(number)
    outcomes = run_soups(series, range(number, number + 1), progress)
    end = int(outcomes.ends[0])
    run = SampledRun(soup, EngineOptions(), Budget(progress=progress))
    objects = find_objects(Pattern(run.board(end), series.rule, end), budget=Budget(progress=progress))
    if wanted := next((each for each in objects if each.apgcode == apgcode and each.cycle), None):
        generation, area = _first_appearance(wanted, run, end)
    else:
        generation = int(outcomes.lifespans[0]) or end
        area = _most_telling_area(objects)
    # The run counts from the corner of the soup's box.
    box = soup.bounds or Rect(0, 0, 0, 0)
    place = tuple(area.shifted(box.x, box.y)) if area else None
    return Origin("soup", series.description_of(number), pattern_text(soup), generation, place)


def _first_appearance(wanted: BoardObject, run: SampledRun, end: int) -> tuple[int, Rect | None]:
    cycle = wanted.cycle
    assert cycle

    def alone(generation: int) -> QuadTree:
        return QuadTree.from_cells(cycle.at(generation - end) + wanted.origin)

    first = run.first_generation(lambda generation: stands_clear(alone(generation), run.board(generation)), end)
    return first, alone(first).bounds if any(cycle.displacement) else wanted.reach


def _most_telling_area(objects: list[BoardObject]) -> Rect | None:
    """The largest region that is still changing, or else all the ash that stays."""
    if changing := [each for each in objects if not each.cycle]:
        return max(changing, key=lambda each: len(each.cells)).reach
    return Rect.around(each.reach for each in objects if each.kind != "spaceship")

"""The built-in table of steps."""

from functools import cache

from lifelab.formats.reader import read_text
from lifelab.searches.syntheses.step import NOTHING, Step
from lifelab.storage.folders import PATTERNS

TABLE = PATTERNS / "recipes.tsv"


@cache
def _rows() -> dict[str, tuple[int, str]]:
    rows = (line.split("\t") for line in TABLE.read_text("utf-8").splitlines()[1:])
    return {apgcode: (int(cost), rle) for apgcode, cost, rle in rows}


def built_in_products() -> list[str]:
    """The apgcodes of all that the built-in steps make."""
    return list(_rows())


def built_in_steps_to(apgcode: str) -> list[Step]:
    """The few built-in steps that make an object. The start of each is `NOTHING`, or has built-in steps too."""
    if apgcode not in _rows():
        return []
    cost, rle = _rows()[apgcode]
    return [Step(NOTHING, apgcode, cost, read_text(rle)[0].pattern)]

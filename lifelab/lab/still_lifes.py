"""Every strict still life of a given number of cells."""

from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from lifelab.analysis.known_patterns import look_up, rarity_of
from lifelab.catalogue.entry import Origin
from lifelab.catalogue.folding import name_key
from lifelab.catalogue.library import object_of
from lifelab.core import LIFE, PatternError, Progress, counted
from lifelab.core.limits import MAX_STILL_LIFE_CELLS
from lifelab.engines.warmup import prepare_kernels
from lifelab.formats.codecs.apgcode import least_bodies
from lifelab.lab.results import Row
from lifelab.lab.soups.executors import local_cores

_KERNELS = "lifelab.engines.kernels.still_kernels"


@dataclass(frozen=True)
class StillLifes:
    cells: int
    apgcodes: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        return f"{counted(len(self.apgcodes), 'strict still life')} of {counted(self.cells, 'cell')}"

    def rows(self, wanted: str = "") -> list[Row]:
        """The commonest first, then the other named ones; of those whose name or apgcode holds `wanted`."""
        known = {code: look_up(code, LIFE) for code in self.apgcodes}
        names = {code: entry.name for code, entry in known.items() if entry}
        key, origin = name_key(wanted), Origin("enumeration", f"of the still lifes of {self.cells} cells")
        codes = [code for code in known if not key or key in name_key(f"{names.get(code, '')}/{code}")]
        codes.sort(key=lambda code: (rarity_of(code, LIFE) or np.inf, code not in names, code))
        return [
            Row(
                code,
                names.get(code, code),
                code if code in names else "No name in the library",
                (),
                {"apgcode": code, "name": names.get(code)},
                partial(object_of, code, LIFE),
                lambda _: origin,
            )
            for code in codes
        ]


def enumerate_still_lifes(cells: int, progress: Progress) -> Generator[StillLifes, None, None]:
    if not 1 <= cells <= MAX_STILL_LIFE_CELLS:
        raise PatternError(
            f"still lifes of {cells} cells cannot be listed: choose from 1 up to the limit of {MAX_STILL_LIFE_CELLS}"
        )
    prepare_kernels(progress, _KERNELS)
    # Each cell more makes the work some three times as long; a part is to stay a moment's work.
    parts = 3 ** max(0, cells - 15)
    apgcodes: list[str] = []
    pool = ThreadPoolExecutor(local_cores(), "still lifes")
    try:
        for done, found in enumerate(pool.map(partial(_search_part, cells, parts, progress), range(parts)), 1):
            apgcodes += found
            progress.report(done / parts)
            yield StillLifes(cells, tuple(apgcodes))
    finally:
        pool.shutdown(cancel_futures=True)


def _search_part(cells: int, parts: int, progress: Progress, part: int) -> list[str]:
    from lifelab.engines.kernels import still_kernels as kernels

    progress.check()
    found, count = np.zeros((0, cells), np.int64), 2000
    while count > len(found):
        found = np.zeros((count, cells), np.int64)
        room = np.zeros((2, kernels.AREA), np.uint8), np.zeros((4, kernels.AREA), np.int64)
        count = kernels.find_still_lifes(part, parts, found, *room)
    return [f"xs{cells}_{body}" for body in least_bodies(np.stack(np.divmod(found[:count], kernels.WIDTH), axis=-1))]

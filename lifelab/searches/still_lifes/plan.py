"""Every strict still life of a given number of cells. The kernel's search tree is dealt out into numbered shards."""

import math
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain

import numpy as np

from lifelab.analysis.known_patterns import rarity_of
from lifelab.catalogue.entry import Origin
from lifelab.catalogue.folding import name_key
from lifelab.catalogue.library import object_of
from lifelab.core import LIFE, PatternError, Progress, counted
from lifelab.core.limits import MAX_STILL_LIFE_CELLS
from lifelab.engines.kernels.modules import Kernels
from lifelab.engines.warmup import load_kernels
from lifelab.formats.codecs.apgcode import least_bodies
from lifelab.knowledge.asking import own_names_of, standings_of
from lifelab.knowledge.standing import Standing
from lifelab.knowledge.words import label_of
from lifelab.searches.plan import Plan, RunStatus, checkpoint_for
from lifelab.searches.results import Row

# Up to this many cells, the whole search is a moment's work.
_MAX_CELLS_IN_ONE_SHARD = 15
# Each cell more makes the work nearly this many times as long.
_GROWTH_PER_CELL = 3
# Room for this many finds is tried first; a shard that has more is searched again.
_USUAL_FINDS_PER_SHARD = 2000

Apgcodes = tuple[str, ...]


@dataclass(frozen=True)
class Found:
    """The apgcodes of each shard so far."""

    shards: tuple[Apgcodes, ...] = ()


@dataclass(frozen=True)
class StillLifes:
    cells: int
    found: Found
    warning: str = ""

    @cached_property
    def apgcodes(self) -> Apgcodes:
        return tuple(chain.from_iterable(self.found.shards))

    @cached_property
    def _standings(self) -> dict[str, Standing]:
        return standings_of(self.apgcodes, LIFE, own_names_of(self.apgcodes, LIFE))

    @property
    def summary(self) -> str:
        return f"{counted(len(self.apgcodes), 'strict still life')} of {counted(self.cells, 'cell')}"

    def rows(self, wanted: str = "") -> list[Row]:
        """The commonest first, then the other named ones; of those whose name or apgcode holds `wanted`."""
        standings = self._standings
        names = {code: name for code, standing in standings.items() if (name := standing.name)}
        key = name_key(wanted)
        codes = [code for code in self.apgcodes if not key or key in name_key(f"{names.get(code, '')}/{code}")]
        codes.sort(key=lambda code: (rarity_of(code, LIFE) or math.inf, code not in names, code))
        origin = Origin("enumeration", f"of the still lifes of {self.cells} cells")
        return [
            Row(
                key=code,
                title=names.get(code, code),
                subtitle=code if code in names else _words_for_unnamed(standings[code]),
                figures=(),
                record={"apgcode": code, "name": names.get(code), **standings[code].as_dict()},
                load=partial(object_of, code, LIFE),
                trace_origin=lambda _: origin,
                apgcode=code,
                standing=standings[code],
            )
            for code in codes
        ]


def _words_for_unnamed(standing: Standing) -> str:
    """Others have listed all these sizes long ago, so none of them is called new."""
    return label_of(standing) if standing.known else "Not in the library"


class StillLifePlan(Plan[Found, int, Apgcodes, StillLifes]):
    kernels = (Kernels.STILL_LIFES,)

    def __init__(self, cells: int) -> None:
        if not 1 <= cells <= MAX_STILL_LIFE_CELLS:
            raise PatternError(
                f"still lifes of {cells} cells cannot be listed: "
                f"choose from 1 up to the limit of {MAX_STILL_LIFE_CELLS}"
            )
        self._cells = cells
        self._shard_count: int = _GROWTH_PER_CELL ** max(0, cells - _MAX_CELLS_IN_ONE_SHARD)
        self.work = partial(_search_shard, cells, self._shard_count)
        self.checkpoint = checkpoint_for("still_lifes", Found, cells, self._shard_count)

    def start(self) -> Found:
        return Found()

    def shards(self, state: Found) -> range:
        return range(len(state.shards), self._shard_count)

    def fold(self, state: Found, shard: int, part: Apgcodes) -> Found:
        return Found((*state.shards, part))

    def is_finished(self, state: Found) -> bool:
        return len(state.shards) >= self._shard_count

    def fraction(self, state: Found) -> float:
        return len(state.shards) / self._shard_count

    def outcome(self, state: Found, status: RunStatus) -> StillLifes:
        return StillLifes(self._cells, state, status.warning)


def _search_shard(cells: int, shard_count: int, shard: int, progress: Progress) -> Apgcodes:
    load_kernels(Kernels.STILL_LIFES)
    from lifelab.engines.kernels import still_kernels as kernels

    progress.check()
    found = np.zeros((0, cells), np.int64)
    count = _USUAL_FINDS_PER_SHARD
    while count > len(found):
        found = np.zeros((count, cells), np.int64)
        count = kernels.find_still_lifes(kernels.new_memory(), shard, shard_count, found)
    shapes = np.stack(np.divmod(found[:count], kernels.WIDTH), axis=-1)
    return tuple(f"xs{cells}_{body}" for body in least_bodies(shapes))

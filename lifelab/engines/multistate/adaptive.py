"""The choice between tiles and HashLife for many states, which is made as it is for two."""

from lifelab.core import Board
from lifelab.core.rules.tables.rule_file import TableRule
from lifelab.engines.binary.adaptive import AdaptiveEngine
from lifelab.engines.multistate.hashlife import StateHashLifeEngine
from lifelab.engines.registry import STATE_TILES


class StateAdaptiveEngine(AdaptiveEngine):
    _opening_seconds = 0.0
    _tiles_spec = STATE_TILES
    _hashlife_class = StateHashLifeEngine

    def _looks_regular(self, board: Board) -> bool:
        """Most rule tables are made for machines, and tiles is slow under them, since it looks up each cell alone."""
        return isinstance(self._rule, TableRule) or super()._looks_regular(board)

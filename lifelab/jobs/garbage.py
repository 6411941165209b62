"""How often a process of LifeLab's own collects its garbage."""

import atexit
import gc

# Collecting as often as Python does by default takes a tenth of a search's time, and stops all its threads.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


def collect_seldom() -> None:
    """For a command or a worker. A program that imports LifeLab keeps its own setting."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)


def collect_nothing_at_exit() -> None:
    """For a command. With Numba loaded, the last collection takes a tenth of a second."""
    atexit.register(gc.freeze)

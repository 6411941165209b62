"""What workers keep from shard to shard. A shard brings its problem along, and all else is worked out from that."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

from lifelab.core import Progress

Problem = TypeVar("Problem", bound=Hashable)
Kept = TypeVar("Kept")

# A setup lasts as long as a plan or a worker's thread holds it.
_setups: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
_of_thread = threading.local()


def shared_setup(make: Callable[..., Kept], problem: Hashable, *arguments: object) -> Kept:
    """The one `make(problem, *arguments)` of this process."""
    setup = _setups.get(problem)
    if setup is None:
        setup = _setups[problem] = make(problem, *arguments)
    return cast(Kept, setup)


def own_searcher(make: Callable[[Problem, Progress], Kept], problem: Problem, progress: Progress) -> Kept:
    """The calling thread's, which it keeps until it turns to another problem."""
    progress.check()
    if getattr(_of_thread, "problem", None) != problem:
        _of_thread.searcher = make(problem, progress)
        _of_thread.problem = problem
    return cast(Kept, _of_thread.searcher)

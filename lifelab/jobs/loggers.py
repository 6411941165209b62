"""Keeping a library's loggers quiet for the length of a job."""

import logging
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

_lock = threading.Lock()
# Jobs may overlap, so a logger gets its level back only when the last of them ends.
_job_counts = Counter[str]()
_own_levels: dict[str, int] = {}


@contextmanager
def silenced(names: Sequence[str]) -> Iterator[None]:
    with _lock:
        for name in names:
            logger = logging.getLogger(name)
            _own_levels.setdefault(name, logger.level)
            _job_counts[name] += 1
            logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        with _lock:
            for name in names:
                _job_counts[name] -= 1
                if not _job_counts[name]:
                    logging.getLogger(name).setLevel(_own_levels.pop(name))

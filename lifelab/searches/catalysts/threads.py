"""Running the shares of a search for catalysts on a thread for each core."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from time import monotonic

from lifelab.analysis.budget import Budget, OutOfTime
from lifelab.searches.answer import UNKNOWN, Answer
from lifelab.searches.catalysts.search import MAX_RESULTS, CatalystSearch, Ranked

_POLL_SECONDS = 0.02
# An answer takes time to sort and show, so a longer one is renewed less often.
_SECONDS_BETWEEN_ANSWERS = 0.5
_SECONDS_PER_SOLUTION = 2e-5


def run_on_threads(search: CatalystSearch, most: int, workers: int | None, budget: Budget) -> Iterator[Answer]:
    """Yields ever fuller answers. The shares are taken in order, so the number of workers does not change them."""
    shares, part = search.shares(most), budget.progress.quiet()
    solutions: list[Ranked] = []
    done = undecided = 0
    shown = monotonic()
    with ThreadPoolExecutor(workers or os.cpu_count(), "catalysts") as pool:
        try:
            for job in [pool.submit(search.work, share, part) for share in shares]:
                while not wait([job], _POLL_SECONDS).done:
                    budget.check()
                findings = job.result()
                solutions += findings.solutions
                undecided += findings.undecided
                done += 1
                budget.progress.fraction = done / len(shares)
                if findings.is_truncated or len(solutions) >= MAX_RESULTS:
                    yield _at_the_limit(search, solutions)
                    return
                budget.check()
                if solutions and monotonic() - shown > _SECONDS_BETWEEN_ANSWERS + _SECONDS_PER_SOLUTION * len(
                    solutions
                ):
                    yield search.found(solutions, " so far")
                    shown = monotonic()
        except OutOfTime:
            if solutions:
                yield search.found(
                    solutions, f", in the {done / len(shares):.0%} of the search that there was time for"
                )
            raise
        finally:
            part.cancel()
            search.stop()
            pool.shutdown(cancel_futures=True)
    yield search.found(solutions) if solutions else search.nothing_found(most, undecided)


def _at_the_limit(search: CatalystSearch, solutions: list[Ranked]) -> Answer:
    limit = f"the search stopped at its limit of {MAX_RESULTS:,} sets"
    if not solutions:
        return Answer(UNKNOWN, f"Nothing found before {limit}")
    return search.found(solutions[:MAX_RESULTS], f"; {limit}")

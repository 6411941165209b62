"""Running a search's batches on the workers of a Dask cluster.

Dask is spoken to from a thread of its own, so that a scheduler that falls silent never holds up Cancel.
"""

import asyncio
import pkgutil
import threading
from collections.abc import Awaitable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from time import monotonic
from typing import Any

from lifelab.core import Cancelled, PatternError, Progress, quoted
from lifelab.jobs.build import BUILD
from lifelab.jobs.loggers import silenced
from lifelab.lab.soups.census import Census, census_of_soups
from lifelab.lab.soups.executors import Executor
from lifelab.lab.soups.generator import Soups

_CONNECT_SECONDS, _SILENCE_SECONDS, _CLOSE_SECONDS = 5, 30, 0.5
# These must be the same on the scheduler and every worker, or what we send cannot be unpacked there.
_MATCHING = ("lifelab", "distributed", "python")
# Dask's own account of a failure is pages long; ours is one line.
_DASK_LOGGERS = ("distributed", "asyncio", "tornado")


class _Link:
    """The connection to a scheduler. `serve` runs it; the other members are for the search's thread."""

    def __init__(self, address: str) -> None:
        self._address, self.is_wanted = address, True
        self._threads, self._failure = 0, ""
        self.is_ready = threading.Event()

    async def serve(self) -> None:
        from distributed import Client

        self._loop, self._client = asyncio.get_running_loop(), None
        try:
            self._client = Client(self._address, timeout=_CONNECT_SECONDS, set_as_default=False, asynchronous=True)
            await self._patiently(self._client)
            versions = await self._patiently(self._client.get_versions(packages=["lifelab"]))
            self._failure = _mismatch(versions) or _other_build(await self._builds(self._client))
            while not self._failure:
                self._threads = sum((await self._patiently(self._client.nthreads())).values())
                self.is_ready.set()
                await asyncio.sleep(0.1)
        except Exception as error:
            cause = (
                "expected one such as tcp://host:8786"
                if isinstance(error, ValueError | TypeError)
                else "nothing answers there"
            )
            self._failure = "was lost" if self.is_ready.is_set() else f"cannot be reached: {cause}"
        finally:
            self._failure = self._failure or "was lost"
            self.is_ready.set()
            if self._client:
                await asyncio.wait([asyncio.ensure_future(self._client.close())], timeout=_CLOSE_SECONDS)

    async def _builds(self, client: Any) -> dict[str, object]:
        """The build on the scheduler and on each worker. A LifeLab too old to know its build gives an error instead."""
        # The function is the standard library's, so that every machine can unpack the question.
        question = pkgutil.resolve_name, "lifelab.jobs.build:BUILD"
        builds: dict[str, object] = {}
        try:
            builds["it"] = await self._patiently(client.run_on_scheduler(*question))
        except ImportError as error:
            builds["it"] = error
        on_workers = await self._patiently(client.run(*question, on_error="return"))
        return builds | {f"its worker {name}": build for name, build in on_workers.items()}

    async def _patiently(self, call: Awaitable[Any]) -> Any:
        """The answer to a call, unless the scheduler is silent for too long or the search ends."""
        task, deadline = asyncio.ensure_future(call), monotonic() + _SILENCE_SECONDS
        while self.is_wanted and monotonic() < deadline:
            if (await asyncio.wait([task], timeout=0.05))[0]:
                return task.result()
        raise TimeoutError

    def error(self, cause: str = "") -> PatternError:
        return PatternError(f"the scheduler {quoted(self._address, 80)} {self._failure or cause}")

    def size(self) -> int:
        if self._failure:
            raise self.error()
        return self._threads

    def submit(self, soups: Soups, numbers: range) -> Future[Census]:
        async def run() -> Census:
            assert self._client
            return await self._client.submit(_census_on_worker, BUILD, soups, numbers, pure=False, retries=2)

        self.size()
        return asyncio.run_coroutine_threadsafe(run(), self._loop)


def _census_on_worker(build: str, soups: Soups, numbers: range) -> Census:
    """The build is checked for each batch, since a worker may join after the search has begun."""
    if build != BUILD:
        raise PatternError(f"the search needs build {build} of LifeLab, but a worker that has joined has {BUILD}")
    return census_of_soups(soups, numbers)


def _other_build(builds: dict[str, object]) -> str:
    """The first machine whose LifeLab differs from this one; empty if none does."""
    for owner, build in builds.items():
        if build != BUILD:
            theirs = build if isinstance(build, str) else "an older one"
            return f"needs build {BUILD} of LifeLab, as here, but {owner} has {theirs}"
    return ""


def _mismatch(versions: dict[str, Any]) -> str:
    """What the scheduler or a worker has that differs from what this process has; empty if nothing does."""

    def version(machine: dict[str, Any], name: str) -> str:
        found = machine["packages"].get(name) or "none"
        return ".".join(found.split(".")[:2]) if name == "python" else found

    for owner, machine in [
        ("it", versions["scheduler"]),
        *((f"its worker {name}", each) for name, each in versions["workers"].items()),
    ]:
        for name in _MATCHING:
            if (theirs := version(machine, name)) != (ours := version(versions["client"], name)):
                return f"needs {name} {ours}, as here, but {owner} has {theirs}"
    return ""


@contextmanager
def cluster_executor(address: str, progress: Progress) -> Iterator[Executor]:
    """An executor on that scheduler, which itself gives a lost worker's batches to the others."""
    try:
        import distributed  # noqa: F401
    except ImportError:
        raise PatternError("a scheduler needs Dask: install LifeLab with its extra, as lifelab[cluster]") from None
    with silenced(_DASK_LOGGERS), _connected(address, progress) as executor:
        yield executor


@contextmanager
def _connected(address: str, progress: Progress) -> Iterator[Executor]:
    link = _Link(address)
    thread = threading.Thread(target=lambda: asyncio.run(link.serve()), name="cluster")
    thread.start()
    try:
        while not link.is_ready.wait(0.05):
            progress.check()
        link.size()
        yield Executor(link.submit, link.size)
    except (Cancelled, PatternError):
        raise
    except Exception as error:
        is_lost = isinstance(error, OSError | CancelledError)
        raise link.error("was lost" if is_lost else f"could not run the search ({error!r:.200})") from None
    finally:
        link.is_wanted = False
        thread.join()

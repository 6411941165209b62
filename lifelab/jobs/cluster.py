"""Running the pieces of a job on the workers of a Dask cluster.

Dask is spoken to from a thread of its own, so that a scheduler that falls silent never holds up Cancel.
"""

import asyncio
import pickle
import pkgutil
import threading
from collections.abc import Awaitable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from time import monotonic
from typing import Any

from lifelab.core import Cancelled, PatternError, Progress, quoted
from lifelab.jobs.build import BUILD
from lifelab.jobs.child import pickled
from lifelab.jobs.executors import Executor, Result, Work
from lifelab.jobs.loggers import silenced

_CONNECT_SECONDS = 5
# A scheduler that does not answer for this long counts as lost.
_SILENCE_SECONDS = 30
_CLOSE_SECONDS = 0.5
_POLL_SECONDS = 0.05
# How often the scheduler is asked how many workers it has.
_WORKER_COUNT_SECONDS = 0.1
# These must be the same on the scheduler and every worker, or what we send cannot be unpacked there.
_MATCHING_PACKAGES = ("lifelab", "distributed", "python")
# Dask's own account of a failure is pages long; ours is one line.
_DASK_LOGGERS = ("distributed", "asyncio", "tornado")
_LOST = "was lost"
_NO_WORKER = "Waiting for a worker to join the scheduler…"


class _Link:
    """The connection to a scheduler. `serve` runs it; the other members are for the job's thread."""

    def __init__(self, address: str, progress: Progress) -> None:
        self.is_wanted = True
        self.is_ready = threading.Event()
        self._address = address
        self._progress = progress
        self._client: Any = None
        self._thread_count = 0
        # What has gone wrong, as the end of a sentence about the scheduler.
        self._failure = ""

    async def serve(self) -> None:
        from distributed import Client

        self._loop = asyncio.get_running_loop()
        try:
            self._client = Client(self._address, timeout=_CONNECT_SECONDS, set_as_default=False, asynchronous=True)
            await self._answer_to(self._client)
            versions = await self._answer_to(self._client.get_versions(packages=["lifelab"]))
            self._failure = _mismatch(versions) or _other_build(await self._builds())
            while not self._failure:
                self._thread_count = sum((await self._answer_to(self._client.nthreads())).values())
                self.is_ready.set()
                await asyncio.sleep(_WORKER_COUNT_SECONDS)
        except Exception as error:
            if self.is_ready.is_set():
                self._failure = _LOST
            elif isinstance(error, ValueError | TypeError):
                self._failure = "cannot be reached: expected one such as tcp://host:8786"
            else:
                self._failure = "cannot be reached: nothing answers there"
        finally:
            self._failure = self._failure or _LOST
            self.is_ready.set()
            if self._client:
                await asyncio.wait([asyncio.ensure_future(self._client.close())], timeout=_CLOSE_SECONDS)

    async def _builds(self) -> dict[str, object]:
        """The build on the scheduler and on each worker. A LifeLab too old to know its build gives an error instead."""
        # The function is the standard library's, so that every machine can unpack the question.
        question = pkgutil.resolve_name, "lifelab.jobs.build:BUILD"
        builds: dict[str, object] = {}
        try:
            builds["it"] = await self._answer_to(self._client.run_on_scheduler(*question))
        except ImportError as error:
            builds["it"] = error
        on_workers = await self._answer_to(self._client.run(*question, on_error="return"))
        return builds | {f"its worker {name}": build for name, build in on_workers.items()}

    async def _answer_to(self, call: Awaitable[Any]) -> Any:
        """Raises TimeoutError if the scheduler is silent for too long, or the job ends."""
        task = asyncio.ensure_future(call)
        deadline = monotonic() + _SILENCE_SECONDS
        while self.is_wanted and monotonic() < deadline:
            done, _ = await asyncio.wait([task], timeout=_POLL_SECONDS)
            if done:
                return task.result()
        raise TimeoutError

    def error(self, cause: str = "") -> PatternError:
        return PatternError(f"the scheduler {quoted(self._address, 80)} {self._failure or cause}")

    def raise_if_failed(self) -> None:
        if self._failure:
            raise self.error()

    def size(self) -> int:
        self.raise_if_failed()
        self._progress.remark = "" if self._thread_count else _NO_WORKER
        return self._thread_count

    def submit(self, work: Work[Any, Result], item: object) -> Future[Result]:
        # As bytes, the task passes the scheduler unopened.
        task = pickled((work, item))

        async def run() -> Result:
            try:
                return pickle.loads(await self._client.submit(_work_on_cluster, BUILD, task, pure=False))
            except (Cancelled, PatternError):
                raise
            except (OSError, CancelledError):
                raise self.error(_LOST) from None
            except Exception as error:
                raise self.error(f"could not run the search ({error!r:.200})") from None

        self.raise_if_failed()
        try:
            return asyncio.run_coroutine_threadsafe(run(), self._loop)
        except RuntimeError:
            # The loop has closed since that check.
            raise self.error(_LOST) from None


def _work_on_cluster(build: str, task: bytes) -> bytes:
    """The build is checked for each task, since a worker may join after the job has begun."""
    if build != BUILD:
        raise PatternError(f"the search needs build {build} of LifeLab, but a worker that has joined has {BUILD}")
    work, item = pickle.loads(task)
    return pickled(work(item, Progress()))


def _other_build(builds: dict[str, object]) -> str:
    """The first machine whose LifeLab differs from this one; empty if none does."""
    for owner, build in builds.items():
        if build != BUILD:
            theirs = build if isinstance(build, str) else "an older one"
            return f"needs build {BUILD} of LifeLab, as here, but {owner} has {theirs}"
    return ""


def _version_on(machine: dict[str, Any], package: str) -> str:
    """Of Python's version, only the first two numbers matter."""
    version = machine["packages"].get(package) or "none"
    return ".".join(version.split(".")[:2]) if package == "python" else version


def _mismatch(versions: dict[str, Any]) -> str:
    """What the scheduler or a worker has that differs from what this process has; empty if nothing does."""
    machines = {"it": versions["scheduler"]}
    machines |= {f"its worker {name}": machine for name, machine in versions["workers"].items()}
    for owner, machine in machines.items():
        for package in _MATCHING_PACKAGES:
            ours = _version_on(versions["client"], package)
            theirs = _version_on(machine, package)
            if theirs != ours:
                return f"needs {package} {ours}, as here, but {owner} has {theirs}"
    return ""


@contextmanager
def cluster_executor(address: str, progress: Progress) -> Iterator[Executor]:
    """An executor on that scheduler, which itself gives a lost worker's tasks to the others."""
    try:
        import distributed  # noqa: F401
    except ImportError:
        raise PatternError("a scheduler needs Dask: install LifeLab with its extra, as lifelab[cluster]") from None
    with silenced(_DASK_LOGGERS), _connected(address, progress) as executor:
        yield executor


@contextmanager
def _connected(address: str, progress: Progress) -> Iterator[Executor]:
    link = _Link(address, progress)
    thread = threading.Thread(target=lambda: asyncio.run(link.serve()), name="cluster")
    thread.start()
    try:
        while not link.is_ready.wait(_POLL_SECONDS):
            progress.check()
        link.raise_if_failed()
        yield link
    except CancelledError:
        # The link's loop has ended, and cancelled the tasks that were under way.
        raise link.error(_LOST) from None
    finally:
        link.is_wanted = False
        thread.join()

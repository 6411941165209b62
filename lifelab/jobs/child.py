"""A child process that runs one of LifeLab's functions, can always be killed, and never outlives LifeLab.

This module loads nothing heavy, so a child that needs no NumPy starts at once.
"""

import io
import os
import pickle
import pkgutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import is_dataclass
from typing import IO, Any, Self

from lifelab.jobs.lifetime import ProcessGroup, join_group

# A child is kept from the terminal's Ctrl+C from its very start.
if sys.platform == "win32":
    _APART_FROM_TERMINAL: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    _APART_FROM_TERMINAL: dict[str, Any] = {"process_group": 0}
_GREATEST_NICENESS = 19


class _Pickler(pickle.Pickler):
    """Takes a copy of each value's attributes, since other threads add cached properties to them meanwhile."""

    def reducer_override(self, value: object) -> Any:
        if is_dataclass(type(value)) and hasattr(value, "__dict__"):
            return object.__new__, (type(value),), vars(value).copy()
        return NotImplemented


def pickled(value: object) -> bytes:
    file = io.BytesIO()
    _Pickler(file).dump(value)
    return file.getvalue()


class Connection:
    """One end of the pipes between a parent and its child. One thread may send while another receives."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming = incoming
        self._outgoing = outgoing

    def send(self, message: object) -> None:
        """If the other process has ended, the message is dropped, and `messages` comes to its end."""
        with suppress(OSError):
            self._outgoing.write(pickled(message))
            self._outgoing.flush()

    def messages(self) -> Iterator[Any]:
        """Wait for each message in turn, until the other process ends."""
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            while True:
                yield pickle.load(self._incoming)


class ChildProcess(Connection):
    """Calls `function`, given as "module:name", with the child's end of the connection, and ends when that returns.

    A child that `is_quiet` does not share LifeLab's standard error. One that `is_idle` has the lowest priority.
    """

    def __init__(self, function: str, is_quiet: bool = False, is_idle: bool = False) -> None:
        self._group = ProcessGroup()
        import_path = [entry for entry in sys.path if isinstance(entry, str)]
        program = (
            f"import sys; sys.path[:] = {import_path!a}; "
            f"from {__name__} import _run; _run({function!a}, {self._group.name!a})"
        )
        options = _APART_FROM_TERMINAL.copy()
        if is_idle and sys.platform == "win32":
            options["creationflags"] |= subprocess.IDLE_PRIORITY_CLASS
        self._process = subprocess.Popen(
            [sys.executable, "-c", program],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if is_quiet else None,
            **options,
        )
        if is_idle and sys.platform != "win32":
            os.setpriority(os.PRIO_PROCESS, self._process.pid, _GREATEST_NICENESS)
        assert self._process.stdin
        assert self._process.stdout
        super().__init__(self._process.stdout, self._process.stdin)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> None:
        """End the child and all that it has started. That frees any thread that is sending or receiving."""
        # The child may not have joined its group yet.
        self._process.kill()
        self._group.close()
        self._process.wait()

    def close(self) -> None:
        """Kill the child, and close the pipes. No other thread may still be using them."""
        self.kill()
        self._incoming.close()
        with suppress(OSError):
            self._outgoing.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()


def _run(function: str, group_name: str) -> None:
    """The child's main function."""
    join_group(group_name)
    # The pipes are moved off the standard streams, where the child's own code might read or write.
    parent = Connection(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    pkgutil.resolve_name(function)(parent)

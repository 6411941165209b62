"""A process group on Linux and macOS.

Its leader is a shell that reads a pipe from LifeLab. The system closes the pipe when LifeLab ends, and the shell then
kills its group. Linux's parent-death signal would not do: it follows a thread, and macOS has nothing like it.
"""

import os
import signal
import subprocess
import sys
from weakref import WeakSet

assert sys.platform != "win32"

# The guard ignores the signals that a member may send to its whole group.
_GUARD = "trap '' HUP INT QUIT TERM; read line; kill -s KILL 0"
_groups: "WeakSet[ProcessGroup]" = WeakSet()


class ProcessGroup:
    def __init__(self) -> None:
        self._guard = subprocess.Popen(
            ["/bin/sh", "-c", _GUARD],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            process_group=0,
        )
        self.name = f"{os.getpid()}-{self._guard.pid}"
        _groups.add(self)

    def close(self) -> None:
        """Kill all the members."""
        self._close_pipe()
        # The terminal stops the whole group if a member reads from it.
        self._guard.send_signal(signal.SIGCONT)
        self._guard.wait()

    def _close_pipe(self) -> None:
        assert self._guard.stdin
        self._guard.stdin.close()


def join(name: str) -> None:
    """Raises ProcessLookupError if the group has been closed."""
    parent, guard = map(int, name.split("-"))
    try:
        os.setpgid(0, guard)
    except PermissionError:
        raise ProcessLookupError(name) from None
    # A guard that has done its killing can still be joined, until the system has cleared it away.
    if os.getppid() != parent:
        raise ProcessLookupError(name)


def _close_pipes() -> None:
    """A fork of LifeLab would otherwise keep its children alive, with its own copies of the pipes."""
    for group in _groups:
        group._close_pipe()


os.register_at_fork(after_in_child=_close_pipes)

"""Groups of processes that are killed when LifeLab ends, however it ends.

A child cannot be trusted to notice that its parent has gone, since C code may hold its interpreter for hours. So it
is killed from outside, by means that differ between systems.

The parent makes a `ProcessGroup` and hands its `name` to each child, which calls `join_group` before it does any work.
What a member starts is a member too. Ctrl+C in a terminal is left to the parent.
"""

import os
import signal
import sys

if sys.platform == "win32":
    from lifelab.jobs.windows_group import ProcessGroup, join
else:
    from lifelab.jobs.posix_group import ProcessGroup, join

__all__ = ["ProcessGroup", "join_group"]


def join_group(name: str) -> None:
    """Make this process a member of its parent's group. If the parent has ended already, end at once."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        join(name)
    except ProcessLookupError:
        os._exit(1)

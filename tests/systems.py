"""What the tests must do differently on Windows, and what Wine lacks."""

import os
import signal
import subprocess
import sys
from functools import partial

import pytest

# The options of `Popen` for a program that is to get Ctrl+C while the tests do not.
if sys.platform == "win32":
    OWN_TERMINAL = {"creationflags": subprocess.CREATE_NO_WINDOW}
else:
    # A shell's background job ignores Ctrl+C, and its children would too.
    OWN_TERMINAL = {"start_new_session": True, "preexec_fn": partial(signal.signal, signal.SIGINT, signal.SIG_DFL)}

# On Windows only a process on the same console can send it.
_SENDER = """
import ctypes, signal, sys

signal.signal(signal.SIGINT, signal.SIG_IGN)
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(signal.CTRL_C_EVENT, 0)
"""


def press_ctrl_c(process):
    """As a terminal does, interrupt a program and all the children that share its terminal."""
    if sys.platform == "win32":
        subprocess.run([sys.executable, "-c", _SENDER, str(process.pid)], check=True)
    else:
        os.killpg(process.pid, signal.SIGINT)


def make_link(link, target):
    """Make a symbolic link, or skip the test where that cannot be done."""
    try:
        link.symlink_to(target)
    except OSError:
        if sys.platform != "win32":
            raise
    if not link.is_symlink():
        pytest.skip("Wine makes no symbolic links, and Windows does so only in developer mode")

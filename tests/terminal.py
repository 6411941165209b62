"""Ctrl+C as a terminal sends it: to a program and to all the children that share its terminal."""

import os
import signal
import subprocess
import sys

# The options of `Popen` for a program that is to get Ctrl+C while the tests do not.
if sys.platform == "win32":
    OWN_TERMINAL = {"creationflags": subprocess.CREATE_NO_WINDOW}
else:
    OWN_TERMINAL = {"start_new_session": True}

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
    if sys.platform == "win32":
        subprocess.run([sys.executable, "-c", _SENDER, str(process.pid)], check=True)
    else:
        os.killpg(process.pid, signal.SIGINT)

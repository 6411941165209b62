"""A process group on Windows: a job object, whose members the system kills when its last handle is closed."""

import ctypes
import secrets
import sys
from ctypes import wintypes

assert sys.platform == "win32"

# These have the names and values of Windows' own headers.
_JOB_OBJECT_ASSIGN_PROCESS = 0x0001
_JOB_OBJECT_EXTENDED_LIMIT_INFORMATION = 9
_JOB_OBJECT_LIMIT_BREAKAWAY_OK = 0x0800
_JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE = 0x2000

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = wintypes.HANDLE
_kernel.OpenJobObjectW.restype = wintypes.HANDLE
_kernel.GetCurrentProcess.restype = wintypes.HANDLE


class _BasicLimits(ctypes.Structure):
    _fields_ = (
        ("PerProcessUserTimeLimit", wintypes.LARGE_INTEGER),
        ("PerJobUserTimeLimit", wintypes.LARGE_INTEGER),
        ("LimitFlags", wintypes.DWORD),
        ("MinimumWorkingSetSize", ctypes.c_size_t),
        ("MaximumWorkingSetSize", ctypes.c_size_t),
        ("ActiveProcessLimit", wintypes.DWORD),
        ("Affinity", ctypes.c_size_t),
        ("PriorityClass", wintypes.DWORD),
        ("SchedulingClass", wintypes.DWORD),
    )


class _ExtendedLimits(ctypes.Structure):
    _fields_ = (
        ("BasicLimitInformation", _BasicLimits),
        ("IoInfo", ctypes.c_uint64 * 6),
        ("ProcessMemoryLimit", ctypes.c_size_t),
        ("JobMemoryLimit", ctypes.c_size_t),
        ("PeakProcessMemoryUsed", ctypes.c_size_t),
        ("PeakJobMemoryUsed", ctypes.c_size_t),
    )


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


class ProcessGroup:
    def __init__(self) -> None:
        self.name = f"LifeLab-{secrets.token_hex(16)}"
        self._job = wintypes.HANDLE(_checked(_kernel.CreateJobObjectW(None, self.name)))
        limits = _ExtendedLimits()
        limits.BasicLimitInformation.LimitFlags = _JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | _JOB_OBJECT_LIMIT_BREAKAWAY_OK
        _checked(
            _kernel.SetInformationJobObject(
                self._job, _JOB_OBJECT_EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
            )
        )

    def close(self) -> None:
        """Kill all the members."""
        if self._job:
            _kernel.CloseHandle(self._job)
            self._job = wintypes.HANDLE()


def join(name: str) -> None:
    """Raises ProcessLookupError if the group has been closed."""
    job = wintypes.HANDLE(_kernel.OpenJobObjectW(_JOB_OBJECT_ASSIGN_PROCESS, False, name))
    if not job:
        raise ProcessLookupError(name)
    _checked(_kernel.AssignProcessToJobObject(job, wintypes.HANDLE(_kernel.GetCurrentProcess())))
    # Only the parent may keep a handle.
    _kernel.CloseHandle(job)

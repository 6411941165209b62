"""Numba's compiler and cache, without the work whose result kernels never use; and how far a compile has got."""

import inspect
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import llvmlite.binding as llvm
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.runtime import rtsys

_KERNELS_PACKAGE = "lifelab.engines.kernels."
_COMPILED_FUNCTION = re.compile(r"^@(?:kernel|inlined|called)$", re.MULTILINE)


class _HelperLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Keeps a helper's LLVM code for its callers, and gives the machine only its variables, which Numba must set."""

    def _optimize_final_module(self) -> None:
        self._code_for_callers = self._final_module.clone()
        # Several helpers of one kernel may bring the same function.
        _set_linkage(self._code_for_callers, llvm.Linkage.linkonce_odr)
        # Nothing calls a private function here, so all are removed.
        _set_linkage(self._final_module, llvm.Linkage.private)
        passes = llvm.create_new_module_pass_manager()
        passes.add_global_dead_code_eliminate_pass()
        passes.run(self._final_module, self._codegen._pass_builder())

    def _get_module_for_linking(self) -> Any:
        self._ensure_finalized()
        return self._code_for_callers


def _set_linkage(module: Any, linkage: Any) -> None:
    for function in module.functions:
        if not function.is_declaration and function.linkage == llvm.Linkage.external:
            function.linkage = linkage


class HelperCompiler(Compiler):  # type: ignore[misc]
    """Numba's `pipeline_class` for a function that only compiled code calls.

    Numba optimises each function together with all that it calls, and makes machine code of that. A helper is only
    linked into kernels, where all this is done again. So a helper three calls deep would be compiled four times over.
    """

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _HelperLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class KernelCache(FunctionCache):  # type: ignore[misc]
    """Loads machine code without first importing all that Numba could compile, which takes three times as long."""

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, target_context)


@contextmanager
def reporting_progress(report: Callable[[float], object]) -> Iterator[None]:
    """Report the share that is compiled of the functions in those modules of kernels that are imported."""
    with event.install_listener("numba:compile", _ProgressListener(report)):
        yield


class _ProgressListener(event.Listener):  # type: ignore[misc]
    def __init__(self, report: Callable[[float], object]) -> None:
        self._report = report
        self._compiled: set[Callable[..., Any]] = set()

    def on_start(self, _event: Any) -> None:
        pass

    def on_end(self, compile_event: Any) -> None:
        function = compile_event.data["dispatcher"].py_func
        if function.__module__.startswith(_KERNELS_PACKAGE):
            self._compiled.add(function)
            total = sum(_function_count(name) for name in list(sys.modules) if name.startswith(_KERNELS_PACKAGE))
            # One more is counted for the writing of the cache, so that the share is never quite 1.
            self._report(len(self._compiled) / (max(total, len(self._compiled)) + 1))


@cache
def _function_count(module: str) -> int:
    return len(_COMPILED_FUNCTION.findall(inspect.getsource(sys.modules[module])))

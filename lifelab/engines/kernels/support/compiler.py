"""A compiler for the helpers of kernels, which leaves out work whose result would never run.

Numba optimises each function together with all that it calls, and makes machine code of that. A helper is only ever
linked into kernels, where all this is done again. So a helper three calls deep would be compiled four times over.
"""

from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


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
    """Numba's `pipeline_class` for a function that only compiled code calls."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _HelperLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)

"""A quicker way to call the kernels that run for every step."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from lifelab.engines.kernels.cache import CHECKS_BOUNDS

Function = TypeVar("Function", bound=Callable[..., Any])


def without_type_checks(kernel: Function) -> Function:
    """The kernel's compiled code itself, for a caller whose arrays are always of the same kinds.

    At each call Numba works out the type of every field of a named tuple, which takes longer than a step of a small
    board. Under `CHECKS_BOUNDS` it still does, so the tests show that the caller's types are right.
    """
    if CHECKS_BOUNDS:
        return kernel
    dispatcher: Any = kernel
    [signature] = dispatcher.signatures
    return cast(Function, dispatcher.get_overload(signature))

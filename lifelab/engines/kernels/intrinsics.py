"""Decorators for kernels, and the machine operations that Numba does not offer."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from lifelab.engines.kernels.cache import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])
# A bare address, indexed like a flat array. It costs no reference counting and no index checks.
Pointer = Any

I1, I8, I16, I32, I64 = (ir.IntType(bits) for bits in (1, 8, 16, 32, 64))
# Numba's setting is global. If another thread put it back early, a kernel would be cached in the working folder.
_CACHE_FOLDER_LOCK = threading.Lock()
_HELPER_OPTIONS = {"nogil": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}


def kernel(signature: str) -> Callable[[Function], Function]:
    """Compile now, or load from the cache, a function that Python calls and that releases the GIL."""

    def decorate(function: Function) -> Function:
        folder = cache_folder()
        with _CACHE_FOLDER_LOCK:
            users_folder = numba.config.CACHE_DIR
            numba.config.CACHE_DIR = str(folder or "")
            try:
                compiled = numba.njit(nogil=True, cache=folder is not None, error_model="numpy")(function)
            finally:
                numba.config.CACHE_DIR = users_folder
        compiled.compile(signature)
        compiled.disable_compile()
        return cast(Function, compiled)

    return decorate


def inlined(function: Function) -> Function:
    """A helper that only kernels call."""
    return cast(Function, numba.njit(forceinline=True, **_HELPER_OPTIONS)(function))


def called(function: Function) -> Function:
    """A helper that only kernels call, and that stays out of their loops."""
    return cast(Function, numba.njit(**_HELPER_OPTIONS)(function))


def operation(returns: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make `emit(builder, *values)`, which writes LLVM code, callable from kernels.

    Integer arguments arrive as 64 bits. `returns` is a Numba type, or a function of the arguments' types.
    """

    def decorate(emit: Callable[..., Any]) -> Callable[..., Any]:
        def typer(_context: Any, *arguments: Any) -> Any:
            def generate(context: Any, builder: Any, _signature: Any, packed: Any) -> Any:
                values = [
                    context.cast(builder, value, kind, types.int64) if isinstance(kind, types.Integer) else value
                    for value, kind in zip(cgutils.unpack_tuple(builder, packed[0]), arguments, strict=True)
                ]
                result = emit(builder, *values)
                return context.get_dummy_value() if result is None else result

            result_type = returns if isinstance(returns, types.Type) else returns(*arguments)
            return result_type(types.StarArgTuple.from_types(arguments)), generate

        typer.__name__ = typer.__qualname__ = emit.__name__
        return cast(Callable[..., Any], intrinsic(typer))

    return decorate


def load_as(builder: Any, address: Any, kind: Any) -> Any:
    return builder.load(builder.bitcast(address, kind.as_pointer()), align=1, typ=kind)


def store_at(builder: Any, address: Any, value: Any) -> None:
    builder.store(value, builder.bitcast(address, value.type.as_pointer()), align=1)


@operation(lambda array: types.CPointer(array.dtype))
def pointer(builder: Any, array: Any) -> Any:
    """The address of a contiguous array's data. The caller in Python keeps the array alive."""
    data_field = 4
    return builder.extract_value(array, data_field)


@operation(lambda address, count: address)
def offset(builder: Any, address: Any, count: Any) -> Any:
    return builder.gep(address, [count])


@operation(types.CPointer(types.uint64))
def as_words(builder: Any, address: Any) -> Any:
    return builder.bitcast(address, I64.as_pointer())


@operation(types.CPointer(types.uint8))
def as_bytes(builder: Any, address: Any) -> Any:
    return builder.bitcast(address, I8.as_pointer())


@operation(types.void)
def prefetch(builder: Any, address: Any) -> None:
    byte_pointer = I8.as_pointer()
    signature = ir.FunctionType(ir.VoidType(), [byte_pointer, I32, I32, I32])
    function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    builder.call(function, [builder.bitcast(address, byte_pointer), I32(0), I32(3), I32(1)])


@operation(types.int64)
def count_bits(builder: Any, value: Any) -> Any:
    return builder.ctpop(value)


@operation(types.int64)
def lowest_bit(builder: Any, value: Any) -> Any:
    """The position of the lowest set bit of a value that is not 0."""
    return builder.cttz(value, I1(1))


@operation(types.int64)
def without_lowest_bit(builder: Any, value: Any) -> Any:
    return builder.and_(value, builder.sub(value, I64(1)))


@operation(types.int64)
def fetch_add(builder: Any, address: Any, amount: Any) -> Any:
    """Add to an int64 that threads share, and give its value before."""
    return builder.atomic_rmw("add", address, amount, "monotonic")


@operation(types.int64)
def nonzero_bytes(builder: Any, address: Any) -> Any:
    """A bit for each of the 64 bytes at that address."""
    vector = ir.VectorType(I8, 64)
    return builder.bitcast(builder.icmp_unsigned("!=", load_as(builder, address, vector), vector(None)), I64)


@operation(types.void)
def clear_bytes(builder: Any, address: Any) -> None:
    """Zero the 64 bytes at that address."""
    store_at(builder, address, ir.VectorType(I8, 64)(None))


@operation(types.void)
def set_chosen_bytes(builder: Any, flags: Any, indices: Any, chosen: Any, spare: Any) -> None:
    """Set the flags of the eight indices that are `chosen` and not 0. The others set the `spare` one, without jumps."""
    vector = ir.VectorType(I32, 8)
    is_chosen = builder.bitcast(builder.trunc(chosen, I8), ir.VectorType(I1, 8))
    own, spares = (
        load_as(builder, indices, vector),
        builder.insert_element(vector(None), builder.trunc(spare, I32), I32(0)),
    )
    is_chosen = builder.and_(is_chosen, builder.icmp_unsigned("!=", own, vector(None)))
    kept = builder.select(is_chosen, own, builder.shuffle_vector(spares, spares, vector(None)))
    for lane in range(8):
        builder.store(I8(1), builder.gep(flags, [builder.zext(builder.extract_element(kept, I32(lane)), I64)]))


@operation(types.void)
def add_to_bytes(builder: Any, address: Any, amount: Any) -> None:
    """Add to four bytes at once, as to one little-endian number."""
    store_at(builder, address, builder.add(load_as(builder, address, I32), builder.trunc(amount, I32)))


@operation(types.int64)
def select(builder: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """A choice that is not to become a jump, since no processor could predict it."""
    chosen = builder.select(condition, if_true, if_false)
    chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
    return chosen


@operation(types.int64)
def signed(_builder: Any, value: Any) -> Any:
    """The same bits as an int64. Numba makes a float of a sum of signed and unsigned."""
    return value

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

from lifelab.engines.kernels.cache import CHECKS_BOUNDS, cache_folder
from lifelab.engines.kernels.support.arguments import signature_of
from lifelab.engines.kernels.support.bounds import builder_for, pointer_type
from lifelab.engines.kernels.support.compiler import HelperCompiler, KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])
# A bare address, indexed like a flat array. It costs no reference counting, and is checked only under `CHECKS_BOUNDS`.
Pointer = Any

I1 = ir.IntType(1)
I8 = ir.IntType(8)
I16 = ir.IntType(16)
I32 = ir.IntType(32)
I64 = ir.IntType(64)
# Numba's setting is global. If another thread put it back early, a kernel would be cached in the working folder.
_CACHE_FOLDER_LOCK = threading.Lock()
_OPTIONS = {"nogil": True, "error_model": "numpy", "boundscheck": CHECKS_BOUNDS}
_HELPER_OPTIONS = {**_OPTIONS, "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "pipeline_class": HelperCompiler}


def kernel(function: Function) -> Function:
    """Compile now, or load from the cache, a function that Python calls and that releases the GIL.

    Its types are those of its annotations: see `support.arguments`.
    """
    compiled = numba.njit(no_cfunc_wrapper=True, **_OPTIONS)(function)
    if folder := cache_folder():
        with _CACHE_FOLDER_LOCK:
            users_folder = numba.config.CACHE_DIR
            numba.config.CACHE_DIR = str(folder)
            try:
                compiled._cache = KernelCache(function)
            finally:
                numba.config.CACHE_DIR = users_folder
    compiled.compile(signature_of(function))
    compiled.disable_compile()
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """A helper that only kernels call."""
    return cast(Function, numba.njit(forceinline=not CHECKS_BOUNDS, **_HELPER_OPTIONS)(function))


def called(function: Function) -> Function:
    """A helper that only kernels call, and that stays out of their loops."""
    # Unless it is told, Numba hands a caller's `forceinline` on to what that calls.
    return cast(Function, numba.njit(forceinline=False, **_HELPER_OPTIONS)(function))


def operation(returns: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make `emit(builder, *values)`, which writes LLVM code, callable from kernels.

    Integers arrive as 64 bits, and arrays as addresses.
    `returns` is a Numba type, or a function of the arguments' types.
    """

    def decorate(emit: Callable[..., Any]) -> Callable[..., Any]:
        def typer(_context: Any, *arguments: Any) -> Any:
            def generate(context: Any, llvm_builder: Any, signature: Any, packed: Any) -> Any:
                builder = builder_for(context, llvm_builder)
                values = map(builder.argument, cgutils.unpack_tuple(llvm_builder, packed[0]), arguments)
                return builder.result(emit(builder, *values), signature.return_type)

            result_type = returns if isinstance(returns, types.Type) else returns(*arguments)
            return result_type(types.StarArgTuple.from_types(arguments)), generate

        typer.__name__ = typer.__qualname__ = emit.__name__
        return cast(Callable[..., Any], intrinsic(typer))

    return decorate


def load_as(builder: Any, address: Any, kind: Any) -> Any:
    return builder.load(builder.bitcast(address, kind.as_pointer()), align=1, typ=kind)


def store_at(builder: Any, address: Any, value: Any) -> None:
    builder.store(value, builder.bitcast(address, value.type.as_pointer()), align=1)


@operation(lambda array: pointer_type(array.dtype))
def pointer(_builder: Any, array: Any) -> Any:
    """The address of a contiguous array's data. The caller in Python keeps the array alive."""
    return array


def _pointers(_context: Any, arrays: Any) -> Any:
    kinds = [pointer_type(kind.dtype) if isinstance(kind, types.Array) else kind for kind in arrays]
    result_type = types.BaseTuple.from_types(kinds, arrays.instance_class)

    def generate(context: Any, llvm_builder: Any, _signature: Any, values: Any) -> Any:
        builder = builder_for(context, llvm_builder)
        fields = cgutils.unpack_tuple(llvm_builder, values[0])
        for index, kind in enumerate(arrays):
            if isinstance(kind, types.Array):
                fields[index] = builder.result(builder.argument(fields[index], kind), kinds[index])
        packed = context.make_tuple(llvm_builder, result_type, fields)
        context.nrt.incref(llvm_builder, result_type, packed)
        return packed

    return result_type(arrays), generate


# `pointers(arrays)` is the same named tuple with a flat pointer in place of each array. Give that to helpers in a hot
# loop: Numba would count references to every array of the tuple at each call.
pointers: Callable[[Any], Any] = intrinsic(_pointers)


@operation(lambda table, index: table.dtype)
def record_at(builder: Any, table: Any, index: Any) -> Any:
    """A row of a table of records, given as a pointer or an array. Setting its fields changes the table."""
    address = builder.gep(table, [index])
    builder.check(address, address.type.pointee)
    return address


@operation(lambda address, count: address)
def offset(builder: Any, address: Any, count: Any) -> Any:
    return builder.gep(address, [count])


@operation(pointer_type(types.uint64))
def as_words(builder: Any, address: Any) -> Any:
    return builder.bitcast(address, I64.as_pointer())


@operation(pointer_type(types.uint8))
def as_bytes(builder: Any, address: Any) -> Any:
    return builder.bitcast(address, I8.as_pointer())


@operation(types.void)
def prefetch(builder: Any, address: Any) -> None:
    byte_pointer = I8.as_pointer()
    signature = ir.FunctionType(ir.VoidType(), [byte_pointer, I32, I32, I32])
    function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    for_reading = I32(0)
    into_every_cache = I32(3)
    as_data = I32(1)
    builder.call(function, [builder.bitcast(address, byte_pointer), for_reading, into_every_cache, as_data])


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
    own = load_as(builder, indices, vector)
    spares = builder.insert_element(vector(None), builder.trunc(spare, I32), I32(0))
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

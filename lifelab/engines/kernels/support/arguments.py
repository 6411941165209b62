"""What a kernel may take, and how its annotations give Numba's types.

An argument is an `int`, a `bool`, one of the contiguous arrays below, a `Record`, or a named tuple of any of those.
A named tuple holds what stays put during a call, and a record the numbers that a kernel changes:

    @record
    class Tally(Record):
        total: int

    class Counter(NamedTuple):
        values: Int32Array
        tally: Tally

    @kernel
    def add_up(counter: Counter, count: int) -> None:
        for index in range(count):
            counter.tally.total += counter.values[index]

A table of records is `np.zeros(length, Tally)`, and its annotation is `Annotated[AnyArray, array_type(Tally)]`.
"""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, TypeVar, get_origin, get_type_hints

import numba
import numpy as np
from numba import types
from numba.extending import typeof_impl

from lifelab.core import AnyArray


def array_type(dtype: Any, dimensions: int = 1) -> Any:
    """Numba's type for a contiguous array of numbers or records."""
    return types.Array(numba.from_dtype(np.dtype(dtype)), dimensions, "C")


UInt8Array = Annotated[AnyArray, array_type(np.uint8)]
UInt8Array2D = Annotated[AnyArray, array_type(np.uint8, 2)]
UInt8Array3D = Annotated[AnyArray, array_type(np.uint8, 3)]
Int32Array = Annotated[AnyArray, array_type(np.int32)]
Int32Array2D = Annotated[AnyArray, array_type(np.int32, 2)]
UInt32Array = Annotated[AnyArray, array_type(np.uint32)]
UInt32Array2D = Annotated[AnyArray, array_type(np.uint32, 2)]
Int64Array = Annotated[AnyArray, array_type(np.int64)]
Int64Array2D = Annotated[AnyArray, array_type(np.int64, 2)]
Int64Array3D = Annotated[AnyArray, array_type(np.int64, 3)]
UInt64Array = Annotated[AnyArray, array_type(np.uint64)]
UInt64Array2D = Annotated[AnyArray, array_type(np.uint64, 2)]

# A record's field of 32 bits. A plain `int` has 64.
Int32 = Annotated[int, ctypes.c_int32]


class Record(ctypes.Structure):
    """Named integers, 0 at first, that Python and the kernels both read and change in place. See `record`."""

    @property
    def data(self) -> "Record":
        """The object whose memory Numba takes for the record's."""
        return self


RecordClass = TypeVar("RecordClass", bound=type[Record])


def record(record_class: RecordClass) -> RecordClass:
    """Give a subclass of `Record` a field for each of its annotations."""
    hints = get_type_hints(record_class, include_extras=True)
    field_types = {int: ctypes.c_int64, Int32: ctypes.c_int32}
    record_class._fields_ = [(name, field_types[hint]) for name, hint in hints.items()]
    return record_class


@cache
def numba_type(hint: Any) -> Any:
    """Numba's type for an annotation."""
    if get_origin(hint) is Annotated:
        return hint.__metadata__[0]
    if issubclass(hint, Record):
        return numba.from_dtype(np.dtype(hint))
    if issubclass(hint, tuple):
        fields = get_type_hints(hint, include_extras=True)
        return types.BaseTuple.from_types([numba_type(field) for field in fields.values()], hint)
    return {int: types.int64, bool: types.boolean}[hint]


def signature_of(function: Callable[..., Any]) -> tuple[Any, ...]:
    """Numba's types for a function's arguments."""
    hints = get_type_hints(function, include_extras=True)
    return tuple(numba_type(hint) for name, hint in hints.items() if name != "return")


def _type_of_record(value: Record, _context: Any) -> Any:
    return numba_type(value.__class__)


typeof_impl.register(Record)(_type_of_record)

"""Pointers that know their array, for finding an access out of bounds.

Numba can check the indices of arrays, but kernels mostly index bare pointers and load whole vectors from them. While
`CHECKS_BOUNDS` is on, a pointer carries the extent of its array, and any load or store outside it raises IndexError.
"""

import operator
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model

from lifelab.engines.kernels.cache import CHECKS_BOUNDS

_ADDRESS = ir.IntType(64)


class CheckedPointer(types.CPointer):  # type: ignore[misc]
    """Numba's type for a pointer with an extent."""

    def __init__(self, dtype: Any) -> None:
        super().__init__(dtype)
        self.name = f"checked {dtype}*"


@register_model(CheckedPointer)
class _CheckedPointerModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        members = [("address", types.CPointer(kind.dtype)), ("start", types.uint64), ("end", types.uint64)]
        super().__init__(manager, kind, members)


def pointer_type(dtype: Any) -> Any:
    """Numba's type for a kernel's pointer to that type."""
    return CheckedPointer(dtype) if CHECKS_BOUNDS else types.CPointer(dtype)


class _Extent(NamedTuple):
    """An array's first address and the one past its last, as LLVM integers."""

    start: Any
    end: Any


class PlainBuilder:
    """Stands for LLVM's builder while one operation is written, and converts the operation's arguments and result."""

    def __init__(self, context: Any, builder: Any) -> None:
        self._context = context
        self._builder = builder

    def __getattr__(self, name: str) -> Any:
        return getattr(self._builder, name)

    def argument(self, value: Any, kind: Any) -> Any:
        """The value as an operation takes it: an integer has 64 bits, and an array is the address of its data."""
        if isinstance(kind, types.Integer):
            return self._context.cast(self._builder, value, kind, types.int64)
        if isinstance(kind, types.Array):
            return self._context.make_array(kind)(self._context, self._builder, value).data
        return value

    def result(self, value: Any, kind: Any) -> Any:
        """The value that an operation gave, as Numba holds one of that type."""
        return self._context.get_dummy_value() if value is None else value

    def check(self, address: Any, kind: Any) -> None:
        """Write the check that a value of that LLVM type, at that address, lies within its array."""


class CheckingBuilder(PlainBuilder):
    """Writes a check before each load and store. An operation still sees bare addresses."""

    def __init__(self, context: Any, builder: Any) -> None:
        super().__init__(context, builder)
        self._extents: dict[Any, _Extent] = {}
        self._failure: Any = None

    def argument(self, value: Any, kind: Any) -> Any:
        if isinstance(kind, CheckedPointer):
            address, start, end = (self._builder.extract_value(value, field) for field in range(3))
            self._extents[address] = _Extent(start, end)
            return address
        if isinstance(kind, types.Array):
            array = self._context.make_array(kind)(self._context, self._builder, value)
            address = array.data
            self._extents[address] = self._extent_of_items(address, array.nitems)
            return address
        return super().argument(value, kind)

    def result(self, value: Any, kind: Any) -> Any:
        if not isinstance(kind, CheckedPointer):
            return super().result(value, kind)
        packed = self._context.get_value_type(kind)(ir.Undefined)
        for field, member in enumerate((value, *self._extent_of(value))):
            packed = self._builder.insert_value(packed, member, field)
        return packed

    def load(self, address: Any, **options: Any) -> Any:
        self.check(address, options.get("typ") or address.type.pointee)
        return self._builder.load(address, **options)

    def store(self, value: Any, address: Any, **options: Any) -> Any:
        self.check(address, value.type)
        return self._builder.store(value, address, **options)

    def check(self, address: Any, kind: Any) -> None:
        # A variable on the stack is used whole, and in the function's first block, which must not be split.
        if isinstance(address, ir.AllocaInstr):
            return
        builder = self._builder
        extent = self._extent_of(address)
        start = builder.ptrtoint(address, _ADDRESS)
        end = builder.add(start, _ADDRESS(self._stored_bytes(kind)))
        starts_inside = builder.icmp_signed(">=", start, extent.start)
        ends_inside = builder.icmp_signed("<=", end, extent.end)
        inside = builder.append_basic_block("inside")
        builder.cbranch(builder.and_(starts_inside, ends_inside), inside, self._failure_block())
        builder.position_at_end(inside)

    def _stored_bytes(self, kind: Any) -> int:
        """LLVM's own size of a wide integer includes padding that is never touched."""
        if isinstance(kind, ir.IntType):
            return (kind.width + 7) // 8
        return self._context.get_abi_sizeof(kind)

    def _failure_block(self) -> Any:
        if self._failure is None:
            self._failure = self._builder.append_basic_block("outside")
            message = f"a pointer is out of bounds in {self._builder.module.name}"
            with self._builder.goto_block(self._failure):
                self._context.call_conv.return_user_exc(self._builder, IndexError, (message,))
        return self._failure

    def _extent_of(self, address: Any) -> _Extent:
        """Follow an address back, through offsets, casts and choices, to an argument or to an array on the stack."""
        if address in self._extents:
            return self._extents[address]
        if isinstance(address, ir.AllocaInstr):
            return self._extent_of_items(address, address.operands[0])
        if isinstance(address, ir.SelectInstr):
            pairs = zip(self._extent_of(address.lhs), self._extent_of(address.rhs), strict=True)
            return _Extent(*(self._builder.select(address.cond, *pair) for pair in pairs))
        return self._extent_of(address.operands[0])

    def _extent_of_items(self, address: Any, count: Any) -> _Extent:
        end = self._builder.gep(address, [count])
        return _Extent(self._builder.ptrtoint(address, _ADDRESS), self._builder.ptrtoint(end, _ADDRESS))


def builder_for(context: Any, builder: Any) -> PlainBuilder:
    return CheckingBuilder(context, builder) if CHECKS_BOUNDS else PlainBuilder(context, builder)


def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    checking = CheckingBuilder(context, builder)
    pointer, index = values
    return checking.load(builder.gep(checking.argument(pointer, signature.args[0]), [index]))


def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> None:
    checking = CheckingBuilder(context, builder)
    pointer, index, item = values
    checking.store(item, builder.gep(checking.argument(pointer, signature.args[0]), [index]))


lower_builtin(operator.getitem, CheckedPointer, types.Integer)(_get_item)
lower_builtin(operator.setitem, CheckedPointer, types.Integer, types.Any)(_set_item)

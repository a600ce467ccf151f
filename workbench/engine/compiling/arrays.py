"""Taking numba's arrays apart and making them, in few LLVM instructions. Importing this module loads numba."""

from typing import Any

from numba.core import cgutils


def part(context: Any, builder: Any, kind: Any, array: Any, name: str) -> Any:
    """The `data`, `shape` or `strides` of an array."""
    return builder.extract_value(array, context.data_model_manager[kind].get_field_position(name))


def make_array(context: Any, builder: Any, kind: Any, data: Any, shape: list[Any]) -> Any:
    """A contiguous array over some memory."""
    size = cgutils.intp_t(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
    strides, count = [size], shape[0]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
        count = builder.mul(count, length, flags=["nsw"])
    array, position = context.get_constant_null(kind), context.data_model_manager[kind].get_field_position
    for name, value in ("data", data), ("itemsize", size), ("nitems", count):
        array = builder.insert_value(array, value, position(name))
    for axis in range(kind.ndim):
        array = builder.insert_value(array, shape[axis], [position("shape"), axis])
        array = builder.insert_value(array, strides[axis], [position("strides"), axis])
    return array

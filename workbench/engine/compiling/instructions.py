"""The few functions of `core.numerics` that become LLVM instructions of their own. Importing this loads numba."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel.models import PrimitiveModel
from numba.extending import lower_builtin, register_model, type_callable
from numba.np import linalg

from workbench.core.numerics.products import LANES, lanes_at, large_product, multiply_add, put_lanes
from workbench.core.numerics.vectors import BLOCK, as_table, either, prefetch, transpose_block
from workbench.engine.compiling.arrays import make_array, part

INDEX = ir.IntType(32)
VECTOR = ir.VectorType(ir.FloatType(), LANES)
TABLE = types.Array(types.float32, 2, "C")


class _LanesType(types.Type):
    pass


_lanes = _LanesType("lanes")


@register_model(_LanesType)
class _Vector(PrimitiveModel):
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        super().__init__(manager, kind, VECTOR)


def _in_every_lane(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, LANES)(None), value, INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(INDEX, LANES)(None))


def _address(context: Any, builder: Any, table: Any, row: Any, column: Any) -> Any:
    columns = builder.extract_value(part(context, builder, TABLE, table, "shape"), 1)
    return builder.gep(part(context, builder, TABLE, table, "data"), [builder.add(builder.mul(row, columns), column)])


def _call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


@type_callable(lanes_at)
def _type_lanes_at(context: Any) -> Any:
    return lambda table, row, left, width: _lanes(TABLE, types.intp, types.intp, types.intp) if table == TABLE else None


@lower_builtin(lanes_at, types.Array, types.intp, types.intp, types.intp)
def _lower_lanes_at(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    numbers = ir.VectorType(INDEX, LANES)(list(map(INDEX, range(LANES))))
    wanted = builder.icmp_signed("<", numbers, _in_every_lane(builder, builder.trunc(args[3], INDEX)))
    start = _address(context, builder, *args[:3])
    return _call(builder, f"llvm.masked.load.v{LANES}f32.p0", VECTOR, start, INDEX(4), wanted, VECTOR(None))


@type_callable(multiply_add)
def _type_multiply_add(context: Any) -> Any:
    return lambda factor, lanes, sums: _lanes(types.float32, _lanes, _lanes)


@lower_builtin(multiply_add, types.float32, _lanes, _lanes)
def _lower_multiply_add(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _call(builder, f"llvm.fmuladd.v{LANES}f32", VECTOR, _in_every_lane(builder, args[0]), *args[1:])


@type_callable(put_lanes)
def _type_put_lanes(context: Any) -> Any:
    whole = types.none(TABLE, types.intp, types.intp, types.intp, _lanes)
    return lambda table, row, left, width, lanes: whole if table == TABLE else None


@lower_builtin(put_lanes, types.Array, types.intp, types.intp, types.intp, _lanes)
def _lower_put_lanes(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """A part of a vector is stored number by number. Many processors are slow to store through a mask."""
    start, (width, lanes) = _address(context, builder, *args[:3]), args[3:]
    with builder.if_else(builder.icmp_signed("==", width, width.type(LANES))) as (whole, some):
        with whole:
            builder.store(lanes, builder.bitcast(start, VECTOR.as_pointer()), align=4)
        with some, cgutils.for_range(builder, width) as loop:
            builder.store(builder.extract_element(lanes, loop.index), builder.gep(start, [loop.index]))
    return context.get_dummy_value()


@type_callable(large_product)
def _type_product(context: Any) -> Any:
    def result(a: Any, b: Any, out: Any) -> Any:
        whole = all(x.ndim == 2 and x.dtype == types.float32 and x.layout in "CF" for x in (a, b, out))
        return types.none if whole else None

    return result


@lower_builtin(large_product, types.Array, types.Array, types.Array)
def _lower_product(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """The BLAS call behind `np.dot`, which itself cannot be used without reference counts."""
    operands = []
    for kind, value in zip(signature.args, args, strict=True):
        array = context.make_array(kind)(context, builder, value)
        operands += [kind, cgutils.unpack_tuple(builder, array.shape), array.data]
    linalg.call_xxgemm(context, builder, *operands)
    return context.get_dummy_value()


@type_callable(either)
def _type_either(context: Any) -> Any:
    def result(condition: Any, yes: Any, no: Any) -> Any:
        kind = context.unify_pairs(types.unliteral(yes), types.unliteral(no))
        return kind(types.boolean, kind, kind)

    return result


@lower_builtin(either, types.boolean, types.Any, types.Any)
def _lower_either(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """`freeze` hides that one of the two is what the result will replace, or LLVM would store it through a mask."""
    frozen = [ir.Instruction(builder.block, value.type, "freeze", [value]) for value in args[1:]]
    for instruction in frozen:
        builder._insert(instruction)
    return builder.select(args[0], *frozen)


@type_callable(as_table)
def _type_as_table(context: Any) -> Any:
    return lambda flat, rows, columns: flat.copy(ndim=2) if (flat.ndim, flat.layout) == (1, "C") else None


@lower_builtin(as_table, types.Array, types.intp, types.intp)
def _lower_as_table(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = part(context, builder, signature.args[0], args[0], "data")
    return make_array(context, builder, signature.return_type, data, args[1:])


@type_callable(transpose_block)
def _type_transpose_block(context: Any) -> Any:
    return lambda source, target, row, column: types.none if source == target == TABLE else None


@lower_builtin(transpose_block, types.Array, types.Array, types.intp, types.intp)
def _lower_transpose_block(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Whole rows are read, shuffled and written. LLVM would move the numbers of a loop one by one."""
    vector = ir.VectorType(ir.FloatType(), BLOCK)

    def rows(table: Any, row: Any, column: Any) -> list[Any]:
        starts = [_address(context, builder, table, builder.add(row, row.type(k)), column) for k in range(BLOCK)]
        return [builder.bitcast(start, vector.as_pointer()) for start in starts]

    # Zip the first half of the rows with the second. Doing that log₂ BLOCK times is a transposition.
    half, zipped = BLOCK // 2, [INDEX(k // 2 + k % 2 * BLOCK) for k in range(2 * BLOCK)]
    ends = [ir.VectorType(INDEX, BLOCK)(order) for order in (zipped[:BLOCK], zipped[BLOCK:])]
    parts = [builder.load(row, align=4) for row in rows(args[0], args[2], args[3])]
    for _ in range(half.bit_length()):
        parts = [builder.shuffle_vector(parts[k], parts[k + half], end) for k in range(half) for end in ends]
    for numbers, row in zip(parts, rows(args[1], args[3], args[2]), strict=True):
        builder.store(numbers, row, align=4)
    return context.get_dummy_value()


@type_callable(prefetch)
def _type_prefetch(context: Any) -> Any:
    return lambda array, k: types.none(array, types.intp)


@lower_builtin(prefetch, types.Array, types.intp)
def _lower_prefetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data, strides = (part(context, builder, signature.args[0], args[0], name) for name in ("data", "strides"))
    offset = builder.mul(args[1], builder.extract_value(strides, 0))
    address = cgutils.pointer_add(builder, data, offset, cgutils.voidptr_t)
    # For reading, into every cache, as data.
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, INDEX(0), INDEX(3), INDEX(1))
    return context.get_dummy_value()

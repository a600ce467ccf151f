"""numba's type for a packed kernel, and how compiled code reads its fields. Importing this module loads numba."""

import hashlib
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype
from numba.core import cgutils, types
from numba.core.datamodel.models import PrimitiveModel
from numba.core.imputils import lower_getattr_generic
from numba.core.typing import templates
from numba.extending import NativeValue, lower_builtin, register_model, unbox

from workbench.core.showing.traces import note
from workbench.engine.compiling.arrays import make_array, part
from workbench.engine.compiling.linking import call_at
from workbench.engine.compiling.packing import Block, Cell

WORD = ir.IntType(64)


class KernelType(types.Type):
    def __init__(self, block: Block) -> None:
        self.block = block
        self.names: tuple[str, ...] = getattr(block.owner, "_fields", ())
        self.types = [numba_type(field) for field in block.fields]
        name = f"{block.owner.__module__}.{block.owner.__name__}{block.fingerprint.digest if block.fingerprint else ''}"
        # Names end up in every call of every method, so the fields' are folded into a number.
        super().__init__(f"{name}_{hashlib.sha256(str(self.types).encode()).hexdigest()[:16]}")

    @property
    def key(self) -> Any:
        """A plug-in that is loaded again has other classes of the same names."""
        return self.name, self.block

    def __hash__(self) -> int:
        return hash(self.name)


def numba_type(layout: Cell | Block) -> Any:
    if isinstance(layout, Block):
        return KernelType(layout)
    number = from_dtype(np.dtype(layout.dtype))
    return types.Array(number, layout.axes, "C") if layout.axes else number


@register_model(KernelType)
class _Pointer(PrimitiveModel):
    def __init__(self, manager: Any, kind: KernelType) -> None:
        super().__init__(manager, kind, WORD.as_pointer())

    def from_argument(self, builder: Any, value: Any) -> Any:
        value.attributes.dereferenceable, value.attributes.align = 8 * self.fe_type.block.words, 8
        return value


@unbox(KernelType)
def _from_bytes(kind: KernelType, packed: Any, c: Any) -> Any:
    return NativeValue(c.builder.bitcast(c.pyapi.bytes_as_string(packed), WORD.as_pointer()))


@lower_getattr_generic(KernelType)
def _field(context: Any, builder: Any, owner: KernelType, words: Any, name: str) -> Any:
    number = owner.names.index(name)
    start = sum(field.words for field in owner.block.fields[:number])
    return _read(context, builder, owner.types[number], builder.gep(words, [WORD(start)], inbounds=True))


def _load(builder: Any, address: Any) -> Any:
    """No write can change a kernel, so the compiler may read it once, ahead of a loop."""
    word = builder.load(address)
    word.set_metadata("invariant.load", builder.module.add_metadata([]))
    return word


def _read(context: Any, builder: Any, kind: Any, words: Any) -> Any:
    if isinstance(kind, KernelType):
        return words
    if kind == types.boolean:
        return cgutils.is_not_null(builder, _load(builder, words))
    if not isinstance(kind, types.Array):
        return builder.bitcast(_load(builder, words), context.get_value_type(kind))
    shape = [_load(builder, builder.gep(words, [WORD(1 + axis)], inbounds=True)) for axis in range(kind.ndim)]
    data = _load(builder, builder.bitcast(words, context.get_data_type(kind.dtype).as_pointer().as_pointer()))
    return make_array(context, builder, kind, data, shape)


class _AnyArguments(templates.AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        return templates.signature(types.none, *map(types.unliteral, args))


for _function in call_at, note:
    templates.infer_global(_function)(type(_function.__name__, (_AnyArguments,), {}))


@lower_builtin(call_at, types.int64, types.int64, types.VarArg(types.Any))
def _lower_call_at(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """A call in numba's own convention, so that an error in the callee comes back as from any other."""
    code, words, *more = args
    convention, kinds = context.call_conv, (types.CPointer(types.int64), *signature.args[2:])
    callee = builder.inttoptr(code, convention.get_function_type(types.none, kinds).as_pointer())
    values = builder.inttoptr(words, WORD.as_pointer()), *more
    status, _ = convention.call_function(builder, callee, types.none, kinds, values)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return context.get_dummy_value()


@lower_builtin(note, KernelType, types.VarArg(types.Any))
def _lower_note(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Plain stores. A marked function could not take any count of numbers of mixed types."""
    trace = signature.args[0]
    array = _field(context, builder, trace, args[0], "numbers")
    cells = part(context, builder, trace.types[trace.names.index("numbers")], array, "data")
    for k, (kind, value) in enumerate(zip(signature.args[1:], args[1:], strict=True)):
        builder.store(context.cast(builder, value, kind, types.float64), builder.gep(cells, [WORD(k)]))
    return context.get_dummy_value()

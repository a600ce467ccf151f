"""Reading and writing one number of an array, in less LLVM code than numba's own. Importing this loads numba.

Kernels do little else, so they compile sooner for it.
"""

from typing import Any

from numba.core import cgutils, lowering, types
from numba.np import arrayobj

from workbench.engine.compiling.arrays import part


class IndexingLower(lowering.Lower):
    def lower_getitem(self, result: Any, expression: Any, array: Any, index: Any, signature: Any) -> Any:
        if not (address := self._address(array, index)):
            return super().lower_getitem(result, expression, array, index, signature)
        kind = self.typeof(array.name)
        return self.context.cast(
            self.builder, arrayobj.load_item(self.context, self.builder, kind, address), kind.dtype, result
        )

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        given = self.typeof(value.name)
        if not (isinstance(given, types.Number | types.Boolean) and (address := self._address(array, index))):
            return super().lower_setitem(array, index, value, signature)
        kind = self.typeof(array.name)
        number = self.context.cast(self.builder, self.loadvar(value.name), given, kind.dtype)
        return arrayobj.store_item(self.context, self.builder, kind, number, address)

    def _address(self, array: Any, index: Any) -> Any:
        """Of one number of a contiguous array, or else None."""
        context, builder, kind, indexed_by = (
            self.context,
            self.builder,
            self.typeof(array.name),
            self.typeof(index.name),
        )
        several = isinstance(indexed_by, types.BaseTuple)
        kinds = list(indexed_by) if several else [indexed_by]
        if not (type(kind) is types.Array and kind.layout == "C" and kind.ndim == len(kinds) > 0):
            return None
        if not all(isinstance(each, types.Integer) for each in kinds):
            return None
        whole, given = self.loadvar(array.name), self.loadvar(index.name)
        shape = cgutils.unpack_tuple(builder, part(context, builder, kind, whole, "shape"))
        place = None
        for axis, number in enumerate(cgutils.unpack_tuple(builder, given, len(kinds)) if several else [given]):
            number = arrayobj.fix_integer_index(context, builder, kinds[axis], number, shape[axis])
            if context.enable_boundscheck:
                cgutils.do_boundscheck(context, builder, number, shape[axis], axis)
            place = builder.add(builder.mul(place, shape[axis]), number) if axis else number
        return builder.gep(part(context, builder, kind, whole, "data"), [place])

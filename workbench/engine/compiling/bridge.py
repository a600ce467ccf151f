"""Teaches numba the marks of `workbench.core.compiling`. Importing this module loads numba.

Each marked function becomes a fragment of LLVM code, and only the loop at the top is optimised and turned
into machine code, with every fragment inlined. numba's public `overload` would do both at each level of
calls, which takes several times as long. What is used here is not public: numba is pinned, and tests hold it.
"""

import gc
from collections.abc import Callable
from functools import cache
from typing import Any

from llvmlite import binding as llvm
from llvmlite import ir
from numba.core import cgutils, codegen, compiler, types
from numba.core.cpu_options import FastMathOptions
from numba.core.registry import cpu_target
from numba.core.typing import templates
from numba.extending import lower_builtin, type_callable
from numba.np import linalg

from workbench.core.compiling import MARKS
from workbench.core.numerics.vectors import BLOCK, as_table, prefetch, product, transpose_block
from workbench.core.outside.blame import is_foreign
from workbench.engine.compiling.kernel_type import KernelType

_taught: set[Callable[..., Any]] = set()
_checking = [False]
"""For each fragment that is being compiled, one inside another, whether it checks bounds."""
failures: list[tuple[Callable[..., Any], Exception]] = []
"""The plug-ins' functions that would not compile, the innermost first."""


def forget() -> None:
    """Fragments hold the values of globals, which a script may since have changed."""
    _compiled_fragment.cache_clear()
    failures.clear()


def teach_marks() -> None:
    for function in MARKS.keys() - _taught:
        templates.infer_global(function, types.Function(_template(function)))
        _taught.add(function)


class _Fragment(codegen.JITCodeLibrary):
    """Code that is only ever linked into other code."""

    inlined = True

    def add_ir_module(self, ir_module: Any) -> None:
        for function in ir_module.functions:
            if function.blocks and not self.inlined:
                function.attributes.add("noinline")
        super().add_ir_module(ir_module)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Loop(codegen.JITCodeLibrary):
    """The code at the top. Its loops are vectorised but not unrolled: most are short, and unrolling compiles slowly."""

    def _optimize_final_module(self) -> None:
        options = llvm.create_pipeline_tuning_options(speed_level=3)
        options.loop_vectorization, options.loop_unrolling = True, False
        builder = llvm.create_pass_builder(self._codegen._tm, options)
        builder.getModulePassManager().run(self._final_module, builder)


class _Pipeline(compiler.Compiler):
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _Loop(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        collecting = gc.isenabled()
        gc.disable()  # Compiling makes millions of objects, and looking through them takes a tenth of its time.
        try:
            return super().compile_extra(function)
        finally:
            if collecting:
                gc.enable()


# Without reference counts, handing arrays from method to method costs nothing.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True, "pipeline_class": _Pipeline}


def _fragment(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """A plug-in's code checks bounds, and so does all that it calls."""
    _checking.append(_checking[-1] or is_foreign(function))
    try:
        return _compiled_fragment(function, arguments, _checking[-1])
    except Exception as error:
        if is_foreign(function):
            failures.append((function, error))
        raise
    finally:
        _checking.pop()


@cache
def _compiled_fragment(function: Callable[..., Any], arguments: tuple[Any, ...], checked: bool) -> Any:
    mark, flags = MARKS[function], compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.forceinline, flags.noalias = mark.inlined, mark.disjoint
    flags.nrt, flags.error_model, flags.boundscheck = False, "numpy", checked
    # Never `nnan` or `ninf`: they would hide a diverged run.
    flags.fastmath = FastMathOptions({"contract", "reassoc", "nsz"} if mark.fused else False)
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = _Fragment(target.codegen(), function.__qualname__)
    library.inlined = mark.inlined
    return compiler.compile_extra(typing, target, mark.source, arguments, None, flags, {}, library)


@cache
def _template(function: Callable[..., Any]) -> Any:
    """Types and lowers a call of a marked function, or of a marked method with its owner in `this`."""

    class Call(templates.AbstractTemplate):
        key = function
        this = None

        def generic(self, args: Any, kws: Any) -> Any:
            if kws:
                raise TypeError(f"compiled code must call {function.__qualname__} without keywords")
            plain = tuple(map(types.unliteral, args))
            result = _fragment(function, plain if self.this is None else (self.this, *plain)).signature.return_type
            return templates.signature(result, *plain, recvr=self.this)

    @lower_builtin(function, types.VarArg(types.Any))
    def call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        fragment = _fragment(function, tuple(signature.args))
        context.add_linking_libs([fragment.library])
        return context.call_internal(builder, fragment.fndesc, fragment.signature, args)

    return Call


@templates.infer_getattr
class _Members(templates.AttributeTemplate):
    key = KernelType

    def generic_resolve(self, owner: Any, name: str) -> Any:
        if name in owner.names:
            return owner.types[owner.names.index(name)]
        method = vars(owner.block.owner).get(name)
        return types.BoundFunction(_template(method), owner) if method in MARKS else None


@type_callable(product)
def _type_product(context: Any) -> Any:
    def result(a: Any, b: Any, out: Any) -> Any:
        whole = all(x.ndim == 2 and x.dtype == types.float32 and x.layout in "CF" for x in (a, b, out))
        return types.none if whole else None

    return result


@lower_builtin(product, types.Array, types.Array, types.Array)
def _lower_product(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """The BLAS call behind `np.dot`, which itself cannot be used without reference counts."""
    operands = []
    for kind, value in zip(signature.args, args, strict=True):
        array = context.make_array(kind)(context, builder, value)
        operands += [kind, cgutils.unpack_tuple(builder, array.shape), array.data]
    linalg.call_xxgemm(context, builder, *operands)
    return context.get_dummy_value()


@type_callable(as_table)
def _type_as_table(context: Any) -> Any:
    return lambda flat, rows, columns: flat.copy(ndim=2) if (flat.ndim, flat.layout) == (1, "C") else None


@lower_builtin(as_table, types.Array, types.intp, types.intp)
def _lower_as_table(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    flat, shape = context.make_array(signature.args[0])(context, builder, args[0]), list(args[1:])
    table = context.make_array(signature.return_type)(context, builder)
    size = context.get_abi_sizeof(context.get_data_type(signature.return_type.dtype))
    strides = [builder.mul(shape[1], shape[1].type(size)), shape[1].type(size)]
    context.populate_array(table, data=flat.data, shape=shape, strides=strides, itemsize=strides[1], meminfo=None)
    return table._getvalue()


@type_callable(transpose_block)
def _type_transpose_block(context: Any) -> Any:
    table = types.Array(types.float32, 2, "C")
    return lambda source, target, row, column: types.none if source == target == table else None


@lower_builtin(transpose_block, types.Array, types.Array, types.intp, types.intp)
def _lower_transpose_block(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Whole rows are read, shuffled and written. LLVM would move the numbers of a loop one by one."""
    vector, index = ir.VectorType(ir.FloatType(), BLOCK), ir.IntType(32)

    def rows(which: int, row: Any, column: Any) -> list[Any]:
        kind = signature.args[which]
        array = context.make_array(kind)(context, builder, args[which])
        places = [[builder.add(row, row.type(k)), column] for k in range(BLOCK)]
        starts = [cgutils.get_item_pointer(context, builder, kind, array, place) for place in places]
        return [builder.bitcast(start, vector.as_pointer()) for start in starts]

    # Zip the first half of the rows with the second. Doing that log₂ BLOCK times is a transposition.
    half, zipped = BLOCK // 2, [index(k // 2 + k % 2 * BLOCK) for k in range(2 * BLOCK)]
    ends = [ir.VectorType(index, BLOCK)(order) for order in (zipped[:BLOCK], zipped[BLOCK:])]
    parts = [builder.load(row, align=4) for row in rows(0, args[2], args[3])]
    for _ in range(half.bit_length()):
        parts = [builder.shuffle_vector(parts[k], parts[k + half], end) for k in range(half) for end in ends]
    for part, row in zip(parts, rows(1, args[3], args[2]), strict=True):
        builder.store(part, row, align=4)
    return context.get_dummy_value()


@type_callable(prefetch)
def _type_prefetch(context: Any) -> Any:
    return lambda array, k: types.none(array, types.intp)


@lower_builtin(prefetch, types.Array, types.intp)
def _lower_prefetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array, flag = context.make_array(signature.args[0])(context, builder, args[0]), ir.IntType(32)
    offset = builder.mul(args[1], builder.extract_value(array.strides, 0))
    address = cgutils.pointer_add(builder, array.data, offset, cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, flag, flag, flag])
    fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(fetch, [address, flag(0), flag(3), flag(1)])  # For reading, into every cache, as data.
    return context.get_dummy_value()

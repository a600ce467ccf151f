"""numba's compiler, less the work that kernels do not need. Importing this module loads numba.

Each marked function becomes a fragment of LLVM code, and only the loop at the top is optimised and turned
into machine code, with every fragment inlined. numba's public `overload` would do both at each level of
calls, which takes several times as long. What is used here is not public: numba is pinned, and tests hold it.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any

from llvmlite import binding as llvm
from numba.core import codegen, compiler, typed_passes, types, untyped_passes
from numba.core.compiler_machinery import register_pass
from numba.core.targetconfig import ConfigStack

from workbench.engine.compiling.indexing import IndexingLower


class _Library(codegen.JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        """Just enough to make it small, as it is copied into all its callers."""
        module.data_layout = self._codegen._data_layout
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.add_instruction_combine_pass()
        passes.run(module, self._builder())

    def _builder(self) -> Any:
        """Loops are vectorised but not unrolled: most are short, and unrolling compiles slowly."""
        options = llvm.create_pipeline_tuning_options(speed_level=3)
        options.loop_vectorization, options.loop_unrolling = True, False
        return llvm.create_pass_builder(self._codegen._tm, options)


class Fragment(_Library):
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


class _Loop(_Library):
    """The code at the top."""

    def _optimize_final_module(self) -> None:
        builder = self._builder()
        builder.getModulePassManager().run(self._final_module, builder)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):
    _name = "workbench_lowering"
    lowering_class = IndexingLower


class Pipeline(compiler.Compiler):
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        if self.state.library:
            return super().compile_extra(function)
        self.state.library = _Loop(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        with _no_collecting(), _remembering_calls():
            return super().compile_extra(function)

    def define_pipelines(self) -> list[Any]:
        (manager,) = super().define_pipelines()
        needless = {typed_passes.NopythonRewrites}  # It joins up expressions of whole arrays, which would allocate.
        if not any(isinstance(constant, CodeType) for constant in self.state.func_id.code.co_consts):
            needless.add(untyped_passes.InlineClosureLikes)
        manager.passes = [
            (_Lowering if each is typed_passes.NativeLowering else each, text)
            for each, text in manager.passes
            if each not in needless
        ]
        manager.finalize()
        return [manager]


@contextmanager
def _no_collecting() -> Iterator[None]:
    """Compiling makes millions of objects, and looking through them takes a tenth of its time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@contextmanager
def _remembering_calls() -> Iterator[None]:
    """For each `+` or `len`, numba tries dozens of rules, on strings and dates too. The answer is always the same.

    numba holds its lock meanwhile, so no other code that it compiles sees this.
    """
    resolve, known = types.Function.get_call_type, dict[object, Any]()

    def remember(function: Any, context: Any, args: Any, kws: Any) -> Any:
        if kws or not (flags := ConfigStack.top_or_none()):
            return resolve(function, context, args, kws)
        key = (
            function,
            tuple(args),
            flags.nrt,
            flags.boundscheck,
            flags.error_model,
            frozenset(flags.fastmath.flags) if flags.fastmath else None,
        )
        if key not in known:
            known[key] = resolve(function, context, args, kws)
        return known[key]

    types.Function.get_call_type = remember
    try:
        yield
    finally:
        del types.Function.get_call_type

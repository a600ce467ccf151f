"""Teaches numba the marks of `workbench.core.compiling`. Importing this module loads numba."""

from collections.abc import Callable
from functools import cache
from typing import Any

from numba.core import compiler, types
from numba.core.cpu_options import FastMathOptions
from numba.core.registry import cpu_target
from numba.core.typing import templates
from numba.extending import lower_builtin

from workbench.core.compiling import MARKS
from workbench.core.outside.blame import is_foreign
from workbench.engine.compiling import instructions  # noqa: F401
from workbench.engine.compiling.kernel_type import KernelType
from workbench.engine.compiling.pipeline import Fragment, Pipeline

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


# Without reference counts, handing arrays from method to method costs nothing.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True, "pipeline_class": Pipeline}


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
    library = Fragment(target.codegen(), function.__qualname__)
    library.inlined = mark.inlined
    return compiler.compile_extra(typing, target, mark.source, arguments, None, flags, {}, library, Pipeline)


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

"""Machine code for a function and a line-up of kernels, cached on disk.

A line-up's key is a hash of every source file that it uses, so an edit to any of them is a miss. No path or date
is part of it, so the code still serves after the program has been moved or installed.
"""

import hashlib
import os
import re
import sys
import threading
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from workbench.core.compiling import BRIEF, Kernel
from workbench.core.outside.blame import is_foreign, place
from workbench.engine.compiling import code_cache
from workbench.engine.compiling.linking import linked_in, perform
from workbench.engine.compiling.packing import Block, layout, pack

COMPILING = "arrays", "bridge", "indexing", "instructions", "kernel_type", "linking", "packing", "pipeline"
"""The modules of this folder that shape all machine code."""
IMPORT = re.compile(rb"^from (workbench\S*) import (\([^)]*|.*)", re.MULTILINE)

_loaded: dict[str, Any] = {}
_lock = threading.Lock()


class Refused(Exception):
    """numba cannot compile a plug-in. The message says where and why."""


def is_ready(function: Callable[..., Any], *args: Any) -> bool:
    """Whether `machine_code` can load the code and need not compile it."""
    key = key_of(function, *args)
    return key in _loaded or code_cache.holds(key) or is_refused(function, *args)


def is_refused(function: Callable[..., Any], *args: Any) -> bool:
    """Whether `machine_code` is already known to raise Refused."""
    key = key_of(function, *args)
    return isinstance(_loaded.get(key), str) or code_cache.refusal(key) is not None


def machine_code(function: Callable[..., Any], *args: Any) -> Callable[..., Any]:
    """`function`, compiled for arguments of exactly these types. It takes kernels packed."""
    return _result(function, args).entry_point


def address(function: Callable[..., Any], *args: Any) -> int:
    """The same, as other machine code calls it."""
    result = _result(function, args)
    return result.library.get_pointer_to_function(result.fndesc.llvm_func_name)


def run_compiled(function: Callable[[Kernel], None], kernel: Kernel) -> bool:
    """Call a function as machine code. False, with nothing done, if a plug-in in the kernel does not compile."""
    try:
        code = machine_code(function, kernel)
    except (Refused, TypeError):  # The latter is for a kernel that cannot be packed.
        return False
    code(ready_to_run(kernel))
    return True


def ready_to_run(kernel: Kernel) -> bytes:
    """The packed words of a kernel, once the kernels linked in it have the addresses of their machine code."""
    for players in linked_in(kernel):
        players.link(lambda player: address(perform, player, 0), pack)
    return pack(kernel)


def _result(function: Callable[..., Any], args: tuple[Any, ...]) -> Any:
    key = key_of(function, *args)
    with _lock:
        if key not in _loaded:
            plugged = [block.owner for block in _block(args).blocks() if block.fingerprint]
            _loaded[key] = _try(function, args, key, plugged) if plugged else _compile(function, args, key)
    if isinstance(_loaded[key], str):
        raise Refused(_loaded[key])
    return _loaded[key]


@cache
def load_numba() -> None:
    """As much of numba as loading machine code needs. The window does this while the gallery shows."""
    from numba.core.registry import cpu_target

    from workbench.engine.compiling import kernel_type  # noqa: F401

    cpu_target.target_context.codegen()


def _try(function: Callable[..., Any], args: tuple[Any, ...], key: str, plugged: list[type]) -> Any:
    """Machine code that has plug-ins' kernels in it, or else why there is none, which is cached too."""
    if refusal := code_cache.refusal(key):
        return refusal
    from numba.core.registry import cpu_target

    from workbench.engine.compiling import bridge

    cpu_target.target_context.refresh()  # A plug-in may call on any part of numba.
    bridge.forget()
    # The cache must find each class again by its name.
    lasting = all(
        each.__module__ != "__main__" and getattr(sys.modules.get(each.__module__), each.__qualname__, None) is each
        for each in plugged
    )
    try:
        return _compile(function, args, key if lasting else None)
    except Exception as error:
        reason = _reason(*next(iter(bridge.failures), (function, error)))
    if lasting:
        code_cache.refuse(key, reason)
    return reason


def _reason(function: Callable[..., Any], error: Exception) -> str:
    """The place and the gist of one of numba's long messages."""
    lines = [line.strip() for line in re.sub(r"\x1b\[\d+m", "", str(error)).splitlines()]
    gist = next((line for line in lines if line and not line.startswith("Failed in")), type(error).__name__)
    if re.search(r"NRT required|function (zeros|ones|empty|full|array|arange)", str(error)):
        gist = "compiled code cannot make arrays or lists; take them from the store"
    code, spot = function.__code__, getattr(error, "loc", None)
    line = spot.line if spot and spot.filename == code.co_filename else code.co_firstlineno
    return f"{place(code.co_filename, line)}: " * is_foreign(function) + gist[:200].rstrip(".:")


def _compile(function: Callable[..., Any], args: tuple[Any, ...], key: str | None) -> Any:
    if key and (result := code_cache.load(key)):
        return result
    import numba

    from workbench.engine.compiling import bridge, kernel_type

    bridge.teach_marks()
    signature = tuple(kernel_type.numba_type(layout(arg)) for arg in args)
    dispatcher: Any = numba.njit(nogil=function not in BRIEF, **bridge.OPTIONS)(function)
    dispatcher.compile(signature)
    result = dispatcher.overloads[signature]
    if key:
        code_cache.save(key, result)
    return result


def key_of(function: Callable[..., Any], *args: Any) -> str:
    return _hash(function, _block(args))


def _block(args: tuple[Any, ...]) -> Block:
    return Block(tuple, tuple(map(layout, args)))


@cache
def _hash(function: Callable[..., Any], arguments: Block) -> str:
    setting = code_cache.processor(), sys.version, _numba_version(), os.environ.get("NUMBA_BOUNDSCHECK")
    facts = function.__name__, arguments, setting, sorted(_sources(function, arguments).items())
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:24]


@cache
def _numba_version() -> str:
    return version("numba")


def _sources(function: Callable[..., Any], arguments: Block) -> dict[str, bytes]:
    """A hash of each file that goes into the machine code."""
    sources, waiting = dict(_own_sources()), [function.__module__, *arguments.modules()]
    while waiting:
        if (name := waiting.pop()) not in sources:
            sources[name], imported = _source(name)
            waiting += imported
    return sources


@cache
def _own_sources() -> dict[str, bytes]:
    return {name: hashlib.sha256(Path(__file__).with_name(f"{name}.py").read_bytes()).digest() for name in COMPILING}


@cache
def _source(module: str) -> tuple[bytes, list[str]]:
    """A hash of a module's text, and the modules of this package that it imports at its top."""
    file = getattr(sys.modules.get(module), "__file__", None)
    if not file:
        return b"", []
    text = Path(file).read_bytes()
    imported = []
    for source, names in IMPORT.findall(text):  # Parsing the files would hold the window up for a tenth of a second.
        imported += [source, *(source + b"." + name for name in re.findall(rb"\w+", names))]
    return hashlib.sha256(text).digest(), [name.decode() for name in imported]

"""Machine code for a function and a line-up of kernels, cached on disk.

Each line-up has a folder of its own, named by a hash of every source file that it uses. So an edit to any
of them is a miss, and no folder's index mentions a model from another line-up.
"""

import ast
import contextlib
import hashlib
import os
import re
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import platformdirs

from workbench.core.blame import is_foreign, place
from workbench.core.compiling import Kernel
from workbench.engine.linking import linked_in, perform
from workbench.engine.packing import Block, layout, pack

KEPT_FOLDERS = 400
REFUSAL = "refused.txt"
_loaded: dict[str, Any] = {}
_lock = threading.Lock()


class Refused(Exception):
    """numba cannot compile a plug-in. The message says where and why."""


def cache_root() -> Path:
    return Path(os.environ.get("WORKBENCH_CACHE") or platformdirs.user_cache_path("learning-workbench")) / "kernels"


def is_ready(function: Callable[..., Any], *args: Any) -> bool:
    """Whether `machine_code` can load the code and need not compile it."""
    key = _key(function, args)
    return key in _loaded or any((cache_root() / key).glob("*/*.nbc")) or (cache_root() / key / REFUSAL).exists()


def is_refused(function: Callable[..., Any], *args: Any) -> bool:
    """Whether `machine_code` is already known to raise Refused."""
    key = _key(function, args)
    return isinstance(_loaded.get(key), str) or (cache_root() / key / REFUSAL).exists()


def machine_code(function: Callable[..., Any], *args: Any) -> Callable[..., Any]:
    """`function`, compiled for arguments of exactly these types. It takes kernels packed, and releases the GIL."""
    return _result(function, args).entry_point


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

    def code(player: Kernel) -> int:
        result = _result(perform, (player, 0))
        return result.library.get_pointer_to_function(result.fndesc.llvm_func_name)

    for players in linked_in(kernel):
        players.link(code, pack)
    return pack(kernel)


def _result(function: Callable[..., Any], args: tuple[Any, ...]) -> Any:
    key = _key(function, args)
    with _lock:
        if key not in _loaded:
            plugged = [block.owner for block in Block(tuple, tuple(map(layout, args))).blocks() if block.fingerprint]
            folder = cache_root() / key
            _loaded[key] = _try(function, args, folder, plugged) if plugged else _compile(function, args, folder)
    if isinstance(_loaded[key], str):
        raise Refused(_loaded[key])
    return _loaded[key]


@cache
def load_numba() -> None:
    """The slow imports that come before any machine code. The window does this while the gallery shows."""
    import numba.core.registry
    import scipy.linalg.cython_blas  # noqa: F401
    import threadpoolctl

    # Products here are too small to share out, and a second thread would take the window's core.
    threadpoolctl.threadpool_limits(1, user_api="blas")
    numba.core.registry.cpu_target.target_context.refresh()


def _try(function: Callable[..., Any], args: tuple[Any, ...], folder: Path, plugged: list[type]) -> Any:
    """Machine code that has plug-ins' kernels in it, or else why there is none, which is cached too."""
    with contextlib.suppress(OSError):
        return (folder / REFUSAL).read_text(encoding="utf-8", errors="replace")
    from workbench.engine import bridge

    bridge.forget()
    # The cache's index must find each class again by its name.
    lasting = all(
        each.__module__ != "__main__" and getattr(sys.modules.get(each.__module__), each.__qualname__, None) is each
        for each in plugged
    )
    try:
        return _compile(function, args, folder if lasting else None)
    except Exception as error:
        reason = _reason(*next(iter(bridge.failures), (function, error)))
    if lasting:
        with contextlib.suppress(OSError):
            (folder / REFUSAL).write_text(reason, encoding="utf-8")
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


def _compile(function: Callable[..., Any], args: tuple[Any, ...], folder: Path | None) -> Any:
    load_numba()
    import numba

    from workbench.engine import bridge, kernel_type

    bridge.teach_marks()
    signature = tuple(kernel_type.numba_type(layout(arg)) for arg in args)
    config: Any = numba.config

    def build(cached: bool) -> Any:
        users_folder, config.CACHE_DIR = config.CACHE_DIR, str(folder)
        try:
            dispatcher: Any = numba.njit(nogil=True, cache=cached, **bridge.OPTIONS)(function)
        finally:
            config.CACHE_DIR = users_folder
        dispatcher.compile(signature)
        return dispatcher.overloads[signature]

    if not folder or not _claim(folder):
        return build(cached=False)
    try:
        return build(cached=True)
    except numba.core.errors.NumbaError:
        raise
    except Exception:  # Unpickling a damaged cache can raise anything, and it only means a miss.
        shutil.rmtree(folder, ignore_errors=True)
        return build(cached=False)


def _claim(folder: Path) -> bool:
    """Make the folder, or mark it as used, and drop the stalest others. False if it cannot be written."""
    try:
        new = not folder.exists()
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        os.utime(folder)
    except OSError:
        return False
    if new:
        with contextlib.suppress(OSError):  # Another process may be pruning too.
            for stale in sorted(folder.parent.iterdir(), key=os.path.getmtime)[:-KEPT_FOLDERS]:
                shutil.rmtree(stale)
    return True


def _key(function: Callable[..., Any], args: tuple[Any, ...]) -> str:
    return _hash(function, Block(tuple, tuple(map(layout, args))))


@cache
def _hash(function: Callable[..., Any], arguments: Block) -> str:
    sources = {
        name: Path(__file__).with_name(name).read_bytes()
        for name in ("bridge.py", "kernel_type.py", "packing.py", "linking.py")
    }
    waiting = [function.__module__, *arguments.modules()]
    while waiting:
        if (name := waiting.pop()) not in sources:
            sources[name], imported = _source(name)
            waiting += imported
    # numba also misses when the function's file has moved or been touched, and `is_ready` must agree with it.
    file = function.__code__.co_filename
    setting = (file, os.path.getmtime(file), sys.version, version("numba"), os.environ.get("NUMBA_BOUNDSCHECK"))
    return hashlib.sha256(repr((function.__name__, arguments, setting, sorted(sources.items()))).encode()).hexdigest()[
        :24
    ]


@cache
def _source(module: str) -> tuple[bytes, list[str]]:
    """A module's text, and the modules of this package that it imports at its top."""
    file = getattr(sys.modules.get(module), "__file__", None)
    if not file:
        return b"", []
    text = Path(file).read_bytes()
    imported = []
    for node in ast.parse(text).body:
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("workbench"):
            imported += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
    return text, imported

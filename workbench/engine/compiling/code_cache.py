"""Machine code on disk: the user's cache, and the gallery's code that a bundle ships. Each key has a folder."""

import contextlib
import os
import pickle
import secrets
import shutil
import zlib
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs

from workbench.core.resources import RESOURCES

KEPT_FOLDERS = 400
SHIPPED = RESOURCES / "kernels"
"""Only a bundle has this folder."""
CODE, REFUSAL = "code.bin", "refused.txt"


def root() -> Path:
    return Path(os.environ.get("WORKBENCH_CACHE") or platformdirs.user_cache_path("learning-workbench")) / "kernels"


@cache
def processor() -> tuple[str, str]:
    """The name and the features that numba compiles for. Unlike machines may share one home folder."""
    from llvmlite import binding

    name, features = os.environ.get("NUMBA_CPU_NAME"), os.environ.get("NUMBA_CPU_FEATURES")
    if features is None:
        with contextlib.suppress(RuntimeError):  # LLVM cannot tell them on every system.
            features = binding.get_host_cpu_features().flatten()
    return name or binding.get_host_cpu_name(), features or ""


def holds(key: str) -> bool:
    return any(map(os.path.exists, _files(key)))


def load(key: str) -> Any:
    """numba's result of compiling, or None."""
    from numba.core.compiler import CompileResult
    from numba.core.compiler_lock import global_compiler_lock
    from numba.core.registry import cpu_target

    for file in _files(key):
        # Unpickling a damaged file can raise anything, and it only means a miss.
        with contextlib.suppress(Exception), global_compiler_lock:
            parts = pickle.loads(zlib.decompress(file.read_bytes()))
            result = CompileResult._rebuild(cpu_target.target_context, *parts)
            with contextlib.suppress(OSError):
                os.utime(root() / key)
            return result
    return None


def save(key: str, result: Any) -> None:
    """numba's own cache would tie the code to the folder that the program runs from, and must be able to write."""
    from numba.core.compiler_lock import global_compiler_lock
    from numba.core.serialize import dumps

    if not result.library.has_dynamic_globals:  # Their addresses mean nothing to another process.
        with global_compiler_lock:
            (name, kind, (code, _)), *rest = result._replace(type_annotation=None)._reduce()
            library = name, kind, (code, _names_alone(result.library._get_module_for_linking()))
        _write(key, CODE, zlib.compress(dumps((library, *rest))))


def refusal(key: str) -> str | None:
    """Why a plug-in would not compile, if that has been found."""
    with contextlib.suppress(OSError):
        return (root() / key / REFUSAL).read_text(encoding="utf-8", errors="replace")
    return None


def refuse(key: str, reason: str) -> None:
    _write(key, REFUSAL, reason.encode())


def _names_alone(module: Any) -> bytes:
    """In place of LLVM's code, which is thrice the size of the machine code. Loading only asks what it defines."""
    from llvmlite import binding, ir

    names = ir.Module()
    for each in (*module.functions, *module.global_variables):
        if each.name and not each.is_declaration:
            ir.GlobalVariable(names, ir.IntType(8), each.name).initializer = ir.IntType(8)(0)
    return binding.parse_assembly(str(names)).as_bitcode()


def _files(key: str) -> tuple[Path, Path]:
    return SHIPPED / key / CODE, root() / key / CODE


def _write(key: str, name: str, content: bytes) -> None:
    """Whole or not at all, and then drop the stalest folders. Another process may be doing the same."""
    folder = root() / key
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        partial = folder / secrets.token_hex(8)
        partial.write_bytes(content)
        partial.replace(folder / name)
        for stale in sorted(root().iterdir(), key=os.path.getmtime)[:-KEPT_FOLDERS]:
            shutil.rmtree(stale)

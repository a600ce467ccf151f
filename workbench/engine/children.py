"""Further processes of this program. Unlike multiprocessing's, they never import the user's script."""

import os
import subprocess
import sys
from typing import Any

FLAG = "--child"
"""A bundle has no `python -m`, so it takes this and a module's name."""


def arguments(module: str) -> list[str]:
    """Those that have `sys.executable` run a module."""
    # -P keeps the working folder, which may hold a stranger's files, off the import path.
    return [FLAG, module] if getattr(sys, "frozen", False) else ["-P", "-m", module]


def environment() -> dict[str, str]:
    """The variables with which it imports what this process can."""
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}


def start(module: str, *details: str, **streams: Any) -> subprocess.Popen[bytes]:
    """Run a module as a program. Ctrl-C does not reach it, so its parent must end it."""
    return subprocess.Popen(
        [sys.executable, *arguments(module), *details],
        env=environment(),
        process_group=0,  # Not a new session, in which Linux would ignore that it is nice.
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        **streams,
    )

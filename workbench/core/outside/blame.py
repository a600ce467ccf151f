"""Tells a plug-in's faults from the program's own, and says where they are."""

import linecache
import logging
import re
import sys
import traceback
from functools import cache
from pathlib import Path
from typing import Any

from workbench.core.errors import InputError

LOG = logging.getLogger("workbench.plugins")
"""With no handler, Python prints its messages on standard error. The window shows them in its banner."""
PLUGIN_FILES: set[str] = set()
"""The files, or a notebook's cells, that plug-ins' code comes from."""


class PluginError(InputError):
    """A plug-in's code failed. The message gives the file and the line."""


def is_foreign(thing: Any) -> bool:
    """Whether a class or a function was written outside this package."""
    return thing is not tuple and not (thing.__module__ or "").startswith("workbench.")


@cache
def tell_once(text: str) -> None:
    LOG.warning(text)


def place(file: str, line: int | None) -> str:
    """Without the folder, because a project may come to hold the message."""
    return f"{Path(file).name}, line {line}" if line else Path(file).name


def place_of(thing: Any) -> str:
    """Where a class or a function is defined, or else its name."""
    if code := getattr(thing, "__code__", None):
        return place(code.co_filename, code.co_firstlineno)
    name = getattr(thing, "__name__", type(thing).__name__)
    if not (file := getattr(sys.modules.get(thing.__module__), "__file__", None)):
        return name
    # Not `inspect`, which parses the file, and in Python 3.11 two threads cannot do that at once.
    linecache.checkcache(file)
    lines = enumerate(linecache.getlines(file), 1)
    return place(file, next((number for number, line in lines if re.match(rf"\s*class {name}\b", line)), None))


def described(error: BaseException, otherwise: str = "") -> str:
    """An error, after the last line of a plug-in that it passed through. If there is none, after `otherwise`."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in PLUGIN_FILES]
    where, cause = place(frames[-1].filename, frames[-1].lineno) if frames else otherwise, str(error)
    if isinstance(error, SyntaxError) and error.filename:
        where, cause = place(error.filename, error.lineno), error.msg
    if isinstance(error, PluginError):
        return cause
    kind = "" if isinstance(error, InputError) else type(error).__name__
    return ": ".join(filter(None, (where, kind, cause[:500])))

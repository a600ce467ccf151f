"""A hash of all that goes into the machine code of a plug-in's kernel.

It is taken from the loaded code, because the file may have changed since, a notebook has none, and numba freezes
the values of globals, which may come from anywhere.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from workbench.core.compiling import MARKS
from workbench.core.outside.blame import is_foreign


@dataclass(frozen=True)
class Fingerprint:
    digest: str
    modules: tuple[str, ...]
    """Those of this package whose functions it calls."""


def fingerprint(kernel: type) -> Fingerprint:
    seen: set[Any] = set()
    methods = [(name, value) for name, value in vars(kernel).items() if isinstance(value, FunctionType)]
    public = tuple(pair for pair in methods if not pair[0].startswith("_"))
    facts = list(_facts((getattr(kernel, "_fields", ()), public), (), seen))
    modules = {each.__module__ for each in seen if isinstance(each, FunctionType) and not is_foreign(each)}
    return Fingerprint(hashlib.sha256(repr(facts).encode()).hexdigest()[:16], tuple(sorted(modules)))


def _facts(value: Any, names: tuple[str, ...], seen: set[Any]) -> Iterator[object]:
    """`names` are those that the code in hand uses, and so may look up in a module."""
    if isinstance(value, tuple):
        yield len(value), getattr(value, "_fields", ())
        for each in value:
            yield from _facts(each, names, seen)
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest()
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_filename, value.co_firstlineno, value.co_linetable
        yield from _facts(value.co_consts, names, seen)
    elif isinstance(value, ModuleType):
        yield value.__name__
        if (value, names) not in seen:
            seen.add((value, names))
            yield from _facts(tuple(vars(value).get(name) for name in names), names, seen)
    elif isinstance(value, FunctionType):
        yield value.__module__, value.__qualname__, value in MARKS and MARKS[value].fused, value in MARKS
        if value not in seen:
            seen.add(value)
            if value in MARKS and is_foreign(value):
                yield from _function_facts(MARKS[value].source, seen)
    elif isinstance(getattr(value, "py_func", None), FunctionType):  # Compiled by numba's own decorator.
        if value not in seen:
            seen.add(value)
            yield from _function_facts(value.py_func, seen)
    else:
        yield repr(value) if np.isscalar(value) or isinstance(value, frozenset | type | np.ufunc) else type(value)


def _function_facts(function: Any, seen: set[Any]) -> Iterator[object]:
    names = tuple(_names(function.__code__))
    enclosed = tuple(cell.cell_contents for cell in function.__closure__ or ())
    used = tuple(function.__globals__.get(name) for name in names)
    yield from _facts((function.__code__, function.__defaults__, enclosed, used), names, seen)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)

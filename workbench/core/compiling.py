"""Marks for code that runs both as plain Python and as machine code.

A mark only notes the function. The engine hands the notes to numba when it first compiles, so a
model can be listed, checked and drawn without loading numba.

Compiled code allocates nothing and returns no array: it reads and writes arrays made beforehand.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

Array = np.ndarray
Kernel = Any
"""A named tuple marked `@compiled`: a model's arrays and numbers, with the methods that use them."""

Marked = TypeVar("Marked", bound=Callable[..., Any])


@dataclass(frozen=True)
class Mark:
    """What numba compiles where code calls a marked function."""

    source: Callable[..., Any]
    fused: bool = False
    disjoint: bool = False
    inlined: bool = True


MARKS: dict[Callable[..., Any], Mark] = {}
BRIEF: set[Callable[..., Any]] = set()


def compiled(target: Marked) -> Marked:
    """Let compiled code call a function, or the methods of a named tuple.

    A named tuple that has no `start`, `observe` or `settle` method gets one that does nothing.
    """
    if not inspect.isclass(target):
        MARKS.setdefault(target, Mark(target))
        return target
    for name in ("start", "observe", "settle"):
        if not hasattr(target, name):
            setattr(target, name, _nothing)
    for name, method in vars(target).items():
        if inspect.isfunction(method) and not name.startswith("_"):
            compiled(method)
    return target


def fused(function: Marked) -> Marked:
    """Like `compiled`, but sums may be reordered and multiply-adds fused, which changes the last bit.

    Never sum across seats or replicates in such a function: the result would depend on the batch.
    """
    MARKS[function] = Mark(function, fused=True)
    return function


def disjoint(function: Marked) -> Marked:
    """Like `fused`, with the unchecked promise that no array which it writes overlaps another of its arguments."""
    MARKS[function] = Mark(function, fused=True, disjoint=True)
    return function


def not_inlined(function: Marked) -> Marked:
    """Compile a long function once, however many places call it. This goes above any other mark."""
    MARKS[function] = replace(MARKS.get(function, Mark(function)), inlined=False)
    return function


def brief(function: Marked) -> Marked:
    """Python calls this one's machine code without letting go of the GIL, which could take longer to get back."""
    BRIEF.add(function)
    return function


def speeds_up(plain: Callable[..., Any]) -> Callable[[Marked], Marked]:
    """Compile the decorated loop in place of `plain`, a NumPy one-liner that would allocate."""

    def mark(loop: Marked) -> Marked:
        MARKS[plain] = MARKS.get(loop, Mark(loop, fused=True))
        return loop

    return mark


def _nothing(self: Kernel) -> None:
    pass

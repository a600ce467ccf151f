"""A kernel as one block of 64-bit words, which compiled code reads through a pointer.

numba would pass a named tuple by value, seven words or more to an array, in every call of every method.
Compiling that takes longer than compiling the rules themselves.
"""

import struct
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from workbench.core.outside.blame import is_foreign
from workbench.engine.compiling.fingerprint import Fingerprint, fingerprint
from workbench.engine.compiling.linking import Linked


@dataclass(frozen=True)
class Cell:
    """A number, or a contiguous array: its address, then its length along each axis."""

    dtype: str
    axes: int = 0

    @property
    def words(self) -> int:
        return 1 + self.axes


@dataclass(frozen=True)
class Block:
    """A named tuple: its fields, one after another."""

    owner: type
    fields: tuple["Cell | Block", ...]
    fingerprint: Fingerprint | None = None
    """Of a plug-in's code, which no file of this package accounts for."""

    @cached_property
    def words(self) -> int:
        return sum(field.words for field in self.fields)

    def blocks(self) -> list["Block"]:
        """Itself, and all those inside it."""
        return [self, *(inner for field in self.fields if isinstance(field, Block) for inner in field.blocks())]

    def modules(self) -> set[str]:
        """Those of this package whose code it uses."""
        used = (each.fingerprint.modules if each.fingerprint else [each.owner.__module__] for each in self.blocks())
        return set().union(*used)


@cache
def _cell(dtype: np.dtype, axes: int) -> Cell:
    return Cell(dtype.name, axes)


def layout(value: Any) -> Cell | Block:
    """All that machine code is specialised on. No length or value is part of it."""
    if isinstance(value, Linked):
        return layout(value.addresses)
    if isinstance(value, tuple):
        owner = type(value)
        return Block(owner, tuple(map(layout, value)), fingerprint(owner) if is_foreign(owner) else None)
    if isinstance(value, np.ndarray) and value.flags.c_contiguous and value.ndim:
        return _cell(value.dtype, value.ndim)
    for kind, dtype in (bool | np.bool_, "bool"), (int | np.integer, "int64"), (float | np.floating, "float64"):
        if isinstance(value, kind):
            return Cell(dtype)
    raise TypeError(f"a kernel holds numbers, contiguous arrays and kernels, not {value!r:.80}")


def pack(value: Any) -> bytes:
    """The words of a kernel. They are good for as long as the kernel is kept."""
    if isinstance(value, Linked):
        return pack(value.addresses)
    if isinstance(value, tuple):
        return b"".join(map(pack, value))
    if isinstance(value, np.ndarray):
        return struct.pack(f"Q{value.ndim}q", value.ctypes.data, *value.shape)
    return struct.pack("d", value) if isinstance(value, float | np.floating) else struct.pack("q", int(value))

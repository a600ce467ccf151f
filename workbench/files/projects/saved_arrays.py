"""Arrays as members of a project's zip."""

import zipfile
import zlib
from tokenize import TokenError
from typing import IO, Any

import numpy as np

from workbench.core.compiling import Array
from workbench.core.errors import InputError

BLOCK_BYTES, SAMPLE_BYTES = 2**20, 2**16


def write_array(array: Array, archive: zipfile.ZipFile, name: str) -> None:
    array = np.ascontiguousarray(array)
    data = array.reshape(-1).view(np.uint8)
    with archive.open(zipfile.ZipInfo(name) if _is_noise(data) else name, "w", force_zip64=True) as member:
        np.lib.format.write_array_header_1_0(member, np.lib.format.header_data_from_array_1_0(array))
        for first in range(0, len(data), BLOCK_BYTES):
            member.write(data[first : first + BLOCK_BYTES].data)


def _is_noise(data: Array) -> bool:
    """Weights and noisy series hardly shrink, and packing them would take most of the time that saving does."""
    if len(data) < 4 * SAMPLE_BYTES:
        return False
    sample = data[: len(data) // 16 * 16].reshape(16, -1)[:, : SAMPLE_BYTES // 16].tobytes()
    return len(zlib.compress(sample, 1)) > 0.7 * SAMPLE_BYTES


def size_of(archive: zipfile.ZipFile, name: str) -> int:
    """Unpacked. No more than this is ever read from the member."""
    try:
        return archive.getinfo(name).file_size
    except KeyError:
        raise InputError(f"{name} is missing") from None


def open_member(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    size_of(archive, name)
    return archive.open(name)


def read_header(member: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    """An array's shape, whether it is transposed, and its type."""
    try:
        np.lib.format.read_magic(member)
        return np.lib.format.read_array_header_1_0(member)
    except (ValueError, TypeError, LookupError, SyntaxError, TokenError, MemoryError):
        raise InputError(f"{member.name} is not an array") from None


def fill_array(array: Array, archive: zipfile.ZipFile, name: str) -> None:
    """The experiment fixes each array's shape and type, so a file cannot ask for more memory or for code."""
    with open_member(archive, name) as member:
        shape, transposed, dtype = read_header(member)
        if (shape, dtype) != (array.shape, array.dtype):
            raise InputError(f"{name} holds {dtype} {shape}, but its experiment needs {array.dtype} {array.shape}")
        if size_of(archive, name) != member.tell() + array.nbytes:
            raise InputError(f"{name} is not as long as it says")
        ordered = array.T if transposed else array
        values = np.ascontiguousarray(ordered)
        data = values.reshape(-1).view(np.uint8)
        for first in range(0, len(data), BLOCK_BYTES):
            block = data[first : first + BLOCK_BYTES]
            block.data[:] = member.read(len(block))
        if values is not ordered:
            ordered[...] = values

"""Arrays as members of a project's zip."""

import zipfile

import numpy as np

from workbench.core.compiling import Array
from workbench.core.errors import InputError


def write_array(array: Array, archive: zipfile.ZipFile, name: str) -> None:
    with archive.open(name, "w", force_zip64=True) as member:
        np.lib.format.write_array(member, array, version=(1, 0), allow_pickle=False)


def fill_array(array: Array, archive: zipfile.ZipFile, name: str) -> None:
    """The experiment fixes each array's shape and type, so a file cannot ask for more memory or for code."""
    if name not in archive.namelist():
        raise InputError(f"{name} is missing")
    with archive.open(name) as member:
        np.lib.format.read_magic(member)
        shape, transposed, dtype = np.lib.format.read_array_header_1_0(member)
        if (shape, dtype) != (array.shape, array.dtype):
            raise InputError(f"{name} holds {dtype} {shape}, but its experiment needs {array.dtype} {array.shape}")
        values = np.frombuffer(member.read(array.nbytes + 1), dtype)
        array[...] = values.reshape(shape, order="F" if transposed else "C")

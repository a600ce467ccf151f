"""Reading and writing, with failures that name the file."""

import math
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from workbench.core.errors import InputError, located

ENCODINGS = {"utf_8": "utf_8_sig", "utf_16": "utf_16", "cp1252": "cp1252"}
"""The first that fits is taken. By looks alone, Windows-1252's "âˆ’" can beat UTF-8's minus sign."""
LITTER_SECONDS = 24 * 3600


@contextmanager
def about(path: Path) -> Iterator[None]:
    """Any failure inside becomes an InputError that starts with the file's name."""
    with located(path):
        try:
            yield
        except OSError as error:
            raise InputError((error.strerror or str(error)).lower()) from None
        except UnicodeEncodeError as error:
            raise InputError(f"has letters that the system's {error.encoding} locale lacks; use UTF-8") from None


def legible(name: str) -> str:
    """A file's name as text that can be saved, even if the system could not decode it."""
    return name.encode(errors="surrogateescape").decode(errors="replace")


def check_readable(path: Path, most_bytes: int) -> None:
    size = path.stat().st_size
    if not path.is_file():
        raise InputError("is not a file")
    if not size:
        raise InputError("is empty")
    check_bytes(size, most_bytes)


def check_bytes(size: int, most_bytes: int) -> None:
    if size > most_bytes:
        raise InputError(f"is too large: {size / 2**20:,.1f} MB, and the limit is {most_bytes // 2**20:,} MB")


def text_encoding(path: Path) -> str:
    """UTF-8, UTF-16 or Windows-1252, by a name under which Python drops any byte-order mark."""
    from charset_normalizer import from_path

    matches = from_path(path, cp_isolation=list(ENCODINGS), threshold=math.inf, preemptive_behaviour=False)
    if not matches:
        raise InputError("is not a text file")
    return ENCODINGS[min((match.encoding for match in matches), key=list(ENCODINGS).index)]


def check_writable(path: Path) -> None:
    """Refuse a place that cannot be written, before any work is spent on it."""
    with about(path):
        if not path.parent.is_dir():
            raise InputError(f"the folder {path.parent} does not exist")
        if path.exists() and not path.is_file():
            raise InputError("is not a file")
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError("is read-only")
        trial = _beside(path)
        trial.touch()
        trial.unlink()


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a file so that, whatever happens, it is the old one or the new one, whole."""
    check_writable(path)
    partial = _beside(path)
    with about(path):
        try:
            with partial.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if path.exists():
                shutil.copymode(path, partial)
            partial.replace(path.resolve())
        finally:
            with suppress(OSError):
                partial.unlink()
    _tidy(partial.parent)


def _tidy(folder: Path) -> None:
    """Make the new name outlast a power cut, where the system can, and remove what killed saves left long ago."""
    with suppress(OSError):
        for litter in folder.glob(".workbench-*.partial"):
            if time.time() - litter.stat().st_mtime > LITTER_SECONDS:
                litter.unlink()
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _beside(path: Path) -> Path:
    return path.resolve().with_name(f".workbench-{secrets.token_hex(6)}.partial")

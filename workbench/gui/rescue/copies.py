"""Autosaved copies of unsaved projects. Each is an ordinary project file, locked by the window that it belongs to."""

import json
import secrets
import zipfile
from contextlib import suppress
from pathlib import Path

import platformdirs
from PySide6.QtCore import QLockFile

from workbench.core.record import Record
from workbench.files.disk import about, replacing
from workbench.files.projects.project_file import DAMAGE, Parcel


class Origin(Record):
    """Whose copy it is. This lies in the zip's comment, and so changes together with the contents."""

    title: str = "A project"
    path: str = ""
    stamp: str = ""
    """Of the file at that path, as the window last knew it."""


def folder() -> Path:
    return platformdirs.user_state_path("learning-workbench") / "autosave"


class Copy:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path or folder() / f"{secrets.token_hex(8)}.lwb"
        self._lock = QLockFile(str(self.path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # Only the death of its process frees it, however old it is.

    def claim(self) -> bool:
        """False if another window has it."""
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def write(self, parcel: Parcel, origin: Origin) -> None:
        with about(self.path.parent):
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.claim():
                raise OSError("cannot be written to")
        with replacing(self.path) as file:
            parcel.write(file, zipfile.ZIP_STORED, json.dumps(origin.plain()).encode())

    def remove(self) -> None:
        if self._lock.isLocked():
            with suppress(OSError):
                self.path.unlink()

    def origin(self) -> Origin:
        try:
            with zipfile.ZipFile(self.path) as archive:
                return Origin.read(json.loads(archive.comment))
        except DAMAGE:
            return Origin()


def orphans() -> list[tuple[Copy, float]]:
    """The copies whose windows died, each with the time at which it was made, the newest first."""
    found = []
    for path in folder().glob("*.lwb"):
        if (copy := Copy(path)).claim():
            with suppress(OSError):
                found.append((copy, path.stat().st_mtime))
            copy.release()
    return sorted(found, key=lambda pair: -pair[1])

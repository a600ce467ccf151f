"""Projects as `.lwb` files: a zip of `project.json` and NumPy arrays. `docs/files.md` gives the format."""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from pydantic import Field

from workbench.core.errors import InputError, located, quoted
from workbench.core.record import Record
from workbench.engine.batch import Batch
from workbench.engine.editing import footprint
from workbench.engine.fitting.findings import MOST_FITS, Fit
from workbench.files.disk import about, check_readable, replacing
from workbench.files.experiment_file import TOO_DEEP, check_count, check_nesting
from workbench.files.projects.held_tables import with_tables_packed, with_tables_unpacked
from workbench.files.projects.page import Page, check_memory
from workbench.files.projects.project import MOST_PAGES, Project
from workbench.files.projects.saved_pages import SavedPage, Still, read_page, with_stand_ins
from workbench.files.projects.saved_sweeps import MOST_SWEEPS, SavedSweep, read_sweep, write_sweep
from workbench.files.projects.slides import MOST_SLIDES, SavedSlide, read_slides, write_slides

FORMAT, VERSION = "learning-workbench", 1
MANIFEST = "project.json"
MOST_BYTES, MOST_MANIFEST_BYTES, MOST_VALUES = 2**33, 2**24, 2_500_000
MOST_MEMBERS, LISTING_BYTES = 100_000, 150
MOST_NOTES = 1_000_000
TOO_MANY = f"is too large: it holds more than {MOST_MEMBERS:,} arrays"
DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, OverflowError
FOREIGN = "is not a Learning Workbench project"


class Manifest(Record):
    format: str
    version: int
    notes: str = Field(max_length=MOST_NOTES)
    active: int = Field(ge=0)
    pages: list[SavedPage] = Field(max_length=MOST_PAGES)
    slides: list[SavedSlide] = Field([], max_length=MOST_SLIDES)
    fits: list[Fit] = Field([], max_length=MOST_FITS)
    sweeps: list[SavedSweep] = Field([], max_length=MOST_SWEEPS)
    shown_sweep: int | None = Field(None, ge=0)


class Parcel:
    """A project at one moment. Take it where the runs are at home; any thread can then write it."""

    def __init__(self, project: Project, still: Callable[[Page], Still] = Still) -> None:
        self._project = replace(project, sweeps=list(project.sweeps))
        self._footprints = [run.footprint for page in project.all_pages for run in page.runs]
        self._stills = {page: still(page) for page in project.all_pages}

    def write(self, file: BinaryIO, packing: int = zipfile.ZIP_DEFLATED, comment: bytes = b"") -> None:
        """What could not be opened again is refused, so that it does not replace what can."""
        check_memory(self._footprints)
        project = self._project
        with zipfile.ZipFile(file, "w", packing, compresslevel=1) as archive:
            contents = {
                "notes": project.notes,
                "active": project.active,
                "pages": [self._stills[page].write(archive, str(p)) for p, page in enumerate(project.pages)],
                "slides": write_slides(archive, project.slides, self._stills),
                "fits": project.fits,
                "sweeps": [write_sweep(archive, f"sweeps/{s}", sweep) for s, sweep in enumerate(project.sweeps)],
                "shown_sweep": project.shown_sweep,
            }
            manifest = Manifest.read({"format": FORMAT, "version": VERSION} | contents)
            text = json.dumps(with_tables_packed(manifest.plain(), archive))
            check_count(text, MOST_VALUES)
            archive.writestr(MANIFEST, text)
            archive.comment = comment
            _check_archive(archive)


def write_project(project: Project, path: Path) -> None:
    with replacing(path) as file:
        Parcel(project).write(file)


def check_savable(project: Project, path: Path) -> None:
    """Refuse a project whose runs will be too large to save, before any work is spent on them."""
    runs = [run for page in project.all_pages for run in page.runs]
    going = project.page.run()
    with about(path):
        check_memory(run.footprint for run in runs)
        _check_contents(sum(run.memory for run in runs if run.started or run is going) + 2 * going.budget)


def stamp_of(path: Path) -> str:
    """What tells one saved project from another, though a sync program may touch its date. Empty if there is none."""
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as file, _listed(file) as archive:
            members = [(member.filename, member.CRC, member.file_size) for member in archive.infolist()]
    except DAMAGE:
        return "unreadable"
    return hashlib.sha256(repr(members).encode()).hexdigest()


def _check_contents(size: int, most: int = 0, what: str = "its contents") -> None:
    if size > (most := most or MOST_BYTES):
        raise InputError(f"is too large: {what} take {size / 2**20:,.0f} MB, and the limit is {most // 2**20:,} MB")


def _check_archive(archive: zipfile.ZipFile) -> None:
    if len(archive.infolist()) > MOST_MEMBERS:
        raise InputError(TOO_MANY)
    _check_contents(sum(member.file_size for member in archive.infolist()))
    _check_contents(archive.getinfo(MANIFEST).file_size, MOST_MANIFEST_BYTES, "its settings")


def _listed(file: BinaryIO) -> zipfile.ZipFile:
    """zipfile goes through the whole list of members at once, so the length of that is checked first."""
    end = zipfile._EndRecData(file)  # type: ignore[attr-defined]
    if end and end[zipfile._ECD_SIZE] > MOST_MEMBERS * LISTING_BYTES:  # type: ignore[attr-defined]
        raise InputError(TOO_MANY)
    return zipfile.ZipFile(file)


def read_project(path: Path) -> Project:
    """The project, ready to show and to go on. Nothing is run."""
    with about(path):
        check_readable(path, 2 * MOST_BYTES)
        with path.open("rb") as file:
            if file.read(2) != b"PK":
                raise InputError(FOREIGN)
            try:
                with _listed(file) as archive:
                    return _read(archive)
            except InputError:
                raise
            except RecursionError:
                raise InputError(TOO_DEEP) from None
            except MemoryError:
                raise InputError("needs more memory than this computer has free") from None
            except DAMAGE as error:
                raise InputError(f"is damaged or cut short ({str(error)[:200]})") from None


def _read(archive: zipfile.ZipFile) -> Project:
    if MANIFEST not in archive.namelist():
        raise InputError(FOREIGN)
    _check_archive(archive)
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in archive.infolist()):
        raise InputError("is damaged: it is packed by a method that projects do not use")
    with archive.open(MANIFEST) as member:
        text = member.read(MOST_MANIFEST_BYTES).decode()
    check_count(text, MOST_VALUES)
    data = json.loads(text)
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError(FOREIGN)
    if isinstance(version := data.get("version"), int) and version > VERSION:
        raise InputError(
            "was saved by a newer version of Learning Workbench "
            f"(its format is {quoted(version)}, and this version reads up to {VERSION})"
        )
    check_nesting(data)
    with located("is damaged"):
        manifest = Manifest.read(with_tables_unpacked(data, archive))
        if manifest.version != VERSION or manifest.active >= max(len(manifest.pages), 1):
            raise InputError("its format number or its active experiment does not exist")
    saved = map(with_stand_ins, [*manifest.pages, *(slide.page for slide in manifest.slides if slide.page)])
    check_memory(footprint(Batch(run.experiment), run.experiment.replicates) for page in saved for run in page.runs)
    pages = [read_page(archive, str(p), page) for p, page in enumerate(manifest.pages)]
    sweeps = [read_sweep(archive, f"sweeps/{s}", sweep) for s, sweep in enumerate(manifest.sweeps)]
    shown = manifest.shown_sweep if manifest.shown_sweep in range(len(sweeps)) else None
    slides = read_slides(archive, manifest.slides)
    return Project(pages, manifest.active, manifest.notes, slides, sweeps, shown, fits=manifest.fits)

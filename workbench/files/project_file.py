"""Projects as `.lwb` files: a zip of `project.json` and NumPy arrays. `docs/files.md` gives the format."""

import json
import zipfile
import zlib
from pathlib import Path

from pydantic import Field

from workbench.core.errors import InputError, located, quoted
from workbench.core.record import Prose, Record
from workbench.engine.editing import survey
from workbench.engine.fitting.findings import MOST_FITS, Fit
from workbench.files.disk import about, check_readable, replacing
from workbench.files.experiment_file import TOO_DEEP, check_nesting
from workbench.files.held_tables import with_tables_packed, with_tables_unpacked
from workbench.files.project import MOST_PAGES, Project
from workbench.files.saved_pages import SavedPage, read_page, with_stand_ins, write_page
from workbench.files.saved_sweeps import MOST_SWEEPS, SavedSweep, read_sweep, write_sweep
from workbench.files.slides import MOST_SLIDES, SavedSlide, read_slides, write_slides

FORMAT, VERSION = "learning-workbench", 1
MANIFEST = "project.json"
MOST_BYTES, MOST_MANIFEST_BYTES = 2**31, 2**24
FOREIGN = "is not a Learning Workbench project"


class Manifest(Record):
    format: str
    version: int
    notes: Prose
    active: int = Field(ge=0)
    pages: list[SavedPage] = Field(max_length=MOST_PAGES)
    slides: list[SavedSlide] = Field([], max_length=MOST_SLIDES)
    fits: list[Fit] = Field([], max_length=MOST_FITS)
    sweeps: list[SavedSweep] = Field([], max_length=MOST_SWEEPS)
    shown_sweep: int | None = Field(None, ge=0)


def write_project(project: Project, path: Path) -> None:
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        contents = {
            "notes": project.notes,
            "active": project.active,
            "pages": [write_page(archive, str(p), page) for p, page in enumerate(project.pages)],
            "slides": write_slides(archive, project.slides),
            "fits": project.fits,
            "sweeps": [write_sweep(archive, f"sweeps/{s}", sweep) for s, sweep in enumerate(project.sweeps)],
            "shown_sweep": project.shown_sweep,
        }
        manifest = Manifest.read({"format": FORMAT, "version": VERSION} | contents)
        archive.writestr(MANIFEST, json.dumps(with_tables_packed(manifest.plain(), archive), ensure_ascii=True))
        _check_size(archive)  # What could not be opened again must not replace what can.


def _check_size(archive: zipfile.ZipFile) -> None:
    sizes = {"its contents": (sum(member.file_size for member in archive.infolist()), MOST_BYTES)}
    sizes["its settings"] = archive.getinfo(MANIFEST).file_size, MOST_MANIFEST_BYTES
    for what, (size, most) in sizes.items():
        if size > most:
            raise InputError(f"is too large: {what} take {size / 2**20:,.0f} MB, and the limit is {most // 2**20:,} MB")


def read_project(path: Path) -> Project:
    """The project, ready to show and to go on. Nothing is run."""
    with about(path):
        check_readable(path, MOST_BYTES)
        with path.open("rb") as file:
            if file.read(2) != b"PK":
                raise InputError(FOREIGN)
            try:
                with zipfile.ZipFile(file) as archive:
                    return _read(archive)
            except InputError:
                raise
            except RecursionError:
                raise InputError(TOO_DEEP) from None
            except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError) as error:
                raise InputError(f"is damaged or cut short ({error})") from None


def _read(archive: zipfile.ZipFile) -> Project:
    if MANIFEST not in archive.namelist():
        raise InputError(FOREIGN)
    _check_size(archive)
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in archive.infolist()):
        raise InputError("is damaged: it is packed by a method that projects do not use")
    with archive.open(MANIFEST) as member:
        data = json.loads(member.read(MOST_MANIFEST_BYTES))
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
    sizes = (sum(survey(run.experiment).store.sizes) * run.experiment.replicates for p in saved for run in p.runs)
    if sum(sizes) > 2 * MOST_BYTES:
        raise InputError(f"is too large: its runs need more than {2 * MOST_BYTES // 2**20:,} MB of memory")
    pages = [read_page(archive, str(p), page) for p, page in enumerate(manifest.pages)]
    sweeps = [read_sweep(archive, f"sweeps/{s}", sweep) for s, sweep in enumerate(manifest.sweeps)]
    shown = manifest.shown_sweep if manifest.shown_sweep in range(len(sweeps)) else None
    slides = read_slides(archive, manifest.slides)
    return Project(pages, manifest.active, manifest.notes, slides, sweeps, shown, fits=manifest.fits)

"""Slides, and how a project holds them."""

import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from workbench.core.errors import InputError, located
from workbench.core.record import Record
from workbench.files.projects.page import Page
from workbench.files.projects.saved_arrays import size_of
from workbench.files.projects.saved_pages import SavedPage, Still, read_page

MOST_SLIDES, MOST_TITLE, MOST_TEXT, MOST_NOTES = 300, 300, 4000, 20_000
MOST_PICTURE_BYTES = 2**25
PICTURE_KINDS = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg"}
"""By their first bytes. Neither kind can name another file."""

Line = Annotated[str, Field(max_length=MOST_TITLE)]
Text = Annotated[str, Field(max_length=MOST_TEXT)]


class Script(Record):
    """What a slide says."""

    title: Line = ""
    text: Text = ""
    """The body, or an experiment's caption."""
    answer: Text = ""
    """What takes the caption's place once the class has run the experiment."""
    source: Line = ""
    notes: Annotated[str, Field(max_length=MOST_NOTES)] = ""
    """For the speaker alone."""
    rule: bool = False
    """Whether the learner's rule stands beside the views."""


@dataclass(frozen=True, eq=False)
class Slide:
    script: Script
    picture: bytes = b""
    page: Page | None = None
    """An experiment at some moment. It never runs: showing the slide runs a fork of it."""


class SavedSlide(Record):
    script: Script
    pictured: bool = False
    page: SavedPage | None = None


def picture_kind(picture: bytes) -> str:
    for start, kind in PICTURE_KINDS.items():
        if picture.startswith(start):
            return kind
    raise InputError("is not a PNG or JPEG picture")


def write_slides(archive: zipfile.ZipFile, slides: list[Slide], stills: Mapping[Page, Still]) -> list[SavedSlide]:
    saved = []
    for number, slide in enumerate(slides):
        if slide.picture:
            archive.writestr(f"slides/{number}/picture", slide.picture, zipfile.ZIP_STORED)
        page = stills[slide.page].write(archive, f"slides/{number}") if slide.page else None
        saved.append(SavedSlide(script=slide.script, pictured=bool(slide.picture), page=page))
    return saved


def read_slides(archive: zipfile.ZipFile, saved: list[SavedSlide]) -> list[Slide]:
    slides = []
    for number, slide in enumerate(saved):
        with located(f"slide {number + 1}"):
            picture = _read_picture(archive, f"slides/{number}/picture") if slide.pictured else b""
            page = read_page(archive, f"slides/{number}", slide.page) if slide.page else None
        slides.append(Slide(slide.script, picture, page))
    return slides


def _read_picture(archive: zipfile.ZipFile, name: str) -> bytes:
    size = size_of(archive, name)
    with located(name):
        if size > MOST_PICTURE_BYTES:
            raise InputError(f"is larger than {MOST_PICTURE_BYTES // 2**20} MB")
        with archive.open(name) as member:
            picture = member.read(MOST_PICTURE_BYTES)
        picture_kind(picture)
    return picture

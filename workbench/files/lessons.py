"""The lessons that ship. Each is an ordinary project, which `packaging/lessons.py` builds."""

import tomllib
from functools import cache

from workbench.core.record import Name, Prose, Record
from workbench.core.resources import RESOURCES
from workbench.files.projects.project import Project
from workbench.files.projects.project_file import read_project

FOLDER = RESOURCES / "lessons"


class Lesson(Record):
    title: Name
    about: Prose
    picture: Name
    """The demo whose picture stands for it."""


@cache
def offered() -> dict[str, Lesson]:
    contents = tomllib.loads((FOLDER / "contents.toml").read_text(encoding="utf-8"))
    return {name: Lesson.read(lesson) for name, lesson in contents.items()}


def read(name: str) -> Project:
    return read_project(FOLDER / f"{name}.lwb")

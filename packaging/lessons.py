"""Builds the lessons that ship, from their sources in packaging/lessons/.

python packaging/lessons.py

A slide there has the fields of a slide's script. It may add a `picture`, which names an SVG file, or a `demo`, which
names a gallery entry. The demo is changed by `variants` (those to keep), `set`, `views`, `pinned`, `active`
(the variant in the pictures) and `seat` (the number of the vacancy that a person takes).
"""

import tomllib
from pathlib import Path
from typing import Any

from PySide6.QtCore import QBuffer, QIODevice, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from workbench.core.errors import located
from workbench.core.experiment import Experiment
from workbench.core.showing import palette
from workbench.engine.seating import seat_taking
from workbench.files import gallery, lessons
from workbench.files.projects.page import Page
from workbench.files.projects.project import Project
from workbench.files.projects.project_file import write_project
from workbench.files.projects.slides import Script, Slide
from workbench.gui.parts import theme

SOURCES = Path(__file__).with_suffix("")
SHARPNESS = 3
STAGING = ("picture", "demo", "variants", "set", "views", "pinned", "active", "seat")


def sources(name: str) -> list[dict[str, Any]]:
    return tomllib.loads((SOURCES / f"{name}.toml").read_text(encoding="utf-8"))["slides"]


def script(source: dict[str, Any]) -> Script:
    said = {key: value for key, value in source.items() if key not in STAGING}
    return Script.read({key: value.strip() if isinstance(value, str) else value for key, value in said.items()})


def experiment(source: dict[str, Any]) -> Experiment:
    demo = gallery.demo(source["demo"])
    if len(names := source.get("variants", [])) == 1:
        demo = demo.variant(names[0])
    elif names:
        variants = {variant.name: variant for variant in demo.variants}
        demo = demo.model_copy(update={"variants": [variants[name] for name in names]})
    demo = demo.changed(source.get("set", {}))
    if "seat" in source:
        demo = seat_taking.with_person(demo, "", seat_taking.vacancies(demo)[source["seat"]], demo.steps, None)
    return demo.model_copy(update={"expected": None} | {key: source.get(key, []) for key in ("views", "pinned")})


def page(source: dict[str, Any]) -> Page:
    begun = Page.begin(experiment(source))
    names = begun.experiment.variant_names()
    begun.active = names.index(source.get("active", names[0]))
    return begun


def picture(file: str) -> bytes:
    drawing, buffer = QSvgRenderer(str(SOURCES / file)), QBuffer()
    image = QImage(drawing.defaultSize() * SHARPNESS, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        drawing.render(painter)
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    image.save(buffer, "png")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def build(name: str) -> Project:
    slides = []
    for number, source in enumerate(sources(name), 1):
        with located(f"{name}, slide {number}"):
            drawn = picture(source["picture"]) if "picture" in source else b""
            slides.append(Slide(script(source), drawn, page(source) if "demo" in source else None))
    first = next(source for source in sources(name) if "demo" in source)
    return Project([page(first)], slides=slides)


def main() -> None:
    app = QApplication(["lessons", "-platform", "offscreen"])
    theme.apply(palette.LIGHT)  # It loads the typeface.
    for name in lessons.offered():
        write_project(build(name), lessons.FOLDER / f"{name}.lwb")
    app.quit()


if __name__ == "__main__":
    main()

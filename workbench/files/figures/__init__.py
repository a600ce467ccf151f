"""Figures for papers and slides, drawn from the views' descriptions. matplotlib loads when the first is drawn."""

from collections.abc import Sequence
from pathlib import Path

from workbench.core.errors import InputError
from workbench.core.views import Scene
from workbench.files.disk import replacing
from workbench.files.figures.panels import Sheet, scene_panel

FIGURE_ENDINGS = (".png", ".svg", ".pdf")


def figure_bytes(sheet: Sheet, ending: str) -> bytes:
    from workbench.files.figures.drawing import rendered

    return rendered(sheet, ending.lower().removeprefix("."))


def write_figure(sheet: Sheet, path: Path) -> None:
    """The name's ending chooses the format."""
    if path.suffix.lower() not in FIGURE_ENDINGS:
        raise InputError(f"{path}: the name must end in {' or '.join(FIGURE_ENDINGS)}")
    with replacing(path) as file:
        file.write(figure_bytes(sheet, path.suffix))


def sheet_of_scenes(scenes: Sequence[Scene]) -> Sheet:
    return Sheet([scene_panel(scene) for scene in scenes], even=True)


def write_scenes(scenes: Sequence[Scene], path: Path) -> None:
    write_figure(sheet_of_scenes(scenes), path)

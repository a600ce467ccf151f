"""`workbench.figure` and `workbench.save_figure`."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.api.values import plain
from workbench.core import catalogue
from workbench.engine.sweeping.sweep import Sweep
from workbench.files.figures.exporting import ENDINGS, Request, divergences
from workbench.files.projects.page import Page
from workbench.files.sources import check_out

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def figure(
    source: str | Path,
    views: str | Sequence[str] = (),
    *,
    set: Mapping[str, Any] | None = None,
    variant: str | None = None,
    size: tuple[float, float] | None = None,
    dark: bool = False,
) -> "Figure":
    """A matplotlib figure of a project as it is saved, or of any other source once all its variants have run."""
    from workbench.files.figures.drawing import figure_of

    request = Request(_titles(views), variant, plain(size), dark)
    return figure_of(request.sheet(_subject(request, source, set)))


def save_figure(
    source: str | Path,
    out: str | Path,
    views: str | Sequence[str] = (),
    *,
    set: Mapping[str, Any] | None = None,
    variant: str | None = None,
    size: tuple[float, float] | None = None,
    dark: bool = False,
    frames: int | None = None,
) -> None:
    """The same figure as a .png, .svg or .pdf file, or the run as an animated .gif."""
    check_out(Path(out), Path(source), [*ENDINGS])
    request = Request(_titles(views), variant, plain(size), dark, plain(frames))
    request.write(_subject(request, source, set), Path(out))


def _titles(views: str | Sequence[str]) -> list[str]:
    return [views] if isinstance(views, str) else list(map(str, views))


def _subject(request: Request, source: str | Path, values: Mapping[str, Any] | None) -> Page | Sweep:
    catalogue.refresh()
    subject = request.subject_of(source, plain(values or {}))
    for text in divergences(subject):
        warnings.warn(text, RuntimeWarning, stacklevel=3)
    return subject

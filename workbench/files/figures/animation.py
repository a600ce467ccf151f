"""A run as an animated GIF. Its curves come from what is recorded, and its pictures from playing it again."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from workbench.core.errors import InputError
from workbench.engine.checkpoints import Checkpoints
from workbench.engine.replay import Replay
from workbench.engine.results.recording import Band
from workbench.engine.run import Run
from workbench.engine.showing.glimpse import Glimpse
from workbench.files.disk import replacing
from workbench.files.figures.moments import Moment, Studio
from workbench.files.figures.panels import Chart, Sheet

FRAMES, MOST_FRAMES = 50, 200
LONGEST_SIDE = 1280
"""Pixels."""
FRAME_MILLISECONDS, LAST_MILLISECONDS = 120, 2500

Progress = Callable[[float], None]
"""It is given the share that is done, often. If it raises an exception, no file is written."""


def own_replay(run: Run) -> Replay:
    """One that shares nothing that changes with the run, and so can go on in another thread."""
    replay = Replay(run, Checkpoints(0, 0))
    replay.log = list(run.log)
    return replay


def check_moving(moment: Moment) -> None:
    if not moment.runs[moment.active].step:
        raise InputError("the run has taken no step yet, so there is nothing to animate")


def write_animation(
    moment: Moment,
    replay: Replay,
    titles: Sequence[str],
    path: Path,
    progress: Progress,
    frames: int = FRAMES,
    styled: Callable[[Sheet], Sheet] = lambda sheet: sheet,
) -> None:
    """From the start to the moment, at even intervals."""
    from PIL import Image

    from workbench.files.figures.drawing import pixels_of

    check_moving(moment)
    studio = Studio(moment)
    titles = studio.titles(titles)
    last = styled(studio.sheet(moment, titles, headed=True))
    with replacing(path) as file:
        pictures = []
        for earlier in _moments(moment, replay, frames, progress):
            sheet = _on_axes_of(last, studio.sheet(earlier, titles, headed=True))
            picture = Image.fromarray(pixels_of(sheet, LONGEST_SIDE)[..., :3])
            pictures.append(picture.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE))
        progress(1)
        durations = [FRAME_MILLISECONDS] * (len(pictures) - 1) + [LAST_MILLISECONDS]
        pictures[0].save(file, "GIF", save_all=True, append_images=pictures[1:], duration=durations, loop=0)


def _moments(moment: Moment, replay: Replay, frames: int, progress: Progress) -> Iterator[Moment]:
    """The last is the moment itself."""
    end = moment.runs[moment.active].step
    for step in np.unique(np.linspace(0, end, frames).round().astype(int)).tolist()[:-1]:
        progress(step / end)
        while not replay.approach(step * replay.parts, 0.05):
            progress(replay.step / end)
        runs = [_up_to(run, step) for run in moment.runs]
        runs[moment.active] = replace(runs[moment.active], state=replay.first_replicate(), current=replay.current)
        yield replace(moment, runs=runs)
    yield moment


def _up_to(run: Glimpse, step: int) -> Glimpse:
    def cut(band: Band) -> Band:
        rows = band.steps <= step
        return replace(band, **{name: getattr(band, name)[rows] for name in ("steps", "mean", "low", "high")})

    edits, bands = [edit for edit in run.edits if edit.step <= step], (cut(run.bands[0]), cut(run.bands[1]))
    return replace(run, step=min(step, run.step), part=0, edits=edits, bands=bands, summary={})


def _on_axes_of(last: Sheet, sheet: Sheet) -> Sheet:
    """Curves grow on the axes that they end on, and notes stay, so that nothing jumps."""
    panels = [
        replace(panel, x=final.x, y=final.y, note=final.note)
        if isinstance(panel, Chart) and isinstance(final, Chart) and panel.steps
        else panel
        for panel, final in zip(sheet.panels, last.panels, strict=True)
    ]
    return replace(last, panels=panels, moment=sheet.moment)

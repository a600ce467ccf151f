"""A picture of a Gymnasium episode: the environment's own rendering if one works, and otherwise its observation."""

import re
import threading
import warnings
from functools import lru_cache
from typing import Any

import numpy as np

from workbench.core.views import Image, Label, Polygon, Scene, Shape, box
from workbench.environments.gymnasium.episodes import Episodes, Follower
from workbench.environments.gymnasium.spaces import Spaces

TITLE = "The environment"
MOST_BARS = 24
STYLE = re.compile(r"\x1b\[([\d;]*)m")
_drawing = threading.Lock()
"""The window and a figure may draw at once, with one environment."""


@lru_cache(maxsize=8)
def _renderer(name: str, spaces: Spaces) -> tuple[Follower, Any] | None:
    """An environment that draws, and its first frame. Most need a further package for pixels, such as pygame."""
    for mode in ("rgb_array", "ansi"):
        if mode in spaces.metadata.get("render_modes", ()):
            try:
                with warnings.catch_warnings(action="ignore"):
                    follower = Follower(name, spaces, mode)
                    follower.reach(0, np.zeros(1)[:0])
                    frame = follower.environment.render()
            except Exception:
                continue
            if isinstance(frame, str) or np.ndim(frame) == 3:
                return follower, frame
    return None


def picture(kernel: Episodes) -> Scene:
    if not (renderer := _renderer(kernel.name, kernel.spaces)):
        return _observation(kernel)
    follower, first = renderer

    def frame() -> Any:
        with _drawing:
            follower.reach(*kernel.so_far(0))
            return follower.environment.render()

    if isinstance(first, str):
        lines = STYLE.sub("", first).split("\n")
        width = max(map(len, lines))
        return Scene(TITLE, lambda: _letters(frame()), (-0.5, width + 0.5), (len(lines), -0.5), rank=0)
    across, down = (0, first.shape[1]), (0, first.shape[0])
    return Scene(TITLE, lambda: [Image(frame(), across, down, smooth=True)], across, down[::-1], rank=0)


def _letters(text: str) -> list[Shape]:
    """A terminal's text as a grid. What it colours gets a tile."""
    shapes: list[Shape] = []
    for row, line in enumerate(text.split("\n")):
        column, parts = 0, ["", *STYLE.split(line)]
        for style, letters in zip(parts[::2], parts[1::2], strict=True):
            for letter in letters:
                if style.strip("0"):
                    shapes.append(Polygon(box(column, row, 1, 1), int(style.split(";")[0] or 0) % 10, 0.45))
                if letter.strip():
                    shapes.append(Label((column + 0.5, row + 0.5), letter, size=1.8, room=0.9))
                column += 1
    return shapes


def _observation(kernel: Episodes) -> Scene:
    low, high = np.array(kernel.spaces.ranges[:MOST_BARS]).T

    def draw() -> list[Shape]:
        heights = np.clip(2 * (kernel.seats.observation[0, : len(low)] - low) / (high - low) - 1, -1, 1)
        bars = [Polygon(box(k - 0.35, 0, 0.7, height)) for k, height in enumerate(heights.tolist())]
        return [*bars, Label(((len(low) - 1) / 2, 1.3), f"Step {kernel.age[0]}", "muted", 1.2)]

    return Scene(
        TITLE,
        draw,
        (-0.5, len(low) - 0.5),
        (-1.05, 1.6),
        ("Observed number", "Within its range"),
        square=False,
        x_ticks={float(k): str(k) for k in range(len(low))},
        note="It cannot draw itself here, so this is what the learner sees",
        rank=0,
    )

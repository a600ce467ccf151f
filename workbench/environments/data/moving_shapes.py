"""Short films of a shape that drifts and bounces, generated for the purpose."""

import time
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from workbench.core.compiling import Array
from workbench.core.contracts.examples import Data
from workbench.core.models import DataSet
from workbench.core.parameters import Integer, Number
from workbench.core.views import Image, Label, Scene, Shape, View

SIDE, FRAMES, STROKE = 12, 10, 1.1
FRAMES_A_SECOND, SCREENS = 5, (2, 3)
SHAPES: dict[str, Callable[[Array, Array, Array], Array]] = {
    "Ring": lambda x, y, r: np.abs(np.hypot(x, y) - r),
    "Square": lambda x, y, r: np.abs(np.maximum(np.abs(x), np.abs(y)) - r),
    "Plus": lambda x, y, r: np.maximum(np.minimum(np.abs(x), np.abs(y)), np.maximum(np.abs(x), np.abs(y)) - r),
    "Cross": lambda x, y, r: np.maximum(np.abs(np.abs(x) - np.abs(y)) / 2**0.5, np.hypot(x, y) - 1.2 * r),
}
"""The distance from a point to the outline of each shape, of radius r about the origin."""


class MovingShapes(DataSet):
    """Generated films of four shapes that drift about. Each frame is an example, and whole films are held out."""

    id = "moving-shapes"
    title = "Moving shapes"

    films = Integer(
        400, 8, 5000, log=True, label="Films", live=False, help=f"Each has {FRAMES} frames. A quarter are for the test."
    )
    noise = Number(0.1, 0, 1, label="Noise", live=False, help="The standard deviation of the noise in each pixel.")
    sample = Integer(0, 0, 9999, label="Sample", live=False, help="Which random sample to use, in all replicates.")

    def data(self) -> Data:
        return _generate(self.films, self.noise, self.sample)


@lru_cache(maxsize=4)
def _generate(films: int, noise: float, sample: int) -> Data:
    generator = np.random.default_rng(sample)
    kinds, radius = np.arange(films) % len(SHAPES), generator.uniform(2.5, 3.5, (films, 1, 1, 1))
    start, speed = generator.uniform(0, 2, (2, films, 1, 1, 1)), generator.uniform(0.08, 0.2, (2, films, 1, 1, 1))
    # A position that runs on, folded into 0 to 1, bounces between the walls.
    bounced = np.abs((start + speed * np.arange(FRAMES)[:, None, None]) % 2 - 1)
    across, down = radius + bounced * (SIDE - 1 - 2 * radius)
    x, y = np.arange(SIDE) - across, np.arange(SIDE)[:, None] - down
    distance = np.empty((films, FRAMES, SIDE, SIDE))
    for k, shape in enumerate(SHAPES.values()):
        distance[kinds == k] = shape(x[kinds == k], y[kinds == k], radius[kinds == k])
    ink = np.clip(1 - distance / STROKE, 0, 1) + noise * generator.standard_normal(distance.shape)
    frames, trained = np.clip(ink, 0, 1).astype(np.float32), films - films // 4
    return Data(
        frames.reshape(-1, SIDE * SIDE),
        np.eye(len(SHAPES), dtype=np.float32)[np.repeat(kinds, FRAMES)],
        trained * FRAMES,
        tuple(f"Pixel {k}" for k in range(SIDE * SIDE)),
        tuple(SHAPES),
        picture=(SIDE, SIDE),
        views=partial(_cinema, frames[trained:], kinds[trained:]),
    )


def _cinema(films: Array, kinds: Array, outputs: Callable[[Array], Array]) -> list[View]:
    rows, columns = SCREENS

    def draw() -> list[Shape]:
        showing, frame = divmod(int(time.monotonic() * FRAMES_A_SECOND), FRAMES)
        shown = (showing * rows * columns + np.arange(rows * columns)) % len(films)
        answers = outputs(films[shown, frame].reshape(len(shown), -1)).argmax(axis=1)
        shapes: list[Shape] = []
        for k, (film, answer) in enumerate(zip(shown, answers, strict=True)):
            left, top = k % columns + 0.05, k // columns * 1.2
            right = answer == kinds[film]
            text = list(SHAPES)[answer] + (" ✓" if right else " ✗")
            shapes.append(Image(films[film, frame], (left, left + 0.9), (top, top + 0.9), span=(-0.1, 1)))
            shapes.append(Label((left + 0.45, top + 1.03), text, "good" if right else "bad", 1.2, room=0.9))
        return shapes

    note = "Generated films that were never trained on, each with the answer"
    return [Scene("Unseen films", draw, (0, columns), (rows * 1.2, 0), note=note, rank=0, animated=True)]

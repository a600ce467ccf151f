"""Points to fit a curve to, which the user can drag."""

from collections.abc import Callable

import numpy as np

from workbench.core.compiling import Array
from workbench.core.contracts.examples import Data
from workbench.core.models import DataSet
from workbench.core.offers import Bounds
from workbench.core.parameters import Choice, Rows
from workbench.core.views import Changes, Gesture, Touch

ACROSS, UP = (-1.1, 1.1), (-1.5, 1.5)
REACH = 0.06
"""How near to a point the mouse must be to take hold of it, as a share of the frame."""


def _sampled(curve: Callable[[Array], Array], count: int = 31, noise: float = 0.03) -> list[list[float]]:
    x = np.linspace(-1, 1, count)
    y = curve(x) + noise * np.random.default_rng(0).standard_normal(count)
    return np.stack([x, y], axis=1).round(3).tolist()


CURVES = {
    "scatter": _sampled(lambda x: 0.2 + 0.8 * x, count=12, noise=0.2),
    "line": _sampled(lambda x: 0.2 + 0.8 * x),
    "parabola": _sampled(lambda x: 2 * x**2 - 1),
    "wave": _sampled(lambda x: np.sin(8 * x)),
    "step": _sampled(lambda x: np.where(x > 0.1, 0.8, -0.8)),
    "zigzag": _sampled(lambda x: 1 - 4 * np.abs(np.abs(x) - 0.5)),
    "ripples": _sampled(lambda x: x + 0.2 * np.sin(12 * x), count=41),
}


class Points(DataSet):
    """Points in a plane, generated around a curve, for a learner to predict y from x. Drag them with the mouse."""

    id = "points"
    title = "Points to fit"
    presets = {name: {"points": points} for name, points in CURVES.items()}

    preset = Choice("scatter", tuple(CURVES), label="Curve", live=False, help="The curve that the points start around.")
    points = Rows(
        CURVES["scatter"],
        -10,
        10,
        500,
        ("x", "y"),
        label="Points",
        help="Every point is for training. Most learners do best with x from −1 to 1.",
    )

    def data(self) -> Data:
        x, y = (np.array(column, np.float32)[:, None] for column in zip(*self.points, strict=True))
        return Data(x, y, len(x), ("x",), ("y",), classes=False, frame=self.frame(), gesture=Gesture(self.dragged))

    def frame(self) -> tuple[Bounds, Bounds]:
        """The usual frame, unless points have been typed in that lie outside it."""
        x, y = zip(*self.points, strict=True)
        return (min(ACROSS[0], *x), max(ACROSS[1], *x)), (min(UP[0], *y), max(UP[1], *y))

    def dragged(self, touch: Touch) -> Changes:
        """The point that was under the mouse follows it, as far as the frame."""
        low, high = np.transpose(self.frame())
        distances = np.hypot(*((np.array(self.points) - np.clip(touch.previous, low, high)) / (high - low)).T)
        held = int(distances.argmin())
        if distances[held] > REACH or touch.at == touch.previous:
            return {}
        moved = np.clip(touch.at, low, high).round(3).tolist()
        return {"points": [moved if k == held else point for k, point in enumerate(self.points)]}

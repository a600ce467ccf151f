"""The latest moves of a person in a game, beside those of the other side."""

import numpy as np

from workbench.core.offers import Offer
from workbench.core.people import Diary
from workbench.core.views import Label, Polygon, Scene, Shape, box

SHOWN = 10
MOST_COLOURED = 8


def moves_view(diary: Diary, offer: Offer) -> Scene:
    def tile(x: float, y: float, names: tuple[str, ...], k: int) -> list[Shape]:
        """Its name is cut to the initial, where that tells it from the rest."""
        text = names[k][:1] if len({name[:1] for name in names}) == len(names) else names[k]
        return [
            Polygon(box(x + 0.05, y + 0.05, 0.9, 0.9), k if len(names) <= MOST_COLOURED else "muted", 0.35),
            Label((x + 0.5, y + 0.5), text, size=1.5, room=0.8),
        ]

    def draw() -> list[Shape]:
        shapes: list[Shape] = [Label((-1, y + 0.5), name, room=1.9) for y, name in enumerate(("You", "Other", "Paid"))]
        for x, k in enumerate(diary._latest()[1][-SHOWN:]):
            shapes += tile(x, 0, offer.actions, int(diary.action[0, k]))
            shapes += tile(x, 1, offer.others, int(diary.others[0, k]))
            paid = f"{np.round(diary.reward[0, k], 2):g}".replace("-", "−")
            shapes.append(Label((x + 0.5, 2.5), paid, size=1.3, room=0.9))
        return shapes

    return Scene("Move by move", draw, (-2, SHOWN), (3, 0), note="The latest is on the right", rank=0)

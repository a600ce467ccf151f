"""The latest moves of a person in a game, beside those of the other side."""

from workbench.core.contracts.people import Diary
from workbench.core.offers import Offer
from workbench.core.views import Label, Polygon, Scene, Shape, box

SHOWN = 8
MOST_COLOURED = 8
HEADINGS = {"You": 1.0, "Other": 3.0, "Paid": 4.5}
"""The middle of each column."""


def moves_view(diary: Diary, offer: Offer) -> Scene:
    def tile(x: float, y: float, names: tuple[str, ...], k: int) -> list[Shape]:
        return [
            Polygon(box(x - 0.96, y - 0.45, 1.92, 0.9), k if len(names) <= MOST_COLOURED else "muted", 0.35),
            Label((x, y), names[k], size=1.1, room=1.8),
        ]

    def draw() -> list[Shape]:
        shapes: list[Shape] = [Label((x, 0), name, "muted") for name, x in HEADINGS.items()]
        for y, k in enumerate(diary._latest()[1][::-1][:SHOWN], 1):
            shapes += tile(HEADINGS["You"], y, offer.actions, int(diary.action[0, k]))
            shapes += tile(HEADINGS["Other"], y, offer.others, int(diary.others[0, k]))
            paid = f"{round(diary.reward[0, k], 2):g}".replace("-", "−")
            shapes.append(Label((HEADINGS["Paid"], y), paid, size=1.1, room=0.9))
        return shapes

    return Scene("Move by move", draw, (0, 5), (SHOWN + 0.5, -0.5), square=False, note="The latest first", rank=0)

"""Pictures of a table of action values that need no map."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from workbench.core.compiling import Array
from workbench.core.contracts.control import Plane
from workbench.core.offers import Offer
from workbench.core.views import Dots, Image, Label, Scene, Shape, View
from workbench.learners.tabular.bins import Bins, Counted

MOST_ROWS, MOST_LABELLED, SIDE = 1024, 64, 48


def table_views(table: Array, offer: Offer, rows: Counted | Bins) -> list[View]:
    """`table` is state × action."""
    plane = offer.extra(Plane)
    if plane and isinstance(rows, Bins):
        return _plane_views(table, offer.actions, plane, rows)
    return [table_view(table, offer.actions)]


def table_view(whole: Array, actions: Sequence[str]) -> Scene:
    table, states = whole[:MOST_ROWS], len(whole)
    rows, columns = table.shape

    def draw() -> list[Shape]:
        labelled = table.size <= MOST_LABELLED and rows <= 12
        edges = (-0.5, columns - 0.5), (-0.5, rows - 0.5)
        shapes: list[Shape] = [Image(table, *edges, opacity=0.5 if labelled else 1, name="Value")]
        for s, a in np.ndindex(table.shape if labelled else (0, 0)):
            shapes.append(Label((a, s), f"{table[s, a]:.4g}".replace("-", "−"), size=1.2, room=0.9))
        return shapes

    note = "The first seat of the first replicate" + (f": {rows:,} of {states:,} states" if rows < states else "")
    across: dict[float, str] = dict(enumerate(actions))
    down: dict[float, str] | None = {s: str(s) for s in range(rows)} if rows <= 12 else None
    x, y = (-0.5, columns - 0.5), (rows - 0.5, -0.5)
    return Scene("Action values", draw, x, y, ("Action", "State"), False, across, down, note=note, rank=2)


def _plane_views(table: Array, actions: Sequence[str], plane: Plane, bins: Bins) -> list[View]:
    @cache
    def rows() -> Array:
        return np.reshape([bins.cell(observation, 0) for observation in plane.grid(SIDE)], (SIDE, SIDE))

    def learned(picture: Array) -> Array:
        """Blank where all the actions are still worth the same."""
        return np.where(np.ptp(table[rows()], axis=2) > 0, picture, np.nan)

    def values() -> list[Shape]:
        return [Image(learned(table[rows()].max(axis=2)), plane.x, plane.y[::-1], name="Value")]

    def policy() -> list[Shape]:
        keys = [Dots([], a, 10, label=name) for a, name in enumerate(actions)]
        return [Image(learned(table[rows()].argmax(axis=2)), plane.x, plane.y[::-1], "classes", opacity=0.7), *keys]

    return [
        Scene(title, draw, plane.x, plane.y, plane.axes, False, note=plane.note, rank=1)
        for title, draw in (("Value of each bin", values), ("Best action in each bin", policy))
    ]

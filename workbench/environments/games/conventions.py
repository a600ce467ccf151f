"""The time that players spend in each convention: a cell in which all play their action of the same number."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.numerics.vectors import fill
from workbench.core.store import Store
from workbench.core.views import Bars, Curves, View


@compiled
class Conventions(NamedTuple):
    cells: Array
    """Each convention's cell in the flattened table."""
    rounds: Array
    spent: Array
    """Convention × world, like the two series."""
    now: Array
    so_far: Array

    def start(self) -> None:
        fill(self.rounds, 0)
        for k in range(len(self.cells)):
            fill(self.spent[k], 0)

    def observe_cells(self, played: Array) -> None:
        if len(self.cells):
            for w in range(len(played)):
                self.rounds[w] += 1
        for k in range(len(self.cells)):
            for w in range(len(played)):
                self.now[k, w] = played[w] == self.cells[k]
                self.spent[k, w] += self.now[k, w]
                self.so_far[k, w] = self.spent[k, w] / self.rounds[w]


def make_conventions(store: Store, sizes: Sequence[int], count: int) -> Conventions:
    return Conventions(
        np.ravel_multi_index([np.arange(count)] * len(sizes), sizes).astype(np.uint32),
        store.array("rounds") if count else np.zeros(0),
        store.array("spent", before=(count,)),
        store.series(*(f"convention.{k}" for k in range(count))),
        store.series(*(f"time_in.{k}" for k in range(count))),
    )


def convention_views(names: Sequence[str]) -> list[View]:
    now, so_far = ({f"{series}.{k}": name for k, name in enumerate(names)} for series in ("convention", "time_in"))
    views: list[View] = [
        Curves("Conventions", now, "Share of games", (0, 1), note="Games in which all play it", rank=2),
        Bars("Time in each convention", so_far, "Share of all rounds so far", rank=2),
    ]
    return views if names else []

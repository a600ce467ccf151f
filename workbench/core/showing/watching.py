"""Series of single seats, in the first replicate: a number for each action, for a few seats and for their group."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.offers import Offer
from workbench.core.seats import Seating
from workbench.core.store import Store
from workbench.core.views import Curves, Image, Scene, View

WATCHED_SEATS, WATCHED_ROWS, MOST_PICTURED = 3, 9, 200
GROUP = "all"

Rows = Callable[[Offer], Sequence[str]]
"""The names of a table's rows, for one seat."""


def actions(offer: Offer) -> Sequence[str]:
    return offer.actions


@compiled
class Watch(NamedTuple):
    table: Array
    """Row × place."""
    cells: Array
    """For each series: its row, and the first and the stop of the seats that it is the mean of."""
    worlds: int
    shares: bool
    scale: Array
    """What each watched seat's numbers are multiplied by."""
    series: Array

    def observe(self) -> None:
        if self.shares:
            for seat in range(len(self.scale)):
                total = 0.0
                for row in range(len(self.table)):
                    total += self.table[row, seat * self.worlds]
                self.scale[seat] = 1 / total if total > 0 else 0.0
        for k in range(len(self.cells)):
            row, first, stop = self.cells[k, 0], self.cells[k, 1], self.cells[k, 2]
            total = 0.0
            for seat in range(first, stop):
                total += self.table[row, seat * self.worlds] * self.scale[seat]
            self.series[k] = min(total / (stop - first), 1e38)


def watch(store: Store, group: Seating, name: str, table: Array, rows: Rows = actions, shares: bool = False) -> Watch:
    """Record `table` (row × place) for `watched_curves`. With `shares`, each seat's numbers are scaled to sum to 1."""
    watched = _watched(group, rows)
    series = store.watched(*(_series(group, name, seat, row) for seat, row in watched))
    spans = [(row, 0, len(group.offers)) if seat == GROUP else (row, seat, seat + 1) for seat, row in watched]
    cells = np.array(spans if store.replicates.start == 0 else [], np.int64).reshape(-1, 3)
    return Watch(table, cells, group.worlds, shares, np.ones(cells[:, 2].max(initial=0)), series)


def watched_curves(
    group: Seating, name: str, title: str, axis: str, rows: Rows = actions, shares: bool = False, **details: Any
) -> Curves:
    """What `watch` recorded, with a choice of whose curves to show."""
    choices: dict[str, dict[str, str]] = {}
    for seat, row in _watched(group, rows):
        who, offer = ("Whole group", group.offers[0]) if seat == GROUP else (group.seat_name(seat), group.offers[seat])
        choices.setdefault(who, {})[_series(group, name, seat, row)] = rows(offer)[row]
    if len(group.offers) == 2 and len(both := watched_lines(group, name, rows)) <= 4:
        # Of two shares, the second only mirrors the first.
        choices = {"Both": dict(list(both.items())[:: 2 if shares and len(both) == 4 else 1])} | choices
    most = max(len(rows(offer)) for offer in group.offers)
    note = "In the first replicate" + (f"; {WATCHED_ROWS} of {most:,} are drawn" if most > WATCHED_ROWS else "")
    return Curves(
        title, next(iter(choices.values())), axis, (0, 1) if shares else None, choices=choices, note=note, **details
    )


def watched_lines(group: Seating, name: str, rows: Rows = actions) -> dict[str, str]:
    """Legend labels by series name, for the single seats."""
    return {
        _series(group, name, seat, row): f"{group.seat_name(seat)}: {rows(group.offers[seat])[row]}"
        for seat, row in _watched(group, rows)
        if seat != GROUP
    }


def chance_views(group: Seating, weights: Array) -> list[View]:
    """For a learner that chooses in proportion to `weights` (action × place), and watches them as "chance"."""
    shown, offer = min(len(group.offers), MOST_PICTURED), group.offers[0]

    def draw() -> list[Image]:
        own = weights[:, :: group.worlds][:, :shown]
        return [Image((own / own.sum(axis=0)).T, (0.5, len(weights) + 0.5), (0.5, shown + 0.5), name="Probability")]

    alike = all(each.actions == offer.actions for each in set(group.offers))
    every = -(-len(weights) // WATCHED_ROWS)
    across = {a + 1.0: offer.actions[a] for a in range(0, len(weights), every)} if alike else None
    down = {seat + 1.0: group.seat_name(seat) for seat in range(shown)} if shown <= 12 else None
    frame, note = ((0.5, len(weights) + 0.5), (shown + 0.5, 0.5)), "The stronger the colour, the likelier the action"
    return [
        watched_curves(group, "chance", "Probabilities", "Probability", shares=True, rank=2),
        Scene("Each player's mix", draw, *frame, ("Action", "Player"), False, across, down, note=note, rank=3),
    ]


def _series(group: Seating, name: str, seat: Any, row: int) -> str:
    return f"{name}.{group.entry}.{seat}.{row}"


def _watched(group: Seating, rows: Rows) -> list[tuple[Any, int]]:
    """Seats and rows. Three or more seats with the same rows are also watched as one. Many rows are sampled evenly."""
    seats: list[tuple[Any, Offer]] = list(enumerate(group.offers[:WATCHED_SEATS]))
    if len(group.offers) > 2 and len({tuple(rows(offer)) for offer in set(group.offers)}) == 1:
        seats.insert(0, (GROUP, group.offers[0]))
    counts = [(seat, len(rows(offer))) for seat, offer in seats]
    return [(seat, round(row)) for seat, n in counts for row in np.linspace(0, n - 1, min(n, WATCHED_ROWS))]

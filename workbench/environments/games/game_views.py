"""Pictures of a game: its table, the shares of its actions, and their path among the equilibria."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.core.compiling import Array
from workbench.core.contracts.moves import spelled
from workbench.core.contracts.people import moving_by_click
from workbench.core.offers import Offer
from workbench.core.views import Curves, Dots, Image, Label, Level, Line, Scene, Shape, Trail, View, box
from workbench.environments.games.equilibria import Equilibria, find_equilibria

MOST_LINES, MOST_LEVELS, MOST_LABELLED_CELLS = 8, 6, 81
TRIANGLE = [(0.0, 0.0), (1.0, 0.0), (0.5, 0.75**0.5)]


def game_views(table: Array, offers: Sequence[Offer], action: Array, people: Sequence[float]) -> list[View]:
    """`action` is player × world. `people` is how often people chose each role's first action, if that is known."""
    equilibria = find_equilibria(table)
    views = [_table_view(table, offers, action), _shares_view(offers, equilibria, people)]
    if table.shape == (2, 2, 2):
        views.append(_square_view(offers, equilibria, people))
    views += [_simplex_view(p, offer, equilibria) for p, offer in enumerate(offers) if len(offer.actions) == 3]
    return views


def played_by_click(table: View, player: int, actions: int) -> View:
    """The table, on which the first player picks a row and the second a column."""
    if player > 1:
        return table
    pick = moving_by_click(lambda at: spelled(int(at[1 - player])) if 0 <= at[1 - player] < actions else "")
    note = f"Click a {('row', 'column')[player]}. Your payoff is the {('first', 'second')[player]} of each cell"
    return replace(table, gesture=pick, note=note)


def _table_view(table: Array, offers: Sequence[Offer], action: Array) -> View:
    rows, columns, *_ = table.shape
    edges = [point for r in range(rows + 1) for point in ((0, r), (columns, r))]
    edges += [point for c in range(columns + 1) for point in ((c, 0), (c, rows))]

    def draw() -> list[Shape]:
        played = np.zeros((rows, columns))
        np.add.at(played, (action[0], action[1]), 1 / action.shape[1])
        shapes: list[Shape] = [Image(played, (0, columns), (0, rows), span=(0, 1), opacity=0.3)]
        shapes.append(Line(edges, "faint", 1, pairs=True))
        if rows * columns <= MOST_LABELLED_CELLS:
            face = table[(slice(None), slice(None), *action[2:, 0])]
            for r, c in np.ndindex(rows, columns):
                text = ", ".join(f"{payoff:g}".replace("-", "−") for payoff in face[r, c])
                shapes.append(Label((c + 0.5, r + 0.5), text, size=1.9, room=0.8))
        return shapes

    across, down = ({k + 0.5: name for k, name in enumerate(offer.actions)} for offer in (offers[1], offers[0]))
    note = "Shaded: what was just played" + (". The other players' moves choose the table" if len(offers) > 2 else "")
    axes = offers[1].role, offers[0].role
    return Scene("The game", draw, (0, columns), (rows, 0), axes, False, across, down, note=note, rank=0)


def _shares_view(offers: Sequence[Offer], equilibria: Equilibria, people: Sequence[float]) -> View:
    """Of two actions, the second one's share is left out, as it only mirrors the first."""
    shown = [
        (player, a)
        for player, offer in enumerate(offers)
        for a in range(1 if len(offer.actions) == 2 else len(offer.actions))
    ]
    notes = [] if equilibria.complete else ["The list of equilibria is partial: only pure ones are sought at this size"]
    if len(shown) > MOST_LINES:
        notes.append(f"The first {MOST_LINES} of {len(shown)} actions")
        shown = shown[:MOST_LINES]
    lines = {f"share.{player}.{a}": f"{offers[player].role}: {offers[player].actions[a]}" for player, a in shown}
    roles_at: dict[float, set[int]] = {}
    for corner in equilibria.corners:
        for player, a in shown:
            roles_at.setdefault(round(float(corner[player][a]), 9), set()).add(player)
    levels = [
        Level(value, "Nash" if len(roles) > 1 else f"Nash, {offers[min(roles)].role}")
        for value, roles in roles_at.items()
    ]
    if len(levels) > MOST_LEVELS:
        notes.append(f"The list of equilibria is partial: {MOST_LEVELS} of {len(levels)} levels are drawn")
    if equilibria.segments():
        notes.append("Some equilibria form a segment, whose ends are drawn")
    observed = [Level(share, f"People, {offer.role}") for offer, share in zip(offers, people, strict=False)]
    levels = observed + levels[:MOST_LEVELS]
    return Curves("Choices", lines, "Share of players", (0, 1), levels, note=". ".join(notes), rank=1)


def _square_view(offers: Sequence[Offer], equilibria: Equilibria, people: Sequence[float]) -> View:
    def point(corner: tuple[Array, ...]) -> tuple[float, float]:
        return corner[0][0], corner[1][0]

    ends = [point(corner) for segment in equilibria.segments() for corner in segment]
    shapes: list[Shape] = [
        Line([*box(0, 0, 1, 1), (0, 0)], "faint", 1),
        Line(ends, "muted", 5, pairs=True),
        Dots([point(corner) for corner in equilibria.corners], "ink", 17, "star", "Nash equilibrium"),
    ]
    if people:
        shapes.append(Dots([(people[0], people[1])], "bad", 16, "ring", "People"))
    row, column = (f"{offer.role}: {offer.actions[0]}" for offer in offers)
    ground = Scene("", lambda: shapes, (-0.05, 1.05), (-0.05, 1.05), (row, column), square=False)
    return Trail("Path of play", ["share.0.0", "share.1.0"], [(1, 0), (0, 1)], ground, note="Shares of players", rank=1)


def _simplex_view(player: int, offer: Offer, equilibria: Equilibria) -> View:
    ends = [corner[player] @ TRIANGLE for segment in equilibria.segments() for corner in segment]
    shapes: list[Shape] = [
        Line([*TRIANGLE, TRIANGLE[0]], "faint", 1.5),
        Line(ends, "muted", 5, pairs=True),
        Dots([corner[player] @ TRIANGLE for corner in equilibria.corners], "ink", 17, "star", "Nash equilibrium"),
        *(Label((x, y + (0.08 if y else -0.08)), name) for (x, y), name in zip(TRIANGLE, offer.actions, strict=True)),
    ]
    ground = Scene("", lambda: shapes, (-0.2, 1.2), (-0.15, 1.02))
    series, note = [f"share.{player}.{a}" for a in range(3)], "In a corner, all choose that action"
    return Trail(f"Path of play: {offer.role}", series, TRIANGLE, ground, note=note, rank=1 + (player > 0))

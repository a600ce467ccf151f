"""The picture of the route map: the miles that the learner thinks are left from each town, and where it would go."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.core.compiling import Array
from workbench.core.contracts.estimates import Estimates, favoured
from workbench.core.contracts.moves import spelled
from workbench.core.contracts.people import moving_by_click
from workbench.core.contracts.transitions import Transitions
from workbench.core.views import Changes, Gesture, Label, Line, Listing, Point, Polygon, Scene, Shape, Touch
from workbench.environments.maps.towns import ENDS, MILES, POINTS, TOWNS
from workbench.environments.maps.walk import Walk, greedy_route

TOOLS = {"Close or open": "closed", "Jam or clear": "jammed", "Start": "start", "Goal": "goal"}
DISC = 13 * np.array([(np.cos(turn), np.sin(turn)) for turn in np.linspace(0, 2 * np.pi, 33)])
"""A town's outline. It is in miles, so that it grows with the map."""
REACH = 25
"""How near a click must be, in miles."""
NAME_OFFSETS = {
    "Providence": (14, -19),
    "Springfield": (14, 19),
    "New Haven": (36, -16),
    "Newburgh": (-27, 20),
    "Scranton": (31, 15),
    "New York": (38, -4),
    "Allentown": (-37, 9),
    "Williamsport": (-26, 19),
    "Harrisburg": (-40, 0),
    "Philadelphia": (46, 0),
    "Atlantic City": (45, 0),
    "Dover": (0, -19),
    "Baltimore": (-38, 6),
    "Washington": (0, -19),
}
"""Miles east and north of each town, clear of its roads. The other names stand above theirs."""


def route_view(settings: Mapping[str, Any], costs: Array, walk: Walk, estimates: Estimates) -> Scene:
    roads, model, is_open = POINTS[ENDS], walk.model, np.isfinite(costs)
    jammed = is_open & np.isin(np.arange(1, len(costs) + 1), settings["jammed"])
    ground: list[Shape] = [
        Line(roads[is_open].reshape(-1, 2), "muted", 2, pairs=True, opacity=0.45),
        Line(roads[~is_open].reshape(-1, 2), "bad", 2, "" if is_open.all() else "Closed", True, True),
        Line(roads[jammed].reshape(-1, 2), 1, 5, "Jam" if jammed.any() else "", pairs=True),
    ]
    middles = roads.mean(axis=1)
    aside = (roads[:, 0] - roads[:, 1])[:, ::-1] * (1, -1) / MILES[:, None]
    beside = middles + aside * np.where(MILES < 45, 16, 10)[:, None]
    signs: list[Shape] = []
    for at, miles in zip(beside[is_open], map("{:.0f}".format, costs[is_open]), strict=True):
        signs.append(Label(tuple(at), miles, "muted", 2, 6 * len(miles)))
    for name, at in zip(TOWNS, POINTS, strict=True):
        signs.append(Label(tuple(at + NAME_OFFSETS.get(name, (0, 19))), name, size=0.92, room=6.2 * len(name)))

    def draw() -> list[Shape]:
        values, chances = estimates.values(), estimates.chances()
        known = _known(model, values)
        route = greedy_route(model, estimates) if known[model.first] else []
        shapes = [*ground, Line(POINTS[route], "good", 7, "Greedy route", opacity=0.6)]
        if chances is not None:
            decided = known & ~model.final & (np.ptp(chances, axis=1) > 0)
            towns, actions = np.nonzero(favoured(chances) & decided[:, None])
            shapes.append(_arrows(POINTS[towns], POINTS[model.target[towns, actions, 0]]))
        shapes += [*signs, Line(POINTS[walk.position[0]] + 1.25 * DISC, 3, 2.5, "Driver")]
        for town, at in enumerate(POINTS):
            shapes.append(Polygon(at + DISC, "good" if model.final[town] else 0 if known[town] else "faint"))
            if values is not None:
                miles = f"{abs(values[town]) * model.counted[town]:.0f}" if known[town] else "?"
                shapes.append(Label(tuple(at), miles, "paper" if known[town] else "muted", 2, 7 * len(miles)))
        return shapes

    def click(touch: Touch) -> Changes:
        field = TOOLS[touch.tool]
        marks = POINTS if field in ("start", "goal") else middles
        gaps = np.linalg.norm(marks - touch.at, axis=1)
        if not touch.first or gaps.min() > REACH:
            return {}
        nearest = int(gaps.argmin())
        return {field: list(TOWNS)[nearest] if marks is POINTS else sorted({*settings[field]} ^ {nearest + 1})}

    low, high = POINTS.min(axis=0) - (64, 28), POINTS.max(axis=0) + (28, 28)
    note = "Each town shows the miles left to go. Click a road"
    gesture = Gesture(click, tuple(TOOLS))
    return Scene("The map", draw, (low[0], high[0]), (low[1], high[1]), note=note, rank=0, gesture=gesture)


def driven_by_click(route: Scene, walk: Walk) -> Scene:
    def road_to(point: Point) -> str:
        gaps = np.linalg.norm(POINTS[walk.model.target[walk.position[0], :, 0]] - point, axis=1)
        return spelled(int(gaps.argmin())) if gaps.min() <= REACH else ""

    return replace(route, gesture=moving_by_click(road_to), note="Click a neighbouring town to drive there")


def sums_view(model: Transitions, estimates: Estimates) -> Listing:
    """Bellman's equation for each town: the miles of its chosen road, plus those left from the other end."""
    names = list(TOWNS)

    def draw() -> list[list[str]]:
        values, chances = estimates.values(), estimates.chances()
        if values is None or chances is None:
            return []
        left, known, rows = np.abs(values) * model.counted, _known(model, values), []
        for town in sorted(np.flatnonzero(known & model.counted), key=left.__getitem__):
            there, miles = model.target[town, chances[town].argmax(), 0], -model.reward[town, chances[town].argmax(), 0]
            rows.append([names[town], names[there], f"{miles:.0f} + {left[there]:.0f}"])
        return rows

    return Listing("Bellman's equation", ("From", "By way of", "Miles"), draw, note="A road, plus the rest", rank=1)


def _known(model: Transitions, values: Array | None) -> Array:
    """A value of more miles than all the roads together is only a first guess."""
    return model.final | (model.counted & (values is not None and values > model.reward.sum()))


def _arrows(origins: Array, targets: Array) -> Line:
    ahead = (targets - origins) / np.linalg.norm(targets - origins, axis=1, keepdims=True)
    tip, back, aside = origins + 20 * ahead, 4.5 * ahead, 3.2 * ahead[:, ::-1] * (1, -1)
    ends = [origins, tip, tip - back + aside, tip, tip - back - aside, tip]
    return Line(np.stack(ends, axis=1).reshape(-1, 2), "ink", 2.2, pairs=True)

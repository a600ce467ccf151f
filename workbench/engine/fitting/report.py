"""A fit's findings as plots and tables, which the window, the terminal and the exports share."""

from collections.abc import Sequence

import numpy as np

from workbench.core.views import Colour, Dots, Line, Scene, Shape
from workbench.engine.fitting.findings import Findings, Mark

Rows = list[list[str]]
"""The first holds the headings."""


def scenes(found: Findings) -> list[Scene]:
    """People and the model together, a plot for each role."""
    roles = dict.fromkeys(mark.role for mark in found.play)
    return [_scene(found, role, [mark for mark in found.play if mark.role == role]) for role in roles]


def _scene(found: Findings, role: str, play: Sequence[Mark]) -> Scene:
    games, actions = (list(dict.fromkeys(getattr(mark, name) for mark in play)) for name in ("game", "action"))
    rounds = max(max(mark.last_round for mark in play), 1)

    def across(mark: Mark) -> float:
        """Several games stand side by side, each with its rounds running from left to right."""
        middle = (mark.first_round + mark.last_round) / 2
        return middle if len(games) == 1 else games.index(mark.game) + 0.6 + 0.8 * middle / rounds

    def model(marks: Sequence[Mark], name: str, colour: Colour, width: float, label: str) -> list[Shape]:
        points = [(across(mark), share) for mark in marks if (share := getattr(mark, name)) is not None]
        if len(points) == 1:  # A lone block is a level.
            (x, share), half = points[0], 0.36 if len(games) > 1 else rounds / 2
            points = [(x - half, share), (x + half, share)]
        return [Line(points, colour, width, label, dashed=name == "nash")] if points else []

    shapes: list[Shape] = []
    for k, action in enumerate(actions):
        own, alone = [mark for mark in play if mark.action == action], len(actions) == 1
        for game in games:
            marks = [mark for mark in own if mark.game == game]
            if alone:
                shapes += model(marks, "nash", "muted", 2, "Nash") + model(marks, "given", 1, 2, "As set")
            shapes += model(marks, "fitted", k, 3.5, "Fitted" if alone else action)
            shapes += model(marks, "ahead", 2, 2, "One round ahead") if alone else []
        bars = [(across(m), m.people + side * m.margin) for m in own if m.margin for side in (-1, 1)]
        shade: Colour = "ink" if alone else k
        shapes += [Line(np.clip(bars, (-np.inf, 0), (np.inf, 1)), shade, 1.2, pairs=True)] if bars else []
        shapes.append(Dots([(across(mark), mark.people) for mark in own], shade, 9, label="People" * alone))
    ticks = {k + 1.0: name for k, name in enumerate(games)} if len(games) > 1 else None
    chosen = actions[0] if len(actions) == 1 else "each action"
    note = f"People against {found.learner}" if len(actions) == 1 else f"Dots are people; lines, {found.learner}"
    return Scene(
        f"{role}: how often {chosen} is chosen",
        lambda: shapes,
        (0.5, len(games) + 0.5) if ticks else (0.5, rounds + 0.5),
        (-0.02, 1.02),
        ("Game" if ticks else "Round", "Share of choices"),
        square=False,
        x_ticks=ticks,
        note=note + ". Bars are 95% intervals" * any(mark.margin for mark in play),
    )


def _figure(value: float | None, digits: int = 3) -> str:
    if value is None:
        return "–"
    return f"{value:,.0f}" if abs(value) >= 10**digits else f"{value:.{digits}g}"


def summary(found: Findings) -> str:
    if found.method == "likelihood":
        return f"{found.learner} fitted by likelihood to {found.data}. Negative log-likelihood {found.loss:,.1f}."
    return f"{found.learner} fitted by simulation to {found.data}. Squared distance {found.loss:.3g}."


def estimate_rows(found: Findings) -> Rows:
    return [["Parameter", "Estimate", "95% interval"]] + [
        [
            each.label,
            _figure(each.value),
            "–" if each.low is None else f"{_figure(each.low)} to {_figure(each.high)}",
        ]
        for each in found.parameters.values()
    ]


def ranking_rows(found: Findings) -> Rows:
    likely = any(each.log_loss is not None for each in found.ranking)
    rows = [["Model", *["Log loss"] * likely, "Distance", "Estimates"]]
    for place, each in enumerate(found.ranking, 1):
        values = ", ".join(f"{path.rpartition('.')[2]} {_figure(value)}" for path, value in each.parameters.items())
        scores = ["–" if score is None else f"{score:.4f}" for score in [*[each.log_loss] * likely, each.distance]]
        rows.append([f"{place}. {each.name}", *scores, values])
    return rows


def tidy_rows(found: Findings) -> Rows:
    """Every model's estimates and held-out figures, with all their digits."""
    rows: list[list[object]] = [["rank", "model", "log_loss", "distance", "parameter", "value", "low", "high"]]
    for place, each in enumerate(found.ranking, 1):
        for path, value in each.parameters.items() or [(None, None)]:
            own = found.parameters.get(path or "") if each.kind == "fitted" else None
            ends = (own.low, own.high) if own else (None, None)
            rows.append([place, each.name, each.log_loss, each.distance, path, value, *ends])
    return [["" if cell is None else str(cell) for cell in row] for row in rows]


def figures(found: Findings) -> dict[str, float | None]:
    """Its numbers by name, for checks: `loss`, a parameter's path, or the likes of `nash.distance`."""
    named: dict[str, float | None] = {"loss": found.loss, **{p: each.value for p, each in found.parameters.items()}}
    for each in reversed(found.ranking):
        named |= {f"{each.kind}.distance": each.distance, f"{each.kind}.log_loss": each.log_loss}
    return named

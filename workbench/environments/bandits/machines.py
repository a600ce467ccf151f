"""The picture of a bandit: a machine for each arm, with its pulls, and its estimate against its hidden mean."""

from dataclasses import replace

import numpy as np

from workbench.core.compiling import Array, Kernel
from workbench.core.contracts.estimates import Estimates
from workbench.core.contracts.moves import spelled
from workbench.core.contracts.people import moving_by_click
from workbench.core.offers import Bounds
from workbench.core.views import Dots, Label, Line, Polygon, Scene, Shape, Trail, box

MOST_LABELLED = 16
BODY, GAUGE = (0.07, 0.98), (0.3, 0.77)
"""The bottom and top of a machine, and of the gauge on its front."""


def machines_view(arms: Kernel, estimates: Estimates, revealed: bool) -> Scene:
    count = arms.means.shape[1]
    middles = np.arange(count) + 0.45

    def draw() -> list[Shape]:
        pulls, means = arms.pulls[0], arms.means[0]
        pulled = int(arms.seats.action[0]) if pulls.any() else -1
        values = estimates.action_values()[0] if estimates.action_values else None
        span = _span(means * revealed, values) if arms.gaussian else (0, 1)

        def height(value: Array | float) -> Array:
            return np.asarray(np.interp(value, span, GAUGE))

        shapes = [shape for arm in range(count) for shape in _machine(arm, arm == pulled, count <= MOST_LABELLED)]
        share = 0.09 * pulls / max(pulls.max(), 1)
        shapes += [Polygon(box(x - 0.28, 0.18, 0.56, share[k]), "muted", 0.6) for k, x in enumerate(middles)]
        if values is not None:
            zero, tops = float(height(0)), height(values)
            shapes += [Polygon(box(x - 0.2, zero, 0.4, tops[k] - zero), 0, 0.75) for k, x in enumerate(middles)]
            shapes.append(Line(_strokes(middles - 0.2, tops, middles + 0.2, tops), 0, 3, "Estimate", pairs=True))
            if estimates.doubt:
                low, high = (height(values + side * estimates.doubt()[0]) for side in (-1, 1))
                shapes.append(Line(_strokes(middles, low, middles, high), "ink", 1.5, "Doubt", pairs=True))
        if revealed:
            level, name = height(means), "Hidden mean" if arms.gaussian else "Hidden chance"
            shapes.append(Line(_strokes(middles - 0.3, level, middles + 0.3, level), 1, 4, name, pairs=True))
        for k, x in enumerate(middles if count <= MOST_LABELLED else ()):
            shapes.append(Label((x, 0.125), f"{pulls[k]:,}", room=0.7))
            shapes.append(Label((x, 0.925), _number(means[k]) if revealed else "?", 1, 1.1, 0.7))
            if values is not None:
                shapes.append(Label((x, 0.825), _number(values[k]), 0, 1.1, 0.7))
        if pulled >= 0:
            paid = arms.seats.reward[0]
            text = _number(paid) if arms.gaussian else "Win" if paid else "Loss"
            shapes.append(Label((middles[pulled], 0.015), text, "good" if paid > 0 else "bad", 1.1))
        return shapes

    return Scene(
        "The machines",
        draw,
        (-0.05, count + 0.05),
        (-0.04, 1),
        square=False,
        note="The first replicate, with each arm's pulls at its foot",
        rank=0,
        buttons={"Reveal or hide": lambda: {"reveal": not revealed}},
    )


def levers_view(arms: Kernel, estimates: Estimates, revealed: bool) -> Scene:
    """The machines as a person plays them."""
    pull = moving_by_click(lambda at: spelled(int(at[0])) if 0 <= at[0] < arms.means.shape[1] else "")
    note = "Click a machine. Your pulls are at its foot"
    return replace(machines_view(arms, estimates, revealed), note=note, buttons={}, gesture=pull)


def winnings_view(arms: Kernel, exploration: str, payoffs: Bounds) -> Trail:
    """Each variant's winnings rise as a stem at its own ε."""

    def extent() -> tuple[Bounds, Bounds]:
        pulls = max(int(arms.pulls[0].sum()), 1)
        low, high = _span(arms.means[0], None) if arms.gaussian else payoffs
        return (-0.04, 1.04), (low * pulls, high * pulls)

    ground = Scene("", list, *extent(), ("Exploration ε", "Mean winnings"), False, extent=extent)
    return Trail("Winnings against ε", [exploration, "winnings"], [(1, 0), (0, 1)], ground, rank=2)


def _machine(arm: int, pulled: bool, whole: bool) -> list[Shape]:
    body = box(arm + 0.08, BODY[0], 0.74, BODY[1] - BODY[0])
    shapes: list[Shape] = [Polygon(body, "faint")]
    if whole:
        knob = (arm + 0.93, 0.4 if pulled else 0.7)
        shapes.append(Polygon(box(arm + 0.15, GAUGE[0], 0.6, GAUGE[1] - GAUGE[0]), "paper"))
        shapes += [Line([(arm + 0.82, 0.55), knob], "muted", 2), Dots([knob], "ink" if pulled else "muted", 9)]
    return [*shapes, Line([*body, body[0]], "ink", 2)] if pulled else shapes


def _span(means: Array, values: Array | None) -> Bounds:
    """Whole numbers that take in zero, the means and the estimates."""
    shown = np.concatenate([[0], means, () if values is None else values])
    return float(np.floor(shown.min())), float(np.floor(shown.max()) + 1)


def _strokes(*ends: Array) -> Array:
    return np.stack(ends, axis=1).reshape(-1, 2)


def _number(value: float) -> str:
    return f"{value:.2f}".replace("-", "−")

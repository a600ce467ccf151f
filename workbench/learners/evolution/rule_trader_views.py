"""The rules that traders are acting on."""

import numpy as np

from workbench.core.compiling import Array
from workbench.core.contracts.stocks import RATIOS, SPANS, stock_of
from workbench.core.seats import Seating
from workbench.core.views import Curves, Listing, View
from workbench.learners.evolution.forecast_rules import Rules

MOST_LISTED = 25


def condition(cares: int, wants: int) -> str:
    """In words. The last two signs are constant, and so say nothing in a rule that matches."""
    signs = [("pr/d", f"{ratio:g}") for ratio in RATIOS] + [("p", f"mean of {span}") for span in SPANS]
    asked = [f"{a} {'>' if wants >> k & 1 else '≤'} {b}" for k, (a, b) in enumerate(signs) if cares >> k & 1]
    return ", ".join(asked) or "always"


def rule_views(rules: Rules, acting: Array, group: Seating) -> list[View]:
    places = np.arange(min(len(group.offers), MOST_LISTED)) * group.worlds

    def draw() -> list[list[str]]:
        chosen = (array[places, acting[places]].tolist() for array in rules)
        return [
            [f"{a:.2f}", f"{b:.1f}", f"{variance:.1f}", condition(cares, wants)]
            for cares, wants, a, b, variance, *_ in zip(*chosen, strict=True)
        ]

    a, b = stock_of(group).rational_forecast()
    note = f"Each trader's forecast a(p + d) + b. Rational: {a:.2f}, {b:.1f}"
    return [
        Listing("Rules in use", ["a", "b", "Variance", "If"], draw, note=note, rank=1),
        Curves("Signs in use", {f"signs.{group.entry}": "Signs"}, "Signs in an acting rule", rank=3),
    ]

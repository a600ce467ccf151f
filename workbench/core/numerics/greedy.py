"""The chances of a choice that mostly takes the best action."""

from workbench.core.compiling import Array, compiled
from workbench.core.numerics.chance import highest


@compiled
def greedy_chances(values: Array, exploration: float, chances: Array, ties_low: bool) -> None:
    """Every action gets ε/n, and the best share 1 − ε; with `ties_low` the first of them takes it all.

    `chances` may be `values` itself.
    """
    top, ties = highest(values), 0
    for a in range(len(values)):
        favoured = values[a] == top and not (ties_low and ties > 0)
        chances[a] = favoured
        ties += favoured
    for a in range(len(values)):
        chances[a] = exploration / len(values) + (1 - exploration) * chances[a] / max(ties, 1)

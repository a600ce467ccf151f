"""Several groups of players, joined into one kernel."""

from collections.abc import Sequence
from typing import NamedTuple

from workbench.core.compiling import Kernel, compiled
from workbench.engine.compiling.linking import ACT, LEARN, OBSERVE, START, Linked, perform_all


@compiled
class Mixed(NamedTuple):
    """Each kind of player is compiled on its own, so no mixture of known kinds needs new machine code."""

    groups: Linked

    def start(self) -> None:
        perform_all(self.groups, START)

    def act(self) -> None:
        perform_all(self.groups, ACT)

    def learn(self) -> None:
        perform_all(self.groups, LEARN)

    def observe(self) -> None:
        perform_all(self.groups, OBSERVE)


def line_up(groups: Sequence[Kernel], heavy: bool = False) -> Kernel:
    """A lone group is compiled into its loop, which for a light rule is faster still."""
    return groups[0] if len(groups) == 1 and not heavy else Mixed(Linked(groups))

"""What scores an evolving population."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from workbench.core.compiling import Kernel
from workbench.core.views import Level, View
from workbench.engine.loops import Built


@dataclass(frozen=True)
class Task:
    """The kernel's `work(part)` has set every member's fitness after its last part. Its `observe` follows."""

    kernel: Kernel
    parts: int
    part_name: str
    axis: str
    """What fitness is."""
    views: Callable[[], list[View]]
    levels: Sequence[Level] = ()
    rank: int = 1
    """That of the plot of fitness among the views."""
    opponents: Mapping[int, Built] = field(default_factory=dict)

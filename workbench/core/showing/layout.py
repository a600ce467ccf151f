"""Which views show, and where. The window and exported figures are laid out alike."""

from collections.abc import Mapping, Sequence

import numpy as np

from workbench.core.views import View

SIDE = 12


def by_rank(views: Mapping[str, View]) -> dict[str, View]:
    return dict(sorted(views.items(), key=lambda item: item[1].rank))


def titles_on_show(views: Mapping[str, View], named: Sequence[str], roomy: bool = False) -> list[str]:
    """Those that the experiment names, or else the first few. `views` are in order of rank."""
    most = 6 if roomy and len(views) > 4 else 4
    if next(iter(views.values())).gesture:
        most -= 1  # It then gets the full height.
    return [title for title in named if title in views] or list(views)[:most]


def cells(count: int) -> list[tuple[int, int, int, int]]:
    """Row, column, height and width on a grid of SIDE by SIDE. Of 2, 3 or 5 views, the first is the largest."""
    if count == 2:
        return [(0, 0, 12, 7), (0, 7, 12, 5)]
    if count in (3, 5):
        width = 24 // (count + 1)
        return [(0, 0, 12, width), *((k % 2 * 6, (k // 2 + 1) * width, 6, width) for k in range(count - 1))]
    rows = 1 if count < 3 else 2 if count < 9 else 3
    lines = np.array_split(range(count), rows)
    height = SIDE // rows
    return [
        (r * height, c * SIDE // len(line), height, SIDE // len(line))
        for r, line in enumerate(lines)
        for c in range(len(line))
    ]

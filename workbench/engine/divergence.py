"""The check that follows each chunk: whether all the state is finite, and within the limits that models declare."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from workbench.core.compiling import Array, brief
from workbench.core.numerics.vectors import all_within
from workbench.core.store import Slot
from workbench.engine.compiling.compiler import machine_code

MOST_BRIEF = 2**20
"""NumPy checks a longer array, and lets go of the GIL meanwhile."""


@brief
def is_tame(values: Array, limit: float) -> bool:
    return all_within(values, limit)


PIECES = [(is_tame, np.zeros(1, kind), 0.0) for kind in (np.float32, np.float64)]


def checks(slots: Iterable[Slot], compiled: bool) -> list[Callable[[], bool]]:
    """Each says whether one array is still sound."""
    code = {piece[1].dtype: machine_code(*piece) for piece in PIECES if compiled}
    bounded = filter(None, (slot.bounded() for slot in slots))
    return [
        partial(code.get(values.dtype, is_tame) if len(values) <= MOST_BRIEF else is_tame, values, limit)
        for values, limit in bounded
    ]

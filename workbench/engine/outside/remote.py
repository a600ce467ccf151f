"""A kernel as an uncompiled loop sees it, while its methods run as machine code."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from workbench.core.compiling import MARKS, Kernel
from workbench.engine.compiling.compiler import machine_code, ready_to_run
from workbench.engine.compiling.linking import ACT, LEARN, OBSERVE, START, perform
from workbench.engine.driver import Piece

STEP, SETTLE = 4, 5
PLAYER = {"start": START, "act": ACT, "learn": LEARN, "observe": OBSERVE}
WORLD = {"start": START, "step": STEP, "settle": SETTLE, "observe": OBSERVE}


def perform_in_world(world: Kernel, method: int) -> None:
    if method == STEP:
        world.step()
    elif method == SETTLE:
        world.settle()
    elif method == OBSERVE:
        world.observe()
    else:
        world.start()


class Remote:
    """A player or a world is one piece of machine code. Any other method is compiled when it is first called."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel, self._words = kernel, b""
        self._codes: dict[object, Callable[..., Any]] = {}
        player, world = hasattr(kernel, "act") and hasattr(kernel, "learn"), callable(getattr(kernel, "step", None))
        self._methods = PLAYER if player else WORLD if world else {}
        self.pieces: list[Piece] = [(perform if player else perform_in_world, kernel, 0)] if self._methods else []

    def __getattr__(self, name: str) -> Any:
        self._words = self._words or ready_to_run(self._kernel)
        member = getattr(self._kernel, name)
        if name in self._methods:
            member = partial(machine_code(*self.pieces[0]), self._words, self._methods[name])
        elif getattr(member, "__func__", None) in MARKS:
            member = partial(self._call, member.__func__)
        vars(self)[name] = member
        return member

    def _call(self, method: Callable[..., Any], *args: Any) -> Any:
        key = method, *((a.dtype, a.ndim, a.flags.c_contiguous) if isinstance(a, np.ndarray) else type(a) for a in args)
        if key not in self._codes:
            if all(np.isscalar(a) or (isinstance(a, np.ndarray) and a.flags.c_contiguous) for a in args):
                self._codes[key] = partial(machine_code(method, self._kernel, *args), self._words)
            else:
                self._codes[key] = partial(method, self._kernel)
        return self._codes[key](*args)

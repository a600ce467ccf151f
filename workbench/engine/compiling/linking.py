"""Players' kernels that are compiled apart from their loop, which calls them by address."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from workbench.core.compiling import Array, Kernel, speeds_up

START, ACT, LEARN, OBSERVE = range(4)


class Linked(list[Kernel]):
    """To plain Python, a list of kernels. Compiled code sees `addresses` in its place."""

    def __init__(self, kernels: Sequence[Kernel]) -> None:
        super().__init__(kernels)
        self.addresses = np.zeros((len(self), 2), np.int64)
        """For each kernel: its machine code for `perform`, and its packed words."""
        self._words: list[Array] = []

    def link(self, code: Callable[[Kernel], int], pack: Callable[[Kernel], bytes]) -> None:
        self._words = [np.frombuffer(pack(kernel), np.int64) for kernel in self]
        self.addresses[:] = [(code(kernel), words.ctypes.data) for kernel, words in zip(self, self._words, strict=True)]


def linked_in(value: Any) -> Iterator[Linked]:
    """Every such list in a kernel, however deep."""
    if isinstance(value, Linked):
        yield value
    if isinstance(value, tuple | Linked):
        for part in value:
            yield from linked_in(part)


def perform(player: Kernel, method: int) -> None:
    if method == ACT:
        player.act()
    elif method == LEARN:
        player.learn()
    elif method == OBSERVE:
        player.observe()
    else:
        player.start()


def perform_all(players: Linked, method: int) -> None:
    for player in players:
        perform(player, method)


def call_at(code: int, words: int, *args: Any) -> None:
    """Call machine code by its address, with a kernel's words and further arguments. Only compiled code can."""
    raise NotImplementedError


@speeds_up(perform_all)
def _perform_all(addresses: Array, method: int) -> None:
    for k in range(len(addresses)):
        call_at(addresses[k, 0], addresses[k, 1], method)

"""Plays a batch that has plug-ins: as fast as they allow, and so that a fault is traced to its line."""

import threading
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from workbench.core.compiling import MARKS, Array, Kernel
from workbench.core.outside.admission import Visitor
from workbench.core.outside.blame import PLUGIN_FILES, PluginError, described, is_foreign, place_of, tell_once
from workbench.core.store import Slot
from workbench.engine.compiling.compiler import Refused, is_refused, machine_code, ready_to_run
from workbench.engine.compiling.linking import Linked
from workbench.engine.compiling.packing import layout
from workbench.engine.driver import NOWHERE, Driver, Piece, drive, pieces
from workbench.engine.outside.guards import Belongings, Minded, guarded
from workbench.engine.outside.remote import Remote

BESIDE_ANOTHER = "it shares its loop with a model that does not compile"
_one_at_a_time = threading.RLock()
"""Threads gain nothing in plain Python, and a plug-in need not expect them."""


def _swapped(value: Any, swap: Callable[[Any], Any]) -> Any:
    """A kernel in which each part is replaced by `swap` of it, unless that is None."""
    if (other := swap(value)) is not None:
        return other
    if isinstance(value, tuple | Linked):
        return getattr(value, "_make", type(value))([_swapped(part, swap) for part in value])
    return value


def _obstacle(kernel: Kernel) -> str:
    """Why there is no use in trying to compile it. Empty if there is."""
    if not isinstance(kernel, tuple) or getattr(type(kernel), "start", None) not in MARKS:
        return "its kernel is not a named tuple marked @compiled"
    try:
        layout(kernel)
    except TypeError as error:
        return str(error)
    return ""


def _tell_why_slow(visitor: Visitor, reason: str) -> None:
    if is_foreign(type(visitor.model)):
        tell_once(f"The plug-in {visitor.model.title} runs as plain Python, and so is slow: {reason}.")


class Host:
    """All is compiled together if it can be. If not, the loop runs as plain Python and calls what does compile."""

    def __init__(self, driver: Driver, visitors: Sequence[Visitor], slots: Mapping[str, Slot]) -> None:
        self._driver, self._slots = driver, slots
        self._visitors = {id(visitor.kernel): visitor for visitor in visitors}
        self._plain: set[int] = set()
        for key, visitor in self._visitors.items():
            methods = vars(type(visitor.kernel)).values() if is_foreign(type(visitor.kernel)) else ()
            PLUGIN_FILES.update(
                method.__code__.co_filename
                for method in methods
                if getattr(method, "__module__", "") == type(visitor.kernel).__module__ and hasattr(method, "__code__")
            )
            if reason := _obstacle(visitor.kernel):
                self._plain.add(key)
                _tell_why_slow(visitor, reason)
        self._fast: Callable[..., None] | None = None

    @cached_property
    def _whole(self) -> Driver:
        return _swapped(self._driver, lambda part: guarded(each) if (each := self._visitors.get(id(part))) else None)

    @cached_property
    def _uncompiled(self) -> Driver:
        return _swapped(self._driver, lambda part: Minded(each) if (each := self._visitors.get(id(part))) else None)

    @cached_property
    def _belongings(self) -> list[Belongings]:
        return [Belongings(visitor.kernel) for visitor in self._visitors.values()]

    def _mixed(self) -> tuple[Driver, list[Piece]]:
        needed: list[Piece] = []

        def swap(part: Any) -> Any:
            if visitor := self._visitors.get(id(part)):
                if id(part) in self._plain:
                    return Minded(visitor)
                part = guarded(visitor)
            elif type(part).__module__.startswith("workbench.engine") or _obstacle(part):
                return None
            needed.extend((remote := Remote(part)).pieces)
            return remote

        return _swapped(self._driver, swap), needed

    def pieces(self) -> list[Piece]:
        """The machine code that `load` will ask for, as far as is known."""
        whole = [] if self._plain else pieces(self._whole)
        return whole if whole and not any(is_refused(*piece) for piece in whole) else self._mixed()[1]

    def load(self) -> Callable[..., None]:
        """`drive`, with its driver given."""
        self._fast = self._fast or self._load_whole() or self._load_mixed()
        return self._fast

    def _load_whole(self) -> Callable[..., None] | None:
        if self._plain:
            return None
        try:
            return partial(machine_code(*pieces(self._whole)[0]), ready_to_run(self._whole))
        except Refused as refusal:
            self._find_the_refused(str(refusal))
            return None

    def _find_the_refused(self, reason: str) -> None:
        """Players and worlds can be tried on their own. Any other kernel goes uncompiled with its loop."""
        for key, visitor in self._visitors.items():
            if key not in self._plain:
                try:
                    if not visitor.seating:
                        raise Refused(reason)
                    machine_code(*Remote(guarded(visitor)).pieces[0])
                except Refused as refusal:
                    self._plain.add(key)
                    _tell_why_slow(visitor, f"it does not compile ({refusal})" if str(refusal) else BESIDE_ANOTHER)

    def _load_mixed(self) -> Callable[..., None]:
        self._find_the_refused("")
        driver, needed = self._mixed()
        for piece in needed:
            machine_code(*piece)
        return partial(_drive_plainly, driver)

    def play(self, compiled: bool, part: int, work: int, rows: Array, watched: Array) -> None:
        """Like `drive`. After a PluginError the state is unsound, until it is restored."""
        belongings = self._belongings
        turn = self.load() if compiled else partial(_drive_plainly, self._uncompiled)
        # Machine code gives no line with an error. So the run narrows it down to a step, which is played again plainly.
        traceable = compiled and work <= self._driver.parts and len(self._plain) < len(self._visitors)
        before = {name: slot.values.copy() for name, slot in self._slots.items()} if traceable else {}
        try:
            turn(part, work, rows, watched)
        except Exception as error:
            cause = self._played_again(before, part, work) if traceable else None
            suspects = ", or ".join(dict.fromkeys(place_of(type(each.model)) for each in self._visitors.values()))
            raise PluginError(described(cause or error, suspects)) from cause or error
        for each in belongings:
            each.check()

    def _played_again(self, state: Mapping[str, Array], part: int, work: int) -> Exception | None:
        for name, values in state.items():
            self._slots[name].values[...] = values
        try:
            _drive_plainly(self._uncompiled, part, work, NOWHERE, NOWHERE)
        except Exception as error:
            return error
        return None


def _drive_plainly(driver: Driver, *work: Any) -> None:
    with _one_at_a_time, np.errstate(all="ignore"):
        drive(driver, *work)

"""What keeps the window quick and small: loading ahead of need, collecting garbage, and giving memory back."""

import ctypes
import gc
import sys
from functools import partial
from importlib import import_module

from PySide6.QtCore import QTimer

from workbench.core import catalogue
from workbench.gui.state.engine_thread import EngineThread

TICK_MILLISECONDS, TICKS_A_ROUND = 100, 30
YOUNG = 2000
"""So many new objects are worth a collection."""
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3
NEEDED = "scipy.special", "workbench.gui.comparing.single_runs", "workbench.gui.seat.place", "workbench.gui.workspace"
FEATURES = "sweep.sheet", "comparing.panel", "explain.panel"
"""These load last, as no demo needs them."""


class Upkeep(QTimer):
    """It takes over from Python's own collector, which stalls for 0.2 s, and may end a widget on any thread."""

    def __init__(self, engine: EngineThread) -> None:
        super().__init__(engine, interval=TICK_MILLISECONDS)
        self._modules = self._ticks = 0
        engine.chores[:0] = (partial(import_module, f"workbench.gui.{name}") for name in FEATURES)
        engine.chores += [partial(import_module, name) for name in NEEDED]
        engine.chores += [catalogue.learners, catalogue.environments, _one_thread_for_products]
        _glibc("mallopt", M_MMAP_THRESHOLD, 2**18)  # A larger array costs only what is written, and only until freed.
        _glibc("mallopt", M_TRIM_THRESHOLD, 2**23)
        self.timeout.connect(self._tick)
        self.start()
        gc.disable()
        gc.freeze()

    def _tick(self) -> None:
        self._ticks += 1
        if len(sys.modules) != self._modules:
            self._modules = len(sys.modules)
            gc.collect(1)
            gc.freeze()  # What an import makes stays for good, so no later collection need look at it.
        elif self._ticks % TICKS_A_ROUND == 0:
            gc.collect()
            _glibc("malloc_trim", 0)
        elif gc.get_count()[0] > YOUNG:
            gc.collect(1)


def _one_thread_for_products() -> None:
    """Those of the views are small, and NumPy's second thread would take the engine's core."""
    import threadpoolctl

    threadpoolctl.threadpool_limits(1, user_api="blas")


def _glibc(name: str, *args: int) -> None:
    """It keeps freed memory for itself, unless it is told otherwise."""
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*args)

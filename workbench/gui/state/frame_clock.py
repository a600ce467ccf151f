"""Says when to draw a frame."""

import time

from PySide6.QtCore import QObject, Qt, QTimer

from workbench.gui.state.engine_thread import EngineThread

FRAME_MILLISECONDS, PATIENT_MILLISECONDS = 16, 28
SOONEST_MILLISECONDS = 13


class FrameClock(QTimer):
    """It ticks as soon as a snapshot comes, so that the window paints while the engine has no use for the GIL.

    Between snapshots it ticks by itself, for the pictures that move by the clock.
    """

    def __init__(self, engine: EngineThread, parent: QObject) -> None:
        super().__init__(parent, timerType=Qt.TimerType.PreciseTimer)
        self._hurried, self._drawn = False, 0.0
        engine.published.connect(self._hurry)
        self.timeout.connect(self._go_on)
        self.start(FRAME_MILLISECONDS)

    def _go_on(self) -> None:
        if self._hurried:
            self._drawn = time.perf_counter()
        self.setInterval(PATIENT_MILLISECONDS if self._hurried else FRAME_MILLISECONDS)
        self._hurried = False

    def _hurry(self) -> None:
        if self.isActive() and not self._hurried:
            self._hurried = True
            self.start(max(SOONEST_MILLISECONDS - int(1000 * (time.perf_counter() - self._drawn)), 0))

"""A fit that runs in a second process, so that the window neither compiles nor waits."""

import json
import pickle
import sys

from PySide6.QtCore import QObject, QProcess, Signal

from workbench.core.experiment import Experiment
from workbench.engine import children
from workbench.engine.fitting import worker
from workbench.engine.fitting.findings import Findings


class FitJob(QObject):
    progressed = Signal(str, float)
    found = Signal(object)
    """The findings so far."""
    ended = Signal(str)
    """With the reason, if it failed. A job that is stopped says nothing more."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._process: QProcess | None = None

    @property
    def running(self) -> bool:
        return self._process is not None

    def start(self, experiment: Experiment) -> None:
        self.stop()
        process = self._process = QProcess(self)
        process.readyReadStandardOutput.connect(self._read)
        process.finished.connect(self._died)
        process.errorOccurred.connect(self._died)
        process.setEnvironment([f"{name}={value}" for name, value in children.environment().items()])
        process.start(sys.executable, children.arguments(worker.__name__))
        process.write(pickle.dumps(experiment))
        process.closeWriteChannel()

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            process.blockSignals(True)
            process.kill()
            process.waitForFinished()
            process.deleteLater()

    def _read(self) -> None:
        while self._process and self._process.canReadLine():
            match json.loads(bytes(self._process.readLine().data())):
                case {"doing": doing, "share": share}:
                    self.progressed.emit(doing, share)
                case {"found": found}:
                    self.found.emit(Findings.read(found))
                case {"ended": reason}:
                    self.stop()
                    self.ended.emit(reason)

    def _died(self) -> None:
        self._read()
        if process := self._process:
            last_words = bytes(process.readAllStandardError().data()).decode(errors="replace").strip().splitlines()
            reason = last_words[-1] if last_words else process.errorString()
            self.stop()
            self.ended.emit(f"The fit broke off: {reason}")

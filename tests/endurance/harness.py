"""What stands around the window while it is driven: its settings, its engine's speed, and a watch for faults."""

import faulthandler
import logging
import sys
import threading
import time
import traceback
from contextlib import ExitStack, contextmanager
from unittest.mock import Mock, patch

import psutil
from PySide6.QtCore import QEventLoop, QSettings, QTimer, qInstallMessageHandler
from PySide6.QtGui import QDesktopServices

from workbench.engine.run import Run
from workbench.engine.sweeping.workers import hire
from workbench.files import gallery

HOME = "roth-erev-ochs", "bandit-100-pulls", "cliff-q-learning", "onemax", "xor"
"""The demos whose line-ups run as machine code."""
PLAIN_BYTES, PLAIN_REPLICATES = 2**16, 3
HANG_SECONDS = 240
HARMLESS = "This plugin does not support", "QFont", "QWindow::requestActivate"
"""What Qt says of having no screen."""


def wait(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop, loop.quit)
    loop.exec()


def wait_until(condition, seconds=HANG_SECONDS / 2):
    """Whether it came true in time."""
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        wait(3)
    return True


def expect_progress():
    """If this is not called again in time, the process prints every thread's stack and ends."""
    faulthandler.dump_traceback_later(HANG_SECONDS, exit=True, file=sys.__stderr__)


def _line_up(experiment):
    return experiment.environment.type, frozenset((entry.type, entry.role is None) for entry in experiment.learners)


@contextmanager
def few_compiles():
    """Other line-ups than `HOME` run as plain Python or, if they are too large for that, stay "Preparing…" for ever."""
    demos = [demo.variant(name) for demo in map(gallery.demo, HOME) for name in demo.variant_names()]
    for demo in demos:
        Run(demo.changed({"replicates": 1})).prepare()
    compiled, begin = set(map(_line_up, demos)), Run.__init__

    def begin_plainly(run, experiment, *name, **options):
        begin(run, experiment, *name, **options | {"compiled": _line_up(experiment) in compiled})
        light = run.state_bytes <= PLAIN_BYTES and experiment.replicates <= PLAIN_REPLICATES
        run.pieces_ready = lambda ready=run.compiled or light: [ready]

    with ExitStack() as stack:
        stack.enter_context(patch.object(Run, "__init__", begin_plainly))
        for module in "state.engine_thread", "presenting.readiness":
            endless = Mock(at_work=lambda: True)
            stack.enter_context(patch(f"workbench.gui.{module}.start_compiling", lambda *_, job=endless, **__: job))
        yield


@contextmanager
def apart(folder):
    """Settings of its own, no other program opened, and one local worker for a sweep, whatever address is typed."""
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder / "settings"))
    with (
        patch("platformdirs.user_state_path", lambda name: folder / "state"),
        patch("platformdirs.user_data_path", lambda *_, **__: folder / "data"),
        patch.object(QDesktopServices, "openUrl", lambda url: True),
        patch("workbench.gui.sweep.jobs.hire", lambda workers, cluster: hire(1, None)),
    ):
        yield


@contextmanager
def watching(report):
    """Reports exceptions in any thread and Qt's warnings, and at the end any thread or process that is left."""

    def report_error(error):
        report("".join(traceback.format_exception(error)))

    def report_warning(kind, context, text):
        if not text.startswith(HARMLESS):
            report(f"Qt warns: {text}")

    def left_over():
        threads = set(threading.enumerate()) - before
        threads = [each for each in threads if not isinstance(each, threading._DummyThread)]  # Those are Qt's.
        return [*threads, *set(psutil.Process().children(recursive=True)) - before]

    before = {*threading.enumerate(), *psutil.Process().children(recursive=True)}
    callbacks = logging.getLogger("concurrent.futures")
    old = qInstallMessageHandler(report_warning)
    try:
        with (
            patch.object(sys, "excepthook", lambda kind, error, trace: report_error(error)),
            patch.object(threading, "excepthook", lambda failure: report_error(failure.exc_value)),
            patch.object(callbacks, "exception", lambda *_: report_error(sys.exception())),
            patch("pyqtgraph.debug.printExc", lambda *_: report_error(sys.exception())),  # One met in painting.
        ):
            yield
            if not wait_until(lambda: not left_over(), 30):
                report(f"Left after closing: {left_over()}")
    finally:
        faulthandler.cancel_dump_traceback_later()
        qInstallMessageHandler(old)

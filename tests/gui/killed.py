"""Kills the real window at random moments of running and saving, and checks what each kill leaves on the disk.

    python -m tests.gui.killed FOLDER KILLS

The window is built once, and each life is a fork of it.
"""

import itertools
import json
import os
import random
import select
import signal
import sys
import time
from collections import Counter
from pathlib import Path

import platformdirs
from PySide6.QtCore import QSettings, QTimer

from tests.support import played
from workbench.files import gallery
from workbench.files.projects.project_file import read_project
from workbench.gui.app import Application
from workbench.gui.rescue import copies

SETUP = gallery.demo("roth-erev-ochs").variant().changed({"replicates": 2, "pace": 5000, "steps": 10**6})


def live(app, news):
    """Run, and save again and again. The notes count the saves, and each that is finished is told."""
    window, counts = app.window, itertools.count(1)

    def save():
        window.notes.setPlainText(str(next(counts)))
        window.autosave.hurry()
        window.autosave.look()
        os.write(news, b"(")
        window.files.save()
        os.write(news, b")")
        QTimer.singleShot(5, save)

    window.engine.start()
    window.document.bench.run()
    QTimer.singleShot(0, save)
    app.exec()


def whole(path):
    """The count in a project's notes, once its run has proved to be the true one."""
    project = read_project(path)
    run = project.page.run()
    true = played(SETUP, run.step, compiled=True)
    assert (run.digest(), run.recording.summary()) == (true.digest(), true.recording.summary())
    return int(project.notes)


def life(app, seconds):
    """What it told before it was killed, so long after its first save began. For None, it finishes that save."""
    hear, news = os.pipe()
    if not (child := os.fork()):
        try:
            live(app, news)
        finally:
            os._exit(1)
    os.close(news)
    with open(hear, "rb", buffering=0) as pipe:
        try:
            assert select.select([pipe], [], [], 120)[0]
            told, began = pipe.read(1), time.perf_counter()
            if seconds is None:
                assert select.select([pipe], [], [], 120)[0]
            else:
                time.sleep(seconds)
            lived = time.perf_counter() - began
        finally:
            os.kill(child, signal.SIGKILL)
        assert os.waitpid(child, 0)[1] == signal.SIGKILL
        return told + pipe.read(), lived


def main(folder, kills):
    platformdirs.user_state_path = lambda name: folder / "state"
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder / "settings"))
    played(SETUP, 1, compiled=True)
    app, path, chance, seen = Application(), folder / "week 3 é.lwb", random.Random(0), Counter()
    window = app.open_window()
    window.autosave.timer.stop()
    window.document.add(SETUP)
    window.show_bench()
    window.notes.setPlainText("0")
    window.document.bench.step_on(10)
    while window.document.bench.step < 10:
        app.processEvents()
    window.document.save(path)
    window.engine.stop()  # No thread lives through a fork.
    old = path.read_bytes()

    for kill in range(-1, kills):
        path.write_bytes(old)
        if kill < 0:
            saving = life(app, None)[1]
        else:
            told = life(app, chance.uniform(0, 2 * saving))[0]
            assert told.count(b")") <= (count := whole(path)) <= told.count(b"(")
            saving *= 0.97 if count else 1.05  # So that both outcomes stay likely, however busy the machine is.
            seen["new" if count else "old"] += 1
        for litter in folder.glob("*.partial"):
            seen["in mid-write"] += 1
            litter.unlink()
        orphans = copies.orphans()
        assert len(orphans) == len(list(copies.folder().glob("*.lwb")))
        for copy, _ in orphans:
            seen["recovered"] += whole(copy.path) > 0
            copy.path.unlink()
    print(json.dumps(seen))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
    sys.stdout.flush()
    os._exit(0)

"""Tries each part of a bundle that freezing could break. It ships inside: `workbench --child self_check FOLDER`.

It leaves a project, figures and a screenshot in FOLDER, and uses neither the user's settings nor their cache.
"""

import importlib
import os
import pkgutil
import sys
import tempfile
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

DEMO = "roth-erev-ochs"
PATIENCE = 600
PLUGIN = """
from typing import NamedTuple
from workbench.plugin import CHOICE, Player, Seats, compiled

@compiled
class Rule(NamedTuple):
    seats: Seats

    def act(self):
        self.seats.action[:] = 1

    def learn(self):
        pass

class Second(Player):
    "Takes the second action."
    id, title, needs = "second", "Second", (CHOICE,)

    def build(self, store, group):
        return Rule(group.seats)
"""
PLUGGED_IN = """
steps = 10
environment = {type = "matrix-game", payoffs = [[[3, 3], [0, 5]], [[5, 0], [1, 1]]]}
learners = [{type = "second", seats = 2}]
"""


def wait_until(condition: Callable[[], object]) -> None:
    from PySide6.QtCore import QEventLoop, QTimer

    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "the window never got there"
        loop = QEventLoop()
        QTimer.singleShot(10, loop.quit)
        loop.exec()


def the_window(out: Path) -> str:
    from PySide6.QtCore import QSettings

    from workbench.engine.compiling import code_cache
    from workbench.gui.app import Application

    app, began = Application(), time.perf_counter()
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, os.environ["WORKBENCH_CACHE"])
    window = app.open_window()
    window.resize(1280, 720)
    window.open_demo(DEMO)
    bench = window.document.bench
    assert bench
    wait_until(lambda: bench.step)
    waited = time.perf_counter() - began
    assert not code_cache.root().exists(), "the demo did not use the shipped machine code"
    bench.relabel(pace=0.0)
    wait_until(lambda: not bench.running)
    window.document.save(out / "week 3 é.lwb")
    picture = window.grab().toImage()
    picture.save(str(out / "window.png"))
    curve = sum(picture.pixel(x, y) == 0xFFE68A00 for x in range(picture.width()) for y in range(picture.height()))
    assert curve > 300, "no curve was drawn"

    window.files.open(out / "plugged-in.toml")  # A second process has to compile this one.
    plugged = window.document.bench
    assert plugged and plugged is not bench
    plugged.run()
    wait_until(lambda: plugged.step == 10)
    assert list(code_cache.root().glob(f"*/{code_cache.CODE}")), "nothing was cached"
    window.document.unsaved = False
    assert window.close()
    return f"a demo moved {waited:.1f} s after the window began to open, on {app.platformName()}"


def every_module(out: Path) -> str:
    import workbench
    from workbench.core import catalogue

    for module in pkgutil.walk_packages(workbench.__path__, "workbench."):
        if module.name != "workbench.__main__":
            importlib.import_module(module.name)
    return f"{len(catalogue.learners())} learners, {len(catalogue.environments())} environments"


def a_sweep(out: Path) -> str:
    import workbench

    swept = workbench.sweep(DEMO, {"seed": [1, 2]}, steps=50, workers=2)
    alone = [workbench.run(DEMO, seed=seed, steps=50).digest for seed in (1, 2)]
    assert [run["digest"] for run in swept.runs] == alone
    return "two workers agree with this process"


def figures(out: Path) -> str:
    import workbench
    from workbench.gui.parts.mathematics import typeset

    for ending in "png", "svg", "pdf", "gif":
        workbench.save_figure(out / "week 3 é.lwb", out / f"figure.{ending}", frames=2 if ending == "gif" else None)
    assert typeset(r"\frac{\alpha}{2}").width > 0
    return "four formats, and a formula"


def other_packages(out: Path) -> str:
    import gymnasium

    import workbench
    from workbench.files.tables.table_file import read_table
    from workbench.gui.help import pages

    assert workbench.run(out / "plugged-in.toml").summary["reward"]["mean"] == 1
    assert gymnasium.make("CartPole-v1").reset(seed=0)[0].shape == (4,)
    (out / "table.csv").write_bytes("größe;y\n1,5;a\n2,5;b\n3,5;a\n".encode("cp1252"))
    assert read_table(out / "table.csv").separator == ";"
    assert (pages.FOLDER / "README.md").is_file()
    return "a plug-in, Gymnasium, a table and the manual"


def main(out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    (out / "plugged-in.toml").write_text(PLUGGED_IN)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as own:
        Path(own, "second.py").write_text(PLUGIN)
        os.environ.update(WORKBENCH_CACHE=own, WORKBENCH_PLUGINS=own)
        for check in the_window, every_module, a_sweep, figures, other_packages:
            print(f"{check.__name__.replace('_', ' ')}: {check(out)}", flush=True)
    print(f"Learning Workbench {version('learning-workbench')} passed its self-check.")


if __name__ == "__main__":
    main(Path(sys.argv[-1]))

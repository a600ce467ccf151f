"""Times the real window at 1920 x 1080. It needs a display, an idle machine and a warm cache.

python tests/benchmarks/window.py [SOURCE]...       the start, then each demo or .toml file; by default the gallery
python tests/benchmarks/window.py --once            saving, opening, panels, and a first compile
python tests/benchmarks/window.py --minutes 10 ID   memory while one demo runs flat out
python tests/benchmarks/window.py --story ID...     from the click to the last step, at the demo's own pace
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import psutil
from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer

from workbench.files import gallery
from workbench.files.projects.page import Page
from workbench.files.projects.project import Project
from workbench.files.sources import read_source
from workbench.gui.app import Application
from workbench.gui.state.pacer import NO_END, Pacer

START = """
import os, time
from workbench.engine.start_up import for_good
with for_good():
    from workbench.gui.app import Application
app = Application()
window = app.open_window()
while not window.windowHandle().isExposed():
    app.processEvents()
window.repaint()
print(time.time(), flush=True)
os._exit(0)
"""
JUMPS = 0.5, 0.97, 0.02, 0.73, 0.31
LONGEST_RUN = 4
"""The seconds that a demo gets to reach its end. One that does not is starred, and jumps within what it has done."""
COLUMNS = {
    "Click s": (max, ".2f"),
    "Opening ms": (max, ".0f"),
    "Frames/s": (min, ".0f"),
    "Slowest view": (min, ".0f"),
    "Presenting": (min, ".0f"),
    "Engine": (min, ".0%"),
    "Stall ms": (max, ".0f"),
    "Pause ms": (max, ".0f"),
    "Jump s": (max, ".2f"),
    "Memory MB": (max, ".0f"),
    "Private MB": (max, ".0f"),
}
"""Which is the worst, and how it is written. Opening is the longest stall from the click until all is there."""


def warm_start():
    """With bytecode cached, as it is in an installation."""

    def once():
        began = time.time()
        printed = subprocess.run([sys.executable, "-c", START], capture_output=True, check=True, env=settings).stdout
        return float(printed) - began

    with tempfile.TemporaryDirectory() as folder:
        settings = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
        once()
        return statistics.median(once() for _ in range(3))


def wait(condition=lambda: False, seconds=600, act=lambda: None):
    """Act, and run the event loop. Gives the seconds in all, and the longest gap between ticks of a 4 ms timer."""
    loop, timer, ticks = QEventLoop(), QTimer(interval=4, timerType=Qt.TimerType.PreciseTimer), [time.perf_counter()]

    def tick():
        ticks.append(time.perf_counter())
        if acted and (condition() or ticks[-1] - ticks[0] > seconds):
            loop.quit()

    acted = False
    timer.timeout.connect(tick)
    timer.start()
    act()
    acted = True
    loop.exec()
    timer.stop()
    return ticks[-1] - ticks[0], max(after - before for before, after in pairwise(ticks))


def settle(window, act=lambda: None):
    """Until the engine has paused, and the views show where."""

    def at_rest():
        snapshot = window.workspace.board.snapshot
        fresh = snapshot and snapshot.commands == window.engine.sent
        return fresh and not snapshot.running and snapshot.runs[snapshot.active].state

    return wait(at_rest, act=act)


def memory():
    """Resident megabytes: all of them, and those that are not pages of shared libraries."""
    held = psutil.Process().memory_info()
    return held.rss / 2**20, (held.rss - getattr(held, "shared", 0)) / 2**20


def solo_speed(demo, seconds):
    """Parts a second on one worker, with no window and no glimpses, over the same stretch of the run's time."""
    runs, pacer = Page.begin(demo).runs, Pacer()
    pacer.workers = 1
    for run in runs:
        run.prepare()
    pacer.take_up(runs)
    pacer.run_until(NO_END)
    began = time.perf_counter()
    while pacer.end and time.perf_counter() - began < seconds:
        pacer.advance(runs[0])
    return sum(run.done for run in runs) / (time.perf_counter() - began)


def click(window, name):
    """The seconds until a frame shows motion, and the longest stall until the controls are there too."""

    def act():
        if name in window.gallery.cards:
            window.gallery.cards[name].click()
        else:
            window.files.open(Path(name))
            window.document.bench.run()

    clear(window)
    delay, stall = wait(lambda: window.workspace and window.workspace.bench.now.begun, act=act)
    return delay, max(stall, wait(lambda: window.workspace.sidebar.widget())[1])


def clear(window):
    window.document.take_up(Project(), None)
    window.show_gallery()
    wait(seconds=0.03)


def rewound_flat_out(window):
    """Back at the start, ready to run without a pace or an end."""
    bench = window.document.bench
    bench.reset()
    bench.relabel(pace=0.0, steps=0)
    settle(window)
    return bench


def measure(window, name, seconds):
    demo = read_source(name)
    delay, opening = click(window, name)
    bench = rewound_flat_out(window)
    frames, board, moments = window.workspace.frames, window.workspace.board, []
    cards = [board.cards[title] for title in board.arranged]
    window.workspace.finish()
    window.workspace.drawn.connect(lambda: moments.append([card.drawn_at for card in cards]))
    spent, stall = wait(seconds=seconds, act=bench.run)
    frames = (window.workspace.frames - frames) / spent
    slowest = min(len(set(times)) for times in zip(*moments, strict=True)) / spent
    pause, _ = wait(lambda: window.engine.pacer.end is None, act=bench.pause)
    speed = sum(run.done for run in bench.page.runs) / (spent + pause)

    window.presenter.present_experiment()
    wait(seconds=0.1, act=bench.run)
    exhibit = window.presenter.show.exhibit
    shown = exhibit.frames
    presented, _ = wait(seconds=seconds / 2)
    presenting = (exhibit.frames - shown) / presented
    window.presenter.show.end()
    wait(lambda: bench.step >= demo.steps or not bench.running, LONGEST_RUN)
    settle(window, bench.pause)
    last = min(bench.step, demo.steps or bench.step)
    jump = max(settle(window, lambda share=share: bench.rewind(int(share * last)))[0] for share in JUMPS)
    held = memory()

    clear(window)
    share = speed / solo_speed(demo, seconds)
    row = delay, 1000 * opening, frames, slowest, presenting, share, 1000 * stall, 1000 * pause, jump, *held
    print_row(Path(name).stem + "*" * (last < demo.steps), row)
    return row


def print_row(name, values):
    cells = (
        f"{value:{len(title) + 1}{style}}" for value, (title, (_, style)) in zip(values, COLUMNS.items(), strict=True)
    )
    print(f"{name:30}", *cells, flush=True)


def table(window, names, seconds):
    window.autosave.timer.stop()  # Each new project has a copy made at once, which would fill so short a timing.
    print("At rest: {:.0f} MB, of which {:.0f} private".format(*memory()))
    print(f"{'Demo':30}", *(f" {title}" for title in COLUMNS))
    columns = list(zip(*(measure(window, name, seconds) for name in names), strict=True))
    print_row("Median", map(statistics.median, columns))
    print_row("Worst", [worst(column) for column, (worst, _) in zip(columns, COLUMNS.values(), strict=True)])


def once(window, folder):
    def report(what, timing):
        print(f"{what}: {timing[0]:.2f} s, with a longest stall of {1000 * timing[1]:.0f} ms", flush=True)

    def at_once(act):
        return wait(lambda: True, act=act)

    bench = window.document.add(gallery.demo("roth-erev-ochs").changed({"pace": 0}))
    window.show_bench()
    recording = bench.page.run().recording
    bench.relabel(steps=-(-(10**6) // (len(recording.names) * recording.replicates)))
    settle(window, bench.run)
    report("Saving a million points", at_once(lambda: window.document.save(folder / "million.lwb")))
    report("Opening them", settle(window, lambda: window.files.open(folder / "million.lwb")))
    report("The Explain panel", wait(lambda: window.explaining.panel.is_ready, act=window.explaining.action.trigger))
    window.explaining.action.trigger()
    report("The comparison", settle(window, window.comparing.table.trigger))
    window.comparing.table.trigger()
    report("A figure for the clipboard", at_once(window.figures.copy))
    report("The sweep's dialog", at_once(lambda: window.sweeps.set_up(window.document.bench)))
    report("Its estimate", wait(lambda: window.sweeps.dialog.estimate))
    report("A sweep's first two seconds", wait(seconds=2, act=window.sweeps.dialog.accept))
    os.environ["WORKBENCH_CACHE"] = str(folder / "cache")
    for name in "onemax", "cliff-q-learning", "xor", "cartpole-dqn", "learner-tournament":
        report(f"A first compile of {name}", click(window, name))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ids", nargs="*")
    parser.add_argument("--seconds", type=float, default=1.0, help="how long each demo runs flat out, and alone")
    parser.add_argument("--minutes", type=int)
    parser.add_argument("--story", action="store_true")
    parser.add_argument("--once", action="store_true")
    options = parser.parse_args()
    if not (options.ids or options.once):
        print(f"Warm start to a painted gallery: {warm_start():.2f} s")

    app = Application()
    with tempfile.TemporaryDirectory() as folder:
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        window = app.open_window()
        window.resize(1920, 1080)
        wait(seconds=0.2)
        loading, stall = wait(lambda: not window.engine.chores)
        print(f"Loading behind the gallery: {loading:.2f} s, with a longest stall of {1000 * stall:.0f} ms")
        if options.minutes:
            click(window, options.ids[0])
            (bench := rewound_flat_out(window)).run()
            for minute in range(1, options.minutes + 1):
                _, stall = wait(seconds=60)
                held = "{:.0f} MB, {:.0f} private".format(*memory())
                print(f"minute {minute}: step {bench.step:,}, {held}, longest stall {1000 * stall:.0f} ms", flush=True)
        elif options.story:
            for name in options.ids:
                seconds = click(window, name)[0] + wait(lambda: not window.document.bench.running)[0]
                print(f"{name}: step {window.document.bench.step:,} after {seconds:.1f} s", flush=True)
        elif options.once:
            once(window, Path(folder))
        else:
            table(
                window, options.ids or [name for name in gallery.ids() if not gallery.demo(name).fit], options.seconds
            )
        clear(window)
        window.close()


if __name__ == "__main__":
    main()

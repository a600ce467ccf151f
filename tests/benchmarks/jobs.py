"""For `everything.py`: saving, opening, importing, exporting, rewinding, sweeping and fitting, by each way in.

Each job is done small and ten times as large, on files that are made in the working folder.
"""

import math
import os
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import numpy as np
from sizes import heading
from window import wait

import workbench
from workbench.files import gallery
from workbench.files.fits import plan_fit
from workbench.files.projects.project_file import read_project, write_project
from workbench.files.sources import plan_sweep, read_file

SIZES = 1, 10
DEMO, RECENCY = "roth-erev-ochs", "learners.0.recency"
REPLICATES, STEPS, ROWS, SHEET_ROWS, RUNS, PAIRS, ROUNDS = 100, 200, 10_000, 500, 50, 5, 70
PAYOFFS = [[[12, 2], [11, 10]], [[3, 16], [14, 14]]]
TRUTH = {RECENCY: 0.15, "learners.0.experimentation": 0.05, "learners.0.initial_strength": 2}
POINTS = "100,000 recorded points"
JOBS = {
    "Save": POINTS,
    "Open": POINTS,
    "Rewind to the middle": POINTS,
    "Branch": POINTS,
    "Export a CSV file": POINTS,
    "Export a figure": POINTS,
    "Import a CSV file": f"{ROWS:,} rows of 50 columns",
    "Import a workbook": f"{SHEET_ROWS:,} rows of 50 columns",
    "Sweep": f"{RUNS} runs",
    "Fit": f"3 parameters, {2 * PAIRS * ROUNDS} choices",
}
GOALS = {"Save": 0.5, "Open": 0.5, "Rewind to the middle": 0.5, "Branch": 0.5, "Fit": 5}
"""Seconds at the larger size. A command may take its start-up as well, except for a fit."""


@cache
def write_files():
    from openpyxl import Workbook

    generator = np.random.default_rng(0)
    gaps, values = generator.random((ROWS, 40)) < 0.01, generator.normal(50, 20, (ROWS, 40)).round(4)
    words = generator.choice(["north", "south", "east", "far west"], (ROWS, 10))
    header, rows = [f"c{k}" for k in range(50)], np.hstack([np.where(gaps, "", values.astype(object)), words]).tolist()
    lines = "".join(",".join(map(str, row)) + "\n" for row in rows)
    Path("game.toml").write_text(
        f'[environment]\ntype = "matrix-game"\npayoffs = {PAYOFFS}\n[[learners]]\ntype = "roth-erev"\nseats = 2'
    )
    for size in SIZES:
        Path(f"{size}.csv").write_text(",".join(header) + "\n" + lines * size)
        sheet = (book := Workbook(write_only=True)).create_sheet()
        for row in [header, *rows[: SHEET_ROWS * size]]:
            sheet.append(row)
        book.save(f"{size}.xlsx")
        workbench.run(DEMO, steps=STEPS * size, replicates=REPLICATES, out=f"{size}.lwb")
        series = workbench.run("game.toml", set=TRUTH, steps=ROUNDS, replicates=PAIRS * size).series
        first, second = series["share.0.1"], series["share.1.1"]
        choices = [(p, t + 1, first[p, t], second[p, t]) for p, t in np.ndindex(first.shape)]
        np.savetxt(f"people{size}.csv", choices, "%d", ",", header="pair,round,action.0,action.1", comments="")
    workbench.save_figure("1.lwb", "figure.png")  # The first figure loads matplotlib.


def timed(work, *arguments, **options):
    began = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - began


def table(title, way, gaps, start_up=0.0):
    """`way(size)` yields each job's name and seconds."""
    write_files()
    yield heading(title, "Job", "Small", "Seconds", "At ten times the size", "Ratio")
    small, large = (dict(way(size)) for size in SIZES)
    for job in filter(small.__contains__, JOBS):
        ratio, what = large[job] / small[job], f"{title}: {job.lower()} takes"
        gaps.append((ratio / 10, f"{what} × {ratio:.1f} at ten times the size"))
        if job in GOALS:
            goal = GOALS[job] + start_up * (job != "Fit")
            gaps.append((large[job] / goal, f"{what} {large[job]:.2f} s, and the goal is {goal:.2g} s"))
        yield [job, JOBS[job], f"{small[job]:.3f}", f"{large[job]:.3f}", f"× {ratio:.1f}"]


def recencies(size):
    return np.linspace(0, 1, RUNS * size).tolist()


def in_python(size):
    source = Path(f"{size}.lwb")
    yield "Open", timed(workbench.load, source)
    project = read_project(source)
    yield "Save", timed(write_project, project, Path("copy.lwb"))
    (run := project.page.run()).rewind(run.done // 2)
    yield "Rewind to the middle", timed(lambda: run.replay().approach(run.shown, math.inf))
    yield "Branch", timed(lambda: project.page.branch().run().finish_chunk())
    yield "Export a figure", timed(workbench.save_figure, source, "figure.png")
    for job, name in ("Import a CSV file", f"{size}.csv"), ("Import a workbook", f"{size}.xlsx"):
        yield job, timed(lambda name=name: read_file(Path(name)).make_environment().data())
    yield "Sweep", timed(workbench.sweep, DEMO, {RECENCY: recencies(size)})
    yield "Fit", timed(workbench.fit, "game.toml", f"people{size}.csv", list(TRUTH))


def python_table(gaps):
    yield from table("From Python", in_python, gaps)


def command(line):
    arguments = [sys.executable, "-m", "workbench", *line.split()]
    return timed(subprocess.run, arguments, check=True, capture_output=True)


def by_command(size):
    yield "Open", command(f"run {size}.lwb --steps 0")
    yield "Save", command(f"run {size}.lwb --steps 0 --out copy.lwb")
    yield "Export a CSV file", command(f"export {size}.lwb results.csv")
    yield "Export a figure", command(f"export {size}.lwb figure.png")
    yield "Import a CSV file", command(f"run {size}.csv --steps 0")
    yield "Sweep", command(f"sweep {DEMO} --vary {RECENCY}=0..1:{RUNS * size} --json")
    yield "Fit", command(f"fit game.toml --data people{size}.csv --json --free " + " --free ".join(TRUTH))


def commands_table(gaps):
    start_up = min(command(f"run {DEMO} --steps 1") for _ in range(2))
    yield from table("From the command line", by_command, gaps, start_up)
    yield f"\nThese are whole commands. A run of one step takes {start_up:.2f} s."


def in_window(window, size):
    """Each job is timed from the answer to its dialog until its result is on show."""
    from workbench.engine.sweeping.sweep import Sweep
    from workbench.files.projects.project import Project
    from workbench.gui.filing.table_preview import TablePreview

    def take_up(project):
        window.show_gallery()
        window.document.take_up(project, None)

    def shown(act):
        act()
        board = window.workspace.board
        wait(lambda: (seen := board.snapshot) and seen.commands == window.engine.sent and seen.runs[0].state, 30)

    def import_table(path):
        window.files.open(path)
        window.findChildren(TablePreview)[-1].accept()

    def sweep():
        grid = plan_sweep(DEMO, None, {RECENCY: recencies(size)}, {})
        take_up(Project(sweeps=[Sweep.begin(grid)]))
        window.show_sheet(sheet := window.sweeps.sheets[0])
        sheet.button.click()
        wait(lambda: not sheet.job and sheet.up_to_date)
        assert sheet.sweep.results.done == grid.count

    def fit():
        bench = window.document.add(plan_fit("game.toml", None, {}, file=f"people{size}.csv", free=list(TRUTH)))
        window.fitting.begin_planned(bench)
        wait(lambda: not window.fitting.sheets[-1].job.running)
        assert window.fitting.sheets[-1].fit

    window.files.ask_for_name = lambda title, ending, *_, **__: Path(f"answer.{ending}").resolve()
    take_up(Project())
    yield "Open", timed(shown, lambda: window.files.open(Path(f"{size}.lwb")))
    yield "Save", timed(window.files.save_as)
    yield "Export a CSV file", timed(window.files.export, "csv")
    yield "Export a figure", timed(window.figures.export)
    bench = window.document.bench
    yield "Rewind to the middle", timed(shown, lambda: bench.rewind(bench.step // 2))
    yield "Branch", timed(shown, lambda: bench.change({RECENCY: 0.5}, "Recency"))
    yield "Import a CSV file", timed(import_table, Path(f"{size}.csv"))
    yield "Sweep", timed(sweep)
    yield "Fit", timed(fit)
    take_up(Project())


def window_table(gaps):
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtCore import QSettings

    from workbench.gui.app import Application

    app = Application()
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, os.getcwd())
    window = app.open_window()
    window.resize(1280, 720)
    window.document.add(gallery.demo(DEMO))
    window.show_bench()
    wait(seconds=1)
    try:
        yield from table("In the window", lambda size: in_window(window, size), gaps)
    finally:
        window.engine.stop()

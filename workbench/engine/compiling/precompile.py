"""Fills the cache of machine code from further processes, because a compiling thread would stall the window."""

import contextlib
import gc
import json
import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from workbench.core.errors import InputError
from workbench.core.experiment import Experiment
from workbench.core.tables.table import Table
from workbench.engine import children
from workbench.engine.compiling import compiler
from workbench.engine.run import Run
from workbench.engine.workers import cores

STAND_IN_ROWS = 5000
MOST_PROCESSES = 4


class Compilers:
    """Some processes that compile. Each claims a piece of machine code at a time, by making a folder for it."""

    def __init__(self, job: str) -> None:
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._processes = [self._start(job) for _ in range(min(cores(), MOST_PROCESSES))]

    def _start(self, job: str) -> subprocess.Popen[bytes]:
        with tempfile.TemporaryFile("w+") as file:  # It may hold rows of the user's table, so it has no name.
            file.write(job)
            file.seek(0)
            return children.start(__spec__.name, self._folder.name, stdin=file, stdout=subprocess.DEVNULL)

    def at_work(self) -> bool:
        return any(process.poll() is None for process in self._processes)

    def end(self) -> None:
        for process in self._processes:
            process.kill()
            process.wait()
        self._folder.cleanup()


def start_compiling(experiments: Iterable[Experiment]) -> Compilers:
    """`compile_for`, in further processes."""
    return Compilers(json.dumps([experiment.plain() for experiment in experiments], default=_stand_in))


def compile_for(experiments: Iterable[Experiment], claim: Callable[[str], bool] = lambda name: True) -> None:
    """Compile whatever their variants lack, and nobody else has claimed."""
    for number, run in enumerate(run for experiment in experiments for run in single_runs(experiment)):
        with contextlib.suppress(InputError):
            if run.has_plugins:  # Which pieces they need shows only in trying.
                if not run.is_ready() and claim(str(number)):
                    run.prepare()
                continue
            for piece in run.pieces():
                if not compiler.is_ready(*piece) and claim(compiler.key_of(*piece)):
                    compiler.machine_code(*piece)


def _claim(folder: Path, name: str) -> bool:
    with contextlib.suppress(FileExistsError):
        (folder / name).mkdir()
        gc.collect()  # Once for each piece, and never through what has survived before.
        gc.freeze()
        return True
    return False


def single_runs(experiment: Experiment) -> Iterator[Run]:
    """One replicate of each variant that can run, which needs the same machine code as any number do."""
    for name in experiment.variant_names():
        with contextlib.suppress(InputError):
            yield Run(experiment.variant(name).changed({"replicates": 1}))


def _stand_in(table: Table) -> dict[str, Any]:
    """Machine code depends on no length, so some of a table's rows will do."""
    few = table.thinned(STAND_IN_ROWS)
    return {"stand-in": [few.name, few.columns, few.rows.tolist(), few.separator]}


def _revived(data: dict[str, Any]) -> Any:
    if "stand-in" not in data:
        return data
    name, columns, rows, separator = data["stand-in"]
    return Table(name, columns, np.array(rows), separator)


if __name__ == "__main__":
    logging.disable(logging.WARNING)  # The window says what there is to say of plug-ins, and reports their faults.
    gc.disable()
    compile_for(map(Experiment.read, json.load(sys.stdin, object_hook=_revived)), partial(_claim, Path(sys.argv[-1])))
    os._exit(0)  # The window is waiting, and tidying up after numba takes a second.

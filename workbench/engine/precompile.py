"""Fills the cache of machine code from a second process, because a compiling thread would stall the window."""

import contextlib
import json
import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from typing import Any

import numpy as np

from workbench.core.errors import InputError
from workbench.core.experiment import Experiment
from workbench.core.tables.table import Table
from workbench.engine.run import Run

STAND_IN_ROWS = 5000


def start_compiling(experiments: Iterable[Experiment], *, idle: bool = False) -> subprocess.Popen[bytes]:
    """Compile for every variant of some experiments; if `idle`, only with time that nothing else wants."""
    with tempfile.TemporaryFile("w+") as job:
        json.dump(
            {"idle": idle, "experiments": [experiment.plain() for experiment in experiments]}, job, default=_stand_in
        )
        job.seek(0)
        # -P keeps the working folder, which may hold a stranger's files, off the import path.
        return subprocess.Popen([sys.executable, "-P", "-m", __spec__.name], stdin=job, stdout=subprocess.DEVNULL)


def _stand_in(table: Table) -> dict[str, Any]:
    """Machine code depends on no length, so some of a table's rows will do."""
    few = table.thinned(STAND_IN_ROWS)
    return {"stand-in": [few.name, few.columns, few.rows.tolist(), few.separator]}


def _revived(data: dict[str, Any]) -> Any:
    if "stand-in" not in data:
        return data
    name, columns, rows, separator = data["stand-in"]
    return Table(name, columns, np.array(rows), separator)


def _work() -> None:
    logging.disable(logging.WARNING)  # The window says what there is to say of plug-ins, and reports their faults.
    job = json.load(sys.stdin, object_hook=_revived)
    if job["idle"] and hasattr(os, "nice"):
        os.nice(19)
    for experiment in map(Experiment.read, job["experiments"]):
        for name in experiment.variant_names():
            with contextlib.suppress(InputError):
                run = Run(experiment.variant(name).changed({"replicates": 1}))
                if not run.is_ready():
                    run.prepare()


if __name__ == "__main__":
    _work()

"""Fills the cache of machine code from a second process, because a compiling thread would stall the window."""

import contextlib
import json
import logging
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from workbench.core.errors import InputError
from workbench.core.experiment import Experiment
from workbench.core.tables.table import Table
from workbench.engine import children
from workbench.engine.run import Run

STAND_IN_ROWS = 5000


def start_compiling(experiments: Iterable[Experiment]) -> subprocess.Popen[bytes]:
    """`compile_for`, in a second process."""
    with tempfile.TemporaryFile("w+") as job:
        json.dump([experiment.plain() for experiment in experiments], job, default=_stand_in)
        job.seek(0)
        return children.start(__spec__.name, stdin=job, stdout=subprocess.DEVNULL)


def compile_for(experiments: Iterable[Experiment]) -> None:
    """Compile whatever their variants lack."""
    for experiment in experiments:
        for run in single_runs(experiment):
            with contextlib.suppress(InputError):
                if not run.is_ready():
                    run.prepare()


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
    compile_for(map(Experiment.read, json.load(sys.stdin, object_hook=_revived)))

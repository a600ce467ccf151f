"""A recording as a tidy CSV file."""

from pathlib import Path

import numpy as np

from workbench.core.compiling import Array
from workbench.engine.results.recording import Recording
from workbench.files.disk import replacing
from workbench.files.tables.table_export import line_of

BLOCK_ROWS = 50_000


def write_csv(recording: Recording, path: Path) -> None:
    """A row for each replicate and recorded step. Once steps have merged, `steps_averaged` says how many."""
    series, steps = list(map(recording.series, recording.names)), recording.row_steps()
    widths = {"steps_averaged": np.diff(steps, prepend=0)} if recording.window > 1 else {}
    total = recording.replicates * len(steps)
    with replacing(path) as file:
        file.write(line_of(["replicate", "step", *recording.names, *widths]))
        for first in range(0, total, BLOCK_ROWS):
            replicate, row = np.divmod(np.arange(first, min(first + BLOCK_ROWS, total)), len(steps))
            values = (each[row, replicate] for each in series)
            columns = [replicate, steps[row], *values, *(width[row] for width in widths.values())]
            file.write("\n".join(map(",".join, zip(*map(_cells, columns), strict=True))).encode() + b"\n")


def _cells(column: Array) -> list[str]:
    """The shortest text that reads back as each number, and nothing where there is no value."""
    distinct, which = np.unique(column, return_inverse=True)
    return np.where(distinct == distinct, distinct.astype(str), "").astype(object)[which].tolist()

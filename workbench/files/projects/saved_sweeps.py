"""A sweep as a project holds it: a record in the manifest, an array of its runs, and their errors."""

import json
import zipfile

import numpy as np
from pydantic import Field

from workbench.core.errors import InputError, located
from workbench.core.record import Name, Record
from workbench.core.store import MOST_SERIES
from workbench.engine.sweeping.grid import Grid
from workbench.engine.sweeping.points import LONGEST_ERROR
from workbench.engine.sweeping.results import ABSENT, BLOCK, Results, Row
from workbench.engine.sweeping.sweep import Look, Sweep
from workbench.files.projects.saved_arrays import open_member, read_header

MOST_SWEEPS = 100
_NO_FIGURE = np.array(ABSENT, "<f8").tobytes()


class SavedSweep(Record):
    grid: Grid
    look: Look
    series: list[Name] = Field(max_length=4 * MOST_SERIES)


def _record(series: int) -> np.dtype[np.void]:
    return np.dtype([("number", "<i8"), ("failed", "u1"), ("digest", "u1", (32,)), ("figures", "<f8", (series, 3))])


def write_sweep(archive: zipfile.ZipFile, folder: str, sweep: Sweep) -> SavedSweep:
    results = sweep.results
    with results.lock:
        record = _record(len(results.series))
        with archive.open(f"{folder}/runs.npy", "w", force_zip64=True) as member:
            header = {"descr": record.descr, "fortran_order": False, "shape": (results.done,)}
            np.lib.format.write_array_header_1_0(member, header)
            for rows in results.blocks():
                member.write(b"".join(_packed(row, record.itemsize) for row in rows))
        with archive.open(f"{folder}/errors.jsonl", "w", force_zip64=True) as member:
            for rows in results.blocks(failures=True):
                member.write("".join(json.dumps(row[3]) + "\n" for row in rows).encode())
        return SavedSweep(grid=sweep.grid, look=sweep.look, series=results.series)


def _packed(row: Row, size: int) -> bytes:
    number, digest, figures, error = row
    packed = number.to_bytes(8, "little") + bytes([error is not None]) + (digest or bytes(32)) + figures
    return packed + _NO_FIGURE * ((size - len(packed)) // 8)


def read_sweep(archive: zipfile.ZipFile, folder: str, saved: SavedSweep) -> Sweep:
    """No model is built, so the results show even where a plug-in is missing."""
    names, record, results = [f"{folder}/runs.npy", f"{folder}/errors.jsonl"], _record(len(saved.series)), Results()
    with located("is damaged"):
        if not saved.look.suits(saved.grid):
            raise InputError(f"{folder} shows a point that is not in its grid")
        with open_member(archive, names[0]) as runs, open_member(archive, names[1]) as errors:
            (shape, _, dtype), seen = read_header(runs), 0
            while dtype == record and len(block := np.frombuffer(runs.read(BLOCK * record.itemsize), record)):
                if not 0 <= block["number"].min() <= block["number"].max() < saved.grid.count:
                    raise InputError(f"{names[0]} holds a run that is not in its grid")
                rows: list[Row] = [
                    (
                        number,
                        digest.tobytes() if digest.any() else b"",
                        figures.tobytes(),
                        str(json.loads(errors.readline(16 * LONGEST_ERROR))) if failed else None,
                    )
                    for number, failed, digest, figures in block.tolist()
                ]
                results.add_rows(rows, saved.series)
                if results.done < (seen := seen + len(rows)):
                    raise InputError(f"{names[0]} holds a run twice")
        if (shape, dtype) != ((results.done,), record):
            raise InputError(f"{names[0]} does not belong to its sweep")
    return Sweep(saved.grid, saved.look, results)

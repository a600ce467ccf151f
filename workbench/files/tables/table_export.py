"""Tables and predictions as CSV files, in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np

from workbench.core.tables.cells import is_number
from workbench.core.tables.table import Table
from workbench.core.tables.tabular import Tabular
from workbench.engine.results.predictions import predictions
from workbench.engine.run import Run
from workbench.files.disk import replacing

BLOCK_CELLS = 20_000
_FORMULA = re.compile(r"[=+@]|-(?![\d.]*$)")


def guarded(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running a cell as a formula. The table reader takes it off again."""
    return f"'{cell}" if _FORMULA.match(cell) and not is_number(cell) else cell


def _blocks(rows: Iterable[Sequence[str]], width: int, separator: str = ",") -> Iterator[bytes]:
    rows = iter(rows)
    while block := list(islice(rows, BLOCK_CELLS // width + 1)):
        text = io.StringIO()
        csv.writer(text, delimiter=separator, lineterminator="\n").writerows(map(guarded, row) for row in block)
        yield text.getvalue().encode()


def line_of(cells: Sequence[str]) -> bytes:
    return next(_blocks([cells], len(cells)))


def write_rows(rows: Iterable[Sequence[str]], path: Path) -> None:
    """The first row holds the headings."""
    headings = next(rest := iter(rows))
    with replacing(path) as file:
        file.writelines(_blocks(chain([headings], rest), len(headings)))


def _cells(text: str, stride: int = 2**14) -> Iterator[str]:
    """A column's cells, without all of them in memory at once."""
    first = 0
    while (last := text.find("\n", first + stride)) >= 0:
        yield from text[first:last].split("\n")
        first = last + 1
    yield from text[first:].split("\n")


def table_bytes(table: Table) -> Iterator[bytes]:
    """A clean file that reads as the same table. Semicolons stay, since they bear on the decimal mark."""
    separator = table.separator if table.separator in ",;" else "\t"
    return _blocks(zip(*map(_cells, table.columns), strict=True), len(table.columns), separator)


def write_predictions(run: Run, path: Path) -> None:
    """The first replicate's answer for every row. A table's rows keep their order, their numbers and their cells."""
    environment = run.current.make_environment()
    prepared = environment.prepared() if isinstance(environment, Tabular) else None
    found = predictions(run, prepared.inputs if prepared else None)
    data, names = found.data, np.array(found.data.output_names, object)
    place = np.argsort(prepared.order) if prepared else np.arange(len(data.inputs))

    sets = np.array(["train", "test", "no target"], object)
    columns: list[tuple[str, Iterable[object]]] = [
        ("row", prepared.reading.rows if prepared else place + 1),
        ("set", sets[np.searchsorted([data.training, len(data.inputs)], place, side="right")]),
    ]
    if prepared:
        columns += [(name, _cells(prepared.reading.text(k))) for k, name in enumerate(prepared.reading.names)]
    elif data.classes:
        columns.append(("truth", names[data.targets.argmax(axis=1)]))
    else:
        columns += zip(names, data.targets.T, strict=True)

    outputs = found.outputs[place].astype(np.float32)
    if data.classes:
        chances = outputs / np.maximum(outputs.sum(axis=1, keepdims=True), 1e-30)
        columns.append(("prediction", names[found.chosen()[place]]))
        columns += zip("chance of " + names, chances.T, strict=True)
    else:
        columns += zip(["prediction"] if len(names) == 1 else "predicted " + names, outputs.T, strict=True)

    rows = zip(*(chain([heading], map(str, cells)) for heading, cells in columns), strict=True)
    write_rows(rows, path)

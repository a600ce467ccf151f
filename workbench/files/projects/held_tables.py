"""The tables that experiments hold: named by path in a TOML file, and kept whole in a project."""

import json
import math
import zipfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field

from workbench.core.compiling import Array
from workbench.core.errors import InputError, quoted
from workbench.core.record import Prose, Record
from workbench.core.tables.table import MOST_CELLS, MOST_COLUMNS, MOST_ROWS, Table
from workbench.files.disk import about, replacing
from workbench.files.games import with_games_read
from workbench.files.projects.saved_arrays import fill_array, open_member, read_header, size_of, write_array
from workbench.files.tables.table_export import table_bytes
from workbench.files.tables.table_file import SEPARATORS, WORKBOOK_ENDINGS, read_table

MOST_LABEL_BYTES, MOST_TEXT_BYTES = 2**16, 2**31
_NESTED = list, dict


def _replaced(data: Any, change: Callable[[Any], Any], key: str = "") -> Any:
    """A copy of an experiment's data, with a change made to each value of the parameter `file`."""
    if key.rpartition(".")[2] == "file":
        return change(data)
    if isinstance(data, dict):
        return {name: _replaced(value, change, name) for name, value in data.items()}
    if isinstance(data, list):
        return [_replaced(each, change) if each and isinstance(each, _NESTED) else each for each in data]
    return data


def _each_table(data: Any, change: Callable[[Table], Any]) -> Any:
    once = cache(change)
    return _replaced(data, lambda value: once(value) if isinstance(value, Table) else value)


def table_names(data: Any) -> list[str]:
    """The names of the files that its tables came from."""
    names: list[str] = []
    _each_table(data, lambda table: names.append(table.name))
    return names


def with_tables_read(data: Any, folder: Path) -> Any:
    """Each path gives way to its table, or to its game. `book.xlsx#Loans` names a sheet."""

    @cache
    def read(name: str) -> Table:
        book, _, sheet = name.rpartition("#")
        if "\0" in name:
            raise InputError(f"file: {quoted(name)} is not the name of a file")
        if Path(book).suffix.lower() in WORKBOOK_ENDINGS:
            return read_table(folder / book, sheet)
        return read_table(folder / name)

    data = with_games_read(data, folder)
    return _replaced(data, lambda value: read(str(value)) if value and isinstance(value, str | Path) else value)


def with_tables_beside(data: Any, path: Path) -> Any:
    """Each table is written beside an experiment's file, under a name that holds nothing else, and gives way to it."""

    def write(table: Table) -> str:
        content, number = b"".join(table_bytes(table)), 1
        place = path.with_name(f"{path.stem}.table.csv")
        with about(place):
            while place.exists() and not (place.is_file() and place.read_bytes() == content):
                number += 1
                place = path.with_name(f"{path.stem}.table-{number}.csv")
        with replacing(place) as file:
            file.write(content)
        return place.name

    return _each_table(data, write)


class Label(Record):
    """All of a saved table but its cells."""

    name: Prose
    separator: str = Field(pattern=f"^[{SEPARATORS}]$")
    notes: list[Prose]
    columns: int = Field(ge=1, le=MOST_COLUMNS)


def with_tables_packed(data: Any, archive: zipfile.ZipFile) -> Any:
    """Each table goes into a project's archive, once, and gives way to its number there."""
    packed: list[Table] = []

    def pack(table: Table) -> dict[str, int]:
        folder = f"tables/{len(packed)}"
        label = Label(name=table.name, separator=table.separator, notes=list(table.notes), columns=len(table.columns))
        archive.writestr(f"{folder}/table.json", json.dumps(label.plain()))
        write_array(table.rows.astype("<i8"), archive, f"{folder}/rows.npy")
        for k, column in enumerate(table.columns):
            write_array(np.frombuffer(column.encode(), np.uint8), archive, f"{folder}/{k}.npy")
        packed.append(table)
        return {"table": len(packed) - 1}

    return _each_table(data, pack)


def with_tables_unpacked(data: Any, archive: zipfile.ZipFile) -> Any:
    """The reverse. Whatever a project names, nothing is read but its own archive."""

    @cache
    def unpack(folder: str) -> Table:
        with open_member(archive, f"{folder}/table.json") as member:
            label = Label.read(json.loads(member.read(MOST_LABEL_BYTES)))
        names = [f"{folder}/{k}.npy" for k in range(label.columns)]
        if sum(size_of(archive, name) for name in names) > MOST_TEXT_BYTES:
            raise InputError(f"{folder} holds more than {MOST_TEXT_BYTES // 2**20:,} MB of text")
        rows = _read(archive, f"{folder}/rows.npy", "<i8", min(MOST_ROWS, MOST_CELLS // label.columns) + 1)
        columns = []
        for name in names:
            columns.append(str(_read(archive, name, "u1", MOST_TEXT_BYTES).data, "utf-8"))
            if columns[-1].count("\n") + 1 != len(rows):
                raise InputError(f"the columns of {folder} differ in length")
        return Table(label.name, columns, rows, label.separator, label.notes)

    return _replaced(data, lambda value: unpack(f"tables/{value.get('table')}") if isinstance(value, dict) else value)


def _read(archive: zipfile.ZipFile, name: str, dtype: str, longest: int) -> Array:
    with open_member(archive, name) as member:
        length = math.prod(read_header(member)[0])
    if not 0 <= length <= longest:
        raise InputError(f"{name} has an impossible number of rows")
    fill_array(array := np.empty(length, dtype), archive, name)
    return array

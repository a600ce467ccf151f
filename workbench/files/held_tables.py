"""The tables that experiments hold: named by path in a TOML file, and kept whole in a project."""

import json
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
from workbench.files.table_export import table_bytes
from workbench.files.table_file import SEPARATORS, WORKBOOK_ENDINGS, read_table

MOST_LABEL_BYTES = 2**16


def _replaced(data: Any, change: Callable[[Any], Any], key: str = "") -> Any:
    """A copy of an experiment's data, with a change made to each value of the parameter `file`."""
    if key.rpartition(".")[2] == "file":
        return change(data)
    if isinstance(data, dict):
        return {name: _replaced(value, change, name) for name, value in data.items()}
    return [_replaced(each, change) for each in data] if isinstance(data, list) else data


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
        _write(archive, f"{folder}/rows.npy", table.rows.astype("<i8"))
        for k, column in enumerate(table.columns):
            _write(archive, f"{folder}/{k}.npy", np.frombuffer(column.encode(), np.uint8))
        packed.append(table)
        return {"table": len(packed) - 1}

    return _each_table(data, pack)


def with_tables_unpacked(data: Any, archive: zipfile.ZipFile) -> Any:
    """The reverse. Whatever a project names, nothing is read but its own archive."""

    @cache
    def unpack(folder: str) -> Table:
        with _open(archive, f"{folder}/table.json") as member:
            label = Label.read(json.loads(member.read(MOST_LABEL_BYTES)))
        rows = np.frombuffer(_read(archive, f"{folder}/rows.npy", "<i8"), "<i8")
        if not 1 <= len(rows) <= min(MOST_ROWS, MOST_CELLS // label.columns) + 1:
            raise InputError(f"{folder} has an impossible number of rows")
        columns = [_read(archive, f"{folder}/{k}.npy", "u1").decode() for k in range(label.columns)]
        if any(column.count("\n") + 1 != len(rows) for column in columns):
            raise InputError(f"the columns of {folder} differ in length")
        return Table(label.name, columns, rows, label.separator, label.notes)

    return _replaced(data, lambda value: unpack(f"tables/{value.get('table')}") if isinstance(value, dict) else value)


def _write(archive: zipfile.ZipFile, name: str, array: Array) -> None:
    with archive.open(name, "w", force_zip64=True) as member:
        np.lib.format.write_array(member, array, version=(1, 0), allow_pickle=False)


def _open(archive: zipfile.ZipFile, name: str) -> Any:
    if name not in archive.namelist():
        raise InputError(f"{name} is missing")
    return archive.open(name)


def _read(archive: zipfile.ZipFile, name: str, dtype: str) -> bytes:
    with _open(archive, name) as member:
        np.lib.format.read_magic(member)
        if np.lib.format.read_array_header_1_0(member)[2] != dtype:
            raise InputError(f"{name} holds the wrong type of number")
        return member.read(archive.getinfo(name).file_size)

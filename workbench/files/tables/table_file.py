"""Tables from text files and workbooks."""

import csv
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, time
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from workbench.core.errors import InputError, quoted, unknown
from workbench.core.tables.table import MOST_CELLS, Table
from workbench.files.disk import about, check_readable, legible, text_encoding
from workbench.files.tables.table_layout import gather

TEXT_ENDINGS = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".asc")
WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TABLE_ENDINGS = TEXT_ENDINGS + WORKBOOK_ENDINGS
MOST_BYTES, MOST_WORKBOOK_BYTES = 2**30, 2**27
SEPARATORS = ",;\t| "


def is_table(path: Path) -> bool:
    return path.suffix.lower() in TABLE_ENDINGS


def read_table(path: Path, sheet: str = "") -> Table:
    """Of a workbook's sheets, the one named, or else the largest."""
    sheets = read_tables(path)
    if sheet and sheet not in sheets:
        raise InputError(f"{path}: {unknown('sheet', sheet, sheets)}")
    return sheets[sheet or next(iter(sheets))]()


def read_tables(path: Path) -> dict[str, Callable[[], Table]]:
    """What reads each sheet that holds anything, the largest first. A text file is one sheet without a name."""
    with about(path):
        if not is_table(path):
            raise InputError(f"is not a table: its name must end in {', '.join(TABLE_ENDINGS)}")
        if path.suffix.lower() in TEXT_ENDINGS:
            return {"": about(path)(partial(_read_text, path))}
        sheets = _sheets(path)
        return {
            sheet.name: about(path)(partial(_read_sheet, legible(path.name), sheet, len(sheets))) for sheet in sheets
        }


def _read_text(path: Path) -> Table:
    from clevercsv import Detector

    check_readable(path, MOST_BYTES)
    with path.open(encoding=text_encoding(path), newline="") as file:
        sample = "".join(islice(filter(str.strip, file.readlines(2**13) + file.readlines(1)), 100))
        if "\0" in sample:
            raise InputError("is not plain text: it holds NUL bytes. Save it again as CSV in UTF-8")
        dialect = Detector().detect(sample[: 2**17], delimiters=list(SEPARATORS))
        separator = (dialect and dialect.delimiter) or ","
        file.seek(0)
        lines = map(str.strip, file) if separator == " " else file
        return gather(
            legible(path.name), _records(csv.reader(lines, delimiter=separator, skipinitialspace=True)), separator
        )


def _records(reader: Any) -> Iterator[list[str]]:
    separator, line, row = reader.dialect.delimiter, 0, 0
    try:
        for row, cells in enumerate(reader, 1):
            if reader.line_num > line + 1:
                _check_quotes(row, cells, separator)
            line = reader.line_num
            yield cells
    except csv.Error:
        raise InputError(f"row {row + 1}: a cell is too long; is a quotation mark left open?") from None


def _check_quotes(row: int, cells: Sequence[str], separator: str) -> None:
    """A cell may have several lines, but lines that look like whole rows have been swallowed by mistake."""
    for k, cell in enumerate(cells):
        if any(line.count(separator) >= max(len(cells) - 1, 1) for line in cell.splitlines()[1:]):
            raise InputError(
                f"row {row}, column {k + 1}: a quotation mark is left open, so the cell takes in other rows"
            )


def _sheets(path: Path) -> list[Any]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    check_readable(path, MOST_WORKBOOK_BYTES)
    try:
        with CalamineWorkbook.from_path(path) as book:
            wanted = SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible
            names = [sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == wanted]
            sheets = [
                sheet for name in names if (sheet := book.get_sheet_by_name(name, load_merged_cells=False)).height
            ]
    except CalamineError as error:
        raise InputError(f"is not a workbook that can be read ({error})") from None
    if not sheets:
        raise InputError("is empty")
    return sorted(sheets, key=lambda sheet: -sheet.height * sheet.width)


def _read_sheet(name: str, sheet: Any, sheets: int) -> Table:
    if sheet.height * sheet.width > MOST_CELLS:
        raise InputError(f"is too large: the sheet spans more than {MOST_CELLS:,} cells")
    margin = [""] * sheet.start[1]
    rows = (margin + list(map(_text, row)) for row in sheet.iter_rows())
    notes = [f"Of {sheets} sheets, {quoted(sheet.name)} was read."] * (sheets > 1)
    return gather(name, rows, ",", notes)


def _text(cell: object) -> str:
    """A formula gives the value that was saved with it."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return str(cell.date() if isinstance(cell, datetime) and cell.time() == time() else cell)

"""Finds the table among a file's rows: below any title, above any footnote, and without the empty rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

import numpy as np

from workbench.core.errors import InputError, quoted
from workbench.core.tables.columns import is_word
from workbench.core.tables.table import MOST_CELLS, MOST_COLUMNS, MOST_ROWS, Table

Row = tuple[int, list[str]]
"""Its number in the file, and its cells."""
HEAD, MOST_TITLES, MOST_FOOTNOTES = 200, 20, 10
BLOCK_CELLS = 20_000
"""Few enough that no one call keeps the window's thread waiting."""
_INVISIBLE = dict.fromkeys([*range(9), *range(14, 28), 0x7F, 0xAD, 0x200B, 0x2060, 0xFEFF])
_RULED = re.compile(r"[-=_─═]{3}")
_RULE_MARKS = "-=_─═┼+:| "
_GUARDED = re.compile(r"^'+(?=[-=+@])")
_TOTAL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)


def gather(name: str, records: Iterable[list[str]], separator: str, notes: Sequence[str] = ()) -> Table:
    rows: Iterator[Row] = (row for row in enumerate(records, 1) if _holds_anything(row[1]))
    head = list(islice(rows, HEAD))
    if not head:
        raise InputError("is empty")
    _check_width(max(len(cells) - cells.count("") for _, cells in head))
    start = _start([cells for _, cells in head], separator)
    titles, head = head[:start], head[start:]
    width = _width([cells for _, cells in head])
    _check_width(width)

    pieces: list[list[str]] = [[] for _ in range(width)]
    numbers: list[int] = []
    footnotes: list[Row] = []
    rows, size = chain(head, rows), max(BLOCK_CELLS // width, MOST_FOOTNOTES)
    block = list(islice(rows, size))
    while block:
        following = list(islice(rows, size))
        if len(following) < size:
            block, following = block + following, []
            footnotes = _take_footnotes(block, width)
        numbers += [number for number, _ in block]
        if len(numbers) > min(MOST_ROWS, MOST_CELLS // width) + 1:
            raise InputError(f"is too large: the limits are {MOST_ROWS:,} rows and {MOST_CELLS:,} cells")
        fitted = (cells if len(cells) == width else _fitted(number, cells, width) for number, cells in block)
        for piece, cells in zip(pieces, zip(*fitted, strict=True), strict=True):
            piece.append(_joined(cells))
        block = following

    columns = ["\n".join(pieces.pop(0)) for _ in range(width)]
    while columns and not columns[-1].strip():
        columns.pop()
    if len(columns) < 2:
        raise InputError("has only one column; columns must be parted by commas, semicolons, tabs, bars or spaces")
    empty = numbers[-1] - numbers[0] + 1 - len(numbers)
    notes = [*notes, *_left_out(titles, "a title"), *_left_out(footnotes, "a footnote or total")]
    notes += [f"Empty rows left out: {empty:,}."] * bool(empty)
    return Table(name, columns, np.array(numbers), separator, notes)


def _check_width(width: int) -> None:
    if width > MOST_COLUMNS:
        raise InputError(f"is too large: it has {width:,} columns, and the limit is {MOST_COLUMNS:,}")


def _holds_anything(cells: Sequence[str]) -> bool:
    """A ruled line does not. Single dashes may be signs or grades, so they make no line."""
    text = "".join(cells).strip()
    return bool(text) and (bool(text.strip(_RULE_MARKS)) or not any(map(_RULED.search, cells)))


def _filled(cells: Sequence[str]) -> list[str]:
    return list(filter(None, map(_clean, cells)))


def _reach(cells: Sequence[str]) -> int:
    """How many cells there are up to the last that holds anything."""
    return max((k + 1 for k, cell in enumerate(cells) if cell.strip()), default=0)


def _usual(counts: Iterable[int]) -> int:
    """The commonest; of equals, the largest."""
    return max(Counter(counts).items(), key=lambda pair: pair[::-1])[0]


def _start(rows: list[list[str]], separator: str) -> int:
    """A full row of words above numbers is the header. Failing that, the table starts where rows are half full."""
    filled = list(map(_filled, rows))
    length = _usual(len(row) for row, cells in zip(rows, filled, strict=True) if len(cells) > 1 or row is rows[-1])
    shaped = [k for k, row in enumerate(rows) if _reach(row) <= length <= len(row) + 1]
    if separator == " ":  # The words of a title look like cells, so only their count tells.
        shaped = [k for k in shaped if len(rows[k]) == length or not _is_header(filled[k + 1 : k + 3])]
    most = max((len(filled[k]) for k in shaped), default=0)
    early = [k for k in shaped if k <= MOST_TITLES]
    headers = [k for k in early if len(filled[k]) == most and _is_header(filled[k : k + 2])]
    return next(chain(headers, (k for k in early if 2 * len(filled[k]) > most)), 0)


def _is_header(pair: list[list[str]]) -> bool:
    """Whether a row has only words, and the next has not."""
    return len(pair) == 2 and all(map(is_word, pair[0])) and not all(map(is_word, pair[1]))


def _width(rows: list[list[str]]) -> int:
    """How many cells every row must have. The first is mended if it lacks one above a column of row names."""
    first, body = rows[0], [row for row in rows[1:] if len(_filled(row)) > 1] or rows
    length = _usual(map(len, body))
    if len(first) == length - 1 and any(_reach(row) == length for row in body):
        first.insert(0, "")  # As R writes it.
    return max(_reach(first), *(_reach(row) for row in body if len(row) == length))


def _fitted(number: int, cells: list[str], width: int) -> list[str]:
    if len(cells) < width:
        raise InputError(
            f"row {number}, column {len(cells) + 1}: the row ends after {len(cells)} of the table's {width} columns"
        )
    if "".join(cells[width:]).strip():
        last = _reach(cells)
        raise InputError(
            f"row {number}, column {last}: {quoted(cells[last - 1])} lies beyond the table's {width} columns; "
            "a cell that holds the separator needs quotation marks"
        )
    return cells[:width]


def _take_footnotes(rows: list[Row], width: int) -> list[Row]:
    """Remove from the end any totals, and any lone words that are shorter than a row or set apart from the table."""
    end = len(rows)
    for k in reversed(range(max(len(rows) - MOST_FOOTNOTES, 2), len(rows))):
        number, cells = rows[k]
        filled, apart = _filled(cells) or [""], number > rows[k - 1][0] + 1
        recurs = any(filled[0] in other for _, other in rows[:k])
        lone = len(filled) == 1 and is_word(filled[0]) and not recurs
        prose = apart and len(cells) != width and is_word(filled[0])
        if (_TOTAL.fullmatch(filled[0]) and not recurs) or prose or (lone and (apart or len(cells) < width)):
            end = k
        elif not lone and len(cells) == width:
            break
    taken, rows[end:] = rows[end:], []
    return taken


def _left_out(rows: list[Row], what: str) -> list[str]:
    if not rows:
        return []
    first, last = rows[0][0], rows[-1][0]
    return [f"{f'Row {first} was' if first == last else f'Rows {first} to {last} were'} left out as {what}."]


def _clean(cell: str) -> str:
    """On one line, without stray spaces, and without the apostrophe that keeps a spreadsheet from seeing a formula."""
    return _GUARDED.sub("", " ".join(cell.translate(_INVISIBLE).split()))


def _joined(cells: Sequence[str]) -> str:
    line = " ".join(["", *filter(None, cells), ""])
    if line.isprintable() and "  " not in line and " '" not in line:  # There is nothing to clean.
        return "\n".join(cells)
    return "\n".join(map({cell: _clean(cell) for cell in set(cells)}.__getitem__, cells))

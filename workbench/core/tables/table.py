"""A table as it was read: text, which nothing has interpreted yet."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from workbench.core.compiling import Array

MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 2_000_000, 2_000, 60_000_000


class Table:
    """It never changes, so copies of an experiment share it, and two are compared by their digests."""

    def __init__(
        self, name: str, columns: Sequence[str], rows: Array, separator: str = ",", notes: Sequence[str] = ()
    ) -> None:
        self.name = name
        """The name of its file, without the folder."""
        self.columns = tuple(columns)
        """Each is one string with a cell on each line, the header included, and so takes about a byte a letter."""
        self.rows = rows
        """Each row's number in the file, from 1."""
        self.separator = separator
        self.notes = tuple(notes)
        """What the reader left out."""
        self.memory: dict[Any, Any] = {}
        """What has been worked out from it."""
        digest = hashlib.sha256(repr((name, separator, self.notes)).encode() + rows.astype("<i8").tobytes())
        for column in self.columns:
            digest.update(column.encode())
            digest.update(b"\0")
        self.digest = digest.hexdigest()

    @classmethod
    def of(cls, name: str, rows: Iterable[Sequence[object]]) -> "Table":
        """From rows that are known to be clean."""
        columns = list(zip(*rows, strict=True))
        return cls(name, ["\n".join(map(str, column)) for column in columns], np.arange(len(columns[0])) + 1)

    def cells(self, column: int, most: int | None = None) -> list[str]:
        """A column's cells, or only the first few."""
        text = self.columns[column]
        return text.split("\n") if most is None else text.split("\n", most)[:most]

    def thinned(self, most: int) -> "Table":
        """At most so many rows, evenly spaced, starting with the first."""
        stride = -(-len(self.rows) // most)
        columns = ["\n".join(self.cells(k)[::stride]) for k in range(len(self.columns))]
        return Table(self.name, columns, self.rows[::stride], self.separator)

    def recall(self, key: Any, work: Callable[[], Any]) -> Any:
        """The result of some work, which is done only once for each key."""
        if key not in self.memory:
            self.memory[key] = work()
        return self.memory[key]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and other.digest == self.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __deepcopy__(self, memo: object) -> "Table":
        return self

    def __getstate__(self) -> dict[str, Any]:
        """For another process. Its memory stays behind, since another thread may be adding to that."""
        return vars(self) | {"memory": {}}

    def __repr__(self) -> str:
        return f"<table {self.name}>"

"""A table made ready for learning, with an account of every row and column."""

from functools import cached_property, partial

import numpy as np

from workbench.core.compiling import Array
from workbench.core.contracts.examples import Data
from workbench.core.errors import InputError, located, quoted
from workbench.core.tables.columns import Column, Reading
from workbench.core.tables.encoding import Coder, fit
from workbench.core.tables.recipe import BINARY, DATE, IGNORED, NUMBER, RANDOM, UNITS, Recipe, encodings_for
from workbench.core.tables.splits import split_rows
from workbench.core.tables.table import Table
from workbench.core.views import Listing

MOST_CLASSES, MOST_INPUTS, MOST_BYTES = 100, 10_000, 2**30
KEPT, KEPT_BYTES = 16, 2**28
"""How many encodings of one table are remembered, and in how much memory. The latest always is."""
LONGEST_NAME, BLOCK_ROWS = 60, 4096


def prepare(table: Table, recipe: Recipe) -> "Prepared":
    kept: dict[Recipe, Prepared] = table.recall("prepared", dict)
    if (found := kept.get(recipe)) is None:
        with located(table.name):
            found = Prepared(Reading(table, recipe))
        room = KEPT_BYTES
        for age, (old, each) in enumerate(reversed(list(kept.items()))):
            if (room := room - each.size) < 0 or age >= KEPT:
                kept.pop(old, None)
        kept[recipe] = found
    return found


def role(reading: Reading, k: int) -> str:
    """What a column is for: `target`, `split`, `input`, or nothing."""
    if k == reading.target:
        return "target"
    if k == reading.split_by and reading.recipe.split != RANDOM:
        return "split"
    return "" if reading.columns[k].type == IGNORED else "input"


def encoding_of(reading: Reading, k: int) -> str:
    """The column's own, or else the table's. A category has a unit of its own, unless in binary code."""
    wished, usual = reading.wishes[k].encoding, reading.recipe.encoding
    allowed = encodings_for(reading.columns[k].type)
    return next(each for each in (wished, usual, UNITS) if each in allowed)


class Prepared:
    def __init__(self, reading: Reading) -> None:
        self.reading, self.target = reading, reading.columns[reading.target]
        for column, wish in zip(reading.columns, reading.wishes, strict=True):
            column.check()
            if column.type != IGNORED and wish.encoding not in ("", *(allowed := encodings_for(column.type))):
                cause = f"has the type {column.type}, so its encoding must be {' or '.join(allowed)}"
                raise InputError(f"columns: {quoted(column.name)} {cause}")
        _check_target(self.target)
        answered = ~np.isnan(self.target.values)
        rows, self.training = split_rows(reading, np.flatnonzero(answered))
        self.order = np.concatenate([rows, np.flatnonzero(~answered)])
        """Every row: those for training, those for the test, then those that have no target."""
        self.answered = len(rows)
        self.coders: dict[int, Coder] = {
            k: fit(column, encoding_of(reading, k), reading.recipe.bands, rows[: self.training])
            for k, column in enumerate(reading.columns)
            if role(reading, k) == "input"
        }
        self.input_names = tuple(_short(name) for coder in self.coders.values() for name in coder.names)
        width = len(self.input_names)
        self.size = 4 * len(self.order) * (width + len(self.target.categories))
        if not width:
            raise InputError("has no column to learn from: each is the target, is ignored, or makes the split")
        if width > MOST_INPUTS or self.size > MOST_BYTES:
            raise InputError(
                f"would make {width:,} inputs in {self.size / 2**20:,.0f} MB, and the limits are {MOST_INPUTS:,} and "
                f"{MOST_BYTES // 2**20:,} MB; ignore some columns, or use the {BINARY} encoding"
            )

    @cached_property
    def inputs(self) -> Array:
        """Row × input, for every row in `order`."""
        inputs, place = np.empty((len(self.order), len(self.input_names)), np.float32), np.argsort(self.order)
        for first in range(0, len(place), BLOCK_ROWS):
            block = slice(first, first + BLOCK_ROWS)
            parts = [coder.encode(self.reading.columns[k].values[block]) for k, coder in self.coders.items()]
            inputs[place[block]] = np.hstack(parts, dtype=np.float32)
        return inputs

    @cached_property
    def data(self) -> Data:
        values, classes = self.target.values[self.order[: self.answered]], self.target.categories
        targets = np.eye(len(classes), dtype=np.float32)[values.astype(int)] if classes else values[:, None]
        headings = ("Column", "Type", "Use", "Inputs", "Missing", "Unseen", "Remark")
        listing = Listing("Columns", headings, partial(list, self._account()), note=self.summary(), rank=3)
        return Data(
            self.inputs[: self.answered],
            targets.astype(np.float32, copy=False),
            self.training,
            self.input_names,
            tuple(map(_short, classes or [self.target.name])),
            classes=bool(classes),
            views=lambda outputs: [listing],
        )

    def counts(self, k: int) -> tuple[str, str, str]:
        """A column's inputs, its missing cells, and its cells of a category that training never saw."""
        column, coder = self.reading.columns[k], self.coders.get(k)
        missing = int(np.isnan(column.values).sum()) if column.type != IGNORED else 0
        unseen = coder.unseen if coder else 0
        if column is self.target and column.categories:
            training, test = np.split(column.values[self.order[: self.answered]], [self.training])
            unseen = int((~np.isin(test, training)).sum())
        inputs, gaps, strangers = (f"{n:,}" if n else "" for n in (len(coder.names) if coder else 0, missing, unseen))
        return inputs, gaps, strangers

    def _account(self) -> list[tuple[str, ...]]:
        reading = self.reading
        uses = [encoding_of(reading, k) if k in self.coders else role(reading, k) for k in range(len(reading.names))]
        return [
            (_short(column.name), column.type.replace("-", " "), uses[k], *self.counts(k), column.remark)
            for k, column in enumerate(reading.columns)
        ]

    def summary(self) -> str:
        """Where every row went."""
        rows = f"{self.training:,} rows train and {self.answered - self.training:,} test"
        if unanswered := len(self.order) - self.answered:
            rows += f"; {unanswered:,} without a target only get a prediction"
        return " ".join([f"{rows}.", *self.reading.notes])


def _short(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 21]}…{name[-20:]}"


def _check_target(target: Column) -> None:
    name, classes = quoted(target.name), len(target.categories)
    if target.type in (IGNORED, DATE):
        raise InputError(f"target: {name} has the type {target.type}, but a target must be a number or a category")
    if np.isnan(target.values).all():
        raise InputError(f"target: {name} has no values")
    if target.type != NUMBER and not 2 <= classes <= MOST_CLASSES:
        found = "the same value in every row" if classes == 1 else f"{classes:,} different values"
        raise InputError(f"target: {name} has {found}, but there must be 2 to {MOST_CLASSES} classes")

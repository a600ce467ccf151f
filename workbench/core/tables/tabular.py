"""Data sets that are tables, and their parameters."""

from dataclasses import dataclass, fields
from typing import Any

from workbench.core.contracts.examples import Data
from workbench.core.errors import InputError, located, quoted, unknown
from workbench.core.models import DataSet
from workbench.core.parameters import Choice, Integer, Number, Parameter
from workbench.core.tables.preparing import Prepared, prepare
from workbench.core.tables.recipe import BANDED, BINARY, ENCODINGS, SCALED, TIME, TYPES, UNITS, Recipe, Wish
from workbench.core.tables.table import MOST_COLUMNS, Table


@dataclass
class TableFile(Parameter[Table | str]):
    """A table. An experiment file gives a path, and its reader puts the table in that place. Empty is none."""

    kind = "table"

    def check(self, value: Any) -> Table | str:
        if isinstance(value, Table) or value == "":
            return value
        if isinstance(value, str):
            raise InputError(f"the table {quoted(value)} is not part of this experiment")
        raise InputError(f"must be the name of a file, in quotes, not {quoted(value)}")


@dataclass
class ColumnName(Parameter[str]):
    kind = "column"

    def check(self, value: Any) -> str:
        if isinstance(value, bool) or not isinstance(value, str | int):
            raise InputError(f"must be the name of a column, in quotes, not {quoted(value)}")
        return str(value)


@dataclass
class Wishes(Parameter[list[dict[str, str]]]):
    """The types and encodings of some columns, in place of the guesses."""

    kind = "columns"
    FIELDS = {
        "name": ColumnName("", label="Name", help=""),
        "type": Choice("", TYPES, label="Type", help=""),
        "encoding": Choice("", (*ENCODINGS, UNITS), label="Encoding", help=""),
    }

    def check(self, value: Any) -> list[dict[str, str]]:
        listed = isinstance(value, list) and len(value) <= MOST_COLUMNS
        if not listed or not all(isinstance(wish, dict) and "name" in wish for wish in value):
            raise InputError('must be a list such as [{name = "age", type = "number", encoding = "banded"}]')
        return [{key: self._field(wish, key) for key in wish} for wish in value]

    def _field(self, wish: dict[str, Any], key: str) -> str:
        with located(quoted(wish["name"])):
            if key not in self.FIELDS:
                raise unknown("setting", key, self.FIELDS)
            return self.FIELDS[key].check(wish[key])


def held_out(default: float) -> Number:
    return Number(default, 0, 0.9, label="Test share", live=False, help="The share that is held out of training.")


def recipe_from(values: dict[str, Any]) -> Recipe:
    """From the values of a model's parameters, of which others are passed over."""
    given = {field.name: values[field.name] for field in fields(Recipe) if field.name in values}
    given["columns"] = tuple(Wish(**wish) for wish in values.get("columns", ()))
    return Recipe(**given)


def _has_bands(model: "Tabular", _: object) -> bool:
    return any(
        encoding in (BANDED, BINARY)
        for encoding in (model.encoding, *(wish.encoding for wish in model.recipe().columns))
    )


class Tabular(DataSet):
    """A subclass gives the table. Its parameters, and `fixed`, give the recipe."""

    fixed: dict[str, Any] = {}
    """The parts of the recipe that are not parameters."""

    encoding = Choice(
        SCALED,
        ENCODINGS,
        label="Encoding",
        live=False,
        help="Scaled: an input for each number, and a unit for each category. Banded: numbers are cut into bands, "
        "with a unit for each. Binary: bands and categories are numbered in binary code.",
    )
    bands = Integer(
        4,
        2,
        32,
        label="Bands",
        live=False,
        used=_has_bands,
        help="How many bands a number is cut into. Each holds about as many training rows.",
    )
    test_share = held_out(0.25)
    shuffle = Integer(
        0,
        0,
        9999,
        label="Shuffle",
        live=False,
        used=lambda model, _: model.recipe().split != TIME,
        help="Which random split to use, in all replicates.",
    )

    def table(self) -> Table:
        raise NotImplementedError

    def recipe(self) -> Recipe:
        return recipe_from(self.fixed | self.values)

    def prepared(self) -> Prepared:
        return prepare(self.table(), self.recipe())

    def data(self) -> Data:
        return self.prepared().data

"""A table of people's play, read through its mapping of columns and codes."""

from collections import Counter
from collections.abc import Sequence
from typing import NoReturn

import numpy as np

from workbench.core.compiling import Array
from workbench.core.errors import InputError, quoted, unknown
from workbench.core.experiment import Experiment
from workbench.core.fit_plan import FitPlan
from workbench.core.tables import cells
from workbench.core.tables.columns import Reading
from workbench.core.tables.recipe import NUMBER, Recipe, Wish
from workbench.engine.fitting.headers import map_columns, words
from workbench.engine.fitting.people import Game, games_of

MOST_WHOLE = 10**9


def code(cell: str) -> str:
    """The same for 1, 1.0 and 01, and for Up and UP."""
    short = cell.replace(",", ".").removeprefix("-").replace(".", "", 1)
    return f"{float(cell.replace(',', '.')):.15g}" if short.isdecimal() and len(short) < 15 else cells.plain(cell)


class ChoiceSheet:
    def __init__(self, experiment: Experiment, plan: FitPlan, layout: str = "") -> None:
        self.plan = plan
        self.reading = Reading(plan.file, Recipe(decimal=plan.decimal))
        first = Game.of(experiment, experiment.variant_names()[0])
        self.offers = first.offers
        variants = bool(experiment.variants)
        self.layout, self.columns = map_columns(self.reading.names, plan.columns, self.offers, variants, layout)
        self.games = games_of(experiment) if "game" in self.columns else [first]
        self.codes: dict[str, list[str]] = {}
        """Those in use, given or guessed, as far as the table has been read."""
        self.notes = list(self.reading.notes)
        if len(experiment.variants) > len(self.games):
            self.notes.append(f"No column says which game was played, so it is taken to be {quoted(first.name)}.")
        self.size = len(self.reading.rows)
        known = ["role", "action", *(f"action.{role}" for role in range(len(self.offers)))]
        for name in plan.codes.keys() - known:
            raise unknown("kind of code", name, known)

    def need(self, *names: str) -> None:
        """Refuse a table that has none of these columns."""
        if not self.columns.keys() & names:
            raise InputError(
                f"no column is taken for {' or '.join(names)}; say which one is, "
                f"out of {', '.join(map(quoted, self.reading.names[:20]))}"
            )

    def refuse(self, name: str, row: int, cause: str) -> NoReturn:
        """`row` counts the rows of data, from 0. The message begins with the cell."""
        number = self.reading.names.index(self.columns[name])
        cell = self.reading.text(number).split("\n")[row]
        place = self.reading.columns[number].place(self.reading.rows[row])
        raise InputError(f"{place}: {quoted(cell)} {cause}" if cell else f"{place}: is empty")

    def refuse_any(self, name: str, wrong: Array, cause: str) -> None:
        if wrong.any():
            self.refuse(name, int(wrong.argmax()), cause)

    def numbers(self, name: str, gaps: bool = False) -> Array:
        """With `gaps`, a missing value is NaN."""
        header = self.columns[name]
        recipe = Recipe(columns=(Wish(header, NUMBER),), decimal=self.plan.decimal)
        column = Reading(self.plan.file, recipe).columns[self.reading.names.index(header)]
        column.check()
        missing = np.isin(self.cells(name), list(cells.NO_NUMBER)) if gaps else np.zeros(self.size, bool)
        self.refuse_any(name, np.isnan(column.values) & ~missing, "is not a number")
        return column.values

    def whole_numbers(self, name: str) -> Array:
        values = self.numbers(name)
        self.refuse_any(name, (values % 1 != 0) | (np.abs(values) > MOST_WHOLE), "is not a whole number to count by")
        return values.astype(np.int64)

    def cells(self, name: str) -> Array:
        number = self.reading.names.index(self.columns[name])

        def read() -> Array:
            texts = self.reading.text(number).split("\n")
            return np.array(list(map({cell: code(cell) for cell in set(texts)}.__getitem__, texts)), object)

        return self.plan.file.recall(("codes", number, self.reading.headed), read)

    def labels(self, name: str) -> Array:
        """A number for each distinct cell, in order of first appearance. Without the column, all are 0."""
        if name not in self.columns:
            return np.zeros(self.size, np.int64)
        self.refuse_any(name, self.cells(name) == "", "")
        numbers = {cell: k for k, cell in enumerate(dict.fromkeys(self.cells(name)))}
        return np.array([numbers[cell] for cell in self.cells(name)])

    def game_numbers(self) -> Array:
        return self._named("game", [game.name for game in self.games])

    def roles(self) -> Array:
        if "role" not in self.columns and len(self.offers) > 1:
            self.notes.append(f"No column gives the role, so it is taken to be {self.offers[0].role}.")
        return self._named("role", [offer.role for offer in self.offers])

    def _named(self, name: str, names: Sequence[str]) -> Array:
        if name not in self.columns:
            return np.zeros(self.size, np.int64)
        everyone = np.ones(self.size, bool)
        self.choose_codes(name, names, [(name, everyone)])
        return self.decode(name, name, everyone)

    def choose_codes(self, key: str, names: Sequence[str], places: Sequence[tuple[str, Array]]) -> bool:
        """Settle the codes of some names, from the marked rows of some columns. True if they could be the reverse."""
        if given := self.plan.codes.get(key) or self.plan.codes.get(key.partition(".")[0]):
            self.codes[key] = list(map(code, given))
            if len(set(self.codes[key])) != len(names) or len(given) != len(names):
                raise InputError(f"codes: {key} needs {len(names)} different codes, for {', '.join(names[:20])}")
            return False
        seen = Counter(cell for name, rows in places for cell in self.cells(name)[rows])
        own = list(map(code, names))
        counted = [[str(k + first) for k in range(len(names))] for first in ((0,) if seen["0"] else (0, 1))]
        flags = [["false", "true"], ["no", "yes"]] * (len(names) == 2)
        short = [[name[:length] for name in own] for length in (1, 3)]
        likeliest = (own, counted[-1]) if key == "game" else (*counted, own, *short, *flags)
        distinct = [each for each in likeliest if len(set(each)) == len(names)]
        self.codes[key] = codes = max(distinct, key=lambda each: sum(seen[cell] for cell in each))
        headers = [self.columns[name] for name, rows in places if rows.any()]
        if len(names) != 2 or codes not in [*counted, *flags] or not headers:
            return False
        if codes in [["0", "1"], *flags] and len(own[0]) > 1 and own[0] in words(headers[0]):
            codes.reverse()  # A column such as row_up says whether that action was taken.
        return codes in flags or not {"action", "partner_action"} & set(map(cells.plain, headers))

    def decode(self, name: str, key: str, rows: Array) -> Array:
        """The number of each marked row's code, and 0 in the other rows."""
        numbers = {cell: k for k, cell in enumerate(self.codes[key])}
        found = np.zeros(self.size, np.int64)
        found[rows] = [numbers.get(cell, -1) for cell in self.cells(name)[rows]]
        kind = key.partition(".")[0]
        self.refuse_any(name, found < 0, f"is the code of no {kind}; the codes are {', '.join(self.codes[key][:20])}")
        return found

    def meaning(self, key: str) -> list[str]:
        """What the codes under a key stand for."""
        if key in ("role", "game"):
            return [offer.role for offer in self.offers] if key == "role" else [game.name for game in self.games]
        return list(self.offers[int(key.partition(".")[2])].actions)

    def account(self) -> list[str]:
        """How the table was read, for the user to check: first its columns and codes, and then any remarks."""
        lines = [f"Columns: {', '.join(f'{name} = {header}' for name, header in self.columns.items())}."]
        for key, codes in self.codes.items():
            pairs = [f"{cell} = {name}" for cell, name in zip(codes, self.meaning(key), strict=True)]
            lines.append(f"Codes of {key}: {', '.join(pairs[:6])}{'…' if len(pairs) > 6 else '.'}")
        return ["\n".join(lines), *self.notes]


def numbered(*keys: Array) -> Array:
    """A number from 0 for each distinct combination."""
    numbers = np.zeros(len(keys[0]), np.int64)
    for key in keys:
        distinct, own = np.unique(key, return_inverse=True)
        numbers = np.unique(numbers * len(distinct) + own, return_inverse=True)[1]
    return numbers


def repeated(*keys: Array) -> tuple[int, int] | None:
    """The first place whose combination came before, and the place where it did."""
    numbers = numbered(*keys)
    firsts = np.unique(numbers, return_index=True)[1][numbers]
    again = np.flatnonzero(firsts != np.arange(len(numbers)))
    return (int(again[0]), int(firsts[again[0]])) if len(again) else None

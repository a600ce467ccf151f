"""The matrix game: any table, edited in place."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.core.compiling import Array
from workbench.core.errors import InputError
from workbench.core.models import Model
from workbench.core.parameters import Choice, Flag, Names, Parameter, Payoffs
from workbench.environments.games.presets import PRESETS, SELTEN_CHMURA
from workbench.environments.games.table_game import TableGame, memory_parameter, moves_parameter, noise_parameter

MOST_CONVENTIONS = 8
BLANK: dict[str, Any] = {"payoffs": np.zeros((2, 2, 2)).tolist(), "actions": []}
WITH_CONVENTIONS = ("stag-hunt", "battle-of-the-sexes", "young")


@dataclass
class Roles(Parameter[list[str]]):
    """A name for each player."""

    kind = "roles"

    def check(self, value: Any) -> list[str]:
        if not isinstance(value, list) or not all(isinstance(n, str) and len(n) <= Names.LONGEST for n in value):
            raise InputError(f'must be a list of names of up to {Names.LONGEST} letters, such as ["Buyer", "Seller"]')
        return value


class EditableTable(Model):
    """The parameters of a game whose table is the user's to edit."""

    presets = {name: game | {"players": []} for name, game in (PRESETS | {"own": BLANK}).items()}

    preset = Choice("dilemma", tuple(presets), label="Game", live=False, help="A well-known table to start from.")
    payoffs = Payoffs(
        PRESETS["dilemma"]["payoffs"],
        "actions",
        label="Payoffs",
        help="Row, column, then each player's payoff. A change of size restarts the run.",
    )
    actions = Names([], label="Actions", help="Each player's names for its actions. Missing ones are A, B, C…")
    players = Roles([], label="Players", help="The players' names. Missing ones are Row and Column, or numbered.")
    noise = noise_parameter()
    memory = memory_parameter(0)
    moves = moves_parameter()

    def __init__(self, **given: Any) -> None:
        # A table of the user's own should not be labelled as the default game.
        super().__init__(**({"actions": []} if "payoffs" in given and "preset" not in given else {}) | given)
        if self.players and self.payoffs != self.defaults["payoffs"]:
            self.values["preset"] = "own"  # It came from a file, with its players' names.


class MatrixGame(EditableTable, TableGame):
    """Two or more players choose at once, and a table says what each is paid."""

    id = "matrix-game"
    title = "Matrix game"
    presets = {name: game | {"conventions": name in WITH_CONVENTIONS} for name, game in EditableTable.presets.items()}

    conventions = Flag(
        False,
        label="Record conventions",
        live=False,
        help="Keeps track of the time in which everyone plays their first action, their second, and so on.",
    )

    def table(self) -> Array:
        return np.array(self.payoffs, np.float64)

    def action_names(self) -> Sequence[Sequence[str]]:
        return Names.for_table(self.actions, self.table().shape[:-1])

    def role_names(self) -> Sequence[str]:
        """Players who share a name are numbered, since views and legends tell them apart by it."""
        given = dict(enumerate(self.players))
        names = [given.get(k, "").strip() or usual for k, usual in enumerate(super().role_names())]
        return names if len(set(names)) == len(names) else [f"{name} {k + 1}" for k, name in enumerate(names)]

    def convention_names(self) -> Sequence[str]:
        together = list(zip(*self.action_names(), strict=False))[: MOST_CONVENTIONS * self.conventions]
        return [", ".join(dict.fromkeys(names)) for names in together]

    def people(self) -> Sequence[float]:
        return next((play for payoffs, play in SELTEN_CHMURA if payoffs == self.payoffs), ())

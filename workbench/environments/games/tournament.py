"""A round robin in a matrix game, after Axelrod (1980)."""

from workbench.core.contracts.contests import Contest
from workbench.core.parameters import Flag
from workbench.environments.games.matrix_game import EditableTable, MatrixGame


class Tournament(EditableTable, Contest):
    """Every learner plays a matrix game against every other, from both sides, and they are ranked by their payoffs."""

    id = "tournament"
    title = "Tournament"

    twins = Flag(True, label="Each meets its twin", help="Whether a learner's matches against its own copy count.")

    def game(self) -> MatrixGame:
        return MatrixGame(**{name: self.values[name] for name in EditableTable.parameters()}, conventions=False)

    def meets_itself(self) -> bool:
        return self.twins

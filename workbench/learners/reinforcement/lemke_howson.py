"""One Nash equilibrium of a game of two: a pure one if there is any, or else Lemke and Howson's (1964)."""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.numerics.chance import highest
from workbench.core.numerics.vectors import fill
from workbench.core.store import Store

TOLERANCE = 1e-11
MOST_PIVOTS = 1000


@compiled
class LemkeHowson(NamedTuple):
    """Actions are labelled in one sequence, the row player's first. So are the rows and columns of `tableau`.

    The row for a player's action says that it pays at most 1 against the other's weights. One more column is the
    right-hand side. Both players start with no weight at all.
    """

    tableau: Array
    basis: Array
    """The label that each row is solved for."""
    mix: Array
    """The result: each action's chance."""
    by_total: bool
    """Whether to take the pure equilibrium that pays most in all, and not the first."""

    def solve(self, payoffs: Array) -> None:
        """`payoffs` is player × row × column, at most as large as `make_solver` was told."""
        fill(self.mix, 0)
        _, rows, columns = payoffs.shape
        row, column, most = -1, -1, -np.inf
        for c in range(columns):
            best_for_row = highest(payoffs[0, :, c])
            for r in range(rows):
                if payoffs[0, r, c] == best_for_row and payoffs[1, r, c] == highest(payoffs[1, r]):
                    total = payoffs[0, r, c] + payoffs[1, r, c]
                    if row < 0 or (self.by_total and total > most):
                        row, column, most = r, c, total
        if row < 0:
            self.follow_path(payoffs)
        else:
            self.mix[row] = self.mix[rows + column] = 1

    def follow_path(self, payoffs: Array) -> None:
        """Give weight to the first row, and then to each action that this makes a best reply or leaves unplayed."""
        rows, labels = payoffs.shape[1], payoffs.shape[1] + payoffs.shape[2]
        self.lay_out(payoffs)
        entering, first, stop = 0, rows, labels
        for _ in range(MOST_PIVOTS):
            entering = self.pivot(entering, first, stop, labels)
            first, stop = (0, rows) if first else (rows, labels)
            if entering == 0:
                break
        for k in range(labels):
            if (k < rows) != (self.basis[k] < rows):
                self.mix[self.basis[k]] = max(self.tableau[k, labels], 0.0)
        to_chances(self.mix[:rows])
        to_chances(self.mix[rows:labels])

    def lay_out(self, payoffs: Array) -> None:
        """Each player's payoffs are scaled to lie from 1 to 2, which changes no equilibrium."""
        _, rows, columns = payoffs.shape
        for k in range(rows + columns):
            fill(self.tableau[k], 0)
            self.basis[k], self.tableau[k, k], self.tableau[k, rows + columns] = k, 1, 1
        for player in range(2):
            low = high = payoffs[player, 0, 0]
            for r in range(rows):
                for c in range(columns):
                    low, high = min(low, payoffs[player, r, c]), max(high, payoffs[player, r, c])
            for r in range(rows):
                for c in range(columns):
                    own, other = (rows + c, r) if player else (r, rows + c)
                    self.tableau[own, other] = 1 + (payoffs[player, r, c] - low) / max(high - low, 1e-100)

    def pivot(self, entering: int, first: int, stop: int, labels: int) -> int:
        """Bring a label into one player's rows, and return the one that leaves."""
        table, row = self.tableau, -1
        for k in range(first, stop):
            if table[k, entering] > TOLERANCE and (row < 0 or self.binds_sooner(k, row, entering, first, stop, labels)):
                row = k
        if row < 0:
            return 0
        scale = 1 / table[row, entering]
        for column in range(labels + 1):
            table[row, column] *= scale
        for k in range(first, stop):
            factor = table[k, entering] if k != row else 0.0
            for column in range(labels + 1):
                table[k, column] -= factor * table[row, column]
        leaving, self.basis[row] = self.basis[row], entering
        return leaving

    def binds_sooner(self, one: int, other: int, entering: int, first: int, stop: int, labels: int) -> bool:
        """The ratio test. Ties go to the columns of the first basis in turn, so that equal payoffs cause no cycle."""
        table = self.tableau
        for k in range(first - 1, stop):
            column = k if k >= first else labels
            gap = table[one, column] / table[one, entering] - table[other, column] / table[other, entering]
            if abs(gap) > TOLERANCE:
                return gap < 0
        return False


@compiled
def to_chances(weights: Array) -> None:
    total = 0.0
    for a in range(len(weights)):
        total += weights[a]
    for a in range(len(weights)):
        weights[a] = weights[a] / total if total > 0 else 1 / len(weights)


def make_solver(store: Store, rows: int, columns: int, by_total: bool) -> LemkeHowson:
    labels = rows + columns
    return LemkeHowson(
        store.scratch((labels, labels + 1)), store.scratch((labels,), np.int64), store.scratch((labels,)), by_total
    )

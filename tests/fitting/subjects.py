"""Tables of choices, written by hand or played by known learners."""

from tests.support import experiment, played, series
from workbench.core.fit_plan import FitPlan
from workbench.core.tables.table import Table

PAYOFFS = [[[4, 0], [1, 3]], [[0, 2], [2, 1]]]
GAME = {"type": "matrix-game", "payoffs": PAYOFFS, "actions": [["Up", "Down"], ["Left", "Right"]]}
HEADER = "subject,role,round,action,partner_action"


def pair(kind="roth-erev", game=GAME, **values):
    return experiment(game, {"type": kind, "seats": 2, **values})


def table(text):
    return Table.of("people.csv", [line.split(",") for line in text.split()])


def planned(setup, text, *free, **plan):
    paths = [name if "." in name else f"learners.0.{name}" for name in free]
    return setup.model_copy(update={"fit": FitPlan.read({"file": table(text), "free": paths, **plan})})


def simulated(setup, pairs, rounds, seed=0):
    """A row for each subject and round."""
    run = played(setup.changed({"replicates": pairs, "seed": seed}), rounds, compiled=True)
    moves = [series(run, f"share.{role}.1").astype(int) for role in (0, 1)]
    rows = (
        f"{2 * p + role},{role},{t + 1},{moves[role][p, t]},{moves[1 - role][p, t]}"
        for p in range(pairs)
        for role in (0, 1)
        for t in range(rounds)
    )
    return "\n".join([HEADER, *rows])

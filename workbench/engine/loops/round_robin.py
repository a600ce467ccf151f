"""A contest: all the pairs of learners play at once, as a batch of tables, and a step is a round of them all."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.contests import Contest
from workbench.core.errors import InputError
from workbench.core.experiment import Entry
from workbench.core.models import Player
from workbench.core.numerics.vectors import fill
from workbench.core.seats import Seating
from workbench.core.store import Store
from workbench.core.views import Bars, Curves, Image, Label, Scene, Shape, View
from workbench.engine.loops import Built, Join, Loop
from workbench.engine.loops.interaction import Play
from workbench.engine.loops.lineup import line_up
from workbench.engine.loops.placing import check_needs, unmet_anywhere
from workbench.engine.loops.rematching import set_tables

MOST_LABELLED, MOST_LINES = 10, 8


@compiled
class RoundRobin(NamedTuple):
    play: Play
    reward: Array
    """Learner × side × opponent × replicate."""
    total: Array
    """Learner × opponent × replicate: the mean of both sides, summed over the rounds."""
    rounds: Array
    counts: Array
    """Learner × opponent: the weight of that match in the learner's score."""
    means: Array
    """The round's payoff, for everyone and then for each learner, × replicate."""
    scores: Array

    def start(self) -> None:
        self.play.start()
        fill(self.rounds, 0)
        for k in range(len(self.total)):
            for other in range(len(self.total)):
                fill(self.total[k, other], 0)

    def work(self, part: int) -> None:
        self.play.turn()
        for w in range(len(self.rounds)):
            self.rounds[w] += 1
            everyone = 0.0
            for k in range(len(self.total)):
                now, so_far = 0.0, 0.0
                for other in range(len(self.total)):
                    payoff = (self.reward[k, 0, other, w] + self.reward[k, 1, other, w]) / 2
                    self.total[k, other, w] += payoff
                    now += self.counts[k, other] * payoff
                    so_far += self.counts[k, other] * self.total[k, other, w]
                self.means[k + 1, w], self.scores[k, w] = now, so_far / self.rounds[w]
                everyone += now
            self.means[0, w] = everyone / len(self.total)
        self.play.world.settle()


def round_robin(store: Store, contest: Contest, players: Sequence[Player], entries: Sequence[Entry]) -> Loop:
    game, n = contest.game(), len(players)
    offers = game.offers()
    if len(offers) != 2:
        raise InputError(f"environment: {contest.title} needs a game of 2 players, but this one has {len(offers)}")
    for number, (player, entry) in enumerate(zip(players, entries, strict=True)):
        if entry.seats > 1 or entry.role is not None:
            raise InputError(f"learners.{number}: in a {contest.title.lower()}, each learner has 1 seat and no role")
        check_needs(number, player, game, offers)

    # Each learner holds a seat on either side against each opponent, so that it is one group and compiles once.
    seating = Seating.make(store, [offer for _ in players for offer in offers for _ in players])
    needs = {need for player in players for need in player.needs}
    room = set_tables(store.within("tables", n * n).apart(), game, seating.seats, needs)
    places = np.arange(len(room.member)).reshape(n, 2, n, store.width)
    room.member[:] = np.stack([places[:, 0], places[:, 1].swapaxes(0, 1)]).ravel()
    groups = [seating.group(2 * n * k, 2 * n, k) for k in range(n)]
    rules = [player.build(store.apart().within(f"learners.{k}", 2 * n), groups[k]) for k, player in enumerate(players)]
    counts = 1 - np.eye(n) * (n > 1 and not contest.meets_itself())
    kernel = RoundRobin(
        Play(room, line_up(rules), seating.seats),
        seating.seats.reward.reshape(places.shape),
        store.array("total", before=(n, n)),
        store.array("rounds"),
        counts / counts.sum(axis=1, keepdims=True),
        store.series("reward", *(f"reward.{k}" for k in range(n))),
        store.series(*(f"score.{k}" for k in range(n))),
    )
    titles = [player.title for player in players]
    names = [title if titles.count(title) == 1 else f"{title} ({k + 1})" for k, title in enumerate(titles)]

    def seat_name(seat: int) -> str:
        return f"{offers[seat // n].role}, against {names[seat % n]}"

    built = {k: Built(players[k], rules[k], groups[k], seat_name) for k in range(n)}
    return Loop(kernel, 1, game.step_name, "round", lambda: _views(kernel, names), learners=built)


def _views(kernel: RoundRobin, names: list[str]) -> list[View]:
    scores = {f"score.{k}": name for k, name in enumerate(names)}
    rewards = [(f"reward.{k}", name) for k, name in enumerate(names)]
    sets = {
        f"Learners {k + 1} to {min(k + MOST_LINES, len(names))}": dict(rewards[k : k + MOST_LINES])
        for k in range(0, len(names), MOST_LINES)
    }
    return [
        Bars("Ranking", scores, "Mean payoff a round, so far", ranked=True, note="With 95% intervals", rank=0),
        _head_to_head(kernel, names),
        Curves("Payoff", next(iter(sets.values())), "Payoff a round", choices=sets, rank=2),
    ]


def _head_to_head(kernel: RoundRobin, names: list[str]) -> Scene:
    n, frame = len(names), (0.5, len(names) + 0.5)

    def draw() -> list[Shape]:
        means = kernel.total[..., 0] / kernel.rounds[0]
        cells = np.argwhere(np.isfinite(means) & (n <= MOST_LABELLED))
        labels = [Label((other + 1, k + 1), f"{means[k, other]:.3g}", room=0.9) for k, other in cells]
        return [Image(means, frame, frame, opacity=0.6 if labels else 1, name="Mean payoff"), *labels]

    across = {k + 1.0: str(k + 1) for k in range(n)} if n <= MOST_LABELLED else None
    down = {k + 1.0: f"{name}  {k + 1}" for k, name in enumerate(names)}
    note = "Mean payoffs in the first replicate"
    return Scene(
        "Head to head", draw, frame, frame[::-1], ("Opponent", "Learner"), False, across, down, note=note, rank=1
    )


def _unmet(player: Player, contest: Contest) -> str:
    return unmet_anywhere(player, contest.game())


JOINS = [Join(Player, Contest, "a seat in which to act and be paid", round_robin, _unmet, alone=False)]

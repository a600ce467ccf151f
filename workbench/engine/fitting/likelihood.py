"""How likely people's choices are under a learner, which is its own kernel with a seat for each subject."""

from collections.abc import Sequence

import numpy as np

from workbench.core.compiling import Array
from workbench.core.errors import InputError
from workbench.core.experiment import Experiment
from workbench.core.models import Player
from workbench.core.offers import FORGONE
from workbench.core.seats import Seating
from workbench.core.store import Sheet, Store
from workbench.engine.compiling import compiler
from workbench.engine.fitting.people import Game, People, Subjects
from workbench.engine.fitting.replay import History, Replay, relive

LEAST_CHANCE = 1e-9
"""A choice that a model rules out counts as this likely, so that the loss stays finite."""


def no_likelihood(people: People, experiments: Sequence[Experiment]) -> str:
    """Why these learners, an experiment for each game, have no likelihood of these people. Empty if they have."""
    if not people.subjects:
        return "the data are means, and not single choices"
    for subjects in people.subjects:
        game = people.games[subjects.game]
        offer, entries = game.offers[subjects.role], game.entries(subjects.role)
        learners = [experiments[subjects.game].make_stand_ins()[entry] for entry in entries]
        if len(learners) > 1:
            return f"several learners share the role {offer.role}"
        if not isinstance(learners[0], Player) or not learners[0].tells_chances:
            return f"{learners[0].title} gives no chances of its choices"
        if game.world.turns() > 1 or (subjects.others is None and offer.states != 1):
            return "the data do not tell the state in which each choice was made"
        if subjects.others is None and (FORGONE in learners[0].needs or subjects.payoff is None):
            return f"{learners[0].title} needs the partner's action, which the data do not tell"
    return ""


class Likelihood:
    def __init__(self, people: People, compiled: bool = True) -> None:
        self.people, self.compiled = people, compiled
        self._histories = [_history(people.games[each.game], each) for each in people.subjects]
        self._seatings = [
            Seating.make(_store(each), [people.games[each.game].offers[each.role]]) for each in people.subjects
        ]

    def chances(self, experiments: Sequence[Experiment]) -> list[Array]:
        """For each group of subjects, round × subject: the chance of its choice, and 1 where it had stopped."""
        return [replay.chance for replay in self._replays(experiments)]

    def forecasts(self, experiments: Sequence[Experiment]) -> list[Array]:
        """For each group of subjects, block × action: the mean chance, one round ahead."""
        found = []
        for replay, play in zip(self._replays(experiments), self.people.plays, strict=True):
            sums = np.zeros((len(play.edges) - 1, len(replay.weights)))
            np.add.at(sums, np.searchsorted(play.edges, np.arange(len(replay.expected)), "right") - 1, replay.expected)
            found.append(sums / sums.sum(axis=1, keepdims=True).clip(LEAST_CHANCE))
        return found

    def _replays(self, experiments: Sequence[Experiment]) -> list[Replay]:
        learners = {game: experiments[game].make_learners() for game in {each.game for each in self.people.subjects}}
        found = []
        for subjects, history, seating in zip(self.people.subjects, self._histories, self._seatings, strict=True):
            game = self.people.games[subjects.game]
            learner = learners[subjects.game][game.entries(subjects.role)[0]].stand_in(game.world)
            assert isinstance(learner, Player)
            player, weights = learner.build(_store(subjects), seating), np.zeros(seating.most_actions)
            results = np.ones(history.played.shape), np.zeros((len(history.played), len(weights)))
            replay = Replay(player, seating.seats, history, weights, *results)
            if not (self.compiled and compiler.run_compiled(relive, replay)):
                np.errstate(all="ignore")(relive)(replay)
            found.append(replay)
        return found

    def steady(self, mixes: Sequence[Sequence[Array]]) -> list[Array]:
        """The same for players who always mix alike. `mixes` is game × role × action."""
        return [np.where(each.played, mixes[each.game][each.role][each.action], 1) for each in self.people.subjects]

    def losses(self, chances: Sequence[Array]) -> Array:
        """The negative log-likelihood of each unit."""
        losses = np.zeros(self.people.units)
        for subjects, chance in zip(self.people.subjects, chances, strict=True):
            losses -= np.bincount(subjects.unit, np.log(np.fmax(chance, LEAST_CHANCE)).sum(axis=0), len(losses))
        return losses


def _store(subjects: Subjects) -> Store:
    """A world for each subject. None is replicate 0, so no seat is watched."""
    return Store(0, range(1, len(subjects.unit) + 1), {}, Sheet(len(subjects.unit)))


@np.errstate(all="ignore")
def _history(game: Game, subjects: Subjects) -> History:
    """Where the others' actions are known, the world itself says what followed from them."""
    store, offers, role = _store(subjects), game.offers, subjects.role
    seating = Seating.make(store, offers)
    world = game.world.build(store.within("environment"), seating, {FORGONE} if offers[role].forgone else set())
    own, actions = seating.group(role, 1, 0).seats, seating.by_seat(seating.seats.action)
    world.start()

    def rounds_of(array: Array) -> Array:
        return np.repeat(array[None], len(subjects.played), axis=0)

    forgone = own.forgone[:, : len(offers[role].actions) * (subjects.others is not None)]
    parts = own.reward, own.others, own.outcome, own.state, forgone
    history = History(subjects.played.astype(np.uint8), rounds_of(own.state), subjects.action, *map(rounds_of, parts))
    if subjects.others is None:
        history.reward[:] = subjects.payoff
        return history
    rest = [seat for seat in range(len(offers)) if seat != role]
    for t, others in enumerate(subjects.others):
        history.before[t] = own.state
        actions[role], actions[rest] = (
            subjects.action[t],
            np.unravel_index(others, [len(offers[r].actions) for r in rest]),
        )
        meant = actions.copy()
        world.step()
        if (actions != meant).any():
            raise InputError("environment: its noise changes actions, and the data are those played; set it to 0")
        for recorded, part in zip(history[3:], parts, strict=True):
            recorded[t] = part
        world.settle()
    return history

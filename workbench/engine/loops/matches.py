"""The task of playing well: genomes become policies, and all their matches run at once as a batch of worlds."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.contracts.control import ANY_ACTION, Filmed, takes_amounts
from workbench.core.contracts.genomes import Population
from workbench.core.errors import InputError, located
from workbench.core.experiment import Entry
from workbench.core.models import Evolver, Learner, Player, World
from workbench.core.numerics.vectors import either, fill
from workbench.core.seats import GOING_ON, Seating
from workbench.core.store import Store, check_size
from workbench.core.views import Curves, View
from workbench.engine.loops import Built
from workbench.engine.loops.film import filmed
from workbench.engine.loops.interaction import Play
from workbench.engine.loops.lineup import line_up
from workbench.engine.loops.match_views import acting, called, moves_view
from workbench.engine.loops.placing import check_needs, unmet_anywhere
from workbench.engine.loops.task import Task

SHOWN_MOVES = 30
"""How much of each match is kept for the picture."""
MOST_EFFORT = 2**29
"""The most arithmetic in one move of all the matches, which is as soon as a run can pause."""


@compiled
class Matches(NamedTuple):
    play: Play
    population: Population
    members: Array
    """The genome in each seat that the population holds."""
    weight: Array
    """How much each such seat counts. A twin is one opponent, though the member sits on both sides."""
    opponents: float
    reward: Array
    action: Array
    outcome: Array
    """These three are the population's part of the seats."""
    playing: Array
    """Whether each place is still in its first episode, the only one that counts."""
    retiring: Array
    """In a world of one seat, its `moving`, so that a place whose episode is over need not think. Else empty."""
    lasted: Array
    """The steps of each place's episode so far."""
    total: Array
    firsts: Array
    """How often each place chose the first action."""
    opening: Array
    """Move × place, for all the seats."""
    share: Array
    """One series in a game, else none."""
    turns: int
    turns_a_step: int
    steps_counted: int
    """What the total payoff is divided by: 1 for a return, or else the steps of a match."""

    def work(self, turn: int) -> None:
        if turn == 0:
            self.play.start()
            fill(self.total, 0)
            fill(self.firsts, 0)
            fill(self.playing, 1)
            fill(self.lasted, 0)
        self.play.turn()
        if (turn + 1) % self.turns_a_step == 0:
            for i in range(len(self.total)):
                self.total[i] += either(self.playing[i], self.reward[i], 0.0)
            for i in range(len(self.total)):
                self.firsts[i] += self.action[i] == 0
            for i in range(len(self.total)):
                self.lasted[i] += self.playing[i]
                self.playing[i] &= self.outcome[i] == GOING_ON
        if turn < len(self.opening):
            for i in range(self.opening.shape[1]):
                self.opening[turn, i] = self.play.seats.action[i]
        self.play.world.settle()
        for i in range(len(self.retiring)):
            self.retiring[i] &= self.playing[i]
        if turn == self.turns - 1:
            self.score()

    def score(self) -> None:
        """Fitness is the mean over all of a member's matches."""
        fitness, steps = self.population.fitness, self.turns // self.turns_a_step
        for w in range(len(fitness)):
            fill(fitness[w], 0)
            firsts = 0.0
            for seat in range(len(self.members)):
                fitness[w, self.members[seat]] += self.weight[seat] * self.total[seat * len(fitness) + w]
                firsts += self.firsts[seat * len(fitness) + w]
            for member in range(fitness.shape[1]):
                fitness[w, member] /= self.opponents * self.steps_counted
            if len(self.share):
                self.share[0, w] = firsts / (len(self.members) * steps)


def arrange_matches(
    store: Store, world: World, learners: Sequence[Learner], entries: Sequence[Entry], role: int, bred: Kernel
) -> Task:
    """Each member meets every seat of the other learners; with none, the population plays a round robin."""
    population = bred.population
    offers, size = world.offers(), population.fitness.shape[1]
    evolver = next(learner for learner in learners if isinstance(learner, Evolver))
    field = [(k, learner, entries[k].seats) for k, learner in enumerate(learners) if isinstance(learner, Player)]
    round_robin = len(offers) == 2 and not field
    opponents = size if round_robin else sum(seats for *_, seats in field) or evolver.trial_count()
    check_size(size * opponents * 8 * len(offers))
    if size * opponents * evolver.effort(population) > MOST_EFFORT:
        raise InputError("population: so many genomes of this size take too long to play; use fewer or smaller ones")
    if round_robin:
        row, column = np.divmod(np.arange(size * size), size)
        meet = (row < column if world.symmetric else row != column) | (row == column) & (
            evolver.meets_itself() or size == 1
        )
        members, matches = np.concatenate([row[meet], column[meet]]), int(meet.sum())
        weight = np.tile(np.where(row == column, 0.5 if world.symmetric else 1.0, 1.0)[meet], 2)
    else:
        members, matches = np.tile(np.arange(size), opponents), size * opponents
        weight = np.ones(matches)

    # Seen from a learner, each match is one more seat in the same replicate.
    inner = store.within("matches", matches).apart()
    tables = Seating.make(inner, offers)
    needs = {need for each in learners for need in each.needs}
    game = world.build(inner.within("environment"), tables, needs)
    everyone = replace(tables, offers=[offer for offer in offers for _ in range(matches)], worlds=store.width)
    held = everyone.group(0 if round_robin else role * matches, len(members), 0)
    own = store.apart().within("policy", len(members))
    groups, first = [evolver.policy(store.apart(), held, population, members)], (1 - role) * matches
    rivals = {}
    for k, player, seats in field:
        group = everyone.group(first, seats * size, k)
        groups.append(player.build(store.apart().within(f"learners.{k}", seats * size), group))
        rivals[k] = Built(player, groups[-1], group, lambda seat: f"Against member {seat % size + 1}")
        first += seats * size

    steps = evolver.trial_length(offers[role])
    actions = () if ANY_ACTION in evolver.needs and takes_amounts(offers[role]) else offers[role].actions
    turns, episodic = steps * world.turns(), len(offers) == 1 and offers[role].horizon > 0
    shares = [f"share.{role}.0"] if actions and not episodic else []
    kernel = Matches(
        Play(game, line_up(groups), tables.seats),
        population,
        members,
        weight,
        float(weight.sum() / size),
        held.seats.reward,
        held.seats.action,
        held.seats.outcome,
        playing=own.array("playing", np.uint8, below=2),
        retiring=held.seats.moving[: None if episodic else 0],
        lasted=own.array("lasted", np.uint32),
        total=own.array("total"),
        firsts=own.array("firsts", np.uint32),
        opening=inner.within("seats", len(offers)).array("opening", np.uint8, before=(min(turns, SHOWN_MOVES),)),
        share=store.series(*shares),
        turns=turns,
        turns_a_step=world.turns(),
        steps_counted=1 if episodic else steps,
    )
    names = [player.title for _, player, seats in field for _ in range(seats)]
    axis = "Return" if episodic else f"Payoff a {world.step_name.lower()}"

    def views() -> list[View]:
        rank, shown = min(evolver.shown_rank(), size), []
        if isinstance(world, Filmed):
            shown += filmed([world.picture(game)], world, needs, acting(evolver, bred, offers[0]), called(rank))
        if actions:
            shown.append(moves_view(kernel, rank, matches, role, names, actions))
        for share in shares:
            shown.append(Curves(f"Share of moves: {actions[0]}", {share: actions[0]}, "Share of moves", span=(0, 1)))
        if len(offers) == 2:
            # A learning player's payoff has this title too, so variants of both kinds can share a plot.
            shown.append(Curves("Payoff", {"fitness.mean": "Population"}, axis, rank=5))
        return shown

    return Task(kernel, turns, "move", axis, views, opponents=rivals)


def check_field(world: World, learners: Sequence[Learner], entries: Sequence[Entry]) -> None:
    """An evolving population plays itself, or else a field made of all the other learners."""
    offers = world.offers()
    bred = [entry for learner, entry in zip(learners, entries, strict=True) if isinstance(learner, Evolver)]
    with located("learners"):
        if len(bred) > 1:
            raise InputError("only one population can evolve at a time")
        if len(entries) > 1 and len(offers) == 1:
            raise InputError(f"{world.title} has 1 seat, so an evolving population has no opponents in it")
        if bred[0].seats > (len(offers) if len(entries) == 1 else 1):
            raise InputError("an evolving population takes one seat; its size is its parameter 'population'")
        if len(entries) == 1 and len({len(offer.actions) for offer in offers}) > 1:
            raise InputError("a population can play itself only if both seats have as many actions; add an opponent")
    for number, learner in enumerate(learners):
        check_needs(number, learner, world, offers)


def unmet_for_matches(evolver: Evolver, world: World) -> str:
    return "a world of one or two seats" if len(world.offers()) > 2 else unmet_anywhere(evolver, world)

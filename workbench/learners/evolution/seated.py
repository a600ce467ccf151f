"""The genetic algorithm in a world's seats, where a string is a player or one of a player's ideas (Vriend 2000)."""

from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.contracts.what_if import WHAT_IF
from workbench.core.errors import InputError
from workbench.core.models import Player, World
from workbench.core.numerics.vectors import fill
from workbench.core.offers import FORGONE, STATES, Need, Offer
from workbench.core.seats import GOING_ON, Seating, Seats, mean_over_seats
from workbench.core.showing.explaining import Equation, Explanation, Sentence, Traced, short
from workbench.core.showing.traces import Trace, note
from workbench.core.store import Store
from workbench.core.views import Curves, View
from workbench.learners.evolution.coding import Layout, reply_bits
from workbench.learners.evolution.gene_views import diversity_view, genes_view, phenotypes_view
from workbench.learners.evolution.pedigree import explain_strings, make_pedigree
from workbench.learners.evolution.pools import Pools, Renewal
from workbench.learners.evolution.readers import reads_amounts, reads_choices
from workbench.learners.evolution.selection import kept_members, make_selection, parents_needed

if TYPE_CHECKING:
    from workbench.learners.evolution.genetic_algorithm import GeneticAlgorithm

MOST_WORDS = 2**21
"""The most words of genes that one step may handle, which keeps a step well under a second."""
ACTION = Need("a choice among actions, or numbers to set", lambda offer: bool(offer.actions or offer.amounts))
ONE_ACTION = Need("strings that ignore the state, for an election or for hindsight", lambda offer: offer.states == 1)


@compiled
class Seated(NamedTuple):
    """Each place plays one string for a trial, scores it, and takes up the next."""

    seats: Seats
    pools: Pools
    reader: Kernel
    pool: Array
    """Each place's pool."""
    first: Array
    served: Array
    """Each pool's first place, and how many seats it serves."""
    trial_length: Array
    interval: int
    social: bool
    hindsight: bool
    playing: Array
    total: Array
    moves: Array
    done: Array
    """How many trials each pool has had since its last generation."""
    judges: Array
    series: Array
    trace: Trace

    def start(self) -> None:
        self.pools.start()
        fill(self.done, 0)
        for i in range(len(self.pool)):
            self.take_up(i)

    def take_up(self, i: int) -> None:
        worlds = self.series.shape[1]
        self.playing[i] = i // worlds if self.social else self.pools.next_member(self.pool[i])
        self.total[i] = self.moves[i] = 0

    def act(self) -> None:
        for i in range(len(self.pool)):
            if self.seats.moving[i]:
                self.reader.play(self.pools.genes[self.pool[i], self.playing[i]], i)

    def learn(self) -> None:
        for i in range(len(self.pool)):
            if self.seats.paid[i]:
                self.total[i] += self.seats.reward[i]
                self.moves[i] += 1
            if self.trial_over(i):
                self.score(i)
        for i in range(len(self.pool)):
            if self.trial_over(i):
                p = self.pool[i]
                if self.done[p] >= max(self.interval * self.served[p], self.pools.owed[p]):
                    self.breed(p, i)
                self.take_up(i)

    def trial_over(self, i: int) -> bool:
        return self.seats.paid[i] != 0 and (self.moves[i] >= self.trial_length[i] or self.seats.outcome[i] != GOING_ON)

    def score(self, i: int) -> None:
        pools, p = self.pools, self.pool[i]
        self.done[p] += 1
        if self.hindsight:
            for member in range(len(self.judges)):
                self.credit(i, member, self.reader.would_pay(pools.genes[p, member], i))
        else:
            self.credit(i, self.playing[i], self.total[i] / self.trial_length[i])

    def credit(self, i: int, member: int, payoff: float) -> None:
        pools, p = self.pools, self.pool[i]
        before = pools.fitness[p, member]
        pools.score(p, member, payoff)
        if self.trace.follows(i) and member == self.playing[i]:
            note(self.trace, member, payoff, pools.trials[p, member], before, pools.fitness[p, member])

    def breed(self, p: int, i: int) -> None:
        """The pool's seats judge its members in turn. Place i has just played, and stands in for any that has not."""
        pools = self.pools
        for member in range(len(self.judges)):
            place = self.first[p] + member % self.served[p] * self.series.shape[1]
            self.judges[member] = place if self.seats.paid[place] else i
        pools.breed(p, self.judges)
        self.done[p] = 0
        if self.hindsight:
            for member in pools.renewal.ranking[pools.renewal.kept :]:
                pools.fitness[p, member] = self.reader.would_pay(pools.genes[p, member], self.judges[member])

    def observe(self) -> None:
        for k in range(len(self.series)):
            mean_over_seats(self.pools.summary[k], self.series[k])


class SeatedAlgorithm(Player):
    """Stands in for the genetic algorithm, whose parameters it reads."""

    title = "Genetic algorithm"
    heavy = True

    def __init__(self, ga: "GeneticAlgorithm", world: World) -> None:
        super().__init__()
        offers = set(world.offers())
        self.ga, self.arrangement, self.reacts = ga, ga.arranged(world), ga.reacts(world)
        looks_back = ga.election or ga.scoring == "hindsight"
        can_ask = all(map(WHAT_IF.met, offers)) and not world.rematches
        asking = WHAT_IF if can_ask or not all(offer.actions for offer in offers) else FORGONE
        vars(self)["needs"] = (ACTION, *[STATES] * self.reacts, *[asking, *[ONE_ACTION] * self.reacts] * looks_back)

    def served(self, group: Seating) -> list[int]:
        """How many seats each population serves. Seats that share one offer are the same kind of player."""
        if self.arrangement == "co-evolution":
            return [len(list(alike)) for _, alike in groupby(group.offers)]
        return [1] * len(group.offers) if self.arrangement == "individual" else [len(group.offers)]

    def trial_length(self, offer: Offer) -> int:
        return self.ga.trial_length(offer) if offer.horizon or (self.reacts and offer.states > 1) else 1

    def build(self, store: Store, group: Seating) -> Seated:
        ga, served, worlds = self.ga, self.served(group), group.worlds
        states, chances = max(offer.states for offer in group.offers) if self.reacts else 1, ga.genome == "chances"
        reader: Kernel
        if all(offer.actions for offer in group.offers):
            layout = Layout(states, reply_bits(group.offers, chances))
            reader = reads_choices(store, group, ga.code(layout), self.reacts, chances)
        else:
            layout = Layout(states * group.seats.amounts.shape[1], ga.precision)
            reader = reads_amounts(store, group, ga.code(layout), self.reacts)
        size = served[0] if self.arrangement == "social" else max(ga.population, *served)
        words = layout.genes if ga.genes == "real" else -(-layout.bits // 64)
        if (len(group.offers) if ga.scoring == "hindsight" else len(served)) * size * words > MOST_WORDS:
            raise InputError("population: so many strings in so many seats take too long; use fewer of either")
        shared = replace(store, copies=len(served), serving=tuple(np.repeat(range(len(served)), served).tolist()))
        pools = np.arange(len(served) * worlds).reshape(-1, worlds)
        return Seated(
            group.seats,
            self.pools(shared.within("pools"), layout, size, reader),
            reader,
            pool=np.repeat(pools, served, axis=0).ravel(),
            first=(np.cumsum([0, *served[:-1]])[:, None] * worlds + np.arange(worlds)).ravel(),
            served=np.repeat(served, worlds),
            trial_length=group.each(self.trial_length, np.int64),
            interval=ga.interval,
            social=self.arrangement == "social",
            hindsight=ga.scoring == "hindsight",
            playing=store.array("playing", np.int64, below=size),
            total=store.array("total"),
            moves=store.array("moves", np.int64),
            done=shared.array("done", np.int64),
            judges=store.scratch((size,), np.int64),
            series=store.series(*series_names(group)),
            trace=store.trace("trial", "member# payoff count# earlier fitness"),
        )

    def pools(self, store: Store, layout: Layout, size: int, reader: Kernel) -> Pools:
        ga, ideas = self.ga, self.arrangement == "individual"
        genes, operators = ga.strings(store, layout, size, ga.genes == "real")
        kept = kept_members(ga.kept_share, size)
        eligible, born = kept if ga.kept_breed and kept else size, parents_needed(size, kept)
        renewal = Renewal(
            operators,
            reader,
            make_selection(store, ga.selection, ga.tournament_size, eligible, born),
            kept,
            ga.election,
            ranking=store.scratch((size,), np.int64),
            eligible=store.scratch((eligible,)),
            children=store.scratch((born, genes.shape[2]), genes.dtype),
            worth=store.scratch((born,)),
            pedigree=make_pedigree(store, genes),
        )
        return Pools(
            genes,
            store.array("fitness", after=(size,)),
            store.array("trials", np.int64, after=(size,), below=2**62),
            renewal,
            store.streams(),
            queue=store.array("queue", np.int64, after=(size,), below=size),
            waiting=store.array("waiting", np.int64, below=size + 1),
            owed=store.array("owed", np.int64),
            ideas=ideas,
            drawing=make_selection(store.within("drawing"), ga.selection, ga.tournament_size, size, 1),
            tries_founders=ga.scoring != "hindsight",
            tries_children=ga.scoring == "trial" or (ga.scoring == "inherited" and not ideas),
            summary=store.array("summary", before=(3,), limit=None),
        )

    def views(self, kernel: Seated, group: Seating) -> list[View]:
        best, mean, diversity = series_names(group)
        pools, operators = kernel.pools, kernel.pools.renewal.operators
        firsts = kernel.first[:: group.worlds] // group.worlds
        names = [group.seat_name(seat) for seat in firsts[:8]] if len(firsts) > 1 else ["Population"]
        note = "Of the last generation" + (", on average over the populations" if len(firsts) > 1 else "")
        genes, fitness = pools.genes[:: group.worlds], pools.fitness[:: group.worlds]
        return [
            Curves("Fitness", {best: "Best", mean: "Mean"}, "Payoff of a string", note=note, rank=2),
            replace(genes_view(genes, fitness, operators), rank=2),
            *phenotypes_view(genes, kernel.reader, [group.offers[seat] for seat in firsts], names),
            replace(diversity_view(diversity, operators), rank=3),
        ]

    def explain(self, kernel: Seated, group: Seating, traced: Traced) -> Explanation:
        renewal, trial = kernel.pools.renewal, traced["trial"]
        if trial:
            yield Sentence(f"It played string {trial.member + 1}, which scored {short(trial.payoff)}.")
        yield Equation(
            "A string's fitness is the mean of its n scores since the last generation.",
            r"`fitness:f` \gets `earlier:f` + \frac{`payoff:\pi` - `earlier`}{`count:n`}",
            trial,
        )
        born = len(renewal.ranking) - renewal.kept
        traced = Traced(traced.seat, {name.removeprefix("pools."): notes for name, notes in traced.notes.items()})
        yield from explain_strings(traced, renewal.operators, 2 * (born > 0), "mutation_size", renewal.election)
        if renewal.election:
            yield Sentence("Of the parents and their children, the two that would just have paid best are elected.")
        yield from self.ga.explain_parents(renewal.selection, traced)


def series_names(group: Seating) -> list[str]:
    """The first learner's are the same as in any other evolution."""
    return [name + f".{group.entry}" * (group.entry > 0) for name in ("fitness.best", "fitness.mean", "diversity")]

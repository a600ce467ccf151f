"""What every kind of genome shares: a generation of selection, mating and mutation."""

from typing import Any, NamedTuple

from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.contracts.genomes import GENES_A_PART, Population
from workbench.core.models import Evolver, World
from workbench.core.numerics.vectors import copy
from workbench.core.offers import Offer
from workbench.core.parameters import Choice, Flag, Integer, Number
from workbench.core.showing.explaining import Equation, Explanation, Traced
from workbench.core.store import Store
from workbench.learners.evolution.pedigree import Pedigree, make_pedigree
from workbench.learners.evolution.selection import (
    SCHEMES,
    Selection,
    explain_selection,
    kept_members,
    make_selection,
    parents_needed,
)


@compiled
class Breeding(NamedTuple):
    """`operators` is a kernel that knows the kind of genome: it can `found`, `mate`, `mutate` and tell `diversity`."""

    population: Population
    selection: Selection
    operators: Kernel
    streams: Array
    children: Array
    """With a row to spare, for the sibling of an odd child."""
    champion: Array
    diversity: Array
    block: int
    """How many members mutate in one part."""
    parts: int
    pedigree: Pedigree

    def start(self) -> None:
        genes = self.population.genes
        for w in range(genes.shape[0]):
            for member in range(genes.shape[1]):
                self.operators.found(genes[w, member], self.streams, w)
            copy(genes[w, 0], self.champion[w])

    def breed(self, part: int) -> None:
        first = self.selection.kept + part * self.block
        for w in range(len(self.streams)):
            if part == 0:
                self.reproduce(w)
            self.operators.mutate(self.population.genes[w, first : first + self.block], self.streams, w)
            self.pedigree.mutated(w, self.population.genes[w, self.selection.kept :])

    def reproduce(self, w: int) -> None:
        """Replace the members by those that are kept, and then the children of the chosen parents."""
        selection, children, streams, members = self.selection, self.children, self.streams, self.population.genes[w]
        selection.select(self.population.fitness[w], streams, w)
        for k in range(selection.kept):
            copy(members[selection.ranking[k]], children[k])
        for k in range(selection.kept, len(members), 2):
            pair = selection.parents[k - selection.kept :]
            cuts = self.operators.mate(members[pair[0]], members[pair[1]], children[k], children[k + 1], streams, w)
            if k == selection.kept:
                self.pedigree.mated(w, members, self.population.fitness[w], pair[0], pair[1], cuts, children[k:])
        for k in range(len(members)):
            copy(children[k], members[k])

    def observe(self) -> None:
        for w in range(len(self.streams)):
            self.diversity[w] = self.operators.diversity(self.population.genes[w])
            self.crown(w)

    def crown(self, w: int) -> None:
        """The champion is the first of the fittest. Members stand in random order, after those that were kept."""
        fitness, fittest = self.population.fitness[w], 0
        for member in range(len(fitness)):
            fittest = member if fitness[member] > fitness[fittest] else fittest
        copy(self.population.genes[w, fittest], self.champion[w])


def in_a_world(model: Any, environment: Any) -> bool:
    return isinstance(environment, World)


class Breeder(Evolver):
    """An evolver whose subclass supplies the kind of genome."""

    population = Integer(50, 1, 10_000, log=True, label="Population", symbol="N", live=False, help="How many members.")
    selection = Choice(
        "tournament",
        SCHEMES,
        label="Selection",
        help="How parents are drawn: the best of a few, in proportion to fitness, by rank, by Axelrod's "
        "max(0, 1 + z-score), or blindly. Roulette subtracts the lowest fitness if that is negative.",
    )
    tournament_size = Integer(
        2,
        1,
        100,
        log=True,
        label="Tournament size",
        symbol="k",
        used=lambda model, _: model.selection == "tournament",
        help="How many members are drawn for each tournament. The fittest becomes a parent.",
    )
    kept_share = Number(
        0,
        0,
        1,
        label="Kept share",
        symbol="ρ",
        help="The fittest share lives on unchanged. Above 0, at least one member does.",
    )
    plays_twin = Flag(
        True,
        label="Plays its own twin",
        live=False,
        used=lambda model, environment: in_a_world(model, environment) and len(environment.offers()) > 1,
        help="Whether a member also meets a copy of itself in a round robin.",
    )
    trial_steps = Integer(
        100,
        1,
        100_000,
        log=True,
        label="Trial length",
        live=False,
        used=lambda model, environment: in_a_world(model, environment) and not environment.offers()[0].horizon,
        help="For how many steps a member plays, in a world without episodes.",
    )
    trials = Integer(
        1,
        1,
        100,
        log=True,
        label="Trials",
        live=False,
        used=lambda model, environment: in_a_world(model, environment) and len(environment.offers()) == 1,
        help="How many episodes each member plays. Its fitness is their mean, so more make luck count for less.",
    )
    on_show = Integer(
        1,
        1,
        10_000,
        log=True,
        label="Member on show",
        used=in_a_world,
        help="Whose moves the pictures follow, by rank: 1 is the fittest. It has no effect on the run.",
    )

    def breeding(
        self, store: Store, genes: Array, length: int, operators: Kernel, below: int | None = None
    ) -> Breeding:
        """`genes` is state with the shape replicate × member × gene, and `below` is as it was declared for them."""
        size, kept = self.population, kept_members(self.kept_share, self.population)
        selection = make_selection(store, self.selection, self.tournament_size, size, parents_needed(size, kept), kept)
        population = Population(genes, store.array("fitness", after=(size,)), length)
        children = store.scratch((size + 1, genes.shape[2]), genes.dtype)
        block = max(GENES_A_PART // length, 1)
        return Breeding(
            population,
            selection,
            operators,
            store.streams(),
            children,
            champion=store.array("champion", genes.dtype, after=genes.shape[2:], below=below),
            diversity=store.series("diversity")[0],
            block=block,
            parts=-(-size // block),
            pedigree=make_pedigree(store, genes),
        )

    def explain_parents(self, selection: Selection, traced: Traced) -> Explanation:
        yield from explain_selection(selection, traced["selection"])
        if self.kept_share:
            yield Equation(
                "The fittest of the N members live on unchanged.",
                r"\text{kept} \approx `kept_share:\rho` * `population`",
            )

    @property
    def born(self) -> int:
        """How many children each generation has."""
        return self.population - kept_members(self.kept_share, self.population)

    def meets_itself(self) -> bool:
        return self.plays_twin

    def trial_length(self, offer: Offer) -> int:
        return offer.horizon or self.trial_steps

    def trial_count(self) -> int:
        return self.trials

    def shown_rank(self) -> int:
        return self.on_show

"""The genetic algorithm (Holland 1975)."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.core.compiling import Array, Kernel
from workbench.core.contracts.genomes import Bits, Population, Purpose, Reals, pack
from workbench.core.errors import InputError
from workbench.core.models import Environment, Landscape, Learner, World
from workbench.core.offers import CHOICE, STATES, Offer
from workbench.core.parameters import Choice, Flag, Integer, Number, Text
from workbench.core.seats import Seating
from workbench.core.showing.explaining import Explanation, Traced
from workbench.core.store import Store
from workbench.core.views import Curves, View
from workbench.learners.evolution.bit_strings import BitStrings
from workbench.learners.evolution.breeding import Breeder, Breeding, in_a_world
from workbench.learners.evolution.coding import BitCode, Layout, RealCode, reply_bits
from workbench.learners.evolution.crossover import CROSSOVERS, rate_setting
from workbench.learners.evolution.gene_views import diversity_view, genes_view
from workbench.learners.evolution.invasion import invaded
from workbench.learners.evolution.pedigree import explain_strings
from workbench.learners.evolution.points import as_points
from workbench.learners.evolution.real_vectors import RealVectors
from workbench.learners.evolution.reply_table import reply_table
from workbench.learners.evolution.seated import SeatedAlgorithm

ARRANGEMENTS = ("automatic", "matches", "social", "individual", "co-evolution", "one-population")
Used = Callable[[Any, Any], bool]


def seated(model: Any, environment: Any) -> bool:
    return model.arranged(environment) != "matches"


def takes_bits(environment: Any) -> bool:
    return isinstance(environment, Landscape) and isinstance(environment.genome(), Bits)


def has_bits(model: Any, environment: Any) -> bool:
    return model.genes == "bits" or takes_bits(environment)


def chooses(environment: Any) -> bool:
    return isinstance(environment, World) and all(offer.actions for offer in environment.offers())


def has_mutants(model: Any, environment: Any) -> bool:
    return bool(model.mutant) and has_bits(model, environment) and not seated(model, environment)


def only(name: str, used: Used) -> Any:
    """One of every breeder's parameters, which here matters in fewer cases."""
    inherited = Breeder.parameters()[name]
    return replace(inherited, used=lambda model, world: inherited.used(model, world) and used(model, world))


def _breeding(kernel: Kernel) -> Breeding:
    return kernel if isinstance(kernel, Breeding) else _breeding(kernel.breeding)


class GeneticAlgorithm(Breeder):
    """A population of strings: the fitter become parents, and each pair's two children mix and mutate their genes.

    In a game or a market a string is a table of replies. It can be a whole player, or one of a player's ideas.
    """

    id = "ga"
    title = "Genetic algorithm"
    needs = (CHOICE, STATES)
    breeds = (Bits, Reals, Offer)

    population = only("population", lambda model, world: model.arranged(world) != "social")
    plays_twin = only("plays_twin", lambda model, world: not seated(model, world))
    on_show = only("on_show", lambda model, world: not seated(model, world))
    trials = only("trials", lambda model, world: not seated(model, world))
    trial_steps = only("trial_steps", lambda model, world: not seated(model, world) or model.reads_state)

    arrangement = Choice(
        "automatic",
        ARRANGEMENTS,
        label="Arrangement",
        live=False,
        used=in_a_world,
        help="Social: each seat is one string, and all breed together. Individual: each seat has a population of "
        "ideas. Co-evolution: each kind of player has a population, whose members take turns in its seats. One "
        "population: its members take turns in all the seats. Matches: every member plays whole matches in each "
        "generation. Automatic is matches in games of one or two seats, and individual in markets.",
    )
    interval = Integer(
        1,
        1,
        100_000,
        log=True,
        label="Trials a generation",
        used=seated,
        help="The fewest trials that each seat plays between generations. A generation also waits for untried strings.",
    )
    scoring = Choice(
        "trial",
        ("trial", "inherited", "hindsight"),
        label="Scoring",
        used=seated,
        help="Trial: every new string is tried before the next generation. Inherited: a new idea takes its parents' "
        "mean fitness until it is used. Hindsight: every string is scored each period by what it would have paid.",
    )
    reads_state = Flag(
        False,
        label="Reads the state",
        live=False,
        used=lambda model, world: (
            seated(model, world) and world.offers()[0].states > 1 and not world.offers()[0].horizon
        ),
        help="Whether a string holds a reply for each state, and not just one action. With episodes, it always does.",
    )
    election = Flag(
        False,
        label="Election",
        used=seated,
        help="Arifovic's operator: of two parents and their children, the two that would just have paid best go on.",
    )
    kept_breed = Flag(
        False,
        label="Only the kept breed",
        used=lambda model, world: seated(model, world) and model.kept_share > 0,
        help="Whether parents are drawn from the kept share alone.",
    )
    genes = Choice(
        "bits",
        ("bits", "real"),
        label="Genes",
        live=False,
        used=lambda _, environment: not takes_bits(environment),
        help="Whether a number or a choice is spelled in binary, or is one real gene.",
    )
    precision = Integer(
        16,
        1,
        52,
        label="Bits a number",
        live=False,
        used=lambda model, world: model.genes == "bits" and not takes_bits(world) and not chooses(world),
        help="How many bits spell each number.",
    )
    crossover = Choice("one-point", CROSSOVERS, label="Crossover", help="How a child mixes its two parents.")
    crossover_rate = rate_setting(1)
    mutation = Number(
        0.01, 0, 1, log=True, label="Mutation", symbol="μ", help="The chance that a bit flips, or a gene gets noise."
    )
    mutation_size = Number(
        0.1,
        0,
        1,
        log=True,
        label="Mutation size",
        symbol="σ",
        used=lambda model, environment: not has_bits(model, environment),
        help="The standard deviation of a real gene's noise, as a share of the gene's range.",
    )
    genome = Choice(
        "replies",
        ("replies", "chances"),
        label="Genome",
        live=False,
        used=lambda _, environment: chooses(environment),
        help="What a string holds for each state: an action, or the chance of the first of two actions.",
    )
    founder = Text(
        "",
        "[01]*",
        "made of 0 and 1",
        label="Founder",
        live=False,
        used=has_bits,
        help="Bits that every member starts with, followed by zeros. If empty, the first generation is random.",
    )
    mutant = Text(
        "",
        "[01]*",
        "made of 0 and 1",
        label="Mutant",
        live=False,
        used=lambda model, environment: has_bits(model, environment) and not seated(model, environment),
        help="The bits of an invader, followed by zeros. If given, the Invasion view has a button that sends some in.",
    )
    mutants = Integer(
        3, 1, 10_000, log=True, label="Mutants in a band", used=has_mutants, help="How many members a band replaces."
    )
    invasions = Integer(
        0, 0, 10_000, log=True, label="Bands sent", used=has_mutants, help="Each rise sends one band of mutants in."
    )

    @classmethod
    def parameters(cls) -> dict[str, Any]:
        """The arrangement comes first, as the meaning of the rest depends on it."""
        declared = super().parameters()
        return {"arrangement": declared["arrangement"]} | declared

    def arranged(self, environment: Environment) -> str:
        """The arrangement in force. Without seats, a population breeds in whole generations, as it does in matches."""
        if not isinstance(environment, World):
            return "matches"
        if self.arrangement != "automatic":
            return self.arrangement
        offers = environment.offers()
        return "matches" if len(offers) <= 2 and chooses(environment) and not offers[0].values else "individual"

    def stand_in(self, environment: Environment) -> Learner:
        if isinstance(environment, World) and seated(self, environment):
            return SeatedAlgorithm(self, environment)
        return self

    def reacts(self, world: World) -> bool:
        """Whether a string in a seat holds a reply for each state."""
        return self.reads_state or world.offers()[0].horizon > 0

    def code(self, layout: Layout) -> Kernel:
        return RealCode(layout.genes) if self.genes == "real" else BitCode(layout.field_bits)

    def strings(self, store: Store, layout: Layout, size: int, real: bool) -> tuple[Array, Kernel]:
        """The genes of `size` members for each place of the store, and the operators that suit them."""
        crossing = CROSSOVERS.index(self.crossover), self.crossover_rate
        if real:
            genes, spread = store.array("genes", after=(size, layout.genes), below=2), [0.0, 1.0]
            spreads = np.tile(spread, (layout.genes, 1))
            return genes, RealVectors(*crossing, self.mutation, self.mutation_size, spreads, True)
        genes = store.array("genes", np.uint64, after=(size, -(-layout.bits // 64)))
        founder, tally = self.packed("founder", layout), store.scratch((64,), np.int64)
        return genes, BitStrings(layout.bits, *crossing, self.mutation, founder, tally)

    def packed(self, name: str, layout: Layout) -> Array:
        """The string that a parameter spells out, or no words at all if it is empty."""
        text = self.values[name]
        if len(text) > layout.bits:
            raise InputError(f"{name}: has {len(text):,} bits, but a string here has {layout.bits:,}")
        return pack(np.frombuffer(text.ljust(layout.bits if text else 0, "0").encode(), np.uint8) == ord("1"))

    def layout(self, purpose: Purpose) -> Layout:
        if isinstance(purpose, Offer):
            history_bits = (purpose.states - 1).bit_length() if purpose.history else 0
            return Layout(purpose.states, reply_bits([purpose], self.genome == "chances"), history_bits)
        assert isinstance(purpose, Bits | Reals)
        return Layout(purpose.length, 1) if isinstance(purpose, Bits) else Layout(len(purpose.bounds), self.precision)

    def build(self, store: Store, purpose: Purpose) -> Kernel:
        layout, real = self.layout(purpose), self.genes == "real" and not isinstance(purpose, Bits)
        genes, operators = self.strings(store, layout, self.population, real)
        kernel: Kernel = self.breeding(store, genes, layout.genes if real else layout.bits, operators)
        self.path = store.prefix
        if self.mutant and not real:
            kernel = invaded(store, kernel, self.packed("mutant", layout), self.mutants, self.invasions)
        return as_points(store, kernel, self.code(layout), purpose) if isinstance(purpose, Reals) else kernel

    def views(self, kernel: Kernel, purpose: Purpose) -> list[View]:
        kernel = _breeding(kernel)
        genes, fitness, _ = kernel.population
        views = [genes_view(genes[:1], fitness[:1], kernel.operators), diversity_view("diversity", kernel.operators)]
        if self.mutant and isinstance(kernel.operators, BitStrings):
            buttons = {"Send mutants": lambda: {f"{self.path}invasions": self.invasions + 1}}
            lines, note = {"mutants": "Mutants"}, "The mutants and their descendants"
            views.append(Curves("Invasion", lines, "Share of members", (0, 1), note=note, rank=0, buttons=buttons))
        return views

    def explain(self, kernel: Kernel, purpose: Purpose, traced: Traced) -> Explanation:
        breeding: Kernel = _breeding(kernel)
        yield from explain_strings(traced, breeding.operators, self.born, "mutation_size")
        yield from self.explain_parents(getattr(breeding.selection, "selection", breeding.selection), traced)

    def policy(self, store: Store, group: Seating, population: Population, members: Array) -> Kernel:
        code = self.code(self.layout(group.offers[0]))
        return reply_table(store, group, population, members, code, self.genome == "chances")

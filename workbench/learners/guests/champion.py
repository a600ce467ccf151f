"""One evolved genome, taken out of its population to play on its own."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from workbench.core import catalogue
from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.contracts.genomes import Population
from workbench.core.contracts.people import CHAMPION
from workbench.core.errors import InputError, located, quoted
from workbench.core.models import Evolver, Player
from workbench.core.numerics.vectors import copy
from workbench.core.offers import Offer
from workbench.core.parameters import Parameter
from workbench.core.seats import GOING_ON, Seating, Seats
from workbench.core.showing.explaining import Equation, Explanation, Sentence, Traced, short
from workbench.core.showing.spare import spare_store
from workbench.core.showing.traces import NOWHERE, Trace, note
from workbench.core.store import Store


@compiled
class Retired(NamedTuple):
    policy: Kernel
    seats: Seats
    opening: Array
    """The state in which each place imagines a match to begin."""
    imagines: bool
    trace: Trace

    def start(self) -> None:
        self.policy.start()
        copy(self.seats.state, self.opening)

    def act(self) -> None:
        for i in range(len(self.opening)):
            if self.imagines and self.seats.outcome[i] != GOING_ON:
                self.seats.state[i] = self.opening[i]
        self.policy.act()

    def learn(self) -> None:
        i = self.trace.among(self.seats.paid)
        if i != NOWHERE:
            note(self.trace, self.seats.action[i], self.seats.reward[i])


def _evolver(settings: dict[str, Any]) -> Evolver:
    given = dict(settings)
    breeder = catalogue.learners().get(str(given.pop("type", "")))
    if breeder is None or not issubclass(breeder, Evolver):
        raise InputError(f'must name a learner that breeds, as in {{type = "ga"}}, not {quoted(settings)}')
    return breeder(**given)


@dataclass
class BredBy(Parameter[dict[str, Any]]):
    kind = "learner"

    def check(self, value: Any) -> dict[str, Any]:
        settings = value if isinstance(value, dict) else {"type": value}
        _evolver(settings)
        return settings


@dataclass
class Genes(Parameter[str]):
    kind = "genes"

    def check(self, value: Any) -> str:
        if not isinstance(value, str):
            raise InputError(f"must be numbers between spaces, all in quotes, not {quoted(value)}")
        return value


class Champion(Player):
    """Plays one genome of an evolved population, just as that played in its matches. It never learns."""

    id = CHAMPION
    title = "Evolved champion"

    bred_by = BredBy({"type": "ga"}, label="Bred by", live=False, help="The learner that bred it, with its settings.")
    genes = Genes("", label="Genes", live=False, help="Its genes, between spaces. Bits come in words of 64.")

    def __init__(self, **given: Any) -> None:
        super().__init__(**given)
        self.evolver = _evolver(self.bred_by)
        vars(self)["needs"] = self.evolver.needs

    def _alone(self, offer: Offer) -> Population:
        """A population of this one genome, checked as a saved one is."""
        store = spare_store()
        population = self.evolver.build(store, offer).population
        genes, words = population.genes[0, 0], self.genes.split()
        if len(words) != len(genes):
            raise InputError(f"genes: must hold {len(genes):,} for this seat, not {len(words):,}")
        try:
            with np.errstate(over="ignore"):
                genes[:] = np.array(words, genes.dtype)
        except (ValueError, OverflowError):
            raise InputError(f"genes: must all be numbers of the type {genes.dtype}") from None
        if any(slot.out_of_range() or slot.diverged() for slot in store.slots.values()):
            raise InputError(f"genes: {self.evolver.title} cannot have bred these")
        return population

    def build(self, store: Store, group: Seating) -> Retired:
        offer = group.offers[0]
        with located(f"learners.{group.entry}"):
            bred = self._alone(offer)
        alone = Population(np.repeat(bred.genes[:1, :1], group.worlds, 0), np.zeros((group.worlds, 1)), bred.length)
        policy = self.evolver.policy(replace(store, copies=1), group, alone, np.zeros(len(group.offers), np.int64))
        opening = store.array("opening", np.uint32, below=max(offer.states, 1))
        return Retired(policy, group.seats, opening, offer.history > 0, store.trace("move", "action# payoff"))

    def explain(self, kernel: Retired, group: Seating, traced: Traced) -> Explanation:
        offer = group.offers[traced.seat]
        if notes := traced["move"]:
            played = f"played {offer.actions[notes.action]}, and " if offer.actions and not offer.amounts else ""
            yield Sentence(f"It {played}was paid {short(notes.payoff)}.")
        yield Equation("Its genome g gives the move for what it sees, and never changes.", "a = g(s)")

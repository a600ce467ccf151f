"""What one member of an evolving population does, move by move."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from workbench.core.compiling import Array, Kernel
from workbench.core.contracts.genomes import Population
from workbench.core.models import Evolver
from workbench.core.offers import Offer
from workbench.core.seats import Seating, Seats
from workbench.core.showing.spare import spare_store
from workbench.core.views import Dots, Label, Line, Scene, Shape


def member_at(population: Population, rank: int) -> int:
    """The member with a rank in the first replicate, 1 being the fittest."""
    ranking = np.argsort(-population.fitness[0], kind="stable")
    return int(ranking[min(rank, len(ranking)) - 1])


def called(rank: int) -> str:
    return "The fittest member" if rank == 1 else f"The member ranked {rank}"


def acting(evolver: Evolver, kernel: Kernel, offer: Offer) -> Callable[[Seats], None]:
    """How the member on show acts in a seat outside the run."""
    population, rank = kernel.population, evolver.shown_rank()
    alone = population._replace(genes=population.genes[:1, :1].copy(), fitness=np.zeros((1, 1)))

    @cache
    def seated() -> tuple[Seats, Kernel]:
        store = spare_store()
        seating = Seating.make(store, [offer])
        return seating.seats, evolver.policy(store, seating, alone, np.zeros(1, np.int64))

    def act(seats: Seats) -> None:
        own, policy = seated()
        alone.genes[0, 0] = kernel.champion[0] if rank == 1 else population.genes[0, member_at(population, rank)]
        policy.start()
        own.moving[:], own.state[:], own.observation[:] = 1, seats.state, seats.observation
        policy.act()
        seats.action[:], seats.amounts[:] = own.action, own.amounts

    return act


def moves_view(kernel: Kernel, rank: int, matches: int, role: int, names: list[str], actions: Sequence[str]) -> Scene:
    """The opening moves of one member's matches, its own above its opponent's."""
    opening: Array = kernel.opening
    moves, sides = len(opening), opening.shape[1] // matches
    rows = min(int(kernel.opponents), len(names) or 6, 8)
    margin = (0.45 if sides == 2 else 0.15) * moves + 3

    def draw() -> list[Shape]:
        shapes: list[Shape] = []
        played = np.full((3 * rows, moves), -1)
        for row, seat in enumerate(np.flatnonzero(kernel.members == member_at(kernel.population, rank))[:rows]):
            own = seat + (role * matches if names else 0)
            other = (own + matches) % (sides * matches)
            played[3 * row + sides - 1], played[3 * row] = opening[:, other], opening[:, own]
            played[3 * row : 3 * row + 2, int(kernel.lasted[seat]) * kernel.turns_a_step :] = -1
            name = names[row] if names else f"Member {kernel.members[other] + 1}" if sides == 2 else f"Trial {row + 1}"
            shapes.append(Label((-margin / 2, 3 * row + (sides - 1) / 2), name, room=margin - 1))
            shapes.append(Line([(-margin, 3 * row + 2), (moves, 3 * row + 2)], "faint", 1))
        for action in range(min(len(actions), 8)):
            shapes.append(Dots(np.argwhere(played == action)[:, ::-1], action, 0.8, "tile", actions[action]))
        return shapes

    note = "The first moves of each: its own above, its opponent's below" if sides == 2 else "Its first moves"
    if rank > 1:
        note = f"{called(rank)} is on show instead. {note}"
    span = (-margin, moves), (3 * rows - 1, -1)
    title, place = ("The fittest member's matches", 0) if sides == 2 else ("Move by move", 2)
    return Scene(title, draw, *span, square=False, note=note, rank=place)

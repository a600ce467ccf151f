"""The first pair of parents in a generation, followed through crossover and mutation."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, Kernel, compiled
from workbench.core.contracts.genomes import unpack
from workbench.core.showing.explaining import Equation, Explanation, Family, Genome, Sentence, Traced, short
from workbench.core.showing.traces import Notes, Trace, note
from workbench.core.store import Store
from workbench.learners.equations import counted
from workbench.learners.evolution.bit_strings import BitStrings
from workbench.learners.evolution.crossover import NONE, ONE_POINT, UNIFORM

MOST_BITS, MOST_REALS = 128, 5
"""Of a longer genome, a stretch is drawn."""
MUTATED = 2


@compiled
class Pedigree(NamedTuple):
    trace: Trace

    def mated(
        self, i: int, members: Array, fitness: Array, mother: int, father: int, cuts: tuple[int, int], children: Array
    ) -> None:
        if self.trace.follows(i):
            note(self.trace, mother, father, fitness[mother], fitness[father], cuts[0], cuts[1])
            self.trace.keep(0, members[mother])
            self.trace.keep(1, members[father])
            self.keep_children(2, children)

    def mutated(self, i: int, children: Array) -> None:
        if self.trace.follows(i):
            self.keep_children(4, children)

    def elected(self, i: int, children: Array) -> None:
        if self.trace.follows(i):
            self.keep_children(6, children)

    def keep_children(self, row: int, children: Array) -> None:
        for k in range(min(len(children), 2)):
            self.trace.keep(row + k, children[k])


def make_pedigree(store: Store, genes: Array) -> Pedigree:
    numbers = "mother# father# her_fitness his_fitness first# stop#"
    rows = "parent0 parent1 crossed0 crossed1 child0 child1 elected0 elected1"
    return Pedigree(store.trace("pair", numbers, rows, genes.shape[2], genes.dtype))


def tell_parents(notes: Notes) -> str:
    if notes.mother == notes.father:
        return f"Member {notes.mother + 1}, of fitness {short(notes.her_fitness)}, was drawn as both of the first pair."
    return (
        f"The first pair were members {notes.mother + 1} and {notes.father + 1}, "
        f"of fitness {short(notes.her_fitness)} and {short(notes.his_fitness)}."
    )


def _strings(
    notes: Notes, read: Callable[[Array], Array], most: int, uniform: bool, children: int, elected: bool
) -> Iterator[Sentence | Family]:
    """`read` gives a row's genes."""
    parents, length = [read(notes[f"parent{k}"]) for k in range(2)], len(read(notes.parent0))
    cuts = [cut for cut in (notes.first, notes.stop) if 0 < cut < length]
    changed = [read(notes[f"child{k}"]) != read(notes[f"crossed{k}"]) for k in range(children)]
    first = int(np.clip([*cuts, *np.flatnonzero(changed[0]), 0][0] - most // 2, 0, max(length - most, 0)))
    shown = slice(first, first + most)

    def genome(name: str, genes: Array, origins: Array, cut: bool = True) -> Genome:
        texts = [f"{gene:.3g}".replace("-", "−") for gene in genes[shown].tolist()]
        return Genome(name, texts, origins[shown].tolist(), [each - first for each in cuts if cut])

    members = [genome(f"Parent {k + 1}", parents[k], np.full(length, k)) for k in range(2)]
    between = (notes.first <= np.arange(length)) & (np.arange(length) < notes.stop)
    for k in range(children):
        swapped = read(notes[f"crossed{k}"]) != parents[k] if uniform else between
        members.append(genome(f"Child {k + 1}", read(notes[f"child{k}"]), np.where(changed[k], MUTATED, swapped ^ k)))
    for k in range(children * elected):
        members.append(genome("Elected", read(notes[f"elected{k}"]), np.full(length, -1), False))
    how = "were not crossed" if notes.first >= notes.stop else "swapped genes at random"
    how = f"were cut after gene {' and after gene '.join(map(str, cuts))}" if cuts else how
    count = sum(int(each.sum()) for each in changed)
    part = f" Genes {first + 1} to {first + most} of {length:,} are drawn." * (length > most)
    yield Sentence(f"{tell_parents(notes)} They {how}, and {counted(count, 'gene')} mutated.{part}")
    yield Family(members)


def explain_strings(traced: Traced, operators: Kernel, born: int, noise: str, elected: bool = False) -> Explanation:
    """`born` is how many children a generation has, and `noise` names the parameter that sizes a real mutation."""
    bits, crossover = isinstance(operators, BitStrings), operators.crossover
    if notes := traced["pair"]:
        read = (lambda row: unpack(row, operators.length)) if bits else np.asarray
        yield from _strings(notes, read, MOST_BITS if bits else MOST_REALS, crossover == UNIFORM, min(born, 2), elected)
    if crossover == NONE:
        yield Equation("A child is a copy of one parent.", "c = m")
    else:
        if crossover == UNIFORM:
            how, child = "each gene comes from either parent", r"c_k \in \{m_k, f_k\}"
        elif crossover == ONE_POINT:
            how, child = "the parents swap all after a random cut", r"c = m_{1 \ldots j} \; f_{j+1 \ldots L}"
        else:
            how, child = (
                "the parents swap all between two cuts",
                r"c = m_{1 \ldots j} \; f_{j+1 \ldots k} \; m_{k+1 \ldots L}",
            )
        yield Equation(f"With chance χ, {how}.", rf"P({child}) = `crossover_rate:\chi`")
    change = r"1 - c_k" if bits else rf"c_k + `{noise}` * z"
    caption = "Each bit may then flip." if bits else "Each gene may then get noise, with z a standard normal draw."
    yield Equation(caption, rf"P(c_k \gets {change}) = `mutation`")

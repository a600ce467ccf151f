"""Selection: who becomes a parent. It sees only fitness, so it serves any kind of genome."""

import math
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.numerics.chance import below, shuffle, uniform
from workbench.core.numerics.ranking import rank_members
from workbench.core.showing.explaining import Equation, Explanation, Sentence
from workbench.core.showing.traces import Notes, Trace, note
from workbench.core.store import Store
from workbench.learners.equations import written_out

SCHEMES = ("tournament", "roulette", "roulette-above-minimum", "rank", "sigma", "none")
TOURNAMENT, ROULETTE, ROULETTE_ABOVE_MINIMUM, RANK, SIGMA, NONE = range(len(SCHEMES))


@compiled
def weigh(scheme: int, fitness: Array, ranking: Array, weights: Array) -> None:
    """Each member's share of the wheel.

    Roulette takes fitness as it is, unless some is negative: then the lowest is subtracted from all.
    Rank gives n to the best of n and 1 to the worst. Sigma is Axelrod's max(0, 1 + z-score).
    """
    size = len(fitness)
    lowest, highest, mean, variance = fitness[0], fitness[0], 0.0, 0.0
    for value in fitness:
        lowest, highest = min(lowest, value), max(highest, value)
        mean += value / size
    for value in fitness:
        variance += (value - mean) ** 2 / size
    for k in range(size):
        if scheme == NONE or lowest == highest:
            weights[k] = 1
        elif scheme == RANK:
            weights[ranking[k]] = size - k
        elif scheme == SIGMA:
            weights[k] = max(0.0, 1 + (fitness[k] - mean) / math.sqrt(variance))
        elif scheme == ROULETTE and lowest >= 0:
            weights[k] = fitness[k]
        else:
            weights[k] = fitness[k] - lowest


@compiled
class Selection(NamedTuple):
    scheme: int
    tournament_size: int
    kept: int
    """How many of the fittest live on unchanged."""
    ranking: Array
    wheel: Array
    parents: Array
    """The members chosen to mate, in pairs."""
    trace: Trace

    def select(self, fitness: Array, streams: Array, i: int) -> None:
        """Fill `parents` from one population, and `ranking` too if any members are kept."""
        self.draw(fitness, streams, i)
        if len(self.parents) and self.trace.follows(i):
            note(self.trace, self.parents[0], fitness[self.parents[0]])
            self.trace.keep(0, fitness)
            self.trace.keep(1, self.wheel)
            self.trace.keep(2, self.ranking)

    def draw(self, fitness: Array, streams: Array, i: int) -> None:
        parents, wheel = self.parents, self.wheel
        if self.kept > 0 or self.scheme == RANK:
            rank_members(fitness, streams, i, self.ranking)
        if self.scheme == TOURNAMENT:
            for k in range(len(parents)):
                parents[k] = self.tournament(fitness, streams, i, k == 0 and self.trace.follows(i))
            return
        weigh(self.scheme, fitness, self.ranking, wheel)
        for k in range(1, len(wheel)):
            wheel[k] += wheel[k - 1]
        if self.scheme == SIGMA:
            # Axelrod gave each member its due number of matings, not a lottery ticket: evenly spaced pointers do that.
            spin = uniform(streams, i)
            for k in range(len(parents)):
                parents[k] = self.member_at((k + spin) / len(parents))
            shuffle(streams, i, parents)
        else:
            for k in range(len(parents)):
                parents[k] = self.member_at(uniform(streams, i))

    def tournament(self, fitness: Array, streams: Array, i: int, noted: bool) -> int:
        winner = below(streams, i, len(fitness))
        if noted:
            self.trace.rows[3, 0] = fitness[winner]
        for k in range(1, self.tournament_size):
            rival = below(streams, i, len(fitness))
            if noted:
                self.trace.rows[3, k] = fitness[rival]
            winner = rival if fitness[rival] > fitness[winner] else winner
        return winner

    def member_at(self, turn: float) -> int:
        """Whose slice lies this share of the way round the wheel."""
        ball = turn * self.wheel[-1]
        first, last = 0, len(self.wheel) - 1
        while first < last:
            middle = (first + last) // 2
            first, last = (first, middle) if ball < self.wheel[middle] else (middle + 1, last)
        return first


def kept_members(share: float, size: int) -> int:
    """The nearest whole number, but at least one for any share above 0."""
    return max(round(share * size), int(share > 0))


def parents_needed(size: int, kept: int) -> int:
    """One for each member that is not kept, in whole pairs."""
    return size - kept + (size - kept) % 2


def make_selection(
    store: Store, scheme: str, tournament_size: int, size: int, parents: int, kept: int = 0
) -> Selection:
    """A selection that draws some parents from `size` members."""
    ranking, wheel = store.scratch((size,), np.int64), store.scratch((size,))
    trace = store.trace("selection", "parent# fitness", "everyone wheel ranking entrants", max(size, tournament_size))
    chosen = store.scratch((parents,), np.int64)
    return Selection(SCHEMES.index(scheme), tournament_size, kept, ranking, wheel, chosen, trace)


def explain_selection(selection: Selection, notes: Notes) -> Explanation:
    """With the numbers of the first parent."""
    scheme, size = selection.scheme, len(selection.wheel)
    if scheme == TOURNAMENT:
        terms, filled = written_out("`f`", notes, f=notes.entrants[: selection.tournament_size] if notes else ())
        yield Equation(
            "A parent is the fittest of k members, drawn at random.",
            r"`fitness:f` = \max(f_1, \ldots, f_{`tournament_size`})",
            filled,
            rf"`fitness:f` = \max({terms.replace(' + ', ', ')})" if "+" in terms else f"`fitness:f` = {terms}",
        )
        return
    level = False
    if notes:
        everyone, slices = notes.everyone[:size], np.diff(notes.wheel[:size], prepend=0)
        level, weight = everyone.min() == everyone.max(), slices[notes.parent]
        rank = 1 + int((notes.ranking[:size] == notes.parent).argmax())
        notes = notes.also(weight=weight, total=slices.sum(), chance=weight / slices.sum(), rank=rank, size=size)
        notes = notes.also(lowest=everyone.min(), mean=everyone.mean(), spread=everyone.std())
    caption, share = {
        ROULETTE: ("its fitness, less the lowest if that is negative", r"`fitness:f` - \min(`lowest:f_{\min}`, 0)"),
        ROULETTE_ABOVE_MINIMUM: ("its fitness above the lowest", r"`fitness:f` - `lowest:f_{\min}`"),
        RANK: ("set by its rank r", "`size:N` + 1 - `rank:r`"),
        SIGMA: ("set by its z-score", r"\max(0, 1 + \frac{`fitness:f` - `mean:\bar{f}`}{`spread:s_f`})"),
        NONE: ("the same for all", "1"),
    }[scheme]
    if level:
        yield Sentence("All were equally fit, so each had a slice of 1.")
    yield Equation(f"A member's slice of the wheel is {caption}.", f"`weight:w` = {share}", {} if level else notes)
    yield Equation("That gives its share of the matings.", r"`chance:p` = \frac{`weight:w`}{`total:\sum w`}", notes)

"""A classifier system's rules, and how they are matched, added and deleted (Butz and Wilson 2002)."""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.numerics.chance import uniform
from workbench.core.numerics.vectors import copy, fill
from workbench.core.store import Store

SEASONED = 20
"""The updates after which a rule may subsume others, or be deleted for its low fitness: θ_sub and θ_del."""
UNFIT = 0.1
"""The share of the mean fitness below which a rule is deleted more readily: δ."""


@compiled
class RuleBook(NamedTuple):
    """Each array is replicate × slot. A slot holds any number of copies of one rule, or none.

    A condition is two strings of bits. It matches a string that equals `wanted` wherever `tested` is 1.
    """

    tested: Array
    wanted: Array
    action: Array
    copies: Array
    prediction: Array
    error: Array
    fitness: Array
    """That of all the copies together."""
    experience: Array
    niche: Array
    """An estimate of how many copies share the rule's action sets."""
    bred_at: Array
    """The trial at which the genetic algorithm last ran on a set that held the rule."""
    limit: int
    """The most copies in all."""
    votes: Array

    def start(self) -> None:
        for w in range(len(self.copies)):
            fill(self.copies[w], 0)

    def match(self, w: int, string: Array, matched: Array) -> int:
        """Put the rules that match a string at the start of `matched`. Returns how many."""
        tested, wanted, copies, count = self.tested[w], self.wanted[w], self.copies[w], 0
        for rule in range(len(copies)):
            wrong = (string[0] ^ wanted[rule, 0]) & tested[rule, 0]
            for word in range(1, len(string)):
                wrong |= (string[word] ^ wanted[rule, word]) & tested[rule, word]
            matched[count] = rule
            count += int((wrong == 0) & (copies[rule] > 0))
        return count

    def covers(self, w: int, rule: int, tested: Array, string: Array) -> bool:
        """Whether a rule matches everything that the condition does which tests some bits of a string."""
        for word in range(len(tested)):
            if self.tested[w, rule, word] & (~tested[word] | (self.wanted[w, rule, word] ^ string[word])):
                return False
        return True

    def is_same(self, w: int, rule: int, tested: Array) -> bool:
        for word in range(len(tested)):  # noqa: SIM110
            if self.tested[w, rule, word] != tested[word]:
                return False
        return True

    def add(self, w: int, tested: Array, string: Array, action: int, trial: int) -> int:
        """Put a rule that tests some bits of a string in an empty slot, and return the slot."""
        rule = 0
        while self.copies[w, rule] and rule < self.copies.shape[1] - 1:
            rule += 1
        copy(tested, self.tested[w, rule])
        for word in range(len(string)):
            self.wanted[w, rule, word] = string[word] & tested[word]
        self.action[w, rule], self.copies[w, rule] = action, 1
        self.experience[w, rule], self.bred_at[w, rule] = 0, trial
        return rule

    def trim(self, w: int, streams: Array) -> None:
        """Delete copies down to the limit, by a roulette that is hard on crowded niches and on unfit rules."""
        copies, fitness, votes = self.copies[w], self.fitness[w], self.votes
        total, total_fitness = 0, 0.0
        for rule in range(len(copies)):
            total += copies[rule]
        if total <= self.limit:
            return
        for rule in range(len(copies)):
            total_fitness += fitness[rule] if copies[rule] else 0.0
        mean = total_fitness / total
        for rule in range(len(copies)):
            each = max(fitness[rule] / max(copies[rule], 1), 1e-100)
            unfit = (self.experience[w, rule] > SEASONED) & (each < UNFIT * mean)
            votes[rule] = self.niche[w, rule] * (mean / each if unfit else 1.0)
        for _ in range(total - self.limit):
            rule = self.victim(copies, uniform(streams, w))
            fitness[rule] *= 1 - 1 / copies[rule]
            copies[rule] -= 1

    def victim(self, copies: Array, turn: float) -> int:
        """The rule whose slice lies this share of the way round the wheel. `votes` is for each copy."""
        wheel = 0.0
        for rule in range(len(copies)):
            wheel += self.votes[rule] * copies[rule]
        ball, chosen = turn * wheel, 0
        for rule in range(len(copies)):
            chosen = rule if copies[rule] else chosen
            ball -= self.votes[rule] * copies[rule]
            if ball < 0 and copies[rule]:
                break
        return chosen


def make_rule_book(store: Store, limit: int, actions: int, words: int) -> RuleBook:
    """A trial may add a covering rule and two children for each action before any is deleted."""
    slots = limit + 3 * actions

    def each(name: str, dtype: type = np.float64, below: int | None = None) -> Array:
        return store.array(name, dtype, after=(slots,), below=below)

    return RuleBook(
        store.array("tested", np.uint64, after=(slots, words)),
        store.array("wanted", np.uint64, after=(slots, words)),
        each("action", np.int32, actions),
        each("copies", np.int32, limit + 1),
        each("prediction"),
        each("error"),
        each("fitness"),
        each("experience", np.int64),
        each("niche"),
        each("bred_at", np.int64),
        limit,
        votes=store.scratch((slots,)),
    )

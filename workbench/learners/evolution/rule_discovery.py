"""Where a classifier system's new rules come from: covering, and a genetic algorithm within each action set."""

from typing import NamedTuple

from workbench.core.compiling import Array, compiled
from workbench.core.numerics.chance import below, uniform
from workbench.core.numerics.vectors import fill
from workbench.core.showing.traces import Trace, note
from workbench.learners.evolution.bit_strings import BitStrings
from workbench.learners.evolution.pedigree import Pedigree
from workbench.learners.evolution.rule_book import SEASONED, RuleBook

ENTRANTS = 0.4
"""The share of an action set that takes part in a tournament (Butz, Sastry and Goldberg 2003)."""
FIRST_FITNESS, CHILD_FITNESS = 0.01, 0.1
"""A covering rule's fitness, and the share of its parents' that a child has."""


@compiled
class Discovery(NamedTuple):
    """A new rule always matches the present string, so its genome is only which bits it tests."""

    rules: RuleBook
    covering: BitStrings
    """Its mutation of a string of zeros gives the bits that a covering rule tests."""
    operators: BitStrings
    interval: int
    action_mutation: float
    tolerance: float
    streams: Array
    children: Array
    priors: Array
    """Each action's mean payoff."""
    pedigree: Pedigree
    trace: Trace

    def cover(self, w: int, string: Array, action: int, trial: int) -> int:
        """Make a rule for an action that no matching rule has."""
        rules = self.rules
        fill(self.children[0], 0)
        self.covering.mutate(self.children[:1], self.streams, w)
        rule = rules.add(w, self.children[0], string, action, trial)
        rules.prediction[w, rule], rules.error[w, rule] = self.priors[action], 0.0
        rules.fitness[w, rule], rules.niche[w, rule] = FIRST_FITNESS, 1.0
        return rule

    def is_due(self, w: int, acting: Array, trial: int) -> bool:
        waited = copies = 0
        for rule in acting:
            waited += (trial - self.rules.bred_at[w, rule]) * self.rules.copies[w, rule]
            copies += self.rules.copies[w, rule]
        return waited > self.interval * copies

    def parent(self, w: int, acting: Array) -> int:
        """The fittest copy in a tournament, which each copy enters by chance. With no entrant, any rule."""
        rules, winner, highest = self.rules, acting[below(self.streams, w, len(acting))], -1.0
        for rule in acting:
            each = rules.fitness[w, rule] / rules.copies[w, rule]
            if each > highest and uniform(self.streams, w) >= (1 - ENTRANTS) ** float(rules.copies[w, rule]):
                winner, highest = rule, each
        return winner

    def reproduce(self, w: int, string: Array, acting: Array, trial: int) -> None:
        rules, children, streams = self.rules, self.children, self.streams
        for rule in acting:
            rules.bred_at[w, rule] = trial
        mother, father = self.parent(w, acting), self.parent(w, acting)
        tested = rules.tested[w]
        cuts = self.operators.mate(tested[mother], tested[father], children[0], children[1], streams, w)
        self.pedigree.mated(w, tested, rules.fitness[w], mother, father, cuts, children)
        self.operators.mutate(children, streams, w)
        self.pedigree.mutated(w, children)
        if self.trace.follows(w):
            note(self.trace, trial)
            self.trace.keep(0, string)
        for k in range(2):
            action, actions = int(rules.action[w, mother]), len(self.priors)
            if uniform(streams, w) < self.action_mutation:
                action = (action + 1 + below(streams, w, actions - 1)) % actions
            host = self.host(w, children[k], string, action, mother, father)
            if host >= 0:
                rules.copies[w, host] += 1
            else:
                self.inherit(w, rules.add(w, children[k], string, action, trial), mother, father)

    def host(self, w: int, tested: Array, string: Array, action: int, mother: int, father: int) -> int:
        """The rule of which a child becomes a copy: an accurate parent that subsumes it, or its equal. Else −1."""
        rules = self.rules
        for parent in (mother, father):
            proven = rules.experience[w, parent] > SEASONED and rules.error[w, parent] < self.tolerance
            if proven and rules.action[w, parent] == action and rules.covers(w, parent, tested, string):
                return parent
        for rule in range(rules.copies.shape[1]):
            alike = rules.is_same(w, rule, tested) and rules.copies[w, rule] > 0 and rules.action[w, rule] == action
            if alike and rules.covers(w, rule, tested, string):
                return rule
        return -1

    def inherit(self, w: int, child: int, mother: int, father: int) -> None:
        rules = self.rules
        rules.prediction[w, child] = (rules.prediction[w, mother] + rules.prediction[w, father]) / 2
        rules.error[w, child] = (rules.error[w, mother] + rules.error[w, father]) / 2
        rules.niche[w, child] = (rules.niche[w, mother] + rules.niche[w, father]) / 2
        hers, his = (
            rules.fitness[w, mother] / rules.copies[w, mother],
            rules.fitness[w, father] / rules.copies[w, father],
        )
        rules.fitness[w, child] = CHILD_FITNESS * (hers + his) / 2

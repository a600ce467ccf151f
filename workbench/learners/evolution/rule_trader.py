"""The trader of the Santa Fe stock market (LeBaron, Arthur and Palmer 1999): a pool of forecasting rules."""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.stocks import STOCK, Investing, investing
from workbench.core.models import Player
from workbench.core.numerics.chance import best, uniform
from workbench.core.numerics.ranking import rank_members
from workbench.core.numerics.vectors import F, copy
from workbench.core.parameters import Integer, Number
from workbench.core.seats import Seating
from workbench.core.showing.explaining import Explanation, Traced
from workbench.core.showing.traces import Trace, note
from workbench.core.store import Store
from workbench.core.views import View
from workbench.learners.evolution.forecast_rules import Rules, count_bits, make_nursery, make_rules
from workbench.learners.evolution.rule_explanations import explain_forecasts
from workbench.learners.evolution.rule_trader_views import rule_views
from workbench.learners.evolution.selection import Selection, make_selection
from workbench.learners.markets.demand import DEMAND, note_demand

LEAST_VARIANCE, LARGEST_ERROR, LONGEST_IDLE = 1e-4, 500.0, 4000


@compiled
def miss(payout: F, a: F, b: F, last: F) -> F:
    return payout - (a * last + b)


@compiled
class Renewal(NamedTuple):
    """The genetic algorithm. A trader's rule 0 is its catch-all, which neither breeds nor is replaced."""

    rules: Rules
    children: Rules
    selection: Selection
    crossover: float
    mutation: float
    sign_cost: float
    streams: Array
    strength: Array
    trace: Trace

    def renew(self, i: int) -> None:
        rules, selection, streams = self.rules, self.selection, self.streams
        self.choose_parents(i)
        median = np.float64(rules.variance[i, 1 + selection.ranking[len(self.strength) // 2]])
        self.average(i)
        born = len(selection.parents) // 2
        for j in range(born):
            mother, father = 1 + selection.parents[2 * j], 1 + selection.parents[2 * j + 1]
            crossed = uniform(streams, i) < self.crossover
            if crossed:
                rules.cross(i, mother, father, self.children, j, streams)
            else:
                rules.mutate(i, mother, self.children, j, self.mutation, median, streams)
            if j == 0 and self.trace.follows(i):
                note(self.trace, crossed)
                rules.describe(i, mother, self.trace.rows[0])
                rules.describe(i, father, self.trace.rows[1])
                self.children.describe(0, j, self.trace.rows[2])
        for j in range(born):
            rules.take(i, 1 + selection.ranking[-1 - j], self.children, j)
        for k in range(1, rules.idle.shape[1]):
            if rules.idle[i, k] > LONGEST_IDLE:
                rules.generalise(i, k, median, streams)

    def choose_parents(self, i: int) -> None:
        """Rank the rules by strength, −(σ² + cost × set signs), and hold the tournaments.

        A rule that was never scored loses to any that was. Otherwise rules that cannot match would take over.
        """
        rules, strength = self.rules, self.strength
        for k in range(len(strength)):
            strength[k] = -(
                np.float64(rules.variance[i, k + 1]) + self.sign_cost * count_bits(int(rules.cares[i, k + 1]))
            )
        rank_members(strength, self.streams, i, self.selection.ranking)
        for k in range(len(strength)):
            strength[k] = strength[k] if rules.tested[i, k + 1] else -np.inf
        self.selection.select(strength, self.streams, i)

    def average(self, i: int) -> None:
        """The catch-all takes the mean of the other rules' a and b, weighted by precision."""
        rules, a, b, total = self.rules, 0.0, 0.0, 0.0
        for k in range(1, rules.a.shape[1]):
            precision = 1 / np.float64(rules.variance[i, k])
            a, b, total = a + precision * rules.a[i, k], b + precision * rules.b[i, k], total + precision
        rules.cares[i, 0] = rules.wants[i, 0] = 0
        rules.a[i, 0], rules.b[i, 0] = a / total, b / total


@compiled
class RuleTraders(NamedTuple):
    investing: Investing
    rules: Rules
    renewal: Renewal
    interval: float
    memory: float
    streams: Array
    trusted: Array
    """Place × rule: the variance as of the last renewal, which sizes the demand."""
    acting: Array
    """For each place, like `last_signs` and `last_payout`, which is 0 before the first period."""
    last_signs: Array
    last_payout: Array
    merit: Array
    signs_used: Array
    acted: Trace
    demand: Trace
    scored: Trace

    def start(self) -> None:
        for i in range(len(self.acting)):
            for k in range(self.trusted.shape[1]):
                self.rules.found(i, k, self.streams)
            self.renewal.average(i)
            copy(self.rules.variance[i], self.trusted[i])
            self.acting[i] = self.last_payout[i] = 0

    def act(self) -> None:
        """Of the rules that match, the one of least variance acts."""
        rules, merit, all_signs = self.rules, self.merit, self.investing.ticker.signs
        for i in range(len(self.acting)):
            signs = all_signs[i % len(all_signs)]
            cares, wants, variance = rules.cares[i], rules.wants[i], rules.variance[i]
            for k in range(len(merit)):
                own = -variance[k]
                merit[k] = own if signs & cares[k] == wants[k] else F(-np.inf)
            k = self.acting[i] = best(merit, self.streams, i)
            a, b, trusted = np.float64(rules.a[i, k]), np.float64(rules.b[i, k]), np.float64(self.trusted[i, k])
            self.investing.demand(i, a, b, trusted)
            note_demand(self.demand, self.investing, i, a, b, trusted)
            if self.acted.follows(i):
                note(self.acted, k, cares[k], wants[k])

    def learn(self) -> None:
        ticker = self.investing.ticker
        for i in range(len(self.acting)):
            w = i % len(ticker.price)
            payout = F(ticker.price[w] + ticker.dividend[w])
            if self.last_payout[i] > 0:
                self.score(i, payout)
            self.last_signs[i], self.last_payout[i] = ticker.signs[w], payout
            if uniform(self.streams, i) * self.interval < 1:
                self.renewal.renew(i)
                copy(self.rules.variance[i], self.trusted[i])

    def score(self, i: int, payout: F) -> None:
        """For each rule that matched in the last period: σ² ← σ² + (error² − σ²) / τ."""
        rules, signs, last, rate = self.rules, self.last_signs[i], self.last_payout[i], F(1 / self.memory)
        cares, wants, a, b = rules.cares[i], rules.wants[i], rules.a[i], rules.b[i]
        variance, idle, tested = rules.variance[i], rules.idle[i], rules.tested[i]
        shown = self.acting[i] if signs & cares[self.acting[i]] == wants[self.acting[i]] else 0
        before = variance[shown]
        for k in range(len(variance)):
            matched, error, old, waited = (
                signs & cares[k] == wants[k],
                miss(payout, a[k], b[k], last),
                variance[k],
                idle[k],
            )
            moved = max(old + rate * (min(error * error, F(LARGEST_ERROR)) - old), F(LEAST_VARIANCE))
            tested[k] |= matched
            variance[k] = moved if matched else old
            idle[k] = F(0) if matched else waited + F(1)
        if self.scored.follows(i):
            error = miss(payout, a[shown], b[shown], last)
            note(self.scored, shown, a[shown], b[shown], last, payout, error, before, variance[shown])

    def observe(self) -> None:
        worlds = len(self.signs_used)
        for w in range(worlds):
            total = 0
            for i in range(w, len(self.acting), worlds):
                total += count_bits(int(self.rules.cares[i, self.acting[i]]))
            self.signs_used[w] = total * worlds / len(self.acting)


class RuleTrader(Player):
    """Keeps many rules that forecast the price when certain signs hold, and trades on the most accurate.

    Now and then a genetic algorithm replaces the worst.
    """

    id = "rule-trader"
    title = "Rule-breeding trader"
    heavy = True
    needs = (STOCK,)

    interval = Number(
        250, 1, 100_000, log=True, label="Breeding interval", help="The mean number of periods between two breedings."
    )
    rules = Integer(100, 2, 1000, log=True, label="Rules", live=False, help="A trader's rules, besides a catch-all.")
    replaced = Number(0.2, 0, 1, label="Replaced share", help="The share of the rules that a breeding replaces.")
    crossover = Number(0.1, 0, 1, label="Crossover", help="The chance that a new rule is a cross, and not a mutant.")
    mutation = Number(0.03, 0, 1, log=True, label="Mutation", help="The chance that each sign of a mutant may change.")
    memory = Number(
        75, 1, 10_000, log=True, label="Memory", symbol="τ", help="About how many errors a rule's variance averages."
    )
    sign_cost = Number(
        0.005,
        0,
        10,
        log=True,
        label="Cost of a sign",
        symbol="c",
        help="The strength that a rule loses for each sign it reads.",
    )

    def build(self, store: Store, group: Seating) -> RuleTraders:
        rules, streams = make_rules(store, self.rules + 1), store.streams()
        born = round(self.replaced * self.rules)
        renewal = Renewal(
            rules,
            make_nursery(store, born),
            make_selection(store, "tournament", 2, self.rules, 2 * born),
            self.crossover,
            self.mutation,
            self.sign_cost,
            streams,
            strength=store.scratch((self.rules,)),
            trace=store.trace("bred", "crossed#", "mother father child", 4),
        )
        return RuleTraders(
            investing(group),
            rules,
            renewal,
            self.interval,
            self.memory,
            streams,
            store.array("trusted", F, after=(self.rules + 1,)),
            store.array("acting", np.int64, below=self.rules + 1),
            store.array("last_signs", np.uint16),
            store.array("last_payout", F),
            merit=store.scratch((self.rules + 1,), F),
            signs_used=store.series(f"signs.{group.entry}")[0],
            acted=store.trace("acted", "rule# cares wants"),
            demand=store.trace("demand", DEMAND),
            scored=store.trace("score", "rule# a b last payout error old new"),
        )

    def views(self, kernel: RuleTraders, group: Seating) -> list[View]:
        return rule_views(kernel.rules, kernel.acting, group)

    def explain(self, kernel: RuleTraders, group: Seating, traced: Traced) -> Explanation:
        return explain_forecasts(traced, kernel.investing, LARGEST_ERROR, LEAST_VARIANCE)

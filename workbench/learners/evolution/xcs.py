"""The classifier system XCS (Wilson 1995), after the description by Butz and Wilson (2002)."""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.examples import Data, Examples
from workbench.core.models import Predictor
from workbench.core.numerics.chance import below
from workbench.core.numerics.vectors import fill
from workbench.core.parameters import Flag, Integer, Number
from workbench.core.showing.explaining import Explanation, Traced
from workbench.core.showing.traces import Trace, note
from workbench.core.store import Store
from workbench.core.views import View
from workbench.learners.evolution.bit_strings import BitStrings
from workbench.learners.evolution.crossover import TWO_POINT
from workbench.learners.evolution.pedigree import make_pedigree
from workbench.learners.evolution.rule_book import RuleBook, make_rule_book
from workbench.learners.evolution.rule_discovery import Discovery
from workbench.learners.evolution.rule_explanations import explain_classifiers
from workbench.learners.evolution.rule_views import forecasts, rule_views
from workbench.learners.evolution.thresholds import Thresholds, fit_thresholds

USUAL_BITS = 12
"""On a longer string, a child expects no more mutations than on one of this length."""
MOST_TESTED = 2 / 3
"""The highest chance that a covering rule tests a bit."""
BEFORE = "action# payoff size# copies# old_prediction old_error old_fitness"


@compiled
class Classifiers(NamedTuple):
    """An action is a class, which pays 1 if right and else 0, or a number to predict, which pays that number."""

    examples: Examples
    thresholds: Thresholds
    rules: RuleBook
    discovery: Discovery
    rate: float
    tolerance: float
    fall: float
    power: float
    told: bool
    middle: Array
    scale: Array
    """A target is `middle` + `scale` × payoff."""
    streams: Array
    trials: Array
    string: Array
    matched: Array
    acting: Array
    sums: Array
    weights: Array
    accuracy: Array
    """These six are working space."""
    series: Array
    before: Trace
    after: Trace

    def start(self) -> None:
        self.rules.start()
        fill(self.trials, 0)

    def predict(self, w: int, rows: Array) -> None:
        for k in range(len(rows)):
            self.answer(w, rows[k], k)

    def answer(self, w: int, row: int, k: int) -> int:
        """Each action's forecast is the mean prediction of its matching rules, by fitness. Returns how many match."""
        rules = self.rules
        self.thresholds.encode(self.examples.inputs[row], self.string)
        count = rules.match(w, self.string, self.matched)
        fill(self.sums, 0)
        fill(self.weights, 0)
        for rule in self.matched[:count]:
            weight = rules.fitness[w, rule] + 1e-100
            self.sums[rules.action[w, rule]] += weight * rules.prediction[w, rule]
            self.weights[rules.action[w, rule]] += weight
        for a in range(len(self.sums)):
            forecast = self.sums[a] / self.weights[a] if self.weights[a] else self.discovery.priors[a]
            self.examples.answers[k, a] = self.middle[a] + self.scale[a] * forecast
        return count

    def train(self, w: int, rows: Array) -> None:
        """Each row is a trial. The system learns what one random action paid or, if `told`, what each would have."""
        actions = len(self.weights)
        for k in range(len(rows)):
            self.trials[w] += 1
            count = self.answer(w, rows[k], k)
            for action in range(actions):
                if not self.weights[action]:
                    self.matched[count] = self.discovery.cover(w, self.string, action, self.trials[w])
                    count += 1
            first = 0 if self.told else below(self.streams, w, actions)
            for action in range(first, actions if self.told else first + 1):
                payoff = (float(self.examples.targets[rows[k], action]) - self.middle[action]) / self.scale[action]
                self.reinforce(w, self.matched[:count], action, payoff)
            self.rules.trim(w, self.streams)

    def reinforce(self, w: int, matched: Array, action: int, payoff: float) -> None:
        """The action set, the matching rules with this action, learns its payoff and may breed."""
        size = 0
        for rule in matched:
            self.acting[size] = rule
            size += int(self.rules.action[w, rule] == action)
        self.update(w, self.acting[:size], payoff)
        if self.discovery.is_due(w, self.acting[:size], self.trials[w]):
            self.discovery.reproduce(w, self.string, self.acting[:size], self.trials[w])

    def update(self, w: int, acting: Array, payoff: float) -> None:
        """Move each rule of the action set towards what it just saw. A young rule takes plain means.

        p ← p + β(R − p), ε ← ε + β(|R − p| − ε), and F ← F + β(κ/Σκ − F), where κ = α(ε/ε₀)^−ν, or 1 if ε < ε₀.
        """
        rules, copies, total = self.rules, 0, 0.0
        for rule in acting:
            copies += rules.copies[w, rule]
        if self.before.follows(w):
            self.note_before(w, acting, payoff)
        for rule in acting:
            rules.experience[w, rule] += 1
            rate = self.rate_of(w, rule)
            rules.prediction[w, rule] += rate * (payoff - rules.prediction[w, rule])
            rules.error[w, rule] += rate * (abs(payoff - rules.prediction[w, rule]) - rules.error[w, rule])
            rules.niche[w, rule] += rate * (copies - rules.niche[w, rule])
            excess = rules.error[w, rule] / self.tolerance
            self.accuracy[rule] = rules.copies[w, rule] * (1.0 if excess < 1 else self.fall * excess**-self.power)
            total += self.accuracy[rule]
        for rule in acting:
            rules.fitness[w, rule] += self.rate * (self.accuracy[rule] / total - rules.fitness[w, rule])
        if self.after.follows(w):
            self.note_after(w, acting[0], total)

    def rate_of(self, w: int, rule: int) -> float:
        return max(self.rate, 1 / max(self.rules.experience[w, rule], 1))

    def note_before(self, w: int, acting: Array, payoff: float) -> None:
        """The first rule of the set is followed."""
        rules, rule = self.rules, acting[0]
        old = rules.prediction[w, rule], rules.error[w, rule], rules.fitness[w, rule]
        note(self.before, rules.action[w, rule], payoff, len(acting), rules.copies[w, rule], old[0], old[1], old[2])
        self.before.keep(0, self.string)
        self.before.keep(1, rules.tested[w, rule])

    def note_after(self, w: int, rule: int, total: float) -> None:
        rules, accuracy = self.rules, self.accuracy[rule] / self.rules.copies[w, rule]
        new = rules.prediction[w, rule], rules.error[w, rule], rules.fitness[w, rule]
        note(self.after, rules.experience[w, rule], self.rate_of(w, rule), accuracy, total, new[0], new[1], new[2])

    def review(self, w: int) -> None:
        distinct = 0
        for copies in self.rules.copies[w]:
            distinct += int(copies > 0)
        self.series[0, w] = distinct


class Xcs(Predictor):
    """A population of if-then rules. Each predicts a payoff, and those that predict accurately get to breed."""

    id = "xcs"
    title = "Classifier system (XCS)"

    rules = Integer(
        2000, 10, 20_000, log=True, label="Rules", symbol="N", live=False, help="The most rules, copies included."
    )
    told = Flag(
        True,
        label="Told the answer",
        help="When off, it tries one answer at random for each example, and learns only whether that one was right.",
    )
    learning_rate = Number(
        0.1, 0.001, 1, log=True, label="Learning rate", symbol="β", help="How fast a rule's estimates move."
    )
    tolerance = Number(
        0.01,
        0.0001,
        1,
        log=True,
        label="Tolerance",
        symbol="ε₀",
        help="A rule with less error counts as accurate. Raise it for noisy data, to get more general rules.",
    )
    accuracy_fall = Number(
        0.1, 0.01, 1, label="Fall in accuracy", symbol="α", help="The accuracy of a rule just past the tolerance."
    )
    accuracy_power = Number(5, 0, 10, label="Accuracy power", symbol="ν", help="How steeply accuracy falls with error.")
    ga_interval = Integer(
        25, 1, 10_000, log=True, label="GA interval", symbol="θ", help="The trials for which a set waits to breed."
    )
    crossover_rate = Number(0.8, 0, 1, label="Crossover rate", symbol="χ", help="The chance of a two-point crossover.")
    mutation = Number(
        0.04,
        0,
        1,
        log=True,
        label="Mutation",
        symbol="μ",
        help=f"The chance that a child's action changes, and that a bit does. Past {USUAL_BITS} bits, each has less.",
    )
    tested_bits = Number(
        6, 0, 100, label="Bits tested at first", help="How many a rule made by covering tests; at most two thirds."
    )
    bands = Integer(
        12, 2, 64, label="Bands", live=False, help="Into how many ranges an input is cut. Each cut becomes a bit."
    )

    def batch_rows(self) -> int:
        return 4

    def build(self, store: Store, data: Data, examples: Examples) -> Classifiers:
        thresholds, actions = fit_thresholds(data, self.bands), len(data.output_names)
        length, streams = len(thresholds.source), store.streams()
        words = -(-length // 64)
        rules = make_rule_book(store, self.rules, actions, words)
        mean, spread = (each.astype(np.float64) for each in data.target_scale())
        middle, scale = (np.zeros(actions), np.ones(actions)) if data.classes else (mean, spread)

        def flipping(chance: float) -> BitStrings:
            return BitStrings(
                length, TWO_POINT, self.crossover_rate, chance, np.zeros(0, np.uint64), np.zeros(0, np.int64)
            )

        discovery = Discovery(
            rules,
            flipping(min(self.tested_bits / length, MOST_TESTED)),
            flipping(self.mutation * min(USUAL_BITS / length, 1)),
            self.ga_interval,
            self.mutation,
            self.tolerance,
            streams,
            children=store.scratch((2, words), np.uint64),
            priors=mean - middle,
            pedigree=make_pedigree(store, rules.tested),
            trace=store.trace("bred", "trial#", "string", words, np.uint64),
        )
        return Classifiers(
            examples,
            thresholds,
            rules,
            discovery,
            self.learning_rate,
            self.tolerance,
            self.accuracy_fall,
            self.accuracy_power,
            self.told,
            middle,
            scale,
            streams,
            store.array("trials", np.int64),
            string=store.scratch((words,), np.uint64),
            matched=store.scratch((len(rules.votes) + actions,), np.int64),
            acting=store.scratch((len(rules.votes) + actions,), np.int64),
            sums=store.scratch((actions,)),
            weights=store.scratch((actions,)),
            accuracy=store.scratch(rules.votes.shape),
            series=store.series("rules"),
            before=store.trace("before", BEFORE, "string tested", words, np.uint64),
            after=store.trace("after", "experience# rate accuracy total prediction error fitness"),
        )

    def outputs(self, kernel: Classifiers, inputs: Array) -> Array:
        payoffs = forecasts(kernel.rules, kernel.thresholds, kernel.discovery.priors, inputs)
        return (kernel.middle + kernel.scale * payoffs).astype(np.float32)

    def views(self, kernel: Classifiers, data: Data) -> list[View]:
        return rule_views(kernel.rules, kernel.thresholds, data)

    def explain(self, kernel: Classifiers, data: Data, traced: Traced) -> Explanation:
        return explain_classifiers(traced, len(kernel.thresholds.source), data.output_names, self.tolerance)

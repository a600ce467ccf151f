"""Players that estimate what each action pays, and differ in how they explore."""

import numpy as np

from workbench.core.compiling import Array, Kernel
from workbench.core.contracts.estimates import Estimates, Reading
from workbench.core.models import Player
from workbench.core.offers import CHOICE, Offer
from workbench.core.parameters import Flag, Number
from workbench.core.seats import Seating
from workbench.core.showing.explaining import Equation, Explanation, Traced, by_action
from workbench.core.showing.traces import Notes, Trace
from workbench.core.store import Store
from workbench.core.views import View
from workbench.learners.equations import EXPLORING, exploring
from workbench.learners.tabular.bandit_rules import Estimator, Greedy, Logit, Posterior, UpperBound
from workbench.learners.tabular.bins import offers_of
from workbench.learners.tabular.explanations import explain_estimate
from workbench.learners.tabular.table_views import table_view


class BanditPlayer(Player):
    """It sees no state: to it, every world is one row of machines."""

    needs = (CHOICE,)

    def chooser(self, store: Store, group: Seating) -> Kernel:
        raise NotImplementedError

    def first_estimate(self, offer: Offer) -> float:
        return 0.0

    def doubt(self, kernel: Estimator) -> Reading | None:
        return None

    def build(self, store: Store, group: Seating) -> Estimator:
        kernel = Estimator(
            group.seats,
            store.streams(),
            self.chooser(store, group),
            store.array("estimate", after=(group.most_actions,)),
            store.array("pulls", after=(group.most_actions,), below=2**53),
            options=group.each(lambda offer: len(offer.actions), np.uint32),
            initial=group.each(self.first_estimate),
            step_size=self.values.get("step_size", 0.0),
            trace=store.trace("update", "action# reward step old new"),
        )
        shape = max(group.offers[0].states, 1), kernel.options[0]
        values = np.broadcast_to(kernel.estimate[0, : shape[1]], shape)
        series = f"exploration.{group.entry}" if "exploration" in self.values else ""
        if series:
            store.watched(series)[0] = self.values["exploration"]
        Estimates(lambda: values, doubt=self.doubt(kernel), exploration=series).post(group)
        return kernel

    def views(self, kernel: Estimator, group: Seating) -> list[View]:
        return [table_view(kernel.estimate[:1, : kernel.options[0]], group.offers[0].actions)]

    def explain(self, kernel: Estimator, group: Seating, traced: Traced) -> Explanation:
        offer, choice = group.offers[traced.seat], traced["choice"]
        yield from explain_estimate(traced["update"], offer.actions, kernel.step_size > 0)
        if "action" in choice:
            choice = choice.at(choice.action, estimate="estimates", pulls="counts", score="scores")
        yield from self.explain_choice(choice, offer)

    def explain_choice(self, notes: Notes, offer: Offer) -> Explanation:
        raise NotImplementedError


def _scoring(store: Store, group: Seating) -> tuple[Array, Trace]:
    """Room for a score for each action, and the trace of a choice by them."""
    trace = store.trace("choice", "action#", "estimates counts scores", group.most_actions)
    return store.scratch((group.most_actions,)), trace


def _step_size(default: float) -> Number:
    advice = "How far an estimate moves towards each reward. At 0 it is the mean of all its rewards."
    return Number(default, 0, 1, label="Step size", symbol="α", help=advice)


def _pays_chances(offer: Offer) -> bool:
    return offer.payoffs == (0, 1)


class EpsilonGreedy(BanditPlayer):
    """Takes the action that has paid best, except that now and then it tries one at random."""

    id = "epsilon-greedy"
    title = "ε-greedy"
    tells_chances = True

    exploration = Number(0.1, 0, 1, label="Exploration", symbol="ε", help="The chance of acting at random.")
    step_size = _step_size(0)

    def chooser(self, store: Store, group: Seating) -> Greedy:
        return Greedy(self.exploration, store.trace("choice", EXPLORING))

    def explain_choice(self, notes: Notes, offer: Offer) -> Explanation:
        yield exploring(notes, "takes the action of highest Q")


class Optimist(BanditPlayer):
    """Always takes the action that looks best, but starts by expecting too much of each, so it tries them all."""

    id = "optimistic"
    title = "Optimistic"

    from_highest = Flag(
        True,
        label="Expect the most",
        live=False,
        help="Starts each estimate at the highest possible payoff, where the world has one.",
    )
    initial_value = Number(
        5,
        -1000,
        1000,
        label="Initial value",
        symbol="Q₀",
        live=False,
        help="What it expects of each action at first.",
        used=lambda learner, world: not learner.from_highest or not all(o.payoffs for o in offers_of(world)),
    )
    step_size = _step_size(0.1)

    def chooser(self, store: Store, group: Seating) -> Greedy:
        return Greedy(0.0, store.trace("choice", EXPLORING))

    def explain_choice(self, notes: Notes, offer: Offer) -> Explanation:
        yield Equation("It always takes the action that looks best.", r"a = \arg\max_b Q(b)")

    def first_estimate(self, offer: Offer) -> float:
        return offer.payoffs[1] if self.from_highest and offer.payoffs else self.initial_value


class Softmax(BanditPlayer):
    """Chooses at random, but the better an action has paid, the likelier it is."""

    id = "softmax"
    title = "Softmax"
    tells_chances = True

    temperature = Number(
        0.2,
        1e-4,
        1e6,
        log=True,
        label="Temperature",
        symbol="τ",
        help="An action whose estimate is higher by this much is 2.7 times as likely.",
    )
    step_size = _step_size(0)

    def chooser(self, store: Store, group: Seating) -> Logit:
        return Logit(self.temperature, *_scoring(store, group))

    def explain_choice(self, notes: Notes, offer: Offer) -> Explanation:
        if notes:
            total, highest = notes.scores.sum(), notes.estimates[: len(offer.actions)].max()
            notes = notes.also(total=total, highest=highest, chance=notes.score / total)
        yield Equation(
            "It chose by these weights, which fall with the distance from the best estimate,",
            r"`score:w_a` = \exp(\frac{`estimate:Q(a)` - `highest:\max_b Q(b)`}{`temperature`})",
            notes,
        )
        yield Equation("and in proportion to them.", r"`chance:p_a` = \frac{`score:w_a`}{`total:\sum_b w_b`}", notes)
        if notes:
            yield by_action(offer.actions, notes.action, {"Q": notes.estimates, "Chance": notes.scores / notes.total})


class UpperConfidenceBound(BanditPlayer):
    """Takes the action that could plausibly be best: its mean, plus a bonus for having been tried little.

    With c = √2 and payoffs from 0 to 1, this is UCB1 (Auer, Cesa-Bianchi and Fischer 2002).
    """

    id = "ucb"
    title = "Upper confidence bound"

    confidence = Number(
        1, 0, 1e6, log=True, label="Confidence", symbol="c", help="The size of the bonus, c √(ln t / n), in payoff."
    )

    def chooser(self, store: Store, group: Seating) -> UpperBound:
        return UpperBound(self.confidence, *_scoring(store, group))

    def explain_choice(self, notes: Notes, offer: Offer) -> Explanation:
        yield Equation(
            "It chose the highest bound. An action that has not been tried comes first.",
            r"`score:U(a)` = `estimate:Q(a)` + `confidence` * \sqrt{\frac{\ln(`total:t`)}{`pulls:n`}}",
            notes.also(total=notes.counts.sum()) if notes.get("pulls") else {},
        )
        if notes:
            yield by_action(offer.actions, notes.action, {"Q": notes.estimates, "n": notes.counts, "U": notes.scores})

    def doubt(self, kernel: Estimator) -> Reading:
        return lambda: np.array([[kernel.chooser.bonus(n, kernel.pulls[0].sum()) for n in kernel.pulls[0]]])


class Thompson(BanditPlayer):
    """Takes each action with the chance that it is the best, given what it has seen (Thompson 1933).

    Its beliefs are beta distributions where payoffs lie from 0 to 1, and otherwise normal ones.
    """

    id = "thompson"
    title = "Thompson sampling"

    noise = Number(
        1,
        0,
        1e6,
        log=True,
        label="Assumed noise",
        symbol="σ",
        help="The standard deviation that it expects of a payoff.",
        used=lambda _, world: not all(map(_pays_chances, offers_of(world))),
    )

    def chooser(self, store: Store, group: Seating) -> Posterior:
        return Posterior(group.each(_pays_chances, np.bool_), self.noise, *_scoring(store, group))

    def explain_choice(self, notes: Notes, offer: Offer) -> Explanation:
        if _pays_chances(offer):
            belief = r"\mathrm{Beta}(1 + `pulls:n` * `estimate:Q(a)`, 1 + `pulls` * (1 - `estimate`))"
        else:
            belief = r"\mathrm{Normal}(`estimate:Q(a)`, `noise`^2 / `pulls:n`)"
        caption = "It drew once from its belief about each action, and chose the highest draw."
        yield Equation(caption, rf"\theta_a \sim {belief}", notes if _pays_chances(offer) or notes.get("pulls") else {})
        if notes:
            yield by_action(offer.actions, notes.action, {"Q": notes.estimates, "n": notes.counts, "θ": notes.scores})

    def doubt(self, kernel: Estimator) -> Reading:
        """Two standard deviations of each belief."""

        def spread() -> Array:
            n = kernel.pulls[:1]
            chance = (1 + kernel.estimate[:1] * n) / (n + 2)
            return 2 * np.sqrt(chance * (1 - chance) / (n + 3) if kernel.chooser.chances[0] else self.noise**2 / n)

        return spread

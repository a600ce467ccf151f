"""Arthur's inductive agents (1994): each holds a few ways to forecast attendance, and acts on the best so far."""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.attendance import ATTENDANCE, GO, STAY, WEEKS, Attendance
from workbench.core.models import Player
from workbench.core.numerics.chance import best, shuffle
from workbench.core.parameters import Integer, Number
from workbench.core.seats import Seating, Seats, mean_over_seats
from workbench.core.showing.explaining import Equation, Explanation, Sentence, Traced, by_action, short
from workbench.core.showing.traces import NOWHERE, Trace, note
from workbench.core.store import Store
from workbench.core.views import Curves, Listing, View


def _predictors() -> dict[str, Array]:
    """Each forecast is a weighted sum of the past weeks, latest first, and lastly of the number of agents."""
    week, everyone = np.eye(WEEKS + 1)[:WEEKS], np.eye(WEEKS + 1)[WEEKS]

    def ago(n: int) -> str:
        return "last week" if n == 1 else f"{n} weeks ago"

    def trend(n: int) -> Array:
        """The least-squares line through the last n weeks, one week on."""
        return np.polyval(np.polyfit(-np.arange(n), week[:n], 1), 1).round(12)

    return {
        **{f"The same as {ago(n)}": week[n - 1] for n in range(1, 11)},
        **{f"The mirror image of {ago(n)}": everyone - week[n - 1] for n in range(1, 11)},
        **{f"The mean of {n} weeks": week[:n].mean(axis=0) for n in range(2, 12)},
        **{f"The trend of {n} weeks": trend(n) for n in range(2, 10)},
        **{f"Always {share}%": everyone * share / 100 for share in range(5, 100, 10)},
    }


PREDICTORS = _predictors()


@compiled
class PredictorsRule(NamedTuple):
    seats: Seats
    streams: Array
    record: Attendance
    first: int
    """The group's first place among all."""
    weights: Array
    held: Array
    """Place × its predictors, like `accuracy`."""
    accuracy: Array
    """Minus the recent mean error."""
    active: Array
    rate: float
    forecast: Array
    """World × predictor."""
    deck: Array
    error: Array
    series: Array
    trace: Trace

    def start(self) -> None:
        for i in range(len(self.held)):
            for k in range(len(self.deck)):
                self.deck[k] = k
            shuffle(self.streams, i, self.deck)
            for k in range(self.held.shape[1]):
                self.held[i, k], self.accuracy[i, k] = self.deck[k], 0
            self.active[i] = self.held[i, 0]

    def foresee(self, w: int) -> None:
        for k in range(len(self.weights)):
            forecast = self.weights[k, WEEKS] * self.record.agents
            for week in range(WEEKS):
                forecast += self.weights[k, week] * self.record.past[w, week]
            self.forecast[w, k] = min(max(forecast, 0.0), self.record.agents)

    def act(self) -> None:
        worlds = len(self.forecast)
        for w in range(worlds):
            self.foresee(w)
            for i in range((w - self.first) % worlds, len(self.held), worlds):
                if self.seats.moving[i]:
                    self.active[i] = self.held[i, best(self.accuracy[i], self.streams, i)]
                    self.seats.action[i] = GO if self.forecast[w, self.active[i]] < self.record.crowd else STAY

    def learn(self) -> None:
        i = self.trace.among(self.seats.paid)
        if i != NOWHERE:
            self.trace.keep(0, self.accuracy[i])
        self.score()
        if i != NOWHERE:
            w = (self.first + i) % len(self.forecast)
            note(self.trace, self.active[i], self.seats.action[i] == GO, self.record.past[w, 0], self.record.crowd)
            self.trace.keep(1, self.accuracy[i])
            self.trace.keep(2, self.held[i])
            self.trace.keep(3, self.forecast[w])

    def score(self) -> None:
        """Every predictor is scored, used or not: error ← error + λ(|forecast − attendance| − error)."""
        worlds = len(self.forecast)
        for w in range(worlds):
            went = self.record.past[w, 0]
            for i in range((w - self.first) % worlds, len(self.held), worlds):
                self.error[i] = abs(self.forecast[w, self.active[i]] - went)
                for k in range(self.held.shape[1] if self.seats.paid[i] else 0):
                    miss = abs(self.forecast[w, self.held[i, k]] - went)
                    self.accuracy[i, k] += self.rate * (-miss - self.accuracy[i, k])

    def observe(self) -> None:
        mean_over_seats(self.error, self.series[0])


class ArthurPredictors(Player):
    """Holds a few ways to forecast the crowd, trusts the one that has lately erred least, and goes if it sees room."""

    id = "arthur-predictors"
    title = "Arthur's predictors"
    needs = (ATTENDANCE,)

    predictors = Integer(
        12, 1, len(PREDICTORS), label="Predictors", symbol="k", live=False, help="How many each agent is dealt, of 48."
    )
    rate = Number(
        0.02, 0, 1, label="Recency", symbol="λ", help="The weight of the latest error in a predictor's score."
    )

    def build(self, store: Store, group: Seating) -> PredictorsRule:
        record, own, known = group.posted[Attendance], (self.predictors,), len(PREDICTORS)
        return PredictorsRule(
            group.seats,
            store.streams(),
            record,
            first=group.first * group.worlds,
            weights=np.array(list(PREDICTORS.values())),
            held=store.array("held", np.uint8, after=own, below=known),
            accuracy=store.array("accuracy", after=own),
            active=store.array("active", np.uint8, below=known),
            rate=self.rate,
            forecast=store.scratch((len(record.past), known)),
            deck=store.scratch((known,), np.uint8),
            error=store.scratch((store.width,)),
            series=store.series(f"forecast_error.{group.entry}"),
            trace=store.trace("week", "active# goes# went crowd", "before after held forecasts", known),
        )

    def views(self, kernel: PredictorsRule, group: Seating) -> list[View]:
        def draw() -> list[list[str]]:
            kernel.foresee(0)
            users, names = np.bincount(kernel.active, minlength=len(PREDICTORS)), list(PREDICTORS)
            used = np.argsort(-users, kind="stable")[: np.count_nonzero(users)]
            return [[names[k], f"{users[k]:,}", f"{kernel.forecast[0, k]:,.0f}"] for k in used]

        return [
            Listing("Predictors in use", ("Predictor", "Agents", "Next week"), draw),
            Curves("Forecast error", {f"forecast_error.{group.entry}": "Error"}, "Mean error", rank=3),
        ]

    def explain(self, kernel: PredictorsRule, group: Seating, traced: Traced) -> Explanation:
        notes, names = traced["week"], list(PREDICTORS)
        if notes:
            held = notes.held[: self.predictors].astype(int)
            k = held.tolist().index(notes.active)
            notes = notes.also(old=-notes.before[k], new=-notes.after[k], forecast=notes.forecasts[notes.active])
            did = "went" if notes.goes else "stayed at home"
            yield Sentence(f"It trusted “{names[notes.active]}”, and {did}. {short(notes.went)} went in all.")
        caption = "It goes if its best predictor forecasts less than a crowd."
        yield Equation(caption, r"`forecast:f` \lt `crowd:C`", notes, holds=bool(notes.get("goes")))
        yield Equation(
            "Each predictor's error, used or not, moves towards its latest miss.",
            r"`new:e` \gets `old:e` + `rate` * (|`forecast:f` - `went:x`| - `old`)",
            notes,
        )
        if notes:
            yield by_action(
                [names[each] for each in held], k, {"f": notes.forecasts[held], "e": -notes.after}, "Predictor"
            )

"""What Cournot's and Bertrand's markets share: firms, their actions, and what they are told."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from workbench.core.compiling import Array, Kernel
from workbench.core.contracts.rivals import Rival
from workbench.core.contracts.what_if import WhatIf
from workbench.core.errors import InputError
from workbench.core.models import World
from workbench.core.offers import FORGONE, Need, Offer
from workbench.core.parameters import Flag, Integer, Numbers, whole_within
from workbench.core.seats import Seating, Seats
from workbench.core.store import Store
from workbench.environments.markets.rivalry import AFTER, BEFORE, Deviation, Rivalry, Technology

MOST_FIRMS, MOST_KINDS, MOST_CHOICES = 10_000, 100, 4096
MOST_LEVELS = 32
"""A state tells apart at most this many actions."""
MOST_CELLS = 2**16
"""The largest table of payoffs that a duopoly offers."""
SHOWN_FIRMS = 6
MOST_DEVIATIONS = 10**6


@dataclass
class PerFirm(Numbers):
    """A number for each firm, of which the last also serves all the remaining firms."""

    longest: int = MOST_KINDS

    def __post_init__(self) -> None:
        self.help += " Give one number for all firms, or one for each; the last is repeated."

    def applies_live(self, old: list[float], new: list[float]) -> bool:
        return self.live


class CountPerFirm(PerFirm):
    def check(self, value: Any) -> list[float]:
        return [whole_within(each, int(self.low), int(self.high)) for each in super().check(value)]


class Outcome(NamedTuple):
    """What theory predicts for each firm."""

    price: Array
    output: Array


def choices_parameter(default: int, label: str) -> CountPerFirm:
    return CountPerFirm([default], 2, MOST_CHOICES, label=label, live=False, help="How many a firm chooses among.")


def deviation_parameters() -> tuple[Integer, Integer]:
    every = "Once in so many rounds, firm 1 is made to play its best reply for that round alone; 0 is never."
    asked = "Any change of this number forces a deviation in the next round."
    return (
        Integer(0, 0, 10**9, log=True, label="Force a deviation every", help=every),
        Integer(0, 0, MOST_DEVIATIONS, label="Deviations asked for", help=asked, used=lambda model, environment: False),
    )


class Oligopoly(World):
    """A subclass declares the parameters that are only named here, and gives the demand and the theory."""

    chosen: ClassVar[str]
    """The series that firms choose: "price" or "output"."""
    cost: PerFirm
    lowest: PerFirm
    highest: PerFirm
    choices: PerFirm
    deviate_every: Integer
    deviations: Integer

    firms = Integer(2, 1, MOST_FIRMS, log=True, label="Firms", live=False, help="How many firms compete.")
    memory = Flag(
        True,
        label="Firms see the last round",
        live=False,
        help="Whether a firm's state is its own last action and its rivals' mean one. Without it, none can retaliate.",
    )

    def demand(self) -> tuple[Kernel, Array]:
        """The demand's kernel, and each action's weight as kind × action."""
        raise NotImplementedError

    def nash(self) -> Outcome:
        raise NotImplementedError

    def monopoly(self) -> Outcome:
        """What gives the highest joint profit."""
        raise NotImplementedError

    @cached_property
    def kind(self) -> Array:
        """Each firm's kind. All those past the end of the longest list are of one kind."""
        longest = max(len(self.values[name]) for name, each in self.parameters().items() if isinstance(each, PerFirm))
        return np.minimum(np.arange(self.firms), longest - 1)

    def by_kind(self, values: list[float]) -> Array:
        return np.array(values)[np.minimum(np.arange(self.kind[-1] + 1), len(values) - 1)]

    def by_firm(self, values: list[float]) -> Array:
        return self.by_kind(values)[self.kind]

    @cached_property
    def position(self) -> Array:
        last = self.by_kind(self.choices) - 1
        return np.minimum(np.arange(last.max() + 1) / last[:, None], 1)

    @cached_property
    def amount(self) -> Array:
        """Kind × action. A kind with fewer actions than another repeats its highest."""
        lowest, highest, choices = map(self.by_kind, (self.lowest, self.highest, self.choices))
        if (highest <= lowest).any():
            k = int(np.argmax(highest <= lowest))
            raise InputError(
                f"environment: highest: firm {k + 1}'s {highest[k]:g} must be above its lowest, {lowest[k]:g}"
            )
        gap = (highest - lowest) / (choices - 1)
        return np.minimum(lowest[:, None] + gap[:, None] * np.arange(choices.max()), highest[:, None])

    @cached_property
    def technology(self) -> Technology:
        demand, weight = self.demand()
        return Technology(demand, self.by_kind(self.cost), self.by_kind(self.choices), weight)

    def mean_profit(self, outcome: Outcome) -> float:
        return float(np.mean((outcome.price - self.by_firm(self.cost)) * outcome.output))

    @property
    def _levels(self) -> int:
        return min(self.position.shape[1], MOST_LEVELS) * self.memory

    @property
    def _has_table(self) -> bool:
        return self.firms == 2 and bool(self.by_firm(self.choices).prod() <= MOST_CELLS)

    def offers(self) -> Sequence[Offer]:
        return self._offers

    @cached_property
    def _offers(self) -> list[Offer]:
        firms, counts = self.technology, np.bincount(self.kind)
        values = [tuple(row[:choices].tolist()) for row, choices in zip(self.amount, firms.choices, strict=True)]
        names = {row: tuple(f"{value:.6g}" for value in row) for row in set(values)}
        weight_range = np.stack([firms.weight.min(axis=1), firms.weight.max(axis=1)], axis=1)

        def offer(kind: int) -> Offer:
            rivals = (counts - (np.arange(len(counts)) == kind)) @ weight_range
            extremes = firms.profit(kind, np.arange(firms.choices[kind])[:, None], rivals)
            return Offer(
                "Firm",
                actions=names[values[kind]],
                values=values[kind],
                payoffs=(float(extremes.min()), float(extremes.max())),
                states=max(self._levels**2, 1),
                observation=((0, 1), (0, 1)) * self.memory,
                forgone=True,
                extras=(WhatIf,),
            )

        kinds = [offer(kind) for kind in range(len(counts))]
        offers = [kinds[kind] for kind in self.kind]
        return self._with_tables(offers) if self._has_table else offers

    def _with_tables(self, offers: list[Offer]) -> list[Offer]:
        """A duopoly is also a matrix game."""
        firms = self.technology
        tables = [
            firms.profit(own, np.arange(firms.choices[own])[:, None], firms.weight[rival, : firms.choices[rival]])
            for own, rival in (self.kind, self.kind[::-1])
        ]
        return [
            replace(offer, table=tables[k], others=offers[1 - k].actions, extras=(WhatIf, Rival(k, tables[1 - k].T)))
            for k, offer in enumerate(offers)
        ]

    def build(self, store: Store, seating: Seating, needs: set[Need]) -> Rivalry:
        shown, actions = min(self.firms, SHOWN_FIRMS), self.position.shape[1]
        nash, monopoly = self.mean_profit(self.nash()), self.mean_profit(self.monopoly())
        market = Rivalry(
            Seats(*map(seating.by_seat, seating.seats)),
            store.streams(),
            self.technology,
            self.kind,
            self.position,
            self.amount,
            rivals=store.array("rivals", before=(self.firms,)),
            levels=self._levels,
            tells_rival=self._has_table,
            tells_forgone=FORGONE in needs,
            deviation=Deviation(
                self.deviate_every,
                self.deviations,
                made=store.array("deviations", np.int64),
                waited=store.array("waited", np.int64),
                kept=store.array("kept", np.int64, below=BEFORE + AFTER + 2),
                recent=store.array("recent", np.uint32, after=(shown, BEFORE), below=actions),
                record=store.array("record", np.uint32, after=(shown, BEFORE + 1 + AFTER), below=actions),
            ),
            nash_profit=nash,
            gain_scale=1 / (monopoly - nash) if monopoly - nash > 1e-9 * max(monopoly, 1e-9) else np.nan,
            series=store.series("price", "output", "profit_gain", *(f"{self.chosen}.{firm}" for firm in range(shown))),
        )
        seating.posted[WhatIf] = WhatIf(market)
        return market

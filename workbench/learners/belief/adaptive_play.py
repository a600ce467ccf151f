"""Adaptive play (Young 1993)."""

from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.errors import InputError
from workbench.core.models import Player
from workbench.core.numerics.chance import below, best, uniform
from workbench.core.numerics.vectors import fill
from workbench.core.offers import CHOICE, FORGONE
from workbench.core.parameters import Integer, Number
from workbench.core.seats import Seating, Seats
from workbench.core.showing.explaining import Equation, Explanation, Sentence, Traced, by_action
from workbench.core.showing.traces import Notes, Trace, note
from workbench.core.showing.watching import Watch
from workbench.core.store import Store
from workbench.core.views import View
from workbench.learners.belief.beliefs import belief_views, counted_moves, watch_beliefs
from workbench.learners.equations import EXPLORING, counted, exploring, written_out


@compiled
class AdaptivePlayRule(NamedTuple):
    """A play is remembered as what each action would have paid in it, which a market can tell as well as a game."""

    seats: Seats
    streams: Array
    would_have: Array
    """Place × slot × action. The slots are written in turn."""
    seen: Array
    """Place × slot: what the others did."""
    next_slot: Array
    filled: Array
    tally: Array
    """The others' move × place: how often it is in memory."""
    options: Array
    sample: int
    mistakes: float
    custom: int
    """The action that is played until the memory is full, from 1; or 0."""
    slots: Array
    totals: Array
    watch: Watch
    choice: Trace
    reply: Trace
    update: Trace

    def start(self) -> None:
        fill(self.next_slot, 0)
        fill(self.filled, 0)
        for move in range(len(self.tally)):
            fill(self.tally[move], 0)

    def act(self) -> None:
        for i in range(len(self.options)):
            if not self.seats.moving[i]:
                continue
            if self.custom and self.filled[i] < len(self.slots):
                self.seats.action[i] = self.custom - 1
            elif self.errs(i):
                self.seats.action[i] = below(self.streams, i, self.options[i])
            else:
                self.seats.action[i] = self.best_reply(i)

    def errs(self, i: int) -> bool:
        draw = uniform(self.streams, i)
        errs = draw < self.mistakes
        if self.choice.follows(i):
            note(self.choice, draw, self.mistakes, errs)
        return errs

    def best_reply(self, i: int) -> int:
        """To a sample of the remembered plays, drawn without replacement."""
        slots, totals, left = self.slots, self.totals[: self.options[i]], self.filled[i]
        for k in range(left):
            slots[k] = k
        drawn = min(self.sample, left)
        for k in range(drawn):
            other = k + below(self.streams, i, left - k)
            slots[k], slots[other] = slots[other], slots[k]
        for a in range(len(totals)):
            total = 0.0
            for k in range(drawn):
                total += self.would_have[i, slots[k], a]
            totals[a] = total
        reply = best(totals, self.streams, i)
        if self.reply.follows(i):
            note(self.reply, reply, drawn)
            self.reply.keep(0, totals)
            for k in range(drawn):
                self.reply.rows[1, k] = self.would_have[i, slots[k], reply]
        return reply

    def learn(self) -> None:
        for i in range(len(self.options)):
            if self.seats.paid[i]:
                slot, full = self.next_slot[i], self.filled[i] == len(self.slots)
                for a in range(self.options[i]):
                    self.would_have[i, slot, a] = self.seats.forgone[i, a]
                if len(self.tally):
                    self.tally[self.seen[i, slot], i] -= full
                    self.seen[i, slot] = self.seats.others[i]
                    self.tally[self.seen[i, slot], i] += 1
                self.next_slot[i] = slot + 1 if slot + 1 < len(self.slots) else 0
                self.filled[i] += not full
                if self.update.follows(i):
                    note(self.update, self.seats.action[i], self.filled[i])
                    self.update.keep(0, self.would_have[i, slot])

    def observe(self) -> None:
        self.watch.observe()


class AdaptivePlay(Player):
    """Draws a few of the last plays, and makes the best reply to them. Now and then it makes a mistake.

    Mistakes tip players from one convention to another, and they spend most time in the one that is hardest to leave.
    """

    id = "adaptive-play"
    title = "Adaptive play (Young)"
    needs = (CHOICE, FORGONE)

    memory = Integer(10, 1, 1000, log=True, label="Memory", symbol="m", live=False, help="The plays that it remembers.")
    sample = Integer(
        5, 1, 1000, log=True, label="Sample", symbol="s", help="How many of them it draws; all, if there are fewer."
    )
    mistakes = Number(0.05, 0, 1, label="Mistakes", symbol="ε", help="The chance that it plays at random.")
    custom = Integer(
        0,
        0,
        100,
        log=True,
        label="Starting custom",
        live=False,
        help="The action, counted from 1, that it plays until its memory is full. At 0 there is none.",
    )

    def build(self, store: Store, group: Seating) -> AdaptivePlayRule:
        options = group.each(lambda offer: len(offer.actions), np.int64)
        if self.custom > options.min():
            raise InputError(f"learners.{group.entry}: custom: there are only {options.min()} actions")
        moves = counted_moves(group)
        tally = store.array("tally", before=(moves,))
        return AdaptivePlayRule(
            group.seats,
            store.streams(),
            store.array("would_have", after=(self.memory, group.most_actions)),
            store.array("seen", np.uint32, after=(self.memory,), below=max(moves, 1)),
            store.array("next_slot", np.uint32, below=self.memory),
            store.array("filled", np.int64, below=self.memory + 1),
            tally,
            options,
            self.sample,
            self.mistakes,
            self.custom,
            slots=store.scratch((self.memory,), np.uint32),
            totals=store.scratch((group.most_actions,)),
            watch=watch_beliefs(store, group, tally),
            choice=store.trace("choice", EXPLORING),
            reply=store.trace("reply", "action# drawn#", "totals payoffs", max(self.memory, group.most_actions)),
            update=store.trace("update", "action# filled#", "payoffs", group.most_actions),
        )

    def views(self, kernel: AdaptivePlayRule, group: Seating) -> list[View]:
        return belief_views(group)

    def explain(self, kernel: AdaptivePlayRule, group: Seating, traced: Traced) -> Explanation:
        actions, choice, update = group.offers[traced.seat].actions, traced["choice"], traced["update"]
        reply = Notes() if choice.get("explores") else traced["reply"]
        if update:
            why = "" if choice else " by custom"
            yield Sentence(
                f"It played {actions[update.action]}{why}, and now remembers {counted(update.filled, 'play')}."
            )
        yield exploring(choice, "makes the best reply", "mistakes")
        terms, filled = "", reply
        if reply:
            terms, filled = written_out(
                "`pay`", reply.at(reply.action, total="totals"), pay=reply.payoffs[: reply.drawn]
            )
        yield Equation(
            "The best reply would have paid most in a sample of s of its last m plays.",
            r"`total:U(a)` = \sum_{k=1}^{`sample`} \pi(a, t_k), \quad t_k \ge t - `memory`",
            filled,
            f"`total:U(a)` = {terms}",
        )
        if update:
            columns = {"U": reply.totals} if reply else {}
            yield by_action(actions, update.action, columns | {"Would have paid": update.payoffs})

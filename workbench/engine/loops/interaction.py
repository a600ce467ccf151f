"""Interaction: players act, the world answers, players learn."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Kernel, compiled
from workbench.core.contracts.people import Chair, Host
from workbench.core.experiment import Entry
from workbench.core.models import Player, World
from workbench.core.numerics.vectors import fill
from workbench.core.seats import GOING_ON, Seating, Seats
from workbench.core.store import Store
from workbench.core.views import Bars, Curves, View
from workbench.engine.loops import Built, Join, Loop
from workbench.engine.loops.earnings import Earnings, make_earnings
from workbench.engine.loops.film import filmed
from workbench.engine.loops.lineup import line_up
from workbench.engine.loops.placing import check_seats, unmet_anywhere
from workbench.engine.loops.rematching import rematch


@compiled
class Play(NamedTuple):
    world: Kernel
    players: Kernel
    seats: Seats

    def start(self) -> None:
        fill(self.seats.moving, 1)
        fill(self.seats.paid, 1)
        fill(self.seats.outcome, GOING_ON)
        self.world.start()
        self.players.start()

    def turn(self) -> None:
        self.players.act()
        self.world.step()
        self.players.learn()


@compiled
class Interaction(NamedTuple):
    play: Play
    earnings: Earnings
    turns: int

    def start(self) -> None:
        self.play.start()
        self.earnings.start()

    def work(self, turn: int) -> None:
        self.play.turn()
        if turn == self.turns - 1:
            self.earnings.observe()
            self.play.world.observe()
            self.play.players.observe()
        self.play.world.settle()


def interaction(store: Store, world: World, players: Sequence[Player], entries: Sequence[Entry]) -> Loop:
    check_seats(world, players, entries)
    offers = world.offers()
    needs = {need for player in players for need in player.needs}
    roles = [entry.role for entry in entries for _ in range(entry.seats) if entry.role is not None]
    seating = Seating.make(store, [offers[role] for role in roles] or offers)
    firsts = np.cumsum([0, *(entry.seats for entry in entries)])
    earnings = make_earnings(store, seating, firsts, some_sit_out=len(set(np.bincount(roles))) > 1)

    if roles:
        outer = rematch(store, world, seating, roles, needs)
        kernel, game = outer.room.game, Seating(outer.room.seated, offers, outer.tables * store.width)
    else:
        kernel = outer = world.build(store.within("environment"), seating, needs)
        game = seating
    chairs: list[Chair] = []
    seating.posted[Chair] = game.posted[Chair] = chairs
    groups = [seating.group(int(firsts[k]), entry.seats, k) for k, entry in enumerate(entries)]
    rules = [
        player.build(store.within(f"learners.{group.entry}", len(group.offers)), group)
        for player, group in zip(players, groups, strict=True)
    ]
    if isinstance(world, Host):
        for chair in chairs:
            chair.brief = partial(world.brief, kernel, chair)

    def views() -> list[View]:
        by_role = len(groups) > 1 and len({offer.role for offer in offers}) > 1
        names = {f"reward.{k}": _name(players[k], group, by_role) for k, group in enumerate(groups)}
        axis = f"Payoff a {world.step_name.lower()}"
        greedy = getattr(rules[0], "act_greedily", None)
        shown = filmed(world.views(kernel, game), world, needs, greedy, "Its best actions so far, played in real time")
        solo_episodes = len(offers) == 1 and offers[0].horizon > 0
        if len(earnings.returns) and all(view.title != "Return" for view in shown):
            shown.append(Curves("Return", {"return": "Return"}, "Episode total", rank=1 if solo_episodes else 3))
        shown.append(Curves("Payoff", names, axis, rank=4 if solo_episodes else 2))
        if len(groups) > 1 and not chairs:
            note = "Over the last tenth of the run"
            shown.append(Bars("Who earns more", names, axis, ranked=True, recent=True, note=note, rank=1))
        for player, rule, group in zip(players, rules, groups, strict=True):
            if any(not chair.revealed for chair in chairs) and all(chair.entry != group.entry for chair in chairs):
                continue  # A person may not look into the others' heads.
            for view in player.views(rule, group):
                taken = any(view.title == other.title for other in shown)
                shown.append(replace(view, title=f"{view.title} ({group.entry + 1})") if taken else view)
        return shown

    loop = Interaction(Play(outer, line_up(rules, players[0].heavy), seating.seats), earnings, world.turns())
    built = {k: Built(players[k], rules[k], group, group.seat_name) for k, group in enumerate(groups)}
    return Loop(
        loop, world.turns(), world.step_name, "turn", views, gradual=world.turns() > 1, learners=built, chairs=chairs
    )


def _name(player: Player, group: Seating, by_role: bool) -> str:
    roles = {offer.role for offer in group.offers}
    return f"{player.title} ({roles.pop()})" if by_role and len(roles) == 1 else player.title


JOINS = [Join(Player, World, "a seat in which to act and be paid", interaction, unmet_anywhere, alone=False)]

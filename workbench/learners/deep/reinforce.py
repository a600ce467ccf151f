"""REINFORCE (Williams 1992)."""

from typing import NamedTuple

from workbench.core.compiling import Array, compiled
from workbench.core.models import Environment, World
from workbench.core.parameters import Flag, Integer
from workbench.core.seats import Seating
from workbench.core.showing.explaining import Equation, Explanation, Traced
from workbench.core.showing.traces import Trace, note
from workbench.core.store import Store
from workbench.learners.deep.actor import Actor
from workbench.learners.deep.critic import Critic
from workbench.learners.deep.explanations import explain_actor, explain_critic, tell_stretch
from workbench.learners.deep.policy_player import PolicyGradient, PolicyPlayer


@compiled
class ReinforceRule(NamedTuple):
    weights: Array
    baseline: bool
    discount: float
    first_move: Trace

    def update(self, actor: Actor, critic: Critic, i: int, moves: int) -> None:
        self.weigh(actor, critic, i, moves)
        if self.baseline:
            critic.fit(actor, i, moves, self.weights)
        actor.improve(i, moves, self.weights)

    def weigh(self, actor: Actor, critic: Critic, i: int, moves: int) -> None:
        """Each move's weight is the reward to go, G = r + γG′, less the baseline V(s) if there is one.

        The baseline also stands in for whatever would have followed an episode that was cut short.
        """
        values, to_go = critic.values, 0.0
        if self.baseline:
            critic.appraise(actor, i, moves)
            to_go = values[moves]
        for t in range(moves - 1, -1, -1):
            reward, later = actor.memory.rewards[i, t] / actor.unit[i], to_go
            to_go = reward + self.discount * later
            self.weights[t] = to_go - values[t] if self.baseline else to_go
            if t == 0 and self.first_move.follows(i):
                deed = actor.memory.deeds[i, t, 0]
                note(self.first_move, moves, deed, actor.unit[i], reward, later, to_go, values[t], self.weights[t])


def _has_episodes(world: Environment) -> bool:
    return isinstance(world, World) and any(offer.horizon for offer in world.offers())


class Reinforce(PolicyPlayer):
    """After each episode, makes every action more likely in proportion to the reward that followed it.

    The step is along Σ G · ∇ log π(a | s), where G is the reward to go.
    """

    id = "reinforce"
    title = "REINFORCE"

    baseline = Flag(
        True, label="Baseline", help="Whether to take a learned value V(s) from each reward to go, to cut the noise."
    )
    longest = Integer(
        1000,
        1,
        10_000,
        log=True,
        label="Longest episode",
        live=False,
        used=lambda _, world: _has_episodes(world),
        help="The most moves that it keeps. A longer episode is learned from in pieces.",
    )
    stretch = Integer(
        10,
        1,
        10_000,
        log=True,
        label="Update every",
        live=False,
        used=lambda _, world: not _has_episodes(world),
        help="The moves that count as an episode, in a world that has none.",
    )

    def has_critic(self) -> bool:
        return self.baseline

    def build(self, store: Store, group: Seating) -> PolicyGradient:
        moves = self.longest if any(offer.horizon for offer in group.offers) else self.stretch
        trace = store.trace("move", "moves# deed unit reward later to_go value credit")
        rule = ReinforceRule(store.scratch((moves,)), self.baseline, self.discount, trace)
        return self.following(rule, store, group, moves, judges_actions=False)

    def explain(self, kernel: PolicyGradient, group: Seating, traced: Traced) -> Explanation:
        offer, move = group.offers[traced.seat], traced["move"]
        yield from tell_stretch(move, offer, kernel.actor)
        caption = "The reward to go is a move's own, and all that followed it."
        yield Equation(caption, "`to_go:G_t` = `reward:r_t` + `discount` * `later:G_{t+1}`", move)
        if self.baseline:
            yield Equation(
                "The move's weight is that, less the baseline.", "`credit:A` = `to_go:G_t` - `value:V(s_t)`", move
            )
        else:
            yield Equation("That is the move's weight.", "A = G_t")
        yield from explain_actor(kernel.actor, offer, traced, move)
        if self.baseline:
            yield from explain_critic(kernel.critic.v, traced)

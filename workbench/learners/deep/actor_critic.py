"""Actor and critic (Barto, Sutton and Anderson 1983), with the generalised advantage of Schulman and others (2016)."""

from typing import NamedTuple

from workbench.core.compiling import Array, compiled
from workbench.core.parameters import Choice, Integer, Number
from workbench.core.seats import Seating
from workbench.core.showing.explaining import Equation, Explanation, Traced
from workbench.core.showing.traces import Trace, note
from workbench.core.store import Store
from workbench.learners.deep.actor import Actor
from workbench.learners.deep.critic import Critic
from workbench.learners.deep.explanations import explain_actor, explain_critic, tell_stretch
from workbench.learners.deep.policy_player import PolicyGradient, PolicyPlayer


@compiled
class ActorCriticRule(NamedTuple):
    surprises: Array
    discount: float
    trace: float
    first_move: Trace

    def update(self, actor: Actor, critic: Critic, i: int, moves: int) -> None:
        critic.appraise(actor, i, moves)
        self.find_surprises(actor, critic.values, i, moves)
        critic.fit(actor, i, moves, self.surprises)
        actor.improve(i, moves, critic.values if critic.judges_actions else self.surprises)

    def find_surprises(self, actor: Actor, values: Array, i: int, moves: int) -> None:
        """δ = r + γ · next value − value, plus γλ times the next move's surprise. For V, that is the advantage."""
        surprise = 0.0
        for t in range(moves - 1, -1, -1):
            reward, later = actor.memory.rewards[i, t] / actor.unit[i], surprise
            surprise = reward + self.discount * values[t + 1] - values[t] + self.discount * self.trace * later
            self.surprises[t] = surprise
            if t == 0 and self.first_move.follows(i):
                deed = actor.memory.deeds[i, t, 0]
                note(self.first_move, moves, deed, actor.unit[i], reward, values[t], values[t + 1], later, surprise)


class ActorCritic(PolicyPlayer):
    """One net acts and another judges it, so that it learns every few moves and need not wait for an episode's end.

    The Q critic weights ∇ log π(a | s) by Q(s, a), which it fits to r + γ Q(s′, a′). The advantage critic learns
    V(s), and weights it by how much better than expected things turned out.
    """

    id = "actor-critic"
    title = "Actor-critic"

    critic = Choice(
        "advantage",
        ("advantage", "q"),
        label="Critic",
        live=False,
        help="Whether an action is weighted by how much better it did than expected, or by its whole value Q(s, a).",
    )
    stretch = Integer(16, 1, 1000, log=True, label="Update every", live=False, help="The moves behind each update.")
    trace = Number(
        0.9,
        0,
        1,
        label="Trace",
        symbol="λ",
        used=lambda learner, _: learner.critic == "advantage",
        help="At 0 it trusts the critic after one move; at 1, only after all the moves of the update.",
    )

    def build(self, store: Store, group: Seating) -> PolicyGradient:
        judges_actions = self.critic == "q"
        move = store.trace("move", "moves# deed unit reward value next_value later surprise")
        rule = ActorCriticRule(
            store.scratch((self.stretch,)), self.discount, 0.0 if judges_actions else self.trace, move
        )
        return self.following(rule, store, group, self.stretch, judges_actions)

    def explain(self, kernel: PolicyGradient, group: Seating, traced: Traced) -> Explanation:
        offer, move = group.offers[traced.seat], traced["move"]
        yield from tell_stretch(move, offer, kernel.actor)
        if self.critic == "q":
            yield Equation(
                "The critic's error is how much better the move turned out than expected.",
                r"`surprise:\delta` = `reward:r` + `discount` * `next_value:Q(s', a')` - `value:Q(s, a)`",
                move,
            )
            yield Equation("The move's weight is its whole value.", "A = `value:Q(s, a)`", move)
        else:
            yield Equation(
                "The move's weight is how much better it turned out than expected, with a share of the next move's.",
                "`surprise:A` = `reward:r` + `discount` * `next_value:V(s')` - `value:V(s)`"
                " + `discount` * `trace` * `later:A'`",
                move,
            )
        credit = move.get("value" if self.critic == "q" else "surprise")
        yield from explain_actor(kernel.actor, offer, traced, move.also(credit=credit))
        yield from explain_critic(kernel.critic.v, traced)

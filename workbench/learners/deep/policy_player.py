"""What REINFORCE and the actor-critic share: how they play, how they are built, and their views."""

from typing import NamedTuple

from workbench.core.compiling import Kernel, compiled
from workbench.core.contracts.control import ANY_ACTION
from workbench.core.numerics.vectors import F
from workbench.core.parameters import Number
from workbench.core.seats import Seating, Seats
from workbench.core.store import Store
from workbench.core.views import View
from workbench.learners.deep.actor import Actor
from workbench.learners.deep.critic import Critic
from workbench.learners.deep.gauge import gauge_view, make_gauge
from workbench.learners.deep.memory import make_memory
from workbench.learners.deep.mind import read_policy
from workbench.learners.deep.mind_views import mind_views
from workbench.learners.deep.player import DeepPlayer
from workbench.learners.deep.policies import make_policy
from workbench.learners.neural.senses import SIGHT


@compiled
class PolicyGradient(NamedTuple):
    actor: Actor
    critic: Critic
    rule: Kernel
    """It has `update(actor, critic, i, moves)`, which learns from a finished stretch of moves."""

    def start(self) -> None:
        self.actor.start()
        self.critic.start()

    def act(self) -> None:
        self.actor.act()

    def act_greedily(self, seats: Seats) -> None:
        self.actor.play(seats, 0, True)

    def learn(self) -> None:
        for i in range(len(self.actor.unit)):
            moves = self.actor.finished_stretch(i)
            if moves:
                self.rule.update(self.actor, self.critic, i, moves)

    def observe(self) -> None:
        self.actor.variance.observe()
        self.critic.loss.observe()


class PolicyPlayer(DeepPlayer):
    needs = (ANY_ACTION, SIGHT)

    critic_rate = Number(
        0.003,
        0,
        1,
        log=True,
        label="Critic's rate",
        symbol="β",
        used=lambda learner, _: learner.has_critic(),
        help="The learning rate of the net that estimates values.",
    )
    entropy_bonus = Number(
        0,
        0,
        1,
        log=True,
        label="Entropy bonus",
        symbol="c",
        help="A reward for keeping the policy mixed, in the net's own units.",
    )
    lean = Number(
        0,
        -10,
        10,
        label="First lean",
        live=False,
        help="The first action's head start in preference. At 2.94, it is 19 times as likely as each other.",
    )

    def has_critic(self) -> bool:
        return True

    def following(
        self, rule: Kernel, store: Store, group: Seating, capacity: int, judges_actions: bool
    ) -> PolicyGradient:
        """`capacity` is the most moves between updates."""
        self.check_world(group)
        policy = make_policy(group)
        memory = make_memory(store, group, capacity, policy.deed_size)
        pi = self.approximator(store.within("actor"), memory, policy.outputs, capacity, self.learning_rate)
        told = policy.code_size * judges_actions
        v = self.approximator(store.within("critic"), memory, 1, capacity + 1, self.critic_rate, told)
        actor = Actor(
            group.seats,
            store.streams(),
            memory,
            policy,
            pi,
            unit=group.each(self.unit),
            learning=self.learning,
            lean=self.lean,
            entropy_bonus=self.entropy_bonus,
            last_gradient=store.array("last_gradient", F, after=pi.weights.shape[1:]),
            last_moves=store.array("last_moves"),
            variance=make_gauge(store, group, "gradient_variance"),
        )
        values, next_deed = store.scratch((capacity + 1,)), store.scratch((policy.deed_size,), F)
        critic = Critic(v, judges_actions, values, next_deed, make_gauge(store, group, "loss"))
        read_policy(group.offers[0], actor, critic if self.has_critic() else None).post(group)
        return PolicyGradient(actor, critic, rule)

    def views(self, kernel: PolicyGradient, group: Seating) -> list[View]:
        mind = read_policy(group.offers[0], kernel.actor, kernel.critic if self.has_critic() else None)
        variance = gauge_view(group, "gradient_variance", "Gradient variance", "From one move")
        loss = gauge_view(group, "loss", "Loss", "Of the net that estimates values")
        return [*mind_views(mind, kernel.actor.pi), variance, *[loss] * self.has_critic()]

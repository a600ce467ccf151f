"""How the learners with nets explain an update. Values are in the net's own units."""

from typing import TYPE_CHECKING

from workbench.core.offers import Offer
from workbench.core.showing.explaining import Equation, Explanation, Sentence, Traced, short
from workbench.core.showing.traces import Notes
from workbench.learners.deep.actor import Actor
from workbench.learners.deep.approximator import Approximator
from workbench.learners.deep.policies import Softmax, mean_of, spread_of
from workbench.learners.equations import counted, exploring
from workbench.learners.neural.spotlight import explain_gradient, explain_step

if TYPE_CHECKING:
    from workbench.learners.deep.dqn import DeepQ


def _descent(net: Approximator, traced: Traced, part: str, outputs: tuple[str, ...]) -> Explanation:
    notes = traced[f"{part}gradient"]
    output = notes.get("output", 0)
    name = f"the output for {outputs[output]}" if output < len(outputs) else f"output {output + 1}"
    yield from explain_gradient(net.net, notes, name)
    yield from explain_step(net.optimiser, traced, part)


def explain_dqn(kernel: "DeepQ", offer: Offer, traced: Traced) -> Explanation:
    move, net = traced["update"], traced["q.gradient"]
    if move:
        source = "drawn from its memory" if kernel.replay else "that it had just made"
        yield Sentence(
            f"It learned from {counted(net.examples, 'move')} {source}. The first was {offer.actions[move.action]}"
            f"{', which ended an episode' * move.ended}. A payoff of {short(move.unit)} counts as 1 in the net."
        )
    judge = "Q^{-}" if kernel.target_net else "Q"
    yield Equation(
        f"The target looks one move ahead{', with a frozen net' * kernel.target_net}. An ending is worth 0.",
        rf"`target:y` = `reward:r` + `discount` * `future:\max_b {judge}(s', b)`",
        move,
    )
    miss = "`value:Q(s, a)` - `target:y`"
    pull = rf"\min(\max({miss}, -1), 1)" if kernel.largest_pull == 1 else miss
    yield Equation(
        "The action's output takes its share of the error, among the n moves.",
        rf"`error:\delta_o` = \frac{{{pull}}}{{`examples:n`}}",
        move and net.at(move.action, value="outputs", error="deltas").also(target=move.target),
    )
    yield from _descent(kernel.q, traced, "q.", offer.actions)
    yield exploring(traced["choice"], "takes the action of highest Q")


def tell_stretch(move: Notes, offer: Offer, actor: Actor) -> Explanation:
    if move:
        did = f", {offer.actions[int(move.deed)]}" if isinstance(actor.policy, Softmax) else ""
        yield Sentence(
            f"It learned from a stretch of {counted(move.moves, 'move')}. The numbers are those of the first{did}. "
            f"A payoff of {short(move.unit)} counts as 1 in the nets."
        )


def explain_actor(actor: Actor, offer: Offer, traced: Traced, move: Notes) -> Explanation:
    """`move` holds the first move's `deed`, and the `credit` that weights its gradient."""
    bonus = " + `entropy_bonus:c` * H(\\pi)" * bool(actor.entropy_bonus)
    yield Equation(
        "The actor climbs this sum, which makes a move likelier in proportion to its weight A.",
        rf"J = \sum_t A_t \ln \pi(a_t \mid s_t){bonus}",
    )
    net = move and traced["actor.gradient"].also(credit=move.credit, deed=move.deed)
    if isinstance(actor.policy, Softmax):
        net = net and net.at(int(move.deed), chance="outputs", error="deltas")
        rest = r" + `rest:\text{(the entropy's part)}`" * bool(actor.entropy_bonus)
        yield Equation(
            "So this is the error at the output for the action taken.",
            rf"`error:\delta_a` = `credit:A` * (`chance:\pi(a \mid s)` - 1){rest}",
            net and net.also(rest=net.error - net.credit * (net.chance - 1)),
        )
        yield from _descent(actor.pi, traced, "actor.", offer.actions)
    else:
        yield Equation(
            "So this is the error at the output that sets the mean of the first number drawn.",
            r"`error:\delta_\mu` = -`credit:A` * \frac{`deed:a` - `mean:\mu`}{`spread:\sigma`^2} * (1 - `mean`^2)",
            net and net.also(error=net.deltas[0], mean=mean_of(net.outputs[0]), spread=spread_of(net.outputs[1])),
        )
        yield from _descent(actor.pi, traced, "actor.", ())


def explain_critic(critic: Approximator, traced: Traced) -> Explanation:
    *_, step = explain_step(critic.optimiser, traced, "critic.", "critic_rate")
    assert isinstance(step, Equation)
    yield Equation(
        "The net of values learns likewise, from its own error. This is one of its weights.", step.latex, step.notes
    )

"""DQN, REINFORCE and the actor-critic, driven by hand in plain Python."""

import numpy as np
import pytest
from scipy.special import log_softmax
from scipy.stats import norm

from tests.support import experiment, played, series
from workbench.core import catalogue
from workbench.core.contracts.estimates import Estimates
from workbench.core.errors import InputError
from workbench.core.offers import Offer
from workbench.core.seats import ENDED, GOING_ON, TIMED_OUT, Seating
from workbench.core.store import Sheet, Store
from workbench.engine.batch import Batch
from workbench.engine.run import Run
from workbench.files.projects.page import Page
from workbench.files.projects.project import Project
from workbench.files.projects.project_file import read_project, write_project
from workbench.learners.deep.player import usual_payoff
from workbench.learners.deep.policies import LEAST_SPREAD
from workbench.learners.neural.senses import inputs_for, make_senses

ONE_STATE = Offer("Agent", ("A", "B"), payoffs=(0, 1), horizon=5)
CHOOSING = Offer("Agent", ("A", "B", "C"), states=0, observation=((-1, 1),) * 2, horizon=100)
SETTING = Offer("Agent", amounts=((0, 10), (-1, 3)), states=0, observation=((-1, 1),) * 2, horizon=100)
LEARNERS = [("dqn", {}), ("reinforce", {}), ("actor-critic", {}), ("actor-critic", {"critic": "q"})]


def seating_of(*offers):
    store = Store(0, range(1), {}, Sheet(1))
    seating = Seating.make(store, offers)
    seating.seats.moving[:] = seating.seats.paid[:] = 1
    return store.within("learner", len(offers)), seating


def seated(name, offer, **values):
    store, seating = seating_of(offer)
    rule = catalogue.learners()[name](**{"hidden": [4], "reward_scale": 1} | values).build(store, seating)
    rule.start()
    return rule, seating


def move(rule, seating, reward, outcome=GOING_ON, seen=0):
    rule.act()
    seats = seating.seats
    seats.reward[0], seats.outcome[0], seats.observation[0] = (
        reward(seats) if callable(reward) else reward,
        outcome,
        seen,
    )
    rule.learn()


def wander(rule, seating, approximators, moves, last=GOING_ON):
    """Give the nets large random weights, and make moves with random results."""
    chance = np.random.default_rng(0)
    for each in approximators:
        each.weights[:] = chance.normal(0, 0.6, each.weights.shape)
    for t in range(moves):
        move(rule, seating, chance.normal(), last if t == moves - 1 else GOING_ON, chance.uniform(-1, 1, 2))


def outputs(net, weights, x):
    """A tanh net in double precision, which shares no code with the one under test."""
    for first, stop, units in zip(net.starts, net.starts[1:], net.sizes[1:], strict=False):
        layer = np.asarray(weights[first:stop], float).reshape(-1, units)
        x = (np.tanh(x) if first else x) @ layer[:-1] + layer[-1]
    return x


def assert_gradient(approximator, loss):
    weights = approximator.weights[0].astype(float)
    differences = [(loss(weights + nudge) - loss(weights - nudge)) / 2e-6 for nudge in 1e-6 * np.eye(len(weights))]
    assert np.abs(differences).max() > 0.05
    np.testing.assert_allclose(approximator.gradient, differences, rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize("target_net", [True, False])
@pytest.mark.parametrize("loss", ["huber", "squared"])
def test_dqn_gradient(loss, target_net):
    values = {"loss": loss, "target_net": target_net, "batch_size": 8, "warm_up": 0, "hidden": [4, 3]}
    rule, seating = seated("dqn", CHOOSING, learning_rate=0, discount=0.9, **values)
    wander(rule, seating, [rule.q], 6, ENDED)
    memory, slots, net = rule.memory, rule.slots, rule.q.net
    future = outputs(net, (rule.frozen if target_net else rule.q.weights)[0], memory.next_sights[0, slots]).max(axis=1)
    targets = memory.rewards[0, slots] + 0.9 * future * (slots != 5)

    def error(weights):
        miss = outputs(net, weights, memory.sights[0, slots])[range(8), memory.deeds[0, slots, 0].astype(int)] - targets
        return np.where((abs(miss) > 1) & (loss == "huber"), abs(miss) - 0.5, miss**2 / 2).mean()

    assert_gradient(rule.q, error)
    assert 10 ** rule.loss.latest[0] == pytest.approx(error(rule.q.weights[0]), rel=1e-4)


def log_chances_and_entropy(offer, sums, deeds):
    if offer is CHOOSING:
        logs = log_softmax(sums, axis=1)
        return logs[range(len(deeds)), deeds[:, 0].astype(int)], -(np.exp(logs) * logs).sum()
    draws = norm(np.tanh(sums[:, ::2]), LEAST_SPREAD + (1 - LEAST_SPREAD) / (1 + np.exp(-sums[:, 1::2])))
    return draws.logpdf(deeds).sum(axis=1), draws.entropy().sum()


def discounted(terms, factor):
    return np.array([terms[t:] @ factor ** np.arange(len(terms) - t) for t in range(len(terms))])


@pytest.mark.parametrize("last", [ENDED, TIMED_OUT])
@pytest.mark.parametrize("offer", [CHOOSING, SETTING], ids=["choice", "amounts"])
@pytest.mark.parametrize("method", ["plain", "baseline", "advantage", "q"])
def test_policy_and_critic_gradients(method, offer, last):
    name, values = ("reinforce", {"baseline": method == "baseline"})
    if method in ("advantage", "q"):
        name, values = "actor-critic", {"critic": method, "trace": 0.5}
    rule, seating = seated(name, offer, learning_rate=0, critic_rate=0, discount=0.9, entropy_bonus=0.3, **values)
    pi, v, memory = rule.actor.pi, rule.critic.v, rule.actor.memory
    wander(rule, seating, [pi, v], 4, last)
    sights, deeds, rewards = memory.sights[0, :4], memory.deeds[0, :4], memory.rewards[0, :4]

    judged = np.vstack([sights, memory.next_sights[0, 3]])
    if method == "q":
        taken = np.vstack([deeds, rule.critic.next_deed])
        judged = np.hstack([judged, taken == np.arange(3) if offer is CHOOSING else taken.clip(-1, 1)])
    worth = outputs(v.net, v.weights[0], judged)[:, 0] * [1, 1, 1, 1, last != ENDED]
    surprises = rewards + 0.9 * worth[1:] - worth[:-1]
    weights = {
        "plain": discounted(rewards, 0.9),
        "baseline": discounted(np.append(rewards, worth[4]), 0.9)[:4] - worth[:4],
        "advantage": discounted(surprises, 0.9 * 0.5),
        "q": worth[:4],
    }[method]

    def policy_loss(theta):
        logs, entropy = log_chances_and_entropy(offer, outputs(pi.net, theta, sights), deeds)
        return -(weights @ logs + 0.3 * entropy)

    assert_gradient(pi, policy_loss)
    if method != "plain":
        targets = worth[:4] + (surprises if method == "q" else weights)
        assert_gradient(v, lambda w: ((outputs(v.net, w, judged[:4])[:, 0] - targets) ** 2).sum() / 2)


@pytest.mark.parametrize(("name", "values"), LEARNERS)
@pytest.mark.parametrize(("cut", "low", "high"), [(TIMED_OUT, 9.8, 10.2), (ENDED, 2.5, 4)])
def test_a_time_out_is_no_ending(name, values, cut, low, high):
    """Reward 1 at a discount of 0.9 is worth 10. If every fifth step were the last, it would be worth about 3."""
    quick = {"learning_rate": 0.02, "batch_size": 4, "warm_up": 0, "target_every": 5, "exploration": 1}
    quick = quick if name == "dqn" else {"critic_rate": 0.05}
    rule, seating = seated(name, ONE_STATE, hidden=[], discount=0.9, reward_scale=0.1, cooling=1200, **quick | values)
    for t in range(1, 1201):
        move(rule, seating, 1, GOING_ON if t % 5 else cut)
    assert low < Estimates.of(seating).values()[0] < high


def test_the_goal_on_the_last_step_has_the_reward_alone_as_its_target():
    dqn = {"type": "dqn", "warm_up": 0, "batch_size": 1, "reward_scale": 1}
    batch = Batch(experiment({"type": "mountain-car", "time_limit": 1}, dqn))
    loop = batch.loop.kernel
    loop.start()
    loop.play.world.state[0], loop.play.players.groups[0].frozen[:] = (0.49, 0.05), 1
    loop.work(0)
    assert loop.play.players.groups[0].targets[0] == -1


def test_without_replay_each_move_is_used_once():
    rule, seating = seated("dqn", ONE_STATE, replay=False, warm_up=0, update_every=3, capacity=4, discount=0)
    for reward in range(9):
        move(rule, seating, reward)
    assert rule.targets[:4].tolist() == [8, 7, 6, 0]


def test_replay_draws_from_the_latest_moves_alone():
    rule, seating = seated("dqn", ONE_STATE, warm_up=0, capacity=4, discount=0)
    for reward in range(1, 10):
        move(rule, seating, reward)
        assert set(rule.targets) == set(range(max(reward - 3, 1), reward + 1))


def test_the_target_net_stays_frozen_between_copies():
    rule, seating = seated("dqn", ONE_STATE, warm_up=0, target_every=3)
    frozen = rule.frozen.copy()
    for t in range(1, 7):
        move(rule, seating, 1)
        frozen = frozen if t % 3 else rule.q.weights.copy()
        np.testing.assert_array_equal(rule.frozen, frozen)
        assert (rule.q.weights == frozen).all() == (t % 3 == 0)


def test_the_variance_of_a_known_gradient():
    """With even chances and reward 3, each of two weights and two biases has a gradient of ±1.5, which gives 9."""
    rule, seating = seated(
        "reinforce", ONE_STATE, hidden=[], baseline=False, learning_rate=0, discount=0, reward_scale=0.1
    )
    readings = []
    for episode in range(1500):
        for t in range(episode % 3, -1, -1):
            move(rule, seating, 3, GOING_ON if t else ENDED)
        readings.append(10 ** rule.actor.variance.latest[0])
    assert np.nanmean(readings) == pytest.approx(9, rel=0.1)


def test_a_continuous_policy_finds_the_best_amounts():
    rule, seating = seated("reinforce", SETTING, hidden=[], learning_rate=0.02, critic_rate=0.05, cooling=1500)
    for _ in range(1500):
        move(rule, seating, lambda seats: -(((seats.amounts[0] - (7, 0)) / (5, 2)) ** 2).sum(), ENDED, (0, 0))
    rule.act_greedily(seating.seats)
    np.testing.assert_allclose(seating.seats.amounts[0], (7, 0), atol=0.4)


@pytest.mark.parametrize(("name", "values"), LEARNERS)
def test_unlike_seats_in_one_group_find_their_dominant_actions(name, values):
    payoffs = [[[row == 2, column == 0] for column in range(2)] for row in range(3)]
    game = {"type": "matrix-game", "payoffs": np.array(payoffs, int).tolist()}
    quick = {"exploration_steps": 200, "batch_size": 4, "warm_up": 0} if name == "dqn" else {"stretch": 4}
    learner = {"type": name, "seats": 2, "hidden": [], "discount": 0, "learning_rate": 0.05, "reward_scale": 1}
    run = played(experiment(game, learner | quick | values | ({} if name == "dqn" else {"critic_rate": 0.05})), 400)
    assert series(run, "reward")[0, -100:].mean() > 0.9


@pytest.mark.parametrize(("name", "values"), LEARNERS)
def test_on_test_it_is_greedy_and_learns_nothing(name, values):
    run = played(experiment("matrix-game", {"type": name, "seats": 2, "hidden": [3], **values}), 20)
    run.edit({"learners.0.learning": False})
    before = run.state()
    run.advance_to(150)
    assert len(set(series(run, "share.0.0")[0, 20:])) == 1
    for key, array in run.state().items():
        assert not key.endswith(("weights", "lived")) or (array == before[key]).all()


def test_resuming_in_mid_episode_with_a_half_full_memory(tmp_path):
    dqn = {"type": "dqn", "hidden": [4], "capacity": 300, "batch_size": 4, "warm_up": 20, "exploration_steps": 250}
    setup = experiment("cartpole", dqn | {"cooling": 350})
    half = played(setup, 150)
    assert half.state()["environment.age"] > 0
    write_project(Project([Page(setup, [half])]), tmp_path / "half.lwb")
    reopened = read_project(tmp_path / "half.lwb").page.run()
    reopened.compiled = False
    reopened.advance_to(400)
    assert reopened.digest() == played(setup, 400).digest()


def test_memory_is_the_replay_memory_and_a_constant():
    small, large = (Run(experiment("cartpole", {"type": "dqn", "capacity": n})).memory for n in (1000, 101_000))
    assert large - small == 100_000 * (4 * (4 + 1 + 1 + 4) + 1)
    assert small < 500_000


@pytest.mark.parametrize("name", ["dqn", "reinforce", "actor-critic"])
def test_no_discount_in_a_world_without_end_is_refused(name):
    with pytest.raises(InputError, match="learners.0: discount: must be below 1"):
        Run(experiment("matrix-game", {"type": name, "seats": 2, "discount": 1}))


@pytest.mark.parametrize(
    ("offer", "state", "size", "lit"),
    [
        (Offer("", states=1), 0, 1, [0]),
        (Offer("", states=48), 47, 48, [47]),
        (Offer("", states=64, history=3), 0b10_00_11, 12, [3, 4, 10]),
        (Offer("", states=10_000), 9_904, 200, [4, 199]),
    ],
)
def test_counted_states_as_inputs(offer, state, size, lit):
    _, seating = seating_of(offer)
    senses, inputs = make_senses(seating), np.full(size, 7, np.float32)
    seating.seats.state[0] = state
    senses.read(seating.seats, 0, inputs)
    assert (senses.size, np.flatnonzero(inputs).tolist(), inputs.max()) == (size, lit, 1)
    np.testing.assert_array_equal(inputs_for(senses, np.array([[state]]))[0], inputs)


def test_each_seat_scales_its_own_observation():
    _, seating = seating_of(*(Offer("", states=0, observation=ranges) for ranges in (((0, 10), (3, 3)), ((-4, 0),))))
    senses, inputs = make_senses(seating), np.zeros((2, 2), np.float32)
    seating.seats.observation[:] = (10, 3), (-3, 5)
    for i in range(2):
        senses.read(seating.seats, i, inputs[i])
    assert inputs.tolist() == [[1, 0], [-0.5, 0]]


@pytest.mark.parametrize(
    ("name", "values", "size"),
    [("cartpole", {}, 1), ("grid-world", {"preset": "cliff"}, 1), ("grid-world", {"cells": "S.G"}, 1 / 8)],
)
def test_rare_payoffs_do_not_set_the_scale(name, values, size):
    assert usual_payoff(catalogue.environments()[name](**values).offers()[0]) == size

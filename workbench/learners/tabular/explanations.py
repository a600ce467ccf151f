"""How the learners with tables explain an update."""

from collections.abc import Sequence

from workbench.core.contracts.transitions import Transitions
from workbench.core.showing.explaining import Equation, Explanation, Sentence, Traced, by_action, short
from workbench.core.showing.traces import Notes
from workbench.learners.equations import exploring, written_out


def step_slot(notes: Notes, constant: bool, parameter: str = "step_size") -> tuple[str, Notes]:
    """The step of a running mean, as a parameter or as one over the count."""
    return (
        (f"`{parameter}`", notes) if constant else (r"\frac{1}{`count:n`}", notes and notes.also(count=1 / notes.step))
    )


def explain_difference(
    traced: Traced, actions: Sequence[str], future: str, constant: bool, decays: bool
) -> Explanation:
    """`future` is what the next state is worth, in symbols."""
    step, update = step_slot(traced["update"], constant)
    if update:
        then = "the episode ended" if update.ended else f"came to state {update.next_state}"
        yield Sentence(
            f"In state {update.state} it chose {actions[update.action]}, was paid {short(update.reward)}, and {then}."
        )
    yield Equation(
        "The TD error is how much better the move turned out than expected. After an ending, the future is worth 0.",
        rf"`error:\delta` = `reward:r` + `discount` * `future:{future}` - `old:Q(s, a)`",
        update,
    )
    yield Equation(
        "The value moves by a share of the error.",
        rf"`new:Q(s, a)` \gets `old:Q(s, a)` + {step} * `error:\delta`",
        update,
    )
    yield exploring(traced["choice"], "takes the action of highest Q")
    if decays:
        yield Equation(
            "That chance fades with the moves made.", r"\varepsilon_t = `exploration` * e^{-`exploration_decay` * t}"
        )


def explain_estimate(notes: Notes, actions: Sequence[str], constant: bool) -> Explanation:
    step, notes = step_slot(notes, constant)
    if notes:
        yield Sentence(f"It chose {actions[notes.action]}, and was paid {short(notes.reward)}.")
    yield Equation(
        "The action's estimate moves towards the reward." + " With n its pulls, that keeps the mean." * (not constant),
        rf"`new:Q(a)` \gets `old:Q(a)` + {step} * (`reward:r` - `old`)",
        notes,
    )


def explain_sweep(notes: Notes, model: Transitions, actions: Sequence[str], improving: str) -> Explanation:
    """`improving` is "never", "always" or "settled"."""
    looked, summed, ahead, mean = "", "", notes, notes
    if notes:
        s, q, policy = notes.state, notes.q[: len(actions)], notes.policy[: len(actions)]
        a = int(q.argmax())
        yield Sentence(f"The value of state {s} changed most in this sweep. Its best action is {actions[a]}.")
        ways = model.chance[s, a] > 0
        there = model.target[s, a, ways]
        rows = {
            "p": model.chance[s, a, ways],
            "r": model.reward[s, a, ways],
            "v": notes.before[there] * (model.final[there] == 0),
        }
        looked, ahead = written_out("`p` * (`r` + `discount` * `v`)", notes.also(worth=q[a]), **rows)
        summed, mean = written_out("`p` * `q`", notes, p=policy[policy > 0], q=q[policy > 0])
    yield Equation(
        "An action is worth its expected reward, and the value of where it leads. An ending is worth 0.",
        r"`worth:Q(s, a)` \gets \sum_{s'} p(s' \mid s, a) (r + `discount` * V(s'))",
        ahead,
        rf"`worth:Q(s, a)` \gets {looked}",
    )
    if improving == "always":
        terms = summed and written_out("`q`", notes, q=q)
        worked = rf"`new:V(s)` \gets \max({terms[0].replace(' + ', ', ')})" if terms else ""
        yield Equation(
            "A state is worth its best action.", r"`new:V(s)` \gets \max_a Q(s, a)", terms[1] if terms else {}, worked
        )
    else:
        yield Equation(
            "A state is worth the mean of its actions, under the policy.",
            r"`new:V(s)` \gets \sum_a \pi(a \mid s) Q(s, a)",
            mean,
            rf"`new:V(s)` \gets {summed}",
        )
    if notes:
        yield by_action(actions, a, {"Q": q, "π": policy})
    if improving == "settled":
        yield Equation(
            "The policy turns to the best actions once no value changes by more than θ, or after the most sweeps.",
            r"`change:\max_s |\Delta V(s)|` \le `tolerance`",
            notes if notes.get("compared") else {},
            holds=bool(notes.get("settled")),
        )
        if notes:
            yield Sentence(f"The policy was {'improved' if notes.improved else 'left as it was'} in this sweep.")

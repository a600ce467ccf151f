"""One weight of a net, followed through an update: its gradient, and the step that it takes."""

from typing import NamedTuple

from workbench.core.compiling import Array, compiled
from workbench.core.showing.explaining import Equation, Explanation, Sentence, Traced
from workbench.core.showing.traces import Notes, Trace, note
from workbench.core.store import Store
from workbench.learners.equations import written_out
from workbench.learners.neural.net import RELU, SIGMOID, TANH, Net
from workbench.learners.neural.optimiser import BETA_1, BETA_2, Optimiser

SLOPES = {SIGMOID: "`signal:x_j` * (1 - `signal`)", TANH: "(1 - `signal:x_j`^2)", RELU: r"`active:[x_j \gt 0]`"}


@compiled
def strongest(values: Array) -> int:
    """The position of the number that is furthest from 0."""
    found = 0
    for k in range(len(values)):
        found = k if abs(values[k]) > abs(values[found]) else found
    return found


@compiled
class Spotlight(NamedTuple):
    """It falls on a weight of the last layer: from the first example's strongest signal to its largest error."""

    trace: Trace
    focus: Array

    def shine(self, i: int, net: Net, weights: Array, gradient: Array, n: int) -> None:
        """Between `backward` and the step."""
        if not self.trace.follows(i):
            return
        inputs, units = net.sizes[-2], net.sizes[-1]
        x, delta = net.signals[-2], net.errors[-1]
        j, o, others = strongest(x[:inputs]), strongest(delta[:units]), 0.0
        for example in range(1, n):
            others += delta[example * units + o] * x[example * inputs + j]
        first = net.starts[-2] + j * units
        self.focus[0] = first + o
        note(self.trace, j, o, n, x[j], delta[o], others, gradient[first + o], net.errors[-2, j])
        self.trace.keep(0, net.signals[-1])
        self.trace.keep(1, delta)
        self.trace.keep(2, weights[first:])


def make_spotlight(store: Store, net: Net, optimiser: Optimiser) -> Spotlight:
    numbers = "source# output# examples# signal delta others gradient hidden_delta"
    return Spotlight(store.trace("gradient", numbers, "outputs deltas fan", int(net.sizes[-1])), optimiser.focus)


def explain_gradient(net: Net, notes: Notes, output: str) -> Explanation:
    """`output` names the unit that the weight leads to."""
    if notes:
        source = "input" if len(net.sizes) == 2 else "the last hidden layer's unit"
        yield Sentence(f"The weight shown leads from {source} {notes.source + 1} to {output}.")
    yield Equation(
        "A weight's gradient is its output's error times its signal, summed over the batch.",
        r"`gradient:g` = `delta:\delta_o` * `signal:x_j` + `others:\text{(the rest of the batch)}`",
        notes,
    )


def explain_passing_back(net: Net, notes: Notes) -> Explanation:
    if len(net.sizes) > 2:
        terms, filled = "", notes and notes.also(active=notes.signal > 0)
        if notes:
            terms, filled = written_out("`w` * `d`", filled, w=notes.fan, d=notes.deltas)
            if not terms:
                terms, filled = "`sum`", notes.also(active=notes.signal > 0, sum=notes.fan @ notes.deltas)
        start = rf"`hidden_delta:\delta_j` = {SLOPES[net.activation]}"
        caption = "Errors pass back to a hidden unit through its weights, times the slope of its activation."
        yield Equation(caption, rf"{start} * `sum:\sum_o w_{{jo}} \delta_o`", filled, f"{start} * ({terms})")


def explain_step(optimiser: Optimiser, traced: Traced, part: str = "", rate: str = "learning_rate") -> Explanation:
    """`part` begins the names of the optimiser's traces, and `rate` names the parameter that sizes its steps."""
    notes = traced[f"{part}before"].also(**traced[f"{part}after"])
    notes = notes and notes.also(**{rate: notes.rate})
    if not optimiser.adam:
        yield Equation(
            "The step goes down the gradient, and keeps a share of the last step.",
            rf"`new_pace:v` \gets `momentum` * `pace:v` - `{rate}` * `gradient:g`",
            notes,
        )
        yield Equation("The weight takes the step.", r"`new:w` \gets `weight:w` + `new_pace:v`", notes)
        return
    yield Equation(
        "Adam keeps a running mean of the gradient,",
        rf"`new_pace:m` \gets {BETA_1} * `pace:m` + {1 - BETA_1:g} * `gradient:g`",
        notes,
    )
    yield Equation(
        "and of its square.",
        rf"`new_square:v` \gets {BETA_2} * `square:v` + {1 - BETA_2:g} * `gradient:g`^2",
        notes,
    )
    yield Equation(
        "The weight steps along their ratio, corrected for their start from 0.",
        rf"`new:w` \gets `weight:w` - `{rate}` * \frac{{`new_pace:m` / (1 - {BETA_1}^{{`updates:t`}})}}"
        rf"{{\sqrt{{`new_square:v` / (1 - {BETA_2}^{{`updates`}})}} + 10^{{-8}}}}",
        notes,
    )

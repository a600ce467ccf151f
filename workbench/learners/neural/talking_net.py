"""Nets whose middle layer is a word (Hutchins and Hazlehurst 1995)."""

from typing import NamedTuple

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.naming import NAMING, SHOWN, SPEAKING, Meeting, Naming
from workbench.core.models import Player
from workbench.core.numerics.vectors import F, apply, copy
from workbench.core.parameters import Integer, Number
from workbench.core.seats import Seating, Seats
from workbench.core.showing.explaining import Equation, Explanation, Traced, by_action
from workbench.core.showing.traces import Trace, note
from workbench.core.store import Store
from workbench.core.views import View
from workbench.learners.neural import descent_settings as settings
from workbench.learners.neural.error_measures import SQUARED, compare
from workbench.learners.neural.lexicon_views import lexicon_views
from workbench.learners.neural.net import LARGEST_WEIGHT, Net, make_net, sigmoid
from workbench.learners.neural.optimiser import Optimiser, make_optimiser
from workbench.learners.neural.spotlight import (
    Spotlight,
    explain_gradient,
    make_spotlight,
)


@compiled
def pass_through(net: Net, weights: Array, inputs: Array) -> None:
    """One example, from `inputs` to sigmoid outputs in the last row of the net's signals."""
    copy(inputs, net.signals[0])
    net.forward(weights, 1)
    apply(sigmoid, net.signals[-1, : net.sizes[-1]])


@compiled
def error_gradient(net: Net, weights: Array, inputs: Array, wanted: Array, gradient: Array) -> None:
    pass_through(net, weights, inputs)
    compare(SQUARED, net.signals[-1, : len(wanted)], wanted, net.errors[-1], 1)
    net.backward(weights, gradient, 1)


@compiled
class Talkers(NamedTuple):
    seats: Seats
    parts: Array
    net: Net
    """Scene, hidden layer, word, scene. `voice` is its layers up to the word, and `ear` its last."""
    voice: Net
    ear: Net
    optimiser: Optimiser
    imitation: float
    streams: Array
    weights: Array
    """Place × weight."""
    gradient: Array
    gap_gradient: Array
    spotlight: Spotlight
    trace: Trace

    def start(self) -> None:
        for i in range(len(self.weights)):
            self.net.randomise(self.weights[i], self.streams, i)
            self.optimiser.forget(i)

    def act(self) -> None:
        pixels, word, split = self.net.sizes[0], self.ear.sizes[0], self.voice.starts[-1]
        for i in range(len(self.weights)):
            seen, said = self.seats.observation[i], self.seats.amounts[i]
            if self.seats.moving[i] and self.parts[i] == SPEAKING:
                pass_through(self.voice, self.weights[i], seen[:pixels])
                copy(self.voice.signals[-1, :word], said[pixels:])
            elif self.seats.moving[i]:
                pass_through(self.ear, self.weights[i, split:], seen[pixels:])
                copy(self.ear.signals[-1, :pixels], said)

    def learn(self) -> None:
        """The listener descends ½‖its picture − the scene‖² + λ ½‖its word − the speaker's word‖²."""
        pixels = self.net.sizes[0]
        for i in range(len(self.weights)):
            if self.seats.paid[i] and self.parts[i] == SHOWN:
                scene, heard = self.seats.observation[i, :pixels], self.seats.observation[i, pixels:]
                error_gradient(self.net, self.weights[i], scene, scene, self.gradient)
                self.spotlight.shine(i, self.net, self.weights[i], self.gradient, 1)
                error_gradient(self.voice, self.weights[i], scene, heard, self.gap_gradient)
                if self.trace.follows(i):
                    note(self.trace, len(heard))
                    self.trace.keep(0, scene)
                    self.trace.keep(1, heard)
                    self.trace.keep(2, self.voice.signals[-1])
                for k in range(len(self.gap_gradient)):
                    self.gradient[k] += F(self.imitation) * self.gap_gradient[k]
                self.optimiser.descend(i, self.weights[i], self.gradient)


class TalkingNet(Player):
    """A net that squeezes a scene through a few units and draws it again. Those units are its word for the scene.

    As the listener it learns to draw the scene better, and to say what the speaker said.
    """

    id = "talking-net"
    title = "Talking net"
    heavy = True
    needs = (NAMING,)
    advice = "Try a lower learning rate."

    hidden = Integer(4, 1, 64, label="Hidden units", live=False, help="The units between the scene and the word.")
    learning_rate = settings.learning_rate(0.1)
    imitation = Number(
        4, 0, 100, label="Imitation", symbol="λ", help="The weight of the gap to the speaker's word, in the error."
    )

    def build(self, store: Store, group: Seating) -> Talkers:
        naming = _naming(group)
        sizes = [naming.scenes.shape[1], self.hidden, naming.word, naming.scenes.shape[1]]
        net, voice, ear = (make_net(store, layers, "sigmoid", 1) for layers in (sizes, sizes[:3], sizes[2:]))
        size, first = int(net.starts[-1]), group.first * group.worlds
        optimiser = make_optimiser(store, size, "momentum", self.learning_rate, 0.0)
        return Talkers(
            group.seats,
            group.posted[Meeting].parts[first : first + store.width],
            net,
            voice,
            ear,
            optimiser,
            self.imitation,
            store.streams(),
            store.array("weights", F, after=(size,), limit=LARGEST_WEIGHT),
            gradient=store.scratch((size,), F),
            gap_gradient=store.scratch((int(voice.starts[-1]),), F),
            spotlight=make_spotlight(store, net, optimiser),
            trace=store.trace("meeting", "word#", "scene heard said", max(sizes[0], naming.word)),
        )

    def views(self, kernel: Talkers, group: Seating) -> list[View]:
        return lexicon_views(kernel.voice, kernel.ear, group.by_seat(kernel.weights)[:, 0], _naming(group))

    def explain(self, kernel: Talkers, group: Seating, traced: Traced) -> Explanation:
        notes = traced["gradient"].also(**traced["meeting"])
        notes = notes and notes.at(notes.output, drawn="outputs", seen="scene")
        yield Equation(
            "As the listener, it descends the error of its picture y, and the gap from its word u to the speaker's.",
            r"E = \frac{1}{2} \|y - t\|^2 + `imitation` * \frac{1}{2} \|u - u'\|^2",
        )
        if notes:
            units = [str(k + 1) for k in range(notes.word)]
            yield by_action(
                units,
                int(abs(notes.said - notes.heard)[: notes.word].argmax()),
                {"Its word": notes.said, "The speaker's": notes.heard},
                "Unit",
            )
        yield Equation(
            "A pixel's error comes from how far the picture missed the scene.",
            r"`delta:\delta_o` = (`drawn:y` - `seen:t`) * `drawn` * (1 - `drawn`)",
            notes,
        )
        yield from explain_gradient(kernel.net, notes, f"pixel {notes.get('output', 0) + 1}")
        step = traced["before"].also(**traced["after"])
        yield Equation("The weight steps down.", r"`new:w` \gets `weight:w` - `learning_rate` * `gradient:g`", step)


def _naming(group: Seating) -> Naming:
    naming = group.offers[0].extra(Naming)
    assert naming
    return naming

"""A community that must agree on words for the phases of the moon (after Hutchins and Hazlehurst 1995)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled
from workbench.core.contracts.moves import spelled
from workbench.core.contracts.naming import GUESSING, SHOWN, SPEAKING, Meeting, Naming
from workbench.core.contracts.people import Briefing, Chair, Host
from workbench.core.models import World
from workbench.core.numerics.chance import below, best
from workbench.core.numerics.vectors import F, copy, fill
from workbench.core.offers import Need, Offer
from workbench.core.parameters import Integer
from workbench.core.seats import Seating, Seats
from workbench.core.store import Store
from workbench.core.views import Curves, Level, View

PHASES, SIDE = 12, 6


def moon_phases() -> Array:
    """Phase × pixel, from the new moon on: light spreads over a disc from the right, and then darkness does."""
    y, x = np.mgrid[:SIDE, :SIDE] - (SIDE - 1) / 2
    half_width = np.where(np.abs(y) > 2, 2, 3)
    edges = np.linspace(1, -1, PHASES // 2, endpoint=False)[:, None, None] * half_width
    disc = np.abs(x) < half_width
    return np.concatenate([disc & (x > edges), disc & (x <= edges)]).reshape(PHASES, -1).astype(F)


@compiled
class Talk(NamedTuple):
    seats: Seats
    parts: Array
    scenes: Array
    players: int
    streams: Array
    scene: Array
    """For each world, like `speaker` and `spoken`."""
    speaker: Array
    spoken: Array
    nearness: Array
    understood: Array

    def start(self) -> None:
        for w in range(len(self.scene)):
            self.meet(w)

    def meet(self, w: int) -> None:
        self.scene[w] = below(self.streams, w, len(self.scenes))
        self.speaker[w] = below(self.streams, w, self.players)
        self.spoken[w] = 0
        for i in range(w, len(self.parts), len(self.scene)):
            speaks = i == self.place(w, self.speaker[w])
            self.parts[i] = SPEAKING if speaks else GUESSING
            self.seats.moving[i] = speaks
            fill(self.seats.observation[i], 0)
            if speaks:
                copy(self.scenes[self.scene[w]], self.seats.observation[i])

    def place(self, w: int, seat: int) -> int:
        return seat * len(self.scene) + w

    def step(self) -> None:
        for w in range(len(self.scene)):
            if self.spoken[w]:
                self.mark_guesses(w)
            else:
                self.pass_on_the_word(w)

    def pass_on_the_word(self, w: int) -> None:
        seats, speaker = self.seats, self.place(w, self.speaker[w])
        for i in range(w, len(self.parts), len(self.scene)):
            seats.paid[i], seats.reward[i] = 0, 0
            for k in range(self.scenes.shape[1], seats.observation.shape[1]):
                seats.observation[i, k] = min(max(seats.amounts[speaker, k], 0.0), 1.0)

    def mark_guesses(self, w: int) -> None:
        """A guess is right, and pays 1, if the true scene is the nearest. The speaker gets the guessers' mean."""
        seats, share = self.seats, 0.0
        for i in range(w, len(self.parts), len(self.scene)):
            seats.paid[i] = 1
            if self.parts[i] == GUESSING:
                seats.reward[i] = self.nearest(w, seats.amounts[i]) == self.scene[w]
                share += seats.reward[i] / (self.players - 1)
        seats.reward[self.place(w, self.speaker[w])] = self.understood[w] = share
        listener = self.place(w, (self.speaker[w] + 1 + below(self.streams, w, self.players - 1)) % self.players)
        self.parts[listener] = SHOWN
        copy(self.scenes[self.scene[w]], seats.observation[listener])

    def nearest(self, w: int, imagined: Array) -> int:
        for scene in range(len(self.scenes)):
            distance = 0.0
            for k in range(self.scenes.shape[1]):
                distance += (imagined[k] - self.scenes[scene, k]) ** 2
            self.nearness[scene] = -distance
        return best(self.nearness, self.streams, w)

    def settle(self) -> None:
        for w in range(len(self.scene)):
            if self.spoken[w]:
                self.meet(w)
            else:
                self.spoken[w] = 1
                for i in range(w, len(self.parts), len(self.scene)):
                    self.seats.moving[i] = self.parts[i] == GUESSING


def _heard(observation: Array) -> str:
    return " ".join(f"{number:.1f}" for number in observation[SIDE**2 :])


class MoonTalk(World, Host):
    """One player sees a phase of the moon and says a word, and the others guess the phase. No word has a meaning yet.

    After the guesses, one listener is shown the phase.
    """

    id = "moon-talk"
    title = "Naming the moon"
    step_name = "Meeting"
    symmetric = True

    players = Integer(5, 2, 20, label="Players", live=False, help="How many make up the community.")
    word = Integer(4, 1, 16, label="Word length", live=False, help="How many numbers from 0 to 1 make a word.")

    def offers(self) -> Sequence[Offer]:
        naming, numbers = Naming(moon_phases(), (SIDE, SIDE), self.word), ((0.0, 1.0),) * (SIDE * SIDE + self.word)
        offer = Offer("Player", amounts=numbers, payoffs=(0, 1), states=0, observation=numbers, extras=(naming,))
        return [offer] * self.players

    def turns(self) -> int:
        return 2

    def build(self, store: Store, seating: Seating, needs: set[Need]) -> Talk:
        parts = store.within("players", self.players).array("parts", np.uint8, below=3)
        seating.posted[Meeting] = Meeting(parts)
        return Talk(
            seating.seats,
            parts,
            moon_phases(),
            self.players,
            store.streams(),
            store.array("scene", np.int64, below=PHASES),
            store.array("speaker", np.int64, below=self.players),
            store.array("spoken", np.uint8, below=2),
            nearness=store.scratch((PHASES,)),
            understood=store.series("understood")[0],
        )

    def brief(self, kernel: Talk, chair: Chair) -> Briefing:
        """A person says words of 0 and 1, and guesses among the phases."""
        blank, silence = [0.0] * SIDE**2, [0.0] * self.word
        if kernel.parts[chair.seat] == SPEAKING:
            words = [f"{k:0{self.word}b}" for k in range(min(2**self.word, 16))]
            said = {word: spelled(*blank, *map(int, word)) for word in words}
            return Briefing({"Say a word for": f"Phase {kernel.scene[0] + 1}"}, said, only_these=True)
        guesses = {f"Phase {k + 1}": spelled(*scene, *silence) for k, scene in enumerate(kernel.scenes)}
        facts = {"You hear": _heard(kernel.seats.observation[chair.seat])}
        for seen in chair.diary.observation[0, chair.diary._latest()[1]]:
            if seen[: SIDE**2].any():
                phase = np.abs(kernel.scenes - seen[: SIDE**2]).sum(axis=1).argmin() + 1
                facts["Last seen"] = f"Phase {phase}, called {_heard(seen)}"
        return Briefing(facts, guesses, only_these=True)

    def views(self, kernel: Talk, seating: Seating) -> list[View]:
        chance, lines = [Level(1 / PHASES, "Chance")], {"understood": "Understood"}
        return [Curves("Words understood", lines, "Share right", (0, 1), chance, rank=1)]

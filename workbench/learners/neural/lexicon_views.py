"""Pictures of what a community of nets says, and of what it understands."""

import numpy as np

from workbench.core.compiling import Array
from workbench.core.contracts.naming import Naming
from workbench.core.views import Image, Label, Scene, Shape, View
from workbench.learners.neural.net import Net, respond, sigmoid

MOST_PLAYERS, MARGIN, WORD_WIDTH = 8, 1.3, 2.2


def lexicon_views(voice: Net, ear: Net, weights: Array, naming: Naming) -> list[View]:
    """`weights` is player × weight."""
    players, scenes = weights[:MOST_PLAYERS], len(naming.scenes)
    pictures = naming.scenes.reshape(scenes, *naming.picture)

    def words(own: Array) -> Array:
        return sigmoid(respond(voice, own, naming.scenes))

    def draw_words() -> list[Shape]:
        said = np.stack([2 * words(own) - 1 for own in players], axis=1)
        strips = said[:, :, None, :].repeat(naming.picture[0], axis=2).repeat(4, axis=3)
        return [Image(_sheet(strips), (MARGIN, width), (0, scenes), "signed", (-1, 1)), *beside_words]

    def draw_guesses() -> list[Shape]:
        said = words(players[0])
        guesses = np.array([sigmoid(respond(ear, own[voice.starts[-1] :], said)) for own in players])
        sheet = _sheet(guesses.reshape(len(players), *pictures.shape))
        return [Image(sheet, (0, scenes), (MARGIN, height), span=(0, 1)), *beside_guesses]

    width, height = MARGIN + WORD_WIDTH * len(players), MARGIN + len(players)
    names = [f"Net {k + 1}" for k in range(len(players))]
    beside_words: list[Shape] = [Image(_sheet(pictures[:, None]), (0, 1), (0, scenes), span=(0, 1))]
    beside_words += [
        Label((MARGIN + WORD_WIDTH * (k + 0.47), -0.5), name, room=WORD_WIDTH) for k, name in enumerate(names)
    ]
    beside_guesses: list[Shape] = [Image(_sheet(pictures[None]), (0, scenes), (0, 1), span=(0, 1))]
    beside_guesses += [Label((-1, MARGIN + k + 0.45), name, "muted", room=1.8) for k, name in enumerate(names)]
    agreed, heard = (
        "Each net's word for each scene. Agreement makes a row alike",
        "On hearing net 1's word for each scene",
    )
    return [
        Scene("The lexicon", draw_words, (0, width), (scenes, -1), note=agreed, rank=0),
        Scene("What they imagine", draw_guesses, (-2, scenes), (height, 0), note=heard, rank=0),
    ]


def _sheet(tiles: Array) -> Array:
    """From row × column × height × width to one picture, with clear gaps between the tiles."""
    spaced = np.pad(tiles, ((0, 0), (0, 0), (0, 1), (0, 1)), constant_values=np.nan)
    return spaced.swapaxes(1, 2).reshape(len(spaced) * spaced.shape[2], -1)

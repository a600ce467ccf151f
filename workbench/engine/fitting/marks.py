"""People's and the models' mean play, side by side."""

from collections.abc import Mapping

import numpy as np

from workbench.core.compiling import Array
from workbench.engine.fitting.distance import Shares
from workbench.engine.fitting.findings import Mark
from workbench.engine.fitting.people import MeanPlay, People
from workbench.engine.results.recording import across_replicates, interval

MOST_ACTIONS = 6


def marks(people: People, models: Mapping[str, Shares]) -> list[Mark]:
    """Of two actions the first is shown, and of many the most chosen."""
    means, found = [play.mean() for play in people.plays], []
    for k, (play, mean) in enumerate(zip(people.plays, means, strict=True)):
        offer = people.games[0].offers[play.role]
        alike = np.concatenate(
            [each for other, each in zip(people.plays, means, strict=True) if other.role == play.role]
        )
        chosen = np.argsort(-np.nansum(alike, axis=0), kind="stable")[:MOST_ACTIONS]
        for a in [0] if len(offer.actions) == 2 else sorted(chosen.tolist()):
            margins = _margins(play, a)
            for b in np.flatnonzero(~np.isnan(mean[:, a])):
                figures = {"people": mean[b, a], "margin": margins[b]} | {
                    name: s[k][b, a] for name, s in models.items()
                }
                names = {"game": people.games[play.game].name, "role": offer.role, "action": offer.actions[a]}
                rounds = {"first_round": int(play.edges[b]) + 1, "last_round": int(play.edges[b + 1])}
                found.append(Mark.read(names | rounds | {n: float(v) for n, v in figures.items() if np.isfinite(v)}))
    return found


def _margins(play: MeanPlay, action: int) -> Array:
    """Half the 95% interval of each block's share, across subjects."""
    low, high = interval(*across_replicates(play.shares[:, :, action].T))
    return (high - low) / 2

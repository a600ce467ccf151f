"""Between Gambit's games and experiments. An experiment holds its game itself, and never the path of a file."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from workbench.core.contracts.contests import Contest
from workbench.core.errors import InputError
from workbench.core.experiment import Experiment
from workbench.core.models import World
from workbench.core.parameters import Names, Payoffs
from workbench.engine.seating.reseating import with_values
from workbench.files import gallery
from workbench.files.disk import legible
from workbench.files.nfg import Game, is_game, read_nfg

LONGEST_TITLE, LONGEST_COMMENT = 200, 100_000
STEPS = 1000


def game_values(game: Game, prefix: str = "") -> dict[str, Any]:
    """The parameters that hold a game."""

    def fitted(names: list[str]) -> list[str]:
        return [name if len(name) <= Names.LONGEST else name[: Names.LONGEST - 1] + "…" for name in names]

    values = {
        "payoffs": game.payoffs.tolist(),
        "actions": list(map(fitted, game.actions)),
        "players": fitted(game.players),
    }
    return {prefix + name: value for name, value in values.items()}


def with_games_read(data: Any, folder: Path) -> Any:
    """Each `file` that names a Gambit file gives way to the game's parameters. Names given beside it stay."""
    if isinstance(data, list):
        return [with_games_read(each, folder) for each in data]
    if not isinstance(data, dict):
        return data
    read: dict[str, Any] = {}
    for key, value in data.items():
        if key.rpartition(".")[2] == "file" and isinstance(value, str | Path) and _names_a_game(str(value)):
            prefix = key.removesuffix("file")
            if f"{prefix}payoffs" in data:
                raise InputError(f"{key} and {prefix}payoffs both give the game; keep one of them")
            for name, held in game_values(read_nfg(folder / value), prefix).items():
                read.setdefault(name, held)
        else:
            read[key] = with_games_read(value, folder)
    return read


def _names_a_game(name: str) -> bool:
    return is_game(Path(name)) and "\0" not in name


def read_game(path: Path) -> Experiment:
    """A new experiment on a file's game, with a seat for each player."""
    game, blank = read_nfg(path), gallery.blank()
    experiment = blank.changed(with_values(blank, game_values(game, "environment.") | {"steps": STEPS}))
    title = game.title.strip()[:LONGEST_TITLE] or legible(path.stem)
    return experiment.model_copy(update={"title": title, "about": game.comment.strip()[:LONGEST_COMMENT]})


def takes_a_game(experiment: Experiment) -> bool:
    """Whether its table is the user's to replace."""
    return isinstance(experiment.make_environment().parameters().get("payoffs"), Payoffs)


def game_of(experiment: Experiment) -> Game:
    """The table of any world that offers one to all its seats."""
    environment = experiment.make_environment()
    world = environment.game() if isinstance(environment, Contest) else environment
    offers = world.offers() if isinstance(world, World) else []
    sizes = [len(offer.actions) for offer in offers]
    if len(offers) < 2 or any(offer.table is None or offer.table.size != math.prod(sizes) for offer in offers):
        raise InputError(f"{environment.title} is not given by a table of payoffs, so it has no Gambit file")
    payoffs = [
        np.moveaxis(offer.payoff_table().reshape(sizes[p], *sizes[:p], *sizes[p + 1 :]), 0, p)
        for p, offer in enumerate(offers)
    ]
    roles, actions = [offer.role for offer in offers], [list(offer.actions) for offer in offers]
    return Game(experiment.title, roles, actions, np.stack(payoffs, axis=-1), experiment.about)

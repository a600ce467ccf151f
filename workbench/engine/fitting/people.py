"""What people did, and the games in which they did it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from workbench.core.compiling import Array
from workbench.core.errors import InputError, located, quoted
from workbench.core.experiment import Experiment
from workbench.core.models import Player, World
from workbench.core.offers import Offer
from workbench.engine.editing import survey

MOST_ROUNDS, MOST_BLOCKS, BLOCKS = 100_000, 200, 10


@dataclass(frozen=True, eq=False)
class Game:
    """One variant of an experiment, which people played."""

    name: str
    experiment: Experiment

    @classmethod
    def of(cls, experiment: Experiment, name: str) -> "Game":
        game = cls(name, experiment.model_copy(update={"fit": None, "expected": None}).variant(name))
        game.check()
        return game

    def check(self) -> None:
        survey(self.experiment.model_copy(update={"replicates": 1}))
        world = self.experiment.make_environment()
        if not isinstance(world, World) or world.open_field or not all(offer.actions for offer in world.offers()):
            raise InputError(f"environment: a fit needs a game or a task with choices, and {world.title} is not one")
        for number, learner in enumerate(self.experiment.make_stand_ins()):
            if not isinstance(learner, Player):
                raise InputError(f"learners.{number}: {learner.title} does not choose round by round, as people do")
        if self.experiment.edits:
            raise InputError("edits: a fit needs settings that hold from the first round to the last")

    @cached_property
    def world(self) -> World:
        world = self.experiment.make_environment()
        assert isinstance(world, World)
        return world

    @cached_property
    def offers(self) -> list[Offer]:
        """One for each role."""
        return list(self.world.offers())

    @cached_property
    def seats(self) -> list[tuple[int, int]]:
        """The learner entry and the role of each seat."""
        held = [(number, entry) for number, entry in enumerate(self.experiment.learners) for _ in range(entry.seats)]
        return [(number, seat if entry.role is None else entry.role) for seat, (number, entry) in enumerate(held)]

    def entries(self, role: int) -> list[int]:
        """The learners that play a role."""
        return sorted({entry for entry, own in self.seats if own == role})


def games_of(experiment: Experiment) -> list[Game]:
    """All its variants, which must have the same roles and numbers of actions."""
    games = [Game.of(experiment, name) for name in experiment.variant_names()]
    for game in games:
        if [len(offer.actions) for offer in game.offers] != [len(offer.actions) for offer in games[0].offers]:
            with located(f"variant {quoted(game.name)}"):
                raise InputError("games that are fitted together need the same numbers of roles and actions")
    return games


@dataclass(frozen=True)
class Subjects:
    """The choices of everyone in one role of one game. Each array is round × subject."""

    game: int
    role: int
    played: Array
    """False once a subject has stopped."""
    action: Array
    others: Array | None
    """As in `Seats.others`, where it is known."""
    payoff: Array | None
    unit: Array
    """For each subject, the independent unit that it belongs to, such as its pair."""


@dataclass(frozen=True)
class MeanPlay:
    """How often each action was chosen in one role of one game."""

    game: int
    role: int
    edges: Array
    """Block b is the rounds after `edges[b]`, up to `edges[b + 1]`."""
    shares: Array
    """Subject or group × block × action, and NaN where nothing is known."""
    unit: Array
    """Subject or group × block."""

    @cached_property
    def known(self) -> Array:
        return ~np.isnan(self.shares).all(axis=2)

    def mean(self, units: Array | None = None) -> Array:
        """Block × action, over all, or over the units that are marked."""
        counted = ~np.isnan(self.shares) & (True if units is None else units[self.unit][..., None])
        with np.errstate(invalid="ignore"):
            return np.where(counted, self.shares, 0).sum(axis=0) / counted.sum(axis=0)


@dataclass(frozen=True)
class People:
    games: list[Game]
    plays: list[MeanPlay]
    unit_name: str
    """What the independent units are, in the plural."""
    subjects: list[Subjects] = field(default_factory=list)
    """Empty where only mean play is known."""

    @cached_property
    def units(self) -> int:
        return 1 + max(int(play.unit.max()) for play in self.plays)

    @cached_property
    def choices(self) -> int:
        return sum(int(group.played.sum()) for group in self.subjects)

    def entries(self) -> set[int]:
        """The learners whose seats people took."""
        return {entry for play in self.plays for entry in self.games[play.game].entries(play.role)}

    def describe(self) -> str:
        games = len({play.game for play in self.plays})
        if self.subjects:
            what = f"{self.choices:,} choices by {_counted(sum(len(each.unit) for each in self.subjects), 'subjects')}"
        else:
            what = _counted(sum(int(play.known.sum()) for play in self.plays), "means of play")
        groups = f" in {_counted(self.units, self.unit_name)}" * (self.unit_name not in ("subjects", "games"))
        return what + groups + f", over {games} games" * (games > 1)


def _counted(count: int, plural: str) -> str:
    first, space, rest = plural.partition(" ")
    return f"{count:,} {first.removesuffix('s') if count == 1 else first}{space}{rest}"


def block_means(subjects: Subjects, rounds: int, actions: int) -> MeanPlay:
    """Each subject's shares in about ten equal blocks of a game's rounds."""
    edges = np.linspace(0, rounds, min(rounds, BLOCKS) + 1).round().astype(int)
    when, who = np.nonzero(subjects.played)
    counts = np.zeros((len(subjects.unit), len(edges) - 1, actions))
    np.add.at(counts, (who, np.searchsorted(edges, when, side="right") - 1, subjects.action[when, who]), 1)
    with np.errstate(invalid="ignore"):
        shares = counts / counts.sum(axis=2, keepdims=True)
    return MeanPlay(subjects.game, subjects.role, edges, shares, np.repeat(subjects.unit[:, None], len(edges) - 1, 1))

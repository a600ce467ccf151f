"""A person's score beside the learners', from what the runs have recorded."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.core.compiling import Array
from workbench.core.contracts.people import Chair
from workbench.engine.run import Run


@dataclass(frozen=True)
class Score:
    name: str
    value: float
    """NaN until there is one."""
    variant: int | None
    """The variant that plays the person's seat, or None for another player at the person's table."""


def by_episode(run_seats: int, chair: Chair) -> bool:
    """Alone in a world with episodes, the best episode counts. Elsewhere the total payoff does."""
    return run_seats == 1 and chair.offer.horizon > 0


def _series(run: Run, name: str, step: int) -> Array:
    names = run.recording.names
    return run.recording.series(name, 0, step, 1)[:, 0] if run.started and name in names else np.zeros(0)


def scores(runs: Sequence[Run], own: int, entry: int, step: int, episodic: bool) -> list[Score]:
    """After `step` steps, the best first. The person is learner `entry` of run `own`."""

    def earned(run: Run, entry: int) -> float:
        if episodic:
            return float(np.fmax.reduce(_series(run, "return", step), initial=np.nan))
        return float(np.nansum(_series(run, f"reward.{entry}", step), dtype=np.float64))

    found = [Score(run.name or "You", earned(run, entry), k) for k, run in enumerate(runs)]
    settings, table = runs[own].current, dict[str, list[tuple[float, int]]]()
    for k, (other, learner) in enumerate(zip(settings.learners, settings.make_learners(), strict=True)):
        if k != entry:
            table.setdefault(learner.title, []).append((earned(runs[own], k), other.seats))
    for title, groups in table.items():
        totals, seats = np.transpose(groups)
        name = f"{title}, mean\N{NO-BREAK SPACE}of\N{NO-BREAK SPACE}{seats.sum():,.0f}" if seats.sum() > 1 else title
        found.append(Score(name, float(np.average(totals, weights=seats)), None))
    return sorted(found, key=lambda score: (-np.nan_to_num(score.value, nan=-np.inf), score.variant != own))

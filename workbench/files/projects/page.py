"""A page of a project: an experiment, with a run for every variant."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from workbench.core.errors import InputError, located, unknown
from workbench.core.experiment import Experiment
from workbench.engine.editing import MOST_RUN_BYTES, merged_values
from workbench.engine.results.kept import Kept, within_limits
from workbench.engine.results.recording import shared_budget
from workbench.engine.run import Run

MOST_MEMORY = 2 * MOST_RUN_BYTES


def check_memory(footprints: Iterable[int]) -> None:
    """Refuse runs that are too large to be held together."""
    total = 0
    for size in footprints:
        if (total := total + size) > MOST_MEMORY:
            raise InputError(f"is too large: its runs need more than {MOST_MEMORY // 2**20:,} MB of memory together")


@dataclass(eq=False)
class Page:
    """One experiment, as it stood when its runs began."""

    experiment: Experiment
    runs: list[Run]
    active: int = 0
    """The run that the pictures show, and that the command line continues."""
    kept: list[Kept] = field(default_factory=list)
    """Never changed in place."""

    @classmethod
    def begin(cls, experiment: Experiment) -> "Page":
        names = experiment.variant_names()
        budget = shared_budget(len(names))
        runs = [Run(experiment.variant(name), name, budget=budget) for name in names]
        with located("the experiment"):
            check_memory(run.footprint for run in runs)
        return cls(experiment, runs)

    def run(self, variant: str | None = None) -> Run:
        """A variant's run, by default the active one."""
        if variant is None:
            return self.runs[self.active]
        if variant not in self.experiment.variant_names():
            raise unknown("variant", variant, [each.name for each in self.experiment.variants])
        return self.runs[self.experiment.variant_names().index(variant)]

    def fork(self, afresh: bool = False) -> "Page":
        """A page of its own that stands at the moment on show."""
        page = replace(self, runs=[run.fork(afresh) for run in self.runs])
        for old, run in zip(self.runs, page.runs, strict=True):
            if run.has_people and old.rewound_to is not None:
                run.extend(moves := run.moves_played())
                page.experiment = page.experiment.changed_in(run.name, moves)
        return page

    def branch(self, afresh: bool = False) -> "Page":
        """A fork, beside which the future that it leaves stays as faint curves."""
        kept = self.kept_with_curves("before branching")
        return replace(self.fork(afresh), kept=kept)

    def kept_with_curves(self, when: str) -> list[Kept]:
        """The kept runs, and each present run as a faint curve."""
        curves = [Kept.of(run, f"{run.name or 'The run'} {when}", faint=True) for run in self.runs]
        return within_limits([*self.kept, *curves])

    def draft(self) -> Experiment:
        """The experiment with the logged edits folded in, as if it had begun with those values."""
        draft = self.experiment
        for run in self.runs:
            draft = draft.changed_in(run.name, merged_values(run.log)) if run.log else draft
        return draft

    def replayable(self) -> Experiment:
        """The experiment with the logged edits scheduled in it, so that running it gives these runs again."""
        experiment = self.experiment
        update: dict[str, object] = {"steps": max(experiment.steps, *(run.step for run in self.runs)), "expected": None}
        if experiment.variants:
            pairs = zip(experiment.variants, self.runs, strict=True)
            update["variants"] = [each.model_copy(update={"edits": each.edits + run.log}) for each, run in pairs]
        else:
            update["edits"] = self.runs[0].edits()
        return experiment.model_copy(update=update)

    def replayable_to_now(self) -> Experiment:
        """The same, but each run that has begun ends where it now stands, and so with the same digest."""
        experiment = self.replayable()
        ends = [run.step or self.experiment.variant(run.name).steps for run in self.runs]
        variants = [
            each.model_copy(update={"set": each.set | {"steps": end}})
            if len({*ends}) > 1 or "steps" in each.set
            else each
            for each, end in zip(experiment.variants, ends, strict=False)
        ]
        return experiment.model_copy(update={"steps": ends[self.active], "variants": variants})

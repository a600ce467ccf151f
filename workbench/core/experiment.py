"""An experiment: everything, with its seed and edits, that a run depends on."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import pydantic
from pydantic import ConfigDict, Field

from workbench.core import catalogue
from workbench.core.errors import InputError, located, quoted, unknown
from workbench.core.expected import Expected
from workbench.core.fit_plan import FitPlan
from workbench.core.models import Environment, Learner, Model
from workbench.core.outside.absence import Absence
from workbench.core.parameters import Parameter
from workbench.core.record import MOST_REPLICATES, MOST_STEPS, Name, Prose, Record

MOST_SEATS, MOST_ENTRIES, MOST_VARIANTS, MOST_EDITS = 100_000, 32, 12, 100_000
MOST_PINNED = 6
RUN_SETTINGS = ("seed", "steps", "replicates", "first_replicate", "pace")


class Settings(Record):
    """A model's id, beside the values of any of its parameters."""

    model_config = ConfigDict(extra="allow")
    type: str

    @property
    def given(self) -> dict[str, Any]:
        return self.model_extra or {}


class Entry(Settings):
    """A learner and the seats that it holds."""

    seats: int = Field(1, ge=1, le=MOST_SEATS)
    role: int | None = Field(None, ge=0)


class Edit(Record):
    """New values that apply once `step` steps are done."""

    step: int = Field(ge=0, le=MOST_STEPS)
    set: dict[str, Any]


class Variant(Record):
    name: Name
    set: dict[str, Any] = {}
    edits: list[Edit] = Field([], max_length=MOST_EDITS)


class Experiment(Record):
    title: Prose = ""
    about: Prose = ""
    seed: int = Field(0, ge=0, lt=2**63)
    steps: int = Field(1000, ge=0, le=MOST_STEPS)
    replicates: int = Field(1, ge=1, le=MOST_REPLICATES)
    first_replicate: int = Field(0, ge=0, lt=2**53)
    """The number of the first replicate, so that any can be run on its own."""
    pace: float | None = Field(None, ge=0)
    """Steps a second in the window. 0 is flat out; by default the run takes 20 seconds."""
    views: list[Name] = Field([], max_length=12)
    """The titles of the views to show first, in order."""
    pinned: list[Name] = Field([], max_length=MOST_PINNED)
    """The paths of the parameters whose controls stay on screen while presenting."""
    environment: Settings
    learners: list[Entry] = Field(min_length=1, max_length=MOST_ENTRIES)
    variants: list[Variant] = Field([], max_length=MOST_VARIANTS)
    edits: list[Edit] = Field([], max_length=MOST_EDITS)
    fit: FitPlan | None = None
    expected: Expected | None = None
    _absence: Absence | None = None

    @pydantic.field_validator("variants")
    @classmethod
    def _distinct(cls, variants: list[Variant]) -> list[Variant]:
        if len({variant.name for variant in variants}) < len(variants):
            raise InputError("two variants have the same name")
        return variants

    @property
    def absence(self) -> Absence | None:
        """Set where it comes from a project whose plug-ins are missing. It can then be shown, but not run."""
        return self._absence

    def with_absence(self, absence: Absence | None) -> "Experiment":
        if absence is self._absence:
            return self
        copy = self.model_copy()
        copy._absence = absence
        return copy

    def make_environment(self) -> Environment:
        with located("environment"):
            return _declared("environment", self.environment.type, self.absence)(**self.environment.given)

    def make_learners(self) -> list[Learner]:
        learners = []
        for number, entry in enumerate(self.learners):
            with located(f"learners.{number}"):
                learners.append(_declared("learner", entry.type, self.absence)(**entry.given))
        return learners

    def make_stand_ins(self) -> list[Learner]:
        """The learners as the loops see them."""
        environment = self.make_environment()
        return [learner.stand_in(environment) for learner in self.make_learners()]

    def models(self) -> dict[str, Model]:
        """Each model, by the start of its parameters' paths."""
        learners = {f"learners.{number}": learner for number, learner in enumerate(self.make_learners())}
        return {"environment": self.make_environment(), **learners}

    def value(self, path: str) -> Any:
        """The value of a model's parameter, given or not."""
        owner, _, name = path.rpartition(".")
        return self.models()[owner].values[name]

    def variant_names(self) -> list[str]:
        """An experiment without variants has one, whose name is empty."""
        return [variant.name for variant in self.variants] or [""]

    def variant(self, name: str | None = None) -> "Experiment":
        """One variant, the first by default, as an experiment of its own."""
        name = self.variant_names()[0] if name is None else name
        if name not in self.variant_names():
            raise unknown("variant", name, [variant.name for variant in self.variants])
        if not self.variants:
            return self
        with located(f"variant {quoted(name)}"):
            chosen = self.variants[self.variant_names().index(name)]
            alone = self.model_copy(update={"variants": [], "expected": None, "edits": self.edits + chosen.edits})
            return alone.changed(chosen.set)

    def changed(self, values: Mapping[str, Any]) -> "Experiment":
        """A copy with new values at paths such as `learners.0.recency`. A value of None restores the default."""
        untouched = {"variants": self.variants, "edits": self.edits}  # There may be thousands of edits.
        data = self.model_dump(exclude_defaults=True, exclude=set(untouched))
        for path, value in flattened(values).items():
            with located(path):
                _put(data, path, deepcopy(value), self.absence)
            if path in ("environment", "learners") or path.rpartition(".")[0] == "learners":
                data = Experiment.read(data).plain()  # Later paths may lead into it.
        return Experiment.read(data).model_copy(update=untouched).with_absence(self.absence)

    def changed_in(self, name: str, values: Mapping[str, Any]) -> "Experiment":
        """Change values as seen from one variant: in it alone if it sets them itself, else for all that do not."""
        variants = {variant.name: flattened(variant.set) for variant in self.variants}
        shared, own = {}, variants.get(name, {})
        for path, value in flattened(values).items():
            owner = path.rpartition(".")[0]
            if any(f"{path}.".startswith(f"{key}.") or key == f"{owner}.type" for key in own):
                for key in [key for key in own if f"{key}.".startswith(f"{path}.")]:
                    del own[key]
                own[path] = value
            else:
                shared[path] = value
        renewed = [variant.model_copy(update={"set": variants[variant.name]}) for variant in self.variants]
        return self.changed(shared).model_copy(update={"variants": renewed})

    def check_live(self, values: Mapping[str, Any]) -> None:
        """Refuse any of `values` that cannot be applied in the middle of a run."""
        before, after = self.models(), self.changed(values).models()
        for path in flattened(values):
            owner, _, name = path.rpartition(".")
            parameter: Parameter[Any] | None = before[owner].parameters().get(name) if owner in before else None
            if not parameter or not parameter.applies_live(before[owner].values[name], after[owner].values[name]):
                raise InputError(f"{path}: this change needs a restart, so it cannot be made in the middle of a run")

    def spelled_out(self) -> "Experiment":
        """A copy that gives every parameter, and so does not lean on defaults or presets."""
        if self.absence:
            return self
        data = self.plain()
        for settings, model in zip([data["environment"], *data["learners"]], self.models().values(), strict=True):
            settings.update(model.values)
        for variant in data.get("variants", []):
            variant["set"] = {path: value for path, value in variant.get("set", {}).items() if value is not None}
        # A variant's own defaults may differ from the values now given, and must not give way to them.
        spelled = Experiment.read(data)
        for variant in data.get("variants", []):
            meant, found = (each.variant(variant["name"]).models() for each in (self, spelled))
            variant["set"] |= {
                f"{owner}.{name}": value
                for owner, model in meant.items()
                for name, value in model.values.items()
                if value != found[owner].values[name]
            }
        return Experiment.read(data)


def flattened(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Paths and their values. TOML reads an unquoted path as nested tables, which are undone here."""
    flat: dict[str, Any] = {}
    for key, value in values.items():
        if isinstance(value, dict) and value and "type" not in value and prefix.count(".") < 2:
            flat |= flattened(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = value
    return flat


def broadest_first(values: Mapping[str, Any]) -> dict[str, Any]:
    """Values given together, in the order in which no model, type or preset wipes out another of them."""

    def rank(path: str) -> tuple[int, bool, bool]:
        return path.count("."), not path.endswith(".type"), not path.endswith(".preset")

    flat = flattened(values)
    return {path: flat[path] for path in sorted(flat, key=rank)}


def _declared(kind: str, name: Any, absence: Absence | None) -> Any:
    if absence:
        return absence.model(kind, str(name))
    known = catalogue.environments() if kind == "environment" else catalogue.learners() | catalogue.guests()
    if not isinstance(name, str) or name.strip().lower() not in known:
        failed = [problem for plugin in catalogue.loaded() for problem in plugin.problems]
        error = unknown(kind, name, known)
        raise InputError(f"{error} (A plug-in failed to load: {failed[0]})") if failed else error
    return known[name.strip().lower()]


def _put(data: dict[str, Any], path: str, value: Any, absence: Absence | None) -> None:
    match path.split("."):
        case [name] if name in (*RUN_SETTINGS, "environment", "learners"):
            data[name] = value
        case ["environment", name]:
            _put_parameter(data["environment"], "environment", name, value, absence)
        case ["learners", number, *rest] if len(rest) < 2:
            if number not in map(str, range(len(data["learners"]))):
                raise InputError(f"the learners are numbered from 0 to {len(data['learners']) - 1}")
            if rest:
                _put_parameter(data["learners"][int(number)], "learner", rest[0], value, absence)
            else:
                data["learners"][int(number)] = value
        case _:
            raise InputError("is no path; write one such as environment.noise or learners.0.recency")


def _put_parameter(settings: dict[str, Any], kind: str, name: str, value: Any, absence: Absence | None) -> None:
    model = _declared(kind, settings["type"], absence)
    if name == "type":
        heirs = _declared(kind, value, absence).parameters()
        outdated = {key for key in model.parameters().keys() & settings if not _takes(heirs.get(key), settings[key])}
    elif name == "preset" and model.presets and value is not None:
        outdated = set(model.presets[model.parameters()[name].check(value)])
    else:
        outdated = {name}
    for key in outdated:
        settings.pop(key, None)
    if value is not None:
        settings[name] = value


def _takes(parameter: Parameter[Any] | None, value: Any) -> bool:
    """Whether a value suits another model's parameter, which may share no more than its name."""
    if parameter is None:
        return False
    try:
        parameter.check(value)
    except InputError:
        return False
    return True

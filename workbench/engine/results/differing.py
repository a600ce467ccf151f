"""The settings in which some experiments differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from workbench.core.experiment import Experiment, flattened
from workbench.core.tables.table import Table

OF_THE_RUN = {"seed": "Seed", "steps": "Steps", "replicates": "Replicates", "first_replicate": "First replicate"}
LONGEST_TEXT = 40


@dataclass(frozen=True)
class _Setting:
    label: str
    value: Any
    usual: bool = False
    """Whether it goes without saying, in a model that other experiments lack."""


def _settings(experiment: Experiment) -> dict[str, _Setting]:
    found = {}
    entries = dict(zip(experiment.models(), [None, *experiment.learners], strict=True))
    for number, (owner, model) in enumerate(experiment.models().items()):
        whose = f" (learner {number})" if number and len(experiment.learners) > 1 else ""
        found[f"{owner}.type"] = _Setting(
            ("Learner" if number else "Environment") + f" {number}" * bool(whose), model.id
        )
        if entry := entries[owner]:
            found[f"{owner}.seats"] = _Setting(f"Seats{whose}", entry.seats, entry.seats == 1)
            found[f"{owner}.role"] = _Setting(f"Role{whose}", entry.role, entry.role is None)
        for name, parameter in model.parameters().items():
            value = model.values[name]
            found[f"{owner}.{name}"] = _Setting(parameter.label + whose, value, value == model.defaults[name])
    edits = [{"step": edit.step, "set": flattened(edit.set)} for edit in experiment.edits]
    found["edits"] = _Setting("Edits", edits)
    return found | {name: _Setting(label, getattr(experiment, name)) for name, label in OF_THE_RUN.items()}


def differing(experiments: Sequence[Experiment]) -> tuple[dict[str, list[Any]], dict[str, str]]:
    """By path: each experiment's value at its start, or None where it has no such setting; and the setting's label."""
    each = [_settings(experiment) for experiment in experiments]
    paths = dict.fromkeys(path for settings in each for path in settings)
    values, labels = {}, {}
    for path in sorted(paths, key=lambda path: "." not in path):
        held = [settings[path] for settings in each if path in settings]
        unshared = len(held) < len(each) and not all(setting.usual for setting in held)
        if unshared or any(setting.value != held[0].value for setting in held):
            values[path] = [_plain(settings[path].value) if path in settings else None for settings in each]
            labels[path] = held[0].label
    return values, labels


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return value.name if isinstance(value, Table) else value


def setting_text(path: str, value: Any) -> str:
    """A value in a few words, for a table that people read."""
    if path == "edits":
        if not value:
            return "none"
        last = ", ".join(
            f"{key.rpartition('.')[2]} = {setting_text(key, new)}" for key, new in value[-1]["set"].items()
        )
        return f"{len(value):,} edits, the last " * (len(value) > 1) + f"{last} after {value[-1]['step']:,}"
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = "-" if value is None else " ".join(str(value).removesuffix(".0").split())
    return text if len(text) <= LONGEST_TEXT else f"{text[: LONGEST_TEXT - 1]}…"

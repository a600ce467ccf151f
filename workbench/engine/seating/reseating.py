"""Changes to who sits where that leave an experiment able to run. Each returns new values by path."""

from typing import Any

from workbench.core import catalogue
from workbench.core.experiment import MOST_ENTRIES, Experiment
from workbench.core.models import Evolver, Learner, Player, World
from workbench.core.views import Changes
from workbench.engine.seating.pairing import filling, misfit


def _entries(experiment: Experiment) -> list[dict[str, Any]]:
    return [entry.plain() | {"seats": entry.seats} for entry in experiment.learners]


def _evolving(experiment: Experiment) -> bool:
    return any(isinstance(learner, Evolver) for learner in experiment.make_stand_ins())


def learner_for(environment: str, wish: type[Learner]) -> type[Learner]:
    """The learner wished for if it fits, and otherwise the first that does, among those with something to set."""
    world = catalogue.environments()[environment]()
    others = sorted(catalogue.learners().values(), key=lambda each: (not each.parameters(), issubclass(each, Evolver)))
    wishes = [wish] * (wish.id not in catalogue.guests())
    return next((learner for learner in [*wishes, *others] if not misfit(learner(), world)), wish)


def with_environment(experiment: Experiment, environment: str) -> Changes:
    """Players of several kinds that fit the new world share its seats, if it has enough.

    Otherwise the first learner takes it all, and keeps its values unless they do not suit.
    """
    first, world = experiment.make_learners()[0], catalogue.environments()[environment]()
    fitting = {
        entry.type: entry.given
        for entry, each in zip(experiment.learners, experiment.make_learners(), strict=True)
        if isinstance(each, Player) and each.id not in catalogue.guests() and not misfit(each, world)
    }
    if isinstance(world, World) and 1 < len(fitting) <= len(world.offers()):
        entries = [given | {"type": name, "seats": 1} for name, given in fitting.items()]
        return {"environment": {"type": environment}, "learners": _in_proportion(entries, len(world.offers()))}
    learner = learner_for(environment, type(first))
    given = experiment.learners[0].given if learner is type(first) and not misfit(first, world) else {}
    entry = given | filling(learner(**given), world)
    return {"environment": {"type": environment}, "learners": [entry]}


def with_learner(experiment: Experiment, number: int, learner: type[Learner]) -> Changes:
    entries, environment = _entries(experiment), experiment.make_environment()
    old, working = entries[number], learner().stand_in(environment)
    if len(entries) == 1 or not isinstance(working, Player | Evolver):
        return {"learners": [filling(learner(), environment)]}
    entries[number] = {"type": learner.id, "seats": old["seats"], "role": old.get("role")}
    if isinstance(working, Evolver):
        pairs = zip(entries, experiment.make_stand_ins(), strict=True)
        kept = [entry for entry, each in pairs if isinstance(each, Player) or entry is entries[number]]
        return {"learners": [entry | {"seats": 1, "role": None} for entry in kept]}
    if isinstance(experiment.make_stand_ins()[number], Evolver):
        return _refilled(experiment, [entries.pop(number), *entries])
    return {"learners": entries}


def _seats(experiment: Experiment) -> int:
    world = experiment.make_environment()
    return len(world.offers()) if isinstance(world, World) else 1


def _in_proportion(entries: list[dict[str, Any]], seats: int) -> list[dict[str, Any]]:
    """Share out `seats`, with at least one for each entry. If there are too few for that, the last entries go."""
    entries, shared = entries[:seats], []
    held = sum(entry["seats"] for entry in entries)
    for k, entry in enumerate(entries):
        share = min(max(entry["seats"] * seats // held, 1), seats - (len(entries) - 1 - k))
        shared.append(entry | {"seats": share})
        held, seats = held - entry["seats"], seats - share
    return shared


def _refilled(experiment: Experiment, entries: list[dict[str, Any]], spared: int = -1) -> Changes:
    """Make the seats add up, by taking from or giving to the last entries other than `spared`.

    No entry loses its last seat while another has one to spare.
    """
    extra = sum(entry["seats"] for entry in entries) - _seats(experiment)
    others = [entry for k, entry in enumerate(entries) if k != spared][::-1] or entries
    for least in 1, 0:
        for entry in others:
            taken = min(extra, max(entry["seats"] - least, 0))
            entry["seats"], extra = entry["seats"] - taken, extra - taken
    return {"learners": [entry for entry in entries if entry["seats"]]}


def _seats_are_fixed(experiment: Experiment) -> bool:
    return (
        experiment.learners[0].role is None
        and not _evolving(experiment)
        and not experiment.make_environment().open_field
    )


def with_values(experiment: Experiment, values: Changes) -> Changes:
    """New values, and with them new seats if they change how many the environment has."""
    changed = experiment.changed(values)
    if _evolving(changed) and not _evolving(experiment):
        return values | {"learners": [entry | {"seats": 1, "role": None} for entry in _entries(changed)]}
    if not _seats_are_fixed(changed):
        return values
    spared = [int(path.split(".")[1]) for path in values if path.endswith(".seats")]
    if spared:
        refilled = _refilled(changed, _entries(changed), spared[0])
    else:
        refilled = {"learners": _in_proportion(_entries(changed), _seats(changed))}
    return values if refilled["learners"] == _entries(changed) else values | refilled


def can_add(experiment: Experiment) -> bool:
    world = experiment.make_environment()
    if len(experiment.learners) == MOST_ENTRIES:
        return False
    if not isinstance(world, World):
        return world.open_field
    if _evolving(experiment):
        return len(world.offers()) == 2
    return world.rematches or any(entry.seats > 1 for entry in experiment.learners)


def with_one_more(experiment: Experiment) -> Changes:
    """One more learner: an opponent for a population, a seat from a group, or a new member of a role."""
    entries, last = _entries(experiment), type(experiment.make_learners()[-1])
    if _evolving(experiment):
        world = experiment.make_environment()
        players = [each for each in [last, *catalogue.learners().values()] if issubclass(each, Player)]
        return {
            "learners": [*entries, {"type": next((each for each in players if not misfit(each(), world)), last).id}]
        }
    if _seats_are_fixed(experiment):
        if shared := [entry for entry in entries if entry["seats"] > 1]:
            shared[-1]["seats"] -= 1
            return {"learners": [*entries, {"type": last.id}]}
        entries = with_populations(experiment, True)["learners"]
    return {"learners": [*entries, {key: entries[-1].get(key) for key in ("type", "seats", "role")}]}


def without(experiment: Experiment, number: int) -> Changes:
    entries = _entries(experiment)
    gone, learner = entries.pop(number), experiment.make_stand_ins()[number]
    if _seats_are_fixed(experiment) or isinstance(learner, Evolver):
        return _refilled(experiment, entries)
    if "role" in gone and all(entry["role"] != gone["role"] for entry in entries):
        entries.append(entries[-1] | {"role": gone["role"], "seats": gone["seats"]})
    return {"learners": entries}


def with_populations(experiment: Experiment, wanted: bool, size: int = 10) -> Changes:
    """Turn each seat into a population of its learner, or each role back into one seat."""
    entries = _entries(experiment)
    if wanted:
        seats = [entry for entry in entries for _ in range(entry["seats"])]
        return {"learners": [entry | {"seats": size, "role": role} for role, entry in enumerate(seats)]}
    firsts = {entry["role"]: entry for entry in reversed(entries)}
    return {"learners": [firsts[role] | {"seats": 1, "role": None} for role in sorted(firsts)]}

"""Seating a person. They become one more variant, in step with the learner whose seat they take."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from workbench.core import catalogue
from workbench.core.contracts.people import CHAMPION, PERSON, Host
from workbench.core.errors import InputError
from workbench.core.experiment import MOST_ENTRIES, MOST_VARIANTS, Edit, Experiment, flattened
from workbench.core.models import Environment, Evolver, Learner, Player, World
from workbench.core.views import Changes
from workbench.engine.batch import Batch, State
from workbench.engine.seating.reseating import learner_for

YOU = "You"
MOST_ALIKE = 10
"""Of one learner's seats in one role, so many are offered."""
STEPS_A_SECOND, TURNS_A_SECOND = 10.0, 25.0
"""The pace between a person's moves, and of a replay, in a world that waits."""
Entries = list[dict[str, Any]]


@dataclass(frozen=True)
class Vacancy:
    """A seat that a person can take."""

    entry: int
    offset: int
    """Among the seats of that entry."""
    name: str
    holder: str


def people(settings: Experiment) -> list[int]:
    """The entries that are people, in an experiment without variants."""
    return [k for k, entry in enumerate(settings.learners) if entry.type.strip().lower() == PERSON]


def seated_variant(experiment: Experiment) -> int | None:
    """The first variant with a person in it."""
    return next((k for k, name in enumerate(experiment.variant_names()) if people(experiment.variant(name))), None)


def without_moves(experiment: Experiment) -> Experiment:
    """For a fresh start, in which people play again."""
    for name in experiment.variant_names():
        if paths := [f"learners.{k}.moves" for k in people(experiment.variant(name))]:
            experiment = experiment.changed_in(name, dict.fromkeys(paths, ""))
    return experiment


def _world(settings: Experiment) -> World:
    if not isinstance(world := settings.make_environment(), World):
        raise InputError(f"{world.title} has no seat for a person. Choose a game, a market, a map or a control task.")
    return world


def pace_of(world: Environment) -> float:
    """Steps a second, for a world that a person plays in real time, and otherwise 0."""
    return world.person_pace if isinstance(world, Host) else 0


def _evolver(settings: Experiment) -> int | None:
    return next((k for k, each in enumerate(settings.make_stand_ins()) if isinstance(each, Evolver)), None)


def _line_up(settings: Experiment, genes: str = "") -> Entries:
    """Who plays. A population sends its champion, and a field of opponents its first."""
    entries, bred = [entry.plain() | {"seats": entry.seats} for entry in settings.learners], _evolver(settings)
    if bred is None:
        return entries
    breeder = settings.learners[bred]
    champion = {"type": CHAMPION, "seats": 1, "bred_by": {"type": breeder.type} | breeder.given, "genes": genes}
    field = [entry | {"seats": 1} for k, entry in enumerate(entries) if k != bred][:1]
    if not field:
        return [champion] * len(_world(settings).offers())
    return [*field, champion] if bred else [champion, *field]


def vacancies(settings: Experiment) -> list[Vacancy]:
    """Against a population, a person takes the seat of its opponents."""
    offers, entries = _world(settings).offers(), _line_up(settings)
    kept = CHAMPION if len({entry["type"] for entry in entries}) > 1 and _evolver(settings) is not None else ""
    alike, counted, found, first = Counter(offer.role for offer in offers), Counter[str](), [], 0
    for k, (entry, learner) in enumerate(
        zip(entries, settings.changed({"learners": entries}).make_learners(), strict=True)
    ):
        listed = Counter[str]()
        for offset in range(1 if "role" in entry else entry["seats"]):
            role = offers[entry.get("role", first + offset)].role
            counted[role] += 1
            listed[role] += 1
            if listed[role] <= MOST_ALIKE and entry["type"] != kept:
                found.append(Vacancy(k, offset, f"{role} {counted[role]}" if alike[role] > 1 else role, learner.title))
        first += entry["seats"]
    return found


def usual_steps(settings: Experiment) -> int:
    """About as long as a person cares to play."""
    world = _world(settings)
    offers = world.offers()
    if pace_of(world):
        return 1000
    most = 5 if world.turns() > 2 else 20 if len(offers) > 1 else 300 if offers[0].horizon else 100
    return (_plays(settings) and min(settings.steps, most)) or most


def _champion_genes(settings: Experiment, state: State | None) -> str:
    if _evolver(settings) is None:
        return ""
    batch = Batch(settings)
    if state:
        batch.restore(state)
    if not batch.loop.kernel.scored[0]:
        raise InputError("There is no champion to play yet. Let the population evolve first.")
    return " ".join(map(str, batch.loop.kernel.evolver.champion[0]))


def _set_apart(entries: Entries, seat: Vacancy) -> tuple[Entries, int]:
    """The entries with one for that seat alone, and its number."""
    entry = entries[seat.entry]
    parts = [entry | {"seats": seats} for seats in (seat.offset, 1, entry["seats"] - seat.offset - 1) if seats]
    if len(entries) + len(parts) - 1 > MOST_ENTRIES:
        raise InputError(f"With a person there would be more than {MOST_ENTRIES} learners. Remove one first.")
    return [*entries[: seat.entry], *parts, *entries[seat.entry + 1 :]], seat.entry + bool(seat.offset)


def _edits_of(edits: list[Edit], owner: str) -> list[dict[str, Any]]:
    """What some edits do to the environment, or to the learners."""
    parts = [(edit.step, {k: v for k, v in flattened(edit.set).items() if k.startswith(owner)}) for edit in edits]
    return [{"step": step, "set": values} for step, values in parts if values]


def _plays(settings: Experiment) -> bool:
    return all(isinstance(learner, Player) for learner in settings.make_stand_ins())


def _in_place_of(old: Learner, new: Learner) -> Changes:
    """The values that turn the one learner of an experiment into another."""
    alike = type(old) is type(new)
    values = {name: value for name, value in new.values.items() if not alike or value != old.values[name]}
    return {f"learners.0.{name}": value for name, value in (({} if alike else {"type": new.id}) | values).items()}


def _lone_rivals(experiment: Experiment, chosen: Experiment) -> list[dict[str, Any]]:
    """In a world of one seat, every variant that plays the same problem stays."""
    variants = {name: experiment.variant(name) for name in experiment.variant_names()}
    return [
        {
            "name": name or each.make_learners()[0].title,
            "set": _in_place_of(chosen.make_learners()[0], each.make_learners()[0]),
            "edits": _edits_of(each.edits, "learners"),
        }
        for name, each in variants.items()
        if _plays(each) and name != YOU and (each.environment, each.seed) == (chosen.environment, chosen.seed)
    ][: MOST_VARIANTS - 1]


def with_person(experiment: Experiment, variant: str, seat: Vacancy, steps: int, state: State | None) -> Experiment:
    """One replicate of a variant's problem, with a person in the first variant. `state` holds any champion."""
    chosen = experiment.variant(variant)
    world, genes = _world(chosen), _champion_genes(chosen, state)
    entries, k = _set_apart(_line_up(chosen, genes), seat)
    if len(entries) == 1 and not genes:
        rivals = _lone_rivals(experiment, chosen)
    else:
        rivals = [{"name": f"{seat.holder} in your seat" if len(entries) > 1 else seat.holder}]
    you = {
        "name": YOU,
        "set": {f"learners.{k}.type": PERSON},
        "edits": [{"step": steps, "set": {f"learners.{k}.reveal": True}}],
    }
    own_pace = pace_of(world)
    waiting_pace = STEPS_A_SECOND if world.turns() == 1 else TURNS_A_SECOND / world.turns()
    seated = Experiment.read(
        {
            "title": f"{world.title}: you play" + f" as {seat.name}" * (len(entries) > 1),
            "about": world.summary(),
            "seed": chosen.seed,
            "steps": steps,
            "pace": float(own_pace or waiting_pace),
            "environment": chosen.environment.plain(),
            "learners": entries,
            "variants": [you, *rivals],
            "edits": _edits_of(chosen.edits, "environment"),
        }
    )
    return seated.model_copy(update={"views": _first_views(seated.variant(YOU), k, 1 if own_pace else 2)})


def _first_views(settings: Experiment, person: int, count: int) -> list[str]:
    """A few, so that they are large, and one more that comes on show when all is revealed."""
    hidden, revealed = (
        [view.title for view in sorted(Batch(each).loop.views(), key=lambda view: view.rank)]
        for each in (settings, settings.changed({f"learners.{person}.reveal": True}))
    )
    secret = [title for title in revealed[:3] if title not in hidden][:1]
    return [title for title in revealed if title in hidden[:count] + secret]


def without_people(experiment: Experiment) -> Experiment:
    """The variants in which no person plays. If there are none, a learner that fits takes each person's seat."""
    world = experiment.make_environment()
    about: dict[str, Any] = {"title": world.title, "pace": None}
    if kept := [each for each in experiment.variants if not people(experiment.variant(each.name))]:
        alone = experiment.variant(kept[0].name) if len(kept) == 1 else experiment.model_copy(update={"variants": kept})
        return alone.model_copy(update=about)
    settings = experiment.variant()
    heir = learner_for(world.id, catalogue.guests()[PERSON])
    values = {f"learners.{k}.type": heir.id for k in people(settings)}
    return settings.changed(values).model_copy(update=about | {"edits": []})

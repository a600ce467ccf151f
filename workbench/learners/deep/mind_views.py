"""Pictures of a policy, its values, its net and its replay memory."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.core.compiling import Array
from workbench.core.contracts.control import Plane
from workbench.core.numerics.vectors import F
from workbench.core.offers import Offer
from workbench.core.seats import ENDED, GOING_ON, TIMED_OUT
from workbench.core.views import Dots, Image, Label, Listing, Scene, Shape, View
from workbench.learners.deep.approximator import Approximator
from workbench.learners.deep.memory import Memory
from workbench.learners.deep.mind import Mind
from workbench.learners.neural.net_views import net_views

SIDE, MOST_STATES, MOST_LABELS = 28, 64, 48
MOST_COUNTED, TRAIL, LISTED = 5000, 60, 12
OUTCOMES = {GOING_ON: "", ENDED: "Ended", TIMED_OUT: "Timed out"}


def mind_views(mind: Mind, acting: Approximator) -> list[View]:
    plane = mind.offer.extra(Plane)
    maps = [_policy_map(mind, plane), *_value_map(mind, plane)] if plane else [_table(mind)]
    names = ("Mean", "Spread") * len(mind.offer.amounts) if mind.amounts else mind.offer.actions
    nets = net_views(acting.net, acting.weights[0], plane.names if plane else (), names)
    return [*maps, *(replace(view, rank=view.rank + 2) for view in nets)]


def _on_plane(values: Array, plane: Plane, name: str) -> Image:
    return Image(values.reshape(SIDE, SIDE), plane.x, plane.y[::-1], smooth=True, name=name)


def _policy_map(mind: Mind, plane: Plane) -> Scene:
    """The actions are ordered, so the policy is drawn as its mean action: orange for low, and blue for high."""
    offer, sights = mind.offer, plane.grid(SIDE)
    pushes = np.array(offer.values)

    def mean_actions() -> Array:
        if mind.action_values:
            return pushes[mind.action_values(sights).argmax(axis=1)]
        if mind.chances:
            return mind.chances(sights) @ pushes
        assert mind.amounts
        return mind.amounts(sights)[:, 0]

    def draw() -> list[Shape]:
        image = replace(_on_plane(mean_actions(), plane, "Mean action"), scale="signed", span=(pushes[0], pushes[-1]))
        return [image, Dots([], 1, label=offer.actions[0]), Dots([], 0, label=offer.actions[-1])]

    return Scene("Policy", draw, plane.x, plane.y, plane.axes, False, note=plane.note, rank=1)


def _value_map(mind: Mind, plane: Plane) -> list[Scene]:
    sights, read = plane.grid(SIDE), mind.values
    if read is None:
        return []

    def draw() -> list[Shape]:
        values = read(sights)
        low, high = Dots([], "faint", label=_number(values.min())), Dots([], 0, label=_number(values.max()))
        return [_on_plane(values, plane, "Value"), low, high]

    return [Scene("Value", draw, plane.x, plane.y, plane.axes, False, note=plane.note, rank=2)]


def _number(value: float) -> str:
    return (f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}").replace("-", "−")


def _table(mind: Mind) -> Scene:
    """A row for each of the first counted states, or else one for what it last saw."""
    offer, read = mind.offer, mind.action_values or mind.chances or mind.amounts
    counted = bool(mind.memory.senses.digits)
    rows = min(offer.states, MOST_STATES) if counted else 1
    columns = [f"Amount {k + 1}" for k in range(len(offer.amounts))] if mind.amounts else offer.actions
    name = "Value" if mind.action_values else "Chance" if mind.chances else "Mean"
    x, y = (-0.5, len(columns) - 0.5), (-0.5, rows - 0.5)

    def draw() -> list[Shape]:
        assert read
        table = read(np.arange(rows, dtype=F)[:, None] if counted else mind.memory.sight[:1])
        labelled = table.size <= MOST_LABELS and rows <= LISTED
        image = Image(table, x, y, span=(0, 1) if mind.chances else None, opacity=0.5 if labelled else 1, name=name)
        cells = np.ndindex(table.shape if labelled else (0, 0))
        text = "{:.0%}".format if mind.chances else _number
        return [image, *(Label((a, s), text(float(table[s, a])), size=1.2, room=0.9) for s, a in cells)]

    across: dict[float, str] = dict(enumerate(columns))
    down: dict[float, str] = {s: str(s) if counted else "Now" for s in range(rows)}
    note = "The first seat of the first replicate"
    note += f": {rows} of {offer.states:,} states" if counted and rows < offer.states else ""
    title = "Action values" if mind.action_values else "Policy"
    return Scene(title, draw, x, y[::-1], ("Action", "State"), False, across, down, note=note, rank=2)


def replay_view(memory: Memory, offer: Offer) -> View:
    def latest(count: int) -> list[int]:
        return [memory.slot_before(0, ago) for ago in range(min(count, memory.held(0)))]

    def state(sight: Array) -> str:
        return str(int(sight[0])) if memory.senses.digits else ", ".join(map(_number, sight[:4]))

    def rows() -> Sequence[Sequence[str]]:
        return [
            (
                state(memory.sights[0, slot]),
                offer.actions[int(np.interp(np.nan_to_num(memory.deeds[0, slot, 0]), ends, ends))],
                _number(memory.rewards[0, slot]),
                OUTCOMES[memory.outcomes[0, slot]] or state(memory.next_sights[0, slot]),
            )
            for slot in latest(LISTED)
        ]

    plane, ends = offer.extra(Plane), (0, len(offer.actions) - 1)
    if plane is None:
        headings = "State", "Action", "Reward", "Next state"
        return Listing("Replay memory", headings, rows, note="The latest moves, newest first", rank=4)

    def draw() -> list[Shape]:
        held = memory.held(0)
        x, y = plane.points(memory.sights[0, : held : held // MOST_COUNTED + 1]).T
        counts = np.histogram2d(y, x, 2 * SIDE, (plane.y, plane.x))[0][::-1]
        trail = plane.points(memory.sights[0, latest(TRAIL)])
        density = Image(np.log1p(counts), plane.x, plane.y[::-1])
        return [density, Dots([], 0, label=f"{held:,} moves"), Dots(trail, 1, 5, label=f"The latest {len(trail)}")]

    return Scene("Replay memory", draw, plane.x, plane.y, plane.axes, False, rank=2)

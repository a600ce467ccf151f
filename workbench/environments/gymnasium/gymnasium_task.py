"""Any environment in Gymnasium's registry, as a world of one seat."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from workbench.core.contracts.control import ANY_ACTION, Filmed
from workbench.core.models import World
from workbench.core.offers import Need, Offer
from workbench.core.parameters import Integer
from workbench.core.seats import Seating
from workbench.core.store import Store
from workbench.core.views import Curves, Scene, View
from workbench.environments.gymnasium import rendering
from workbench.environments.gymnasium.episodes import Episodes
from workbench.environments.gymnasium.spaces import Registered, Spaces

USUAL_LIMIT, LONGEST = 1000, 100_000


@lru_cache(maxsize=64)
def _spaces(name: str, entry: str) -> Spaces:
    """`entry` tells apart two registrations of one name."""
    return Spaces(name)


class GymnasiumTask(World, Filmed):
    """An environment from the Gymnasium package. It runs in plain Python, at Gymnasium's own speed."""

    id = "gymnasium"
    title = "Gymnasium"
    requires = "gymnasium"
    step_name = "Step"

    name = Registered("CartPole-v1", (), label="Environment", live=False, help="Its id in Gymnasium's registry.")
    time_limit = Integer(
        0,
        0,
        LONGEST,
        label="Time limit",
        live=False,
        help=f"The steps after which an episode is cut off. 0 is the environment's own limit, or else {USUAL_LIMIT:,}.",
    )

    def __init__(self, **given: Any) -> None:
        import gymnasium

        super().__init__(**given)
        entry = gymnasium.registry[self.name]
        self._spaces = _spaces(self.name, repr((id(entry.entry_point), entry)))
        self._horizon = self.time_limit or min(self._spaces.time_limit or USUAL_LIMIT, LONGEST)
        self.steps_a_second = self._spaces.metadata.get("render_fps") or 10

    def offers(self) -> Sequence[Offer]:
        return [self._spaces.offer(self._horizon)]

    def build(self, store: Store, seating: Seating, needs: set[Need]) -> Episodes:
        spaces = self._spaces
        by_amounts = not spaces.discrete and (ANY_ACTION in needs or not spaces.levels)
        return Episodes(store, seating.seats, self.name, spaces, self._horizon, by_amounts)

    def picture(self, kernel: Episodes) -> Scene:
        return rendering.picture(kernel)

    def views(self, kernel: Episodes, seating: Seating) -> list[View]:
        return [self.picture(kernel), Curves("Return", {"return.latest": "Return"}, "Latest episode", rank=1)]

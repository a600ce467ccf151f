"""What is to be fitted to people's choices, and how their table is read."""

from typing import Annotated, Any, Literal

import pydantic
from pydantic import Field

from workbench.core.errors import InputError, quoted
from workbench.core.record import Name, Record
from workbench.core.tables.table import Table

MOST_FREE, MOST_RIVALS = 8, 12


class Rival(Record):
    """Another learner, fitted in every seat, for the ranking."""

    type: Name
    free: list[Name] | None = Field(None, max_length=MOST_FREE)
    """The names of its parameters to estimate; by default all the numbers that matter."""


class FitPlan(Record):
    file: Any = None
    """People's choices, as a table. Without one, the mean play that the world itself knows of."""
    columns: dict[Name, Annotated[str, Field(max_length=200)]] = Field({}, max_length=500)
    """The header of each column that is not to be guessed. An empty one says that there is no such column."""
    codes: dict[Name, list[Name]] = Field({}, max_length=20)
    """For `role`, `action`, or one role's `action.0`: what the table calls each, in the game's order."""
    decimal: Literal["guess", "point", "comma"] = "guess"
    free: list[Name] = Field([], max_length=MOST_FREE)
    """Paths such as `learners.0.recency`, or `learners.*.recency` for one value that the learners share."""
    against: list[Rival] = Field([], max_length=MOST_RIVALS)
    method: Literal["auto", "likelihood", "distance"] = "auto"
    simulations: int = Field(200, ge=1, le=100_000)
    """About how many players of each role are simulated, to find a model's mean play."""

    @pydantic.field_validator("file")
    @classmethod
    def _is_table(cls, file: Any) -> Any:
        if file is not None and not isinstance(file, Table):
            raise InputError(f"must be the name of a table's file, not {quoted(file)}")
        return file

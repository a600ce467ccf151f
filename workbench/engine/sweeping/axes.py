"""The values that one parameter takes in a sweep."""

import json
from fractions import Fraction
from typing import Any, Self

import pydantic
from pydantic import Field

from workbench.core.errors import InputError
from workbench.core.record import Name, Prose, Record

MOST_RUNS, MOST_LISTED = 100_000_000, 100_000
LARGEST = 2**63


class Range(Record):
    """Values from `first` to `last`, in equal steps or, if `log`, in equal ratios. They are never all in memory."""

    first: int | float
    last: int | float
    count: int = Field(ge=2, le=MOST_RUNS)
    log: bool = False

    @pydantic.model_validator(mode="after")
    def _spans_something(self) -> Self:
        if max(abs(self.first), abs(self.last)) > LARGEST:
            raise InputError(f"a range must keep within ±{LARGEST:.3g}")
        if self.first == self.last:
            raise InputError("the ends of a range must differ")
        if self.log and min(self.first, self.last) <= 0:
            raise InputError("a range in equal ratios must keep above 0")
        return self

    @property
    def whole(self) -> bool:
        ends = isinstance(self.first, int) and isinstance(self.last, int)
        return ends and not self.log and (self.last - self.first) % (self.count - 1) == 0

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, k: int) -> float:
        """In decimal arithmetic, so that a value is the one that a person would type: 0.3, not 0.30000000000000004."""
        share = Fraction(range(self.count)[k], self.count - 1)
        if self.log and 0 < share < 1:
            return float(f"{self.first ** (1 - share) * self.last**share:.12g}")
        value = Fraction(str(self.first)) * (1 - share) + Fraction(str(self.last)) * share
        return int(value) if self.whole else float(value)

    def listed(self) -> list[float]:
        if self.count > MOST_LISTED:
            raise InputError(f"a list may hold at most {MOST_LISTED:,} values, not {self.count:,}")
        return [self[k] for k in range(self.count)]


class Axis(Record):
    path: Name
    label: Name
    values: list[Any] | Range
    meanings: list[dict[str, Any]] = []
    """What each value sets, where that is not the value itself: a file's name stands for its contents."""
    titles: dict[str, Prose] = {}
    """The names of the models whose ids are its values."""

    @pydantic.model_validator(mode="after")
    def _has_values(self) -> Self:
        if not len(self.values):
            raise InputError("needs at least one value")
        if isinstance(self.values, list) and len(self.values) > MOST_LISTED:
            raise InputError(f"a list may hold at most {MOST_LISTED:,} values, not {len(self.values):,}")
        if isinstance(self.values, list) and any(
            type(v) in (int, float) and not abs(v) <= LARGEST for v in self.values
        ):
            raise InputError(f"its numbers must keep within ±{LARGEST:.3g}")
        if len(self.meanings) not in (0, len(self.values)):
            raise InputError("needs a meaning for each value")
        return self

    def __len__(self) -> int:
        return len(self.values)

    def setting(self, k: int) -> dict[str, Any]:
        return self.meanings[k] if self.meanings else {self.path: self.values[k]}

    def name(self, k: int) -> str:
        """A value for a label."""
        value = self.values[k]
        return self.titles.get(value, brief(value)) if isinstance(value, str) else brief(value)

    def equation(self, k: int) -> str:
        return f"{self.label} = {self.name(k)}"

    def spread(self, most: int) -> list[int]:
        """At most so many of its places, evenly spaced, with both ends."""
        count = min(len(self), most)
        return [k * (len(self) - 1) // max(count - 1, 1) for k in range(count)]


def written(value: Any) -> str:
    """A value in full, as text."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def brief(value: Any) -> str:
    """A value for a label."""
    text = written(value)
    if isinstance(value, float) and value % 1 and len(text) > 8:
        text = f"{value:.4g}"
    text = text.removesuffix(".0") if isinstance(value, float) else " ".join(text.split())
    return text if len(text) <= 28 else text[:27] + "…"

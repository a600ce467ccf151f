"""What a learner says of its rule, as data: equations, sentences, tables and pictures of genomes."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.core.showing.traces import Notes


@dataclass(frozen=True)
class Equation:
    r"""LaTeX in which each slot stands between backticks, as `name:symbol` or, once it has a symbol, as `name`.

    A slot's number comes from the notes, or else from the parameter of that name, whose symbol it has by default.
    A slot that is followed by = or \gets, at the very start, is the result. Write * for a product.
    """

    caption: str
    latex: str
    notes: Mapping[str, Any] = field(default_factory=dict)
    """Without any, the equation is shown in symbols alone."""
    worked: str = ""
    """The form that takes the numbers, if it is another, as when a sum is written out."""
    holds: bool | None = None
    """For a comparison, how the update found it."""


@dataclass(frozen=True)
class Sentence:
    """What happened, in plain text."""

    text: str


@dataclass(frozen=True)
class Table:
    headings: Sequence[str]
    rows: Sequence[Sequence[str | float]]
    marked: int | None = None
    """The row to stress, such as the action that was played."""


@dataclass(frozen=True)
class Genome:
    """A string of genes or, with `places`, the nodes of a tree."""

    name: str
    genes: Sequence[str]
    origins: Sequence[int]
    """For each gene: 0 from the first parent, 1 from the second, or 2 if it has mutated."""
    cuts: Collection[int] = ()
    """The genes before which a string was cut, or the node at which a tree was."""
    places: Sequence[Sequence[float]] = ()
    """Across and down, for each node."""
    links: Sequence[Sequence[float]] = ()
    """The two ends of each link, one after the other."""


@dataclass(frozen=True)
class Family:
    """Parents and their children, drawn one under another."""

    members: Sequence[Genome]


Item = Equation | Sentence | Table | Family
Explanation = Iterator[Item]


@dataclass(frozen=True)
class Traced:
    """What a learner's traces hold of the watched seat."""

    seat: int = 0
    notes: Mapping[str, Notes] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Notes:
        return self.notes.get(name, Notes())


def short(value: float) -> str:
    """A number for a sentence or a table."""
    return (f"{value:,.0f}" if 1e4 <= abs(value) < 1e9 else f"{value + 0:.4g}").replace("-", "−").replace("inf", "∞")


def by_action(
    actions: Sequence[str], marked: int, columns: Mapping[str, Sequence[float]], heading: str = "Action"
) -> Table:
    """A row for each action. Of many, those nearest to the marked one."""
    most = 6
    first = max(min(marked - most // 2, len(actions) - most), 0)
    shown = range(first, min(first + most, len(actions)))
    rows: list[list[str | float]] = [[actions[a], *(float(column[a]) for column in columns.values())] for a in shown]
    heading += f" ({most} of {len(actions):,})" * (len(actions) > most)
    return Table([heading, *columns], rows, marked - first)

"""Pieces of explanation that several families of learners share."""

from collections.abc import Sequence

from workbench.core.showing.explaining import Equation
from workbench.core.showing.traces import Notes

EXPLORING = "draw exploration explores#"
"""The slots of a trace that `exploring` reads."""
MOST_TERMS = 8
"""A longer sum is not written out."""


def exploring(notes: Notes, otherwise: str, parameter: str = "exploration") -> Equation:
    """The test by which a learner now and then acts at random."""
    caption = f"It acts at random if a uniform draw falls below ε, and otherwise {otherwise}."
    chance = notes and notes.also(**{parameter: notes.exploration})
    return Equation(caption, rf"`draw:u` \lt `{parameter}`", chance, holds=bool(notes.get("explores")))


def written_out(term: str, notes: Notes, **rows: Sequence[float]) -> tuple[str, Notes]:
    """A sum with one `term` for each place of some rows, and the notes that fill it. Blank if it is too long."""
    count = len(next(iter(rows.values())))
    if not 0 < count <= MOST_TERMS:
        return "", Notes()
    terms = [term] * count
    for name, row in rows.items():
        terms = [each.replace(f"`{name}`", f"`{name}{k}`") for k, each in enumerate(terms)]
        notes = notes.also(**{f"{name}{k}": value for k, value in enumerate(row)})
    return " + ".join(terms), notes


def counted(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'s' * (number != 1)}"

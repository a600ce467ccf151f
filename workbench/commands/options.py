"""The arguments and options that several commands take."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from typer import Argument, Option

from workbench.core.errors import InputError, located, quoted
from workbench.files.sources import check_out as check_out
from workbench.files.typed_values import typed_value

T = TypeVar("T")

AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
VariantName = Annotated[
    str | None, Option(metavar="NAME", help="Which variant; by default the first, or the active one.")
]
Source = Annotated[str, Argument(help="A gallery id, a .toml experiment, a table or a .lwb project; never changed.")]
Values = Annotated[list[str] | None, Option("--set", metavar="PATH=VALUE", help="Change a parameter.")]
Steps = Annotated[int | None, Option(metavar="N", help="How many steps; for a project, how many more.")]
Seed = Annotated[int | None, Option(metavar="S", help="The random seed.")]
Replicates = Annotated[int | None, Option(metavar="R", help="How many independent runs.")]
Workers = Annotated[int | None, Option(metavar="W", help="How many cores to use; by default all.")]


def assignment(text: str) -> tuple[str, Any]:
    return path_and(typed_value, text, "--set", "PATH=VALUE, such as learners.0.recency=0.5")


def path_and(read: Callable[[str], T], text: str, option: str, form: str) -> tuple[str, T]:
    path, equals, value = (part.strip() for part in text.partition("="))
    if not (path and equals):
        raise InputError(f"{option} {quoted(text)}: write {form}")
    with located(path):
        return path, read(value)

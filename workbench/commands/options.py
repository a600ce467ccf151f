"""The arguments and options that several commands take."""

import tomllib
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from workbench.core.errors import InputError, located, quoted
from workbench.files.disk import check_writable
from workbench.files.experiment_file import check_nesting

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
    path, equals, value = (part.strip() for part in text.partition("="))
    if not (path and equals):
        raise InputError(f"--set {quoted(text)}: write PATH=VALUE, such as learners.0.recency=0.5")
    try:
        parsed = tomllib.loads(f"value = {value}")["value"]
    except (ValueError, RecursionError):
        return path, value
    with located(path):
        check_nesting(parsed)
    return path, parsed


def check_out(out: Path, source: Path, endings: list[str]) -> None:
    if out.suffix.lower() not in endings:
        raise InputError(f"{out}: the name must end in {' or '.join(endings)}")
    check_writable(out)
    if out.exists() and source.exists() and out.samefile(source):
        raise InputError(f"{out}: is the source, which is never changed; choose another name")

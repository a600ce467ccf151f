"""Experiments as TOML files."""

import re
import tomllib
from itertools import chain
from pathlib import Path
from typing import Any

from workbench.core.errors import InputError, located, quoted
from workbench.core.experiment import Experiment
from workbench.engine.editing import survey
from workbench.files.disk import about, check_bytes, check_readable, legible, replacing, text_encoding
from workbench.files.projects.held_tables import with_tables_beside, with_tables_read

MOST_BYTES = 2**22
MOST_VALUES, MOST_NESTING = 500_000, 20
TOO_DEEP = f"is nested more than {MOST_NESTING} deep"
_LONG_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MOST_NESTING}}}""")


def read_experiment(path: Path) -> Experiment:
    """A checked experiment. Without a title of its own, it takes the file's name."""
    with about(path):
        check_readable(path, MOST_BYTES)
        data = _parsed(path.read_text(text_encoding(path)))
        experiment = Experiment.read({"title": legible(path.stem)} | with_tables_read(data, path.parent))
        check_experiment(experiment)
        return experiment


def _parsed(text: str) -> dict[str, Any]:
    check_count(text, MOST_VALUES)
    if _LONG_KEY.search(text):  # tomllib's time and memory grow with the square of a dotted key's length.
        raise InputError(TOO_DEEP)
    try:
        data = tomllib.loads(text)
    except ValueError as error:
        advice = "; write a path with / in place of \\" if re.search(r'file"?\s*=\s*"[^"\n]*\\', text) else ""
        raise InputError(f"is not valid TOML: {error}{advice}") from None
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    check_nesting(data)
    return data


def check_count(text: str, most: int) -> None:
    """Refuse TOML or JSON that would be slow to parse. Each value, list and table comes with one of these marks."""
    if (count := sum(map(text.count, ",=[{"))) > most:
        raise InputError(f"is too large: it holds about {count:,} values, and the limit is {most:,}")


def check_nesting(data: object) -> None:
    level, nested = [data], (list, dict)
    for _ in range(MOST_NESTING):
        holders: list[Any] = [each for each in level if each and isinstance(each, nested)]
        level = list(chain.from_iterable(each.values() if isinstance(each, dict) else each for each in holders))
    if level:
        raise InputError(TOO_DEEP)


def check_experiment(experiment: Experiment) -> None:
    """Refuse an experiment if any of its variants could not run."""
    experiment.models()
    if not experiment.variants:
        survey(experiment)
    for variant in experiment.variants:
        alone = experiment.variant(variant.name)
        with located(f"variant {quoted(variant.name)}"):
            survey(alone)


def write_experiment(experiment: Experiment, path: Path) -> None:
    """Any table is written beside it."""
    import tomlkit

    data = {"seed": experiment.seed, "steps": experiment.steps} | experiment.spelled_out().plain()
    with replacing(path) as file:
        text = tomlkit.dumps(_in_order(with_tables_beside(data, path)))
        check_count(text, MOST_VALUES)  # It could not be opened again.
        check_bytes(file.write(text.encode()), MOST_BYTES)


def _in_order(data: Any, inline: bool = False) -> Any:
    """The values of a `set` apply in order. Only inline do tables among them stay where they are."""
    import tomlkit

    if isinstance(data, list):
        items = [_in_order(each, inline) for each in data]
        if inline and any(isinstance(each, dict) for each in data):
            (array := tomlkit.array()).extend(items)
            return array
        return items
    if not isinstance(data, dict):
        return data
    table = tomlkit.inline_table() if inline else {}
    for key, value in data.items():
        is_set = key == "set" and isinstance(value, dict)
        table[key] = (
            {path: _in_order(each, True) for path, each in value.items()} if is_set else _in_order(value, inline)
        )
    return table

"""Writes docs/what-fits-where.md and docs/parameters.md from the models' declarations."""

from pathlib import Path
from typing import Any

from workbench.core import catalogue
from workbench.core.models import Model
from workbench.core.parameters import Parameter
from workbench.engine.pairing import fits

DOCS = Path(__file__).resolve().parent.parent / "docs"
GENERATED = "`python packaging/reference.py` writes this page from the models' declarations."


def table(headings: list[str], rows: list[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def what_fits_where() -> str:
    """A table for each family of environments. Learners that fit alike share a row."""
    suited = {name: fits(learner) for name, learner in catalogue.learners().items()}
    families: dict[str, list[str]] = {}
    for name, environment in catalogue.environments().items():
        families.setdefault(catalogue.family(environment), []).append(name)
    parts = [
        "# What fits where",
        f"{GENERATED} It holds for default parameters; the window's picker judges the values in force, and says why.",
    ]
    for family, environments in families.items():
        rows: dict[tuple[str, ...], list[str]] = {}
        for learner, places in suited.items():
            if set(places) & set(environments):
                rows.setdefault(tuple("✓" * (name in places) for name in environments), []).append(f"`{learner}`")
        cells = [[", ".join(learners), *ticks] for ticks, learners in rows.items()]
        parts += [f"## {family.capitalize()}", table(["Learners", *(f"`{name}`" for name in environments)], cells)]
    return "\n\n".join(parts) + "\n"


def parameter_row(name: str, parameter: Parameter[Any]) -> list[str]:
    about = parameter.describe()
    default = str(about["default"]).lower() if about["type"] == "bool" else repr(about["default"]).replace("'", '"')
    bounds = "" if about["min"] is None else f"{about['min']:,.12g} to {about['max']:,.12g}"
    return [
        f"`{name}` {parameter.symbol}".strip(),
        f"`{default}`" if len(default) <= 40 and about["default"] is not None else "",
        ", ".join(about.get("choices", [])) or bounds,
        "live" if parameter.live else "restarts",
        parameter.help,
    ]


def parameters() -> str:
    parts = ["# Models and their parameters", GENERATED]
    kinds: dict[str, list[type[Model]]] = {
        "Learners": [*catalogue.learners().values(), *catalogue.guests().values()],
        "Environments": [*catalogue.environments().values()],
    }
    for heading, models in kinds.items():
        parts.append(f"## {heading}")
        for model in models:
            parts += [f"### `{model.id}`: {model.title}", model.summary()]
            if rows := [parameter_row(*item) for item in model.parameters().items()]:
                parts.append(table(["Parameter", "Default", "Values", "A change", "Meaning"], rows))
    return "\n\n".join(parts) + "\n"


PAGES = {"what-fits-where.md": what_fits_where, "parameters.md": parameters}

if __name__ == "__main__":
    for page, write in PAGES.items():
        (DOCS / page).write_text(write(), encoding="utf-8")

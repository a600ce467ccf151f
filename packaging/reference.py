"""Writes docs/what-fits-where.md and docs/parameters.md from the models' declarations."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from workbench.core import catalogue
from workbench.core.models import Model
from workbench.core.parameters import Parameter
from workbench.engine.seating.pairing import fits
from workbench.gui.help.pages import anchor

DOCS = Path(__file__).resolve().parent.parent / "docs"
GENERATED = "This page is [generated](contributors.md#generated-files) from the models' declarations."
M = TypeVar("M", bound=Model)


def table(headings: list[str], rows: list[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def shipped(models: Mapping[str, type[M]]) -> list[type[M]]:
    """Without the plug-ins of whoever runs this."""
    return [model for model in models.values() if model.__module__.startswith("workbench.")]


def by_family(models: list[type[M]]) -> dict[str, list[type[M]]]:
    families: dict[str, list[type[M]]] = {}
    for model in models:
        families.setdefault(catalogue.family(model).capitalize(), []).append(model)
    return families


def entry(model: type[Model]) -> str:
    return f"`{model.id}`: {model.title}"


def what_fits_where() -> str:
    """A table for each family of environments. Learners that fit alike share a row, and environments a column."""
    suited = {learner.id: fits(learner) for learner in shipped(catalogue.learners())}
    parts = [
        "# What fits where",
        f"{GENERATED} It holds for default parameters; the window's picker judges the values in force, and says why.",
    ]
    for family, members in by_family(shipped(catalogue.environments())).items():
        columns: dict[tuple[bool, ...], list[str]] = {}
        for member in members:
            columns.setdefault(tuple(member.id in places for places in suited.values()), []).append(member.id)
        environments = [alike[0] for alike in columns.values()]
        rows: dict[tuple[str, ...], list[str]] = {}
        for learner, places in suited.items():
            if set(places) & set(environments):
                rows.setdefault(tuple("✓" * (name in places) for name in environments), []).append(f"`{learner}`")
        cells = [[", ".join(learners), *ticks] for ticks, learners in rows.items()]
        parts += [
            f"## {family}",
            table(["Learners", *(f"`{'`, `'.join(alike)}`" for alike in columns.values())], cells),
        ]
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
        f"**{parameter.label}.** {parameter.help}",
    ]


def parameters() -> str:
    parts = [
        "# Models and their parameters",
        f"{GENERATED} Files and commands use a parameter's name, and the window its label, which is in bold. "
        "A *live* change applies from the next step; the others begin the run again.",
    ]
    kinds: dict[str, list[type[Model]]] = {
        "Learners": [*shipped(catalogue.learners() | catalogue.guests())],
        "Environments": [*shipped(catalogue.environments())],
    }
    for heading, models in kinds.items():
        links = [
            [family, ", ".join(f"[{model.title}](#{anchor(entry(model))})" for model in members)]
            for family, members in by_family(models).items()
        ]
        parts.append(table(["Family", heading], links))
    for heading, models in kinds.items():
        parts.append(f"## {heading}")
        for model in models:
            parts += [f"### {entry(model)}", model.summary()]
            if rows := [parameter_row(*item) for item in model.parameters().items()]:
                parts.append(table(["Parameter", "Default", "Values", "A change", "Meaning"], rows))
    return "\n\n".join(parts) + "\n"


PAGES = {"what-fits-where.md": what_fits_where, "parameters.md": parameters}

if __name__ == "__main__":
    for page, write in PAGES.items():
        (DOCS / page).write_text(write(), encoding="utf-8")

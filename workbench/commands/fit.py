"""`workbench fit`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from workbench.commands.options import AsJson, Seed, Source, Steps, Values, assignment, path_and
from workbench.commands.terminal import print_table, progress_bar
from workbench.core.errors import located
from workbench.engine.fitting import report
from workbench.engine.fitting.findings import Fit
from workbench.files.fits import FIT_ENDINGS, plan_fit, write_fit
from workbench.files.sources import check_out

Texts = list[str] | None


def fit(
    source: Source,
    data: Annotated[str | None, Option(metavar="FILE", help="People's choices, or their mean play by block.")] = None,
    free: Annotated[Texts, Option(metavar="PATH", help="A parameter to estimate; learners.*.NAME is shared.")] = None,
    column: Annotated[Texts, Option(metavar="NAME=HEADER", help="Which column holds what, if not as guessed.")] = None,
    codes: Annotated[
        Texts, Option(metavar="NAME=C1,C2", help="The codes of role, action or action.ROLE, in the game's order.")
    ] = None,
    against: Annotated[Texts, Option(metavar="ID[:P1,P2]", help="Another learner to fit and rank.")] = None,
    method: Annotated[str | None, Option(metavar="M", help="likelihood or distance; by default the first.")] = None,
    simulations: Annotated[int | None, Option(metavar="N", help="Simulated players of each role.")] = None,
    decimal: Annotated[str | None, Option(metavar="MARK", help="point or comma, if the table leaves doubt.")] = None,
    variant: Annotated[str | None, Option(metavar="NAME", help="Fit in this variant alone.")] = None,
    values: Values = None,
    steps: Steps = None,
    seed: Seed = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Save a project, a .csv table or a figure.")] = None,
    as_json: AsJson = False,
) -> None:
    """Estimate a learner's parameters from people's choices."""
    from workbench.engine.fitting.calibration import Calibration  # SciPy's optimisers take a while to load.

    for kept in [source, data or ""] if out else []:
        check_out(Path(str(out)), Path(kept), FIT_ENDINGS)
    settings = {name: value for name, value in {"steps": steps, "seed": seed}.items() if value is not None}
    experiment = plan_fit(
        source,
        variant,
        dict(map(assignment, values or [])) | settings,
        file=data,
        free=free,
        columns=_pairs("--column", "NAME=HEADER, such as round=period", column),
        codes={
            name: _listed(text) for name, text in _pairs("--codes", "NAME=C1,C2, such as action=1,0", codes).items()
        },
        against=[
            {"type": name.strip(), "free": _listed(names) if colon else None}
            for name, colon, names in (text.partition(":") for text in against or [])
        ],
        method=method,
        simulations=simulations,
        decimal=decimal,
    )
    with located(source), progress_bar() as bar:
        calibration = Calibration(experiment)
        task = bar.add_task("Preparing", total=1)
        found = calibration.findings(lambda doing, share: bar.update(task, description=doing, completed=share))
    if out:
        write_fit(Fit(experiment=experiment, findings=found), out)
    if as_json:
        print(json.dumps(found.model_dump()))
        return
    print(report.summary(found), *found.notes, sep="\n")
    for heading, rows in ("", report.estimate_rows(found)), (f"\n{found.held_out}:", report.ranking_rows(found)):
        print(heading)
        print_table(rows[0], rows[1:])


def _pairs(option: str, form: str, texts: Texts) -> dict[str, str]:
    return dict(path_and(str, text, option, form) for text in texts or [])


def _listed(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]

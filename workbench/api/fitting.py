"""`workbench.fit`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from workbench.api.values import plain
from workbench.core import catalogue
from workbench.core.errors import located
from workbench.core.tables.table import Table
from workbench.engine.fitting.findings import Fit
from workbench.files.fits import FIT_ENDINGS, plan_fit, write_fit
from workbench.files.sources import check_out


@dataclass(frozen=True)
class FitResult:
    parameters: dict[str, dict[str, Any]]
    """By path: `value`, and `low` and `high` for its 95% interval."""
    loss: float
    method: str
    values: dict[str, float]
    """The estimates, ready for `set` in `workbench.run`."""
    ranking: list[dict[str, Any]]
    play: list[dict[str, Any]] = field(repr=False)
    """People's and the models' shares, by game, role, action and block."""
    notes: list[str]
    _fit: Fit = field(repr=False)
    _sources: list[Path] = field(repr=False)

    def save(self, path: str | Path) -> None:
        """As a project, a .csv table or a figure, by the name's ending."""
        for source in self._sources:
            check_out(Path(path), source, FIT_ENDINGS)
        write_fit(self._fit, Path(path))


def fit(
    source: str | Path,
    data: Any = None,
    free: str | Sequence[str] = (),
    columns: Mapping[str, str] | None = None,
    codes: Mapping[str, Sequence[Any]] | None = None,
    against: Sequence[str] | Mapping[str, Sequence[str] | None] = (),
    set: Mapping[str, Any] | None = None,
    variant: str | None = None,
    **options: Any,
) -> FitResult:
    """Estimate the parameters at the paths in `free`. `data` is a table's file, or a data frame.

    `against` names other learners to rank, or maps them to their free parameters. `options` are `method`,
    `simulations` and `decimal`. Bad input raises InputError.
    """
    from workbench.engine.fitting.calibration import Calibration  # SciPy's optimisers take a while to load.

    catalogue.refresh()
    rivals = against if isinstance(against, Mapping) else dict.fromkeys(_listed(against))
    experiment = plan_fit(
        source,
        variant,
        plain(set or {}),
        file=_table(data) if hasattr(data, "itertuples") else plain(data),
        free=_listed(free),
        columns=plain(columns),
        codes={name: list(map(str, each)) for name, each in (codes or {}).items()},
        against=[{"type": name, "free": plain(names)} for name, names in rivals.items()],
        **plain(options),
    )
    with located(source):
        found = Calibration(experiment).findings()
    told = found.model_dump(include={"parameters", "loss", "method", "ranking", "play", "notes"})
    sources = [Path(each).absolute() for each in (source, data) if isinstance(each, str | Path)]
    return FitResult(**told, values=found.values(), _fit=Fit(experiment=experiment, findings=found), _sources=sources)


def _listed(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _table(frame: Any) -> Table:
    rows = [frame.columns, *frame.astype(object).where(frame.notna(), "").itertuples(index=False)]
    return Table.of("data frame", ([" ".join(str(cell).split()) for cell in row] for row in rows))

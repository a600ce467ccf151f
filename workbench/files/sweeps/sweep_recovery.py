"""While the window runs a sweep, a copy in the user's state folder follows it. A kill leaves the copy to be found."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import platformdirs

from workbench.core.errors import InputError
from workbench.engine.sweeping.sweep import Sweep
from workbench.files.projects.project_file import read_project, write_project
from workbench.files.sweeps.sweep_journal import journalled, project_of, remove_journal


def _folder() -> Path:
    return platformdirs.user_state_path("learning-workbench") / "sweeps"


@contextmanager
def recoverable(sweep: Sweep) -> Iterator[None]:
    """The sweep takes up any results that a kill left behind. Where no copy can be made, it goes on without."""
    copy = _folder() / f"{sweep.grid.fingerprint()[:24]}.lwb"

    def remove() -> None:
        journal.close()
        copy.unlink(missing_ok=True)
        remove_journal(copy)

    with ExitStack() as stack:
        with suppress(OSError, InputError):
            copy.parent.mkdir(parents=True, exist_ok=True)
            journal = stack.enter_context(journalled(sweep, copy))
            stack.callback(remove)
            for kept in read_project(copy).sweeps if copy.exists() else []:
                sweep.results.take(kept.results)
            write_project(project_of(sweep), copy)
        yield


def copies() -> list[Path]:
    """Of sweeps that were cut short, or that are running now."""
    return sorted(_folder().glob("*.lwb"))


def recovered(copy: Path) -> list[Sweep]:
    """A copy's sweep with all its results, unless it is still running. The copy then goes."""
    sweeps = read_project(copy).sweeps
    for sweep in sweeps:
        with recoverable(sweep):
            if sweep.results.journal is None:
                return []
    return sweeps

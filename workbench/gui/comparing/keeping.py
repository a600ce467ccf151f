"""Keeping, naming and removing runs, each of which can be undone."""

from itertools import count

from PySide6.QtGui import QUndoCommand

from workbench.core.errors import InputError, quoted
from workbench.engine.results.kept import LONGEST_NAME, Kept, within_limits
from workbench.engine.showing.plotting import THIS_RUN
from workbench.gui.state.bench import Bench
from workbench.gui.state.document import Document


class _Replacement(QUndoCommand):
    """Puts one kept run in another's place. Either may be None."""

    def __init__(self, what: str, bench: Bench, old: Kept | None, new: Kept | None) -> None:
        super().__init__(what)
        self._bench, self._old, self._new = bench, old, new
        self._place = bench.kept.index(old) if old else len(bench.kept)
        within_limits(self._replaced())

    def _replaced(self) -> list[Kept]:
        kept = [each for each in self._bench.kept if each not in (self._old, self._new)]
        return [*kept[: self._place], *filter(None, [self._new]), *kept[self._place :]]

    def redo(self) -> None:
        self._bench.set_kept(self._replaced())
        self._old, self._new = self._new, self._old

    undo = redo


def keep(document: Document, bench: Bench) -> None:
    """Keep the active run as it stands, under the first name that is free."""
    page, variant = bench.page, bench.experiment.variant_names()[bench.active]
    names = (f"Run {number}" + f" ({variant[:100]})" * bool(variant) for number in count(1))
    name = next(name for name in names if name not in [each.name for each in bench.kept])
    kept = document.wait_for(lambda: Kept.of(page.run(), name))
    if not kept.experiment.steps:
        raise InputError("There is nothing to keep yet. Run the experiment first.")
    bench.undo.push(_Replacement(f"Keep {name}", bench, None, kept))
    bench.said.emit(f"Kept as “{name}”. Change something and run again; Compare then gives the difference.")


def rename(bench: Bench, kept: Kept, text: str) -> None:
    name = " ".join(text.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A name has from 1 to {LONGEST_NAME} characters.")
    if name in [*(each.name for each in bench.kept if each is not kept), *bench.experiment.variant_names(), THIS_RUN]:
        raise InputError(f"Another run is already called {quoted(name)}.")
    if name != kept.name or kept.faint:
        bench.undo.push(_Replacement("Name a kept run", bench, kept, kept.renamed(name)))


def remove(bench: Bench, kept: Kept) -> None:
    bench.undo.push(_Replacement("Remove a kept run", bench, kept, None))

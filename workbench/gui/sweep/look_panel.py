"""The controls beside a sweep's plot: which series, which axes, and which slice of the others."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from workbench.engine.sweeping.sweep import Sweep
from workbench.gui.parts.widgets import ElidedLabel, column, described, drop_down, holding, label, list_in, wheel_proof


class LookPanel(QWidget):
    changed = Signal()

    def __init__(self, sweep: Sweep) -> None:
        super().__init__()
        self._sweep, axes = sweep, sweep.grid.axes
        self.series, self.across, self.second, self.kind = (
            drop_down(name, shrinks=True) for name in ("Result", "Across", "Second parameter", "Shown as")
        )
        self.across.addItems([axis.label for axis in axes])
        self.second.addItems(["None", *(axis.label for axis in axes)])
        self.kind.addItems(["A curve for each value", "A heat map"])
        self.sliders = [wheel_proof(described(QSlider(Qt.Orientation.Horizontal), axis.label)) for axis in axes]
        self._captions = [ElidedLabel() for _ in axes]
        self._slices = [holding(column(*pair, spacing=2)) for pair in zip(self._captions, self.sliders, strict=True)]
        self._slice_heading = label("SLICE", "section")
        chosen = [self.series, self.across, self.second, self.kind][: 4 if len(axes) > 1 else 1]
        groups = (column(label(box.accessibleName().upper(), "section"), box, spacing=3) for box in chosen)
        self.setLayout(column(*groups, self._slice_heading, *self._slices, spacing=10))
        self.refresh()
        self.series.activated.connect(lambda: self._change(series=self.series.currentData()))
        self.across.activated.connect(self._choose_across)
        self.second.activated.connect(self._choose_second)
        self.kind.activated.connect(lambda k: self._change(heat=bool(k)))
        for a, slider in enumerate(self.sliders):
            slider.setMaximum(len(axes[a]) - 1)
            slider.setPageStep(max(len(axes[a]) // 10, 1))
            slider.setValue(sweep.look.place[a])
            slider.valueChanged.connect(partial(self._slide, a))

    def refresh(self) -> None:
        grid, look, series = self._sweep.grid, self._sweep.look, self._sweep.series()
        list_in(self.series, {name: grid.series.get(name, name) for name in series})
        self.series.setCurrentIndex(max(self.series.findData(look.series), 0))
        self.across.setCurrentIndex(look.across)
        self.second.setCurrentIndex(0 if look.second is None else look.second + 1)
        self.kind.setCurrentIndex(int(look.heat))
        self.kind.setEnabled(look.second is not None)
        self._slice_heading.setVisible(len(grid.axes) > 1 + (look.second is not None))
        for a, axis in enumerate(grid.axes):
            self._slices[a].setVisible(a not in (look.across, look.second))
            self._captions[a].setText(axis.equation(look.place[a]))
            self.sliders[a].setValue(look.place[a])

    def _change(self, **values: Any) -> None:
        self._sweep.look = self._sweep.look.model_copy(update=values)
        self.refresh()
        self.changed.emit()

    def _choose_across(self, a: int) -> None:
        """To choose the other axis that is on show swaps the two."""
        look = self._sweep.look
        self._change(across=a, second=look.across if a == look.second else look.second)

    def _choose_second(self, k: int) -> None:
        look, a = self._sweep.look, k - 1 if k else None
        spare = (look.across + 1) % len(look.place) if look.second is None else look.second
        self._change(second=a, across=spare if a == look.across else look.across)

    def _slide(self, a: int, k: int) -> None:
        place = self._sweep.look.place
        if k != place[a]:
            self._change(place=[*place[:a], k, *place[a + 1 :]])
